"""What is kept of a visitor's way through the lessons: their place, their ID and their answers."""

import time
from enum import IntEnum
from typing import TypeVar

import msgspec

from ..common.runtime.workspace import LESSON, Workspace
from .answers import Answer
from .variants import normal_id

T = TypeVar("T")
ByBeat = dict[str, dict[str, T]]  # by the lesson's title, then the beat's key


class Phase(IntEnum):
    ASK = 0
    ACT = 1
    REVEAL = 2


class Visit(msgspec.Struct):
    """A challenge that is open on its full page too."""

    opening: str  # changes when that page opens anything else
    seen: int  # the checksum of what was last found there


class Work(msgspec.Struct):
    """One student's."""

    name: str = ""
    answers: ByBeat[Answer] = {}
    times: ByBeat[float] = {}  # when each was last given or cleared

    def keep(self, title: str, key: str, answer: Answer, when: float | None = None) -> None:
        """An empty answer clears the one before."""
        self.times.setdefault(title, {})[key] = time.time() if when is None else when
        given = self.answers.setdefault(title, {})
        given.pop(key, None)
        if answer:
            given[key] = answer

    def catch_up(self, work: "Work") -> None:
        """Take what the same student gave or cleared elsewhere, if that was later."""
        self.name = self.name or work.name
        for title, times in work.times.items():
            for key, when in times.items():
                if when > self.times.get(title, {}).get(key, 0):
                    self.keep(title, key, work.answers.get(title, {}).get(key, Answer()), when)


class Progress(msgspec.Struct):
    lesson: str = ""  # a lesson's name, an opened file's key, or nothing at the menu
    beat: int = 0
    title: str = ""  # the beat's, by which it is found again after an upgrade
    edition: str = ""  # of a served lesson, whose file may be edited meanwhile
    phase: Phase = Phase.ASK
    presenting: bool = False
    name: str = ""
    student_id: str = ""
    answers: ByBeat[Answer] = {}
    times: ByBeat[float] = {}
    others: dict[str, Work] = {}  # by ID
    doubtful_id: str | None = None  # typed, and it is not yet known by whom
    doubtful_name: str | None = None  # likewise
    files: dict[str, str] = {}
    visit: Visit | None = None

    @property
    def is_in_doubt(self) -> bool:
        return self.doubtful_id is not None or self.doubtful_name is not None

    @property
    def work(self) -> Work:
        """It shares its answers and times with this."""
        return Work(self.name, self.answers, self.times)

    def work_of(self, student_id: str) -> Work:
        """Work that has no ID is nobody's."""
        if (wanted := normal_id(student_id)) and wanted == normal_id(self.student_id):
            return self.work
        return self.others.get(wanted, Work())


def progress_in(workspace: Workspace) -> Progress:
    return msgspec.json.decode(workspace.memory.get(LESSON, "{}"), type=Progress)


def merged(under: ByBeat[T], over: ByBeat[T]) -> ByBeat[T]:
    return {title: under.get(title, {}) | over.get(title, {}) for title in under | over}
