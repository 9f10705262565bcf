"""Seeded random clicks and keys on every page. tests/pages/test_every_page.py goes further."""

import random
import re

import pytest
from playwright.sync_api import expect

from pages.common.display.view import PAGES
from tests.browser.test_site import root  # noqa: F401  A published site.

MOVES = 12
KEYS = ["Home", "End", "ArrowRight", "PageDown", "Delete", "Control+z", "Control+y", "n"]
CONTROLS = "button, select, textarea, input:not([type=file], [type=range])"
NUMBERS, WORDS = ["0", "1", "7", "-3", "12.5", "1e9", ""], ["s 1", "<b>=1", "1/0", "1 2\n3"]


def random_move(visitor, rng):
    page = visitor.page
    toolbar = page.locator(".st-key-toolbar")
    kind = rng.choice(["canvas", "node", "node", "segment", "menu", "fold", "key"])
    if kind == "canvas":
        box = visitor.canvas.bounding_box()
        page.mouse.click(
            box["x"] + rng.random() * box["width"], box["y"] + rng.random() * box["height"]
        )
        page.keyboard.type(f"{rng.choice([0, 0.4, -3, 'x'])}\n")
    elif kind == "key":
        visitor.canvas.press(rng.choice(KEYS))
    elif kind == "node" and visitor.nodes.count():
        for _ in range(2):
            visitor.nodes.nth(rng.randrange(visitor.nodes.count())).click(force=True)
    elif kind == "segment" and (segments := toolbar.locator("[role=radio]:enabled").all()):
        rng.choice(segments).click()
    elif kind == "menu":
        rng.choice(toolbar.get_by_role("combobox").all()).click()
        visitor.wait_for("[role=listbox] [role=option]")
        rng.choice(page.get_by_role("listbox").get_by_role("option").all()[:5]).click()
    elif kind == "fold":
        rng.choice(page.get_by_test_id("stPopoverButton").all()).click()
        visitor.wait_for("[data-testid=stPopoverBody] [data-testid=stElementContainer]")
        visitor.settle().page.keyboard.press("Escape")


@pytest.mark.parametrize("name", PAGES)
def test_random_use_leaves_a_picture_or_a_hint(visitor, name):
    rng = random.Random(name)
    visitor.visit(name)
    for _ in range(MOVES):
        random_move(visitor, rng)
        expect(
            visitor.settle().page.locator(".panel .plot > *, .notes.hint p").first
        ).to_be_visible()
        assert not re.search("NaN|undefined", visitor.page.get_by_test_id("stMain").inner_text())


def press_anything(page, within, rng):
    """Use one of the controls that are on show in `within`, or in a dialog above it."""
    if page.locator("dialog[open]").count():
        within = "dialog[open]"
    controls = page.locator(f"{within} :is({CONTROLS}):enabled").filter(visible=True)
    control = controls.nth(rng.randrange(controls.count()))
    match control.evaluate("(control) => control.type"):
        case "select-one":
            control.select_option(index=rng.randrange(control.locator("option").count()))
        case "text" | "textarea" | "number" as kind if control.is_editable():
            control.fill(rng.choice(NUMBERS if kind == "number" else NUMBERS + WORDS))
            control.blur()
        case _:
            control.evaluate("(control) => control.click()")


def assert_no_debris(page):
    assert not re.search(r"NaN|undefined|\[object|\{\{", page.locator("body").inner_text())


def test_random_use_of_the_dialog_that_saves_figures(visitor):
    rng, page = random.Random(0), visitor.visit("relaxations").page
    for _ in range(MOVES):
        if not page.locator("dialog[open]").count():
            page.get_by_label("Save a figure").first.click()
            visitor.wait_for("dialog[open] img[src]")
        press_anything(page, "", rng)
        assert_no_debris(page)


def test_random_use_of_homework(visitor):
    rng, page = random.Random(0), visitor.page
    page.goto(f"{visitor.url}/lessons?lesson=counting-problems")
    for _ in range(MOVES):
        visitor.wait_for("[data-lessons] .story")
        press_anything(page, ":is(.story, .beats)", rng)
        visitor.rest()
        expect(page.get_by_test_id("stException")).to_have_count(0)
        assert_no_debris(page)


def test_random_use_of_a_published_site(arrive, root):  # noqa: F811
    rng, page = random.Random(0), arrive("file:", offline=True).page
    page.goto((root / "cs 101/lab/index.html").as_uri())
    for _ in range(3 * MOVES):
        page.wait_for_timeout(60)
        press_anything(page, "body", rng)
        assert_no_debris(page)
        assert not re.search("Cannot|not a function", page.get_by_test_id("notice").text_content())
