"""Graphs whose nodes are numbered: max-cut lists, DIMACS, METIS, Ising and QUBO files."""

import re
from itertools import dropwhile

from ..errors import AmbiguousError, InputError, counted
from ..numerals import is_number, parse_number
from .columns import TITLE_ROWS
from .edge_lists import listed_edges
from .listing import Listing, check_graph_size
from .tables import Row, Table, is_count

DIMACS_HEADER = re.compile(
    r"^[ \t]*+p[ \t]++[a-z]++[ \t]++\d++[ \t]++\d++[ \t]*+$", re.IGNORECASE | re.MULTILINE
)


def counted_edges(table: Table, declared: bool = False) -> Listing | None:
    """The edges under a "nodes edges" header, if the first row of numbers is one."""
    start = next((i for i, row in enumerate(table.rows) if is_number(row.cells[0])), 0)
    header, *rows = table.rows[start:]
    if not rows or len(header.filled) != 2 or any(len(row.filled) > 3 for row in rows):
        return None
    pairs = [(row.cell(0), row.cell(1)) for row in rows]
    if start > TITLE_ROWS or not all(is_count(c) for pair in [header.filled, *pairs] for c in pair):
        return None
    nodes, edges = map(int, header.filled)
    ends = {int(end) for pair in pairs for end in pair}
    nodes_fit, edges_fit = max(ends) + (0 in ends) <= nodes, edges == len(rows)
    if declared or all(len(row.filled) == 3 for row in rows):
        if not (declared or nodes_fit or (edges_fit and 2 * edges <= nodes * (nodes - 1))):
            return None
    elif not (nodes_fit and edges_fit):
        return None
    elif nodes != edges and edges in ends and {*header.filled} not in map(set, pairs):
        raise AmbiguousError(
            f"It is unclear whether {header} is an edge or counts the nodes and edges. Put "
            f"“source target” above it if it is an edge, or write it “p edge {nodes} {edges}”.",
            "format",
            ["edges", "counted"],
        )
    listing = _numbered(table, header, rows, {edges})
    listing.notes.append(f"Read {header} as the numbers of nodes and edges.")
    listing.keep_loops_as_node_weights()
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
            if not (is_count(end := row.cell(column)) and first <= int(end) < first + nodes):
                raise InputError(
                    f"The nodes are numbered {first} to {first + nodes - 1}, but {row} does not "
                    "join two of them."
                )
            row.cells[column] = str(int(end))
    listing = listed_edges(table, rows)
    listing.nodes = {str(node): {} for node in range(first, first + nodes)}
    return listing


def metis(text: str) -> Listing:
    """`nodes edges [code]`, then a line of neighbours for each node, perhaps with weights."""
    lines = enumerate(text.split("\n"), 1)
    rows = [Row(line, content.split()) for line, content in lines if not content.startswith("%")]
    header, *rows = list(dropwhile(lambda row: not row.cells, rows)) or [Row(1, [])]
    if not re.fullmatch(r"\d{1,20} \d{1,20}( 0?[01]?[01])?", " ".join(header.cells)):
        raise InputError(f"A METIS file starts with its numbers of nodes and edges, not {header}.")
    nodes, edges, code = int(header.cells[0]), int(header.cells[1]), header.cell(2).zfill(2)
    check_graph_size(nodes, edges)
    node_weights, stride = int(code[-2]), 1 + int(code[-1])
    listing = Listing({str(node + 1): {} for node in range(nodes)})
    ends = 0
    for node, row in enumerate(rows, 1):
        cells, where = row.cells[node_weights:], f"Line {row.line}"
        known = {*cells[::stride]} <= listing.nodes.keys() and node <= nodes
        if row.cells and (len(cells) % stride or not known):
            raise InputError(f"In METIS format, {row} must list neighbours from 1 to {nodes}.")
        if row.cells and node_weights:
            listing.nodes[str(node)]["weight"] = parse_number(row.cells[0], where)
        for at in range(0, len(cells), stride):
            ends += 1
            if node < int(cells[at]):
                weight = parse_number(cells[at + 1], where) if stride == 2 else None
                listing.edges.append((str(node), cells[at], weight))
    if (ends, len(listing.edges)) != (2 * edges, edges):
        raise InputError(
            f"In METIS format, {header} promises {counted(edges, 'edge')}, each listed at both "
            "ends. The lines below do not match."
        )
    return listing


def quadratic_terms(table: Table, format: str) -> Listing:
    """The terms of an Ising model or a QUBO: `i j J` for a pair, and `i i h` or `i h` for one."""
    first, *rest = table.rows
    # A first row may count the variables, and the terms too if all of them have three cells.
    counts = [first.filled[0], str(len(rest))][: 1 + all(len(row.filled) == 3 for row in rest)]
    is_header = is_count(counts[0]) and first.filled in (counts, counts[:1])
    rows = rest if is_header else table.rows
    terms = []
    for row in rows:
        if len(cells := row.filled) not in (2, 3):
            raise InputError(f"A term is “i j weight” or “i weight”, which {row} is not.")
        terms.append(Row(row.line, cells if cells[2:] else [cells[0], *cells]))
    listing = listed_edges(table, terms)
    listing.keep_loops_as_node_weights()
    listing.parallel = "sum"
    if format == "ising":  # Where `ising_model` looks for them.
        for fields in listing.nodes.values():
            fields["field"] = fields.get("weight", 0.0)
    return listing
