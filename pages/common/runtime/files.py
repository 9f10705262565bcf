"""A worker's part in opening and saving files: what they are, and the scene that they give."""

from typing import Any

import networkx as nx
from msgspec import Struct

from maxent_core.formats.columns import header_index, heads_numbers
from maxent_core.formats.graphs import graph_table, parse_graph
from maxent_core.formats.tables import plain_text
from maxent_core.formats.text import decode
from maxent_core.formats.uai import format_uai

from ..display.view import view_of
from ..iterates.table import has_headings
from ..models.drawn import model_of
from ..models.graphs import graph_of
from ..models.opening import GRAPH_PAGES, CorrectedFile, images_among, is_model, page_for
from ..scene.drawing import Drawing, File
from ..scene.scene import Scene
from .formats import decode_shared

Sources = list[tuple[str, Any]]  # each file's name, with its bytes or its text

_MOST_LISTED = 100
MOST_COLUMNS = 40
_CHOICES = ("format", "columns", "header", "comments", "weight", "attributes")


class Texts(Struct, frozen=True):
    files: list[File]
    page: str  # that reads them
    is_graph: bool
    is_iterates: bool


class Reading(Struct, frozen=True):
    """How a graph was read: its first lines, and the reader's options as it chose them."""

    lines: list[str]
    choices: dict[str, Any]
    has_notes: bool


class Outline(Struct, frozen=True):
    """Of a table: its first row, whether that seems to name the columns, and if it has comments."""

    top: list[str]
    is_worded: bool
    has_comments: bool


def identified(sources: Sources, page: str, sheet: Any) -> tuple[Scene | None, Texts]:
    """The scene, if that is what the first file holds, and the files as text."""
    texts = [(name, s if isinstance(s, str) else decode(s, sheet)) for name, s in sources]
    if shared := decode_shared(texts[0][1]):  # A scene may be longer than a File.
        return shared, Texts([], shared.page, False, False)
    files = [File(name, text) for name, text in texts]
    reader = page_for(files[0], page)
    is_graph = reader in GRAPH_PAGES and len(files) == 1 and not is_model(files[0])
    return None, Texts(files, reader, is_graph, has_headings(files[0].text))


def loaded(
    before: Scene, texts: Texts, options: dict[str, Any]
) -> tuple[Scene, str, Reading | None]:
    """The scene with the files opened, a remark on what was done, and a graph's reading."""
    first, *others = texts.files
    if options:
        first = CorrectedFile(first.name, first.text, options=options)
    scene, remark = view_of(texts.page).load(before, [first, *others])
    return scene, remark, _reading(graph_of(first)) if texts.is_graph else None


def loaded_images(before: Scene, sources: Sources, page: str) -> tuple[Scene, str]:
    return view_of("images").load(before, images_among(sources, page))


def _reading(graph: nx.Graph) -> Reading:
    terms = [(str(node), w) for node, w in graph.nodes(data="weight") if w is not None]
    terms += [(f"{u} – {v}", w) for u, v, w in graph.edges(data="weight")]
    terms += [(str(node), None) for node in nx.isolates(graph) if not graph.nodes[node]]
    lines = [ends if w is None else f"{ends}: {w:.12g}" for ends, w in terms[:_MOST_LISTED]]
    if len(terms) > _MOST_LISTED:
        lines.append(f"… and {len(terms) - _MOST_LISTED:,} more")
    choices = {name: graph.graph[name] for name in _CHOICES if name in graph.graph}
    return Reading(lines, choices, bool(graph.graph["notes"]))


def uai_text(drawing: Drawing) -> str:
    return format_uai(model_of(drawing))


def edge_attributes(text: str, format: str | None) -> list[str]:
    """The edges' numbers by name."""
    return list(parse_graph(text, format, weight="").graph["attributes"])


def outline(text: str, comments: bool) -> Outline:
    table = graph_table(plain_text(text), comments=comments)
    top = table.rows[header_index(table)]
    width = min(max(len(row.cells) for row in table.rows), MOST_COLUMNS)
    return Outline(
        [top.cell(c)[:20] for c in range(width)], heads_numbers(table), bool(table.hidden)
    )
