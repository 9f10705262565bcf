"""Many answers files as one row for each student, in the forms that learning platforms import."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from maxent_core.errors import counted

from ..common.runtime.jobs import csv_text
from .answers import Answers
from .handed_in import HandedIn
from .lesson import Beat, Lesson
from .marks import Mark, Marker, unknown_beats
from .threads import in_threads
from .variants import bare_id, normal_id

Platform = Literal["moodle", "canvas"]
Place = tuple[str, str]  # the titles of a lesson and a beat

NO_ID = "no ID"  # Moodle would give a row with an empty ID to the student above it.
_POSSIBLE = "Points Possible"  # Canvas takes any row with this in its name for its own.
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")  # A database refuses a name with a NUL.
_AT_ONCE = 2  # files, each of which may wait for a worker
_DETAILS = ("student", "file", "lesson", "beat", "right", "remark", "id", "points", "numbers")


@dataclass(frozen=True)
class Paper:
    """One readable file, marked."""

    file: str
    answers: Answers
    marks: dict[Place, Mark]


@dataclass
class Student:
    papers: list[Paper]  # the latest last
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        names = (
            " ".join(_CONTROL.sub(" ", paper.answers.name).split())
            for paper in reversed(self.papers)
        )
        return next(filter(None, names), "")

    @property
    def id(self) -> str:
        return bare_id(self.papers[-1].answers.id)

    @property
    def marks(self) -> dict[Place, Mark]:
        """For each beat, the latest file that answers it counts."""
        found = dict(self.papers[0].marks)
        for paper in self.papers[1:]:
            found |= {place: mark for place, mark in paper.marks.items() if mark.is_answered}
        return found

    @property
    def total(self) -> float:
        return math.fsum(mark.points or 0 for mark in self.marks.values())


@dataclass(frozen=True)
class Gradebook:
    lessons: Sequence[Lesson]
    students: Sequence[Student]
    unreadable: Sequence[tuple[str, str]]  # each file, and why
    other_lessons: Sequence[str]  # that are answered too, such as last week's

    def problems(self) -> list[str]:
        """All that the lecturer should look at before importing."""
        found = [f"{file} is not readable. {fault}" for file, fault in self.unreadable]
        if self.other_lessons:
            found.append(_not_here(self.other_lessons))
        for student in self.students:
            who = f"{student.name or 'No name'} ({student.id or NO_ID})"
            found += [f"{who}: {note}" for note in student.notes]
        return found

    def csv(self, platform: Platform = "moodle") -> str:
        """Canvas finds columns by their place, and its “ID” is its own, not the student's.

        It writes a column to any assignment of that name, such as last week's “Total”.
        """
        titles = [lesson.title for lesson in self.lessons if lesson.points]
        total = f"{' + '.join(titles)}: Total" if platform == "canvas" else "Total"
        students, questions = (
            self.students,
            self._questions(platform == "canvas" or len(titles) > 1),
        )
        marks = [student.marks for student in students]
        points: dict[str, list[Any]] = {
            heading: [beat.points, *(given[place].points for given in marks)]
            for heading, (place, beat) in questions.items()
        }
        possible = math.fsum(lesson.points for lesson in self.lessons)
        points[total] = [possible, *(student.total for student in students)]
        points = {heading: list(map(_tidy, column)) for heading, column in points.items()}
        names = [student.name or student.papers[-1].file for student in students]
        if platform == "canvas":
            ids = ["", *(student.id for student in students)]
            names = [name.replace(_POSSIBLE, _POSSIBLE.lower()) for name in names]
            who = {"Student": [_POSSIBLE, *names], "ID": [], "SIS User ID": ids}
            return csv_text(who | {"SIS Login ID": ids, "Section": []} | points)
        who = {"Student": names, "ID": [student.id or NO_ID for student in students]}
        notes = {"Notes": [" ".join(student.notes) for student in students]}
        return csv_text(who | {heading: column[1:] for heading, column in points.items()} | notes)

    def _questions(self, with_titles: bool) -> dict[str, tuple[Place, Beat]]:
        """By heading. Canvas would read a number in round brackets as an assignment's ID."""
        return {
            f"{f'{lesson.title}: ' if with_titles else ''}{beat.title} [{beat.points:g}]": (
                (lesson.title, beat.title),
                beat,
            )
            for lesson in self.lessons
            for beat in lesson.beats
            if beat.points
        }

    def details(self) -> str:
        """A row for each file and beat, whether or not it counted, and one for a file with none."""
        rows: list[tuple[Any, ...]] = []
        for paper in (paper for student in self.students for paper in student.papers):
            name, file, id_ = paper.answers.name, paper.file, paper.answers.id
            rows += [
                (name, file, *place, _right(m), m.remark, id_, _tidy(m.points), m.beat.numbers)
                for place, m in paper.marks.items()
            ] or [(name, file, "", "", None, "Nothing to mark.", id_, None, "")]
        rows += [("", file, "", "", None, fault, "", None, "") for file, fault in self.unreadable]
        return csv_text({name: [row[k] for row in rows] for k, name in enumerate(_DETAILS)})


