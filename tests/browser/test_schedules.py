import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

EXAMPLES = presets("schedules")


def test_a_typed_schedule_races_stalls_and_is_ranked(visitor):
    visitor.open(EXAMPLES["β = 1 is α = 1/k"]).assert_fits_the_screen()
    visitor.go_to(4)
    assert (visitor.number("α"), visitor.number("β")) == (0.25, 1)
    visitor.fill("Schedules", "beta = 2^k; alpha = 1/k^2")
    visitor.press("End")
    expect(visitor.sentence).to_contain_text("“β = 2^k” stalls at α = 1,")
    assert visitor.shades(visitor.nodes) == pytest.approx([0.5566, 0.3775], abs=2e-4)
    visitor.fold("Add")
    with visitor.changing():
        visitor.button("β = 1").click()
    visitor.fold("Add")
    visitor.choose("View", "Work to a small gap")
    visitor.assert_fits_the_screen()
    # The gap is about e^(−1/2α)/2, which is below 0.01 from 1/α = 8 on.
    expect(visitor.page.locator("[data-panel=ranking] td:nth-child(4)")).to_have_text(
        ["3 exact solves", "8 exact solves", "stalls at α = 1"]
    )


def test_the_methods_part_the_tables_are_projected_and_the_end_jumps(visitor):
    visitor.open(EXAMPLES["Inexact inner solves"].replace(cap=0, solver="newton"))
    assert visitor.number("largest distance") < 1e-9
    visitor.fill("Inner cap", 1)
    assert visitor.number("largest distance") > 0.01
    expect(visitor.sentence).to_contain_text("stop after 1 Newton step")
    visitor.assert_fits_the_screen()
    visitor.fill("Inner cap", 0)
    visitor.drag_handle(-60, 40)
    assert visitor.number("largest distance") > 0.05
    visitor.choose("Another start for", "Both")
    assert visitor.number("largest distance") < 1e-9
    visitor.choose("Example", "Iterative scaling on one edge")
    visitor.assert_fits_the_screen()
    before = visitor.number("D from the solution")
    visitor.press("ArrowRight")
    expect(visitor.sentence).to_contain_text("Projection 4")
    after, moved = visitor.number("D from the solution"), visitor.number("D of this step")
    assert before - after == pytest.approx(moved, rel=2e-3)
    visitor.choose("Example", "A fan of paths")
    visitor.assert_fits_the_screen()
    assert visitor.shades(visitor.nodes) == [1, 0]
    visitor.go_to(6)
    assert (visitor.number("turn"), visitor.shades(visitor.nodes)) == (90, [0, 1])
