"""The lessons' first screen: choose a lesson, hand in answers, open a lesson file, or mark."""

from functools import partial
from typing import Any

import streamlit as st

from maxent_core.errors import InputError
from maxent_core.formats.text import decode

from ...common.runtime.assets import asset
from ...common.runtime.workspace import token
from ...common.widgets.controls import bound
from ...common.widgets.download import download_button
from ...common.widgets.session import Notice, session
from .. import answers
from ..course import Course
from ..outline import cards, faults, welcome
from ..reading import parse_lesson
from .commands import apply, current_course, show
from .marking import hand_in, handed_in, marking, shown_copies


def menu(course: Course) -> None:
    now = course.progress
    # A lecturer's own cards would push the way to hand in off the screen.
    is_set = any(lesson.points for lesson in course.shelf.lessons.values())
    above = st.container(key="lesson-student", width=560) if is_set else None
    with st.container(key="lesson-menu"):
        if handed_in():
            marking(course)
        else:
            heading = welcome(bool(course.shelf.lessons)) + faults(course)
            show(heading + cards(course), "menu")
    # A new key empties an uploader, so that the same file can be opened again.
    key = st.session_state.setdefault("lesson-uploads", token())
    *student, marker, author = st.columns([3, 3] if above else [4, 3, 3], gap="medium")
    with above or student[0], st.container(horizontal=True, vertical_alignment="bottom"):
        name, student_id = now.name, now.student_id
        typed = bound("student-id", student_id, lambda text: apply(Course.identify, text))
        st.text_input("Student ID", student_id, max_chars=answers.MAX_NAME_CHARACTERS, **typed)
        typed = bound("student", name, lambda text: apply(Course.rename, text))
        st.text_input("Your name", name, max_chars=answers.MAX_NAME_CHARACTERS, **typed)
        download_button("My answers", answers.file_name(name, student_id), _answers_file)
        st.caption("Your work is kept on this device. Download it to hand in or to take elsewhere.")
    marker.file_uploader(
        "Load saved answers, to mark or continue",
        accept_multiple_files=True,
        key=f"answers-{key}",
        on_change=apply,
        args=(lambda _: hand_in(_uploaded(f"answers-{key}")),),
    )
    with author:
        upload = f"lesson-{key}"
        st.file_uploader("Open a lesson file", key=upload, on_change=_open, args=(upload,))
        example = asset("lessons/example.md")
        download_button("Lesson template", "my_lesson.md", lambda: example, type="tertiary")


def _uploaded(key: str) -> Any:
    st.session_state["lesson-uploads"] = token()
    return st.session_state[key]


def _answers_file() -> bytes:
    now = current_course().progress
    if now.is_in_doubt:
        raise InputError("Say first who you are.")
    return answers.encode_answers(now.name, now.answers, now.student_id)


def _open(key: str) -> None:
    """Trying every beat waits for workers, so it is an errand, with progress and Cancel."""
    if upload := _uploaded(key):
        session().errands[key] = partial(apply, _load, upload.getvalue())


def _load(course: Course, data: bytes) -> None:
    text = decode(data)
    if handed_in() and (copy := parse_lesson(text)) in course.lessons.values():
        shown_copies().add(copy.title)
        return
    lesson = course.load(text)
    if course.remarks:
        session().notice = Notice(" ".join(course.remarks), alarming=True)
    if not handed_in():
        course.go(lesson)
