"""The Generate tool of a page that has its own kind of drawing."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pages.scene.drawing import Drawing

from .lab import Lab
from .tools import redraw, tool


def generator(
    lab: Lab,
    counted: str,
    sizes: tuple[int, int, int],
    kinds: Sequence[str],
    make: Callable[[Any, int, int], Drawing],
) -> None:
    """A button for each kind, which draws `make(kind, size, seed)`.

    `sizes` are the least, the greatest and the first number of what is `counted`.
    """
    size, seed = f"{lab.slot}-size", f"{lab.slot}-generator-seed"

    def on_click(kind: str) -> None:
        redraw(lab, lambda _: make(kind, st.session_state[size], st.session_state[seed]))

    def content(_: Lab) -> None:
        with st.container(horizontal=True):
            st.number_input(counted, *sizes, key=size, persist_state="session")
            st.number_input("Seed", 0, 10**9, key=seed, persist_state="session")
        with st.container(horizontal=True, gap="xsmall"):
            for kind in kinds:
                st.button(kind.capitalize(), on_click=on_click, args=(kind,))

    tool(lab, "Generate", "casino", content)
