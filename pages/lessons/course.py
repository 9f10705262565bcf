"""One visitor's way through the lessons. It is kept in the workspace, so it survives a refresh."""

from collections.abc import Iterable
from contextlib import suppress
from zlib import crc32

import msgspec

from maxent_core.errors import InputError, check_limit

from ..common.runtime.assets import asset
from ..common.runtime.formats import decode_scene, encode_scene
from ..common.runtime.workspace import LESSON, Workspace
from ..common.scene.scene import Scene
from .answers import MAX_NAME_CHARACTERS, MAX_TYPED_CHARACTERS, Answer, Answers
from .checking import rehearse, submitted, verdict
from .entries import check_format_line
from .figure import revealed
from .lesson import LETTERS, Beat, Lesson
from .marks import title_of
from .progress import Phase, Visit, Work, merged, progress_in
from .reading import parse_lesson
from .shelf import served
from .variants import normal_id
from .version_1 import title_at

LECTURES = ("curve", "counting", "applications", "variational")
PROBLEM_SETS = tuple(f"{name}-problems" for name in LECTURES)
BUILT_IN = (*LECTURES, "challenges", *PROBLEM_SETS)
MAX_OPEN_FILES = 8


def built_in() -> dict[str, Lesson]:
    return {name: parse_lesson(asset(f"lessons/{name}.md")) for name in BUILT_IN}


def phases_of(beat: Beat) -> list[Phase]:
    closing = not beat.points and bool(beat["reveal"] or beat.then or beat.choices)
    has = {Phase.ASK: beat.predicts, Phase.ACT: True, Phase.REVEAL: closing}
    return [phase for phase in Phase if has[phase]]


