"""The main job in Firefox and in WebKit, the engine of every browser on an iPhone."""

import base64
import os

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from pages.common.runtime.formats import link, presets
from pages.common.runtime.groups import GROUPS
from tests.browser.other_browsers import OFFLINE, PROGRAMS, missing, started
from tests.browser.test_exporting import faults, text_of
from tests.browser.visitor import SETTLED

NOTE_ERRORS = """window.errors = [];
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));"""

SHADES = """const items = document.querySelectorAll(`[data-testid=graph-${arguments[0]}]`);
return [...items].map((item) => Number(item.dataset.shade ?? -1));"""

CATCH_THE_FILE = """const reader = new FileReader();
reader.onload = () => arguments[0](reader.result);
HTMLAnchorElement.prototype.click = async function () {
  HTMLAnchorElement.prototype.click = HTMLElement.prototype.click;
  document.querySelector(".export").close();
  reader.readAsDataURL(await (await fetch(this.href)).blob());
};
document.querySelector(".export .primary").click();"""


class Driven:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def until(self, holds):
        wait = WebDriverWait(self.driver, 60, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: holds())

    def settle(self):
        self.until(lambda: self.driver.execute_script(f"return ({SETTLED})()"))

    def mouse(self, selector, x=0, y=0):
        """At an offset from the element's centre. WebKit's driver cannot find that in SVG."""
        box = self.driver.execute_script(
            "return arguments[0].getBoundingClientRect().toJSON()", self.find(selector)
        )
        chain = ActionChains(self.driver, duration=0)
        chain.w3c_actions.pointer_action.move_to_location(
            box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y
        )
        return chain

    def click(self, selector, x=0, y=0):
        self.mouse(selector, x, y).click().perform()

    def type(self, item, number):
        self.click(f"[data-label={item}]")
        ActionChains(self.driver).send_keys(str(number), Keys.ENTER).perform()
        self.settle()

    def press(self, key):
        self.find(".player").send_keys(key)
        self.settle()

    def switch(self, page):
        place = next(k for k, group in enumerate(GROUPS) if page in group.pages)
        self.all("[data-testid=stTopNavSection]")[place].click()
        self.driver.execute_script("arguments[0].click()", self.find(f"a[href$='/{page}']"))

    def saved_figure(self):
        """As a data URL, caught before it reaches the disk."""
        self.click("[aria-label='Save a figure']")
        self.find(".export[aria-busy=false]")
        return self.driver.execute_async_script(CATCH_THE_FILE)

    def expect_shades(self, kind, expected, within=1e-6):
        """WebKit's driver can return before the page has heard its click or key."""
        self.until(
            lambda: self.driver.execute_script(SHADES, kind) == pytest.approx(expected, abs=within)
        )


@pytest.fixture(params=PROGRAMS)
def driven(request, monkeypatch):
    if lacking := missing(request.param):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(lacking)}")
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    with started(request.param) as driver:
        yield Driven(driver)


def test_the_main_job(driven, server):
    """Draw a frustrated triangle, play both methods, then step the ellipsoid and drag a target."""
    scene = presets("paths")["One edge"].replace(entropy="edgewise", picture="path", steps=12)
    driven.driver.get(link(scene, server.url))
    driven.settle()
    driven.driver.execute_script(NOTE_ERRORS)
    driven.find(".editor .tools button:last-child").click()
    driven.expect_shades("node", [])
    for x, y in (0, -80), (-90, 70), (90, 70):
        driven.click("[data-testid=graph-editor]", x, y)
    for end in 0, 1, 0, 2, 1, 2:
        driven.click(f"[data-id=n{end}]")
    for k in range(3):
        driven.type(f"e{k}", -2)
    driven.press(Keys.HOME)
    driven.expect_shades("edge", [0.25] * 3)
    driven.find(".player").send_keys(Keys.SPACE)
    driven.find(".player:not([data-step='0'], [data-step='1'])")
    driven.press(Keys.END)
    driven.expect_shades("edge", [0] * 3, 0.01)
    driven.expect_shades("node", [0.5] * 3, 0.01)
    assert driven.find("[data-panel=polytope] canvas")
    assert driven.all(".no-webgl") == []
    pdf = base64.b64decode(driven.saved_figure().partition(",")[2])
    assert "marginal polytope" in text_of(pdf) and faults(pdf) == []

    driven.switch("ellipsoid")
    driven.find("[data-panel=dual]")
    driven.settle()
    for k, target in enumerate([0.8, 0.7, 0.5]):
        driven.type(f"e{k}", target)
    driven.press(Keys.HOME)
    driven.press(Keys.RIGHT)
    driven.expect_shades("edge", [2 / 3] * 3, 1e-3)
    driven.press(Keys.END)
    driven.mouse("[data-label=e0]").click_and_hold().move_by_offset(-30, 0).perform()
    driven.expect_shades("edge", [0.7, 0.75, 0.55], 2e-3)
    assert driven.driver.execute_script("return errors") == []
