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
from tests.pages.lessons.homework import LESSON, TEXT, iterates, logistic, table


def asking(words, answer, vary=""):
    text = f"# T\nformat: 2\n## Q\nscene: none\n{vary}\nask: {words}\nanswer: {answer}\n"
    return parse_lesson(text).beats[0]


@pytest.mark.parametrize(
    ("words", "answer", "verdicts"),
    [
        ("What percentage?", 25, [True, True, False]),
        ("How many, in %?", 25, [True, True, False]),
        ("What per cent?", 0.25, [None, None, True]),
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
        (r"${{u}} 2^x + {{u}}\frac{1}{2} + {{u}}x$", "4", r"$(4) 2^x + (4)\frac{1}{2} + 4x$"),
        (r"$|x|{{u}} + |{{u}}| + \sqrt {{u}}$", "-3", r"$|x|(−3) + |−3| + \sqrt{−3}$"),
        (r"$\frac {{u}} {{u}} + \frac{1} {{u}}$", "12", r"$\frac{12}{12} + \frac{1}{12}$"),
        (r"$\ln {{u}} = {{u}}\beta = {{u}}!$", "2/9", r"$\ln (2/9) = (2/9)\beta = (2/9)!$"),
        (r"$({{u}}, {{u}}) \le {{u}} \cdot 2$", "2/9", r"$(2/9, 2/9) \le 2/9 \cdot 2$"),
        ("${{u}}^2 = {{u}}$", "2e-5", r"$(2\times 10^{−5})^2 = 2\times 10^{−5}$"),
        ("√{{u}}", "2/9", "√(2/9)"),
        ("`k**{{u}}`, `k^{{u}}`, k^{{u}}", "1/2", "`k**(1/2)`, `k^(1/2)`, k^{1/2}"),
        ("{{u}}k, {{u}}(k), **of** {{u}} of", "1/2", "(1/2)k, (1/2)(k), **of** 1/2 of"),
        (
            r"$\begin{matrix} {{u}} \\ {{u}} \end{matrix}$",
            "-2",
            r"$\begin{matrix} −2 \\ −2 \end{matrix}$",
        ),
        ("`{{u}}**2` and **{{u}}**", "-3", "`(-3)**2` and **−3**"),
        ("[p](https://example.org/2{{u}}) 2{{u}}", "-3", "[p](https://example.org/2-3) 2(−3)"),
    ],
)
def test_a_varied_number_keeps_its_meaning_in_a_formula(words, value, read):
    assert asking(words, "1 ± 1", f"vary: u = {value}")["ask"].text == read


@pytest.mark.parametrize(
    ("formula", "value", "beta"),
    [("{{u}}^2 + 1", -3, 10), ("2{{u}}", 2, 4), ("k {{u}} + 9", -3, 6), ("{{u}}{{u}}", 3, 9)],
)
@pytest.mark.parametrize(
    "scene",
    ["scene: paths, One edge\nset: beta = @", 'scene: {"page": "paths", "version": 2, @@}'],
)
def test_a_formula_means_in_the_scene_what_it_does_in_the_words(scene, formula, value, beta):
    drawing = '"steps": 2, "drawing": {"nodes": [["a", 0.5, 0.5, 1]]}'
    lines = scene.replace("@@", f'"beta": "@", {drawing}').replace("@", formula)
    text = f"# T\nformat: 2\n## Q\nvary: u = {value}\n{lines}\nset: steps = 2\nask: α?\n"
    (beat,) = parse_lesson(f"{text}answer: alphas[1] ± 0.1").beats
    assert right_answer(beat).value == pytest.approx(beta)


def test_the_names_of_varied_values_stay_with_the_author():
    (beat,) = parse_lesson(
        "# T\nformat: 2\n## Q\nscene: none\nvary: n, right, wrong = (3, 8, 6), (4, 16, 1/3)\n"
        "ask: Subsets of {{n}}?\n- [ ] {{wrong}}\n- [x] {{right}}\npoints: 1\n"
    ).beats
    first, second = beat.every_variant()
    assert (first.key, second.numbers) == ("Q\n3, 8, 6", "n = 4, right = 16, wrong = 1/3")


@pytest.mark.parametrize(
    ("setting", "answer"),
    [("edges = a: 1; b: 0.5; a b: {{w}}", "best_value"), ("beta = {{w}}", "iterates 1 to 2")],
)
def test_saying_in_words_what_a_student_has_anyway_keeps_their_answer(setting, answer):
    def keys(words):
        text = f"# T\nformat: 2\n## Q\nvary: w = 3, 2\nscene: paths, One edge\nset: {setting}\n"
        (beat,) = parse_lesson(f"{text}ask: {words}\nanswer: {answer} ± 0.01\n").beats
        return [variant.key for variant in beat.every_variant()]

    assert keys("Well?") == keys("It is {{w}}. Well?") == ["Q\n3", "Q\n2"]


def test_a_percentage_is_not_lost_against_a_fact_that_is_a_chance():
    (beat,) = parse_lesson(
        "# T\nformat: 2\n## Q\nscene: paths\nset: edges = a: 1; b: 0; a b: 0\nset: beta = 1\n"
        "ask: What percentage of the time is a on?\nanswer: moments[1][0] ± 0.001\n"
    ).beats
    right, chance = right_answer(beat), logistic(1)
    typed = f"{100 * chance:.2f}%", f"{chance:.4f}", f"{100 * chance:.2f}", "50", "50%"
    assert [right.judge(Answer(text=x))[0] for x in typed] == [True, True, None, False, False]


def test_a_point_that_may_group_thousands_is_left_to_the_lecturer():
    right = right_answer(asking("How many?", "1296 ± 0"))
    assert [right.judge(Answer(text=x))[0] for x in ("1.296", "1.297")] == [None, False]


def test_only_the_steps_asked_for_are_marked():
    right, (one, two), start = right_answer(LESSON.beats[1]), iterates(1), (0.5, 0.5, 0.5)
    assert right.judge(Answer(text=table([start, one, two])))[0] is True
    assert right.judge(Answer(text=table([start, one, one])))[0] is False
    assert right.judge(Answer(text=table([start, two])))[0] is False


@pytest.mark.parametrize(("asked", "quoted"), [(1, -2), (-2, 1)])
def test_an_answer_may_not_be_quoted_from_the_other_end(asked, quoted):
    def lesson(quoted):
        return parse_lesson(
            "# T\nformat: 2\n## Q\nscene: paths, One edge\nset: steps = 2\nask: η?\n"
            f"answer: moments[{asked}][0] ± 0.01\n"
            f"## R\nask: Add up {{{{moments[{quoted}]}}}}.\nanswer: 1 ± 0.1\n"
        )

    with pytest.raises(InputError, match="Line 9: This quotes the answer to “Q”"):
        rehearse(lesson(quoted))
    rehearse(lesson(-1))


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
