"""Each page in Chromium, from an edit to the first picture, and beside the wait on /paths."""

import statistics
from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from pages.common.runtime.formats import PARAMETER, encode_scene, pack, presets
from pages.common.scene.drawing import Drawing
from pages.common.scene.graphs import generate
from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

from .drawings import DRAWN_PAGES, drawing_for
from .player import lap

# The nodes, and whether all are joined.
SIZES = {"3 nodes": (3, False), "8 nodes": (8, False), "K8": (8, True), "20 nodes": (20, False)}
GRAPHS = 5
HEAD = ["Page", *SIZES]

_REST_MS = 700  # A page that has just loaded still keeps the browser busy.
_REDRAWN = """(goal) => {
  const [player, editor] = [".player", ".editor"].map((s) => document.querySelector(s));
  return player.dataset.revision === editor.dataset.revision
    && player.dataset.revision.endsWith(":" + goal);
}"""


def _drawing(page: str, size: int, complete: bool, rng: np.random.Generator) -> Drawing:
    """On /scaling, the size is the matrix's number of rows."""
    if complete and page not in ("tours", "scaling"):
        return generate("complete", size, int(rng.integers(10**9)))
    return drawing_for(page, 2 * size if page == "scaling" else size, rng)


def _edit_times(visitor: Visitor, page: str, size: int, complete: bool) -> Iterator[float]:
    """The edit adds an edge that closes a cycle, or moves a city."""
    rng = np.random.default_rng([size, complete, 2027])
    for _ in range(GRAPHS):
        example, drawing = next(iter(presets(page).values())), _drawing(page, size, complete, rng)
        if page == "tours":
            visitor.open(example.with_drawing(drawing))
            visitor.page.wait_for_timeout(_REST_MS)
            yield lap(visitor.nodes.first, "ArrowDown", _REDRAWN, 1)
            continue
        u, v = nx.find_cycle(nx.Graph(edge.nodes for edge in drawing.edges))[0]
        others = tuple(edge for edge in drawing.edges if {*edge.nodes} != {u, v})
        # A 20×20 matrix is longer than the links that the app hands out.
        scene = encode_scene(example.with_drawing(replace(drawing, edges=others)))
        visitor.visit(f"{page}?{PARAMETER}={pack(scene)}")
        visitor.nodes.nth(u).press("Enter")
        visitor.page.wait_for_timeout(_REST_MS)
        yield lap(visitor.nodes.nth(v), "Enter", _REDRAWN, 1)


def rows(pages: Sequence[str] = DRAWN_PAGES) -> Iterator[str]:
    """The first page is the one that the others are compared with."""
    with sync_playwright() as playwright, Server() as server:
        visitor, first = Visitor(launch(playwright), server.url), []
        for page in pages:
            times = [statistics.median(_edit_times(visitor, page, *s)) for s in SIZES.values()]
            first = first or times
            cells = [
                f"{1e3 * t:,.0f} ms, {t / t0:.1f}×" for t, t0 in zip(times, first, strict=True)
            ]
            yield f"| `/{page}` | {' | '.join(cells)} |"
