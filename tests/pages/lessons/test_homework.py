"""Marked questions and their variants."""

import json
import random
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

from maxent_core import InputError
from pages.common.iterates.table import Columns, parse_iterates
from pages.common.runtime.solving import solve
from pages.lessons.answers import Answer, file_name
from pages.lessons.checking import rehearse
from pages.lessons.figure import staged
from pages.lessons.outline import cards
from pages.lessons.questions import (
    NUMBER_PATTERN,
    RightNumber,
    readings,
    right_answer,
    table_pattern,
)
from pages.lessons.reading import parse_lesson
from pages.lessons.variants import pick
from tests.pages.lessons.constructions import built_in
from tests.pages.lessons.homework import (
    LESSON,
    TEXT,
    handed_in,
    iterates,
    logistic,
    screen,
    table,
    weight_of,
)
from tests.pages.lessons.test_problem_sets import ellipsoid

PICKS = [364, 679, 255]


def test_the_pick_never_changes_and_ignores_how_an_id_is_typed():
    assert [pick(x, "Warm", 1000) for x in ("s123", "", "é李")] == PICKS
    assert {pick(x, "Warm", 1000) for x in (" S123\n", "s 123", "ｓ１２３", "s\u200b123")} == {
        PICKS[0]
    }


@pytest.mark.parametrize("count", [2, 3, 12, 16])
def test_neighbouring_ids_and_beats_get_independent_variants(count):
    first, second = ([pick(str(2027000 + k), x, count) for k in range(6000)] for x in ("Q1", "Q2"))
    for pairs in zip(first[::2], first[1::2], strict=True), zip(first, second, strict=True):
        seen = Counter(pairs)
        assert len(seen) == count**2
        assert chisquare(list(seen.values())).pvalue > 1e-5


@pytest.mark.parametrize(
    "typed",
    ["-1.25", "−1,25", " – 1.25 ", "-5/4", "-5 / 4", "-125e-2", "-125%", "-1,250", "-1.251"],
)
def test_a_number_is_read_as_students_type_it(typed):
    assert RightNumber(-1.25, 0.001).judge(Answer(text=typed))[0]
    assert not RightNumber(-1.2479, 0.002).judge(Answer(text=typed))[0]
    assert re.fullmatch(NUMBER_PATTERN, typed)


def test_a_sites_field_admits_only_what_the_marker_reads():
    rng, admitted = random.Random(0), 0
    for _ in range(20_000):
        typed = "".join(rng.choices("0011239..,,-−+e/% ", k=rng.randint(1, 8)))
        if re.fullmatch(NUMBER_PATTERN, typed):
            admitted += bool(readings(typed))
    assert admitted > 1000


@pytest.mark.parametrize("names", [["a"], ["a", "b", "ab"], ["a=1", "a=1,b=2"]])
def test_a_site_vouches_only_for_tables_that_the_marker_reads(names):
    rng, columns, admitted = random.Random(0), Columns("η", names), 0
    pattern = re.compile(table_pattern(columns, 2))
    for _ in range(4000):
        gap, mark = rng.choice([" ", "\t", ",", ", ", ";"]), rng.choice(".,")
        cells = ["0", "2", "0.25", "-1.386", "1.386", "0.5", "3.5e-05"]
        rows = [
            [str(k), *rng.choices(cells, k=max(len(names) - (rng.random() < 0.1), 1))]
            for k in rng.choice([(1, 2), (0, 1, 2), (1,), (1, 3), (0, 1, 2, 3), (2, 1)])
        ]
        first = rng.randint(0, 1)
        lines = [gap.join(row[first:]).replace(".", mark) for row in rows]
        header = [rng.choice(" ,").join(["step", *columns.headings])] * rng.randint(0, 1)
        if pattern.match(text := "\n".join(header + lines)):
            found = parse_iterates(text, columns)
            assert found.values.tolist() == [
                [float(x) for x in row[-len(names) :]] for row in rows
            ], text
            assert len(rows) >= 2
            assert found.steps is None or {1, 2} <= set(found.steps), text
            admitted += 1
    assert admitted > 200


@pytest.mark.parametrize("typed", ["1 1/2", "1/0", "ln 2", "nan", "1,2,3", "0.5 or 0.6"])
def test_an_unreadable_answer_is_kept_told_and_left_to_the_lecturer(course, typed):
    course.go(key := course.load(TEXT))
    course.identify("s1")
    course.write(key, course.beat.key, typed)
    assert "cannot be marked yet" in screen(course)
    assert f'value="{typed}"' in screen(course)
    assert handed_in(course)[0].points is None


