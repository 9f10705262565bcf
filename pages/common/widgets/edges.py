"""The Edges tool: the drawing as text to type, and as files to download."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from msgspec.structs import replace

import maxent_core as mx

from ..runtime.files import uai_text
from ..runtime.solving import ask
from ..scene.drawing import Drawing
from ..scene.edge_list import format_edge_list, parse_edge_list
from ..scene.graphs import to_graph
from ..scene.scene import Mode
from .controls import bound
from .download import download_button
from .lab import Lab

_MEANINGS = {"weights": "Plain weights θ", "ising": "Ising model", "maxcut": "Max-cut"}
_EXAMPLES = {
    "weights": "`a: 1`, `a b: -2`, `a b c: 0.5`  \n"
    "States: `a: 3 states`, `a: [0 1 0.5]`, `a: fixed 2`  \n"
    "Edges: `a b: potts 1`, `a b: must differ`, `a b: [0 1; 2 x]`",
    "targets": "`a b: 0.8`",
}


def redraw(lab: Lab, make: Callable[[Drawing], Drawing]) -> None:
    """Replace the drawing by `make(drawing)`. Undo in the editor brings the old one back."""
    lab.change(lambda scene: scene.replace(drawing=make(scene.drawing)))


def edges_box(lab: Lab) -> None:
    drawing, mode = lab.scene.drawing, lab.scene.mode
    if mode == "weights":
        _meaning_menu(lab)

    def on_change(text: str) -> None:
        lab.errand(lambda: redraw(lab, lambda before: ask(parse_edge_list, text, before, mode)))

    listing = format_edge_list(drawing, mode)
    binding = bound(f"{lab.page}-edge-list", listing, on_change)
    label = f"One node or edge a line: {_EXAMPLES.get(mode, '`a b`')}"
    st.text_area(
        "The variables and the pairs that interact. The file holds their tables."
        if drawing.file
        else label,
        listing,
        height=240,
        disabled=bool(drawing.file),
        persist_state="session",
        **binding,
    )

    def typed() -> Drawing:
        """The drawing, unless the text in the box was refused and so describes another."""
        now = lab.scene.drawing
        if (text := st.session_state.get(binding["key"], listing)) != listing:
            ask(parse_edge_list, text, now, mode)
        return now

    with st.container(horizontal=True, gap="xsmall"):
        # Pressing it takes the focus from the text, which is what applies the text.
        st.button("Apply")
        download_button(
            "GraphML",
            "graph.graphml",
            lambda: _graphml(typed(), mode),
            disabled=bool(drawing.file),
        )
        if mode == "weights":
            download_button("UAI", "model.uai", lambda: ask(uai_text, typed()))


def _graphml(drawing: Drawing, mode: Mode) -> str:
    if mode == "weights" and not drawing.is_plain:
        raise mx.InputError(
            "GraphML holds one weight for each node and edge, and would lose this drawing's "
            "states, tables, rules and fixed nodes. Download UAI, or save the scene under Share."
        )
    return mx.format_graphml(to_graph(drawing))


def _meaning_menu(lab: Lab) -> None:
    def on_change(meaning: Any) -> None:
        redraw(lab, lambda before: replace(before, meaning=meaning))

    drawing = lab.scene.drawing
    st.segmented_control(
        "Read the numbers as",
        list(_MEANINGS),
        format_func=_MEANINGS.__getitem__,
        default=drawing.meaning,
        required=True,
        disabled=bool(drawing.file),
        help="Plain weights multiply 0/1 variables. An Ising model has fields and couplings "
        "on ±1 spins. Max-cut earns an edge's weight when its ends differ.",
        **bound("meaning", drawing.meaning, on_change),
    )
