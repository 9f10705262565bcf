"""What `maxent-lab publish` writes, read from the files themselves."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from maxent_core.errors import InputError
from pages.command import publish
from pages.common.display.view import PAGES
from pages.common.runtime.formats import decode_link, encode_scene, presets
from pages.common.runtime.solving import solve
from pages.common.runtime.workspace import LESSON, Workspace
from pages.lessons.course import Course, built_in
from pages.lessons.facts import Facts
from pages.lessons.figure import revealed, staged
from pages.lessons.questions import right_answer
from pages.lessons.reading import parse_lesson
from pages.lessons.story import story
from pages.site.ahead import MAX_SETTINGS, controls_ahead
from pages.site.building import Plan, build
from pages.site.giveaways import Secrets
from tests.pages.lessons.constructions import FIXTURES

WEEK_1 = Path(__file__).with_name("week_1.md")
TEXT = WEEK_1.read_text(encoding="utf-8")
SERVER = "https://lab.example.org/app"


class Site:
    def __init__(self, files):
        self.files = {name: data.decode("utf-8-sig", "replace") for name, data in files.items()}
        listed = re.search(r'id="catalogue"[^>]*>(.*?)</script>', self.files["index.html"])
        self.catalogue = json.loads(listed[1])

    def data(self, name):
        return json.loads(self.files[name].removeprefix("maxentData(")[:-1])

    def beat(self, index, lesson=0):
        return self.data(self.catalogue["lessons"][lesson]["beats"][index]["file"])

    @property
    def ours(self):
        """All but the scripts and styles, which no lesson changes."""
        return "\n".join(text for name, text in self.files.items() if not name.startswith("lab/"))


def site_of(text, **plan):
    return Site(build(Plan({"week-1": parse_lesson(text)}, **plan))[0])


@pytest.fixture(scope="module")
def site():
    return site_of(TEXT, server=SERVER)


def test_no_answer_to_a_marked_question_is_in_any_file(site):
    scores = [w + 1.31073 + 0.40619 + 2 - 0.1 for w in range(3, 10)]
    *_, number, _, table = parse_lesson(TEXT).beats
    assert [right_answer(beat).value for beat in number.every_variant()] == pytest.approx(scores)
    iterates = right_answer(table).rows[1:].ravel()
    found = [float(x) for x in re.findall(r"\d+\.\d{3,}", site.ours)]
    assert 1.31073 in found
    assert [x for x, score in product(found, scores) if abs(x - score) < 1e-3] == []
    # Other figures have thousands of numbers below 1, so these are sought where they could be.
    beside = [float(x) for x in re.findall(r"\d+\.\d+", json.dumps(site.beat(3)))]
    assert [x for x, iterate in product(beside, iterates) if abs(x - iterate) < 1e-4] == []
    assert "Worked solution" not in site.ours
    for index in (1, 2, 3):
        assert {
            figure["file"] for form in site.beat(index)["forms"] for figure in form["figures"]
        } == {""}


def test_a_site_is_the_same_whichever_marked_answer_is_right(site):
    other = TEXT.replace("- [ ] Off\n- [x] On", "- [x] Off\n- [ ] On")
    other = other.replace("answer: best_value", "answer: 12345").replace("all three", "none")
    assert site_of(other, server=SERVER).files == site.files


def test_links_open_the_lecture_s_scenes_and_none_of_a_question_s(site):
    scenes = [decode_link(code) for code in re.findall(r"scene=([-\w]+)", site.ours)]
    assert {scene.drawing for scene in scenes} == {presets("paths")["One edge"].drawing}
    assert {scene.entropy for scene in scenes} == {"exact", "edgewise"}
    hosts = set(re.findall(r"https?://[^/\"\\]+", site.ours))
    assert hosts <= {"https://lab.example.org", "http://www.w3.org"}
    assert "lab.example.org" not in site_of(TEXT).ours


def test_a_figure_that_answers_a_question_is_refused_or_left_out():
    asking = "# T\nformat: 2\n## Look\nscene: paths, One edge\n## Say\nask: Best?\nanswer: {}\n"
    with pytest.raises(InputError, match=r"week-1, line 3: .* answer to “Say” \(line 5 of “T”\)"):
        site_of(asking.format("best_value ± 0.01"))
    read_off = site_of(asking.format("1 ± 0.01"), server=SERVER)
    assert "scene=" not in read_off.ours
    assert "scene=" in site_of(asking.format("1 ± 0.01\nshow: nothing"), server=SERVER).ours
    alone = asking.replace("## Look\n", "## Say\n").replace("\n## Say\nask", "\nask")
    scenes = [(name, presets("paths")[name]) for name in ("One edge", "Frustrated triangle")]
    files, (remark,) = build(Plan({"t": parse_lesson(alone.format("best_value ± 0.01"))}, scenes))
    assert remark.startswith("The figure “One edge” is left out")
    assert [each["title"] for each in Site(files).catalogue["figures"]] == ["Frustrated triangle"]


def test_a_whole_lecture_reads_and_plays_as_in_the_app():
    site = Site(build(Plan({"curve": built_in()["curve"]}))[0])
    course = Course(Workspace())
    course.go("curve")
    place, choices, seen = {"beat": 0, "phase": 0}, {}, 0
    while course.progress.lesson:
        now, data = course.progress, site.beat(place["beat"])
        assert (place["beat"], place["phase"]) == (now.beat, now.phase)
        moment, (form,) = f"{place['phase']} {choices.get(now.beat, '')}", data["forms"]
        screen, scene = form["screens"][moment], course.workspace.scene(LESSON)
        assert screen["story"].startswith(story(course, scene, Facts(revealed(course.beat))))
        figure = form["figures"][screen["figure"]]
        shown = json.loads(site.data(figure["file"])["show"])
        live = json.loads(staged(course.beat, scene, now.phase == 0, solve(scene).played))
        assert (shown, figure["data"]["step"]) == (live, scene.step)
        studying, presenting = data["moves"][moment]
        assert ("move 1" not in studying) == course.waiting
        assert "move 1" in presenting or now.beat == len(course.lesson.beats) - 1
        place = studying["choose 1" if course.waiting else "move 1"]
        choices[now.beat], seen = place["choice"], seen + 1
        course.choose(1) if course.waiting else course.move(1)
    assert place["beat"] is None and seen > 25


def test_controls_are_solved_ahead_up_to_the_limit_and_the_rest_say_so(site):
    (form,) = site.beat(0)["forms"]
    assert [control["labels"] for control in form["controls"]] == [["Exact", "Edge-wise"]]
    assert re.search(
        "Changing “.*β.*” .*need.* the solver.*lab.example.org", form["figures"][0]["needs"]
    )
    scene = presets("ellipsoid")["A triangle's three trees"].replace(shift=0.1)
    shift, *others = controls_ahead(["radius", "shift", "cuts"], [scene])
    assert (shift.values[:2], len(shift.values), others) == ([-5, -4.75], 42, [])
    assert 0.1 in shift.values and MAX_SETTINGS < 2 * 42
    taken = controls_ahead(["cuts", "shift", "digits", "newton", "naive"], [scene])
    assert [control.name for control in taken] == ["cuts", "digits", "newton"]


def test_the_command_takes_files_folders_built_in_names_and_scenes(tmp_path, capsys):
    (course := tmp_path / "course").mkdir()
    (course / "Week 1.md").write_text(TEXT, encoding="utf-16")
    (course / "README.md").write_text("Not a lesson")
    (scene := tmp_path / "My edge.json").write_bytes(encode_scene(presets("paths")["One edge"]))
    out = tmp_path / "new" / "site"
    publish.main(
        [str(course), "challenges", "--out", str(out), str(scene), str(course / "Week 1.md")]
    )
    files = {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*.*")}
    site = Site(files)
    assert [lesson["name"] for lesson in site.catalogue["lessons"]] == ["week-1", "challenges"]
    assert [each["address"] for each in site.catalogue["figures"]] == ["figure/paths/my-edge"]
    assert "Published 2 lessons and 1 figure" in capsys.readouterr().out
    (screen,) = site.beat(0, lesson=1)["forms"][0]["screens"].values()
    assert "This challenge needs the solver" in screen["story"] and "<a " not in screen["story"]
    assert "The LP promises" not in site.ours
    with pytest.raises(InputError, match="holds answers, and would go on the web"):
        publish.main([str(course), "--out", str(course)])


def test_every_faulty_lesson_is_named_with_its_line_and_nothing_is_written(tmp_path):
    (tmp_path / "a.md").write_text(TEXT.replace("hide: path", "hide: pith"), encoding="utf-8")
    (tmp_path / "b.md").write_text(TEXT.replace("points: 2", "point: 2"), encoding="utf-8")
    with pytest.raises(InputError) as caught:
        publish.main([str(tmp_path), "curvy", "--out", str(tmp_path / "site")])
    for fault in (
        "curvy: There is no such",
        "a.md, line 10: There is no part",
        "b.md, line 29: Is",
    ):
        assert fault in str(caught.value)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("server", ["lab.example.org", "javascript:alert(1)", "http://a:b@c.org"])
def test_a_server_must_be_a_plain_web_address(tmp_path, server, capsys):
    with pytest.raises(SystemExit):
        publish.main(["--out", str(tmp_path), "--server", server])
    assert "give the app's address" in capsys.readouterr().err


def test_no_built_in_lecture_or_example_has_the_drawing_of_a_built_in_question():
    """Or publishing would refuse them together, or leave out their links."""
    lessons = built_in().values()
    beats = [beat for lesson in lessons for beat in lesson.beats if not beat.question]
    scenes = {beat.title: beat.scene for beat in beats}
    scenes |= {f"{page}: {name}": x for page in PAGES for name, x in presets(page).items()}
    secrets = Secrets(lessons)
    assert len(secrets.asked) > 100
    assert [name for name, scene in scenes.items() if secrets.are_near(scene)] == []


def test_a_version_1_lesson_publishes_and_a_button_leads_where_the_reveal_does():
    old = (FIXTURES / "lesson_v1.md").read_text(encoding="utf-8")
    assert len(site_of(old).catalogue["lessons"][0]["beats"]) == len(parse_lesson(old).beats)
    text = "# T\nformat: 2\n## B\nscene: relaxations, A frustrated triangle\nthen: press tighten\n"
    (form,) = site_of(text).beat(0)["forms"]
    trying, reveal = (form["screens"][moment]["figure"] for moment in ("1 ", "2 "))
    assert form["figures"][trying]["offers"] == {"tighten": reveal} and trying != reveal


def test_formulas_that_the_app_typesets_are_not_garbled_on_a_site():
    latex = r"\begin{aligned} x &= \operatorname*{arg\,max}_{\mathcal M} f \\ y &= 2\end{aligned}"
    (form,) = site_of(f"# T\n## B\nscene: paths, One edge\nformula: {latex}").beat(0)["forms"]
    story = form["screens"]["1 "]["story"]
    assert story.count("<mtr>") == 2
    assert re.sub("<[^>]*>", "", story) == "Bx=argmaxℳfy=2"


def test_a_varied_number_that_is_not_shown_is_not_in_the_site_and_is_still_marked():
    text = (
        "# T\nformat: 2\n## Q\nvary: w = 0.31733, 0.74311\nvary: b = 1, 2\nscene: paths, One edge\n"
        "set: edges = a: {{w}}; b: {{b}}; a b: -1\nshow: nothing\n"
        "ask: With {{b}} on b we see {{moments[1][0]}}. What is on a?\nanswer: {{w}} ± 0.01\n"
        "## Done\nscene: none\nWell done.\n"
    )
    site = site_of(text)
    assert "31733" not in site.ours and "74311" not in site.ours
    keys = site.catalogue["lessons"][0]["beats"][0]["keys"]
    assert len(set(keys)) == 4 and keys[1].startswith("Q\n2, variant 2 of list")
    changed = parse_lesson(text.replace("0.74311", "0.8")).beats[0].every_variant()
    assert not {beat.key for beat in changed} & set(keys)
    (last,) = site.beat(1)["forms"]
    assert last["figures"][0]["file"] == "" and "To hand in" in last["screens"]["1 "]["story"]


@pytest.mark.parametrize("answer", ["moments[1][0]", "iterates 1 to 2"])
@pytest.mark.parametrize("edges", ["b: -0.6; a: 0.7; b a: 1.3", "y: -0.6; x: 0.70; x y: 1.3"])
def test_another_order_or_other_names_do_not_hide_a_giveaway(edges, answer):
    text = (
        "# T\nformat: 2\n## Q\nscene: paths, One edge\nset: edges = a: 0.7; b: -0.6; a b: 1.3\n"
        f"set: beta = 1\nask: Well?\nanswer: {answer} ± 0.001\n"
        f"## Look\nscene: paths, One edge\nset: edges = {edges}\nset: beta = 1\n"
    )
    with pytest.raises(InputError, match="would put the answer to “Q”"):
        site_of(text)
    assert site_of(text.replace("x y: 1.3", "x y: 1").replace("b a: 1.3", "b a: 1"))


@pytest.mark.parametrize(("beta", "is_told"), [(2, True), (1.7, False)])
def test_another_schedule_gives_the_answer_away_if_it_passes_the_same_temperature(beta, is_told):
    lesson = parse_lesson(
        "# T\nformat: 2\n## Q\nscene: paths\nset: edges = a: 1.1; b: 0.3; a b: -1\nset: beta = 1\n"
        "ask: η at α = 1?\nanswer: moments[1][0] ± 0.001\n"
    )
    assert bool(Secrets([lesson]).told_by(lesson.beats[0].scene.replace(beta=str(beta)))) == is_told
