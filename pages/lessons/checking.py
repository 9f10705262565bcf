"""Checks an answer to a challenge, and tries out a lesson before it is taught."""

from dataclasses import dataclass

from maxent_core.errors import InputError
from maxent_core.progress import report

from ..common.scene.scene import Scene
from .facts import Facts
from .figure import names_of, played, revealed
from .lesson import COMPARISONS, DRAWINGS, Beat, Check, Lesson, at_line, unknown
from .names import Names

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


def rehearse(lesson: Lesson) -> None:
    """Solve every beat, and refuse any fact, panel or button that its page does not have."""
    for index, beat in enumerate(lesson.beats):
        report("trying each beat", index / len(lesson.beats))
        facts = Facts(revealed(beat))
        _check_names(beat, [names_of(beat, beat.scene), names_of(beat, facts.scene)])
        for check in beat.checks:
            with at_line(check.line):
                facts[check.fact]
        for part in beat.texts:
            facts.fill(part)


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
                with at_line(part.line):
                    raise unknown("part", name, known)
