"""Formats with ids and attributes: GraphML, GEXF, GML and Pajek."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from typing import Any, NamedTuple
from xml.etree import ElementTree

import networkx as nx

from ..errors import InputError, check_limit, quoted
from ..numerals import is_number, parse_number
from .columns import WEIGHT_NAME
from .listing import Listing, check_graph_size
from .tables import NOT_TEXT, is_count

Fields = dict[str, Any]

GML_START = re.compile(r"(?<!\S)graph\s*+\[(?=\s*+[A-Za-z#\]])")
_IDS = ("id", "key", "suid", "networkx_key")
_MOST_DEFAULTS = 30


class Records(NamedTuple):
    """Nodes and edges by id, with all their attributes."""

    nodes: list[tuple[str, Fields]]
    edges: list[tuple[str, str, Fields]]
    directed: bool


def _check_xml(text: str) -> None:
    if re.search(r"<!ENTITY|<!DOCTYPE[^<>\[]*+\[", text):
        raise InputError("The file defines its own XML entities, which a graph never needs.")
    check_graph_size(text.count("<node "), text.count("<edge "))


def graphml_records(text: str) -> Records:
    """NetworkX's reader skips default weights and nested graphs, and refuses mixed directions."""
    _check_xml(text)
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"The GraphML file is not well-formed XML: {error}.") from error
    graphs = root.findall("{*}graph")
    if not root.tag.endswith("graphml") or len(graphs) != 1:
        raise InputError("This XML file is not GraphML with exactly one <graph>.")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError("The GraphML file has hyperedges. Only ordinary edges can be read.")

    def records(kind: str) -> list[tuple[ElementTree.Element, Fields]]:
        keys = [key for key in root.findall("{*}key") if key.get("for", "all") in (kind, "all")]
        names = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in keys}
        defaults = {names[key.get("id")]: key.findtext("{*}default") for key in keys}
        defaults = {name: value for name, value in defaults.items() if is_number(value or "")}
        check_limit("Attributes with a default", len(defaults), _MOST_DEFAULTS, "Export fewer.")
        found = []
        for element in graphs[0].iterfind(f".//{{*}}{kind}"):
            fields: Fields = defaults | {"weight": element.get("weight") or defaults.get("weight")}
            for data in element:
                key = data.get("key", "")
                fields[names.get(key, key)] = data.text
                if len(data) and (box := data.find("*/{*}Geometry")) is not None:  # yEd
                    label = data.findtext("*/{*}NodeLabel")
                    fields |= {"x": box.get("x"), "y": box.get("y"), "label": label}
                elif len(data) and (label := data.findtext("*/{*}EdgeLabel")):
                    fields["label"] = label
            found.append((element, fields))
        return found

    edges = records("edge")
    by_default = "true" if graphs[0].get("edgedefault") == "directed" else "false"
    return Records(
        [(node.get("id", ""), fields) for node, fields in records("node")],
        [(edge.get("source", ""), edge.get("target", ""), fields) for edge, fields in edges],
        any(edge.get("directed", by_default) in ("true", "1") for edge, _ in edges),
    )


