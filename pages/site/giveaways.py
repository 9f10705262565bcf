"""Which scenes would give away the answer to a marked question."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from maxent_core.errors import InputError

from ..common.scene.scene import Scene
from ..lessons.facts import Facts
from ..lessons.giveaways import problem_of
from ..lessons.lesson import Beat, Lesson
from ..lessons.questions import RightIterates, RightNumber, right_answer

_SAME = 1e-7  # Among all the steps, one could be within the tolerance by chance.


class Secrets:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.asked: dict[bytes, list[tuple[Lesson, Beat]]] = {}
        for lesson in lessons:
            for beat in (x for b in lesson.beats if b.question for x in b.every_variant()):
                if not _is_about_its_scene(beat):
                    continue
                self.asked.setdefault(problem_of(beat.scene), []).append((lesson, beat))

    def are_near(self, scene: Scene) -> bool:
        """In the app, it would be a setting or two away from an answer."""
        return problem_of(scene) in self.asked

    def told_by(self, scene: Scene) -> str:
        """The question, in words, that has the same drawing and that this scene's solve answers."""
        for lesson, beat in self.asked.get(problem_of(scene), ()):
            with suppress(InputError):  # This scene has no such fact, or no such run.
                if scene.page == beat.scene.page and _answers(scene, beat):
                    variant = f", with {beat.numbers}" if beat.numbers else ""
                    return f"“{beat.title}” (line {beat.line} of “{lesson.title}”{variant})"
        return ""


def _is_about_its_scene(beat: Beat) -> bool:
    """Every beat has a scene, even a question of general knowledge."""
    assert beat.question
    return bool(beat.drawing or beat.question.needs_solving)


def _numbers(fact: object) -> Iterator[float]:
    if isinstance(fact, list | dict):
        for entry in fact.values() if isinstance(fact, dict) else fact:
            yield from _numbers(entry)
    elif isinstance(fact, int | float):
        yield fact


def _answers(scene: Scene, beat: Beat) -> bool:
    """With its nodes in another order, a scene has the same numbers in other places. With another
    schedule, it has them at other steps.

    An answer that its author typed, or a count of the drawing's parts, is not the solver's.
    """
    assert beat.question
    facts, source = Facts(scene), beat.question.source
    if beat.question.kind != "iterates" and source.partition("[")[0] not in facts.of_the_page:
        return False
    right, listed = right_answer(beat), source.rpartition("[")[0]
    if isinstance(right, RightNumber) and listed:
        anywhere = _numbers(facts[source.partition("[")[0]])
        same = (x for x in anywhere if abs(x - right.value) < _SAME)
        return any(map(right.takes, [*_numbers(facts[listed]), *same]))
    found = right_answer(replace(beat, scene=scene))
    if isinstance(right, RightIterates) and isinstance(found, RightIterates):
        right, found = (replace(x, rows=np.sort(x.rows)) for x in (right, found))
    return found.overlaps(right)
