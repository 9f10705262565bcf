"""Students' answers to fixtures/homework.md, worked without the solvers, and what they see."""

import json
import math

from pages.lessons.answers import encode_answers, parse_answers
from pages.lessons.facts import Facts
from pages.lessons.marks import Marker
from pages.lessons.reading import parse_lesson
from pages.lessons.story import story
from tests.pages.lessons.constructions import FIXTURES

FILE = FIXTURES / "homework.md"
TEXT = FILE.read_text(encoding="utf-8")
LESSON = parse_lesson(TEXT)


def logistic(x):
    return 1 / (1 + math.exp(-x))


def weight_of(student_id):
    return int(LESSON.beats[0].for_student(student_id).numbers[-1])


def iterates(w):
    return [(logistic(k * w), 0.5, logistic(k * w) / 2) for k in (1, 2)]


def table(rows, digits=4):
    return "\n".join(" ".join(f"{x:.{digits}f}" for x in row) for row in rows)


def answers_file(name, student_id, saved="2027-01-01T10:00:00Z", **changes):
    """Right in all but the challenge, for 5.5 points. A change of None leaves an answer out."""
    w = weight_of(student_id)
    given = {
        "Warm": {"text": f"{logistic(w):.4f}"},
        "Table": {"text": table(iterates(w))},
        "Pick": {"choice": "B"},
    } | changes
    keyed = {x if x == "Pick" else f"{x}\n{w}": y for x, y in given.items() if y is not None}
    heading = {"kind": "MaxEnt Lab answers", "version": 2, "name": name, "id": student_id}
    return json.dumps(heading | {"saved": saved, "lessons": {"Week 1": keyed}})


def screen(course):
    return story(course, course.beat.scene, Facts(course.beat.scene))


def handed_in(course):
    now = course.progress
    return Marker().marks(
        LESSON, parse_answers(encode_answers("A", now.answers, now.student_id).decode())
    )
