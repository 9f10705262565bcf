"""The tools beneath the editor: generate a drawing, or type a graph."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import streamlit as st

from maxent_core.errors import InputError

from ..runtime.solving import ask
from ..scene.drawing import MAX_NODES, Drawing
from ..scene.graphs import Shape, generate
from .edges import edges_box
from .lab import Lab
from .opening import opener
from .session import noticing


def graph_tools(lab: Lab) -> None:
    def make(shape: Shape, size: int, seed: int) -> Drawing:
        weighted = st.session_state["random-weights"]
        return ask(generate, shape, size, seed, weighted, lab.scene.drawing.meaning)

    def more() -> None:
        st.caption("The size counts nodes: all of them, or one side of a grid or bipartite graph.")
        st.toggle("Random weights", value=True, key="random-weights", persist_state="session")

    generator(lab, "Size", (1, MAX_NODES, 4), get_args(Shape), make, more)
    tool(lab, "Edges", "list", edges_box)
    tool(lab, "Open", "folder_open", opener)


def tool(lab: Lab, label: str, icon: str, content: Callable[[Lab], None]) -> None:
    def beside_the_drawing() -> None:
        with st.container(key=f"beside-{label}"):
            content(lab)

    lab.fold(label, icon, beside_the_drawing, width="stretch", size="small")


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
    fields = [(counted, size, *sizes[:2]), ("Seed", seed, 0, 10**9)]

    def open_new(kind: str) -> None:
        with noticing():
            # A field with limits of its own would keep its previous value, and that would be used.
            for label, key, least, most in fields:
                if not least <= (value := st.session_state[key]) <= most:
                    raise InputError(f"{label} must be from {least:,} to {most:,}, not {value:,}.")
            drawing = make(kind, st.session_state[size], st.session_state[seed])
            lab.open(lab.scene.with_drawing(drawing).replace(step=None))
            lab.close("Generate")

    def on_click(kind: str) -> None:
        lab.errand(lambda: open_new(kind), afresh=True)

    def content(_: Lab) -> None:
        with st.container(horizontal=True):
            st.number_input(counted, value=sizes[2], key=size, persist_state="session")
            st.number_input("Seed", value=0, key=seed, persist_state="session")
        more()
        with st.container(horizontal=True, gap="xsmall"):
            for kind in kinds:
                st.button(kind.capitalize(), on_click=on_click, args=(kind,))

    tool(lab, "Generate", "casino", content)
