"""One visitor's way through the lessons. It is kept in the workspace, so it survives a refresh."""

from contextlib import suppress
from enum import IntEnum
from zlib import crc32

import msgspec

from maxent_core.errors import InputError

from ..common.runtime.assets import asset
from ..common.runtime.formats import decode_scene, encode_scene
from ..common.runtime.workspace import LESSON, Workspace
from ..common.scene.scene import Scene
from .answers import LETTERS, Answer, Answers
from .checking import rehearse, submitted, verdict
from .figure import revealed
from .lesson import Beat, Lesson
from .reading import parse_lesson
from .shelf import served
from .version_1 import title_at

BUILT_IN = ("curve", "counting", "applications", "variational", "challenges")
MAX_OPEN_FILES = 8


def built_in() -> dict[str, Lesson]:
    return {name: parse_lesson(asset(f"lessons/{name}.md")) for name in BUILT_IN}


class Phase(IntEnum):
    ASK = 0
    ACT = 1
    REVEAL = 2


def phases_of(beat: Beat) -> list[Phase]:
    closing = not beat.checks and bool(beat["reveal"] or beat.then or beat.choices)
    has = {Phase.ASK: bool(beat.choices), Phase.ACT: True, Phase.REVEAL: closing}
    return [phase for phase in Phase if has[phase]]


class Visit(msgspec.Struct):
    """A challenge that is open on its full page too."""

    opening: str  # changes when that page opens anything else
    seen: int  # the checksum of what was last found there


class Progress(msgspec.Struct):
    lesson: str = ""  # a lesson's name, an opened file's key, or nothing at the menu
    beat: int = 0
    title: str = ""  # the beat's, by which it is found again after an upgrade
    edition: str = ""  # of a served lesson, whose file may be edited meanwhile
    phase: Phase = Phase.ASK
    presenting: bool = False
    name: str = ""
    answers: dict[str, dict[str, Answer]] = {}
    files: dict[str, str] = {}
    visit: Visit | None = None


