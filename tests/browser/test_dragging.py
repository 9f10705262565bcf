"""Drag a number and watch."""

import math

import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

ROUTE = "**/lab-drag/*"
# With β = 1 the first step is at α = 1, where the marginals are the model's own.
EDGE = presets("paths")["One edge"].replace(picture="path", beta="1", step=1)
TREES = next(iter(presets("ellipsoid").values())).replace(details=True)

FRAMES = """() => [...document.querySelectorAll(".js-plotly-plot")].map(({ _fullLayout: full }) => {
  const { xaxis, yaxis, _scene } = full.scene ?? full;
  const eye = _scene && Object.values(_scene.getCamera().eye);
  return [...xaxis.range, ...yaxis.range, ...(eye ?? [])].map((x) => x.toFixed(4));
})"""
RECORD = """() => {
  const canvas = document.querySelector(".canvas");
  const state = () => canvas.querySelector("[data-label=e0] .number")?.textContent
    .replace("want ", "");
  window.seen = [state()];
  new MutationObserver(() => state() === seen.at(-1) || seen.push(state()))
    .observe(canvas, { subtree: true, childList: true, characterData: true });
}"""


def both_on(weight):
    """The chance that both ends are 1, by enumeration."""
    both = math.exp(1.5 + weight)
    return pytest.approx([both / (1 + math.e + math.exp(0.5) + both)], abs=1e-3)


def numbers(visitor):
    texts = visitor.canvas.locator(".number").all_text_contents()
    return [float(text.removeprefix("want ").replace("−", "-")) for text in texts]


def centre(item):
    box = item.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Hand:
    """The mouse, pressed on an item."""

    def __init__(self, visitor, selector):
        self.visitor, self.mouse = visitor, visitor.page.mouse
        self.x, self.y = centre(visitor.page.locator(selector))
        self.mouse.move(self.x, self.y)
        self.mouse.down()

    def move(self, dx, dy=0):
        self.mouse.move(self.x + dx, self.y + dy)

    def move_and_watch(self, dx, dy=0):
        before = self.visitor.previews
        self.move(dx, dy)
        self.visitor.wait_for(f'.player:not([data-previews="{before}"])')

    def release(self):
        self.mouse.up()
        self.visitor.settle()


def undo(visitor):
    visitor.page.keyboard.press("Control+z")
    visitor.settle()


def test_a_weight_and_the_objective_bend_the_path_under_the_hand(visitor):
    visitor.open(EDGE)
    frames = visitor.page.evaluate(FRAMES)
    hand = Hand(visitor, "[data-label=e0]")
    for pixels, weight in (60, -1), (180, 1):
        hand.move_and_watch(pixels)
        assert (numbers(visitor)[2], visitor.shades(visitor.edges)) == (weight, both_on(weight))
        *still, weight_space = visitor.page.evaluate(FRAMES)
        assert (still, visitor.step) == (frames[:2], 1)
    assert float(weight_space[3]) > float(frames[2][3])  # That axis had to give way.
    assert weight_space[2] == frames[2][2]
    hand.release()
    assert (numbers(visitor)[2], visitor.shades(visitor.edges)) == (1, both_on(1))
    undo(visitor)
    expect(visitor.button("Undo")).to_be_disabled()

    hand = Hand(visitor, "[data-label=e0]")
    hand.move_and_watch(60)
    visitor.page.keyboard.press("Escape")
    hand.release()
    assert (numbers(visitor)[2], visitor.shades(visitor.edges)) == (-2, both_on(-2))

    for _ in range(3):  # A key that is held down is one drag.
        visitor.canvas.get_by_role("slider", name="Number of a, b").focus()
        visitor.page.keyboard.down("ArrowUp")
    visitor.page.keyboard.up("ArrowUp")
    assert visitor.settle().shades(visitor.edges) == both_on(-1.7)
    undo(visitor)

    for name in "objective", "ray":
        hand = Hand(visitor, f"[data-handle={name}]")
        hand.move_and_watch(-10, -5)
        hand.move_and_watch(-25, -15)
        dragged = numbers(visitor)
        hand.release()
        assert numbers(visitor) == dragged != [1, 0.5, -2]
        undo(visitor)
        assert numbers(visitor) == [1, 0.5, -2]
    expect(visitor.button("Undo")).to_be_disabled()


def test_a_late_answer_never_shows(visitor):
    page, held = visitor.open(EDGE).page, []
    page.route(ROUTE, lambda route: held.append((route, route.fetch())))
    page.evaluate(RECORD)
    hand = Hand(visitor, "[data-label=e0]")
    hand.move(60)
    while not held:
        page.wait_for_timeout(20)
    hand.move(120)
    hand.release()
    undo(visitor)
    ((route, response),) = held  # No second request left while the first was out.
    assert response.ok
    with page.expect_request_finished():
        route.fulfill(response=response)
    visitor.press("ArrowRight").press("ArrowLeft")
    assert (visitor.previews, visitor.shades(visitor.edges)) == (0, both_on(-2))
    assert page.evaluate("seen") == ["−2", "−1", "0", "−2"]

    # Nor does it pull a target back from under the hand.
    held.clear()
    visitor.open(TREES).page.evaluate(RECORD)
    hand = Hand(visitor, "[data-label=e0]")
    hand.move(-30)
    while not held:
        page.wait_for_timeout(20)
    hand.move(-60)
    held[0][0].fulfill(response=held[0][1])
    expect(visitor.player).to_have_attribute("data-previews", "1")
    hand.release()
    assert page.evaluate("seen") == ["0.8", "0.7", "0.6"]


def test_a_finger_drags_a_target_and_the_others_give_way(arrive, server):
    visitor = arrive(server.url, has_touch=True).open(TREES).press("End")
    assert numbers(visitor) == [0.8, 0.7, 0.5]
    visitor.page.evaluate(RECORD)
    x, y = centre(visitor.page.locator("[data-label=e0]"))
    visitor.swipe((x, y), (x - 60, y))
    assert numbers(visitor.settle()) == [0.6, 0.8, 0.6]
    assert visitor.shades(visitor.edges) == pytest.approx([0.6, 0.8, 0.6], abs=2e-3)
    seen = [float(text) for text in visitor.page.evaluate("seen")]
    assert seen == sorted(seen, reverse=True)

    hand = Hand(visitor, "[data-label=e0]")
    hand.move_and_watch(300)
    assert numbers(visitor) == [0.99, 0.605, 0.405]
    expect(visitor.notes).to_be_empty()
    hand.mouse.up()
    undo(visitor)  # before the server has answered the release
    expect(visitor.canvas.locator(".number")).to_contain_text(["0.6", "0.8", "0.6"])
    undo(visitor)
    assert numbers(visitor) == [0.8, 0.7, 0.5]

    visitor.page.locator("[data-label=e0]").tap()
    expect(visitor.page.get_by_test_id("graph-field")).to_be_focused()
    visitor.page.keyboard.press("Escape")
    visitor.button("Clear").click()
    invitation = visitor.settle().canvas.get_by_text("Click here to add a node")
    visitor.page.touchscreen.tap(*centre(invitation))
    expect(visitor.nodes).to_have_count(1)
