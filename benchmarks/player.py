"""One step of three linked panels, from the key press to the painted frame, in Chromium."""

import statistics
import sys
from collections.abc import Iterator

from playwright.sync_api import Locator, sync_playwright

from pages.common.runtime.formats import presets
from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

from .harness import Row

STEPS = 15

_STOPWATCH = """(step) => {
  const shown = %s;
  const pause = () => new Promise((resume) => setTimeout(resume, 1));
  window.lap = new Promise((resolve, reject) => addEventListener("keydown", async (event) => {
    const { timeStamp } = event;
    while (!shown(step)) {
      if (performance.now() - timeStamp > 20000) return reject(new Error("Nothing was shown."));
      await pause();
    }
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
  }, { once: true, capture: true }));
}"""
AT_STEP = "(step) => document.querySelector('.player').dataset.step == step"
_THEIRS = """(step) => [...document.querySelectorAll('.js-plotly-plot')]
    .filter((plot) => plot._fullLayout?.meta === step).length === 3"""


def lap(control: Locator, key: str, shown: str, goal: int, release: bool = True) -> float:
    """Seconds from pressing `key` until the JavaScript `shown(goal)` holds and is painted."""
    control.page.request_gc()  # Or the last page's garbage is collected during the lap.
    control.page.wait_for_timeout(200)
    control.page.evaluate(_STOPWATCH % shown, goal)
    if release:
        control.press(key)
    else:
        control.focus()
        control.page.keyboard.down(key)
    return float(control.page.evaluate("window.lap")) / 1000


def _median_step(control: Locator, shown: str) -> float:
    return statistics.median(lap(control, "ArrowRight", shown, k + 1) for k in range(STEPS))


def rows() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with Server() as server:
            visitor = Visitor(browser, server.url)
            visitor.open(presets("paths")["Frustrated triangle"].replace(step=0))
            ours = _median_step(visitor.player, AT_STEP)
            visitor.context.close()
        with Server([sys.executable, "-m", "streamlit", "run", "benchmarks/slider_app.py"]) as peer:
            page = Visitor(browser, peer.url).page
            page.goto(peer.url)
            page.wait_for_function(_THEIRS, arg=0)
            theirs = _median_step(page.get_by_role("slider"), _THEIRS)
    job = "One step of three linked panels, one of them 3-D"
    yield Row(job, "`st.slider` with `st.plotly_chart`", ours, theirs, "the same figures", 6)
