"""Each page in Chromium: one move of a drag against one step, both to the painted frame."""

import statistics
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import sync_playwright

from pages.common.display.view import PAGES
from pages.common.runtime.formats import presets
from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

from .drawings import drawing_for
from .player import AT_STEP, lap

SIZES = (3, 8)
GRAPHS = 3
MOVES = 7
HEAD = ["Page", *(f"{size} nodes: {what}" for size in SIZES for what in ("move", "step", "ratio"))]

_PREVIEWED = "(before) => document.querySelector('.player').dataset.previews > before"


def _move_times(visitor: Visitor) -> Iterator[float]:
    """A number is dragged with the arrow keys, which stay down. No two moves ask the same."""
    number = visitor.canvas.locator("[role=slider][data-label^=e]").first
    # Targets stop near 1, and matrix entries near 0.
    near_one = 0.5 < float(number.get_attribute("aria-valuenow") or 0) <= 1
    key = "ArrowLeft" if near_one and "scaling" not in visitor.page.url else "ArrowRight"
    for _ in range(MOVES):
        yield lap(number, key, _PREVIEWED, visitor.previews, release=False)
    visitor.page.keyboard.press("Escape")
    visitor.page.keyboard.up(key)
    visitor.settle()


def _step_times(visitor: Visitor) -> Iterator[float]:
    for step in range(1, min(MOVES + 1, int(visitor.player.get_attribute("data-steps") or 0))):
        yield lap(visitor.player, "ArrowRight", AT_STEP, step)


def _cells(visitor: Visitor, page: str, size: int) -> list[str]:
    rng, example = np.random.default_rng([size, 2027]), next(iter(presets(page).values()))
    steps: list[float] = []
    moves: list[float] = []
    for _ in range(GRAPHS):
        visitor.open(example.with_drawing(drawing_for(page, size, rng)).replace(step=0))
        steps += _step_times(visitor)
        moves += _move_times(visitor)
    move = statistics.median(moves)
    if not steps:
        return [f"{1e3 * move:.0f} ms", "–", "–"]
    step = statistics.median(steps)
    return [f"{1e3 * move:.0f} ms", f"{1e3 * step:.0f} ms", f"**{move / step:.1f}×**"]


def rows() -> Iterator[str]:
    with sync_playwright() as playwright, Server() as server:
        visitor = Visitor(launch(playwright), server.url)
        for page in PAGES:
            if page not in ("counting", "tours", "images"):  # Their drawings have no numbers.
                cells = [cell for size in SIZES for cell in _cells(visitor, page, size)]
                yield f"| `/{page}` | " + " | ".join(cells) + " |"
