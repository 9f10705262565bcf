"""A noisy picture, cleaned as the temperature falls."""

import streamlit as st

from ..common.widgets.lab import Lab
from ..common.widgets.opening import opener
from ..common.widgets.tools import tool
from .picture import blank

_SIDES = (8, 16, 24, 32, 40, 64)

lab = Lab("images")


def new_picture(lab: Lab) -> None:
    def start(side: int) -> None:
        lab.change(lambda scene: scene.replace(pixels=blank(side)))
        lab.close("New")

    st.caption("A blank picture of this size. Undo brings back the present one.")
    with st.container(horizontal=True, gap="xsmall"):
        for side in _SIDES:
            st.button(f"{side}×{side}", on_click=start, args=(side,))


def tools(lab: Lab) -> None:
    tool(lab, "New", "note_add", new_picture)
    tool(lab, "Open", "folder_open", opener)


def settings() -> None:
    for name in "noise", "smoothing", "seed":
        lab.control(name)


def other_noise() -> None:
    lab.change(lambda scene: scene.replace(seed=(scene.seed + 1) % 10**9))


def page() -> None:
    with lab.toolbar():
        lab.control("labels")
        st.button("Other noise", icon=":material/casino:", on_click=other_noise)
        lab.fold("Settings", "tune", settings)
    lab.stage(tools)
