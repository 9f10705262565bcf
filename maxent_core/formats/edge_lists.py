"""Edge lists: plain, or in the columns of a table."""

from ..errors import AmbiguousError, InputError, counted, quoted
from ..numerals import is_number
from .columns import TITLE_ROWS, Layout, has_row_numbers, whole_number
from .listing import Listing, check_graph_size
from .tables import Row, Table, is_count

_ARROWS = {"-", "--", "–", "—", "<->", "->", "→"}


def edges_in_columns(table: Table, layout: Layout) -> Listing:
    """The edges of a table, with a note on whatever else it holds."""
    index, columns = layout.header, layout.columns
    width = max(len(row.cells) for row in table.rows)
    numbered = Row(0, [str(column + 1) for column in range(width)])
    header = numbered if index is None else table.rows[index]
    body = table.rows if index is None else table.rows[index + 1 :]
    for row in body:
        if any(row.cells[len(header.cells) :]):
            raise InputError(f"There are more cells in {row} than in the header, {header}.")
    body = [row for row in body if index is None or row.cells != header.cells]
    listing = listed_edges(table, [Row(r.line, [*map(r.cell, columns)]) for r in body])
    listing.about |= {"columns": tuple(columns), "header": index is not None}
    if len(columns) == 3 and "weight" not in (name := header.cell(columns[2])).lower():
        listing.notes.append(f"Weights are from the column {quoted(name)}.")
    others = [column for column in range(width) if column not in columns]
    unnamed = {0: "the rows' numbers"} if has_row_numbers(table) else {}
    if ignored := [
        quoted(header.cell(column)) if header.cell(column) else unnamed.get(column, "one unnamed")
        for column in others[:10]
        if any(row.cell(column) for row in body)
    ]:
        listing.notes.append(f"Columns left out: {', '.join(ignored)}.")
    listing.directed = any(row.cell(c).lower() == "directed" for c in others[:10] for row in body)
    if skipped := [row for row in table.rows[: index or 0] if len(row.filled) > 1]:
        listing.notes.append(f"Skipped the text above the header, from {skipped[0]}.")
    return listing


def plain_edges(table: Table, header: bool | None = None) -> Listing:
    """Rows of `u v` or `u v weight`, perhaps under a title or a header in any language."""
    rows, directed = [], False
    for row in table.rows:
        if row.cell(1) in _ARROWS and row.cell(2):
            directed |= row.cells[1] in ("->", "→")
            row = Row(row.line, [row.cells[0], *row.cells[2:]])
        rows.append(row)
    start = _heading_length(rows) if header is None else table.top + 1 if header else 0
    listing = listed_edges(table, rows[start:])
    listing.directed = directed
    listing.notes += [f"Skipped {row} as a heading." for row in rows[:start]]
    if header is None and not start and table.separator != " " and _stands_apart(rows):
        listing.notes.append(
            f"Read {rows[0]} as an edge, though no other line has its names. If it is a header, "
            "say so, or write source and target there."
        )
    columns = (0, 1, 2) if any(row.cell(2) for row in rows) else (0, 1)
    listing.about |= {"columns": columns, "header": start > table.top}
    return listing


def _stands_apart(rows: list[Row]) -> bool:
    """Whether the first row is two words that stand nowhere else, above a graph with paths."""
    first, names = rows[0].filled, [name for row in rows[1:] for name in row.cells[:2]]
    is_worded = len(first) == 2 and not any(map(is_number, first))
    return is_worded and len({*names}) < len(names) and {*names}.isdisjoint(first)


def check_no_node_weights(table: Table) -> None:
    """Among weighted edges, `4 -1.5` is more likely a node's weight than an edge to "-1.5"."""
    if not (unweighted := [row for row in table.rows if not row.cell(2)]):
        return
    names = {name for row in table.rows if row.cell(2) for name in row.cells[:2]}
    for row in unweighted:
        if row.cells[0] in names and is_number(last := row.cell(1)):
            if is_count(last) or last in names:
                continue
            raise AmbiguousError(
                f"It is unclear whether {row} is an edge or gives a node's weight, as in an Ising "
                "model. Choose the format, or put “# vartype=SPIN” above an Ising model.",
                "format",
                ["ising", "qubo", "edges"],
            )


def _heading_length(rows: list[Row]) -> int:
    """How many first rows are words, where all the others have numbers, and name no node."""
    if rows[0].cells in (["0", "1"], ["0", "1", "2"]) and len(rows) > 1:  # pandas' own header
        return int(not any(is_number(name) for row in rows[1:] for name in row.cells[:2]))
    for columns in ((0, 1), (2,)):
        numeric = [any(is_number(row.cell(c)) for c in columns) for row in rows[:TITLE_ROWS]]
        start = numeric.index(True) if any(numeric) else 0
        # A weight that is no number is refused later, by its own line.
        ends = (row.cell(column) for row in rows[start:] for column in columns if column < 2)
        if not start or not all(is_number(cell) for cell in ends if cell):
            continue
        last = rows[start - 1].filled
        names = {name for row in rows[start:] for name in row.cells[:2]}
        # Above "c d 2", "a b" is an edge without a weight and "a" is a node without an edge.
        is_title = len(last) == 1 and len(last[0]) > 3
        if (is_title or len(last) > max(columns)) and names.isdisjoint(last):
            return start
    return 0


def listed_edges(table: Table, rows: list[Row]) -> Listing:
    """Rows of two names and perhaps a weight."""
    check_graph_size(0, len(rows))
    listing, alone = Listing(), []
    for row in rows:
        if any(row.cells[3:]):
            commas = "Put commas between names with spaces. " if table.separator == " " else ""
            raise InputError(
                f"An edge is two names and perhaps a weight, but {row} has more. {commas}Of more "
                "columns, choose three, or name them source, target and weight. An adjacency "
                "matrix must be square."
            )
    weights = table.numbers((row.line, row.cells[2:3]) for row in rows if row.cell(2))
    names = {name for row in rows for name in row.cells[:2]}
    others = [name for name in names if not is_count(name)]
    floats = others and all(map(whole_number, others))
    for row in rows:
        u, v, weight = (*row.cells, "", "")[:3]
        if floats:
            u, v = whole_number(u) or u, whole_number(v) or v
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
