"""States, tables and rules, edited on the drawing by mouse, keyboard and finger."""

import math

import pytest
from playwright.sync_api import expect

import maxent_core as mx
import pages as lab
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import MAX_STATES


def card(visitor):
    return visitor.page.get_by_test_id("inspector")


def shares(visitor, node):
    slices = visitor.nodes.nth(node).locator(".slice")
    return slices.evaluate_all("all => all.map((slice) => Number(slice.dataset.share))")


def type_in(visitor, label, text):
    card(visitor).get_by_label(label, exact=True).click()
    visitor.page.keyboard.type(text)
    visitor.page.keyboard.press("Enter")
    visitor.settle()


def drag_right(visitor, item, pixels):
    box, mouse = item.bounding_box(), visitor.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + pixels, y, steps=3)
    mouse.up()
    visitor.settle()


def test_states_tables_and_rules_by_mouse_and_keyboard(visitor):
    visitor.open(presets("paths")["One edge"].replace(beta="1", step=1))
    visitor.nodes.first.click()
    visitor.button("States and scores").click()
    card(visitor).get_by_label("Number of states").select_option("3")
    type_in(visitor, "Score of state 2", "2")
    odds = [1 + math.exp(0.5), math.exp(1) + math.exp(-0.5), math.exp(2) + math.exp(2.5)]
    assert shares(visitor, 0) == pytest.approx([x / sum(odds) for x in odds], abs=1e-4)
    drag_right(visitor, card(visitor).get_by_label("Score of state 0"), 30)
    expect(card(visitor).get_by_label("Score of state 0")).to_have_value("0.5")

    visitor.page.locator("[data-label=e0]").click()
    card(visitor).get_by_label("Kind of edge").select_option("table")
    expect(card(visitor).get_by_label("a = 1, b = 1")).to_have_value("-2")
    type_in(visitor, "a = 2, b = 1", "x")
    visitor.page.keyboard.press("Shift+Tab")
    visitor.page.keyboard.press("ArrowUp")
    expect(card(visitor).get_by_label("a = 2, b = 0")).to_have_value("0.1")
    visitor.settle().page.keyboard.press("Control+z")
    expect(card(visitor).get_by_label("a = 2, b = 0")).to_have_value("0")
    visitor.page.keyboard.press("Escape")
    expect(card(visitor)).to_be_hidden()
    drag_right(visitor, visitor.page.locator("[data-label=n0] [data-entry='2']"), 30)
    visitor.go_to(24)
    expect(visitor.sentence).to_contain_text("Setting a = 2, b = 0 scores 2.5")
    expect(visitor.nodes.first.locator(".chosen")).to_have_attribute("data-state", "2")
    visitor.assert_fits_the_screen()

    for node, state in (0, "2"), (1, "1"):
        visitor.nodes.nth(node).press("s")
        card(visitor).get_by_label("Fixed state").select_option(state)
    expect(visitor.settle().notes).to_contain_text("a is fixed to 2; b is fixed to 1; the table")
    visitor.fold("Edges")
    listing = "a: [0.5 1 2.5] fixed 2\nb: 0.5 fixed 1\na b: [0 0; 0 -2; 0 x]"
    expect(visitor.page.locator("textarea")).to_have_value(listing)
    visitor.page.get_by_role("button", name="GraphML").click()
    expect(visitor.notice).to_contain_text("would lose")


def test_a_rule_and_a_state_by_finger(arrive, server):
    phone = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
    visitor = arrive(server.url, **phone).open(presets("paths")["Weighted independent set"])
    visitor.page.get_by_text("Drawing", exact=True).tap()
    visitor.page.locator("[data-label=e0]").tap()
    card(visitor).get_by_label("Kind of edge").select_option("must agree")
    expect(visitor.settle().sentence).to_contain_text("nodes a, b and d to 1 scores 6.7")
    visitor.button("Close").tap()
    visitor.nodes.nth(2).tap()
    visitor.button("States and scores").tap()
    card(visitor).get_by_label("Number of states").select_option("4")
    card(visitor).get_by_label("Score of state 3").tap()
    visitor.page.keyboard.type("9\n")
    expect(visitor.settle().sentence).to_contain_text("c = 3, d = 0, e = 1 scores 10.5")
    box = card(visitor).bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390


def test_a_saved_player_slices_the_nodes_of_a_model_that_no_drawing_holds(visitor, tmp_path):
    model = mx.Model.from_factors({("a",): [0] * (MAX_STATES + 1)})
    lab.show(mx.mean_field(model)).save(saved := tmp_path / "figure.html")
    visitor.page.goto(saved.as_uri())
    expect(visitor.nodes.first.locator(".slice")).to_have_count(MAX_STATES + 1)
