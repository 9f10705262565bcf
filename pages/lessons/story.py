"""A beat's words as HTML: its prose, question and choices, and then the explanation or verdict."""

from ..common.scene.scene import Scene
from .checking import Verdict, verdict
from .course import Course
from .facts import Facts
from .fields import answer_field, id_field
from .lesson import LETTERS, Beat
from .markup import button, inline, paragraphs, tag
from .progress import Phase

_HAND_IN = "To hand in, press Finish and download “My answers”."


def story(course: Course, scene: Scene | None, facts: Facts) -> str:
    """That of a marked question never holds its answer, nor its `reveal`."""
    beat, phase = course.beat, course.progress.phase
    parts = [tag("h2", inline(beat.title, beat.version), _worth(beat))]
    if not course.needs_id:
        parts += _body(course, scene, facts)
    if beat.numbers and beat.points and not course.progress.presenting:
        parts.append(id_field(course))
    is_last = course.progress.beat == len(course.lesson.beats) - 1
    if is_last and course.lesson.points and not beat.has_figure:
        parts.append(tag("p", _HAND_IN, kind="student"))
    kind = "story predicted" if _predicted(course) else "story"
    kind = kind if beat.has_figure else "story marked"
    place = f"{course.progress.beat + 1} {phase.name.lower()}"
    return tag("article", *parts, kind=kind, data_place=place)


def screen(course: Course) -> str:
    """Words for what is on show, by which the styles lay the page out."""
    if not course.progress.lesson or course.progress.is_in_doubt:
        return ""
    beat, now = course.beat, course.progress
    is_live = now.phase is not Phase.ASK
    states = {
        "presenting": now.presenting,
        "predicted": _predicted(course),
        "editing": is_live and beat.drawing == "editor",
        "typing": is_live and "matrix" in beat.controls,
    }
    return " ".join(["beat", now.phase.name.lower(), *filter(states.get, states)])


def _predicted(course: Course) -> bool:
    return course.progress.phase is Phase.ACT and bool(course.beat["ask"])


def _worth(beat: Beat) -> str:
    """A challenge says so only if its author gave it points."""
    if not beat.question and not beat["points"]:
        return ""
    return tag("small", f" {beat.points:g} point{'' if beat.points == 1 else 's'}", kind="worth")


def _body(course: Course, scene: Scene | None, facts: Facts) -> list[str]:
    beat, phase, parts = course.beat, course.progress.phase, []

    def block(key: str, kind: str) -> str:
        return tag("div", paragraphs(facts.fill(beat[key]), beat.version), kind=kind)

    if not (phase is Phase.REVEAL and beat["reveal"]):
        parts.append(block("prose", "prose"))
    if beat.question and beat["formula"]:  # Any other beat has it last.
        parts.append(tag("div", inline(f"$${beat['formula'].text}$$", beat.version), kind="prose"))
    if beat["ask"]:
        parts.append(block("ask", "question"))
    parts += [_choice(course, index, facts.fill(text)) for index, text in enumerate(beat.choices)]
    if beat.question:
        parts.append(answer_field(course, beat.question))
    if phase is Phase.REVEAL:
        parts.append(block("reveal", "explanation"))
    if beat.checks and scene:  # A published site has none to judge.
        parts.append(_verdict(verdict(beat, scene), beat.version))
    return parts


def task(course: Course, facts: Facts, changed: bool) -> str:
    """The line above the figure. It has been `changed` if it is not the one that the text is on."""
    phase, words = (
        course.progress.phase,
        inline(facts.fill(course.beat["try"]), course.beat.version),
    )
    if phase is Phase.ASK:
        words = "Predict first. The figure waits for your answer."
    elif changed:
        words = "You have changed the figure. The text is about the lesson’s own."
    return tag("p", words, kind=f"task {phase.name.lower()}")


def _choice(course: Course, index: int, text: str) -> str:
    """The reveal keeps only the right choices and the visitor's own."""
    phase, prediction = course.progress.phase, course.answer.choice
    chosen = LETTERS[index] == prediction
    if phase is not Phase.REVEAL:
        outcome, sign = "chosen" if chosen else "", LETTERS[index]
    elif index in course.beat.right:
        outcome, sign = "right", "✓"
    elif chosen:
        outcome, sign = "wrong", "✗"
    else:
        return ""
    return button(
        f"choose {index}",
        tag("b", sign),
        tag("span", inline(text, course.beat.version)),
        tag("small", "yours") if chosen else "",
        kind=f"choice {outcome}",
        disabled=course.beat.predicts and (phase is not Phase.ASK or bool(prediction)),
    )


def _verdict(found: Verdict, version: int) -> str:
    heading = {True: "Solved", False: "Not yet", None: "Not marked"}[found.solved]
    words = paragraphs(f"**{heading}.** {found.words}", version)
    return tag("div", words, kind="verdict right" if found.solved else "verdict", role="status")
