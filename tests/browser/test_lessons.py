import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import decode_shared
from pages.lessons.course import phases_of
from pages.lessons.figure import first_step, played
from tests.pages.lessons.constructions import FIXTURES, built_in

# What each beat's explanation must say.
NUMBERS = {
    "curve": [
        "at (0.5, 0.5, 0.25)",
        "η = (1, 0, 0)",
        "At α = 1 it is the model itself: η = (0.5566, 0.3775, 0.1015)",
        "α = 1/k: 1, 0.5, 0.333",
        "stalls at α = 1,",
        "the same corner, (1, 0, 0)",
        "ends at (0.5, 0.5, 0.0)",
        "α = 1.443 … the LP gives 3, while the best state scores 2",
        "from 3 to 2, and the gap is 0.",
    ],
    "counting": [
        "(0.733, 0.695, 0.573)",
        "largest change is 0. … 3 weights … 2 dimensions",
        "(0.667, 0.667, 0.667) … (−0.133, −0.033, 0.167)",
        "leaves 0.770 … = 0.779",
        "the entropy, 1.0297",
        "from 0.24 to 6×10⁻⁵ … 50,166 … from 0.65 to 7.53",
        "ac needs 1.5 times",
        "the entropy 1.6967",
        "Between 2.079 … ln 8, and there are 8 trees",
    ],
    "applications": [
        "to 553.0",
        "cost 539.2",
        "against 18",
        "Christofides' costs 185",
        "no tour is below 553.0",
        "Here it is 584.9",
        "is 295 … 130.0 … 584.9",
        "(0.444, 0.500, 1.000) … 0.2222",
        "(0.5566, 0.3775, 0.1015) … (1.000, 0.500, −2.000)",
    ],
}
HOSTILE = """# <img src=//example.invalid/a>
## <script>window.hit = 1</script>
scene: paths
formula: \\includegraphics{http://example.invalid/b} \\href{javascript:1}{x}
![x](http://example.invalid/c) <b>x</b> $a$ :red[y]
ask: <iframe src="//example.invalid/d"></iframe>
- [x] "><img src=x onerror="window.hit = 1">
- [ ] ![x](http://example.invalid/e)
"""


def reach(visitor, place):
    """Wait for a beat and its phase, such as "3 reveal", and see that all of it is on screen."""
    story = visitor.page.locator(f'[data-place="{place}"]')
    story.wait_for()
    visitor.settle().assert_fits_the_screen()
    box = visitor.page.locator(".st-key-lesson-story")
    assert box.evaluate("box => box.scrollHeight - box.clientHeight") <= 0, place
    expect(visitor.button("Share")).to_be_in_viewport(ratio=1)
    return story


def press(visitor, name):
    visitor.page.get_by_role("button", name=name).click()


def upload(visitor, label, *paths):
    uploader = visitor.page.get_by_test_id("stFileUploader").filter(has_text=label)
    uploader.locator("input").set_input_files(paths)


def download(visitor, name):
    with visitor.page.expect_download() as started:
        press(visitor, name)
    return Path(started.value.path())


@pytest.mark.parametrize("name", NUMBERS)
def test_a_clicker_walks_every_beat(visitor, name):
    page = visitor.visit(f"lessons?lesson={name}").page
    press(visitor, "Present")
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    beats = built_in(name).beats
    for place, (beat, numbers) in enumerate(zip(beats, NUMBERS[name], strict=True), 1):
        for phase in (phase.name.lower() for phase in phases_of(beat)):
            story = reach(visitor, f"{place} {phase}")
            if phase == "ask":
                expect(visitor.player).to_have_attribute("data-steps", "1")
                expect(visitor.sentence).to_be_empty()
                expect(story.locator(".right, .explanation")).to_have_count(0)
            elif phase == "reveal":
                for words in numbers.split(" … "):
                    assert words in story.inner_text().replace("\N{NO-BREAK SPACE}", " ")
            page.keyboard.press("PageDown")
    for _ in range(4):  # No press is lost, however fast.
        page.keyboard.press("PageUp")
    reach(visitor, "8 act")
    assert page.url.endswith(f"/lessons?lesson={name}&beat=" + "-".join(beats[7].title.lower().replace("'", " ").split()))
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stHeader")).to_be_visible()


