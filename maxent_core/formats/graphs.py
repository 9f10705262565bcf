"""Graphs from people's own files. A chosen format decides, then a declared one, then the shape."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import networkx as nx

from ..errors import InputError
from . import edge_lists, markup, numbered
from .adjacency import adjacency_list, adjacency_matrix
from .columns import (
    check_columns_are_named,
    chosen_layout,
    has_row_numbers,
    named_layout,
    restore_corner,
    worded_layout,
)
from .listing import MAX_EDGES, Listing, check_graph_size
from .matrices import without_brackets
from .tables import Table, parse_table, plain_text
from .text import FilePath, read_text
from .uai import is_uai

FORMATS = {
    "edges": "Edge list",
    "counted": "Edge list under its counts",
    "matrix": "Adjacency matrix",
    "adjlist": "Adjacency list",
    "ising": "Ising model",
    "qubo": "QUBO",
    "dimacs": "DIMACS",
    "metis": "METIS",
    "pajek": "Pajek",
    "graphml": "GraphML",
    "gexf": "GEXF",
    "gml": "GML",
}
# Only for the formats that a file need not declare.
_EXTENSIONS = {
    ".adjlist": "adjlist",
    ".graph": "metis",
    ".metis": "metis",
    ".ising": "ising",
    ".qubo": "qubo",
}
_DECLARATIONS = {
    "gexf": re.compile(r"\A\s*+(?:<[?!][^>]*+>\s*+)*+<gexf\b"),
    "graphml": re.compile(r"\A\s*+<(?:[?!]|(?:\w++:)?graphml)"),
    "gml": markup.GML_START,
    "pajek": re.compile(r"(?im)^[ \t]*+\*vertices[ \t]++\d"),
    "ising": re.compile(r"(?im)^#[ \t]*+vartype[ \t]*+[=:][ \t]*+spin"),
    "qubo": re.compile(r"(?im)^#[ \t]*+vartype[ \t]*+[=:][ \t]*+binary|^[ \t]*+p[ \t]++qubo\b"),
    "dimacs": numbered.DIMACS_HEADER,
}
_RECORD_READERS = {
    "gexf": markup.gexf_records,
    "graphml": markup.graphml_records,
    "gml": markup.gml_records,
    "pajek": markup.pajek_records,
}
_TEXT_READERS = {"dimacs": numbered.dimacs, "metis": numbered.metis}
_TSPLIB_SECTION = re.compile(r"(?im)^[ \t]*+(?:NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION\b")
_COORDINATES = re.compile(
    r'(?im)^"?(?:name|city|place|label|id)'
    r'(?:[ \t,;"]++(?:x|y|lat(?:itude)?|lng|lon(?:g|gitude)?)){2}\b'
)
_QUBO_HEADER = re.compile(r"(?im)^[ \t]*+p[ \t]++qubo\b.*")
# NetworkX ends each line of an edge list with a dictionary.
_ATTRIBUTES = re.compile(r"\{(?:'[^{}\n]*+)?\}[ \t]*+$", re.MULTILINE)
_WEIGHT = re.compile(r"'weight': (?:np\.\w++\()?([^,)}]++)")


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Rows and edges hold no cycles, and scanning them for some takes a third of the time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def read_graph(
    path: FilePath, format: str | None = None, *, sheet: str | None = None, **options: Any
) -> nx.Graph:
    """Read a graph from a file. See `parse_graph`.

    Parameters
    ----------
    path : str or Path
        Text in UTF-8, UTF-16 or Windows-1252, or an .xlsx workbook.
    format : str, optional
        As for `parse_graph`. Otherwise one that the text declares decides, then the endings
        .adjlist, .ising, .qubo, .graph and .metis, and last the shape of the table.
    sheet : str, optional
        The name of the sheet, if a workbook has several.
    **options
        Those of `parse_graph`.

    Returns
    -------
    networkx.Graph or networkx.MultiGraph

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("star.adjlist").write_text("a b c")
    >>> list(mx.read_graph("star.adjlist").edges)
    [('a', 'b'), ('a', 'c')]
    """
    text = read_text(path, sheet)
    return parse_graph(text, format or declared_format(text, str(path)), **options)


@_without_cycle_collection()
def parse_graph(
    text: str,
    format: str | None = None,
    *,
    columns: Sequence[int | str] | None = None,
    weight: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    comments: bool = True,
    parallel: str | None = None,
) -> nx.Graph:
    """The undirected graph in a text. The options correct a reading.

    Parameters
    ----------
    text : str
    format : str, optional
        "edges", "counted", "matrix", "adjlist", "ising", "qubo", "dimacs", "metis", "pajek",
        "graphml", "gexf" or "gml". By default the one that the text declares, or that its shape
        shows. The manual describes each, in docs/api/graphs.md.
    columns : list of str or int, optional
        The source, the target and perhaps the weight, by name or by position from 0.
    weight : str, optional
        In GraphML, GEXF, GML or Pajek, the edges' attribute that is their weight, or "" for none.
    header : bool, optional
        Whether the first row names the columns.
    decimal : {".", ","}, optional
        The decimal mark, which settles 1.400 and 1,400.
    comments : bool
        Whether a line that starts like #tag is a comment.
    parallel : {"keep", "sum", "mean"}, optional
        What becomes of all the edges listed between two nodes. In a sum, a missing weight is 1.

    Returns
    -------
    networkx.Graph, or networkx.MultiGraph if it has parallel edges
        Nodes are strings, in the file's order. Nodes and edges have a `weight`, and nodes a `pos`,
        only where the file gives one. `graph.graph` has the `format` that was read, and `notes`: a
        sentence for each change, assumption or column left out.

    Raises
    ------
    AmbiguousError
        If the text has two readings.

    Examples
    --------
    >>> graph = mx.parse_graph("From;To;Weight\\nKöln;Rom;0,5")
    >>> list(graph.edges(data="weight"))
    [('Köln', 'Rom', 0.5)]
    """
    text = plain_text(text)
    _check_options(format, columns, parallel)
    format = format or ("edges" if columns else declared_format(text))
    if weight is not None and not (isinstance(weight, str) and format in _RECORD_READERS):
        raise InputError(
            "`weight` names an attribute in GraphML, GEXF, GML or Pajek. A table has `columns`."
        )
    if format in _RECORD_READERS:
        listing = markup.listing_of(_RECORD_READERS[format](text), weight)
    elif format in _TEXT_READERS:
        listing = _TEXT_READERS[format](text)
    else:
        if not format and is_uai(text):
            raise InputError("This is a UAI model, not a graph.")
        if not format and lists_cities(text):
            raise InputError("This is a TSPLIB file or a table of coordinates, not a graph.")
        table = graph_table(text, decimal, comments)
        if not format and without_brackets(text) != text and _is_square(table):
            format = "matrix"
        format, listing = _table_listing(table, format, columns, header)
        if table.hidden:
            listing.notes.append(
                f"Skipped {table.hidden[0]} and any like it as comments. Put a name that starts "
                "with # or % in quotation marks."
            )
    listing.about |= {"format": format}
    return listing.graph(parallel)


def declared_format(text: str, name: str = "") -> str | None:
    """The format that the text declares, or else the one that the file's `name` ends in."""
    text = plain_text(text)
    declared = (format for format, mark in _DECLARATIONS.items() if mark.search(text))
    return next(declared, _EXTENSIONS.get(PurePath(name).suffix.lower()))


