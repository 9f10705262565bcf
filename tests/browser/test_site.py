"""A custom lesson, published, worked through by two students, and marked."""

import csv
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from pages.common.display.mathml import mathml
from pages.lessons.answers import file_name
from pages.lessons.questions import right_answer
from pages.lessons.reading import parse_lesson
from pages.lessons.variants import pick
from tests.browser.server import ROOT
from tests.browser.test_exporting import EYE
from tests.browser.visitor import PHONE

WEEK_1 = ROOT / "tests/pages/site/week_1.md"
TITLE = "Week 1: <b>x</b> & =1+1"
COMMAND = [sys.executable, "-m", "pages.command"]
CELL_EDGES = """(markup) => {
  const box = document.body.appendChild(document.createElement("div"));
  box.innerHTML = markup;
  const edges = [...box.querySelectorAll("mtd")].map(({ firstChild, lastChild }) =>
    [firstChild.getBoundingClientRect().left, lastChild.getBoundingClientRect().right]);
  box.remove();
  return edges;
}"""


def run(*arguments):
    subprocess.run([*COMMAND, *map(str, arguments)], cwd=ROOT, check=True)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    run("publish", WEEK_1, "--out", root / "cs 101/lab", "--title", "<i>CS</i> 101")
    return root


@pytest.fixture(scope="module")
def host(root):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drawn(page, step):
    page.locator(f'.player[aria-busy=false][data-step="{step}"]').wait_for()


def weight_of_a(page):
    """As the drawing shows it, which is all that a student has."""
    return float(
        page.locator(".canvas .label").filter(has_text=re.compile("^[3-9]$")).text_content()
    )


def type_answer(page, label, text):
    page.get_by_label(label).press_sequentially(text)
    page.keyboard.press("Tab")


