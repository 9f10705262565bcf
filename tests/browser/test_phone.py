"""Phones and tablets: the picture comes first, all is in reach, and a swipe scrolls."""

import pytest
from playwright.sync_api import expect

from pages.common.display.view import PAGES
from pages.common.runtime.formats import link, presets
from pages.common.scene.drawing import Drawing
from tests.browser.visitor import PHONE

EDGE = presets("paths")["One edge"]
CAMERA = "(plot) => plot._fullLayout.scene._scene.getCamera().eye"
SMALL_TARGETS = """() => [...document.querySelectorAll(".lab :is(button, select, summary)")]
  .filter((target) => target.checkVisibility() && !target.matches(".term, .handle"))
  .filter(({ offsetWidth, offsetHeight }) => offsetWidth < 34 || offsetHeight < 40)
  .map((target) => target.outerHTML)"""
STOLEN_TAPS = """() => [...document.querySelectorAll(".term")].filter((term) => {
  const { x, y, width, height } = term.getBoundingClientRect();
  const at = (across, down) => document.elementFromPoint(x + across * width, y + down * height);
  return width && [0.05, 0.5, 0.95].flatMap((across) => [at(across, 0.1), at(across, 0.9)])
    .some((found) => found?.matches(".term") && found !== term);
}).map((term) => term.innerText)"""
COVERED = """() => [...document.querySelectorAll("[data-testid=stPopoverButton]")]
  .filter((button) => {
    button.scrollIntoView({ block: "center" });
    const { x, y, width, height } = button.getBoundingClientRect();
    const at = (part) => document.elementFromPoint(x + width / 2, y + part * height);
    return width && ![0.2, 0.5, 0.8].every((part) => button.contains(at(part)));
  }).map((button) => button.innerText)"""


def box(locator):
    return locator.evaluate("(element) => element.getBoundingClientRect().toJSON()")


def scrolled(visitor):
    return visitor.page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")


def pane(visitor, name):
    visitor.page.locator(".panes").get_by_role("button", name=name).tap()


@pytest.mark.parametrize("name", PAGES)
def test_the_question_then_one_picture_at_full_width_with_the_rest_a_tap_away(arrive, server, name):
    visitor = arrive(server.url, **PHONE).visit(name)
    page = visitor.page
    panel, clock = page.locator(".panel:visible"), page.locator(".clock:not(.idle)")
    assert box(page.get_by_test_id("question"))["bottom"] < box(panel)["top"] < 240
    assert box(panel)["width"] >= 370 and box(panel)["height"] >= 330
    assert box(visitor.sentence)["bottom"] <= (box(clock)["top"] if clock.count() else 750)
    assert page.evaluate(SMALL_TARGETS) == page.evaluate(STOLEN_TAPS) == []

    for tab in page.locator(".tabs button:visible").all()[::-1] or [None]:
        if tab:
            expect(tab).to_be_in_viewport(ratio=1)
            tab.tap()
            expect(panel).to_have_attribute("data-panel", tab.get_attribute("data-tab"))
        expect(visitor.settle().page.locator(".panel:visible .plot > *").first).to_be_visible()
        assert visitor.clashes() == []
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") == 390

    for title, part in (
        ("Drawing", visitor.canvas),
        ("Settings", page.get_by_role("combobox", name="Example")),
    ):
        pane(visitor, title)
        for shown in part, panel, *clock.all():
            expect(shown).to_be_in_viewport(ratio=0.95)
    assert page.evaluate(COVERED) == []


def test_a_swipe_scrolls_or_turns_and_notices_leave_the_picture_clear(arrive, server):
    visitor = arrive(server.url, **PHONE).open(EDGE)
    page, plot = visitor.page, visitor.page.locator(".panel:visible .plot")
    before = plot.evaluate(CAMERA)
    visitor.swipe((60, 300), (200, 300))
    page.wait_for_timeout(200)
    assert abs(plot.evaluate(CAMERA)["y"] - before["y"]) > 0.3 and scrolled(visitor) == 0

    for tab, start in ("first", (60, 400)), ("last", (200, 400)):
        getattr(page.locator(".tabs button"), tab).dispatch_event("click")
        visitor.settle().swipe(start, (start[0], start[1] - 100))
        page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 30")
        expect(visitor.button("Play")).to_be_in_viewport(ratio=1)
        visitor.come_to_rest()

    page.locator(".panes button").nth(1).dispatch_event("click")
    expect(visitor.canvas).to_be_in_viewport(ratio=1)
    foot = box(visitor.canvas)["bottom"] - 20
    visitor.swipe((60, foot), (60, foot - 100))
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 30")
    expect(visitor.settle().nodes).to_have_count(2)

    page.goto(link(EDGE, visitor.url)[:-9])
    expect(visitor.settle().notice).to_be_visible()
    notices = box(page.locator(".notices"))
    assert box(page.locator(".panel:visible"))["bottom"] <= notices["top"]
    assert notices["bottom"] <= box(page.locator(".clock"))["top"]

    # The hint for an empty drawing points at something that is on the screen.
    expect(visitor.open(EDGE.replace(drawing=Drawing())).canvas).to_be_in_viewport(ratio=0.8)


def test_a_tablet_shows_the_drawing_the_pictures_and_the_controls_at_once(arrive, server):
    visitor = arrive(server.url, **PHONE).open(EDGE)
    for width, height in (768, 1024), (1024, 768):
        visitor.page.set_viewport_size({"width": width, "height": height})
        expect(visitor.page.locator(".panel:visible").nth(1)).to_be_in_viewport(ratio=1)
        for part in visitor.canvas, visitor.button("Play"), visitor.page.get_by_test_id("question"):
            expect(part).to_be_in_viewport(ratio=0.99)


def test_a_small_drawing_stands_beside_the_question_and_opens_the_editor(arrive, server):
    visitor = arrive(server.url, **PHONE).visit("counting")
    miniature = visitor.page.locator(".miniature")
    expect(miniature).to_be_in_viewport(ratio=1)
    shades = "(edges) => edges.map((edge) => Number(edge.dataset.shade))"
    visitor.press("End")
    assert miniature.locator(".edge").evaluate_all(shades) == visitor.shades(visitor.edges)
    miniature.tap()
    expect(visitor.page.locator("body")).to_have_attribute("data-pane", "drawing")
