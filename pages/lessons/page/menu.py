"""The lessons' first screen: choose a lesson, hand in answers, open a lesson file, or mark."""

from html import escape

import streamlit as st

from maxent_core.errors import InputError, check_limit
from maxent_core.formats.text import decode
from maxent_core.progress import watching

from ...common.runtime.assets import asset
from ...common.runtime.jobs import csv_text
from ...common.runtime.workspace import token
from ...common.scene.scene import Scene
from ...common.widgets.controls import bound
from ...common.widgets.download import download_button
from .. import answers
from ..answers import Answers, Mark
from ..course import Course
from ..lesson import Lesson
from .commands import course as current_course
from .commands import do
from .markup import button, inline, tag

_SIGNS = {True: "✓", False: "✗", None: "–"}
_KINDS = {True: "right", False: "wrong", None: "open"}

Handed = dict[tuple[str, str], Answers | str]  # by file name and text: its answers, or its fault


def menu(course: Course) -> None:
    handed: Handed = st.session_state.setdefault("handed-in", {})
    with st.container(key="lesson-menu"):
        if handed:
            _marking(course, handed)
        else:
            cards = [_card(course, name, lesson) for name, lesson in course.lessons.items()]
            st.html(tag("div", *cards, kind="lessons"))
    # A new key empties an uploader, so that the same file can be opened again.
    key = st.session_state.setdefault("lesson-uploads", token())
    mine, marking, writing = st.columns(3, gap="medium")
    with mine, st.container(horizontal=True, vertical_alignment="bottom"):
        name = course.progress.name
        typed = bound("student", name, lambda text: do(_rename, text))
        st.text_input("Your name", name, max_chars=answers.MAX_NAME_CHARACTERS, **typed)
        download_button("My answers", "maxent_answers.json", _answers_file)
        st.caption("Your work is kept on this device. Download it to hand in or to take elsewhere.")
    marking.file_uploader(
        "Open answers files, to mark or to go on",
        accept_multiple_files=True,
        key=f"answers-{key}",
        on_change=do,
        args=(_hand_in, f"answers-{key}"),
    )
    with writing:
        upload = f"lesson-{key}"
        st.file_uploader("Open a lesson file", key=upload, on_change=do, args=(_load, upload))
        example = asset("lessons/example.md")
        download_button(
            "An example to write from", "my_lesson.md", lambda: example, type="tertiary"
        )


def _answers_file() -> bytes:
    now = current_course().progress
    return answers.encode_answers(now.name, now.answers)


def _rename(course: Course, name: str) -> None:
    course.progress.name = name


def _load(course: Course, key: str) -> None:
    upload, st.session_state["lesson-uploads"] = st.session_state[key], token()
    if upload:
        bar = st.empty()

        def watcher(task: str, done: float) -> None:
            bar.progress(min(max(done, 0.0), 1.0), task.capitalize())

        with watching(watcher):
            lesson = course.load(decode(upload.getvalue()))
        bar.empty()
        if not st.session_state["handed-in"]:
            course.go(lesson)


def _hand_in(_: Course, key: str) -> None:
    uploads, st.session_state["lesson-uploads"] = st.session_state[key], token()
    handed: Handed = st.session_state["handed-in"]
    check_limit("Answers files", len(handed) + len(uploads), answers.MAX_FILES, "Mark in batches.")
    size = sum(len(text) for _, text in handed) + sum(upload.size for upload in uploads)
    check_limit("Bytes of answers", size, answers.MAX_BATCH_BYTES, "Mark in batches.")
    for upload in uploads:
        text = ""
        try:
            text = decode(upload.getvalue())
            handed[upload.name, text] = answers.parse_answers(text)
        except InputError as error:
            handed[upload.name, text] = str(error)


def _card(course: Course, name: str, lesson: Lesson) -> str:
    given, rows = course.answers(lesson), []
    for index, beat in enumerate(lesson.beats):
        right = answers.mark(beat, given.get(beat.title)).right
        right = right if beat.checks or right is None else True  # A prediction counts as done.
        sign = tag("b", str(index + 1) if right is None else _SIGNS[right], kind=_KINDS[right])
        rows.append(tag("li", button(f"go {index} {name}", sign, tag("span", inline(beat.title)))))
    first = next((i for i, beat in enumerate(lesson.beats) if beat.title not in given), 0)
    start = button(f"go {first} {name}", "Continue" if first else "Start", kind="start")
    heading = tag("h2", escape(lesson.title)) + tag("p", inline(lesson.summary))
    return tag("section", heading, tag("ol", *rows), start, aria_label=lesson.title)


def _marking(course: Course, handed: Handed) -> None:
    files = [(file, given) for (file, _), given in handed.items() if isinstance(given, Answers)]
    faults = [f"{file}: {fault}" for (file, _), fault in handed.items() if isinstance(fault, str)]
    lessons = [x for x in course.lessons.values() if any(x.title in a.lessons for _, a in files)]
    constructions: list[Scene] = []
    rows, records, bar = [], [], st.empty()
    for index, (file, given) in enumerate(files):
        bar.progress(index / len(files), "Checking the answers")
        cells = [tag("th", escape(given.name or "No name"), tag("small", escape(file)))]
        for lesson in lessons:
            marks = answers.marks(lesson, given)
            score = tag("strong", f"{sum(bool(m.right) for m in marks)} / {len(marks)}")
            cells.append(tag("td", score, *(_sign(mark, constructions) for mark in marks)))
            records += [
                (given.name, file, lesson.title, m.beat.title, _points(m), m.remark) for m in marks
            ]
        rows.append(tag("tr", *cells))
        if strange := answers.unmarked(course.lessons.values(), given):
            listed = "”, “".join(title[:200] for title in strange[:3])
            faults.append(f"{file}: “{listed}” is not marked. Open the lesson file that has it.")
    bar.empty()
    st.session_state.constructions = constructions
    head = tag("tr", tag("th", "Student"), *(tag("th", escape(x.title)) for x in lessons))
    remarks = [tag("p", escape(fault), kind="verdict") for fault in faults]
    table = tag("table", tag("thead", head), tag("tbody", *rows)) * bool(files)
    st.html(tag("div", tag("h2", "Answers, checked afresh"), *remarks, table, kind="marking"))
    columns = ("student", "file", "lesson", "beat", "right", "remark")
    sheet = csv_text(dict(zip(columns, zip(*records, strict=True), strict=False)))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Close", on_click=handed.clear)
        download_button("Marks as CSV", "marks.csv", lambda: sheet, disabled=not sheet)
        if len(files) == 1:
            st.button("Go on from these answers", on_click=do, args=(_resume, files[0][1]))
        st.caption("A framed mark is a challenge: press it to see the student’s construction.")


def _points(mark: Mark) -> int | None:
    """A construction that could not be decided is left for the marker."""
    return None if mark.right is None and mark.scene else int(bool(mark.right))


def _resume(course: Course, given: Answers) -> None:
    course.resume(given)
    st.session_state["handed-in"].clear()


def _sign(mark: Mark, constructions: list[Scene]) -> str:
    words = f"{mark.beat.title}: {mark.remark}"
    sign, kind = _SIGNS[mark.right], _KINDS[mark.right]
    if not mark.scene:
        return tag("span", sign, kind=kind, title=words)
    constructions.append(mark.scene)
    return button(f"inspect {len(constructions) - 1}", sign, kind=kind, title=words)
