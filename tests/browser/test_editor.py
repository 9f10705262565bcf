import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets
from pages.common.scene.graphs import generate

TRIANGLE = [(0.5, 0.2), (0.2, 0.8), (0.8, 0.8)]
SIDES = [(0, 1), (1, 2), (0, 2)]


def centre(item):
    box = item.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_lists(visitor, lines):
    """The server's copy of the drawing, as the edge list shows it."""
    visitor.settle().fold("Edges")
    text = visitor.page.get_by_label("One node or edge a line")
    expect(text).to_have_value("\n".join(lines))
    visitor.fold("Edges")
    expect(text).to_have_count(0)


def test_mouse_adds_joins_groups_moves_deletes_and_undoes(visitor):
    page = visitor.visit("paths").page
    visitor.draw([*TRIANGLE, (0.85, 0.25)], SIDES)
    visitor.set_number("e1", "-3/2").set_number("n3", "0,25")
    visitor.button("Group").click()
    for node in (0, 2, 3):
        visitor.nodes.nth(node).click()
    visitor.button("Group").click()
    whole = ["a: 1", "b: 1", "c: 1", "d: 0.25", "a b: -1", "b c: -1.5", "a c: -1", "a c d: -1"]
    assert_lists(visitor, whole)

    x, y = centre(visitor.nodes.nth(1))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 60, steps=3)
    page.mouse.up()
    assert abs(centre(visitor.nodes.nth(1))[1] - (y - 60)) < 2

    visitor.nodes.nth(0).click()
    visitor.button("Delete").click()
    assert_lists(visitor, ["b: 1", "c: 1", "d: 0.25", "b c: -1.5"])
    visitor.button("Undo").click()
    assert_lists(visitor, whole)
    visitor.button("Redo").click()
    expect(visitor.nodes).to_have_count(3)


