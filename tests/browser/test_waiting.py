"""Waiting for a worker: progress, Cancel, and a worker that dies."""

from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect

from pages.common.runtime.formats import presets


@contextmanager
def workers_paused(server):
    workers = psutil.Process(server.process.pid).children()
    for worker in workers:
        worker.suspend()
    try:
        yield workers
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def test_an_action_shows_progress_and_can_be_cancelled_or_outlive_its_worker(visitor, server):
    visitor.open(presets("paths")["One edge"].replace(seed=8128))
    send, cancel = visitor.button("Send to the ellipsoid"), visitor.button("Cancel")
    with workers_paused(server):
        send.click()
        expect(visitor.page.get_by_test_id("stProgress")).to_be_visible()
        cancel.click()
        expect(visitor.notice).to_contain_text("Cancelled")
    expect(cancel).to_have_count(0)
    assert "/paths" in visitor.settle().page.url
    visitor.player.press("ArrowLeft")  # Another step, so that no answer is in the cache.
    with workers_paused(server) as workers:
        send.click()
        expect(cancel).to_be_visible()
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
    visitor.page.wait_for_url("**/ellipsoid")
    visitor.settle()


def test_open_can_be_cancelled_with_one_slow_click_from_its_popover(visitor, server):
    visitor.visit("paths").fold("Open")
    visitor.page.get_by_label("Or paste its text").fill("p q\nq r\nr s\ns t")
    with workers_paused(server):
        visitor.button("Open the pasted text").click()
        visitor.button("Cancel").click(delay=300)
        expect(visitor.notice).to_contain_text("Cancelled")
    expect(visitor.settle().nodes).to_have_count(2)
