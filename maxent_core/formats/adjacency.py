"""Graphs from adjacency matrices and adjacency lists."""

import numpy as np

from ..arrays import Floats
from ..errors import AmbiguousError, InputError
from ..numerals import is_number
from .columns import TITLE_ROWS, has_row_numbers, whole_number
from .listing import Listing, check_graph_size
from .matrices import Grid, find_grid
from .tables import Row, Table, is_count


def adjacency_list(table: Table) -> Listing:
    """Rows of a node and its neighbours."""
    listing = Listing({row.filled[0]: {} for row in table.rows})
    for node, *neighbours in (row.filled for row in table.rows):
        listing.nodes.update((other, {}) for other in neighbours)
        listing.edges += [(node, other, None) for other in neighbours]
    return listing


def adjacency_matrix(table: Table, declared: bool = False) -> Listing | None:
    """The graph of a square matrix, if the table is `declared` or seen to be one."""
    if len(table.rows) > max(len(row.cells) for row in table.rows) + TITLE_ROWS:
        return None
    try:
        grid = _grid(table, declared)
    except InputError:
        last = table.rows[-1].cells
        if declared or (len(last) > 3 and is_number(last[-2]) and sum(map(is_number, last)) > 1):
            raise
        return None
    side, rows, columns = len(grid.body), grid.row_names, grid.column_names
    if any(len(row.cells) != side for row in grid.body):
        return None
    spelling = {name.casefold(): name for name in rows}
    columns = [name if name in rows else spelling.get(name.casefold(), name) for name in columns]
    named = bool(rows) and {*rows} == {*columns}
    narrow = side + bool(rows) <= 3
    guessed = not (named or declared)
    if guessed and ((narrow and (rows or side == 1)) or not _mostly_numbers(grid)):
        return None
    matrix = grid.values(table)
    if guessed and narrow and not _is_small_matrix(grid, matrix):
        return None
    # An edge list can have as many rows as its header has names.
    is_lopsided = matrix.diagonal().any() and not np.array_equal(matrix, matrix.T)
    if guessed and columns and not rows and is_lopsided and _is_simple(_ends(grid)):
        raise _matrix_or_edges()
    names = rows or columns or [str(node + 1) for node in range(side)]
    if len({*names}) < side or "" in names or (rows and columns and not named):
        raise InputError("An adjacency matrix needs the same names, once each, across and down.")
    if named:
        matrix = matrix[:, [columns.index(name) for name in rows]]
    listing = _matrix_listing(names, matrix)
    if narrow and not named:
        listing.notes.append("Read the table as an adjacency matrix, not as an edge list.")
    return listing


def _grid(table: Table, declared: bool) -> Grid:
    """The grid, without the numbers that pandas and R give to its rows or columns."""
    header, *body = table.rows[table.top :]
    if has_row_numbers(table) and not any(map(is_number, header.cells)):
        return find_grid(
            [Row(row.line, row.cells[1:]) for row in (header, *body) if any(row.cells[1:])]
        )
    if header.cells == [*map(str, range(len(body)))] and len(body) > 1:
        cells = [row.cells for row in body]
        symmetric = cells == [*map(list, zip(*cells, strict=False))] and len(body) > 2
        floats = not any(is_count(cell) for row in cells for cell in row)
        if declared or symmetric or floats or len(body) > 3:
            return Grid(body, [], header.cells)
    return find_grid(table.rows)


def _matrix_listing(names: list[str], matrix: Floats) -> Listing:
    # A matrix filled in on one side only is the usual short way to give a symmetric one.
    if np.array_equal(matrix, matrix.T):
        matrix = np.triu(matrix)
    directed = np.triu(matrix, 1).any() and np.tril(matrix, -1).any()
    check_graph_size(len(names), int(np.count_nonzero(matrix)))
    weighted = not np.isin(matrix, (0, 1)).all()
    edges = [
        (names[u], names[v], float(matrix[u, v]) if weighted else None)
        for u, v in np.argwhere(matrix).tolist()
    ]
    return Listing({name: {} for name in names}, edges, bool(directed))


def _mostly_numbers(grid: Grid) -> bool:
    """False for a column of names, but not for one typing error in a larger matrix."""
    words = sum(not is_number(cell) for row in grid.body for cell in row.filled[:3])
    return words <= (len(grid.body) > 3)


def _ends(grid: Grid) -> list[frozenset[str]]:
    """The first two cells of each row, if all of them could number nodes."""
    ends = [frozenset(map(_as_count, row.cells[:2])) for row in grid.body]
    return ends if all(is_count(end) for pair in ends for end in pair) else []


def _is_simple(ends: list[frozenset[str]]) -> bool:
    return len({*ends}) == len(ends) > 0 and all(len(pair) == 2 for pair in ends)


def _matrix_or_edges() -> AmbiguousError:
    return AmbiguousError(
        "This could be an adjacency matrix or an edge list. Put “source target weight” above "
        "an edge list, or name the rows and columns of a matrix.",
        "format",
        ["edges", "matrix"],
    )


def _is_small_matrix(grid: Grid, matrix: Floats) -> bool:
    """Two or three short rows of numbers could be either a matrix or an edge list."""
    if not (ends := _ends(grid)):
        return True
    simple_list, loopless = _is_simple(ends), not matrix.diagonal().any()
    if simple_list and loopless and not np.array_equal(matrix, matrix.T):
        raise _matrix_or_edges()
    symmetric = len(matrix) == 3 and np.array_equal(matrix, matrix.T)
    return loopless or (not simple_list and (symmetric or bool(np.isin(matrix, (0, 1)).all())))


def _as_count(cell: str) -> str:
    """NumPy's `savetxt` writes the ends of edges with exponents."""
    return (whole_number(cell) or cell) if "e" in cell else cell
