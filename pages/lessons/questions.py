"""Marked questions: reading what a student typed, and holding it against the right answer."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.errors import InputError, check_limit, counted
from maxent_core.numerals import doubtful_mark, is_number, parse_number

from ..common.display.exercise import Exercise
from ..common.iterates.compare import compare, offsets
from ..common.iterates.table import Columns, Iterates, columns_of, parse_iterates
from ..common.iterates.verdict import verdict
from ..common.runtime import solving
from .answers import MAX_TYPED_CHARACTERS, Answer
from .facts import Facts, written
from .lesson import LETTERS, Beat, Question, at_line

_SIGN, _DIGITS = r"[\-+−–]?", r"(\d{1,30}([.,]\d{1,30}|\.)?|\.\d{1,30})"
# For a field where there is no Python. `readings` takes all that this does, and a little more.
NUMBER_PATTERN = rf" *{_SIGN} *{_DIGITS}([eE]{_SIGN}\d\d?)?( *\/ *(?=[\d.,]*[1-9]){_DIGITS}| ?%)? *"
_SLACK = 1e-9  # so that an answer on the very edge of the tolerance is inside it
_ROUNDED_ZERO = 1e-14


@dataclass(frozen=True)
class RightNumber:
    value: float
    tolerance: float
    is_percentage: bool = False
    is_constant: bool = False  # typed by the author, who may mean 0.5 as 50% or as 0.5%

    def __str__(self) -> str:
        return f"{self.value:.8g} ± {self.tolerance:.3g}"

    def judge(self, answer: Answer) -> tuple[bool | None, str]:
        """None if it is right in a reading that only the lecturer can allow."""
        typed = answer.text.strip()
        remark = f"Typed {typed[:40]}, and the answer is {self}."
        # An answer up to 1 may be a chance, which a stray percent sign makes wrong.
        may_be_chance = self.is_percentage and abs(self.value) <= 1
        if any(map(self.takes, readings(typed, self.is_percentage and not may_be_chance))):
            if may_be_chance and self.is_constant and self.value and typed.endswith("%"):
                return None, "It is right if the answer is a chance, and not a percentage."
            return True, remark
        if any(map(self.takes, readings(typed, is_percentage=True))):
            return None, "It is right without its percent sign."
        if may_be_chance and any(self.takes(value / 100) for value in readings(typed)):
            return None, "It is right with a percent sign."
        if doubtful_mark(typed) == "." and self.takes(parse_number(typed, decimal=",")):
            return None, "It is right if its point groups thousands."
        return False, remark

    def takes(self, value: float, margin: float = 0) -> bool:
        slack = _SLACK * max(abs(self.value), self.tolerance) or _SLACK
        return abs(value - self.value) <= self.tolerance + margin + slack

    def overlaps(self, other: "Right") -> bool:
        """Whether some answer is right for both."""
        return isinstance(other, RightNumber) and self.takes(other.value, other.tolerance)


@dataclass(frozen=True)
class RightChoices:
    letters: frozenset[str]

    def __str__(self) -> str:
        return " or ".join(sorted(self.letters))

    def judge(self, answer: Answer) -> tuple[bool, str]:
        return (
            answer.choice in self.letters,
            f"Chose {answer.choice[:10]}, and the answer is {self}.",
        )

    def overlaps(self, other: "Right") -> bool:
        return isinstance(other, RightChoices) and bool(self.letters & other.letters)


@dataclass(frozen=True)
class RightIterates:
    columns: Columns
    rows: Floats  # from step 0
    basis: Floats | None
    tolerance: float

    def judge(self, answer: Answer) -> tuple[bool, str]:
        """The question's tolerance stands in for the digits typed, or fewer would be safer."""
        mine = parse_iterates(answer.text, self.columns)
        mine = replace(mine, rounding=np.full(mine.values.shape, self.tolerance))
        found = compare(mine, self.columns, self.rows, lambda _: offsets(self.rows), self.basis)
        missing = sorted(set(range(1, len(self.rows))) - set(found.steps.tolist()))
        remark = f"Step {missing[0]} is missing. " if missing else ""
        if missing or found.differs[found.steps > 0].any():
            return False, remark + verdict(found)
        return True, "Only step 0 differs, which was not asked." if found.first else verdict(found)

    def overlaps(self, other: "Right") -> bool:
        if not isinstance(other, RightIterates) or other.rows.shape != self.rows.shape:
            return False
        return bool((abs(self.rows - other.rows) <= self.tolerance + other.tolerance).all())


Right = RightNumber | RightChoices | RightIterates


def readings(typed: str, is_percentage: bool = False) -> list[float]:
    """1,386 has two, and so has 25% for a percentage. The one that is near was meant."""
    text = re.sub(" ?/ ?", "/", " ".join(typed.split()))
    if is_percentage and text.endswith("%"):
        return readings(text) + readings(text.removesuffix("%"))
    if doubtful_mark(text) == ",":
        return [parse_number(text, decimal=mark) for mark in ",."]
    return [parse_number(text)]


