"""Graphs from people's own files, recognised by their content."""

import re

import networkx as nx
import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..numerals import is_number
from .edge_lists import DIMACS_HEADER, TITLE_ROWS, counted_edges, dimacs, named_columns, plain_edges
from .listing import MAX_EDGES, Listing, check_graph_size
from .markup import GML_START, gml_listing, graphml_listing
from .matrices import Grid, find_grid, without_brackets
from .tables import Table, is_count, parse_table, plain_text
from .text import FilePath, read_text

_XML_START = re.compile(r"\s*+<(?:[?!]|(?:\w++:)?graphml|gexf)")
# NetworkX ends each line of an edge list with a dictionary.
_ATTRIBUTES = re.compile(r"\{(?:'[^{}\n]*+)?\}[ \t]*+$", re.MULTILINE)
_WEIGHT = re.compile(r"'weight': (?:np\.\w++\()?([^,)}]++)")


def read_graph(path: FilePath) -> nx.Graph:
    """The graph in the file at `path`. See `parse_graph`."""
    return parse_graph(read_text(path))


def parse_graph(text: str) -> nx.Graph:
    """A simple undirected graph from an edge list, an adjacency matrix, GraphML, GML or DIMACS.

    Nodes are strings, in the file's order. Nodes and edges have a `weight`, and nodes a `pos`,
    only where the file gives one. `graph.graph["notes"]` says what was changed or assumed.
    """
    return _listing(plain_text(text)).simplified()


def _listing(text: str) -> Listing:
    if _XML_START.match(text):
        return graphml_listing(text)
    if GML_START.search(text):
        return gml_listing(text)
    if DIMACS_HEADER.search(text):
        return dimacs(text)
    text = _ATTRIBUTES.sub(lambda found: "".join(_WEIGHT.findall(found[0])), without_brackets(text))
    table = parse_table(text, "Edges", MAX_EDGES)
    check_graph_size(0, len(table.rows) - 1)
    listing = named_columns(table) or counted_edges(table) or _adjacency(table)
    listing = listing or plain_edges(table)
    if table.separator != " " and (hidden := re.search(r"\n[#%]\S", text)):
        line = text.count("\n", 0, hidden.end()) + 1
        listing.notes.append(
            f"Line {line} and any like it were skipped as comments. "
            "Put a name that starts with # or % in quotation marks."
        )
    return listing


def _adjacency(table: Table) -> Listing | None:
    """The graph of a square matrix, if the table is one."""
    if len(table.rows) > max(len(row.cells) for row in table.rows) + TITLE_ROWS:
        return None
    try:
        grid = find_grid(table.rows)
    except InputError:
        if len(table.rows[-1].cells) > 3 and is_number(table.rows[-1].cells[-2]):
            raise
        return None
    side, rows, columns = len(grid.body), grid.row_names, grid.column_names
    if any(len(row.cells) != side for row in grid.body):
        return None
    spelling = {name.casefold(): name for name in rows}
    columns = [name if name in rows else spelling.get(name.casefold(), name) for name in columns]
    named = bool(rows) and {*rows} == {*columns}
    narrow = side + bool(rows) <= 3
    if not named and ((narrow and (rows or side == 1)) or not _mostly_numbers(grid)):
        return None
    matrix = grid.values(table)
    if narrow and not named and not _is_small_matrix(grid, matrix):
        return None
    names = rows or columns or [str(node + 1) for node in range(side)]
    if len({*names}) < side or "" in names or (rows and columns and not named):
        raise InputError("An adjacency matrix needs the same names, once each, across and down.")
    if named:
        matrix = matrix[:, [columns.index(name) for name in rows]]

    # A matrix filled in on one side only is the usual short way to give a symmetric one.
    if np.array_equal(matrix, matrix.T):
        matrix = np.triu(matrix)
    directed = np.triu(matrix, 1).any() and np.tril(matrix, -1).any()
    check_graph_size(side, int(np.count_nonzero(matrix)))
    weighted = not np.isin(matrix, (0, 1)).all()
    edges = [
        (names[u], names[v], float(matrix[u, v]) if weighted else None)
        for u, v in np.argwhere(matrix).tolist()
    ]
    notes = ["Read the table as an adjacency matrix, not as an edge list."] * (narrow and not named)
    return Listing({name: {} for name in names}, edges, bool(directed), notes)


def _mostly_numbers(grid: Grid) -> bool:
    """False for a column of names, but not for one typing error in a larger matrix."""
    words = sum(not is_number(cell) for row in grid.body for cell in row.filled[:3])
    return words <= (len(grid.body) > 3)


def _is_small_matrix(grid: Grid, matrix: Floats) -> bool:
    """Two or three short rows of numbers could be either a matrix or an edge list."""
    if not all(is_count(cell) for row in grid.body for cell in row.cells[:2]):
        return True
    pairs = {frozenset(row.cells[:2]) for row in grid.body}
    simple_list = len(pairs) == len(matrix) and all(len(pair) == 2 for pair in pairs)
    loopless = not matrix.diagonal().any()
    if simple_list and loopless and not np.array_equal(matrix, matrix.T):
        raise InputError(
            "This could be an adjacency matrix or an edge list. Put “source target weight” above "
            "an edge list, or name the rows and columns of a matrix."
        )
    symmetric = len(matrix) == 3 and np.array_equal(matrix, matrix.T)
    return loopless or (not simple_list and (symmetric or bool(np.isin(matrix, (0, 1)).all())))
