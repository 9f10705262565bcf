import pytest
from playwright.sync_api import expect

from tests.views.test_bridge import EDGE, sent


def test_a_cold_point_says_why_and_a_warm_one_gives_the_weights_back(visitor):
    visitor.open(sent(EDGE, 0.05)).assert_fits_the_screen()
    expect(visitor.notes).to_contain_text("too near the boundary")
    with visitor.changing():
        visitor.button("Try α = 1").click()
    expect(visitor.sentence).to_contain_text("recover the weights θ/α")
    cells = visitor.page.locator("[data-panel=weights] td:nth-child(2)").all_inner_texts()
    assert [float(cell.replace("−", "-")) for cell in cells] == pytest.approx(
        [1, 0.5, -2], abs=1e-4
    )
    assert visitor.shades(visitor.nodes) == [0.5566, 0.3775]