def table_pattern(columns: Columns, last: int) -> str:
    """Like NUMBER_PATTERN: plain ways to write steps 1 to `last`, which are sure to be read."""
    size, forms, end = len(columns.names), [], r"[ \t]*(?:\n\s*|$)"
    header = "step" + "".join(f'[ ,]"?{re.escape(name)}"?' for name in columns.headings)
    in_order = r"(?:0\D.*\n\s*)?" + r"\n\s*".join(rf"{k}\D.*" for k in range(1, last + 1))
    for gap, mark in (r"[ \t]+", r"\."), (", ?", r"\."), (r"[ \t]+", ","), ("; ?", ","):
        if mark == "," and size == 1:
            continue
        number = rf"-?\d{{1,3}}(?:{mark}\d{{1,20}})?(?:e[-+]?[0-8]?\d)?"
        row = rf"{number}(?:{gap}{number}){{{size - 1}}}{end}"
        bare = rf"(?!(?:.*\n)*\s*2{gap})(?:{row}){{{last},}}"  # A 2 would be the step's number.
        numbered = rf"(?:{header}{end})?(?={in_order}$)(?:\d+{gap}{row})+"
        has_decimals = rf"(?=[\s\S]*(?:\b0{mark}\d|{mark}(?!\d{{3}}\b)\d))"  # unlike 1,386
        forms.append(f"{has_decimals}(?:{bare}|{numbered})")
    return f"^(?:{'|'.join(forms)})$"


def right_answer(beat: Beat) -> Right:
    """This solves the beat's scene, so it is for the marker and the rehearsal only."""
    question = beat.question
    assert question
    with at_line(question.line):
        if question.kind == "iterates":
            return _right_iterates(question, exercise_of(beat))
        facts = Facts(beat.scene)
        if question.kind == "choice":
            return _right_choices(beat, question.source, facts)
        source = question.source
        value = parse_number(source) if is_number(source) else facts[source]
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not math.isfinite(value)
        ):
            raise InputError(f"The answer must be one number, and “{source}” is {written(value)}.")
        if question.is_relative and abs(value) < _ROUNDED_ZERO:
            raise InputError("The answer is 0, so give its tolerance as a number, such as ± 0.001.")
        tolerance = question.tolerance * (abs(value) if question.is_relative else 1)
        return RightNumber(value, tolerance, question.is_percentage, is_number(source))


def _right_choices(beat: Beat, fact: str, facts: Facts) -> RightChoices:
    """Those with an [x], or else the one that reads as the fact does."""
    places = beat.right
    if fact:
        wanted = written(facts[fact])
        places = [i for i, x in enumerate(beat.choices) if _bare(facts.fill(x)) == _bare(wanted)]
        if not places:
            raise InputError(f"No choice reads “{wanted}”, which is the value of “{fact}”.")
    return RightChoices(frozenset(LETTERS[place] for place in places))


def _bare(text: str) -> str:
    return "".join(text.lower().replace("−", "-").split())


def _right_iterates(question: Question, exercise: Exercise) -> RightIterates:
    if len(exercise.reference) <= question.steps:
        steps = counted(max(len(exercise.reference) - 1, 0), "step")
        raise InputError(f"This run has only {steps} that another program is sure to repeat.")
    rows = np.array(exercise.reference[: question.steps + 1])
    basis = np.array(exercise.basis) if exercise.basis else None
    return RightIterates(columns_of(exercise), rows, basis, question.tolerance)


def exercise_of(beat: Beat) -> Exercise:
    if isinstance(exercise := solving.exercise(beat.scene), str):
        raise InputError(f"Iterates need a run of “paths” or “ellipsoid”. {exercise}")
    return exercise


def read_back(beat: Beat, typed: str) -> str:
    """How the marker will read what was typed, or an InputError. It never says if that is right."""
    assert beat.question
    check_limit("Characters", len(typed), MAX_TYPED_CHARACTERS, "Keep only the steps asked for.")
    if beat.question.kind == "number":
        values = readings(typed, beat.question.is_percentage)
        return " or ".join(f"{value:.12g}".replace("-", "−") for value in values)
    mine = parse_iterates(typed, columns_of(exercise_of(beat)))
    _check_steps(mine, beat.question.steps)
    return counted(len(mine.values), "row")


def _check_steps(mine: Iterates, last: int) -> None:
    steps = range(1, len(mine.values) + 1) if mine.steps is None else mine.steps.tolist()
    if missing := sorted(set(range(1, last + 1)) - set(steps)):
        raise InputError(f"Step {missing[0]} is missing. Give steps 1 to {last}.")
