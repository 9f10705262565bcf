"""Tours from max-entropy trees."""

from typing import Any, get_args

import streamlit as st

from pages.scene.drawing import MAX_NODES
from pages.views.tours.cities import Pattern, generate_cities
from pages.widgets.lab import Lab
from pages.widgets.tools import opener, redraw, tool

lab = Lab("tours")


def generator(lab: Lab) -> None:
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container(horizontal=True):
        st.number_input("Cities", 2, MAX_NODES, 50, key="cities", **kept)
        st.number_input("Map seed", 0, 10**9, key="cities-seed", **kept)

    def make(pattern: Pattern) -> None:
        size, seed = st.session_state["cities"], st.session_state["cities-seed"]
        redraw(lab, lambda _: generate_cities(pattern, size, seed))

    with st.container(horizontal=True, gap="xsmall"):
        for pattern in get_args(Pattern):
            st.button(pattern.capitalize(), on_click=make, args=(pattern,))


def tools(lab: Lab) -> None:
    tool(lab, "Generate", "casino", generator)
    tool(lab, "Open", "folder_open", opener)


with lab.toolbar():
    lab.control("travel", disabled=bool(lab.scene.drawing.file))
    lab.control("samples", width=150)
    lab.control("seed", width=130)
    lab.control("followed", width=170)
lab.stage(tools)
