"""A first visit, on which Streamlit fetches the parts of the page in no fixed order."""

import pytest

from pages.common.runtime.formats import link, presets
from tests.browser.test_editor import SIDES, TRIANGLE
from tests.browser.visitor import PHONE, SETTLED

NOTE_PLACES = """window.places = new Set();
(function look() {
  const box = document.querySelector("%s")?.getBoundingClientRect();
  if (box) places.add([box.x, box.y].map(Math.round).join());
  requestAnimationFrame(look);
})();"""


@pytest.mark.parametrize(("widget", "options"), [(".editor", {}), (".player", PHONE)])
def test_nothing_is_shown_and_then_moved_by_styles_that_come_late(arrive, server, widget, options):
    visitor = arrive(f"{server.url}/", **options)  # With the slash, a tab that has loaded nothing.
    page, held = visitor.page, []
    page.add_init_script(NOTE_PLACES % widget)
    page.route("**/static/js/Html.*.js", lambda route: held.append(route))
    page.goto(f"{server.url}/paths")
    page.wait_for_function("window.maxentPlotly?.then(() => true)")
    page.wait_for_timeout(500)
    (script,) = held
    script.continue_()
    visitor.settle()
    assert len(places := page.evaluate("[...places]")) == 1, places


def test_a_widget_is_busy_until_its_script_has_come(arrive, server):
    visitor = arrive(f"{server.url}/")
    page, held = visitor.page, []
    page.route("**/editor/editor.js", lambda route: held.append(route))
    page.goto(f"{server.url}/paths")
    visitor.wait_for(".player[aria-busy=false]").rest()
    assert page.locator(".st-key-paths-editor [aria-busy=true]").count() == 1
    assert not page.evaluate(SETTLED)
    held[0].continue_()
    assert visitor.settle().nodes.count() == 2


def test_an_editor_that_comes_late_skips_what_was_sent_before_the_kept_work_was_back(visitor):
    page, held = visitor.visit("paths").draw(TRIANGLE, SIDES).page, []
    page.route("**/editor/editor.js", lambda route: held.append(route))
    page.route("**/host/keeper.js", lambda route: held.append(route))
    page.goto(link(presets("paths")["One edge"], visitor.url))
    for script, then in ("keeper", ".player[aria-busy=false]"), ("editor", ".editor"):
        while not (routes := [x for x in held if script in x.request.url.rpartition("/")[2]]):
            page.wait_for_timeout(20)
        visitor.wait_for(".st-key-paths-editor [aria-busy]").rest()
        routes[0].continue_()
        visitor.wait_for(then)
    visitor.settle().button("Undo").click()
    assert visitor.settle().edges.count() == 3
