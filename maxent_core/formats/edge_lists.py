"""Edge lists: plain, with named columns, with a "nodes edges" header, and DIMACS."""

import re

from ..errors import InputError, quoted
from ..numerals import is_number, parse_number
from .listing import Listing, check_graph_size, counted
from .tables import Row, Table, is_count

DIMACS_HEADER = re.compile(
    r"^[ \t]*+p[ \t]++[a-z]++[ \t]++\d++[ \t]++\d++[ \t]*+$", re.IGNORECASE | re.MULTILINE
)

_END = r"(?:node|vertex|name|city|id)"
_SOURCE = re.compile(rf"{_END}?(?:source|src|from|origin|start|tail){_END}*|{_END}[1a]")
_TARGET = re.compile(rf"{_END}?(?:target|dst|to|dest(?:ination)?|end|head){_END}*|{_END}[2b]")
_WEIGHT = re.compile(r"(?:edge)?weights?|w|value|cost|length|distance")
_ARROWS = {"-", "--", "–", "—", "<->", "->", "→"}
TITLE_ROWS = 20


def named_columns(table: Table) -> Listing | None:
    """The edges under a header such as `Source,Target,Weight`, if there is one."""
    for index, header in enumerate(table.rows[:TITLE_ROWS]):
        names = [re.sub(r"\(.*|[\W_]", "", cell.lower()) for cell in header.cells]
        source, target, weight = (
            [column for column, name in enumerate(names) if role.fullmatch(name)]
            for role in (_SOURCE, _TARGET, _WEIGHT)
        )
        body = table.rows[index + 1 :]
        if sum(map(bool, (source, target, weight))) < 2 or any(map(is_number, header.cells)):
            continue
        if not (source and target):
            if len(header.filled) == 2 and all(is_number(_cell(row, weight[0])) for row in body):
                raise InputError(f"The header, {header}, needs both a source and a target.")
            continue
        ends = {header.cells[source[0]], header.cells[target[0]]}
        if any(ends & {*row.cells} and row.cells != header.cells for row in table.rows):
            return None  # These are nodes, which happen to be called "start" or "node1".
        columns = [
            source[0],
            target[0],
            *sorted(weight, key=lambda c: "weight" not in names[c])[:1],
        ]
        others = [column for column in range(len(names)) if column not in columns]
        if not weight and len(others) == 1 and all(is_number(_cell(r, *others)) for r in body):
            columns.append(others.pop())
        for row in body:
            if any(row.cells[len(names) :]):
                raise InputError(f"There are more cells in {row} than in the header, {header}.")
        rows = [
            Row(row.line, [_cell(row, column) for column in columns])
            for row in body
            if row.cells != header.cells
        ]
        listing = _edges(table, rows)
        if len(columns) == 3 and "weight" not in names[columns[2]]:
            listing.notes.append(f"Weights are from the column {quoted(header.cells[columns[2]])}.")
        if ignored := [quoted(header.cells[column]) for column in others if names[column]]:
            listing.notes.append(f"Columns left out: {', '.join(ignored[:10])}.")
        kinds = {_cell(row, column).lower() for column in others[:10] for row in body}
        listing.directed = "directed" in kinds
        if skipped := [row for row in table.rows[:index] if len(row.filled) > 1]:
            listing.notes.append(f"Skipped the text above the header, from {skipped[0]}.")
        return listing
    return None


def plain_edges(table: Table) -> Listing:
    """Rows of `u v` or `u v weight`, perhaps under a title or a header in any language."""
    rows, directed = [], False
    for row in table.rows:
        if _cell(row, 1) in _ARROWS and _cell(row, 2):
            directed |= row.cells[1] in ("->", "→")
            row = Row(row.line, [row.cells[0], *row.cells[2:]])
        rows.append(row)
    start = _heading_length(rows)
    listing = _edges(table, rows[start:])
    listing.directed = directed
    listing.notes += [f"Skipped {row} as a heading." for row in rows[:start]]
    return listing


def _heading_length(rows: list[Row]) -> int:
    """How many first rows are words, where all the others have numbers, and name no node."""
    for columns in ((0, 1), (2,)):
        numeric = [any(is_number(_cell(row, column)) for column in columns) for row in rows]
        start = numeric.index(True) if any(numeric[:TITLE_ROWS]) else 0
        cells = (_cell(row, column) for row in rows[start:] for column in columns)
        if not start or not all(is_number(cell) for cell in cells if cell):
            continue
        last, names = (
            rows[start - 1].filled,
            {name for row in rows[start:] for name in row.cells[:2]},
        )
        # Above "c d 2", "a b" is an edge without a weight and "a" is a node without an edge.
        is_title = len(last) == 1 and len(last[0]) > 3
        if (is_title or len(last) > max(columns)) and names.isdisjoint(last):
            return start
    return 0


