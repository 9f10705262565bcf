"""Waiting for a worker: progress and Cancel. What the workers do then is tested with the pool."""

from playwright.sync_api import expect

from pages.common.runtime import files, jobs
from pages.common.runtime.formats import presets
from tests.browser.guarded import held


def test_an_action_shows_progress_and_can_be_cancelled_or_waited_for(visitor, server):
    visitor.open(presets("paths")["One edge"])
    send, cancel = visitor.button("Send to the ellipsoid"), visitor.button("Cancel")
    with held(server, jobs.act):
        send.click()
        expect(visitor.page.get_by_test_id("stProgress")).to_be_visible()
        cancel.click()
        expect(visitor.notice).to_contain_text("Cancelled")
        expect(cancel).to_have_count(0)
        assert "/paths" in visitor.settle().page.url
        send.click()
        expect(cancel).to_be_visible()
    visitor.page.wait_for_url("**/ellipsoid")
    visitor.settle()


def test_open_can_be_cancelled_with_one_slow_click_from_its_popover(visitor, server):
    visitor.visit("paths").fold("Open")
    visitor.page.get_by_label("Or paste its text").fill("p q\nq r\nr s\ns t")
    with held(server, files.loaded):
        visitor.button("Open the pasted text").click()
        visitor.button("Cancel").click(delay=300)
        expect(visitor.notice).to_contain_text("Cancelled")
    expect(visitor.settle().nodes).to_have_count(2)
