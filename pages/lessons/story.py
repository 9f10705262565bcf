"""A beat's words as HTML: its prose, question and choices, and then the explanation or verdict."""

from ..common.scene.scene import Scene
from .answers import LETTERS
from .checking import Verdict, verdict
from .course import Course, Phase
from .facts import Facts
from .markup import button, inline, paragraphs, tag


def story(course: Course, scene: Scene, facts: Facts) -> str:
    beat, phase = course.beat, course.progress.phase
    parts = [tag("h2", inline(beat.title))]
    if not (phase is Phase.REVEAL and beat["reveal"]):
        parts.append(tag("div", paragraphs(facts.fill(beat["prose"])), kind="prose"))
    if beat["ask"]:
        parts.append(tag("p", inline(facts.fill(beat["ask"])), kind="question"))
    parts += [_choice(course, index, facts.fill(text)) for index, text in enumerate(beat.choices)]
    if phase is Phase.REVEAL:
        parts.append(tag("div", paragraphs(facts.fill(beat["reveal"])), kind="explanation"))
    if beat.checks:
        parts.append(_verdict(verdict(beat, scene)))
    kind = "story editing" if beat.drawing == "editor" and phase is not Phase.ASK else "story"
    place = f"{course.progress.beat + 1} {phase.name.lower()}"
    return tag("article", *parts, kind=kind, data_place=place)


def task(course: Course, facts: Facts, changed: bool) -> str:
    """The line above the figure. It has been `changed` if it is not the one that the text is on."""
    phase, words = course.progress.phase, inline(facts.fill(course.beat["try"]))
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
        tag("span", inline(text)),
        tag("small", "yours") if chosen else "",
        kind=f"choice {outcome}",
        disabled=phase is not Phase.ASK or bool(prediction),
    )


def _verdict(found: Verdict) -> str:
    heading = {True: "Solved", False: "Not yet", None: "Not marked"}[found.solved]
    words = paragraphs(f"**{heading}.** {found.words}")
    return tag("div", words, kind="verdict right" if found.solved else "verdict", role="status")
