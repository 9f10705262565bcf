"""The dialog that takes a student's own iterates, and gives what is needed to compute them."""

import streamlit as st

from maxent_core.errors import InputError
from maxent_core.formats.text import decode

from ..display.exercise import Exercise
from ..iterates.table import Columns, check_length, columns_of, parse_iterates
from ..runtime.jobs import csv_text
from ..runtime.solving import exercise
from ..runtime.workspace import token
from .download import download_button
from .lab import Lab
from .waiting import progress

_MOST_SHOWN = 20_000  # characters
_ASKED = "asked-for-iterates"


def takes_iterates(lab: Lab) -> bool:
    return lab.view.with_iterates is not None and lab.page == lab.scene.page


def iterates_button(lab: Lab, label: str) -> None:
    def ask() -> None:
        st.session_state[_ASKED] = True
        lab.close("Open")

    st.button(label, icon=":material/compare_arrows:", on_click=ask)


def own_iterates(lab: Lab) -> None:
    """For the toolbar: the way back to a table that the scene has, and the dialog once asked."""
    if getattr(lab.scene, "iterates"):  # noqa: B009
        iterates_button(lab, "Yours")
    if st.session_state.pop(_ASKED, False):
        st.session_state.iterates_visit = token()
        _dialog(lab)


@st.dialog("Compare your own iterates", width="large", on_dismiss="rerun")
def _dialog(lab: Lab) -> None:
    with progress("progress-of-exercise"):
        asked = exercise(lab.scene)
    left, right = st.columns([5, 4], gap="medium")
    with left:
        if isinstance(asked, Exercise):
            _task(asked, lab.scene.page)
        else:
            st.text(asked)
    with right:
        _entry(lab, columns_of(asked) if isinstance(asked, Exercise) else None)


def _task(asked: Exercise, page: str) -> None:
    st.markdown(asked.task)
    if len(asked.givens) <= _MOST_SHOWN:
        with st.container(key="givens"):
            st.code(asked.givens, height=150)
    with st.container(horizontal=True, gap="xsmall"):
        download_button("Blank form", f"maxent_{page}_form.csv", lambda: csv_text(asked.form))
        download_button("These numbers", f"maxent_{page}_givens.py", lambda: asked.givens + "\n")


def _entry(lab: Lab, columns: Columns | None) -> None:
    """A table that is refused stays in its field, and the scene keeps the one that it had."""
    kept, visit = getattr(lab.scene, "iterates"), st.session_state.iterates_visit  # noqa: B009
    upload = st.file_uploader("A table with a row for each step", key=f"iterates-file-{visit}")
    pasted = st.text_area(
        "Or paste it",
        kept if len(kept) <= _MOST_SHOWN else "",
        placeholder=f"{columns.listed()}\nThe header and step 0 are optional." if columns else "",
        height=170,
        key=f"iterates-text-{visit}",
    )
    with st.container(horizontal=True, gap="xsmall"):
        compare = st.button("Compare", type="primary", disabled=not columns)
        if kept and st.button("Remove my iterates"):
            keep_iterates(lab, "")
            st.rerun()
    if columns and (compare or upload):
        try:
            from_file = upload and not (compare and pasted.strip())
            text = decode(upload.getvalue()) if upload and from_file else pasted or kept
            if not text.strip():
                raise InputError("There is no table yet. Paste one, or choose a file.")
            keep_iterates(lab, text)
        except InputError as error:
            with st.container(key="iterates-refusal", border=True):
                st.text(str(error))
        else:
            st.rerun()


def keep_iterates(lab: Lab, text: str) -> None:
    """Put a table of the right shape into the scene, or with no text take it out."""
    assert lab.view.with_iterates
    check_length(text)
    if text and isinstance(asked := exercise(lab.scene), Exercise):
        parse_iterates(text, columns_of(asked))
    lab.open(lab.view.with_iterates(lab.scene, text).replace(step=None))