class Course:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.variant: int | None = None  # in place of the one that the ID picks
        self.remarks: list[str] = []  # for the author of the lesson just loaded
        self.progress = progress_in(workspace)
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
        beat = self.lesson.beats[self.progress.beat]
        if beat.variants and self.variant is not None:
            return beat.variants.make(self.variant)
        return beat.for_student(self.progress.student_id)

    def own_beats(self, lesson: Lesson) -> list[Beat]:
        return [beat.for_student(self.progress.student_id) for beat in lesson.beats]

    @property
    def needs_id(self) -> bool:
        """Numbers that earn points are not shown until they are known to be the student's own."""
        now, beat = self.progress, self.beat
        known = normal_id(now.student_id) or now.presenting or self.variant is not None
        return bool(beat.numbers and beat.points and not known)

    def _is_signed_in(self, student_id: str) -> bool:
        """Work that has no ID yet belongs to the first who gives one."""
        return normal_id(self.progress.student_id) in ("", normal_id(student_id))

    def identify(self, student_id: str) -> None:
        """Only the student can say whether a new ID corrects the last, or is someone else's."""
        check_limit("Characters in an ID", len(student_id), MAX_NAME_CHARACTERS, "Shorten it.")
        now = self.progress
        self._keep_construction()
        if not self._is_signed_in(student_id) and (now.name or any(now.answers.values())):
            now.doubtful_id = student_id
        else:
            self._sign_in(student_id, is_correction=True)

    def rename(self, name: str) -> None:
        """The next student may as well begin with their name."""
        now = self.progress
        if now.is_in_doubt or (now.student_id and now.name.strip() not in ("", name.strip())):
            now.doubtful_name = name
        else:
            now.name = name

    def settle_id(self, is_correction: bool | None) -> None:
        """With None, the ID and the name stay as they were."""
        now = self.progress
        student_id, name = now.doubtful_id, now.doubtful_name
        if now.is_in_doubt and is_correction is not None:
            if student_id is None:
                student_id = now.student_id if is_correction else ""
            self._sign_in(student_id, is_correction)
            now.name = now.name if name is None else name
        now.doubtful_id = now.doubtful_name = None

    def _sign_in(self, student_id: str, is_correction: bool) -> None:
        """Each ID keeps its own name and answers. A correction takes a copy of them along."""
        now = self.progress
        self._keep_construction()
        last = now.work
        if not self._is_signed_in(student_id) and (last.name or any(last.answers.values())):
            now.others[normal_id(now.student_id)] = last
        own = now.others.pop(normal_id(student_id), Work())
        brought = last if is_correction or self._is_signed_in(student_id) else Work()
        now.student_id, now.name = student_id.strip(), own.name or brought.name
        now.answers, now.times = (
            merged(brought.answers, own.answers),
            merged(brought.times, own.times),
        )
        if now.lesson:
            self._open(now.lesson, now.beat)

    def recall(self, student_id: str, workspaces: Iterable[str]) -> None:
        """Catch up with what an ID did in other tabs, from their packed work."""
        now, work = self.progress, self.progress.work_of(student_id)
        self._keep_construction()
        for packed in workspaces:
            with suppress(InputError, msgspec.DecodeError):
                other = Course(Workspace.unpacked(packed))
                other._keep_construction()  # It may have closed on a challenge.
                work.catch_up(other.progress.work_of(student_id))
        if work.answers is now.answers:
            now.name = work.name
        elif work.answers:
            now.others[normal_id(student_id)] = work
        if now.lesson and self.beat.checks and not self._is_kept():
            self._open(now.lesson, now.beat)

    def answers(self, lesson: Lesson) -> dict[str, Answer]:
        return self.progress.answers.setdefault(lesson.title, {})

    @property
    def answer(self) -> Answer:
        return self.answers(self.lesson).get(self.beat.key, Answer())

    @property
    def waiting(self) -> bool:
        """A student must commit before going on. A lecturer takes a show of hands instead."""
        now = self.progress
        return now.phase is Phase.ASK and not self.answer.choice and not now.presenting

    def intended(self) -> Scene:
        """The scene that the lesson has at this point.

        The browser keeps a copy, so a question has only what it shows: the rest may be its answer.
        """
        beat, scene = self.beat, self.beat.scene
        if beat.has_figure:
            return revealed(beat) if self.progress.phase is Phase.REVEAL else scene
        blank = type(scene)()
        return (
            blank.with_drawing(scene.drawing, scene.drawing_settings()) if beat.drawing else blank
        )

    def present(self, presenting: bool) -> None:
        self.progress.presenting = presenting and bool(self.progress.lesson)

    def reset(self) -> None:
        self.workspace.open(LESSON, self.intended())

    def go(self, lesson: str = "", beat: int = 0, ended: bool = False) -> None:
        """Open a beat at its beginning or its end, or the menu."""
        if lesson and not self._has(lesson, beat):
            raise InputError(f"There is no lesson “{lesson[:40]}” with such a beat.")
        self._keep_construction()
        self._open(lesson, beat, ended)

    def _open(self, lesson: str, beat: int, ended: bool = False) -> None:
        self.progress.lesson, self.progress.beat, self.progress.visit = lesson, beat, None
        if not lesson:
            self.progress.presenting = False
            return
        self.progress.phase = phases_of(self.beat)[-1 if ended else 0]
        self.reset()
        if self.beat.checks and self.answer.built:
            self.workspace.open(LESSON, self._built())

    def _built(self) -> Scene:
        return submitted(self.beat, decode_scene(self.answer.scene, self.beat.scene.drawing))

    def _is_kept(self) -> bool:
        """Whether a challenge is still as its answer opens it."""
        kept = self.beat.scene
        with suppress(InputError):
            kept = self._built() if self.answer.built else kept
        return self.workspace.scene(LESSON) == kept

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
        if self.progress.lesson and self.beat.checks and not self._is_kept():
            scene = self.workspace.scene(LESSON)
            built = Answer(scene=msgspec.Raw(encode_scene(scene)))
            answer = Answer() if scene == self.beat.scene else built
            when = self.workspace.lesson_changed
            self.progress.work.keep(self.lesson.title, self.beat.key, answer, when)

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
        """The first prediction stands. A marked choice can be changed."""
        if not self.progress.lesson or not 0 <= index < len(self.beat.choices):
            return
        if self.beat.question:
            self.progress.work.keep(self.lesson.title, self.beat.key, Answer(LETTERS[index]))
        elif self.progress.phase is Phase.ASK and not self.answer.choice:
            self.progress.work.keep(self.lesson.title, self.beat.key, Answer(LETTERS[index]))
            self.move(1)

    def write(self, lesson: str, key: str, text: str) -> None:
        """Keep a typed answer, readable or not. Its beat is named, as it may have been left."""
        check_limit("Characters", len(text), MAX_TYPED_CHARACTERS, "Keep only what is asked for.")
        beats = self.lessons[lesson].beats if lesson in self.lessons else []
        if any(beat.question and beat.title == title_of(key) for beat in beats):
            self.progress.work.keep(self.lessons[lesson].title, key, Answer(text=text))

    def forget_predictions(self) -> None:
        for beat in self.own_beats(self.lesson):
            if beat.predicts:
                self.progress.work.keep(self.lesson.title, beat.key, Answer())
        self.go(self.progress.lesson)

    def differences(self, answers: Answers) -> list[str]:
        """The beats that a file answers otherwise than this tab. Either may be the later."""
        now = self.progress
        kept = now.others.get(normal_id(answers.id), Work()).answers
        here = merged(now.answers if self._wrote(answers) else {}, kept)
        return [
            title_of(key)
            for title, given in answers.lessons.items()
            for key, own in here.get(title, {}).items()
            if not own.is_like(given.get(key, own))
        ]

    def _wrote(self, answers: Answers) -> bool:
        """Whether a file is this student's own, if perhaps under a mistyped ID."""
        is_namesake = bool(answers.name) and answers.name == self.progress.name
        return is_namesake or not answers.id or self._is_signed_in(answers.id)

    def resume(self, answers: Answers, replacing: bool = False) -> None:
        """Take up a downloaded file, with its student's numbers."""
        now = self.progress
        self._sign_in(answers.id or now.student_id, self._wrote(answers))
        now.name = answers.name or now.name
        for title, given in answers.lessons.items():  # Also of lessons that are not open yet.
            for key, answer in given.items():
                if replacing or key not in now.answers.get(title, {}):
                    now.work.keep(title, key, answer)

    def load(self, text: str) -> str:
        """Add a lesson file, in place of an earlier one with its title. Returns its key."""
        lesson = parse_lesson(text)
        if lesson.title in (self.lessons[name].title for name in BUILT_IN):
            raise InputError("A built-in lesson has this title. Give yours another, after “#”.")
        if lesson.title in (each.title for each in self.shelf.lessons.values()):
            raise InputError("A lesson with this title is served here. Give yours another.")
        self.remarks = rehearse(lesson)
        try:
            check_format_line(text)
        except InputError as error:  # Whoever opens the file can read it anyway.
            self.remarks.append(str(error))
        key = f"file {lesson.title}"
        others = [item for item in self.progress.files.items() if item[0] != key]
        self.progress.files = dict([*others, (key, text)][-MAX_OPEN_FILES:])
        self.lessons[key] = lesson
        return key
