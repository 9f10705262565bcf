import csv
import sys
from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.server import Server
from tests.browser.test_lessons import download, press, upload
from tests.browser.visitor import PHONE
from tests.pages.lessons.homework import (
    FILE,
    TEXT,
    answers_file,
    iterates,
    logistic,
    table,
    weight_of,
)


def test_served_homework_keeps_its_answers_and_is_marked_for_its_author(arrive, tmp_path):
    (tmp_path / "week.md").write_text(TEXT, encoding="utf-8")
    (tmp_path / "draft.md").write_text(TEXT.replace("Week 1", "Draft") + "answr: 3", "utf-8")
    with Server([sys.executable, "-m", "pages.command", "--lessons", str(tmp_path)]) as server:
        visitor, frames, w = arrive(server.url), [], weight_of("s1")
        page = visitor.page
        page.on("websocket", lambda socket: socket.on("framereceived", lambda x: frames.append(x)))
        page.goto(f"{server.url}/lessons")
        expect(page.locator(".verdict")).to_contain_text("draft.md")
        page.get_by_label("Week 1").get_by_role("link", name="link").click()
        expect(page).to_have_url(f"{server.url}/lessons?lesson=week&beat=warm")
        page.get_by_label("Your student ID").fill("S1")
        press(visitor, "Show my numbers")
        expect(page.locator(".prose")).to_contain_text(f"is {w}.")
        expect(page.locator(".prose math")).to_be_visible()
        expect(page.locator(".prose a")).to_have_attribute("href", "https://example.org/notes")
        expect(page.get_by_role("button", name="Full page")).to_have_count(0)
        field = page.get_by_label("Your answer")
        field.fill("a half")
        field.press("Enter")
        expect(page.locator(".receipt")).to_contain_text("is not a number")
        expect(field).to_be_focused()
        visitor.assert_fits_the_screen()
        sent = b"".join(frames)
        assert b"is not a number" in sent
        assert not any(x.encode() in sent for x in (str(logistic(w))[:6], "logistic", "moments"))

        # Leaving a field by Next, by a beat's dot or for a download keeps its text.
        field.fill(f"{logistic(w):.4f}".replace(".", ","))
        press(visitor, "Next")
        page.get_by_label("Your iterates").fill(table(iterates(w)))
        page.locator(".beats button").nth(2).click()
        page.locator(".choice").first.click()
        page.locator(".choice").last.click()
        expect(page.locator(".receipt")).to_contain_text("Saved: B")
        press(visitor, "All lessons")
        expect(page.locator(".answered")).to_have_count(3)
        expect(visitor.rest().page.get_by_label("Your name")).to_be_in_viewport()
        page.get_by_label("Your name").fill("=Zoë <b>")
        with page.expect_download() as started:
            press(visitor, "My answers")
        assert started.value.suggested_filename == "Zoë-b-S1-answers.json"
        for typed, answered in ("s2", 0), ("S1", 3):
            page.get_by_label("Student ID").fill(typed)
            page.keyboard.press("Enter")
            if not answered:
                press(visitor, "I am another student")
                expect(page.locator(".who")).to_have_count(0)
            expect(page.locator(".answered")).to_have_count(answered)
            visitor.rest()
            expect(page.get_by_label("Your name")).to_have_value("=Zoë <b>" if answered else "")

        upload(visitor, "answers", Path(started.value.path()))
        expect(page.locator(".marking")).to_contain_text("only for whoever has its file")
        expect(page.locator(".marking")).to_contain_text("=Zoë <b> (S1): 3 answers.")
        expect(page.locator(".marking table")).to_have_count(0)
        expect(page.get_by_role("button", name="Moodle gradebook")).to_be_disabled()
        assert b"the answer is" not in b"".join(frames)
        upload(visitor, "lesson file", FILE)
        press(visitor, "Mark the questions")
        expect(page.locator(".marking tbody")).to_contain_text("5.5 / 9.5")
        (row,) = csv.DictReader(download(visitor, "Moodle").read_text("utf-8-sig").splitlines())
        assert (row["Student"], row["ID"], row["Total"]) == ("'=Zoë <b>", "S1", "5.5")

        with ZipFile(handed := tmp_path / "class.zip", "w") as archive:
            for k in range(30):
                archive.writestr(f"{k}/a.json", answers_file(f"N{k % 29}", str(k % 29)))
        upload(visitor, "answers", handed)
        expect(page.get_by_text("Duplicate: 2 files")).to_be_in_viewport(ratio=0.9)
        loose = TEXT.replace("Week 1", "Week 2").replace("[0] ± 0.001", "[0] ± 0.05")
        (draft := tmp_path / "week.draft").write_text(loose, encoding="utf-8")
        upload(visitor, "lesson file", draft)
        expect(visitor.notice).to_contain_text("variants share an answer")
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        assert visitor.notice.is_visible()
        page.goto("about:blank")


def test_a_student_comes_back_on_another_evening_and_a_long_formula_wraps(arrive, tmp_path):
    score = "s(x) = 0.75 x_a + 1.25 x_b - 2 x_c - 1.5 x_a x_b - 2 x_b x_c + 0.5 x_a x_c + 9"
    text = TEXT.replace("The weight", f"${score}$ and $${score}$$ The weight")
    (tmp_path / "week.md").write_text(text, encoding="utf-8")
    with Server([sys.executable, "-m", "pages.command", "--lessons", str(tmp_path)]) as server:
        visitor = arrive(server.url, **PHONE)

        def sign_in():
            visitor.page.goto(f"{server.url}/lessons?lesson=week&beat=warm")
            visitor.page.get_by_label("Your student ID").fill("s1")
            press(visitor, "Show my numbers")
            return visitor.page.get_by_label("Your answer")

        sign_in().fill("0.937")
        press(visitor, "Save")
        expect(visitor.page.locator(".receipt")).to_contain_text("Saved: 0.937")
        prose = visitor.page.locator(".prose")
        assert prose.evaluate("box => box.scrollWidth <= box.clientWidth")
        first = visitor.page
        visitor.watch(visitor.context.new_page())
        expect(field := sign_in()).to_have_value("0.937")
        field.fill("0.5")
        press(visitor, "Save")
        expect(first.locator(".receipt")).to_contain_text("Saved: 0.5")
        first.close()
        visitor.page.goto("about:blank")
