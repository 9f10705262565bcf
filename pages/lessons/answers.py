"""The answers file. It holds what a student chose, typed and built, and no verdict."""

import unicodedata
from datetime import UTC, datetime

import msgspec

from maxent_core.errors import InputError, check_limit

KIND = "MaxEnt Lab answers"
VERSION = 2
MAX_ANSWERS_CHARACTERS = 3_000_000
MAX_NAME_CHARACTERS = 100
MAX_TYPED_CHARACTERS = 20_000

_NO_SCENE = msgspec.Raw(b"null")
_MOST_IN_A_FILE_NAME = 60


class Answer(msgspec.Struct, omit_defaults=True):
    """A choice's letter, a challenge's scene, or a number or a table as it was typed."""

    choice: str = ""
    scene: msgspec.Raw = _NO_SCENE
    text: str = ""

    @property
    def built(self) -> bool:
        return self.scene != _NO_SCENE

    def is_like(self, other: "Answer") -> bool:
        """A published site writes a scene's numbers in its own way."""
        own, others = ((x.choice, x.text, msgspec.json.decode(x.scene)) for x in (self, other))
        return own == others

    def __bool__(self) -> bool:
        return bool(self.choice or self.built or self.text.strip())


class _Heading(msgspec.Struct):
    kind: str
    version: int


class Answers(_Heading):
    """Version 1 had no `id`, `saved` or typed answers."""

    name: str
    lessons: dict[str, dict[str, Answer]]  # by the lesson's title, then the beat's key
    id: str = ""
    saved: datetime | None = None


def encode_answers(name: str, lessons: dict[str, dict[str, Answer]], student_id: str = "") -> bytes:
    given = {title: answers for title, answers in lessons.items() if answers}
    return msgspec.json.encode(Answers(KIND, VERSION, name, given, student_id, datetime.now(UTC)))


def file_name(name: str, student_id: str) -> str:
    """Letters and digits alone, so that every system takes it."""
    text = f"{name} {student_id}"
    kept = "".join(x if unicodedata.category(x)[0] in "LMN" else " " for x in text)
    return "-".join([*kept[:_MOST_IN_A_FILE_NAME].split(), "answers.json"])


def parse_answers(text: str) -> Answers:
    check_limit("Characters", len(text), MAX_ANSWERS_CHARACTERS, "Hand in smaller drawings.")
    if not text.lstrip().startswith("{"):
        cause = "it is other text" if text.strip() else "it is empty"
        raise InputError(f"This is not a readable answers file: {cause}.")
    try:
        heading = msgspec.json.decode(text, type=_Heading)
        if heading.kind != KIND or not 1 <= heading.version <= VERSION:
            raise InputError(
                f"This is “{heading.kind[:40]}” in version {heading.version}, and this MaxEnt Lab "
                f"reads “{KIND}” in versions 1 to {VERSION}."
            )
        answers = msgspec.json.decode(text, type=Answers)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"This is not a readable answers file: {str(error)[:200]}") from error
    longest = max(len(answers.name), len(answers.id))
    check_limit("Characters in a name or an ID", longest, MAX_NAME_CHARACTERS, "Shorten it.")
    return answers
