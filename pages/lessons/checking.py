"""Checks an answer to a challenge, and tries out a lesson before it is taught."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from maxent_core.errors import InputError, counted
from maxent_core.progress import report

from ..common.runtime.pool import StoppedError
from ..common.scene.scene import Scene
from .facts import Facts
from .figure import names_of, played, revealed
from .giveaways import check_questions, shown_solved
from .lesson import COMPARISONS, DRAWINGS, Beat, Check, Lesson, at_line, in_variant, unknown
from .markup import has_formula_or_link
from .names import Names
from .questions import Right, right_answer

_UNDECIDED = "This answer could be neither proved right nor wrong. Try one of a simpler form."


@dataclass(frozen=True)
class Verdict:
    """`words` are the first failed check's hint, or the challenge's closing remark.

    `solved` is None if a check could be neither proved nor refuted.
    """

    solved: bool | None
    words: str


def submitted(beat: Beat, scene: Scene) -> Scene:
    """The challenge's own scene, with only those parts of `scene` that it leaves open."""
    if scene.page != beat.scene.page:
        raise InputError(f"This challenge needs a scene of the page “{beat.scene.page}”.")
    own = beat.scene
    if beat.drawing == "editor" or "matrix" in beat.controls:
        # First, as typed settings use this drawing's names.
        own = own.replace(**{own.drawn: getattr(scene, own.drawn)})
    return own.replace(**{name: getattr(scene, name) for name in beat.controls if name != "matrix"})


def verdict(beat: Beat, scene: Scene) -> Verdict:
    facts = Facts(beat.scene)
    try:
        facts = Facts(submitted(beat, scene))
        for check in beat.checks:
            if (holds := _holds(check, facts)) is None:
                return Verdict(None, _UNDECIDED)
            if not holds:
                return Verdict(None if check.is_premise else False, facts.fill(check.hint))
        return Verdict(True, facts.fill(beat["reveal"]))
    except StoppedError as error:
        return Verdict(None, str(error))
    except InputError as error:
        # A page that cannot solve a scene has no facts, and says why.
        notes = [] if facts.of_the_page else played(facts.scene)["notes"]
        return Verdict(False, notes[0] if notes else str(error))


def _holds(check: Check, facts: Facts) -> bool | None:
    """A check on a list holds if it does for some entry. A yes or no that is None is unknown."""
    value, compare = facts[check.fact], COMPARISONS[check.comparison]
    entries = value if isinstance(value, list) else [value]
    if any(isinstance(x, int | float) and compare(x, check.wanted) for x in entries):
        return True
    return None if isinstance(check.wanted, bool) and None in entries else False


def rehearse(lesson: Lesson) -> list[str]:
    """Solve every variant of every beat, and refuse any fact, panel or button that is not there.

    Returns what else the author should know.
    """
    remarks = []
    check_questions(lesson)
    for index, first in enumerate(lesson.beats):
        variants = first.every_variant()
        for place, beat in enumerate(variants):
            report("trying each beat", (index + place / len(variants)) / len(lesson.beats))
            with in_variant(beat.numbers):
                (_try_figure if beat.has_figure else _try_words)(beat)
        if first.question:
            remarks += [f"Line {first.question.line}: {doubt}" for doubt in _doubts(variants)]
    return remarks + list(shown_solved(lesson)) + list(_shown_as_typed(lesson))[:1]


def _shown_as_typed(lesson: Lesson) -> Iterator[str]:
    for part in (part for beat in lesson.beats for part in beat.texts if beat.version == 1):
        if has_formula_or_link(part.text):
            yield f"Line {part.line}: For formulas and links, put “format: 2” under the title."


def _try_figure(beat: Beat) -> None:
    facts = Facts(revealed(beat))
    _check_names(beat, [names_of(beat, beat.scene), names_of(beat, facts.scene)])
    for check in beat.checks:
        with at_line(check.line):
            facts[check.fact]
    for part in beat.texts:
        facts.fill(part)


def _try_words(beat: Beat) -> None:
    if beat.question:
        right_answer(beat)
    facts = Facts(beat.scene)
    for part in beat.texts:
        facts.fill(part)


def _doubts(variants: list[Beat]) -> Iterator[str]:
    question = variants[0].question
    assert question
    if question.needs_solving:
        for beat in variants:
            if notes := played(beat.scene)["notes"]:
                where = f"With {beat.numbers}, the" if beat.numbers else "The"
                yield f"{where} page that finds the answer says: {notes[0]}"
                break
    rights = list(_rights(variants).items())
    shared = [(a, b) for (a, one), (b, other) in combinations(rights, 2) if one.overlaps(other)]
    pairs = math.comb(len(rights), 2)
    # Choices are few, so some variants must share one.
    if shared and (question.kind != "choice" or len(shared) == pairs):
        yield (
            f"{len(shared)} of {counted(pairs, 'pair')} of variants share an answer, such as "
            f"({shared[0][0]}) and ({shared[0][1]}). Students with those can copy."
        )


def _rights(variants: list[Beat]) -> dict[str, Right]:
    """By the numbers that a student sees, which must settle the answer."""
    rights: dict[str, Right] = {}
    for beat in variants:
        right = right_answer(beat)
        if str(rights.setdefault(beat.numbers, right)) != str(right):
            raise InputError(
                f"Line {beat['answer'].line}: Two variants look the same and have different "
                "answers. Vary the answer together with what the student sees."
            )
    return rights


def _check_names(beat: Beat, figures: list[Names]) -> None:
    """A name must mean something before the beat's reveal or after it."""
    for name in (name for row in beat.rows for name in row if name not in DRAWINGS):
        if not any(names.knows_panel(name) for names in figures):
            panels = dict.fromkeys(panel for names in figures for panel in names.show["panels"])
            with at_line(beat["show"].line):
                raise unknown("part", name, [*DRAWINGS, *panels])
    for part in (beat["hide"], beat["omit"]):
        for name in part.items:
            if not any(names.knows(name.lower()) for names in figures):
                known = dict.fromkeys(each for names in figures for each in names.listed())
                advice = " For newer names, put “format: 2” under the title." * (beat.version == 1)
                raise InputError(f"Line {part.line}: {unknown('part', name, known)}{advice}")
