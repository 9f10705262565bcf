"""The answers file. It holds what a student chose and built, and no verdict."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from maxent_core.errors import InputError, check_limit

from ..common.runtime.formats import decode_scene
from ..common.scene.scene import Scene
from .checking import submitted, verdict
from .lesson import Beat, Lesson

KIND = "MaxEnt Lab answers"
VERSION = 1
MAX_ANSWERS_CHARACTERS = 3_000_000
MAX_FILES = 300
MAX_BATCH_BYTES = 20_000_000
MAX_NAME_CHARACTERS = 100
LETTERS = "ABCDEF"

_NO_SCENE = msgspec.Raw(b"null")


class Answer(msgspec.Struct):
    """A prediction's letter, or a challenge's scene."""

    choice: str = ""
    scene: msgspec.Raw = _NO_SCENE

    @property
    def built(self) -> bool:
        return self.scene != _NO_SCENE


class _Heading(msgspec.Struct):
    kind: str
    version: int


class Answers(_Heading):
    name: str
    lessons: dict[str, dict[str, Answer]]  # by the lesson's title, then the beat's


@dataclass(frozen=True)
class Mark:
    """`right` is None where no answer was given, or it could not be decided."""

    beat: Beat
    right: bool | None
    remark: str
    scene: Scene | None = None


def encode_answers(name: str, lessons: dict[str, dict[str, Answer]]) -> bytes:
    given = {title: answers for title, answers in lessons.items() if answers}
    return msgspec.json.encode(Answers(KIND, VERSION, name, given))


def parse_answers(text: str) -> Answers:
    check_limit("Characters", len(text), MAX_ANSWERS_CHARACTERS, "Hand in smaller drawings.")
    try:
        heading = msgspec.json.decode(text, type=_Heading)
        if (heading.kind, heading.version) != (KIND, VERSION):
            raise InputError(
                f"This is “{heading.kind[:40]}” in version {heading.version}, and this MaxEnt Lab "
                f"reads “{KIND}” in version {VERSION}."
            )
        answers = msgspec.json.decode(text, type=Answers)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"This is not a readable answers file: {str(error)[:200]}") from error
    check_limit("Characters in a name", len(answers.name), MAX_NAME_CHARACTERS, "Shorten it.")
    return answers


def mark(beat: Beat, answer: Answer | None) -> Mark:
    if answer and beat.choices and answer.choice:
        right = answer.choice in [LETTERS[index] for index in beat.right]
        return Mark(beat, right, f"Chose {answer.choice[:10]}.")
    if not answer or not beat.checks or not answer.built:
        return Mark(beat, None, "No answer.")
    try:
        scene = submitted(beat, decode_scene(answer.scene, beat.scene.drawing))
    except InputError as error:
        return Mark(beat, False, str(error))
    found = verdict(beat, scene)
    return Mark(beat, found.solved, "Solved." if found.solved else found.words, scene)


def marks(lesson: Lesson, answers: Answers) -> list[Mark]:
    """Checked afresh, against the marker's own copy of the lesson."""
    given = answers.lessons.get(lesson.title, {})
    return [mark(b, given.get(b.title)) for b in lesson.beats if b.choices or b.checks]


def unmarked(lessons: Iterable[Lesson], answers: Answers) -> list[str]:
    """The lessons and beats that are answered in the file, and that the marker does not have."""
    known = {lesson.title: {beat.title for beat in lesson.beats} for lesson in lessons}
    unknown = [title for title in answers.lessons if title not in known]
    for title in known.keys() & answers.lessons.keys():
        unknown += [f"{title}: {b}" for b in answers.lessons[title] if b not in known[title]]
    return unknown
