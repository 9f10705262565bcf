"""A drawing as lines of text: `a: 1` is a node, `a b: -2` an edge and `a b c: 0.5` a hyperedge."""

import re
from itertools import combinations

import networkx as nx
from msgspec.structs import replace

from maxent_core.errors import InputError, check_limit
from maxent_core.numerals import is_number, parse_number

from .drawing import FRESH_WEIGHTS, MAX_EDGE_SIZE, Drawing, Edge, Node, check_drawable
from .graphs import layout
from .scene import Mode

_BARE_NAME = r'[^\s,;:"#]+'
# A comma between digits at the end of a line with other separators is a decimal comma.
_TOKEN = re.compile(rf'"(?:[^"]|"")*"|(?<=[\s;:])[-−+]?\d+,\d+\s*$|{_BARE_NAME}|[:"]|#.*')
# A dash or an arrow that joins two names, as in a-b or a -> b. A minus sign has no space after it.
_DASH = re.compile(r"<?-+>|--+|[–—→↔]|(?<=\w)(?<!\d[eE])-(?=\w)|(?<=\s)-(?=\s)")


def format_edge_list(drawing: Drawing, mode: Mode) -> str:
    """Every node, then every edge, with the numbers that `mode` edits."""
    names = [
        name
        if re.fullmatch(_BARE_NAME, name) and not _DASH.search(f" {name} ")
        else '"' + name.replace('"', '""') + '"'
        for name in drawing.names
    ]
    rows: list[tuple[str, float | None]] = [
        (name, node.weight if mode == "weights" else None)
        for name, node in zip(names, drawing.nodes, strict=True)
    ]
    for edge in drawing.edges:
        number = {"weights": edge.weight, "targets": edge.target}.get(mode)
        rows.append((" ".join(names[end] for end in edge.nodes), number))
    return "\n".join(
        f"{ends}:" if number is None else f"{ends}: {number!r}".removesuffix(".0")
        for ends, number in rows
    )


def parse_edge_list(text: str, before: Drawing, mode: Mode) -> Drawing:
    """The drawing that `text` lists. Whatever the text does not say is kept from `before`."""
    rows = _rows(text)
    names = list(dict.fromkeys(name for ends, _ in rows for name in ends))
    check_drawable(len(names), sum(len(ends) > 1 for ends, _ in rows))
    index = {name: i for i, name in enumerate(names)}
    nodes = _placed(names, [ends for ends, _ in rows], before)
    known = {frozenset(before.nodes[end].name for end in e.nodes): e for e in before.edges}
    edges = []
    for ends, number in rows:
        if len(ends) == 1:
            if mode == "weights" and number is not None:
                nodes[index[ends[0]]] = replace(nodes[index[ends[0]]], weight=number)
            continue
        edge = known.get(frozenset(ends), Edge((), FRESH_WEIGHTS[before.meaning][1]))
        edge = replace(edge, nodes=tuple(index[end] for end in ends))
        if mode == "targets":
            edge = replace(edge, target=number)
        elif number is not None:
            edge = replace(edge, weight=number)
        edges.append(edge)
    return Drawing(tuple(nodes), tuple(edges), before.meaning, next_id=before.next_id)


def _rows(text: str) -> list[tuple[list[str], float | None]]:
    rows = []
    seen: dict[frozenset[str], int] = {}
    for line_number, line in enumerate(text.splitlines(), 1):
        parts = re.split(r'("(?:[^"]|"")*")', line)
        parts[::2] = [_DASH.sub(" ", part) for part in parts[::2]]
        tokens = [token.strip() for token in _TOKEN.findall("".join(parts)) if token[0] != "#"]
        if not tokens:
            continue
        try:
            ends, number = _row(tokens)
            if frozenset(ends) in seen:
                raise InputError(f"It repeats line {seen[frozenset(ends)]}.")
        except InputError as error:
            raise InputError(f"Line {line_number}, “{line.strip()[:60]}”: {error}") from error
        seen[frozenset(ends)] = line_number
        rows.append((ends, number))
    return rows


def _row(tokens: list[str]) -> tuple[list[str], float | None]:
    number = None
    if ":" in tokens:
        tokens, after = tokens[: tokens.index(":")], tokens[tokens.index(":") + 1 :]
        if after and (len(after) > 1 or not is_number(after[0])):
            raise InputError("After the colon comes one number.")
        number = parse_number(after[0]) if after else None
    elif len(tokens) > 2 or (len(tokens) == 2 and not is_number(tokens[0])):
        # Without a colon a last number is the weight, except that "1 2" joins two nodes.
        number = parse_number(tokens[-1]) if is_number(tokens[-1]) else None
        tokens = tokens if number is None else tokens[:-1]
    if '"' in tokens:
        raise InputError("A quotation mark is not closed.")
    check_limit("Nodes in a hyperedge", len(tokens), MAX_EDGE_SIZE, "Split it.")
    names = [token[1:-1].replace('""', '"') if token[0] == '"' else token for token in tokens]
    if not names or len(set(names)) < len(names):
        raise InputError("Name one node, or several different ones.")
    return names, number


def _placed(names: list[str], groups: list[list[str]], before: Drawing) -> list[Node]:
    """The nodes, where they stood; laid out afresh if any is new."""
    known = {node.name: node for node in before.nodes}
    nodes = [known.get(name, Node(name, 0, 0, FRESH_WEIGHTS[before.meaning][0])) for name in names]
    if known.keys() >= set(names):
        return nodes
    graph = nx.Graph(pair for group in groups for pair in combinations(group, 2))
    graph.add_nodes_from(names)
    places = layout(graph)
    return [replace(node, x=places[node.name][0], y=places[node.name][1]) for node in nodes]
