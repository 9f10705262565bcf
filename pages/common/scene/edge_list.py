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
_QUOTED_NAME = r'"(?:[^"]|"")*"'
# A comma between digits at the end of a line with other separators is a decimal comma.
_LAST_WORD = re.compile(r"(?<=[\s;])[-−–+]?\d+,\d+%?$|(?<![^\s,;])[^\s,;]+$")
_MISTYPED_NUMBER = re.compile(r"[-−–+]\.?\d|\d*\.\d|[-−–+]?(?:nan|inf|∞)$", re.IGNORECASE)
# A dash or an arrow that joins two names, as in a-b or a -> b. A minus sign has no space after it.
_DASH = re.compile(r"<?-+>|--+|[–—→↔]|(?<=\w)(?<!\d[eE])-(?=\w)|(?<=\s)-(?=\s)")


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
    rows = _rows(text, mode)
    names = list(dict.fromkeys(name for ends, _ in rows for name in ends))
    check_drawable(len(names), sum(len(ends) > 1 for ends, _ in rows))
    index = {name: i for i, name in enumerate(names)}
    nodes = _placed(names, [ends for ends, _ in rows], before)
    known = {frozenset(before.nodes[end].name for end in e.nodes): e for e in before.edges}
    edges = []
    for ends, number in rows:
        if len(ends) == 1:
            if number is not None:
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


def _rows(text: str, mode: Mode) -> list[tuple[list[str], float | None]]:
    rows = []
    seen: dict[frozenset[str], int] = {}
    for line_number, line in enumerate(text.splitlines(), 1):
        if re.fullmatch(r"[\s,;]*", line.partition("#")[0]):
            continue
        try:
            ends, number = _row(line)
            if mode == "targets" and len(ends) == 1 and number is not None:
                raise InputError("Only an edge has a target here. Name both of its ends.")
            if frozenset(ends) in seen:
                raise InputError(f"It repeats line {seen[frozenset(ends)]}.")
        except InputError as error:
            raise InputError(f"Line {line_number}, “{line.strip()[:60]}”: {error}") from error
        seen[frozenset(ends)] = line_number
        rows.append((ends, number))
    return rows


def _row(line: str) -> tuple[list[str], float | None]:
    # Marks inside quotation marks mean nothing, so they are sought in a copy that hides them.
    masked = re.sub(_QUOTED_NAME, lambda name: "_" * len(name[0]), line).partition("#")[0]
    masked = masked.rstrip().rstrip(" \t,;")
    line = line[: len(masked)]
    if '"' in masked:
        raise InputError("A quotation mark is not closed.")
    mark = masked.find(":")
    if mark < 0 and is_number(masked.rpartition("=")[2]):
        mark = masked.rfind("=")
    if mark < 0:
        names, number = _without_colon(line, masked)
    else:
        names, number = _names(line[:mark]), line[mark + 1 :].strip()
        if number and not is_number(number):
            raise InputError("After the colon comes one number.")
    check_limit("Nodes in a hyperedge", len(names), MAX_EDGE_SIZE, "Split it.")
    names = [name[1:-1].replace('""', '"') if name[0] == '"' else name for name in names]
    if not names or len(set(names)) < len(names):
        raise InputError("Name one node, or several different ones.")
    return names, parse_number(number) if number else None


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
