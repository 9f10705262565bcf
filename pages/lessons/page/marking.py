"""Answers files that were handed in, as a table of marks."""

from collections.abc import Sequence
from html import escape

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from maxent_core.errors import InputError, check_limit
from maxent_core.formats.text import decode

from ...common.runtime.jobs import csv_text
from ...common.scene.scene import Scene
from ...common.widgets.download import download_button
from .. import answers
from ..answers import Answers
from ..marks import Mark, unmarked
from ..marks import marks as marks_of
from ..course import Course
from ..markup import SIGNS, TONES, button, tag
from .commands import apply

_COLUMNS = ("student", "file", "lesson", "beat", "right", "remark")


def handed_in() -> dict[tuple[str, str], Answers | str]:
    """By file name and text: its answers, or its fault."""
    return st.session_state.setdefault("handed-in", {})


def hand_in(uploads: Sequence[UploadedFile]) -> None:
    handed = handed_in()
    check_limit("Answers files", len(handed) + len(uploads), 300, "Mark in batches.")
    size = sum(len(text) for _, text in handed) + sum(upload.size for upload in uploads)
    check_limit("Bytes of answers", size, 20_000_000, "Mark in batches.")
    for upload in uploads:
        text = ""
        try:
            text = decode(upload.getvalue())
            handed[upload.name, text] = answers.parse_answers(text)
        except InputError as error:
            handed[upload.name, text] = str(error)


def marking(course: Course) -> None:
    handed = handed_in()
    files = [(file, given) for (file, _), given in handed.items() if isinstance(given, Answers)]
    faults = [f"{file}: {fault}" for (file, _), fault in handed.items() if isinstance(fault, str)]
    for file, given in files:
        if unknown := unmarked(course.lessons.values(), given):
            listed = "”, “".join(title[:200] for title in unknown[:3])
            faults.append(f"{file}: “{listed}” is not marked. Open the lesson file that has it.")
    table, csv = _marks(course, files) if files else ("", "")
    remarks = [tag("p", escape(fault), kind="verdict") for fault in faults]
    st.html(tag("div", tag("h2", "Answers, checked afresh"), *remarks, table, kind="marking"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Close", on_click=handed.clear)
        download_button("Marks as CSV", "marks.csv", lambda: csv, disabled=not csv)
        if len(files) == 1:
            st.button("Go on from these answers", on_click=apply, args=(_resume, files[0][1]))
        st.caption("A framed mark is a challenge: press it to see the student’s construction.")


def _marks(course: Course, files: Sequence[tuple[str, Answers]]) -> tuple[str, str]:
    """As an HTML table, and as CSV."""
    lessons = [x for x in course.lessons.values() if any(x.title in a.lessons for _, a in files)]
    constructions: list[Scene] = []
    rows, records, bar = [], [], st.empty()
    for index, (file, given) in enumerate(files):
        bar.progress(index / len(files), "Checking the answers")
        cells = [tag("th", escape(given.name or "No name"), tag("small", escape(file)))]
        for lesson in lessons:
            marks = marks_of(lesson, given)
            score = tag("strong", f"{sum(bool(m.right) for m in marks)} / {len(marks)}")
            cells.append(tag("td", score, *(_sign(mark, constructions) for mark in marks)))
            records += [
                (given.name, file, lesson.title, m.beat.title, _points(m), m.remark) for m in marks
            ]
        rows.append(tag("tr", *cells))
    bar.empty()
    st.session_state.constructions = constructions
    head = tag("tr", tag("th", "Student"), *(tag("th", escape(x.title)) for x in lessons))
    columns = dict(zip(_COLUMNS, zip(*records, strict=True), strict=False))
    return tag("table", tag("thead", head), tag("tbody", *rows)), csv_text(columns)


def _points(mark: Mark) -> int | None:
    """A construction that could not be decided is left for the marker."""
    return None if mark.right is None and mark.scene else int(bool(mark.right))


def _resume(course: Course, given: Answers) -> None:
    course.resume(given)
    handed_in().clear()


def _sign(mark: Mark, constructions: list[Scene]) -> str:
    words = f"{mark.beat.title}: {mark.remark}"
    sign, kind = SIGNS[mark.right], TONES[mark.right]
    if not mark.scene:
        return tag("span", sign, kind=kind, title=words)
    constructions.append(mark.scene)
    return button(f"inspect {len(constructions) - 1}", sign, kind=kind, title=words)
