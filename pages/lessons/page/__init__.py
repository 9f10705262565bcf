"""Guided lessons and challenges."""

import streamlit as st

from ...common.runtime.assets import asset
from ...common.widgets.session import session
from ...common.widgets.waiting import progress
from ..course import Course
from ..fields import who_is_this
from ..links import follow
from .beat import beat_screen
from .commands import apply, current_course, listen, show
from .marking import only_file
from .menu import menu


def page() -> None:
    if current_course().progress.visit:
        apply(Course.come_back)
    _follow_address()
    with st.container(key="lesson-unseen"):
        st.html(f"<style>{asset('css/lessons.css')}</style>")
        listen(only_file())
    course = current_course()
    if course.progress.is_in_doubt:
        show(who_is_this(course), "who")
    elif course.progress.lesson:
        with progress("progress-of-lesson"):
            beat_screen(course)
    else:
        menu(course)


def _follow_address() -> None:
    """Go to the beat that the visitor arrived at. After that, the address follows the lesson."""
    state, workspace = st.session_state, session().workspace
    asked = state.setdefault("lesson-link", st.query_params.to_dict())
    # When the tab's work comes back it is a new workspace, and the link goes on top of it.
    if "lesson" not in asked or state.get("lesson-linked") is workspace:
        return
    apply(follow, asked["lesson"], asked.get("beat", ""))
    if "lesson-linked" not in state:
        st.query_params.clear()
    state["lesson-linked"] = workspace
    st.rerun()  # So that the tab keeps the new place.