def test_a_table_is_held_to_the_tolerance_and_to_every_step():
    right, rows = right_answer(LESSON.beats[1]), iterates(1)
    start = (0.5, 0.5, 0.25)
    german = "k;eta(a);eta(b);eta(ab)\n" + "\n".join(
        f"{k};" + table([row]).replace(" ", ";").replace(".", ",") for k, row in enumerate(rows, 1)
    )
    for text in table(rows), table([start, *rows]), table([*rows, start]), german:
        assert right.judge(Answer(text=text))[0], text
    for text in table(rows, 1), table(rows[:1]), table([start, rows[0]]), table(iterates(2)):
        assert not right.judge(Answer(text=text))[0], text


def test_centres_may_differ_in_the_direction_that_changes_nothing():
    right = right_answer(built_in("counting-problems").beats[4])
    rows = np.array(ellipsoid(0.9, 0.6, 0.5, 2))
    assert right.judge(Answer(text=table(rows + 1)))[0]
    assert not right.judge(Answer(text=table(rows + np.array([0.01, 0, 0]))))[0]


def test_no_screen_of_a_question_depends_on_its_answer(course):
    other = TEXT.replace("moments[1][0]", "0.123").replace("logistic", "odd")
    other = other.replace("- [ ] This\n- [x] That", "- [x] This\n- [ ] That")
    seen = []
    for text in TEXT, other.replace("set: beta = 1", "set: beta = 2"):
        key, shown = course.load(text), []
        for index in 0, 2:
            course.go(key, index)
            course.identify("s1")
            course.choose(1)
            if not index:
                course.write(key, course.beat.key, f"{logistic(weight_of('s1')):.4f}")
            beat = course.beat
            assert not json.loads(staged(beat, beat.scene, False, solve(beat.scene).played))[
                "panels"
            ]
            shown.append(screen(course))
        seen.append([*shown, cards(course)])
    assert seen[0] == seen[1]
    course.go(course.load(TEXT), 1)
    assert f"{logistic(weight_of('s1')):.2f}"[:3] not in screen(course)


def test_a_question_has_its_formula_before_it_asks(course):
    course.go(course.load(TEXT.replace("ask: Which?", "formula: q^7\nask: Which?")), 2)
    assert screen(course).index("<mn>7</mn>") < screen(course).index("Which?")


def test_a_marked_choice_can_be_changed_and_is_no_prediction(course):
    course.go(course.load(TEXT), 2)
    assert not course.waiting
    course.choose(0)
    course.choose(1)
    course.forget_predictions()
    assert handed_in(course)[2].points == 0.5


def test_a_number_that_only_the_answer_uses_is_not_in_the_key():
    text = TEXT.replace("w = 1, 2, 3", "w, x = (1, 1/4), (2, 5)").replace("moments[1][0]", "{{x}}")
    beats = parse_lesson(text).beats[0].every_variant()
    assert [(b.key, right_answer(b).value) for b in beats] == [
        ("Warm\n1", 0.25),
        ("Warm\n2", 5),
    ]


def test_the_rehearsal_tells_of_shared_answers_and_of_figures_that_give_them_away():
    assert rehearse(LESSON) == []
    (remark,) = rehearse(
        parse_lesson(TEXT.replace("moments[1][0] ± 0.001", "moments[1][0] ± 0.05"))
    )
    assert remark.startswith("Line 12: 1 of 3 pairs of variants share an answer, such as (w = 2)")
    figure = "## Look\nscene: paths, One edge\nset: edges = a: 2; b: 0; a b: 0\n"
    assert "“Look” shows this question's drawing" in rehearse(parse_lesson(TEXT + figure))[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1, 2, 3", "0,5 1,5", "Line 5: Write decimals with a point"),
        ("w = 1, 2, 3", "w, v = (1, 2), (3)", "Line 5: Write “vary"),
        ("1, 2, 3", " ".join(["1"] * 37), "Line 5: Variants of a beat"),
        ("1, 2, 3", "1, 2, three", r"Line 7: .*\(With w = three"),
        (
            "± 0.001\npoints: 2",
            "± {{e}}\nvary: e = 0.1, 0.2\npoints: 2",
            "Line 12: Two variants look the same",
        ),
        ("vary: w", "vary: v", "Line 4: Use what is varied"),
        ("[0] ± 0.001", "[0]", "Line 12: Write the answer and its tolerance"),
        ("moments[1][0]", "moments[1]", "Line 12: The answer must be one number"),
        ("What is η(a)", "Is it {{moments[1]}}", "Line 11: This quotes the answer"),
        ("points: 2", "show: polytope", "Line 13: A marked question has no solved figure"),
        ("points: 2", "points: -1", "Line 13: Give more than 0"),
        ("1 to 2", "1 to 9", "Line 18: This run has only 3 steps"),
        ("## Table", "## Table\nvary: v = 1, 2", "Line 17: The last beat's numbers go on"),
        ("## Table", "## Rest\n## Table", "Line 16: This beat would show"),
        ("- [x] That", "- [ ] That", "Mark the right choice"),
        ("$x_a$", r"$\frob$", "Line 10: A formula has"),
    ],
)
def test_an_authors_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        rehearse(parse_lesson(TEXT.replace(old, new)))


