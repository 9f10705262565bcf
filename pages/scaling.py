"""Matrix scaling and Gurvits' bound."""

from contextlib import suppress
from typing import get_args

import streamlit as st

import maxent_core as mx
from pages.scene.drawing import Drawing
from pages.views.scaling import ScalingScene
from pages.views.scaling.matrix import (
    MAX_GENERATED_ROWS,
    Kind,
    drawing_of,
    format_matrix,
    generate,
    matrix_of,
    parse_entries,
)
from pages.widgets.controls import bound
from pages.widgets.lab import Lab
from pages.widgets.opening import opener
from pages.widgets.tools import generator, redraw, tool

MOST_ROWS_LISTED = 50


def generated(kind: Kind, size: int, seed: int) -> Drawing:
    return drawing_of(generate(kind, size, seed), name=f"{kind} matrix")


def typed(lab: Lab) -> None:
    text = ""
    with suppress(mx.InputError):
        if len(lab.scene.drawing.nodes) <= 2 * MOST_ROWS_LISTED:
            text = format_matrix(matrix_of(lab.scene.drawing).entries)

    def applied(text: str, before: Drawing) -> Drawing:
        drawing = drawing_of(parse_entries(text), before)
        st.session_state[f"{lab.slot}-fold-Matrix"] = False  # It would cover the result.
        return drawing

    def on_change(text: str) -> None:
        redraw(lab, lambda before: applied(text, before))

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
    generator(lab, "Rows", (1, MAX_GENERATED_ROWS, 4), get_args(Kind), generated)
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
