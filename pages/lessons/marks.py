"""Marks an answers file afresh, against the marker's own copy of the lesson."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

from maxent_core.errors import InputError

from ..common.runtime.formats import decode_scene
from ..common.runtime.pool import StoppedError
from ..common.scene.scene import Scene
from .answers import Answer, Answers
from .checking import submitted, verdict
from .facts import Facts
from .lesson import LETTERS, Beat, Lesson
from .questions import Right, right_answer


@dataclass(frozen=True)
class Mark:
    """`right` is None where no answer was given, or it could not be decided."""

    beat: Beat
    right: bool | None
    remark: str
    scene: Scene | None = None
    is_answered: bool = True

    @property
    def points(self) -> float | None:
        """None if it is left for the lecturer to decide."""
        if self.right is None and self.is_answered:
            return None
        return self.beat.points if self.right else 0


class Marker:
    """Finds each variant's right answer once, however many students have it."""

    def __init__(self) -> None:
        # The beat is held, so its id stays its own.
        self._rights: dict[int, tuple[Beat, Right]] = {}
        self._finding = Lock()

    def marks(self, lesson: Lesson, answers: Answers) -> list[Mark]:
        given = answers.lessons.get(lesson.title, {})
        beats = [beat for beat in lesson.beats if beat.choices or beat.points]
        has_strays = bool(unknown_beats([lesson], answers))
        return [self._mark(beat.for_student(answers.id), given, has_strays) for beat in beats]

    def _mark(self, beat: Beat, given: Mapping[str, Answer], has_strays: bool) -> Mark:
        if not (answer := given.get(beat.key)):
            if any(title_of(key) == beat.title and other for key, other in given.items()):
                cause = "The ID or the lesson has changed since."
                return Mark(beat, None, f"Answered for other numbers than this ID's. {cause}")
            if has_strays and beat.points:
                return Mark(beat, None, "It may be answered under a title that has changed since.")
            return Mark(beat, None, "No answer.", is_answered=False)
        if not beat.question:
            return mark(beat, answer)
        try:
            with self._finding:
                if id(beat) not in self._rights:
                    self._rights[id(beat)] = beat, right_answer(beat)
        except InputError as error:
            return Mark(beat, None, f"The right answer was not found. {error}")
        try:
            right, remark = self._rights[id(beat)][1].judge(answer)
        except InputError as error:  # It may be right, in a form that only a person can read.
            return Mark(beat, None, f"Not readable: {error}")
        with suppress(InputError):
            remark += f" {Facts(beat.scene).fill(beat['reveal'])}" if right is False else ""
        return Mark(beat, right, remark.strip())


def title_of(key: str) -> str:
    return key.partition("\n")[0]


def mark(beat: Beat, answer: Answer | None) -> Mark:
    """Of a prediction or a challenge, whose verdicts a student may see."""
    if answer and beat.predicts and answer.choice:
        right = answer.choice in [LETTERS[index] for index in beat.right]
        return Mark(beat, right, f"Chose {answer.choice[:10]}.")
    if not answer or not beat.checks or not answer.built:
        return Mark(beat, None, "No answer.", is_answered=False)
    try:
        scene = submitted(beat, decode_scene(answer.scene, beat.scene.drawing))
    except InputError as error:
        return Mark(beat, None if isinstance(error, StoppedError) else False, str(error))
    found = verdict(beat, scene)
    return Mark(beat, found.solved, "Solved." if found.solved else found.words, scene)


def unknown_beats(lessons: Iterable[Lesson], answers: Answers) -> list[str]:
    """Those that the file answers in these lessons, and that the marker's copies do not have."""
    return [
        f"{lesson.title}: {title}"
        for lesson in lessons
        for title in map(title_of, answers.lessons.get(lesson.title, ()))
        if all(beat.title != title for beat in lesson.beats)
    ]
