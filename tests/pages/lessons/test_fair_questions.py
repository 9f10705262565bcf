"""A question reads as it is marked, and gives no answer away."""

import pytest

from maxent_core import InputError
from pages.common.runtime.workspace import Workspace
from pages.lessons.answers import Answer
from pages.lessons.checking import rehearse
from pages.lessons.course import Course
from pages.lessons.questions import (
    right_answer,
)
from pages.lessons.reading import parse_lesson
from tests.pages.lessons.homework import LESSON, TEXT


def asking(words, answer, vary=""):
    text = f"# T\nformat: 2\n## Q\nscene: none\n{vary}\nask: {words}\nanswer: {answer}\n"
    return parse_lesson(text).beats[0]


@pytest.mark.parametrize(
    ("words", "answer", "verdicts"),
    [
        ("What percentage?", 25, [True, True, False]),
        ("How many, in %?", 25, [True, True, False]),
        ("What per cent?", 0.25, [True, False, True]),
        ("Which percentile?", 25, [None, True, False]),
        ("Wie viel Prozent?", 25, [None, True, False]),
        ("To within 1%, how many?", 25, [None, True, False]),
        ("What chance?", 0.25, [True, False, True]),
        ("What percentage?", 26, [False, False, False]),
    ],
)
def test_a_percent_sign_never_costs_a_right_answer_its_points(words, answer, verdicts):
    right = right_answer(asking(words, f"{answer} ± 0.01"))
    assert [right.judge(Answer(text=typed))[0] for typed in ("25 %", "25", "0.25")] == verdicts


def test_a_percent_sign_wins_no_points_for_a_wrong_answer():
    right = right_answer(asking("It fails 5 percent of the time. What chance?", "0.25 ± 0.001"))
    assert right.judge(Answer(text="0.25%"))[0] is None
    with pytest.raises(InputError, match="without a percent sign"):
        asking("What percentage?", "25% ± 0.5")


def test_a_table_of_iterates_may_not_give_the_number_that_another_question_hides():
    text = (
        "# T\nformat: 2\n## Q\nvary: w = 2.5, 3\nscene: paths, One edge\nset: beta = {{w}}\n"
        "ask: What β gives {{moments[1][0]}}?\nanswer: {{w}} ± 0.01\n"
        "## Table\nask: Two steps.\nanswer: iterates 1 to 2 ± 0.001\n"
    )
    with pytest.raises(InputError, match=r"Line 9: .* the answer to “Q”"):
        rehearse(parse_lesson(text))


def test_no_percentage_of_zero_is_a_tolerance():
    with pytest.raises(InputError, match="Line 7: The answer is 0"):
        right_answer(asking("How much?", "0 ± 1%"))


@pytest.mark.parametrize(
    ("words", "value", "read"),
    [
        ("${{u}}^2$", "-1.3", "$(−1.3)^2$"),
        ("$1-{{u}}$, 1 + {{u}}, 2{{u}}", "-1", "$1-(−1)$, 1 + (−1), 2(−1)"),
        (r"$2 \cdot {{u}} = e^{{u}}$", "-1", r"$2 \cdot (−1) = e^{−1}$"),
        ("{{u}}², 1/{{u}}, 1 + {{u}}", "1/4", "(1/4)², 1/(1/4), 1 + 1/4"),
        ("({{u}}, {{u}}) = {{u}}:\n- {{u}}", "-1", "(−1, −1) = −1:\n- −1"),
        ("$1-{{u}}^2$, $2{{u}}$, $2 {{u}}$, 2 {{u}}", "3", "$1-3^2$, $2(3)$, $2 (3)$, 2 3"),
        (r"$\pi {{u}} + a\,{{u}} + {{u}} ^2$", "-3", r"$\pi (−3) + a\,(−3) + (−3) ^2$"),
        (r"$\alpha{{u}}, { {{u}} }^2$", "-3", r"$\alpha{(−3)}, { (−3) }^2$"),
        (r"$\frac{{u}}{{u}}{{u}} \le {{u}}$", "-3", r"$\frac{−3}{−3}{(−3)} \le −3$"),
        (r"$\frac{ {{u}} + 1}{2} = {{u}}$", "-3", r"$\frac{ −3 + 1}{2} = −3$"),
        (r"$1 \div {{u}} + {{u}}x + {{u}}$", "1/4", r"$1 \div (1/4) + (1/4)x + 1/4$"),
    ],
)
def test_a_varied_number_keeps_its_meaning_in_a_formula(words, value, read):
    assert asking(words, "1 ± 1", f"vary: u = {value}")["ask"].text == read


def test_a_question_may_not_quote_the_answer_to_the_one_before():
    with pytest.raises(InputError, match="Line 17: This quotes the answer to “Warm”"):
        rehearse(parse_lesson(TEXT.replace("Give two steps", "Go on from {{moments[1][0]}}")))
    rehearse(parse_lesson(TEXT.replace("Give two steps", "Go on from {{moments[0][0]}}")))


@pytest.mark.parametrize("show", ["drawing", "nothing"])
def test_the_browser_keeps_no_more_of_a_question_than_it_shows(show):
    course = Course(Workspace())
    course.lessons["t"] = parse_lesson(
        "# T\nformat: 2\n## Q\nscene: paths\nset: edges = a: 0.317; b: 0; a b: 1\n"
        f"set: beta = 2.719\nshow: {show}\nask: What is β?\nanswer: 2.719 ± 0.01\n"
    )
    course.go("t")
    kept = repr((course.workspace.scenes, course.workspace.drafts))
    assert "2.719" not in kept and ("0.317" in kept) == (show == "drawing")


def test_a_beat_of_words_alone_may_open_or_close_homework():
    words = "## {}\nscene: none\nDo it by *Friday*.\n"
    text = TEXT.replace("## Warm", words.format("First") + "## Warm") + words.format("Last")
    lesson = parse_lesson(text)
    assert rehearse(lesson) == [] and lesson.points == LESSON.points
    assert [beat.has_figure for beat in lesson.beats] == [False] * 4 + [True, False]
    for extra in "try: Play.", "show: polytope", "{{best_value}}", "then: step = 1":
        with pytest.raises(InputError, match="prose alone"):
            parse_lesson(f"{text}{extra}\n")
