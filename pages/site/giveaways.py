"""Which scenes would give away the answer to a marked question."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import msgspec

from maxent_core.errors import InputError

from ..common.scene.scene import Scene
from ..lessons.facts import Facts
from ..lessons.lesson import Beat, Lesson
from ..lessons.questions import right_answer


class Secrets:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.asked: dict[bytes, list[tuple[Lesson, Beat]]] = {}
        for lesson in lessons:
            for beat in (x for b in lesson.beats if b.question for x in b.every_variant()):
                if not _is_about_its_scene(beat):
                    continue
                self.asked.setdefault(_problem(beat.scene), []).append((lesson, beat))

    def are_near(self, scene: Scene) -> bool:
        """In the app, it would be a setting or two away from an answer."""
        return _problem(scene) in self.asked

    def told_by(self, scene: Scene) -> str:
        """The question, in words, that has the same drawing and that this scene's solve answers."""
        for lesson, beat in self.asked.get(_problem(scene), ()):
            with suppress(InputError):  # This scene has no such fact, or no such run.
                if scene.page == beat.scene.page and _answers(scene, beat):
                    variant = f", with {beat.numbers}" if beat.numbers else ""
                    return f"“{beat.title}” (line {beat.line} of “{lesson.title}”{variant})"
        return ""


def _is_about_its_scene(beat: Beat) -> bool:
    """Every beat has a scene, even a question of general knowledge."""
    assert beat.question
    return bool(beat.drawing or beat.question.needs_solving)


def _problem(scene: Scene) -> bytes:
    """What is drawn, wherever its nodes lie, unless they are cities."""
    drawn = getattr(scene, scene.drawn)
    if scene.drawn == "drawing" and scene.mode != "cities":
        nodes = [msgspec.structs.replace(node, x=0.0, y=0.0, id=0) for node in drawn.nodes]
        drawn = [nodes, drawn.edges, drawn.meaning, drawn.file]
    return msgspec.json.encode(drawn)


def _answers(scene: Scene, beat: Beat) -> bool:
    """An answer that its author typed, or a count of the drawing's parts, is not the solver's."""
    assert beat.question
    fact = re.split(r"\[", beat.question.source)[0]
    is_solved = beat.question.kind == "iterates" or fact in Facts(scene).of_the_page
    return is_solved and right_answer(replace(beat, scene=scene)).overlaps(right_answer(beat))
