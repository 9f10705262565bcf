"""Matrix scaling and Gurvits' bound."""

from contextlib import suppress
from typing import get_args

import streamlit as st

import maxent_core as mx
from pages.views.scaling import ScalingScene
from pages.views.scaling.matrix import (
    MAX_GENERATED_ROWS,
    Kind,
    drawing_of,
    format_matrix,
    generate,
    matrix_of,
)
from pages.widgets.controls import bound
from pages.widgets.lab import Lab
from pages.widgets.tools import opener, redraw, tool


def generator(lab: Lab) -> None:
    with st.container(horizontal=True):
        st.number_input("Rows", 1, MAX_GENERATED_ROWS, 4, key="rows", persist_state="session")
        st.number_input("Seed", 0, 10**9, key="generator-seed", persist_state="session")

    def make(kind: Kind) -> None:
        size, seed = st.session_state["rows"], st.session_state["generator-seed"]
        redraw(lab, lambda _: drawing_of(generate(kind, size, seed), name=f"{kind} matrix"))

    with st.container(horizontal=True, gap="xsmall"):
        for kind in get_args(Kind):
            st.button(kind.capitalize(), on_click=make, args=(kind,))


def typed(lab: Lab) -> None:
    text = ""
    with suppress(mx.InputError):
        if not lab.scene.drawing.file:
            text = format_matrix(matrix_of(lab.scene.drawing).entries)

    def on_change(text: str) -> None:
        redraw(lab, lambda before: drawing_of(mx.parse_matrix(text), before))

    st.text_area(
        "One row a line",
        text,
        help="Type numbers such as 2, 0.5, 1e-9 or 1/3, or paste cells from a spreadsheet.",
        height=200,
        **bound("scaling-matrix", text, on_change),
    )
    # Pressing it takes the focus from the text, which is what applies the text.
    st.button("Apply")


def tools(lab: Lab) -> None:
    tool(lab, "Generate", "casino", generator)
    tool(lab, "Matrix", "grid_on", typed)
    tool(lab, "Open", "folder_open", opener)


lab = Lab("scaling")
with lab.toolbar():
    lab.control("picture")
    scene = lab.scene
    assert isinstance(scene, ScalingScene)
    if scene.picture == "descent":
        lab.control("steps", width=150)
    elif scene.picture == "proof":
        lab.control("sparse")
lab.stage(tools)
