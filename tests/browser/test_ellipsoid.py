import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

DETAILED = next(iter(presets("ellipsoid").values())).replace(details=True)
ENTROPY = 1.029653  # of the probabilities 0.2, 0.3 and 0.5


def test_stepping_the_triangle_and_hunting_a_lion(visitor):
    visitor.visit("ellipsoid").assert_fits_the_screen()
    expect(visitor.sentence).to_contain_text("Each point is a choice of weights")
    visitor.open(DETAILED).press("Home")
    assert visitor.shades(visitor.edges) == [0.6667] * 3
    visitor.press("ArrowRight")
    assert visitor.number("cost of this guess") == 1.099
    visitor.press("End")
    assert visitor.shades(visitor.edges) == pytest.approx([0.8, 0.7, 0.5], abs=1e-3)
    assert ENTROPY - 2e-6 < visitor.number("no cost is below") <= ENTROPY
    assert ENTROPY < visitor.number("best cost so far") < 1.02966
    expect(visitor.page.locator(".counter")).to_have_text("result")
    visitor.fold("Settings")
    expect(visitor.page.get_by_text("Reach a level")).to_be_visible()
    visitor.choose("Goal", "Reach a level")
    visitor.fold("Settings")
    expect(visitor.sentence).to_contain_text("the lion is found")
    visitor.fill("Level τ", 1)
    expect(visitor.sentence).to_contain_text("No λ has g ≤ τ = 1.")
    visitor.assert_fits_the_screen()

    visitor.choose("Example", "The Markov chain at work")
    before = visitor.shades(visitor.edges)
    assert sum(before) == 3 and visitor.press("ArrowRight").shades(visitor.edges) != before


def test_drawing_a_graph_and_setting_its_targets(visitor):
    visitor.open(DETAILED).draw([(0.5, 0.2), (0.2, 0.8), (0.8, 0.8)], [(0, 1), (1, 2), (2, 0)])
    visitor.set_number("e0", 0.6).set_number("e1", 0.9).press("End")
    assert visitor.shades(visitor.edges) == pytest.approx([0.6, 0.9, 0.5], abs=1e-3)
    visitor.drag_handle(0, -20)
    shades = visitor.settle().shades(visitor.edges)
    assert shades[0] > 0.7 and sum(shades) == pytest.approx(2, abs=1e-3)


def test_targets_that_no_longer_fit_are_refilled_kept_or_repaired(visitor):
    visitor.visit("ellipsoid").choose("Family", "All matchings")
    expect(visitor.notice).to_contain_text("Undo restores them")
    assert sum(visitor.press("End").shades(visitor.edges)) < 1
    with visitor.changing():
        visitor.button("Undo").click()
    assert sorted(visitor.press("End").shades(visitor.edges)) == pytest.approx(
        [0.5, 0.7, 0.8], abs=2e-3
    )

    visitor.set_number("e0", 0.9)
    with visitor.changing():
        visitor.button("Keep ab = 0.9 and adjust the others").click()
    assert visitor.press("End").shades(visitor.edges)[0] == pytest.approx(0.9, abs=2e-3)
    visitor.choose("Family", "Independent sets")
    with visitor.changing():
        visitor.set_number("n1", 0.6)
    assert visitor.press("End").shades(visitor.nodes)[1] == pytest.approx(0.6, abs=2e-3)

    visitor.choose("Example", "An impossible target")
    expect(visitor.notes).to_contain_text("must be at most 2, but is 2.4")
    expect(visitor.canvas.locator(".node.marked")).to_have_count(3)
    with visitor.changing():
        visitor.button("Use the nearest possible targets").click()
    visitor.press("End").assert_fits_the_screen()
    assert visitor.number("best cost so far") == pytest.approx(
        1.791759, abs=1e-5
    )  # six trees, equally likely
