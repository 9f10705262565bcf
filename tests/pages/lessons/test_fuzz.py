"""Damaged lessons, formulas, answers and zips give a result or an InputError, and nothing else."""

import io
import random
import re
from contextlib import suppress
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from maxent_core import InputError
from pages.common.runtime.assets import asset
from pages.lessons.answers import Answer
from pages.lessons.gradebook import gradebook
from pages.lessons.handed_in import Inbox
from pages.lessons.markup import paragraphs
from pages.lessons.questions import read_back, right_answer
from pages.lessons.reading import parse_lesson
from tests.pages.lessons.homework import LESSON, TEXT, answers_file, iterates, table

PIECES = [
    *"$\\{}[]()<>\"'&^_*=±%:,;/#.-−01 \n\t\x00\ud7ff²٣",
    *["{{", "}}", "$$", "1e999", "nan", "null", "1/0", "9" * 400, "<img src=x onerror=y>"],
    *["\\frac", "\\text{", "\\left(", "\\begin{cases}", "\\color{red}", "](javascript:x)"],
    *["\nvary: ", "\nanswer: ", "\npoints: ", "\niterates: ", "\n- [x] ", "\n## "],
]
PROSE = r"**Let** $\frac{a_1}{\sqrt{b}} \le \text{c}$, see [*it*](notes.pdf) $$\sum_{i}^n x^2$$ \$5"


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        piece = rng.choice(["", rng.choice(PIECES), rng.choice(PIECES), text[other : other + 20]])
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 5]) :]
    return text


def test_lessons(seed=0, trials=300):
    rng, read = random.Random(seed), 0
    for _ in range(trials):
        with suppress(InputError):
            lesson = parse_lesson(damaged(rng.choice([TEXT, asset("lessons/example.md")]), rng))
            read += all(beat.for_student("s1").title for beat in lesson.beats)
    assert 0 < read < trials


def test_prose_has_only_our_own_markup(seed=0, trials=600):
    rng, tags = random.Random(seed), set()
    for _ in range(trials):
        # Emphasis may cross, which browsers mend, and XML has no null character.
        markup = re.sub("</?(strong|em|sub|sup)>|\x00", "", paragraphs(damaged(PROSE, rng), 2))
        for element in fromstring(f"<p>{markup}</p>").iter():
            tags.add(element.tag)
            assert not any(name.startswith(("on", "src", "style")) for name in element.attrib)
            assert not element.get("href", "").lower().startswith("javascript:")
    assert {x for x in tags if not x.startswith("m")} == {"p", "a", "span", "wbr", "ul", "li"}


def test_typed_answers(seed=0, trials=300):
    rng, verdicts = random.Random(seed), set()
    for beat, typed in zip(LESSON.beats, ["0.7311", table(iterates(1))], strict=False):
        beat = beat.for_student("s1")
        right = right_answer(beat)
        for _ in range(trials):
            text = damaged(typed, rng)
            with suppress(InputError):
                verdicts.add(right.judge(Answer(text=text))[0])
                read_back(beat, text)
    assert False in verdicts


def test_no_damaged_file_is_dropped(seed=0, trials=60):
    rng, inbox = random.Random(seed), Inbox(10**6, 10**9)
    with ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("a.json", answers_file("Z", "z"))
    for k in range(trials):
        inbox.add_upload(f"{k:04}.json", damaged(answers_file(f"N{k}", str(k)), rng).encode())
        data = bytearray(zipped.getvalue())
        data[rng.randrange(len(data))] = rng.randrange(256)
        inbox.add_upload(f"{k:04}.zip", bytes(data))
    details = gradebook([LESSON], inbox.files).details()
    assert len(set(re.findall(r"\d{4}\.(?:json|zip)", details))) == 2 * trials
