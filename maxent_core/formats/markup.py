"""GraphML and GML."""

import io
import re
from collections.abc import Iterable
from typing import Any
from xml.etree import ElementTree

import networkx as nx

from ..errors import InputError, quoted
from ..numerals import is_number, parse_number
from .listing import Listing, check_graph_size
from .tables import NOT_TEXT

Fields = dict[str, Any]

GML_START = re.compile(r"(?<!\S)graph\s*+\[(?=\s*+[A-Za-z#\]])")
_USED = ("weight", "value", "x", "y")


def graphml_listing(text: str) -> Listing:
    """NetworkX's reader skips default weights and nested graphs, and refuses mixed directions."""
    if re.search(r"<!ENTITY|<!DOCTYPE[^<>\[]*+\[", text):
        raise InputError("The file defines its own XML entities, which GraphML never needs.")
    check_graph_size(text.count("<node "), text.count("<edge "))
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
        defaults = {name: defaults[name] for name in _USED if defaults.get(name)}
        found = []
        for element in graphs[0].iterfind(f".//{{*}}{kind}"):
            fields: Fields = defaults | {"weight": element.get("weight") or defaults.get("weight")}
            for data in element:
                key = data.get("key", "")
                fields[names.get(key, key)] = data.text
                if len(data) and (box := data.find("*/{*}Geometry")) is not None:  # yEd
                    label = data.findtext("*/{*}NodeLabel")
                    fields |= {"x": box.get("x"), "y": box.get("y"), "label": label}
            found.append((element, fields))
        return found

    edges = records("edge")
    by_default = "true" if graphs[0].get("edgedefault") == "directed" else "false"
    return _listing(
        [(node.get("id", ""), fields) for node, fields in records("node")],
        [(edge.get("source", ""), edge.get("target", ""), fields) for edge, fields in edges],
        any(edge.get("directed", by_default) in ("true", "1") for edge, _ in edges),
    )


def gml_listing(text: str) -> Listing:
    # NetworkX reads 1e-05 as 1, and refuses repeated edges unless told to expect them.
    text = re.sub(
        r'("[^"]*+")|(?<=\s)([-+]?\d++)(?=[eE][-+]?\d)', lambda m: m[1] or m[2] + ".", text
    )
    text = GML_START.sub(r"\g<0> multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label=None)
    except Exception as error:  # Its checks miss many faults, which surface as any type of error.
        raise InputError(f"The GML file cannot be read: {str(error)[:200]}.") from error

    def lowered(fields: Fields) -> Fields:
        drawing = fields.get("graphics")
        merged = (drawing if isinstance(drawing, dict) else {}) | fields
        return {key.lower(): value for key, value in merged.items()}

    return _listing(
        [(str(node), lowered(fields)) for node, fields in graph.nodes(data=True)],
        [(str(u), str(v), lowered(fields)) for u, v, fields in graph.edges(data=True)],
        graph.is_directed(),
    )


def _listing(
    nodes: list[tuple[str, Fields]], edges: Iterable[tuple[str, str, Fields]], directed: bool
) -> Listing:
    """Name nodes by their labels, if those tell them apart, and keep weights and positions."""
    listing = Listing(directed=directed)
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
    for u, v, fields in edges:
        where = f"The edge from {quoted(u)} to {quoted(v)}"
        if u not in names or v not in names:
            raise InputError(f"{where} joins a node that the file does not list.")
        weight = _text(fields, "weight")
        if not weight and is_number(_text(fields, "value")):
            weight = _text(fields, "value")
        listing.edges.append((names[u], names[v], parse_number(weight, where) if weight else None))
    return listing


def _text(fields: Fields, key: str) -> str:
    value = fields.get(key)
    return "" if value is None else NOT_TEXT.sub("", str(value)).strip()


def format_graphml(graph: nx.Graph) -> str:
    """`graph` as GraphML, with its names, its `weight` attributes and `pos` as x and y."""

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
