import math
import secrets
from contextlib import contextmanager

from playwright.sync_api import expect

from pages.common.runtime import jobs
from pages.common.runtime.formats import link, presets
from pages.common.scene.graphs import generate
from tests.browser.guarded import held


def test_the_count_closes_in_on_the_example_and_on_a_drawn_graph(visitor):
    visitor.visit("counting").assert_fits_the_screen()
    hill = visitor.page.locator("[data-panel=landscape]")
    expect(visitor.sentence).to_contain_text("peaks at ln of the number of spanning trees")
    expect(hill).to_contain_text("peak: ln 8")
    assert visitor.number("at least") <= 8 < visitor.number("at most")
    visitor.press("End")
    expect(hill).to_contain_text("at most 8")

    visitor.choose("Example", "A triangle, cut by cut")
    visitor.press("Home").press("ArrowRight")
    expect(visitor.sentence).to_contain_text("outside the polytope")
    assert visitor.number("ln |M| ≥") == 0
    visitor.choose("See the hill", "In 3-D")
    corners = [(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)]
    visitor.draw(corners, [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]).press("End")
    lower, upper = visitor.number("ln |M| ≥"), visitor.number("ln |M| ≤")
    assert lower <= math.log(8) <= upper <= lower + 1.1e-4
    expect(hill).to_contain_text("peak at height 2.079")
    visitor.assert_fits_the_screen()


def test_the_first_steps_of_a_long_run_can_be_played_while_the_rest_is_computed(visitor, server):
    @contextmanager
    def first_steps(step):
        """With a new seed, since a run that is in the cache has no first steps."""
        scene = example.replace(seed=secrets.randbelow(10**6), step=step)
        visitor.forget()  # Or a second run, which restores the work, may find it in the cache.
        with held(server, jobs.solve):
            visitor.page.goto(link(scene, visitor.url))
            visitor.wait_for('.player[data-steps="6"]')
            assert "computing more" in visitor.page.locator(".counter").inner_text()
            yield

    example = next(iter(presets("counting").values()))
    example = example.with_drawing(generate("complete", 9)).replace(digits=8)
    with first_steps(50):
        assert visitor.step == 5
    assert visitor.settle().step == 50
    with first_steps(4):
        visitor.page.keyboard.press("ArrowRight")
    assert visitor.settle().step == 5  # the last of the first steps, which is not the end
    with first_steps(5):
        visitor.page.keyboard.press("Space")
    visitor.page.wait_for_function("document.querySelector('.player').dataset.step > 6")
    expect(visitor.button("Pause")).to_be_visible()


def test_the_peak_makes_way_for_a_long_bound_that_comes_down_to_it(visitor):
    example = next(iter(presets("counting").values()))
    visitor.open(example.with_drawing(generate("complete", 12)).replace(digits=1)).press("End")
    hill = visitor.page.locator("[data-panel=landscape]")
    peak, most = (hill.get_by_text(words).first for words in ("peak: ln", "at most"))
    expect(most).not_to_contain_text("↑")
    a, b = peak.bounding_box(), most.bounding_box()
    sides = [("x", "width"), ("y", "height")]
    assert min(min(a[p] + a[s], b[p] + b[s]) - max(a[p], b[p]) for p, s in sides) < 1.5
