"""What the app is about, where to begin, and each page as a picture with its question."""

import os

import streamlit as st

from ..common.runtime.assets import PICTURES, asset
from ..common.runtime.formats import first_question
from ..common.runtime.groups import GROUPS
from ..common.runtime.hosting import ROOM_VARIABLE
from ..common.runtime.workspace import LESSON
from ..common.widgets.share import qr_code, site


def page() -> None:
    with st.container(key="home", horizontal=True, gap="medium"):
        with st.container(key="welcome"):
            _welcome()
        with st.container(key="contents", gap="xsmall"):
            for group in GROUPS:
                st.html(f"<h2>{group.title} <small>{group.remark}</small></h2>")
                with st.container(key=f"cards-{group.pages[0]}"):
                    for name in group.pages:
                        _card(name)
    with st.container(key="sources"):
        st.header("Sources and corrections", anchor="sources")
        st.markdown(asset("sources.md"), anchors=False)


def _welcome() -> None:
    st.title("What is entropy good for?", anchor=False)
    if os.environ.get(ROOM_VARIABLE):
        with st.container(key="join", horizontal=True, vertical_alignment="center"):
            qr_code(site(), 110)
            st.subheader(f"Join at `{site()}`", anchor=False)
    st.markdown(
        "Entropy measures how spread out a random choice is. Favouring such spread can find the "
        "best "
        "labelling of a graph, count its trees and plan a tour. Each page asks one question: "
        "**draw a small graph, and watch the answer.**"
    )
    with st.container(key="begin", gap="xsmall"):
        st.page_link(
            st.session_state.pages[LESSON],
            label="New here? Begin with the first lesson",
            query_params={"lesson": "curve"},
            width="stretch",
        )
        st.page_link(st.session_state.pages["paths"], label="Or see an example", width="stretch")
    st.caption(
        "You need a little probability and linear programming. The ideas are from a note by "
        "Jason K. Johnson and slides by Mohit Singh: see the [sources and corrections](#sources)."
    )


def _card(name: str) -> None:
    """The link is stretched over the whole card."""
    light, dark = (f"url({PICTURES}{name}-{theme}.webp)" for theme in ("light", "dark"))
    with st.container(key=f"card-{name}", horizontal=True, wrap=False, gap="xsmall"):
        st.html(f'<div class="picture" style="--light: {light}; --dark: {dark}"></div>')
        label = f"**{name.capitalize()}** {_question(name)}"
        st.page_link(st.session_state.pages[name], label=label)


def _question(name: str) -> str:
    """What the page asks as it opens."""
    if name == LESSON:
        return "Short lessons. Can you predict each picture before it moves?"
    return first_question(name)