def test_fast_clicks_are_all_kept_and_survive_a_page_switch_and_a_refresh(visitor):
    visitor.visit("paths").draw([(0.15 + 0.23 * (k % 4), 0.2 + 0.3 * (k // 4)) for k in range(12)])
    assert_lists(visitor, [f"{name}: 1" for name in "abcdefghijkl"])
    expect(visitor.switch("Ellipsoid").nodes).to_have_count(12)
    expect(visitor.reload().nodes).to_have_count(12)
    expect(visitor.switch("Paths").nodes).to_have_count(12)


def test_the_edge_list_redraws_and_a_bad_line_loses_nothing(visitor):
    visitor.visit("paths").fold("Edges")
    text = visitor.page.get_by_label("One node or edge a line")
    with visitor.changing():
        text.fill("x y -2\ny z: 1\nz w\nx: 3")
        visitor.button("Apply").click()
    expect(visitor.nodes).to_have_count(4)
    expect(text).to_have_value("x: 3\ny: 1\nz: 1\nw: 1\nx y: -2\ny z: 1\nz w: -1")

    text.fill("x y: two")
    visitor.button("Apply").click()
    expect(visitor.notice).to_contain_text("Line 1")
    expect(text).to_have_value("x y: two")
    expect(visitor.nodes).to_have_count(4)


def test_a_generated_graph_can_be_undone(visitor):
    before = visitor.visit("paths").nodes.count()
    visitor.fold("Generate")
    with visitor.changing():
        visitor.button("Grid").click()
    assert (visitor.nodes.count(), visitor.edges.count()) == (16, 24)
    visitor.button("Undo").click()
    expect(visitor.settle().nodes).to_have_count(before)


def test_a_picked_block_is_undone_and_cleared_with_its_drawing(visitor):
    visitor.open(presets("relaxations")["A block closes the gap"].replace(blocks=()))
    with visitor.changing():
        for item in [visitor.button("Block"), *visitor.nodes.all(), visitor.button("Block")]:
            item.click()
    assert visitor.number("upper bound") == 2
    visitor.button("Undo").click()
    assert visitor.settle().number("upper bound") == 3
    visitor.button("Redo").click()
    assert visitor.settle().number("upper bound") == 2
    visitor.nodes.first.press("F2")
    visitor.page.keyboard.type("apex\n")
    assert visitor.settle().number("upper bound") == 2
    assert visitor.draw(TRIANGLE, SIDES).number("integrality gap") == 0.5


def test_undo_works_after_any_button_and_delete_removes_what_has_the_focus(visitor):
    keys = visitor.open(presets("relaxations")["A block closes the gap"]).page.keyboard
    visitor.nodes.first.click()
    for name, left in ("Delete", 2), ("Clear", 0):
        visitor.button(name).click()
        expect(visitor.nodes).to_have_count(left)
        keys.press("Control+z")
        expect(visitor.nodes).to_have_count(3)
        assert visitor.settle().number("upper bound") == 2
    visitor.fold("Generate")
    with visitor.changing():
        visitor.button("Grid").click()
    keys.press("Control+z")
    expect(visitor.nodes).to_have_count(3)

    visitor.settle().nodes.nth(0).click()
    visitor.nodes.nth(2).press("Delete")
    visitor.button("Add a node").click()
    assert_lists(visitor, ["a: 2", "b: 2", "c: 1", "a b: -2"])
    visitor.fold("Blocks and trees")
    expect(visitor.page.get_by_text("With no tree picked")).to_be_visible()
    expect(visitor.page.get_by_text("Block 1")).to_have_count(0)


def test_a_slow_drag_on_twins_is_undone_as_one_and_axes_follow_a_rename(visitor):
    twins = presets("schedules")["A start for one method only"].replace(moved="neither", start=None)
    page = visitor.open(twins.replace(axes=[["η", [1]], ["η", [0]]])).page
    handle = page.get_by_test_id("handle")
    x, y = centre(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    for shift in 20, 40:
        page.mouse.move(x + shift, y - shift)
        expect(visitor.player).to_have_attribute("data-previews", str(shift // 20))
    page.mouse.up()
    assert visitor.settle().number("largest distance") > 0.01
    page.keyboard.press("Control+z")
    visitor.settle()
    expect(page.locator('[data-readout="largest distance"]')).to_have_count(0)  # the same sum again
    assert centre(handle) == pytest.approx((x, y), abs=2)
    expect(visitor.button("Undo")).to_be_disabled()

    visitor.nodes.first.press("F2")
    page.keyboard.type("apex\n")
    visitor.settle().fold("Settings")
    expect(page.get_by_test_id("stMultiSelect")).to_contain_text("η(b)η(apex)")


def test_a_number_without_room_leaves_a_sign(visitor):
    drawing = generate("random", 12)
    page = visitor.open(presets("paths")["One edge"].replace(drawing=drawing, steps=2)).page
    expect(page.locator(".editor .status")).to_contain_text("Some numbers have no room")
    sign = page.locator(".label.ellipsis[data-label^=e]").last
    weight = drawing.edges[int(sign.get_attribute("data-label")[1:])].weight
    sign.click()
    assert float(page.get_by_test_id("graph-field").input_value()) == weight


def test_keyboard_alone_draws_and_steps(visitor):
    keys = visitor.visit("paths").page.keyboard
    visitor.button("Clear").press("Enter")
    visitor.canvas.focus()
    for key in ["n", "n", "Tab", "Enter", "Tab", "Enter", "ArrowLeft", "w"]:
        keys.press(key)
    keys.type("4")
    keys.press("Enter")
    keys.press("F2")
    keys.type("Ω")
    keys.press("Enter")
    assert_lists(visitor, ["a: 1", "Ω: 4", "a Ω: -1"])
    visitor.nodes.nth(1).press("Delete")
    expect(visitor.edges).to_have_count(0)
    keys.press("Control+z")
    expect(visitor.edges).to_have_count(1)
    visitor.settle()
    for key, step in [("Home", 0), ("ArrowRight", 1), ("PageDown", 2), ("PageUp", 1)]:
        assert visitor.press(key).step == step


def test_touch_draws_and_steps_on_a_tablet(arrive, server):
    visitor = arrive(server.url, has_touch=True)
    visitor.page.set_viewport_size({"width": 1080, "height": 810})
    page = visitor.visit("paths").page
    visitor.button("Clear").tap()
    box = visitor.canvas.bounding_box()
    for x, y in TRIANGLE:
        page.touchscreen.tap(box["x"] + x * box["width"], box["y"] + y * box["height"])
    for end in (0, 1, 1, 2):
        visitor.nodes.nth(end).tap()
    page.locator("[data-label=e0]").tap()
    page.keyboard.type("2\n")
    assert_lists(visitor, ["a: 1", "b: 1", "c: 1", "a b: 2", "b c: -1"])

    x, y = centre(visitor.nodes.nth(0))
    visitor.swipe((x, y), (x + 50, y))
    assert abs(centre(visitor.nodes.nth(0))[0] - (x + 50)) < 2
    visitor.button("First step").tap()
    visitor.button("Next step").tap()
    assert visitor.settle().step == 1
