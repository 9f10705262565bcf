"""A drawing as lines of text: `a: 1` is a node, `a b: -2` an edge and `a b c: 0.5` a hyperedge.

The module `values` has the other things that may follow a colon.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from typing import NamedTuple

import networkx as nx
from msgspec.structs import replace

from maxent_core.errors import InputError, check_limit
from maxent_core.numerals import is_number, parse_number

from .drawing import FRESH_WEIGHTS, MAX_EDGE_SIZE, Drawing, Edge, Node, check_drawable
from .graphs import layout
from .scene import Mode
from .values import WORDED_VALUE, format_edge, format_node, format_number, parse_edge, parse_node

_BARE_NAME = r'[^\s,;:"#]+'
_QUOTED_NAME = r'"(?:[^"]|"")*"'
# A comma between digits at the end of a line with other separators is a decimal comma.
_LAST_WORD = re.compile(r"(?<=[\s;])[-−–+]?\d+,\d+%?$|(?<![^\s,;])[^\s,;]+$")
_MISTYPED_NUMBER = re.compile(r"[-−–+]\.?\d|\d*\.\d|[-−–+]?(?:nan|inf|∞)$", re.IGNORECASE)
# A dash or an arrow that joins two names, as in a-b or a -> b. A minus sign has no space after it.
_DASH = re.compile(r"<?-+>|--+|[–—→↔]|(?<=\w)(?<!\d[eE])-(?=\w)|(?<=\s)-(?=\s)")
_UNEQUAL = re.compile(r"!=|≠")


class _Row(NamedTuple):
    line: str  # as messages quote it
    ends: list[str]
    value: str


def format_edge_list(drawing: Drawing, mode: Mode) -> str:
    """Every node, then every edge, with the numbers that `mode` edits."""
    if drawing.file and mode == "weights":
        mode = "plain"  # The file holds the numbers, and the drawing only pictures it.
    names = [
        name
        if re.fullmatch(_BARE_NAME, name) and not _DASH.search(f" {name} ")
        else '"' + name.replace('"', '""') + '"'
        for name in drawing.names
    ]
    rows = [
        (name, format_node(node) if mode == "weights" else "")
        for name, node in zip(names, drawing.nodes, strict=True)
    ]
    for edge in drawing.edges:
        value = format_edge(edge, drawing.shape(edge)) if mode == "weights" else ""
        if mode == "targets" and edge.target is not None:
            value = format_number(edge.target)
        rows.append((" ".join(names[end] for end in edge.nodes), value))
    return "\n".join(f"{ends}: {value}".rstrip() for ends, value in rows)


def parse_edge_list(text: str, before: Drawing, mode: Mode) -> Drawing:
    """The drawing that `text` lists. Whatever the text does not say is kept from `before`."""
    rows = _rows(text, mode)
    names = list(dict.fromkeys(name for row in rows for name in row.ends))
    check_drawable(len(names), sum(len(row.ends) > 1 for row in rows))
    index = {name: i for i, name in enumerate(names)}
    nodes = _placed(names, [row.ends for row in rows], before)
    for line, (name, *others), value in rows:
        if value and not others:
            with _blaming(line):
                nodes[index[name]] = _node(value, nodes[index[name]], mode)
    known = {frozenset(before.nodes[end].name for end in e.nodes): e for e in before.edges}
    edges = []
    for line, ends, value in (row for row in rows if row.ends[1:]):
        edge = known.get(frozenset(ends), Edge((), FRESH_WEIGHTS[before.meaning][1]))
        if edge.table and not (value and mode == "weights"):  # Its axes keep their order.
            ends = [before.nodes[end].name for end in edge.nodes]
        edge = replace(edge, nodes=tuple(index[end] for end in ends))
        with _blaming(line):
            edges.append(_edge(value, edge, [nodes[end].states for end in edge.nodes], mode))
    return Drawing(tuple(nodes), tuple(edges), before.meaning, next_id=before.next_id)


def _node(value: str, node: Node, mode: Mode) -> Node:
    if mode == "targets":
        raise InputError("Only an edge has a target here. Name both of its ends.")
    if mode == "weights":
        return parse_node(value, node)
    return replace(node, weight=parse_number(value))


def _edge(value: str, edge: Edge, shape: list[int], mode: Mode) -> Edge:
    if mode == "targets":
        return replace(edge, target=parse_number(value) if value else None)
    if not value:
        return edge
    if mode == "weights":
        return parse_edge(value, edge, shape)
    return replace(edge, weight=parse_number(value))


@contextmanager
def _blaming(line: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{line}: {error}") from error


def _rows(text: str, mode: Mode) -> list[_Row]:
    rows = []
    seen: dict[frozenset[str], int] = {}
    for line_number, line in enumerate(text.splitlines(), 1):
        if re.fullmatch(r"[\s,;]*", line.partition("#")[0]):
            continue
        with _blaming(quote := f"Line {line_number}, “{line.strip()[:60]}”"):
            ends, value = _row(line)
            if mode != "weights" and value and not is_number(value):
                raise InputError("After the colon comes one number.")
            if frozenset(ends) in seen:
                raise InputError(f"It repeats line {seen[frozenset(ends)]}.")
        seen[frozenset(ends)] = line_number
        rows.append(_Row(quote, ends, value))
    return rows


def _row(line: str) -> tuple[list[str], str]:
    # Marks inside quotation marks mean nothing, so they are sought in a copy that hides them.
    masked = re.sub(_QUOTED_NAME, lambda name: "_" * len(name[0]), line).partition("#")[0]
    masked = masked.rstrip().rstrip(" \t,;")
    line = line[: len(masked)]
    if '"' in masked:
        raise InputError("A quotation mark is not closed.")
    mark = masked.find(":")
    worded = WORDED_VALUE.search(masked) if mark < 0 else None
    if mark < 0 and not worded and not _UNEQUAL.search(masked):
        mark = masked.rfind("=") if is_number(masked.rpartition("=")[2]) else -1
    if mark >= 0:
        names, value = _names(line[:mark]), line[mark + 1 :].strip()
    elif worded:
        names, value = _names(line[: worded.start()]), line[worded.start() :]
        if len(names) > 1 and is_number(names[-1]) and not is_number(names[0]):
            raise InputError("It is unclear where the names end. Put a colon after them.")
    elif _UNEQUAL.search(masked):
        raise InputError("Write a rule after a colon, as in a b: must differ")
    else:
        names, value = _without_colon(line, masked)
    check_limit("Nodes in a hyperedge", len(names), MAX_EDGE_SIZE, "Split it.")
    names = [name[1:-1].replace('""', '"') if name[0] == '"' else name for name in names]
    if not names or len(set(names)) < len(names):
        raise InputError("Name one node, or several different ones.")
    return names, value


def _without_colon(line: str, masked: str) -> tuple[list[str], str]:
    """A last number is the weight, except that `1 2` joins two nodes."""
    last = _LAST_WORD.search(masked)
    head, number = (line[: last.start()], line[last.start() :]) if last else (line, "")
    names = _names(head)
    is_edge = len(names) == 1 and is_number(names[0]) and number.isdecimal()
    if is_edge or not names or not is_number(number):
        names, unclear, number = _names(line), bool(names and _MISTYPED_NUMBER.match(number)), ""
    else:
        unclear = head.rstrip().endswith(tuple("-−–—+>→↔"))
    if unclear or (len(names) > 2 and is_number(names[-1]) and not is_number(names[0])):
        raise InputError("It is unclear where the names end. Put a colon after them: a b: -0.5")
    return names, number


def _names(text: str) -> list[str]:
    """Quoted names keep their quotation marks, so that they are never taken for numbers."""
    parts = re.split(f"({_QUOTED_NAME})", text)
    parts[::2] = [_DASH.sub(" ", part) for part in parts[::2]]
    return re.findall(f"{_QUOTED_NAME}|{_BARE_NAME}", "".join(parts))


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