def hand_in(page, name, folder):
    page.get_by_label("Your name").press_sequentially(name)
    with page.expect_download() as download:
        button(page, "Download my answers").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_two_students_work_from_disk_and_a_sub_path_and_are_marked(arrive, root, host, tmp_path):
    page = arrive("file:", offline=True).page
    page.goto((root / "cs 101/lab/index.html").as_uri())
    expect(page.locator(".lessons h2")).to_have_text(TITLE)
    expect(page).to_have_title("<i>CS</i> 101")
    button(page, "Start").click()
    expect(button(page, "Try it")).to_be_disabled()
    expect(page.locator(".prose")).to_contain_text("</script><img src=x>")
    expect(page.locator(".site-words math")).to_have_count(2)
    page.locator(".choice").first.click()
    page.locator('.player[data-steps="25"]').wait_for()
    page.keyboard.press("ArrowRight")
    drawn(page, 1)
    page.locator(".readouts .term").first.click()
    expect(page.get_by_test_id("explanation")).to_be_visible()
    expect(page.get_by_test_id("needs")).to_contain_text("the solver")
    page.keyboard.press("PageDown")
    drawn(page, 24)
    expect(page.locator(".explanation")).to_contain_text("The best state is")
    shows = page.locator(".player").get_attribute("data-shows")
    page.get_by_label("Entropy").select_option("Edge-wise")
    page.locator(f'.player:not([data-shows="{shows}"])').wait_for()
    expect(page.locator(".task")).to_contain_text("You have changed the figure")

    button(page, "Next").click()
    expect(page.get_by_label("Your student ID")).to_be_visible()
    expect(page.locator(".canvas")).to_be_hidden()
    page.get_by_label("Your student ID").fill(" S-1001 ")
    button(page, "Show my numbers").click()
    first_weight = weight_of_a(page)
    score = f"{first_weight + 3.617:.3f}"
    type_answer(page, "Your answer", score)
    expect(page.locator(".receipt")).to_contain_text(f"Saved: {score}")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value(score)
    page.keyboard.press("PageDown")
    page.locator(".choice", has_text="Off").click()
    page.locator(".choice", has_text="On").click()
    button(page, "Next").click()
    rows = right_answer(parse_lesson(WEEK_1.read_text("utf-8")).beats[3]).rows
    table = "\n".join(f"{k} " + " ".join(f"{x:.4f}" for x in rows[k]) for k in (1, 2))
    for lines, receipt in (table[:-7], "may not be readable"), (table, "every step"):
        page.get_by_label("Your iterates").fill(f"step eta(a) eta(b) eta(ab)\n{lines}")
        page.keyboard.press("Tab")
        expect(page.locator(".receipt")).to_contain_text(receipt)
    button(page, "Finish").click()
    expect(page.locator(".site-tally")).to_have_text(f"{TITLE}3 of 3 answered")
    (inbox := tmp_path / "inbox").mkdir()
    first = hand_in(page, "=1+1", inbox)
    assert first.name == file_name("=1+1", "S-1001") == "1-1-S-1001-answers.json"

    # The second is on a phone, and copies the first one's number.
    phone = arrive(host, **PHONE).page
    phone.goto(f"{host}/cs%20101/lab/#week-1/best-score")
    phone.get_by_label("Your student ID").fill("s-1002")
    phone.keyboard.press("Enter")
    assert weight_of_a(phone) != first_weight
    type_answer(phone, "Your answer", "about 7")
    expect(phone.locator(".receipt.unread")).to_be_visible()
    phone.get_by_label("Your answer").fill(score)
    button(phone, "Next").click()
    phone.locator(".choice", has_text="On").click()
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    button(phone, "My answers").click()
    hand_in(phone, "<b>x</b>", inbox)
    expect(phone.get_by_label("Your name")).to_have_value("<b>x</b>")
    assert phone.locator("dialog b, .site-place b, .lessons h2 b").count() == 0

    run("mark", inbox, "--lesson", WEEK_1, "--out", tmp_path / "grades.csv")
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        head, *rows = csv.reader(file)
    total = next(k for k, title in enumerate(head) if title.lower().startswith("total"))
    assert {frozenset(row[:2]): float(row[total]) for row in rows} == {
        frozenset(["S-1001", "'=1+1"]): 6,
        frozenset(["s-1002", "<b>x</b>"]): 1,
    }

    # The first student goes on from their file on that phone, and neither loses anything.
    phone.locator("input[type=file]").set_input_files(tmp_path / "grades.csv")
    expect(phone.locator(".site-remark")).to_contain_text("not an answers file")
    phone.locator("input[type=file]").set_input_files(first)
    expect(phone.locator(".site-tally")).to_contain_text("3 of 3")
    phone.get_by_label("Your name").fill("<b>x</b>")
    phone.get_by_label("Student ID", exact=True).fill("S-1002")
    phone.keyboard.press("Enter")
    expect(phone.locator(".site-tally")).to_contain_text("2 of 3")
    expect(phone.locator(".site-remark")).to_contain_text("were for the ID “S-1001”")

    # A correction made elsewhere is offered, and never dropped without a word.
    (later := tmp_path / "later.json").write_text(first.read_text("utf-8").replace(score, "12"))
    page.locator("input[type=file]").set_input_files(later)
    expect(page.locator(".site-remark")).to_contain_text("its own answers to “Best score”")
    button(page, "Use the file’s instead").click()
    button(page, "Close").click()
    page.locator(".lessons li button").nth(1).click()
    expect(page.get_by_label("Your answer")).to_have_value("12")

    # The next student at that computer gets neither the name nor the answers. A slip keeps both.
    for typed, who, name, tally in (
        ("S-1002", "Close", "=1+1", "3 of 3"),
        ("S-1002", "I am another student", "", "0 of 3"),
        ("S-1001", "", "=1+1", "3 of 3"),
        ("S-1002", "I am correcting my ID", "=1+1", "1 of 3"),
    ):
        page.get_by_label("Your student ID").fill(typed)
        page.keyboard.press("Enter")
        if who:
            button(page, who).click()
        button(page, "My answers").click()
        expect(page.locator(".site-tally")).to_contain_text(tally)
        expect(page.get_by_label("Your name")).to_have_value(name)
        button(page, "Close").click()

    # Nor does one who begins with the name.
    button(page, "My answers").click()
    page.get_by_label("Your name").fill("Cy")
    page.keyboard.press("Enter")
    button(page, "I am another student").click()
    expect(page.locator(".site-tally")).to_contain_text("0 of 3")
    expect(page.get_by_label("Student ID", exact=True)).to_have_value("")
    assert '"name":"=1+1","id":"S-1002"' in page.evaluate("Object.values(localStorage).join()")

    # Another site on the same host sees none of it.
    shutil.copytree(root / "cs 101/lab", root / "other")
    phone.goto(f"{host}/other/#week-1/best-score")
    expect(phone.get_by_label("Your student ID")).to_have_value("")


