"""Schedules, racing along one path."""

from typing import cast

import streamlit as st

from ..common.widgets.axes import axes_menu
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools
from .settings import KINDS, SchedulesScene, entries_of

lab = Lab("schedules")
_RUNS = ["entropy", "steps", "solver", "guess", "cap"]
# By view: the settings in the toolbar, and those that fold away.
_CONTROLS = {
    "race": ([], ["details", *_RUNS, "axes"]),
    "work": (["gap"], _RUNS),
    "twins": (["cap", "moved"], [*_RUNS[:-1], "axes"]),
    "projections": (["temperature"], []),
    "fan": (["entropy"], ["axes"]),
    "rivals": (["gap"], ["rivals", *_RUNS[1:]]),
    "ends": ([], []),
}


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


def settings(names: list[str]) -> None:
    for name in names:
        if name == "axes":
            axes_menu(lab)
        else:
            lab.control(name)


def page() -> None:
    scene = cast(SchedulesScene, lab.scene)
    shown, folded = _CONTROLS[scene.view]
    with lab.toolbar():
        lab.control("view", width=190)
        if scene.view in ("race", "work", "twins", "rivals"):
            lab.control("schedules", width="stretch")
        if scene.view in ("race", "work", "rivals"):
            lab.fold("Add", "add", kinds)
        for name in shown:
            lab.control(name, width="content" if name in ("moved", "entropy") else 130)
        if folded:
            lab.fold("Settings", "tune", lambda: settings(folded))
    lab.stage(graph_tools)
