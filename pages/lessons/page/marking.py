"""Answers files that were handed in, as a table of marks and a gradebook."""

import os
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from maxent_core.errors import counted

from ...common.runtime.hosting import LOOPBACK, REPLICA_VARIABLE
from ...common.scene.scene import Scene
from ...common.widgets.download import download_button
from ...common.widgets.waiting import progress
from ..answers import Answers
from ..course import Course
from ..gradebook import NO_ID, Gradebook, Student, answered, gradebook
from ..handed_in import HandedIn, Inbox
from ..lesson import Lesson
from ..marks import Mark
from ..markup import SIGNS, TONES, button, tag
from .commands import apply

MAX_FILES = 1_000
MAX_BYTES = 20_000_000


def _inbox() -> Inbox:
    inbox: Inbox = st.session_state.setdefault("handed-in", Inbox(MAX_FILES, MAX_BYTES))
    return inbox


def handed_in() -> list[HandedIn]:
    return _inbox().files


def only_file() -> Answers | None:
    """One readable file is most often a student's own, brought from another device."""
    readable = [given for _, given in handed_in() if isinstance(given, Answers)]
    return readable[0] if len(readable) == 1 else None


def hand_in(uploads: Sequence[UploadedFile]) -> None:
    """All of them or, past a limit, none. A file that is opened twice counts once."""
    inbox, seen = _inbox().copy(), st.session_state.get("uploads-seen", set())
    new = {(upload.name, upload.getvalue()): None for upload in uploads}
    for name, data in new:
        if (name, hash(data)) not in seen:
            inbox.add_upload(name, data)
    seen = seen | {(name, hash(data)) for name, data in new}
    st.session_state.update({"handed-in": inbox, "uploads-seen": seen})


def _close() -> None:
    for key in "handed-in", "uploads-seen", "marks-wanted":
        st.session_state.pop(key, None)


def shown_copies() -> set[str]:
    """The titles of this server's lessons whose file the visitor has shown that they have."""
    titles: set[str] = st.session_state.setdefault("shown-copies", set())
    return titles


def _may_mark(course: Course, name: str) -> bool:
    """Marks give the answers away, so they are for those who can read the lesson's file anyway."""
    is_shared = st.get_option("server.address") not in LOOPBACK or os.environ.get(REPLICA_VARIABLE)
    is_own = not is_shared and name not in course.shelf.lessons
    return is_own or name in course.progress.files or course.lessons[name].title in shown_copies()


def marking(course: Course) -> None:
    files, known = handed_in(), list(course.lessons.values())
    own = only_file()
    wanted = not own or st.session_state.get("marks-wanted")
    allowed = {x.title for name, x in course.lessons.items() if _may_mark(course, name)}
    lessons, held = [], []
    for lesson in answered(known, files):
        # A question that is held back stays, worth nothing, so that its answer is no stray.
        open_beats = [replace(x, points=0, choices=[]) if x.question else x for x in lesson.beats]
        if open_beats != lesson.beats and not (wanted and lesson.title in allowed):
            held.append(lesson.title)
            lesson = replace(lesson, beats=open_beats)
        lessons.append(lesson)
    marked = [lesson for lesson in lessons if any(b.points or b.choices for b in lesson.beats)]
    if own:  # A student would take a part of their score for the whole.
        marked = [lesson for lesson in marked if lesson.title not in held]
    with progress("progress-of-marking"):
        book = gradebook(marked, files, known)
    remarks = [_why_held(title, title in allowed) for title in held]
    remarks += (replace(book, students=[]) if held and not marked else book).problems()
    differing = course.differences(own) if own else []
    if differing:
        listed = "”, “".join(differing)
        remarks.insert(0, f"This device has other answers to “{listed}”. Going on replaces them.")
    table = _table(book) if book.students and marked else ""
    heading = tag("h2", "Answers, checked afresh" if table else "Saved answers")
    contents = _contents(own) if own else ""
    st.html(tag("div", heading, contents, _remarks(remarks), table, kind="marking"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Close", on_click=_close)
        if own:
            resuming = (_resume, own, True)
            st.button("Go on from these answers", type="primary", on_click=apply, args=resuming)
        if differing:
            st.button("Add only what is missing", on_click=apply, args=(_resume, own, False))
        if allowed.intersection(held):
            wish = {"marks-wanted": True}
            st.button("Mark the questions", on_click=st.session_state.update, args=(wish,))
        # A total that leaves some questions out must not reach a gradebook.
        off = bool(held) or not any(lesson.points for lesson in marked)
        download_button("Moodle gradebook", "grades.csv", book.csv, disabled=off)
        download_button("Canvas gradebook", "grades.csv", lambda: book.csv("canvas"), disabled=off)
        download_button("Marks as CSV", "marks.csv", book.details, disabled=not marked)
        if st.session_state.get("constructions"):
            st.caption("Press a framed mark to see the student’s construction.")


def _contents(given: Answers) -> str:
    count = sum(bool(answer) for lesson in given.lessons.values() for answer in lesson.values())
    whose = f"{given.name or 'No name'} ({given.id or NO_ID})"
    return tag("p", escape(f"{whose}: {counted(count, 'answer')}."))


def _why_held(title: str, is_allowed: bool) -> str:
    if is_allowed:
        return f"The questions of “{title}” are not marked until you ask: that shows their answers."
    return (
        f"The questions of “{title}” are marked only for whoever has its file. Open that here, or "
        "use the command maxent-lab mark."
    )


def _remarks(remarks: Sequence[str]) -> str:
    lines = "".join(tag("p", escape(remark), kind="verdict") for remark in remarks)
    # Alone in the grid, a box that scrolls is squeezed to nothing by a long table.
    return tag("div", tag("div", lines, kind="remarks", tabindex="0")) if lines else ""


def _table(book: Gradebook) -> str:
    constructions: list[Scene] = []
    rows = [_row(student, book.lessons, constructions) for student in book.students]
    st.session_state.constructions = constructions
    head = tag("tr", tag("th", "Student"), *(tag("th", escape(x.title)) for x in book.lessons))
    return tag("table", tag("thead", head), tag("tbody", *rows))


def _row(student: Student, lessons: Sequence[Lesson], constructions: list[Scene]) -> str:
    small = f"{student.id or NO_ID} · {student.papers[-1].file}"
    cells = [tag("th", escape(student.name or "No name"), tag("small", escape(small)))]
    for lesson in lessons:
        marks = [mark for (title, _), mark in student.marks.items() if title == lesson.title]
        if lesson.points:
            score = f"{sum(mark.points or 0 for mark in marks):g} / {lesson.points:g}"
        else:
            score = f"{sum(bool(mark.right) for mark in marks)} / {len(marks)}"
        cells.append(tag("td", tag("strong", score), *(_sign(m, constructions) for m in marks)))
    return tag("tr", *cells)


def _resume(course: Course, given: Answers, replacing: bool) -> None:
    course.resume(given, replacing)
    _close()


def _sign(mark: Mark, constructions: list[Scene]) -> str:
    words = f"{mark.beat.title}: {mark.remark}"
    sign, kind = "?" if mark.points is None else SIGNS[mark.right], TONES[mark.right]
    if not mark.scene:
        return tag("span", sign, kind=kind, title=words)
    constructions.append(mark.scene)
    return button(f"inspect {len(constructions) - 1}", sign, kind=kind, title=words)
