"""The Edges tool: the drawing as text to type, and as files to download."""

from collections.abc import Callable

import streamlit as st
from msgspec.structs import replace

import maxent_core as mx
from pages.scene.drawing import Drawing
from pages.scene.edge_list import format_edge_list, parse_edge_list
from pages.scene.graphs import to_graph
from pages.views.models import model_of

from .controls import bound
from .lab import Lab

_MEANINGS = {"weights": "Plain weights θ", "ising": "Ising model", "maxcut": "Max-cut"}


def redraw(lab: Lab, make: Callable[[Drawing], Drawing]) -> None:
    """Replace the drawing by `make(drawing)`. Undo in the editor brings the old one back."""
    lab.change(lambda scene: scene.but(drawing=make(scene.drawing)))


def edges_box(lab: Lab) -> None:
    drawing, mode = lab.scene.drawing, lab.scene.mode
    if mode == "weights":
        st.segmented_control(
            "Read the numbers as",
            list(_MEANINGS),
            format_func=_MEANINGS.__getitem__,
            default=drawing.meaning,
            required=True,
            disabled=bool(drawing.file),
            help="Plain weights multiply 0/1 variables. An Ising model has fields and couplings "
            "on ±1 spins. Max-cut earns an edge's weight when its ends differ.",
            **bound(
                "meaning", drawing.meaning, lambda m: redraw(lab, lambda d: replace(d, meaning=m))
            ),
        )

    def on_change(text: str) -> None:
        redraw(lab, lambda before: parse_edge_list(text, before, mode))

    example = {"weights": "`a: 1`, `a b: -2`, `a b c: 0.5`", "targets": "`a b: 0.8`"}.get(
        mode, "`a b`"
    )
    st.text_area(
        f"One node or edge a line: {example}",
        listing := format_edge_list(drawing, mode),
        height=240,
        disabled=bool(drawing.file),
        **bound(f"{lab.slot}-edge-list", listing, on_change),
    )
    with st.container(horizontal=True, gap="xsmall"):
        # Pressing it takes the focus from the text, which is what applies the text.
        st.button("Apply")
        _download("GraphML", "graph.graphml", lambda: mx.format_graphml(to_graph(drawing)))
        if mode == "weights":
            _download("UAI", "model.uai", lambda: mx.format_uai(model_of(drawing)))


def _download(label: str, name: str, make: Callable[[], str]) -> None:
    try:
        text, problem = make(), False
    except mx.InputError:
        text, problem = "", True
    st.download_button(
        label, text, name, on_click="ignore", icon=":material/download:", disabled=problem
    )
