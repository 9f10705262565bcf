"""Moving through a lesson, and the answers file."""

import json
import random
from contextlib import suppress

import pytest

from maxent_core import InputError
from pages.common.runtime.workspace import LESSON, Workspace
from pages.lessons.answers import encode_answers, parse_answers
from pages.lessons.course import BUILT_IN, Course
from pages.lessons.links import follow, query_of
from pages.lessons.marks import Marker, unknown_beats
from pages.lessons.progress import Phase
from tests.pages.lessons.constructions import TRIANGLE, built_in, model


def refreshed(course):
    course.save()
    return Course(Workspace.unpacked(course.workspace.packed()))


def rights(name, text):
    return [mark.right for mark in Marker().marks(built_in(name), parse_answers(text))]


def test_a_student_commits_once_and_a_lecturer_need_not(course):
    course.go("curve")
    course.move(1)
    assert course.progress.phase is Phase.ASK
    course.choose(0)
    course.move(-1)
    course.choose(1)
    assert refreshed(course).answer.choice == "A"
    course.forget_predictions()
    course.progress.presenting = True
    for _ in range(3):
        course.move(1)
    assert (course.progress.beat, course.progress.phase) == (1, Phase.ASK)
    course.move(-1)
    assert (course.progress.beat, course.progress.phase) == (0, Phase.REVEAL)


def test_a_construction_is_kept_handed_in_and_taken_up_again(course):
    course.go("challenges")
    built = course.beat.scene.replace(**TRIANGLE)
    course.workspace.change(LESSON, built)
    course = refreshed(course)
    course.move(1)
    course.go()
    text = encode_answers("Ada", course.progress.answers).decode()
    assert rights("challenges", text) == [True, None, None, None, None]
    elsewhere = Course(Workspace())
    elsewhere.resume(parse_answers(text))
    elsewhere.go("challenges")
    assert elsewhere.workspace.scene(LESSON) == built


def test_work_on_the_full_page_counts_and_never_spoils_a_solution(course):
    course.go("challenges")
    workspace, blank = course.workspace, course.beat.scene
    solved, other = blank.replace(**TRIANGLE), blank.replace(**model("x y: 1"))
    workspace.open(blank.page, blank)
    course.visit_page()

    def back_from(change, scene):
        change(blank.page, scene)
        course.come_back()
        return workspace.scene(LESSON)

    assert back_from(workspace.change, other) == other
    assert back_from(workspace.open, blank) == other
    assert back_from(workspace.change, solved) == solved
    assert back_from(workspace.change, other) == solved
    text = encode_answers("Ada", refreshed(course).progress.answers).decode()
    assert rights("challenges", text)[0]


def test_a_loaded_lesson_is_kept_and_a_bad_one_changes_nothing(course, lesson_text):
    course.go(course.load(lesson_text))
    course.choose(1)
    with pytest.raises(InputError, match="Line 22"):
        course.load(lesson_text.replace("best_value:2", "nothing"))
    with pytest.raises(InputError, match="built-in"):
        course.load(lesson_text.replace("A version 1 lesson", "Challenges"))
    course.load(lesson_text.replace("Play the path", "Play"))
    course = refreshed(course)
    assert (course.beat["try"].text, course.answer.choice) == ("Play.", "B")


def test_a_version_1_file_is_marked(answers_text):
    assert rights("curve", answers_text)[:3] == [True, False, None]
    assert rights("challenges", answers_text) == [True, False, None, None, True]


def test_a_stored_verdict_counts_for_nothing(answers_text):
    file = json.loads(answers_text)
    given = file["lessons"]["Challenges"]
    given["Stall a schedule"] |= {"solved": True, "right": True, "choice": "A"}
    given["Impossible marginals"] = given["A small permanent"]
    given["Two barriers, two ends"] = {"scene": {"page": "nowhere"}}
    assert rights("challenges", json.dumps(file)) == [True, False, False, False, True]


def test_answers_that_cannot_be_marked_are_named(answers_text):
    answers = parse_answers(answers_text.replace("A small permanent", "Gone"))
    assert unknown_beats([built_in("challenges")], answers) == ["Challenges: Gone"]


def test_another_version_or_kind_is_refused(answers_text):
    with pytest.raises(InputError, match="version 3"):
        parse_answers(json.dumps(json.loads(answers_text) | {"version": 3}))
    with pytest.raises(InputError, match="not a readable answers file"):
        parse_answers('{"page": "paths", "version": 1}')


def test_only_input_errors_come_out(answers_text):
    rng, read = random.Random(0), 0
    pieces = [*'{}[]",:0-', "null", "1e999", "[" * 3000, "\\ud800"]
    for _ in range(600):
        at = rng.randrange(len(answers_text))
        text = answers_text[:at] + rng.choice(pieces) + answers_text[at + rng.randint(0, 3) :]
        with suppress(InputError):
            read += len(rights("challenges", text)) == 5
    assert read > 20


@pytest.mark.parametrize(
    ("lesson", "beat", "title"),
    [
        ("curve", "", "One edge, four corners"),
        ("curve", "5", "Will any β do?"),
        ("counting", "1", "Targets as weights"),
        ("counting", "9", "Count by optimizing"),
        ("counting", "", "Which distribution?"),
        ("curve", "why-they-meet", "Why they meet"),
    ],
)
def test_a_link_opens_the_beat_that_it_meant(course, lesson, beat, title):
    follow(course, lesson, beat)
    assert course.beat.title == title


@pytest.mark.parametrize("beat", ["0", "10", "nothing", "λ"])
def test_a_link_to_no_beat_says_so(course, beat):
    with pytest.raises(InputError, match="no lesson"):
        follow(course, "curve", beat)


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_beat_has_an_address_of_its_own_and_every_old_number_a_beat(course, name):
    for index in range(len(course.lessons[name].beats)):
        course.go(name, index)
        address = query_of(course).partition("beat=")[2]
        course.go()
        follow(course, name, address)
        assert course.progress.beat == index
    for number in range(
        1, {"challenges": 6, "curve": 10, "counting": 10, "applications": 10}.get(name, 1)
    ):
        follow(course, name, str(number))


def test_work_kept_before_beats_were_added_resumes_at_its_beat(course):
    course.workspace.memory[LESSON] = '{"lesson": "counting", "beat": 2}'
    resumed = Course(course.workspace)
    assert resumed.beat.title == refreshed(resumed).beat.title == "Hunt the lion"
