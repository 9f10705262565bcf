"""Each page in Chromium, from an edit to the redrawn picture."""

import statistics
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import sync_playwright

from pages.shell.formats import presets
from pages.views import PAGES
from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

from .drawings import drawing_for
from .player import lap

SIZES = (3, 8, 20)
GRAPHS = 3
HEAD = ["Page", *(f"{size} nodes" for size in SIZES)]

_REDRAWN = """(goal) => {
  const [player, editor] = [".player", ".editor"].map((s) => document.querySelector(s));
  return player.dataset.sheet === editor.dataset.sheet && player.dataset.sheet.endsWith(":" + goal);
}"""


def _edit_times(visitor: Visitor, page: str, size: int) -> Iterator[float]:
    """An arrow key moves a node, which is an edit on every page and solves the scene afresh."""
    rng = np.random.default_rng([size, 2027])
    for _ in range(GRAPHS):
        example = next(iter(presets(page).values()))
        visitor.open(example.but(drawing=drawing_for(page, size, rng)))
        for revision in (1, 2):
            yield lap(visitor.nodes.first, "ArrowDown", _REDRAWN, revision)


def rows() -> Iterator[str]:
    with sync_playwright() as playwright, Server() as server:
        visitor = Visitor(launch(playwright), server.url)
        for page in PAGES:
            times = [statistics.median(_edit_times(visitor, page, size)) for size in SIZES]
            yield f"| `/{page}` | " + " | ".join(f"{1e3 * time:,.0f} ms" for time in times) + " |"
