import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

EXAMPLES = presets("relaxations")


def bounds(visitor):
    return [visitor.number(label) for label in ("upper bound", "true best", "integrality gap")]


def pick(visitor, button, items):
    visitor.button(button).click()
    for item in items:
        item.press("Enter")
    with visitor.changing():
        visitor.button(button).click()


def test_a_block_picked_on_the_drawing_closes_the_gap_and_a_tree_does_not(visitor):
    visitor.open(EXAMPLES["A frustrated triangle"].replace(picture="flat")).assert_fits_the_screen()
    assert bounds(visitor) == [3, 2, 1]
    expect(visitor.sentence).to_contain_text("on the cycle a–b–c. Not tight")
    expect(visitor.canvas.locator(".marked")).to_have_count(3)
    label = visitor.page.locator(".tags span", has_text="start").bounding_box()
    handle = visitor.page.get_by_role("button", name="Start η₀").bounding_box()
    assert any(
        label[k] + label[side] <= handle[k] + 1 or handle[k] + handle[side] <= label[k] + 1
        for k, side in (("x", "width"), ("y", "height"))
    )
    pick(visitor, "Tree", visitor.edges.all()[:2])
    expect(visitor.sentence).to_contain_text("The tree path ends outside")
    assert bounds(visitor) == [3, 2, 1]
    pick(visitor, "Block", visitor.nodes.all())
    assert bounds(visitor) == [2, 2, 0]
    expect(visitor.sentence).to_contain_text("Proved optimal")
    visitor.fold("Blocks and trees")
    with visitor.changing():
        visitor.button("Remove").first.click()
    assert bounds(visitor) == [3, 2, 1]


def test_a_dragged_start_changes_the_path_and_not_its_end(visitor):
    visitor.open(EXAMPLES["Another start, the same end"].replace(start=None, step=0))
    assert visitor.shades(visitor.nodes) == [0.5, 0.5]
    visitor.drag_handle(-900, 0)
    assert visitor.shades(visitor.nodes) == pytest.approx([0.03, 0.5], abs=1e-3)
    visitor.press("End")
    assert visitor.shades(visitor.nodes) == [1, 0]
    expect(visitor.sentence).to_contain_text("ends at the same point")


def test_tightening_closes_the_gap_a_step_at_a_time(visitor):
    visitor.open(EXAMPLES["Tighten a step at a time"].replace(step=0)).assert_fits_the_screen()
    assert bounds(visitor) == [5.05, 3.5, 1.55]
    assert bounds(visitor.press("ArrowRight")) == [4.15, 3.5, 0.65]
    with visitor.changing():
        visitor.button("Keep these blocks").click()
    assert bounds(visitor) == [4.15, 3.5, 0.65]
    with visitor.changing():
        visitor.button("Tighten one step").click()
    assert bounds(visitor) == [3.5, 3.5, 0]
    visitor.assert_fits_the_screen()
