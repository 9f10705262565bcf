"""How clicks, clicker keys and the address move the visitor through the lessons."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.shell.assets import asset
from pages.teaching.course import BUILT_IN, Course

from .session import noticing, session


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
    return st.components.v2.component("lesson_commands", js=asset("lessons/commands.js"))


def listen() -> None:
    state = st.session_state

    def on_commands() -> None:
        for sender, count, command in state["lesson-commands"].get("commands") or ():
            if sender == session().id and count > state["commands-heard"]:
                state["commands-heard"] = count
                do(_obey, command)

    with st.container(key="lesson-unseen"):
        st.html(f"<style>{asset('css/lessons.css')}</style>")
        data = {"session": session().id, "heard": state.setdefault("commands-heard", 0)}
        _listener()(key="lesson-commands", data=data, on_commands_change=on_commands)


def place_of(course: Course) -> dict[str, str]:
    """The address's parameters. A lesson from a file has none, since only this tab has it."""
    now = course.progress
    return {"lesson": now.lesson, "beat": str(now.beat + 1)} if now.lesson in BUILT_IN else {}


def follow_address() -> None:
    """Go to the beat in the address if it is new, and otherwise keep the address in step."""
    state, workspace = st.session_state, session().workspace
    asked = {key: st.query_params[key] for key in ("lesson", "beat") if key in st.query_params}
    written, known = state.get("lesson-address", ({}, None))
    if known is not workspace:  # The tab's work has come back. The link still goes on top of it.
        asked, written = state.setdefault("lesson-link", asked), {}
    state["lesson-address"] = asked, workspace
    if asked.get("lesson") and asked not in (written, place_of(course())):
        beat = asked.get("beat", "1")[:6]
        do(Course.go, asked["lesson"], int(beat) - 1 if beat.isdecimal() else -1)
        st.rerun()  # So that the tab keeps the new place.
    place = place_of(course())
    state["lesson-address"] = place, workspace
    if place != st.query_params.to_dict():
        st.query_params.from_dict(place)