class Course:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.progress = msgspec.json.decode(workspace.memory.get(LESSON, "{}"), type=Progress)
        self.shelf = served(built_in())
        self.lessons = self.shelf.lessons | built_in()
        for name, text in self.progress.files.items():
            with suppress(InputError):  # The tab may have kept it from before an upgrade.
                self.lessons[name] = parse_lesson(text)
        self._find_place()

    def _find_place(self) -> None:
        now = self.progress
        if now.lesson in BUILT_IN or now.lesson in self.shelf.lessons:
            title = now.title or title_at(now.lesson, now.beat)
            titles = [beat.title for beat in self.lesson.beats]
            now.beat = titles.index(title) if title in titles else -1
        if not self._has(now.lesson, now.beat):
            now.lesson = ""
        elif now.edition != self.shelf.editions.get(now.lesson, ""):
            self.go(now.lesson, now.beat)
            self.save()

    def _has(self, lesson: str, beat: int) -> bool:
        return lesson in self.lessons and 0 <= beat < len(self.lessons[lesson].beats)

    def save(self) -> None:
        self.progress.title = self.beat.title if self.progress.lesson else ""
        self.progress.edition = self.shelf.editions.get(self.progress.lesson, "")
        self.workspace.memory[LESSON] = msgspec.json.encode(self.progress).decode()

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.progress.lesson]

    @property
    def beat(self) -> Beat:
        return self.lesson.beats[self.progress.beat]

    def answers(self, lesson: Lesson) -> dict[str, Answer]:
        return self.progress.answers.setdefault(lesson.title, {})

    @property
    def answer(self) -> Answer:
        return self.answers(self.lesson).get(self.beat.title, Answer())

    @property
    def waiting(self) -> bool:
        """A student must commit before going on. A lecturer takes a show of hands instead."""
        now = self.progress
        return now.phase is Phase.ASK and not self.answer.choice and not now.presenting

    def intended(self) -> Scene:
        """The scene that the lesson has at this point."""
        return revealed(self.beat) if self.progress.phase is Phase.REVEAL else self.beat.scene

    def present(self, presenting: bool) -> None:
        self.progress.presenting = presenting and bool(self.progress.lesson)

    def reset(self) -> None:
        self.workspace.open(LESSON, self.intended())

    def go(self, lesson: str = "", beat: int = 0, ended: bool = False) -> None:
        """Open a beat at its beginning or its end, or the menu."""
        if lesson and not self._has(lesson, beat):
            raise InputError(f"There is no lesson “{lesson[:40]}” with such a beat.")
        self._keep_construction()
        self.progress.lesson, self.progress.beat, self.progress.visit = lesson, beat, None
        if not lesson:
            self.progress.presenting = False
            return
        self.progress.phase = phases_of(self.beat)[-1 if ended else 0]
        self.reset()
        if self.beat.checks and self.answer.built:
            built = decode_scene(self.answer.scene, self.beat.scene.drawing)
            self.workspace.open(LESSON, submitted(self.beat, built))

    def visit_page(self) -> None:
        """Note that the scene has just been opened on its full page."""
        if self.beat.checks:
            page = self.beat.scene.page
            seen = crc32(encode_scene(submitted(self.beat, self.workspace.scene(page))))
            self.progress.visit = Visit(self.workspace.openings[page], seen)

    def come_back(self) -> None:
        """Take up what was built on the full page.

        That page has other uses too, so only a solution may replace a solution, or come from
        something else that was opened there.
        """
        if not self.progress.lesson or not (visit := self.progress.visit):
            return
        beat, page = self.beat, self.beat.scene.page
        built = submitted(beat, self.workspace.scene(page))
        if (seen := crc32(encode_scene(built))) == visit.seen:
            return
        visit.seen, continued = seen, self.workspace.openings[page] == visit.opening
        here = self.workspace.scene(LESSON)
        if verdict(beat, built).solved or (continued and not verdict(beat, here).solved):
            self.workspace.open(LESSON, built)
            self._keep_construction()

    def _keep_construction(self) -> None:
        if self.progress.lesson and self.beat.checks:
            scene, given = self.workspace.scene(LESSON), self.answers(self.lesson)
            given.pop(self.beat.title, None)
            if scene != self.beat.scene:
                given[self.beat.title] = Answer(scene=msgspec.Raw(encode_scene(scene)))

    def move(self, by: int) -> None:
        """One press of the clicker: 1 is forward and -1 back."""
        now = self.progress
        if not now.lesson or (by > 0 and self.waiting):
            return
        if now.phase + by in phases_of(self.beat):
            now.phase = Phase(now.phase + by)
            self.reset()
        elif 0 <= now.beat + by < len(self.lesson.beats):
            self.go(now.lesson, now.beat + by, ended=by < 0)
        elif by > 0 and not now.presenting:
            self.go()

    def choose(self, index: int) -> None:
        """The first prediction stands."""
        if self.progress.lesson and self.progress.phase is Phase.ASK and not self.answer.choice:
            self.answers(self.lesson)[self.beat.title] = Answer(LETTERS[index])
            self.move(1)

    def forget_predictions(self) -> None:
        for beat in self.lesson.beats:
            if beat.choices:
                self.answers(self.lesson).pop(beat.title, None)
        self.go(self.progress.lesson)

    def resume(self, answers: Answers) -> None:
        """Take up a downloaded file. Answers given here since then stay."""
        self.progress.name = self.progress.name or answers.name
        for lesson in self.lessons.values():
            given, own = answers.lessons.get(lesson.title, {}), self.answers(lesson)
            own |= {b.title: given[b.title] for b in lesson.beats if b.title in given} | own

    def load(self, text: str) -> str:
        """Add a lesson file, in place of an earlier one with its title. Returns its key."""
        lesson = parse_lesson(text)
        if lesson.title in (self.lessons[name].title for name in BUILT_IN):
            raise InputError("A built-in lesson has this title. Give yours another, after “#”.")
        if lesson.title in (each.title for each in self.shelf.lessons.values()):
            raise InputError("A lesson with this title is served here. Give yours another.")
        rehearse(lesson)
        key = f"file {lesson.title}"
        others = [item for item in self.progress.files.items() if item[0] != key]
        self.progress.files = dict([*others, (key, text)][-MAX_OPEN_FILES:])
        self.lessons[key] = lesson
        return key
