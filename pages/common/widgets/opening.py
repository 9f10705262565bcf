"""The Open tool: files and pasted text, each sent to a page that can read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from msgspec.structs import replace

from maxent_core.errors import AmbiguousError, InputError

from ..models.opening import images_among
from ..runtime import files
from ..runtime.solving import ask
from ..runtime.workspace import token
from ..scene.drawing import Drawing, File, Meaning
from . import reading
from .iterates import iterates_button, keep_iterates, takes_iterates
from .lab import Lab
from .session import Notice, session


@dataclass
class Opening:
    """The files last given to Open, kept so that their reading can be corrected."""

    sources: files.Sources
    meaning: Meaning  # of the drawing before, which a corrected format goes back to
    options: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, Sequence[object]] = field(default_factory=dict)
    graph_file: File | None = None  # set if the file is read as a graph
    graph: files.Reading | None = None  # set if that succeeded
    message: str = ""
    failed: bool = False
    shown: bool = False  # whether Open shows the reading in place of its fields
    beside: tuple[str, Drawing] | None = None  # the page and drawing that all this is about

    def show(self, shown: bool) -> None:
        self.shown = shown


def opener(lab: Lab) -> None:
    """Upload or paste the page's own kinds of file, or a scene for any page."""
    # A new key empties the uploader, so that the same file can be opened again.
    key, pasted = st.session_state.setdefault("uploader", token()), f"{lab.page}-pasted"

    def start(sources: files.Sources) -> None:
        if sources:
            opening = Opening(sources, lab.scene.drawing.meaning)
            lab.errand(lambda: _open(lab, opening), afresh=True)

    def on_upload() -> None:
        uploads, st.session_state.uploader = st.session_state[key], token()
        start([(upload.name, upload.getvalue()) for upload in uploads or ()])

    opening = st.session_state.get("opening")
    is_current = opening and opening.beside == (lab.scene.page, lab.scene.drawing)
    if opening and is_current and opening.shown:
        with st.container(key="reading", gap="xsmall"):
            _show_reading(lab, opening)
        return
    if opening and is_current and (opening.graph_file or opening.questions):
        st.button("Check or correct the last reading", on_click=opening.show, args=(True,))
    label = f"{lab.view.opens}, or a saved scene"
    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=on_upload)
    st.text_area("Or paste its text, or a link", key=pasted, height=120, persist_state="session")
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Open the pasted text",
            on_click=lambda: start([("pasted text", st.session_state[pasted])]),
        )
        if takes_iterates(lab):
            iterates_button(lab, "Compare your own iterates")


def _show_reading(lab: Lab, opening: Opening) -> None:
    def correct(**options: Any) -> None:
        if "sheet" in options:  # The other corrections were for another table.
            opening.options, opening.questions = {}, {"sheet": opening.questions["sheet"]}
        opening.options = {k: v for k, v in (opening.options | options).items() if v is not None}
        lab.errand(lambda: _open(lab, opening))

    def done() -> None:
        opening.show(False)
        lab.close("Open")

    reading.summary(opening.sources[0][0], opening.message, opening.failed, opening.graph)
    questions = {option: c for option, c in opening.questions.items() if option != "format"}
    for option, choices in questions.items():
        reading.question(option, choices, opening.options.get(option), correct)
    unanswered = opening.failed and questions.keys() - opening.options.keys()
    if opening.graph_file and not unanswered:
        reading.corrections(opening.graph_file, opening.graph, opening.options, correct)
    with st.container(horizontal=True, gap="xsmall"):
        if not opening.failed:
            st.button("Done", type="primary", on_click=done)
        st.button("Open another", on_click=opening.show, args=(False,))


def _open(lab: Lab, opening: Opening) -> None:
    """The reading is shown if it has a question or notes, and for as long as it is corrected."""
    page, session().notice = lab.scene.page, None
    try:
        page, opening.failed = _load(lab, opening), False
    except InputError as error:
        opening.message, opening.failed, opening.graph = str(error), True, None
        if isinstance(error, AmbiguousError):
            opening.questions[error.option] = error.choices
    has_notes = opening.graph is not None and opening.graph.has_notes
    opening.shown |= has_notes or bool(opening.questions)
    opening.shown &= page == lab.scene.page
    if not opening.shown:
        if opening.message:
            session().notice = Notice(opening.message, alarming=opening.failed)
        if not opening.failed:
            lab.close("Open")
    scene = lab.scene if page == lab.scene.page else session().workspace.scene(page)
    opening.beside, st.session_state.opening = (page, scene.drawing), opening


def _load(lab: Lab, opening: Opening) -> str:
    """Open the scene or the files, and return their page."""
    options, here = dict(opening.options), lab.scene.page
    sheet = options.pop("sheet", None)
    if images_among(opening.sources, here):
        before = session().workspace.scene("images")
        scene, opening.message = ask(files.loaded_images, before, opening.sources, here)
        lab.open(scene.replace(step=None))
        return scene.page
    shared, texts = ask(files.identified, opening.sources, here, sheet)
    if shared:
        lab.open(shared)
        return shared.page
    if takes_iterates(lab) and texts.is_iterates:
        keep_iterates(lab, texts.files[0].text)
        return here
    before = lab.scene if texts.page == here else session().workspace.scene(texts.page)
    if texts.is_graph:
        opening.graph_file = texts.files[0]
    if texts.is_graph and texts.page == here:
        before = before.replace(drawing=replace(before.drawing, meaning=opening.meaning))
    scene, opening.message, opening.graph = ask(files.loaded, before, texts, options)
    lab.open(scene.replace(step=None))
    return texts.page
