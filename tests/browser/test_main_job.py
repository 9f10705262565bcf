import math
import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.server import ROOT, Server
from tests.browser.test_editor import SIDES, TRIANGLE

FROM_ELSEWHERE = f"""import sys; sys.path.append({str(ROOT)!r})
from pages.command import main; main()"""


def do_the_main_job(visitor):
    """Draw a frustrated triangle, play both methods, then step the ellipsoid on the same graph."""
    visitor.visit("paths").draw(TRIANGLE, SIDES)
    for k in range(3):
        visitor.set_number(f"n{k}", 2).set_number(f"e{k}", -2)
    visitor.choose("Entropy", "Edge-wise")
    expect(visitor.page.locator("[data-panel=slice]")).to_contain_text("land on the same point")
    visitor.choose("Picture", "Whole path")
    visitor.press("Home")
    assert (visitor.step, visitor.number("score θ·η")) == (0, 1.5)
    visitor.player.get_by_label("Speed").select_option("4")
    visitor.button("Play").click()
    visitor.wait_for('.player[data-step="24"]')
    assert (visitor.number("upper bound"), visitor.number("best found")) == (3, 2)
    assert visitor.number("distance") < 1e-9
    expect(visitor.sentence).to_contain_text(f"polytope by α = {1 / math.log(2):.3f}")

    visitor.switch("Ellipsoid")
    for k, target in enumerate([0.8, 0.7, 0.5]):
        visitor.set_number(f"e{k}", target)
    visitor.press("Home").press("ArrowRight")
    assert visitor.step == 1
    assert visitor.shades(visitor.edges) == pytest.approx([2 / 3] * 3, abs=1e-3)
    visitor.press("End")
    assert visitor.shades(visitor.edges) == pytest.approx([0.8, 0.7, 0.5], abs=2e-3)
    # A triangle's trees each leave out one edge, so the targets fix their probabilities.
    entropy = -sum(p * math.log(p) for p in (0.2, 0.3, 0.5))
    bounds = re.search(r"entropy is between (\S+) and (\S+\d)", visitor.sentence.inner_text())
    assert entropy - 1e-4 <= float(bounds[1]) <= entropy <= float(bounds[2]) <= entropy + 1e-4


def test_a_cold_server_follows_a_deep_link_and_does_the_main_job(arrive, tmp_path):
    with Server([sys.executable, "-c", FROM_ELSEWHERE], cwd=tmp_path) as cold:
        do_the_main_job(arrive(cold.url))