def test_a_student_predicts_acts_and_comes_back(visitor):
    page = visitor.visit("lessons?lesson=curve&beat=9").page
    expect(visitor.button("Try it")).to_be_disabled()
    press(visitor, "Cooling more slowly")
    reach(visitor, "9 act")
    expect(page.locator('[data-readout="upper bound"]')).to_have_text("3")
    with visitor.changing():
        press(visitor, "Tighten one step")
    page.reload()
    expect(reach(visitor, "9 act").locator(".chosen")).to_contain_text("Cooling")
    expect(page.locator('[data-readout="upper bound"]')).to_have_text("2")
    press(visitor, "Reveal")
    expect(reach(visitor, "9 reveal").locator(".wrong")).to_contain_text("Cooling")

    visitor.visit("lessons?lesson=applications&beat=9")  # A link goes on top of the kept work.
    expect(page.locator(".beats [aria-current]")).to_have_attribute(
        "aria-label", "9. There and back"
    )
    press(visitor, "The weights θ/α")
    reach(visitor, "9 act")
    press(visitor, "Send to the ellipsoid")
    expect(visitor.sentence).to_contain_text("recover the weights")
    assert "/lessons" in page.url
    press(visitor, "Full page")
    page.wait_for_url("**/ellipsoid")
    expect(visitor.settle().sentence).to_contain_text("recover the weights")
    visitor.switch("Lessons")
    reach(visitor, "9 act")
    press(visitor, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("/ellipsoid?scene=")


def test_share_during_a_prediction_saves_the_step_on_show(visitor):
    beats = built_in("curve").beats
    index = next(i for i, beat in enumerate(beats) if beat.choices and beat.scene.step)
    visitor.visit(f"lessons?lesson=curve&beat={index + 1}").button("Share").click()
    shared = decode_shared(visitor.page.locator(".st-key-link code").inner_text())
    assert shared.step == first_step(beats[index].scene, played(beats[index].scene)) > 0


def test_challenges_are_solved_handed_in_and_marked(visitor, arrive, tmp_path):
    page = visitor.visit("lessons?lesson=challenges").page
    verdict = page.locator(".verdict")

    def solve(place, hint, act):
        reach(visitor, f"{place} act")
        expect(verdict).to_contain_text(hint)
        act()
        expect(verdict).to_contain_text("Solved")
        reach(visitor, f"{place} act")
        page.locator(".st-key-lesson-forward button").click()

    def type_numbers(**numbers):
        return lambda: [visitor.set_number(item, value) for item, value in numbers.items()]

    def type_schedule():
        visitor.fill("Schedules", "beta = k^2")

    def solve_on_the_full_page():
        visitor.player.evaluate("player => player.dataset.left = 'yes'")
        page.get_by_role("button", name="Full page").click()
        expect(page.locator("[data-left]")).to_have_count(0)
        visitor.settle()
        type_numbers(n0=0, n1=0)()
        visitor.switch("Lessons")

    def type_matrix():
        visitor.fill("One row a line", "1/3 1/3 1/3\n" * 3)

    corners, sides = [(0.5, 0.2), (0.2, 0.8), (0.8, 0.8)], [(0, 1), (1, 2), (0, 2)]
    solve(1, "no cycle", lambda: visitor.draw(corners, sides))
    solve(2, "still cooling", type_schedule)
    solve(3, "same point", solve_on_the_full_page)
    solve(4, "some distribution", type_numbers(e0=0.9, e3=0.9, e2=0.3, e4=0.3))
    solve(5, "permanent is 0.25", type_matrix)
    expect(page.locator(".lessons .right")).to_have_count(5)
    visitor.assert_fits_the_screen()
    page.get_by_label("Your name").fill("=1+1 <b>x</b>")
    handed, broken = download(visitor, "My answers"), tmp_path / "broken.json"
    broken.write_text("{")

    lecturer = arrive(visitor.url)
    lecturer.page.goto(f"{visitor.url}/lessons")
    upload(lecturer, "answers", handed, FIXTURES / "answers_v1.json", broken)
    rows = lecturer.page.locator(".marking tbody tr")
    expect(rows.filter(has_text="=1+1 <b>x</b>")).to_contain_text("5 / 5")
    expect(rows.filter(has_text="Student 1")).to_contain_text("2 / 5")
    expect(lecturer.page.locator(".marking")).to_contain_text("broken.json: This is not")
    sheet = csv.DictReader(download(lecturer, "Marks as CSV").read_text("utf-8-sig").splitlines())
    assert sum(int(row["right"]) for row in sheet if row["student"] == "'=1+1 <b>x</b>") == 5
    rows.filter(has_text="Student 1").get_by_role("button").first.click()
    assert lecturer.settle().number("integrality gap") == 1


def test_a_lecturers_file_loads_and_stays_text(visitor, tmp_path):
    page, file = visitor.page, tmp_path / "lesson.md"
    page.goto(f"{visitor.url}/lessons?lesson=curve&beat=99")
    expect(visitor.notice).to_contain_text("no lesson")
    file.write_text(HOSTILE + "reveal: {{nothing}}")
    upload(visitor, "lesson file", file)
    expect(visitor.notice).to_contain_text("Line 9: There is no fact “nothing”")
    file.write_text(HOSTILE)
    upload(visitor, "lesson file", file)
    reach(visitor, "1 ask")
    page.reload()
    story = reach(visitor, "1 ask")
    expect(story).to_contain_text("![x](http://example.invalid/c) <b>x</b> $a$ :red[y]")
    expect(page.locator(".katex")).to_be_visible()
    expect(page.get_by_test_id("stMain").locator("img, iframe, a, script")).to_have_count(0)
    assert page.evaluate("window.hit") is None
