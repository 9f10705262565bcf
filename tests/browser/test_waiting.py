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


def test_a_cancelled_solve_keeps_the_work_and_can_be_undone_or_taken_up_again(visitor, server):
    visitor.open(presets("counting")["Petersen's 2,000 trees"])
    page, before = visitor.page, visitor.sentence.inner_text()
    above = page.get_by_role("radio", name="From above")

    def change_and_cancel():
        with held(server, jobs.solve):
            above.click()
            expect(visitor.button("Save a figure")).to_be_hidden()
            visitor.button("Cancel").click()
            expect(visitor.notes).to_contain_text("Cancelled")
            expect(visitor.settle().nodes).to_have_count(10)
        expect(above).to_be_checked()
        expect(page.locator(".panel, [data-readout], .st-key-formula .katex")).to_have_count(0)

    change_and_cancel()
    with visitor.changing():
        visitor.button("Go back").click()
    expect(above).not_to_be_checked()
    assert visitor.sentence.inner_text() == before
    change_and_cancel()
    with held(server, jobs.solve), held(server, jobs.export):
        visitor.button("Share").click()
        expect(page.get_by_role("button", name="Scene file")).to_be_enabled()
        expect(page.get_by_role("button", name="Offline player")).to_be_disabled()
        page.keyboard.press("Escape")
        visitor.settle().button("Solve again").click()
        expect(visitor.button("Cancel")).to_be_visible()
        visitor.button("Share").click()
        expect(page.locator(".st-key-link")).to_contain_text("/counting?")
    expect(page.get_by_role("button", name="Offline player")).to_be_enabled()
    visitor.settle()
    expect(page.locator('[data-readout="true count"]')).to_have_text("2,000")


def test_open_can_be_cancelled_with_one_slow_click_from_its_popover(visitor, server):
    visitor.visit("paths").fold("Open")
    visitor.page.get_by_label("Or paste its text").fill("p q\nq r\nr s\ns t")
    with held(server, files.loaded):
        visitor.button("Open the pasted text").click()
        visitor.button("Cancel").click(delay=300)
        expect(visitor.notice).to_contain_text("Cancelled")
    expect(visitor.settle().nodes).to_have_count(2)


def test_a_lesson_hides_the_last_question_while_it_waits_and_can_be_cancelled(visitor, server):
    page = visitor.visit("lessons?lesson=counting").page
    with held(server, jobs.facts):
        with held(server, jobs.solve):
            page.locator(".beats button").nth(4).click()
            expect(page.locator(".choice").first).to_be_hidden()
        page.locator(".st-key-progress-of-words button").click()
        expect(page.locator(".story h2")).to_have_text("Hunt the lion")
        expect(visitor.settle().notes).to_contain_text("Cancelled")
    visitor.button("Solve again").click()
    expect(page.locator(".panel").first).to_be_visible()
    expect(page.locator(".story")).not_to_contain_text("…")


def test_a_drag_that_starts_from_a_hint_has_room_for_its_picture(visitor, server):
    page = visitor.open(presets("paths")["One edge"]).page
    with held(server, jobs.solve):
        page.get_by_role("radio", name="Edge-wise").click()
        visitor.button("Cancel").click()
        expect(visitor.notes).to_contain_text("Cancelled")
    expect(visitor.settle().page.get_by_test_id("suggestion")).to_be_hidden()
    box = page.locator("[data-label=e0]").bounding_box()
    page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(x + 30, y, steps=2)
    visitor.wait_for(".panel")
    assert page.locator(".panels").bounding_box()["height"] > 300