def _right(mark: Mark) -> int | None:
    return None if mark.points is None else int(bool(mark.right))


def _tidy(points: float | None) -> float | None:
    return points if points is None else int(points) if points % 1 == 0 else round(points, 6)


def answered(lessons: Sequence[Lesson], files: Sequence[HandedIn]) -> list[Lesson]:
    titles = {title for _, read in files if isinstance(read, Answers) for title in read.lessons}
    return [lesson for lesson in lessons if lesson.title in titles]


def gradebook(
    lessons: Sequence[Lesson], files: Sequence[HandedIn], known: Sequence[Lesson] = ()
) -> Gradebook:
    """Marks `lessons`. Answers to those that are only `known` are passed over without a note."""
    marker = Marker()

    def paper(file: str, answers: Answers) -> Paper:
        marks = {(x.title, m.beat.title): m for x in lessons for m in marker.marks(x, answers)}
        return Paper(file, answers, marks)

    readable = [partial(paper, file, x) for file, x in files if isinstance(x, Answers)]
    papers = list(in_threads("Checking the answers", readable, _AT_ONCE))
    students = sorted(_students(papers), key=lambda x: (x.name.casefold(), x.id))
    titles = {lesson.title for lesson in (*known, *lessons)}
    others = {title: 0 for x in papers for title in x.answers.lessons if title not in titles}
    for student in students:
        student.notes += _notes(student, lessons)
    _note_namesakes(students)
    unreadable = [(file, x) for file, x in files if isinstance(x, str)]
    return Gradebook(lessons, students, unreadable, list(others))


def _not_here(titles: Sequence[str]) -> str:
    listed = ", ".join(f"“{title[:200]}”" for title in titles[:5])
    more = f" and {len(titles) - 5} more" if titles[5:] else ""
    return f"Not marked, for want of a lesson file that has them: answers to {listed}{more}."


def _words(name: str) -> frozenset[str]:
    """Whatever their order, case and accents."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return frozenset(
        re.findall(r"\w+", "".join(x for x in letters if not unicodedata.combining(x)))
    )


def _students(papers: Sequence[Paper]) -> list[Student]:
    """One ID is one student, unless the names disagree: a mistyped ID must cost no one else."""
    groups: dict[object, list[Student]] = defaultdict(list)
    for paper in sorted(papers, key=_age):
        words = _words(paper.answers.name)
        group = groups[normal_id(paper.answers.id) or words or id(paper)]
        for student in group:
            if words <= (others := _words(student.name)) or others <= words:
                student.papers.append(paper)
                break
        else:
            group.append(Student([paper]))
    for group in groups.values():
        for student in group if group[1:] else ():
            names = ", ".join(other.name for other in group if other is not student)
            student.notes.append(f"Duplicate ID, also given by {names}. Each has a row.")
    return [student for group in groups.values() for student in group]


def _age(paper: Paper) -> tuple[float, str]:
    saved = paper.answers.saved
    return saved.timestamp() if saved and saved.tzinfo else -math.inf, paper.file


def _notes(student: Student, lessons: Sequence[Lesson]) -> Iterator[str]:
    papers, marks = student.papers, student.marks.values()
    if papers[1:]:
        files = ", ".join(f"{x.file}: {_tidy(Student([x]).total)}" for x in papers)
        yield (
            f"Duplicate: {counted(len(papers), 'file')}, oldest first, with points ({files}). "
            "For each question, the last to answer counts."
        )
    if not student.id:
        yield f"{papers[-1].file} has no ID."
    undecided = defaultdict(list)
    for mark in marks:
        if mark.points is None:
            undecided[mark.remark].append(mark.beat.title)
    for remark, titles in undecided.items():
        yield f"“{'”, “'.join(titles)}” {'are' if titles[1:] else 'is'} not marked. {remark}"
    if strange := {title: 0 for x in papers for title in unknown_beats(lessons, x.answers)}:
        yield _not_here(list(strange))
    elif lessons and not any(mark.is_answered for mark in marks):
        yield f"{papers[-1].file} answers nothing that is being marked."


def _note_namesakes(students: Sequence[Student]) -> None:
    by_name = defaultdict(list)
    for student in students:
        by_name[_words(student.name)].append(student)
    for words, group in by_name.items():
        for student in group if words and group[1:] else ():
            ids = ", ".join(other.id or NO_ID for other in group if other is not student)
            student.notes.append(f"Duplicate name, also with {ids}. Each has a row.")
