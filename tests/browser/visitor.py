"""A visitor to the app: what the browser tests do, and what they read off the screen."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from pages.common.runtime.formats import link
from pages.common.runtime.groups import GROUPS

expect.set_options(timeout=20_000)

SCRIPTS = ["lag.js", "runs.js"] if os.environ.get("LAG") else ["runs.js"]
SETTLED = """() => {
  const [player, editor] = [".player", ".editor"].map((s) => document.querySelector(s));
  return player?.ariaBusy === "false" && !window.running?.()
    && (!editor || editor.dataset.revision === player.dataset.revision)
    && !document.querySelector("[data-testid=stBidiComponentRegular]:not([aria-busy=false])")
    && !document.querySelector("[data-testid=stSkeleton]") && document.fonts.status === "loaded"
    && document.querySelector("[data-testid=stApp]")?.dataset.testScriptState !== "running";
}"""
CLASHES = """() => [...document.querySelectorAll(".panel:not([hidden]) .body")].flatMap((body) => {
  const shown = (selector) => [...body.querySelectorAll(selector)]
    .filter((label) => label.checkVisibility({ visibilityProperty: true }))
    .map((label) => [label.textContent, label.getBoundingClientRect()]);
  const [ours, frame] = [shown(".labels div > span"), body.getBoundingClientRect()];
  const all = [...ours, ...shown(".xtick text, .ytick text")];
  const shared = (a, b) => [Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)];
  const overlaps = ours.flatMap(([text, a], i) => all.slice(i + 1)
    .filter(([, b]) => Math.min(...shared(a, b)) > 1.5).map(([other]) => `${text} on ${other}`));
  const cut = [...ours, ...shown("table")].filter(([, box]) =>
    shared(box, frame).some((length, k) => length < [box.width, box.height][k] - 1.5));
  return [...overlaps, ...cut.map(([text]) => `${text} is cut off`)];
})"""
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def parse_number(text):
    """The first number in text that the app has formatted."""
    plain = text.replace("×10", "e").translate(SUPERSCRIPTS)
    return float(re.search(r"-?[\d.]+(e-?\d+)?", plain)[0])


class Visitor:
    def __init__(self, browser, url, **options):
        self.url = url
        options = {"viewport": {"width": 1280, "height": 720}} | options
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(30_000)
        for script in SCRIPTS:
            self.context.add_init_script(path=Path(__file__).with_name(script))
        self.errors, self.requests = [], []
        self.watch(self.context.new_page())

    def watch(self, page):
        self.page = page
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.player, self.canvas = (
            page.get_by_test_id("player"),
            page.get_by_test_id("graph-editor"),
        )
        self.nodes, self.edges = (
            page.get_by_test_id("graph-node"),
            page.get_by_test_id("graph-edge"),
        )
        self.sentence, self.notes = page.get_by_test_id("sentence"), page.get_by_test_id("notes")
        self.notice = page.get_by_test_id("notice")

    def emptied(self, viewport):
        """Ready for another test: one blank tab, and nothing kept."""
        for other in self.context.pages:
            if other != self.page:
                other.close()
        self.page.unroute_all(behavior="ignoreErrors")
        if self.url.startswith("http"):
            self.forget()
        self.page.mouse.up()
        self.page.mouse.move(0, 0)
        self.page.set_viewport_size(viewport)
        self.errors.clear()
        self.requests.clear()
        return self

    def forget(self):
        self.page.goto(f"{self.url}/_stcore/health")
        self.page.evaluate("sessionStorage.clear(); localStorage.clear()")

    def visit(self, path):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def open(self, scene):
        """Follow the scene's share link."""
        self.page.goto(link(scene, self.url))
        return self.settle()

    def reload(self):
        """The opening example comes first, and then the work that the tab has kept."""
        self.page.reload()
        return self.settle()

    def rest(self):
        """Wait until no run is asked for or under way. `settle` also needs a picture."""
        self.page.wait_for_function("!window.running?.()")
        return self

    def settle(self):
        """Wait until the picture is that of the drawing, and is drawn."""
        self.page.wait_for_function(SETTLED)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def wait_for(self, selector):
        """This looks at every frame. `expect` looks seldom, and describes the page at each miss."""
        self.page.wait_for_function("selector => !!document.querySelector(selector)", arg=selector)
        return self

    @contextmanager
    def changing(self):
        """Around a click on a control: waits for the Show that it leads to."""
        before = self.player.get_attribute("data-shows")
        yield
        self.wait_for(f'.player[data-shows]:not([data-shows="{before}"])').settle()

    def switch(self, title):
        self.player.evaluate("player => player.dataset.left = 'yes'")
        if title != "Lessons":
            group = next(group for group in GROUPS if title.lower() in group.pages)
            self.page.get_by_test_id("stTopNavSection").filter(has_text=group.title).click()
        self.page.locator("[data-testid^=stTopNav][href]").filter(has_text=title).click()
        return self.wait_for("body:not(:has([data-left]))").settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def fold(self, label):
        """Open or close a popover."""
        self.page.get_by_test_id("stPopoverButton").filter(has_text=label).click()
        self.rest()

    def choose(self, label, option):
        """Pick from a menu or a segmented control."""
        with self.rest().changing():
            segments = self.page.get_by_role("radiogroup", name=label)
            if segments.count():
                segments.get_by_role("radio", name=option, exact=True).click()
            else:
                self.page.get_by_role("combobox", name=label).click()
                self.page.get_by_role("option", name=option, exact=True).click()

    def fill(self, label, text):
        with self.rest().changing():
            field = self.page.get_by_label(label, exact=True)
            field.fill(str(text))
            field.blur()

    def upload(self, *paths):
        self.fold("Open")
        self.page.locator("input[type=file]").set_input_files(paths)

    def draw(self, points, pairs=()):
        """Clear the canvas, click nodes in at `points` (fractions of it) and join `pairs`."""
        self.button("Clear").click()
        box = self.canvas.bounding_box()
        for x, y in points:
            self.page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])
        for pair in pairs:
            for end in pair:
                self.nodes.nth(end).click()
        return self.settle()

    def set_number(self, item, text):
        """Type the number of a node ("n0") or an edge ("e2") on the drawing."""
        self.page.locator(f"[data-label={item}]").click()
        self.page.keyboard.type(str(text))
        self.page.keyboard.press("Enter")
        return self.settle()

    def drag_handle(self, dx, dy):
        box = self.page.get_by_test_id("handle").first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        with self.changing():
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(x + dx, y + dy)
            self.page.mouse.up()

    def swipe(self, start, end):
        """Drag a finger, which Playwright's touchscreen cannot do."""
        touch = self.context.new_cdp_session(self.page)
        for k in range(6):
            x, y = (a + (b - a) * k / 5 for a, b in zip(start, end, strict=True))
            event = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            touch.send("Input.dispatchTouchEvent", event)
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def previews(self):
        """How many of a drag's moves the player has been shown."""
        return int(self.player.get_attribute("data-previews"))

    def go_to(self, step):
        self.player.get_by_label("Step", exact=True).fill(str(step))
        self.wait_for(f'.player[data-step="{step}"]')

    def press(self, key):
        self.player.press(key)
        return self.settle()

    def readout(self, label):
        return self.page.locator(f'[data-readout="{label}"]').inner_text()

    def number(self, label):
        return parse_number(self.readout(label))

    def shades(self, items):
        return items.evaluate_all("items => items.map((item) => Number(item.dataset.shade))")

    def clashes(self):
        """Labels that cover a tick or each other, and labels and tables that are cut off."""
        return self.page.evaluate(CLASHES)

    def come_to_rest(self):
        """Wait out a swipe's fling, and go back to the top."""
        main, before = self.page.get_by_test_id("stMain"), None
        while before != (before := main.evaluate("(main) => main.scrollTop")):
            self.page.wait_for_timeout(150)
        main.evaluate("(main) => main.scrollTo(0, 0)")

    def assert_fits_the_screen(self):
        main = self.rest().page.get_by_test_id("stMain")
        overflow = main.evaluate(
            "main => [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight]"
        )
        assert max(overflow) <= 0, f"the page scrolls by {overflow} pixels"
