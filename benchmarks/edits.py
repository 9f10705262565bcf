"""Each page in Chromium, from an edit to the redrawn picture."""

import statistics
from collections.abc import Iterator

import networkx as nx
import numpy as np
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from pages.common.runtime.formats import presets
from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

from .drawings import DRAWN_PAGES, drawing_for
from .player import lap

SIZES = (3, 8, 20)
GRAPHS = 5
HEAD = ["Page", *(f"{size} nodes" for size in SIZES)]

_REDRAWN = """(goal) => {
  const [player, editor] = [".player", ".editor"].map((s) => document.querySelector(s));
  return player.dataset.revision === editor.dataset.revision
    && player.dataset.revision.endsWith(":" + goal);
}"""


def _edit_times(visitor: Visitor, page: str, size: int) -> Iterator[float]:
    """The edit adds an edge that closes a cycle, or moves a city."""
    rng = np.random.default_rng([size, 2027])
    for _ in range(GRAPHS):
        example, drawing = next(iter(presets(page).values())), drawing_for(page, size, rng)
        if page == "tours":
            visitor.open(example.with_drawing(drawing))
            yield lap(visitor.nodes.first, "ArrowDown", _REDRAWN, 1)
            continue
        u, v = nx.find_cycle(nx.Graph(edge.nodes for edge in drawing.edges))[0]
        others = tuple(edge for edge in drawing.edges if {*edge.nodes} != {u, v})
        visitor.open(example.with_drawing(replace(drawing, edges=others)))
        visitor.nodes.nth(u).press("Enter")
        yield lap(visitor.nodes.nth(v), "Enter", _REDRAWN, 1)


def rows() -> Iterator[str]:
    with sync_playwright() as playwright, Server() as server:
        visitor = Visitor(launch(playwright), server.url)
        for page in DRAWN_PAGES:
            times = [statistics.median(_edit_times(visitor, page, size)) for size in SIZES]
            yield f"| `/{page}` | " + " | ".join(f"{1e3 * time:,.0f} ms" for time in times) + " |"
