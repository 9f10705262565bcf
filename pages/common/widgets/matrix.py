"""A matrix as text to type or paste, in step with its drawing."""

from contextlib import suppress

import streamlit as st

import maxent_core as mx

from ..models.matrix import drawing_of, format_matrix, matrix_of, parse_entries
from ..scene.drawing import Drawing
from .controls import bound
from .edges import redraw
from .lab import Lab

MOST_ROWS_LISTED = 50


def matrix_box(lab: Lab, height: int = 200) -> None:
    text = ""
    with suppress(mx.InputError):
        if len(lab.scene.drawing.nodes) <= 2 * MOST_ROWS_LISTED:
            text = format_matrix(matrix_of(lab.scene.drawing).entries)

    def on_change(text: str) -> None:
        def applied(before: Drawing) -> Drawing:
            drawing = drawing_of(parse_entries(text), before)
            lab.close("Matrix")  # It would cover the result.
            return drawing

        redraw(lab, applied)

    st.text_area(
        "One row a line",
        text,
        help="Type numbers such as 2, 0.5, 1e-9 or 1/3, or paste cells from a spreadsheet.",
        height=height,
        persist_state="session",
        **bound(f"{lab.page}-matrix", text, on_change),
    )
    # Pressing it takes the focus from the text, which is what applies the text.
    st.button("Apply")