def test_presenting_addresses_frames_and_the_twins_of_python(arrive, root, host):
    page, site = arrive(host, color_scheme="dark").page, f"{host}/cs%20101/lab/index.html"
    page.goto(f"{site}#week-1/no-such-beat")
    expect(page.get_by_test_id("notice")).to_contain_text("nothing at that address")
    ids = ["", "s 1001", "Ｓ１００１\u200b", "İıßΣΑΣ", "学生\t7", "😀" * 70, "J\u030c1"]
    ids += map(str, range(40))
    twins = page.evaluate(
        """async (ids) => {
          const { pick, fileName } = await import("site/student.js");
          return ids.map((id) => [pick(id, "Best scöre", 36), fileName("Zoë O'Neil", id)]);
        }""",
        ids,
    )
    assert twins == [[pick(id, "Best scöre", 36), file_name("Zoë O'Neil", id)] for id in ids]

    aligned = mathml(r"\begin{aligned} a &= b+c+d \\ a+b+c &= d \end{aligned}", True)
    edges = page.evaluate(CELL_EDGES, aligned)
    assert edges[0][1] == pytest.approx(edges[2][1], abs=1)
    assert edges[1][0] == pytest.approx(edges[3][0], abs=1)

    button(page, "Start").click()
    formula = page.locator(".site-formula")
    formula.evaluate("box => box.style.width = `${0.8 * box.firstChild.scrollWidth}px`")
    page.set_viewport_size({"width": 1270, "height": 720})
    page.wait_for_function(
        "box => box.scrollWidth <= box.clientWidth", arg=formula.element_handle()
    )
    page.get_by_text("More", exact=True).click()
    button(page, "Link and embed").click()
    assert page.get_by_label("Link").input_value() == f"{site}#week-1/which-state-wins"
    button(page, "Close").click()

    # A malformed camera is passed over, and a turned one goes into the link and the frames.
    first, plot = page.url, page.locator("[data-panel=polytope] .plot")
    faulty = ["", "%", "polytope,1,2", "polytope,1,x,1,0,0,0", "polytope,0,0,1,0,0,0"]
    faulty += ["polytope,1e9,1,1,0,0,0", "%26,1,1,1,0,0,0"]
    page.evaluate("url => location.replace(url)", "&camera=".join([first, *faulty]))
    page.wait_for_function("url => location.href === url", arg=first)
    drawn(page, 0)
    plot.dispatch_event("pointerdown")
    plot.evaluate("plot => Plotly.relayout(plot, {'scene.camera.eye': {x: 2, y: 1, z: 0.5}})")
    page.wait_for_function(f"plot => ({EYE})(plot)[0] > 1.99999", arg=plot.element_handle())
    page.get_by_text("More", exact=True).click()
    button(page, "Link and embed").click()
    assert page.get_by_label("Link").input_value() == f"{first}&camera=polytope,2,1,0.5,0,0,-0.16"
    beat, figure = (page.get_by_label(x).input_value() for x in ("this beat", "figure alone"))
    button(page, "Close").click()
    button(page, "Present").click()
    for key in ("PageDown", "PageDown", "PageDown", "PageUp"):  # A show of hands needs no choice.
        page.keyboard.press(key)
    expect(page.locator(".story")).to_have_attribute("data-place", "1 reveal")
    expect(button(page, "Contents")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(button(page, "Contents")).to_be_visible()
    page.go_back()
    expect(page.locator(".lessons")).to_be_visible()

    # A sandboxed frame has no storage.
    sandboxed = beat.replace("<iframe", '<iframe sandbox="allow-scripts"')
    (root / "slides.html").write_text(f"<!doctype html>{sandboxed}{figure}", encoding="utf-8")
    page.goto(f"{host}/slides.html")
    one, other = (page.locator("iframe").nth(k).content_frame for k in range(2))
    one.locator(".choice").first.click()
    expect(one.get_by_test_id("notice")).to_contain_text("will not keep your answers")
    button(one, "Reveal").click()
    drawn(one, 24)
    expect(button(one, "Next")).to_be_disabled()
    drawn(other, 0)
    expect(other.locator(".story, .choice")).to_have_count(0)
    for frame in one, other:
        x, y, _ = frame.locator("[data-panel=polytope] .plot").evaluate(EYE)
        assert x / y == pytest.approx(2, abs=1e-3)  # The distance depends on the panel's shape.
