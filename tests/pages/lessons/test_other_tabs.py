"""One student's homework, done in several tabs of one browser."""

import time
from itertools import count, permutations

import msgspec
import pytest

from maxent_core import InputError
from pages.common.runtime.workspace import LESSON, Workspace
from pages.lessons.answers import Answer, encode_answers, parse_answers
from pages.lessons.course import Course
from pages.lessons.lesson import with_setting
from tests.pages.lessons.homework import TEXT

NUMBER, CHOICE, CHALLENGE = 0, 2, 3


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(time, "time", count(1).__next__)


def tab(student_id, beat, *others):
    course = Course(Workspace())
    course.go(course.load(TEXT), beat)
    course.identify(student_id)
    recall(course, *others)
    return course


def recall(course, *others, student_id=None):
    for other in others:
        other.save()
    packed = ["damaged", *(other.workspace.packed() for other in others)]
    course.recall(student_id or course.progress.student_id, packed)


def typed(course, text):
    course.write(course.progress.lesson, course.beat.key, text)
    return course


def built(course, matrix):
    course.workspace.change(LESSON, scene := with_setting(course.beat.scene, f"matrix = {matrix}"))
    return scene


def test_the_answer_saved_last_counts_whichever_tab_was_used_last():
    first = typed(tab("s1", NUMBER), "0.1")
    second = typed(tab("S1", NUMBER, first), "0.2")
    first.go(first.progress.lesson, CHOICE)
    first.choose(1)
    for others in permutations([first, second]):
        assert tab("s1", NUMBER, *others).answer.text == "0.2"
        assert tab("s1", CHOICE, *others).answer.choice == "B"


def test_a_cleared_answer_stays_cleared():
    first = typed(tab("s1", NUMBER), "0.1")
    second = typed(tab("s1", NUMBER, first), "")
    recall(second, first)
    assert not second.answer and not tab("s1", NUMBER, first, second).answer


def test_a_tab_may_close_on_a_challenge_evening_after_evening():
    tabs = []
    for matrix in "2 2; 2 2", "3 3; 3 3", "1 1; 1 1", "4 4; 4 4":
        tabs.append(tab("s1", CHALLENGE, *tabs))
        scene = built(tabs[-1], matrix)
        for others in permutations(tabs):
            assert tab("s1", CHALLENGE, *others).workspace.scene(LESSON) == scene


def test_leaving_a_challenge_untouched_replaces_nothing_and_an_edit_outlasts_a_reload():
    built(first := tab("s1", CHALLENGE), "2 2; 2 2")
    looker, builder = tab("s1", CHALLENGE, first), tab("s1", CHALLENGE, first)
    scene = built(builder, "3 3; 3 3")
    recall(builder, first, looker)
    looker.go()
    assert builder.workspace.scene(LESSON) == scene
    assert tab("s1", CHALLENGE, looker, builder, first).workspace.scene(LESSON) == scene


def test_an_early_attempt_does_not_become_late_when_its_tab_is_left():
    built(first := tab("s1", CHALLENGE), "1 2; 1 1")
    scene = built(second := tab("s1", CHALLENGE, first), "3 3; 3 3")
    first.go()
    assert tab("s1", CHALLENGE, first, second).workspace.scene(LESSON) == scene


def test_a_file_is_compared_with_its_students_work_in_other_tabs():
    (first := tab("s1", CHOICE)).choose(0)
    file = parse_answers(encode_answers("", {"Week 1": {"Pick": Answer("B")}}, "s1").decode())
    recall(second := tab("", CHOICE), first, student_id=file.id)
    assert not second.answer and second.differences(file) == ["Pick"]
    second.resume(file)
    assert second.answer.choice == "A"


def test_only_the_same_id_gets_them_even_after_another_student_has_taken_the_tab():
    shared, nobody = tab("s1", CHOICE), tab("", CHOICE)
    shared.choose(1)
    shared.identify("s2")
    shared.settle_id(False)
    nobody.choose(0)
    choices = [tab(x, CHOICE, nobody, shared).answer.choice for x in ("s1", "s2", "")]
    assert choices == ["B", "", ""]


def test_a_loaded_file_counts_from_when_it_was_loaded():
    (first := tab("s1", CHOICE)).choose(0)
    second = tab("s1", CHOICE, first)
    file = encode_answers("Ann", {"Week 1": {"Pick": Answer("B")}}, "s1")
    second.resume(parse_answers(file.decode()), replacing=True)
    third = tab("s1", CHOICE, first, second)
    assert (third.answer.choice, third.progress.name) == ("B", "Ann")


def test_a_construction_that_cannot_be_read_does_not_hold_a_student_on_its_beat():
    file = encode_answers("", {"Week 1": {"Tighten": Answer(scene=msgspec.Raw(b"{}"))}}, "s1")
    (course := tab("s1", NUMBER)).resume(parse_answers(file.decode()))
    with pytest.raises(InputError):
        course.go(course.progress.lesson, CHALLENGE)
    course.go()
    assert not course.progress.lesson
