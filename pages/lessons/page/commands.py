"""How clicks, clicker keys and the address move the visitor through the lessons."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import streamlit as st

from maxent_core.errors import InputError

from ...common.runtime.assets import asset
from ...common.widgets.session import Notice, noticing, session
from ..course import BUILT_IN, Course


def course() -> Course:
    return Course(session().workspace)


def do(change: Callable[..., object], *arguments: object) -> None:
    """A callback that applies `change(course, *arguments)`. An InputError becomes a notice."""
    changed = course()
    with noticing():
        change(changed, *arguments)
    changed.save()


def present(course: Course, presenting: bool) -> None:
    course.progress.presenting = presenting and bool(course.progress.lesson)


def _obey(course: Course, command: str) -> None:
    match command.split(" ", 2):
        case ["move", "1" | "-1" as by]:
            course.move(int(by))
        case ["choose", index]:
            course.choose(int(index))
        case ["go", beat, lesson]:
            course.go(lesson, int(beat))
        case ["inspect", index]:
            session().go(st.session_state.constructions[int(index)])
        case ["leave"]:
            present(course, False)


@st.cache_resource(show_spinner=False)
def _listener() -> Any:
    return st.components.v2.component("lesson_commands", js=asset("js/host/commands.js"))


@dataclass
class _Inbox:
    heard: int = 0
    lock: Lock = field(default_factory=Lock)


def _obey_new() -> bool:
    """Obey each command once, and say whether there was any.

    A newer run stops this one wherever it touches the session state, so that is all read first.
    """
    visitor, inbox = session(), st.session_state.setdefault("lesson-inbox", _Inbox())
    commands = st.session_state.get("lesson-commands", {}).get("commands") or ()
    with inbox.lock:
        new = [(n, text) for to, n, text in commands if to == visitor.id and n > inbox.heard]
        for count, command in new:
            inbox.heard = count
            changed, visitor.notice = Course(visitor.workspace), None
            try:
                _obey(changed, command)
            except InputError as error:
                visitor.notice = Notice(str(error), alarming=True)
            changed.save()
    return bool(new)


def listen() -> None:
    if _obey_new():  # Its callback was cut short.
        st.rerun()
    with st.container(key="lesson-unseen"):
        st.html(f"<style>{asset('css/lessons.css')}</style>")
        data = {"session": session().id, "heard": st.session_state["lesson-inbox"].heard}
        data["query"] = query_of(course())
        _listener()(key="lesson-commands", data=data, on_commands_change=_obey_new)


def query_of(course: Course) -> str:
    """The end of the beat's address. A lesson from a file has none, since only this tab has it."""
    now = course.progress
    return f"?lesson={now.lesson}&beat={now.beat + 1}" if now.lesson in BUILT_IN else ""


def follow_address() -> None:
    """Go to the beat that the visitor arrived at. After that, the address follows the lesson."""
    state, workspace = st.session_state, session().workspace
    asked = state.setdefault("lesson-link", st.query_params.to_dict())
    # When the tab's work comes back it is a new workspace, and the link goes on top of it.
    if "lesson" not in asked or state.get("lesson-linked") is workspace:
        return
    now, digits = course().progress, asked.get("beat", "1")[:6]
    place = asked["lesson"], int(digits) - 1 if digits.isdecimal() else -1
    if place != (now.lesson, now.beat):
        do(Course.go, *place)
    if "lesson-linked" not in state:
        st.query_params.clear()
    state["lesson-linked"] = workspace
    st.rerun()  # So that the tab keeps the new place.