def test_only_input_errors_come_out_of_a_homework_file():
    rng, read = random.Random(0), 0
    for _ in range(1500):
        at = rng.randrange(len(TEXT))
        piece = rng.choice([*"{}(),;=±%$\\/-0 \n", "{{w}}", "1e999", "vary: w = 1\n", "answer:\n"])
        with suppress(InputError):
            lesson = parse_lesson(TEXT[:at] + piece + TEXT[at + rng.randint(0, 3) :])
            read += all(beat.every_variant() for beat in lesson.beats)
    assert read > 100


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_other_line_ends_give_the_same_lesson(end):
    assert parse_lesson(TEXT.replace("\n", end)) == LESSON


def test_a_file_is_named_after_its_student():
    assert file_name("Zoë O'Neil", "s/1") == "Zoë-O-Neil-s-1-answers.json"
    assert file_name("../<b>", "") == "b-answers.json"
    assert file_name("", "") == "answers.json"


def test_the_guides_example_loads_with_no_remark(course):
    guide = (Path(__file__).parents[3] / "docs/teaching.md").read_text(encoding="utf-8")
    key = course.load(re.findall(r"```text\n(# Week.*?)```", guide, re.DOTALL)[0])
    assert [len(beat.every_variant()) for beat in course.lessons[key].beats] == [8, 8]
    assert course.remarks == []


QUIZ = "# Quiz\nformat: 2\n## One\nscene: paths\nask: Which?\n- [x] A\n- [ ] B\npoints: 1\n"


def test_questions_in_words_need_no_scene_and_vary_only_if_they_quote():
    text = (
        "# Quiz\nformat: 2\n## Bits\nscene: none\nvary: n, h = (4, 2), (8, 3)\n"
        "ask: Bits in a die of {{n}}?\nanswer: {{h}} ± 0\n"
        "## Concave?\nask: Is it?\n- [x] Yes\n- [ ] No\npoints: 1\n"
        "## Again\nask: And {{n}} now?\nanswer: {{h}} ± 0\n"
    )
    lesson = parse_lesson(text)
    assert rehearse(lesson) == []
    assert [(b.key, b.drawing) for b in (beat.every_variant()[1] for beat in lesson.beats)] == [
        ("Bits\n8", None),
        ("Concave?", None),
        ("Again\n8", None),
    ]
    for old, new in [
        ("{{h}} ± 0", "entropy ± 0"),
        ("Is it?", "Is {{best_value}} it?"),
        ("points: 1", "points: 1\nshow: drawing"),
        ("points: 1", ""),
    ]:
        with pytest.raises(InputError, match="Give this one a scene"):
            parse_lesson(text.replace(old, new))


@pytest.mark.parametrize("word", ["Format", "Hint", "Task"])
def test_prose_that_looks_like_a_key_is_never_dropped(word):
    with pytest.raises(InputError, match=rf"Line 9: .* write “\*\*{word}:"):
        parse_lesson(f"{QUIZ}{word}: two decimals")
    assert parse_lesson(f"{QUIZ}**{word}:** x").beats[0]["prose"]


def test_an_author_who_forgets_the_format_line_is_told():
    text = "# Talk\n## One\nscene: paths\n"
    assert rehearse(parse_lesson(f"{text}From $5 to $6.")) == []
    assert "Line 4: For formulas" in rehearse(parse_lesson(f"{text}Let $x$ be."))[0]
    with pytest.raises(InputError, match="format: 2"):
        rehearse(parse_lesson(f"{text}hide: path"))


@pytest.mark.parametrize(
    "line", ["Solution: A", "**Answer:** A", "correct answer: A", "Think. // It is A"]
)
def test_a_solution_is_not_shown_as_a_question_s_prose(line):
    with pytest.raises(InputError, match="Line 9: Students would read"):
        parse_lesson(QUIZ + line)


def test_markdown_s_comments_are_hidden_and_lines_keep_their_numbers():
    beat = parse_lesson(f"{QUIZ}<!-- It is A.\r\n## Or B -->\nThink. <!-- A -->").beats[-1]
    assert (beat.title, beat["prose"].text, beat["prose"].line) == ("One", "Think.", 11)
    with pytest.raises(InputError, match="Line 9: End this comment"):
        parse_lesson(f"{QUIZ}<!-- It is A.")
