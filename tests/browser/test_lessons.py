import csv
from pathlib import Path

from playwright.sync_api import expect

from pages.common.runtime.formats import decode_shared
from pages.lessons.course import BUILT_IN, phases_of
from pages.lessons.figure import first_step, played
from pages.lessons.progress import Phase
from tests.browser.visitor import PHONE
from tests.pages.lessons.constructions import FIXTURES, built_in

WITHHELD = """() => document.querySelector(".player").dataset.steps === "1"
  && !document.querySelector(".sentence").textContent
  && !document.querySelector(".story .right, .explanation, .readouts dd, .chosen")
  && Boolean(document.querySelector(".choice:enabled"))"""
OVERFLOW = """() => {
  const [main, story] = ["[data-testid=stMain]", ".st-key-lesson-story"]
    .map((selector) => document.querySelector(selector));
  const share = [...document.querySelectorAll(".transport > button")].pop().getBoundingClientRect();
  return Math.max(main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight,
    story.scrollHeight - story.clientHeight, share.bottom - innerHeight, share.right - innerWidth);
}"""
HOSTILE = """# <img src=//example.invalid/a>
## <script>window.hit = 1</script>
scene: paths
formula: \\includegraphics{http://example.invalid/b} \\href{javascript:1}{x}
![x](http://example.invalid/c) <b>x</b> $a$ :red[y]
ask: <iframe src="//example.invalid/d"></iframe>
- [x] "><img src=x onerror="window.hit = 1">
- [ ] ![x](http://example.invalid/e)
"""
CURRENT = ":not([data-stale=true] *)"  # Until its run ends, a replaced button is there too.


def reach(visitor, place):
    """Wait for a beat and its phase, such as "3 reveal", and see that all of it is on screen."""
    story = f'[data-place="{place}"]'
    assert visitor.wait_for(story).settle().page.evaluate(OVERFLOW) <= 0, place
    return visitor.page.locator(story)


def press(visitor, name):
    visitor.page.get_by_role("button", name=name).and_(visitor.page.locator(CURRENT)).click()


def upload(visitor, label, *paths):
    uploader = visitor.rest().page.get_by_test_id("stFileUploader").filter(has_text=label)
    uploader.locator("input").set_input_files(paths)


def download(visitor, name):
    with visitor.page.expect_download() as started:
        press(visitor, name)
    return Path(started.value.path())


def test_a_clicker_walks_every_beat_of_the_lectures(visitor):
    page = visitor.visit("lessons?lesson=curve").page
    for name in BUILT_IN[:4]:
        if name != "curve":
            press(visitor, "All lessons")
            page.locator(f'.start[data-command$="{name}"]').click()
        press(visitor, "Present")
        expect(page.get_by_test_id("stHeader")).to_be_hidden()
        for place, beat in enumerate(built_in(name).beats, 1):
            for phase in phases_of(beat):
                reach(visitor, f"{place} {phase.name.lower()}")
                # The story can arrive a frame before its figure.
                page.wait_for_function(
                    f"asking => ({WITHHELD})() === asking", arg=phase is Phase.ASK
                )
                page.keyboard.press("PageDown")
        if name == "applications":
            for _ in range(7):  # No press is lost, however fast.
                page.keyboard.press("PageUp")
            reach(visitor, "7 act")
            assert page.url.endswith("/lessons?lesson=applications&beat=capacity-and-permanent")
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stHeader")).to_be_visible()


def test_a_phone_shows_the_question_and_its_figure_together(arrive, server):
    visitor = arrive(server.url, **PHONE).visit(
        "lessons?lesson=counting&beat=a-price-for-each-edge"
    )
    page = visitor.page
    figure, forward = page.locator(".panel:visible"), page.locator(".st-key-lesson-forward button")

    def see_together(place, *parts):
        page.locator(f'[data-place="{place}"]').wait_for()
        visitor.settle().assert_fits_the_screen()
        words = [part for selector in parts for part in page.locator(selector).all()]
        assert len(words) >= len(parts)
        for part in (*words, figure, forward):
            expect(part).to_be_in_viewport(ratio=1)
        box = figure.bounding_box()
        assert box["width"] > 360 and box["height"] > 230
        assert box["y"] + box["height"] <= forward.bounding_box()["y"]

    see_together("2 ask", ".prose", ".question", ".choice")
    page.locator(".choice").first.tap()
    see_together("2 act", ".question", ".task", ".clock")
    forward.tap()
    see_together("2 reveal", ".question", ".explanation", ".clock")
    forward.tap()
    see_together("3 ask", ".question", ".choice")
    expect(visitor.canvas).to_be_hidden()
    page.get_by_role("radio", name="Drawing").tap()
    expect(visitor.canvas).to_be_in_viewport(ratio=1)
    expect(visitor.canvas).to_be_visible()


def test_a_student_predicts_acts_and_comes_back(visitor):
    page = visitor.visit("lessons?lesson=curve&beat=9").page  # the ninth beat of version 1
    expect(visitor.button("Try it")).to_be_disabled()
    # Share, during a prediction, saves the step on show.
    scene = built_in("curve").beats[-1].scene
    press(visitor, "Share")
    shared = decode_shared(page.locator(".st-key-link code").inner_text())
    assert shared.step == first_step(scene, played(scene)) > 0
    page.keyboard.press("Escape")
    press(visitor, "Cooling more slowly")
    reach(visitor, "11 act")
    expect(page.locator('[data-readout="upper bound"]')).to_have_text("3")
    with visitor.changing():
        press(visitor, "Tighten one step")
    visitor.reload()
    expect(reach(visitor, "11 act").locator(".chosen")).to_contain_text("Cooling")
    expect(page.locator('[data-readout="upper bound"]')).to_have_text("2")
    press(visitor, "Reveal")
    expect(reach(visitor, "11 reveal").locator(".wrong")).to_contain_text("Cooling")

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
    expect(lecturer.page.locator(".marking")).to_contain_text("broken.json is not readable")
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
    visitor.reload()
    story = reach(visitor, "1 ask")
    expect(story).to_contain_text("![x](http://example.invalid/c) <b>x</b> $a$ :red[y]")
    expect(page.locator(".katex")).to_be_visible()
    expect(page.get_by_test_id("stMain").locator("img, iframe, a, script")).to_have_count(0)
    assert page.evaluate("window.hit") is None
