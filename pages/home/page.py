"""The idea in motion, and the way to each page."""

import os

import streamlit as st

from ..common.display.typeset import explanations
from ..common.runtime.formats import presets
from ..common.runtime.jobs import solved, to_json
from ..common.runtime.launcher import ROOM_VARIABLE
from ..common.widgets import browser
from ..common.widgets.share import qr_code, site
from .view import overture

CHAPTERS = {
    "From weights to marginals": {
        "paths": "Two methods, one curve",
        "schedules": "Race the cooling schedules",
        "relaxations": "Close the integrality gap",
    },
    "From marginals to weights": {
        "ellipsoid": "Hunt the lion, cut by cut",
        "distributions": "Few numbers, many trees",
        "counting": "Count by optimizing",
    },
    "Put it to work": {
        "tours": "Tours from random trees",
        "scaling": "Sinkhorn and the permanent",
        "lessons": "Three guided lectures",
    },
}


def page() -> None:
    with st.container(key="home", horizontal=True, gap="medium"):
        with st.container(key="welcome", gap="xsmall"):
            st.title("Follow the entropy", anchor=False)
            st.markdown(
                "Draw a small graph. Watch entropy regularization and the proximal method trace "
                "one path to its best configuration, then run the story backwards with the "
                "ellipsoid."
            )
            for chapter, pages in CHAPTERS.items():
                st.header(chapter, anchor=False)
                for page, line in pages.items():
                    st.page_link(
                        st.session_state.pages[page], label=f"**{page.capitalize()}** {line}"
                    )
        with st.container(key="overture"):
            if os.environ.get(ROOM_VARIABLE):
                with st.container(key="join", horizontal=True, vertical_alignment="center"):
                    qr_code(site(), 110)
                    st.subheader(f"Join at `{site()}`", anchor=False)
            show = solved(overture(presets("paths")["One edge"])).played
            data = {"show": show, "page": "home", "opening": "", "loop": True, "clicker": True}
            data["explanations"] = to_json(explanations(presets("paths")["One edge"], headed=False))
            browser.mount("player/player", "home-player", data)
