import math

from playwright.sync_api import expect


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