def lists_cities(text: str) -> bool:
    """Whether `text` is in TSPLIB format, or a table under a header such as `name,x,y`."""
    return bool(_TSPLIB_SECTION.search(text) or _COORDINATES.search(text[:2000]))


def graph_table(text: str, decimal: str | None = None, comments: bool = True) -> Table:
    """The rows and columns of a graph that is given as a table."""
    if _QUBO_HEADER.search(text):
        text = _QUBO_HEADER.sub("", re.sub(r"(?im)^[ \t]*+c\b.*", "", text))
    text = _ATTRIBUTES.sub(lambda found: "".join(_WEIGHT.findall(found[0])), without_brackets(text))
    table = parse_table(text, "Edges", MAX_EDGES, decimal, comments)
    check_graph_size(0, len(table.rows) - 1)
    restore_corner(table, text)
    return table


def _check_options(format: object, columns: object, parallel: object) -> None:
    if format not in (None, *FORMATS):
        raise InputError(f"The format is one of {', '.join(FORMATS)}.")
    if parallel not in (None, "keep", "sum", "mean"):
        raise InputError("For parallel edges, choose keep, sum or mean.")
    if not isinstance(columns, list | tuple | None):
        raise InputError('Give the columns as a list, such as ["from", "to", "km"] or [0, 1].')


def _is_square(table: Table) -> bool:
    return all(len(row.cells) == len(table.rows) for row in table.rows)


def _table_listing(
    table: Table, format: str | None, columns: Sequence[int | str] | None, header: bool | None
) -> tuple[str, Listing]:
    if format in ("ising", "qubo"):
        return format, numbered.quadratic_terms(table, format)
    if format == "adjlist":
        return format, adjacency_list(table)
    if format == "matrix":
        if listing := adjacency_matrix(table, declared=True):
            return format, listing
        raise InputError("An adjacency matrix must be square.")
    if format == "counted":
        if listing := numbered.counted_edges(table, declared=True):
            return format, listing
        raise InputError("Expected the numbers of nodes and edges, then edges between numbers.")
    if columns:
        layout = chosen_layout(table, columns, header)
        return "edges", edge_lists.edges_in_columns(table, layout)
    return _guessed_listing(table, header, only_edges=bool(format) or header is not None)


def _guessed_listing(table: Table, header: bool | None, only_edges: bool) -> tuple[str, Listing]:
    named = worded = None
    if header is not False and not (named := named_layout(table)):
        worded = worded_layout(table)
    if not (named or only_edges):
        if not worded and (listing := numbered.counted_edges(table)):
            return "counted", listing
        maybe_matrix = not worded or has_row_numbers(table)
        if maybe_matrix and (listing := adjacency_matrix(table)):
            return "matrix", listing
    if layout := named or worded:
        return "edges", edge_lists.edges_in_columns(table, layout)
    if not only_edges:
        check_columns_are_named(table)
        edge_lists.check_no_node_weights(table)
    return "edges", edge_lists.plain_edges(table, header)
