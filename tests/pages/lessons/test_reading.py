import random
import re
from contextlib import suppress

import pytest

from maxent_core import InputError
from pages.common.runtime.formats import presets
from pages.lessons.checking import rehearse
from pages.lessons.entries import MAX_BEATS
from pages.lessons.facts import Facts
from pages.lessons.figure import revealed
from pages.lessons.markup import paragraphs
from pages.lessons.reading import MAX_LESSON_CHARACTERS, parse_lesson

START = "# L\n## B\nscene: paths\n"


def told(text):
    """All that a lesson says, with its numbers."""
    lesson = parse_lesson(text)
    rehearse(lesson)
    return [
        (beat.title, beat.scene, beat.right, [*map(Facts(revealed(beat)).fill, beat.texts)])
        for beat in lesson.beats
    ]


def test_a_version_1_lesson_still_reads(lesson_text):
    first, second, third = told(lesson_text)
    assert first[2:] == (
        [1],
        [
            "The weights are (1, 0.5, −2).",
            "Which state is **best**?",
            "Play the path.",
            "It scores 1.00.\n\nThe path starts at 25% for both.",
            "01",
            "(1, 0)",
        ],
    )
    assert second[3][3] == "The weights come back as (1.00, 0.50, −2.00)."
    assert (third[1].step, third[1].drawing.edges[0].weight) == (14, -2)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace("\n", "  \n\t"),
        lambda text: re.sub(r"(?m)^(\w+):", lambda key: f"{key[1].upper()} :", text),
        lambda text: text.replace("- [x]", "* [X]").replace("- [ ]", "[]"),
        lambda text: text.replace("scene: ", "scene:\n").replace("format: 1\n", ""),
    ],
)
def test_a_lesson_as_people_type_it_says_the_same(lesson_text, retype):
    assert told(retype(lesson_text)) == told(lesson_text)


def test_a_beat_without_a_scene_goes_on_from_the_last():
    title, example = list(presets("paths").items())[-1]
    text = (
        f"# L\nformat: 2\n## A\nscene: Paths, {title.upper()}\nset: steps = 3\n## B\nset: seed = 5"
    )
    scene = parse_lesson(text).beats[1].scene
    assert scene == example.replace(steps=3, seed=5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a “# Title”"),
        ("Notes\n# L", "Line 1: A lesson begins"),
        ("# L\nformat: 3\nnew: thing", "format “3”"),
        ("# L\nscene: paths", "Line 2: This belongs to a beat"),
        ("# L\n\n## B\nHello", "Line 3: The first beat needs"),
        ("# L\n## B\nscene: https://example.invalid/lesson", "Line 3: A scene is"),
        ("# L\n## B\nscene: http://example.invalid/paths?scene=eNo", "Line 3: The link is"),
        ('# L\n## B\nscene: {"page": "paths",\nask: ?', "Line 3: This is not a readable scene"),
        ("# L\n## B\nscene: paths, Nothing", "Line 3: There is no example"),
        (START + "## B", "Line 4: Give this heading"),
        (START + "revael: So.", "Line 4: Is “revael:” meant to be “reveal:”"),
        (START + "try: a\ntry: b", "Line 5: This beat already has “try:” on line 4"),
        (START + "set: steps = 9999", "Line 4: That value cannot be used"),
        (START + "set: version = 2", "Line 4: There is no setting"),
        (START + "then: steps", "Line 4: Write one setting"),
        (START + "then: press Nothing", "Line 4: There is no button"),
        (START + "controls: colour", "Line 4: There is no setting"),
        (START + "ask: ?\n- [ ] a\n- [ ] b", "Line 2: A question needs"),
        (START + "check: best_value", "Line 4: Write a check"),
        (START + "check: best_value > 1", "Line 4: Follow this check"),
        (START + "check: bset_value > 1\nhint: h", "Line 4: There is no fact"),
        (START + "hint: h", "Line 4: Each hint"),
        (START + "show: polytope, nothing", "Line 4: There is no part"),
        (START + "hide: the curve", "Line 4: There is no part"),
        (START + "reveal: One\n{{start[7]}}", "Line 5: The fact “start” has no entry"),
        (START + "One\n{{__import__('os').getcwd()}}", "Line 5: Quote a fact"),
        (START + "{{__class__}}", "Line 4: There is no fact"),
        (START + "formula: $$ ![x](y) $$", "Line 4: Write the formula"),
        (START + "word " * 500, "Line 4: Characters"),
        (START + "".join(f"## {k}\n" for k in range(MAX_BEATS)), "limit of 40"),
        pytest.param(START + "\n" * 5000, "limit of 5,000", id="tall"),
        pytest.param(START + " " * MAX_LESSON_CHARACTERS, "limit of 500,000", id="long"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        told(text)


def test_only_input_errors_come_out(lesson_text):
    rng, accepted = random.Random(0), 0
    pieces = [*lesson_text.split(), *'\n\n\n{}[]:=#,/"\0', "{{", "1e999", "[" * 3000, "http://["]
    for _ in range(1500):
        text = lesson_text
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 5, 40]) :]
        with suppress(InputError):
            lesson = parse_lesson(text)
            accepted += 1
            if accepted % 8 == 0:
                rehearse(lesson)
    assert 100 < accepted < 1400


def test_prose_becomes_only_emphasis_and_scripts():
    markup = paragraphs("<img src=x> ![a](b) **<b>** *it* λ* and p* x_{1}^{2}")
    assert set(re.findall(r"</?([^>]*)>", markup)) == {"p", "strong", "em", "sub", "sup"}
    assert "λ* and p*" in markup and "![a](b)" in markup