def _edges(table: Table, rows: list[Row]) -> Listing:
    check_graph_size(0, len(rows))
    listing, alone = Listing(), []
    for row in rows:
        if any(row.cells[3:]):
            raise InputError(
                f"An edge is two names and perhaps a weight, but {row} has more. Put commas "
                "between names with spaces, or name the columns source, target and weight. "
                "An adjacency matrix must be square."
            )
    weights = table.numbers((row.line, row.cells[2:3]) for row in rows if _cell(row, 2))
    for row in rows:
        u, v, weight = (*row.cells, "", "")[:3]
        if not u or (weight and not v):
            raise InputError(f"An edge needs two names, but {row} lacks one.")
        listing.nodes.setdefault(u, {})
        if v:
            listing.nodes.setdefault(v, {})
            listing.edges.append((u, v, weights.get(weight)))
        else:
            alone.append(row)
    if alone:
        listing.notes.append(
            f"Read {counted(len(alone), 'line')} with one name as a node each, from {alone[0]}."
        )
    return listing


def counted_edges(table: Table) -> Listing | None:
    """The edges under a "nodes edges" header, if the first row of numbers is one."""
    start = next((i for i, row in enumerate(table.rows) if is_number(row.cells[0])), 0)
    header, *rows = table.rows[start:]
    pairs = [(_cell(row, 0), _cell(row, 1)) for row in rows]
    if not rows or len(header.filled) != 2 or any(len(row.filled) > 3 for row in rows):
        return None
    if start > TITLE_ROWS or not all(is_count(c) for pair in [header.filled, *pairs] for c in pair):
        return None
    nodes, edges = map(int, header.filled)
    ends = {int(end) for pair in pairs for end in pair}
    nodes_fit, edges_fit = max(ends) + (0 in ends) <= nodes, edges == len(rows)
    if all(len(row.filled) == 3 for row in rows):
        if not (nodes_fit or (edges_fit and 2 * edges <= nodes * (nodes - 1))):
            return None
    elif not (nodes_fit and edges_fit):
        return None
    elif nodes != edges and edges in ends and {*header.filled} not in map(set, pairs):
        raise InputError(
            f"It is unclear whether {header} is an edge or counts the nodes and edges. Put "
            f"“source target” above it if it is an edge, or else write it “p edge {nodes} {edges}”."
        )
    listing = _numbered(table, header, rows, {edges})
    listing.notes.append(f"Read {header} as the numbers of nodes and edges.")
    return listing


def dimacs(text: str) -> Listing:
    """`p edge n m`, then `e u v [weight]` (`a` for arcs), `n u weight` and `c` comments."""
    groups: dict[str, list[Row]] = {"p": [], "e": [], "a": [], "n": []}
    for line, content in enumerate(text.lower().split("\n"), 1):
        kind, *cells = content.split() or ["c"]
        if is_count(kind):
            kind, cells = "e", [kind, *cells]
        if kind in groups and (groups["p"] or DIMACS_HEADER.match(content)):
            groups[kind].append(Row(line, cells))
            if kind == "p" and len(groups["p"]) == 1:
                check_graph_size(*(int(cell[:30]) for cell in cells[1:]))
        elif groups["p"] and kind[0] not in "c#%":
            raise InputError(f"Line {line}: a DIMACS line starts with c, p, e, a or n.")
    if len(groups["p"]) != 1 or groups["p"][0].cells[0] in ("cnf", "wcnf", "sat"):
        raise InputError(
            "A DIMACS graph has one line “p edge”, with its numbers of nodes and edges."
        )
    header, rows = groups["p"][0], groups["e"] + groups["a"]
    table, edges = Table(rows, " "), int(header.cells[-1][:30])
    # Some published files count each edge in both directions, and some list it in both.
    listing = _numbered(table, header, rows, {edges, edges / 2, edges * 2})
    listing.directed = bool(groups["a"])
    for row in groups["n"]:
        if len(row.cells) != 2 or row.cells[0] not in listing.nodes:
            raise InputError(f"Expected a node's number and its weight in {row}.")
        if row.cells[1] not in ("s", "t"):  # The ends of a flow.
            listing.nodes[row.cells[0]]["weight"] = parse_number(row.cells[1], f"Line {row.line}")
    return listing


def _numbered(table: Table, header: Row, rows: list[Row], lengths: set[float]) -> Listing:
    """Edges between the nodes that `header` counts, which are numbered from 1 or from 0."""
    nodes, edges = (int(cell[:30]) for cell in header.filled[-2:])
    check_graph_size(nodes, edges)
    if len(rows) not in lengths:
        raise InputError(
            f"The header, {header}, promises {counted(edges, 'edge')}, but the file lists "
            f"{len(rows):,}. Is the file complete?"
        )
    first = 0 if any("0" in row.cells[:2] for row in rows) else 1
    for row in rows:
        for column in (0, 1):
            if not (is_count(end := _cell(row, column)) and first <= int(end) < first + nodes):
                raise InputError(
                    f"The nodes are numbered {first} to {first + nodes - 1}, but {row} does not "
                    "join two of them."
                )
            row.cells[column] = str(int(end))
    listing = _edges(table, rows)
    listing.nodes = {str(node): {} for node in range(first, first + nodes)}
    return listing


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""
