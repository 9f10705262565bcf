"""The tools beneath the editor: generate a drawing, or type a graph."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import streamlit as st
from msgspec.structs import replace

import maxent_core as mx
from pages.scene.drawing import MAX_NODES, Drawing
from pages.scene.edge_list import format_edge_list, parse_edge_list
from pages.scene.graphs import Shape, generate, to_graph
from pages.views.models import model_of

from .controls import bound
from .lab import Lab
from .opening import opener
from .session import noticing

_MEANINGS = {"weights": "Plain weights θ", "ising": "Ising model", "maxcut": "Max-cut"}


def graph_tools(lab: Lab) -> None:
    def make(shape: Shape, size: int, seed: int) -> Drawing:
        weighted = st.session_state["random-weights"]
        return generate(shape, size, seed, weighted, lab.scene.drawing.meaning)

    def more() -> None:
        st.caption("The size counts nodes: all of them, or one side of a grid or bipartite graph.")
        st.toggle("Random weights", value=True, key="random-weights", persist_state="session")

    generator(lab, "Size", (1, MAX_NODES, 4), get_args(Shape), make, more)
    tool(lab, "Edges", "list", _edge_list)
    tool(lab, "Open", "folder_open", opener)


def tool(lab: Lab, label: str, icon: str, content: Callable[[Lab], None]) -> None:
    def beside_the_drawing() -> None:
        with st.container(key=f"beside-{label}"):
            content(lab)

    lab.fold(label, icon, beside_the_drawing, width="stretch", size="small")


def redraw(lab: Lab, make: Callable[[Drawing], Drawing]) -> None:
    """Replace the drawing by `make(drawing)`. Undo in the editor brings the old one back."""
    lab.change(lambda scene: scene.but(drawing=make(scene.drawing)))


def generator(
    lab: Lab,
    counted: str,
    sizes: tuple[int, int, int],
    kinds: Sequence[str],
    make: Callable[[Any, int, int], Drawing],
    more: Callable[[], None] = lambda: None,
) -> None:
    """The Generate tool: a button for each kind, which opens `make(kind, size, seed)`.

    `sizes` are the least, the greatest and the first number of what is `counted`. `more` adds
    widgets above the buttons.
    """
    size, seed = f"generator-{counted}", "generator-seed"

    def on_click(kind: str) -> None:
        with noticing():
            drawing = make(kind, st.session_state[size], st.session_state[seed])
            lab.open(lab.scene.on(drawing).but(step=None))
            lab.close("Generate")

    def content(_: Lab) -> None:
        with st.container(horizontal=True):
            st.number_input(counted, *sizes, key=size, persist_state="session")
            st.number_input("Seed", 0, 10**9, key=seed, persist_state="session")
        more()
        with st.container(horizontal=True, gap="xsmall"):
            for kind in kinds:
                st.button(kind.capitalize(), on_click=on_click, args=(kind,))

    tool(lab, "Generate", "casino", content)


def _edge_list(lab: Lab) -> None:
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
