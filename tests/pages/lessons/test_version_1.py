"""Seeded random lessons and answers, with what release 1.0.0 made of them. Never regenerated."""

import json

import pytest

from pages.lessons.answers import marks, parse_answers
from pages.lessons.checking import verdict
from pages.lessons.facts import Facts
from pages.lessons.figure import revealed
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
    found = marks(lesson, answers)
    assert [mark.right for mark in found] == saved["marks"]
    assert verdict(found[-1].beat, found[-1].scene).words == saved["words"]
    assert [mark.right for mark in marks(built_in("challenges"), answers)] == saved["challenges"]
