import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets


def test_a_cold_point_says_why_and_a_warm_one_gives_the_weights_back(visitor):
    visitor.open(presets("paths")["One edge"].replace(beta="1", step=20))
    visitor.button("Send to the ellipsoid").click()
    expect(visitor.notes).to_contain_text("At α = 0.05 the point is too near the boundary")
    visitor.settle().assert_fits_the_screen()
    with visitor.changing():
        visitor.button("Try α = 1").click()
    expect(visitor.sentence).to_contain_text("recover the weights θ/α")
    cells = visitor.page.locator("[data-panel=weights] td:nth-child(2)").all_inner_texts()
    assert [float(cell.replace("−", "-")) for cell in cells] == pytest.approx(
        [1, 0.5, -2], abs=1e-4
    )
    assert visitor.shades(visitor.nodes) == [0.5566, 0.3775]
