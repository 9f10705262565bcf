"""Schedules, racing along one path."""

from contextlib import suppress

import streamlit as st

from maxent_core import InputError

from ..common.models.drawn import model_of
from ..common.models.space import axis_choices
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools
from .settings import KINDS, SchedulesScene, entries_of

lab = Lab("schedules")
IN_THE_TOOLBAR = {"race": ["entropy"], "work": ["gap"], "twins": ["cap", "moved"]}


def add(text: str) -> None:
    def longer(scene: SchedulesScene) -> SchedulesScene:
        scene = scene.replace(schedules=f"{scene.schedules.rstrip('; ')}; {text}".lstrip("; "))
        entries_of(scene)  # A seventh is refused, and the race stays on show.
        return scene

    lab.change(longer)


def kinds() -> None:
    for kind, texts in KINDS.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(kind, width=80)
            for text in texts:
                st.button(text, on_click=add, args=(text,), width=160)


def settings(view: str) -> None:
    names = [] if view == "fan" else ["entropy", "steps", "solver", "guess", "cap"]
    for name in names:
        if name not in IN_THE_TOOLBAR[view]:
            lab.control(name)
    with suppress(InputError):
        drawing, picked = lab.scene.drawing, getattr(lab.scene, "axes")  # noqa: B009
        lab.control("axes", options=axis_choices(drawing, model_of(drawing), picked))


def page() -> None:
    view = getattr(lab.scene, "view")  # noqa: B009
    with lab.toolbar():
        lab.control("view")
        if view != "fan":
            lab.control("schedules", width="stretch")
        if view in ("race", "work"):
            lab.fold("Add", "add", kinds)
        for name in IN_THE_TOOLBAR.get(view, ["entropy"]):
            lab.control(name, width=130 if name in ("gap", "cap") else "content")
        lab.fold("Settings", "tune", lambda: settings(view))
    lab.stage(graph_tools)
