"""Seeded random lessons and answers, with what release 1.0.0 made of them. Never regenerated."""

import json

import pytest

from pages.common.runtime.solving import solve
from pages.lessons.answers import parse_answers
from pages.lessons.checking import verdict
from pages.lessons.facts import Facts
from pages.lessons.figure import revealed, staged
from pages.lessons.marks import Marker
from pages.lessons.names import roles_in
from pages.lessons.reading import parse_lesson
from tests.pages.lessons.constructions import built_in, records

LESSONS = records("lessons_v1.jsonl")


@pytest.mark.parametrize("saved", LESSONS)
def test_a_lesson_quotes_the_same_numbers(saved):
    beats = parse_lesson(saved["text"]).beats
    assert [Facts(revealed(beat)).fill(beat["reveal"]) for beat in beats] == saved["reveals"]


@pytest.mark.parametrize("saved", records("marked_v1.jsonl"))
def test_answers_get_the_same_marks(saved):
    lesson = parse_lesson(LESSONS[saved["lesson"]]["text"])
    answers = parse_answers(json.dumps(saved["answers"]))
    found = Marker().marks(lesson, answers)
    assert [mark.right for mark in found] == saved["marks"]
    assert verdict(found[-1].beat, found[-1].scene).words == saved["words"]
    assert [mark.right for mark in Marker().marks(built_in("challenges"), answers)] == saved[
        "challenges"
    ]


@pytest.mark.parametrize("saved", records("choices_v1.jsonl"), ids=lambda saved: saved["lesson"])
def test_a_letter_that_was_handed_in_means_the_same_choice(saved):
    beats = {beat.title: beat for beat in built_in(saved["lesson"]).beats}
    assert built_in(saved["lesson"]).title == saved["title"]
    for title, (choices, right) in saved["beats"].items():
        assert [choice.text.strip() for choice in beats[title].choices] == choices
        assert beats[title].right == right


def seen(lines, asking=True):
    """By panel, the roles that a format 1 beat draws."""
    beat = parse_lesson(f"# L\n## B\n{lines}").beats[0]
    show = json.loads(staged(beat, beat.scene, asking, solve(beat.scene).played))
    return {name: set(roles_in(panel)) for name, panel in show["panels"].items()}


def test_a_colour_hides_what_had_it_and_not_what_has_it_now():
    scene = "scene: relaxations, A frustrated triangle\n"
    assert "edgewise" not in seen(scene + "hide: purple")["polytope"]
    assert "edgewise" in seen(scene + "hide: orange")["polytope"]


def test_newer_panels_and_marks_wait_for_the_prediction():
    assert seen("scene: paths\nhide: orange")["weights"] == set()
    assert "steps" in seen("scene: paths\nhide: orange", asking=False)["weights"]
    scene = "scene: ellipsoid\nset: step = 1"
    assert "cut" in seen(scene)["dual"] and "gradient" in seen(scene, asking=False)["dual"]
    assert "gradient" not in seen(scene + "\nhide: red")["dual"]


def test_a_name_from_another_page_calls_up_no_newer_panel():
    assert list(seen("scene: paths\nshow: polytope, dual / weights")) == ["polytope"]
    assert list(seen("scene: paths\nshow: distance")) == ["weights"]


def test_a_later_key_is_prose():
    beat = parse_lesson("# L\n## B\nscene: paths\nNeeds: linear algebra").beats[0]
    assert beat["prose"].text == "Needs: linear algebra"
