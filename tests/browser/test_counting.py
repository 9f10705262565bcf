import math

from playwright.sync_api import expect


def assert_brackets(visitor, count, width):
    lower, upper = visitor.number("ln |M| ≥"), visitor.number("ln |M| ≤")
    assert lower <= math.log(count) <= upper <= lower + width


def test_the_bracket_closes_through_both_kinds_of_cut(visitor):
    visitor.visit("counting").assert_fits_the_screen()
    expect(visitor.sentence).to_contain_text("Entropy cut")
    assert_brackets(visitor.press("End"), 3, 1.1e-4)
    visitor.press("Home").press("ArrowRight")
    expect(visitor.sentence).to_contain_text("Facet cut")
    assert visitor.number("ln |M| ≥") == 0
    visitor.go_to(10)
    expect(visitor.sentence).to_contain_text("Entropy cut")
    assert_brackets(visitor, 3, 0.1)


def test_petersen_and_a_drawn_graph_are_counted(visitor):
    visitor.visit("counting").choose("Example", "Petersen's 2,000 trees")
    visitor.press("End")
    expect(visitor.sentence).to_contain_text("can only be 2,000")
    assert_brackets(visitor, 2000, 1.1e-4)
    visitor.choose("View", "Hill")
    corners = [(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)]
    visitor.draw(corners, [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]).press("End")
    assert_brackets(visitor, 8, 1.1e-4)
    expect(visitor.page.locator("[data-panel=landscape]")).to_contain_text("peak at height 2.079")
    visitor.assert_fits_the_screen()
