"""The row above a beat: where the visitor is, and the ways on from there."""

from contextlib import suppress
from functools import partial
from html import escape

import streamlit as st

from maxent_core.errors import InputError

from ...common.runtime.workspace import LESSON
from ...common.widgets.lab import Lab
from ...common.widgets.session import session
from ...common.widgets.share import qr_code, site
from ..course import Course, phases_of
from ..facts import Facts, written
from ..figure import names_of, revealed
from ..lesson import Beat, settings_in
from ..links import query_of
from ..markup import tag
from ..outline import beats, forward_label
from .commands import apply

_quiet_button = partial(st.button, type="tertiary")


def bar(course: Course, lab: Lab) -> None:
    now = course.progress
    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center", wrap=False):
        if now.presenting:
            st.html(beats(course), width="stretch")
            _quiet_button("Stop presenting", on_click=apply, args=(Course.present, False))
            return
        _tool("All lessons", "apps", partial(apply, Course.go))
        st.html(beats(course), width="stretch")
        if course.beat.has_figure and not course.needs_id:
            _tool("Full page", "open_in_full", partial(_open_page, lab))
        _tool("Present", "co_present", partial(apply, Course.present, True))
        lab.fold("More", "more_horiz", partial(_more, course), type="tertiary")
        at_start = not now.beat and now.phase is phases_of(course.beat)[0]
        back = partial(apply, Course.move, -1)
        st.button("Back", "lesson-back", on_click=back, disabled=at_start)
        st.button(
            forward_label(course),
            "lesson-forward",
            on_click=partial(apply, Course.move, 1),
            disabled=course.waiting,
            type="primary",
            width=84,
        )


def _tool(label: str, icon: str, on_click: partial[None]) -> None:
    _quiet_button(label, f"lesson-{icon}", icon=f":material/{icon}:", on_click=on_click)


def _open_page(lab: Lab) -> None:
    session().go(lab.scene)
    apply(Course.visit_page)


def _more(course: Course) -> None:
    with st.container(horizontal=True):
        st.button("Reset the figure", on_click=apply, args=(Course.reset,))
        st.button("Clear my predictions", on_click=apply, args=(Course.forget_predictions,))
    if course.beat.has_figure and st.toggle("Names for lesson authors"):
        with suppress(InputError):
            st.html(tag("pre", escape(_names(course.beat)), kind="names", tabindex="0"))
    elif query := query_of(course):
        address = f"{site()}/{LESSON}{query}"
        st.markdown("**Link to this beat**")
        st.code(address, language=None)
        qr_code(address, 220)


def _names(beat: Beat) -> str:
    facts, names = Facts(revealed(beat)), names_of(beat, beat.scene)
    lines = [
        f"format: {beat.version}",
        f"set: {', '.join(settings_in(beat.scene))}",
        f"show: {', '.join(names.show['panels'])}",
        f"hide: {', '.join(names.listed())}",
        *(f"{{{{{name}}}}}  {written(facts[name])[:70]}" for name in facts.names),
    ]
    return "\n".join(lines)