def gml_records(text: str) -> Records:
    # NetworkX reads 1e-05 as 1, and refuses repeated edges unless told to expect them.
    text = re.sub(
        r'("[^"]*+")|(?<=\s)([-+]?\d++)(?=[eE][-+]?\d)', lambda m: m[1] or m[2] + ".", text
    )
    text = GML_START.sub(r"\g<0> multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label=None)
    except Exception as error:  # Its checks miss many faults, which surface as any type of error.
        raise InputError(f"The GML file cannot be read: {str(error)[:200]}.") from error
    return _from_networkx(graph)


def gexf_records(text: str) -> Records:
    _check_xml(text)
    try:
        graph = nx.read_gexf(io.StringIO(text.strip()))
    except Exception as error:  # As for GML.
        raise InputError(f"The GEXF file cannot be read: {str(error)[:200]}.") from error
    for _, fields in graph.nodes(data=True):
        fields["graphics"] = fields.pop("viz", {}).get("position")
    return _from_networkx(graph)


def pajek_records(text: str) -> Records:
    """NetworkX's reader needs a line for each vertex, and drops weights that it cannot read."""
    nodes: dict[str, Fields] = {}
    edges: list[tuple[str, str, Fields]] = []
    section, directed = "", False
    for number, line in enumerate(text.split("\n"), 1):
        words = [] if line.lstrip().startswith("%") else re.findall(r'"[^"]*+"|\S++', line)
        first, *rest = [word.strip('"') for word in words] or [""]
        if first.startswith("*"):
            section = first.lower()
            if section == "*vertices" and rest and is_count(rest[0]) and not nodes:
                check_graph_size(int(rest[0]), 0)
                nodes = {str(node + 1): {} for node in range(int(rest[0]))}
            elif section not in ("*network", "*edges", "*arcs", "*edgeslist", "*arcslist"):
                raise InputError(f"Line {number}: Pajek's {quoted(line)} is not read here.")
        elif section == "*vertices" and first in nodes:
            place = rest[1:3] if all(map(is_number, rest[1:3])) else []
            nodes[first] = dict(zip(("label", "x", "y"), rest[:1] + place, strict=False))
        elif section.startswith(("*edges", "*arcs")) and rest:
            directed |= section.startswith("*arcs")
            if section.endswith("list"):
                edges += [(first, end, {}) for end in rest]
            else:
                edges.append((first, rest[0], {"weight": rest[1]} if rest[1:] else {}))
        elif first and section:
            raise InputError(f"Line {number}: {quoted(line)} is no vertex or edge in Pajek format.")
    return Records(list(nodes.items()), edges, directed)


def _from_networkx(graph: nx.Graph) -> Records:
    def lowered(fields: Fields) -> Fields:
        drawing = fields.get("graphics")
        merged = (drawing if isinstance(drawing, dict) else {}) | fields
        return {key.lower(): value for key, value in merged.items()}

    return Records(
        [(str(node), lowered(fields)) for node, fields in graph.nodes(data=True)],
        [(str(u), str(v), lowered(fields)) for u, v, fields in graph.edges(data=True)],
        graph.is_directed(),
    )


def listing_of(records: Records, chosen: str | None) -> Listing:
    """Name nodes by their labels, if those tell them apart, and keep weights and positions.

    `chosen` is the edges' attribute to take for their weight, or "" for none.
    """
    nodes, edges, directed = records
    listing = Listing(directed=directed, parallel=None if directed else "keep")
    names = {
        node: _text(fields, "label") or _text(fields, "name") or node for node, fields in nodes
    }
    if len(names) < len(nodes) or "" in names:
        raise InputError("Every node needs an id of its own.")
    if len(set(names.values())) < len(names):
        names = {node: node for node in names}
        listing.notes.append("Some nodes share a label, so all are named by their ids.")
    for node, fields in nodes:
        where = f"Node {quoted(node)}"
        attributes = listing.nodes[names[node]] = {}
        if weight := _text(fields, "weight"):
            attributes["weight"] = parse_number(weight, where)
        if (x := _text(fields, "x")) and (y := _text(fields, "y")):
            attributes["pos"] = (parse_number(x, where), parse_number(y, where))
    keys = _weight_keys([fields for *_, fields in edges], chosen, listing)
    for u, v, fields in edges:
        where = f"The edge from {quoted(u)} to {quoted(v)}"
        if u not in names or v not in names:
            raise InputError(f"{where} joins a node that the file does not list.")
        weight = next(filter(None, (_text(fields, key) for key in keys)), "")
        value = parse_number(weight, where) if weight else None
        listing.edges.append((names[u], names[v], value))
    return listing


def _weight_keys(edges: list[Fields], chosen: str | None, listing: Listing) -> list[str]:
    """The attributes in which to look for an edge's weight, in order. The choice gets notes."""
    texts = defaultdict(list)
    for fields in edges:
        for key in fields:
            if key not in _IDS and (text := _text(fields, key)):
                texts[key].append(text)
    numeric = [key for key in texts if any(map(is_number, texts[key]))]
    if chosen is None:
        keys = _usual_keys(texts, len(edges))
    elif not chosen or chosen.lower() in numeric:
        keys = [chosen.lower()] if chosen else []
    else:
        known = ", ".join(map(quoted, numeric[:10])) or "none"
        raise InputError(f"No edge has a number named {quoted(chosen)}. They have {known}.")
    listing.about |= {"attributes": numeric, "weight": keys[0] if keys else ""}
    listing.notes += [f"Weights are from the edges' {quoted(k)}." for k in keys if k != "weight"]
    if ignored := [quoted(key) for key in numeric if key not in keys]:
        listing.notes.append(f"Numbers on the edges left out: {', '.join(ignored[:10])}.")
    return keys


def _usual_keys(texts: dict[str, list[str]], edges: int) -> list[str]:
    usable = [key for key in texts if all(map(is_number, texts[key]))]
    if "weight" in texts:
        return (
            ["weight", "value"]
            if "value" in usable and len(texts["weight"]) < edges
            else ["weight"]
        )
    named = [key for key in usable if WEIGHT_NAME.fullmatch(re.sub(r"[\W_]", "", key))]
    return (named or [key for key in usable if key == "label"])[:1]


def _text(fields: Fields, key: str) -> str:
    value = fields.get(key)
    return "" if value is None else NOT_TEXT.sub("", str(value)).strip()


def format_graphml(graph: nx.Graph) -> str:
    """Write a graph as GraphML.

    Parameters
    ----------
    graph : networkx.Graph
        Its names and `weight` attributes are kept, and `pos` as x and y.

    Returns
    -------
    str

    Examples
    --------
    >>> text = mx.format_graphml(nx.Graph([("a", "b", {"weight": 2})]))
    >>> mx.parse_graph(text).edges["a", "b"]
    {'weight': 2.0}
    """

    def kept(attributes: Fields) -> dict[str, float]:
        fields = dict(zip("xy", attributes.get("pos", ()), strict=False))
        fields["weight"] = attributes.get("weight")
        return {k: parse_number(str(v), f"The {k}") for k, v in fields.items() if v is not None}

    if not isinstance(graph, nx.Graph):
        raise InputError("Give the graph as a NetworkX graph.")
    names = {str(node) for node in graph}
    if len(names) < len(graph) or "" in names or any(map(NOT_TEXT.search, names)):
        raise InputError("GraphML needs a different, printable name for each node.")
    plain = type(graph)()
    plain.add_nodes_from((str(node), kept(fields)) for node, fields in graph.nodes(data=True))
    plain.add_edges_from((str(u), str(v), kept(fields)) for u, v, fields in graph.edges(data=True))
    nx.write_graphml_xml(plain, buffer := io.BytesIO())
    return buffer.getvalue().decode()
