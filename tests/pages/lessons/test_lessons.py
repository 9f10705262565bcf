"""The built-in lessons fit their pages, keep their secrets, and call the right answers right."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from pages.common.runtime.solving import solve
from pages.lessons.checking import rehearse, verdict
from pages.lessons.course import BUILT_IN
from pages.lessons.facts import Facts, written
from pages.lessons.figure import played, revealed, staged
from pages.lessons.reading import parse_lesson
from tests.pages.lessons.constructions import ACCEPTED, REJECTED, built_in


def figure(beat, asking):
    return json.loads(staged(beat, beat.scene, asking, solve(beat.scene).played))


def facts_of(name):
    return [Facts(revealed(beat)) for beat in built_in(name).beats]


@pytest.mark.parametrize("name", [*BUILT_IN, "example"])
def test_every_name_in_a_lesson_is_on_its_page(name):
    lesson = built_in(name)
    rehearse(lesson)
    assert all(played(beat.scene)["panels"] for beat in lesson.beats)


def test_the_guides_example_loads(course):
    guide = (Path(__file__).parents[3] / "docs/teaching.md").read_text(encoding="utf-8")
    key = course.load(re.search(r"```text\n(.*?)```", guide, re.DOTALL)[1])
    assert [bool(beat.checks) for beat in course.lessons[key].beats] == [False, True]


@pytest.mark.parametrize("name", BUILT_IN[:3])
def test_a_figure_is_still_and_silent_until_the_prediction(name):
    for beat in built_in(name).beats:
        show = figure(beat, asking=True)
        assert show["panels"], beat.title
        assert show["steps"] == 1
        assert not any(show[part] for part in ("sentence", "readouts", "notes", "offers"))
        assert list(show["paint"]) == ["targets"]
        assert not any(panel["handle"] for panel in show["panels"].values())
        for hidden in beat["hide"].items:
            assert not show["panels"].get(hidden, {}).get("data")


def test_what_was_hidden_comes_back_and_what_is_omitted_does_not():
    beat = built_in("curve").beats[2]
    before, after = (json.dumps(figure(beat, a), ensure_ascii=False) for a in (True, False))
    assert "path η(α)" not in before and "path η(α)" in after
    assert "proximal iterates" not in after
    assert list(figure(beat, False)["panels"]) == ["polytope", "marginals"]


def test_a_panel_in_the_pages_own_layout_is_covered():
    beat = parse_lesson("# L\n## B\nscene: paths\nhide: marginals").beats[0]
    panel = figure(beat, asking=True)["panels"]["marginals"]
    assert not panel["data"] and "Covered" in panel["message"]


def test_the_prose_is_true_of_the_numbers():
    curve, counting, tours = map(facts_of, BUILT_IN[:3])
    assert curve[3]["largest_distance"] < 1e-9
    assert curve[7]["leaves_at"] == pytest.approx(1 / math.log(2), abs=5e-4)
    assert np.ptp(counting[0]["marginals"]) < np.ptp(counting[0]["targets"])
    assert counting[2]["log_weights[0]"] > 0 > counting[2]["log_weights[2]"]
    growth = np.diff(counting[5]["norms"])
    assert growth == pytest.approx(growth[-1], rel=0.1)  # Each halving of η adds the same.
    assert counting[8]["lower"] <= math.log(8) <= counting[8]["upper"]
    tour = tours[0]
    steps = [(b.scene.step, revealed(b).step) for b in built_in("applications").beats[:5]]
    stages = [[tour["stages"][min(s, len(tour["stages"]) - 1)] for s in pair] for pair in steps]
    assert stages[:4] == [
        ["cuts", "lp"],
        ["lp", "tree"],
        [stages[4][0], "odd"],
        ["odd", "matching"],
    ]
    assert stages[4][0] == "christofides"
    assert tour["mean_odd"] < tour["christofides_odd"] / 2
    saved = tour["christofides_matching"] - tour["mean_matching"]
    assert saved > tour["mean_tree"] - tour["christofides_tree"] > 0
    assert tour["share_below_christofides"] > 0.5
    assert math.prod(tours[7]["factors"]) == pytest.approx(6 / 27)


@pytest.mark.parametrize(("index", "changes"), ACCEPTED)
def test_any_right_construction_is_accepted(index, changes):
    beat = built_in("challenges").beats[index]
    found = verdict(beat, beat.scene.replace(**changes))
    assert found.solved, found.words


@pytest.mark.parametrize(("index", "changes", "hint"), REJECTED)
def test_a_wrong_one_is_told_what_is_missing(index, changes, hint):
    beat = built_in("challenges").beats[index]
    found = verdict(beat, beat.scene.replace(**changes))
    assert found.solved is False
    assert hint in found.words


@pytest.mark.parametrize("text", ["beta = (k+1)^2 - k^2", "beta = 1; beta = 2, 4, 8, 16, 32, 64"])
def test_an_undecided_one_is_not_marked(text):
    beat = built_in("challenges").beats[1]
    found = verdict(beat, beat.scene.replace(schedules=text))
    assert found.solved is None and "neither proved right nor wrong" in found.words


def test_no_challenge_opens_solved_or_yields_to_another_setting():
    beats = built_in("challenges").beats
    assert not any(verdict(beat, beat.scene).solved for beat in beats)
    assert not verdict(beats[3], beats[3].scene.replace(family="matchings")).solved
    assert "needs a scene" in verdict(beats[0], beats[4].scene).words


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (2000, None, "2,000"),
        (-1e-12, None, "0"),
        (0.7698, "3", "0.770"),
        (6.5e-6, "e", "6.5×10⁻⁶"),
        (0.78, "%", "78%"),
        ([1.0, -2.5, True, None], None, "(1, −2.5, yes, none)"),
        (math.inf, "2", "∞"),
        (math.nan, None, "none"),
    ],
)
def test_numbers_are_written_for_people(value, style, text):
    assert written(value, style) == text
