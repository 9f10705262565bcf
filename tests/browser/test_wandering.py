"""Seeded random clicks and keys on every page. tests/pages/test_every_page.py goes further."""

import random
import re

import pytest
from playwright.sync_api import expect

from pages.common.display.view import PAGES

MOVES = 12
KEYS = ["Home", "End", "ArrowRight", "PageDown", "Delete", "Control+z", "Control+y", "n"]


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
    if kind in ("segment", "menu", "fold"):  # Nothing shows at once that a run is to begin.
        page.wait_for_timeout(120)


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
