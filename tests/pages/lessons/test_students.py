"""Whose answers they are, when the ID or the name changes or a file is loaded."""

import pytest

from pages.common.runtime.workspace import LESSON as PAGE
from pages.lessons.answers import Answer, encode_answers, parse_answers
from pages.lessons.course import Course
from pages.lessons.fields import who_is_this
from pages.lessons.lesson import with_setting
from tests.pages.lessons.homework import (
    TEXT,
    handed_in,
    logistic,
    screen,
    weight_of,
)


def test_a_new_id_loses_nothing_and_marks_nothing_wrongly(course):
    course.go(key := course.load(TEXT))
    assert course.needs_id
    assert "weight" not in screen(course)
    other = next(x for x in "bcdefg" if weight_of(x) != weight_of("a"))
    course.identify("a")
    course.write(key, course.beat.key, str(logistic(weight_of("a"))))
    course.identify(other)
    course.settle_id(is_correction=True)
    assert course.workspace.scene(PAGE).drawing.nodes[0].weight == weight_of(other)
    assert f"is {weight_of(other)}." in screen(course)
    assert not course.answer
    assert (handed_in(course)[0].points, handed_in(course)[1].points) == (None, 0)
    course.write(key, course.beat.key, str(logistic(weight_of("a"))))
    assert handed_in(course)[0].points == 0
    assert "logistic" in handed_in(course)[0].remark
    course.identify(" A")
    course.settle_id(is_correction=True)
    assert handed_in(course)[0].points == 2


def test_a_second_student_inherits_nothing_and_the_first_loses_nothing(course):
    def become(student_id, is_correction):
        course.identify(student_id)
        assert "<b>" not in who_is_this(course)
        course.settle_id(is_correction)
        course.save()
        now = Course(course.workspace).progress
        return now.student_id, now.name, [mark.points for mark in handed_in(course)[2:]]

    course.go(key := course.load(TEXT), 2)
    course.choose(1)
    course.identify("s1")
    course.progress.name = "<b>"
    course.go(key, 3)
    course.workspace.change(PAGE, with_setting(course.beat.scene, "matrix = 2 2; 2 2"))
    assert become("s2", None) == ("s1", "<b>", [0.5, 4])
    assert become("s2", False) == ("s2", "", [0, 0])
    assert course.workspace.scene(PAGE) == course.beat.scene
    assert become("S1", False) == ("S1", "<b>", [0.5, 4])
    assert become("", False) == ("", "", [0, 0])
    assert become("s1", False) == ("s1", "<b>", [0.5, 4])
    assert become("s11", True) == ("s11", "<b>", [0.5, 4])

    given = parse_answers(encode_answers("Bo", {"Week 1": {"Pick": Answer("A")}}, "s3").decode())
    assert course.differences(given) == []
    course.resume(given, replacing=True)
    assert [mark.points for mark in handed_in(course)[2:]] == [0, 0]
    assert become("s11", False) == ("s11", "<b>", [0.5, 4])


@pytest.mark.parametrize("fields", [["name"], ["name", "ID"], ["ID", "name"]])
def test_a_second_student_may_begin_with_their_name(course, fields):
    now = course.progress
    course.rename("An")
    course.rename("Anne")
    course.identify("s1")
    for is_correction, name in (None, "Anne"), (True, "Ann"):
        course.rename("Ann")
        assert "correcting my name" in who_is_this(course)
        course.settle_id(is_correction)
        assert (now.student_id, now.name, now.is_in_doubt) == ("s1", name, False)
    course.go(course.load(TEXT), 2)
    course.choose(1)
    for field in fields:
        course.rename("Bo") if field == "name" else course.identify("s2")
    course.settle_id(is_correction=False)
    course.identify("s2")
    assert (now.student_id, now.name, bool(course.answer)) == ("s2", "Bo", False)
    course.identify("s1")
    course.settle_id(is_correction=False)
    assert (now.name, course.answer.choice) == ("Ann", "B")


@pytest.mark.parametrize(("replacing", "kept"), [(True, "B"), (False, "A")])
def test_the_student_chooses_between_a_file_s_answers_and_the_tab_s(course, replacing, kept):
    course.identify("mistyped")
    course.progress.name = "Ada"
    course.progress.answers["Quiz"] = {"One": Answer("A"), "Two": Answer("A"), "Here": Answer("A")}
    given = {"Quiz": {"One": Answer("B"), "Two": Answer("A"), "There": Answer("A")}}
    answers = parse_answers(encode_answers("Ada", given, "s1").decode())
    assert course.differences(answers) == ["One"]
    course.resume(answers, replacing)
    assert (
        "".join(x.choice for _, x in sorted(course.progress.answers["Quiz"].items()))
        == f"A{kept}AA"
    )
    assert (course.progress.name, course.progress.student_id) == ("Ada", "s1")
