"""The Open tool: files and pasted text, each sent to a page that can read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import streamlit as st
from msgspec.structs import replace

from maxent_core.errors import AmbiguousError, InputError
from maxent_core.formats.text import decode

from ..display.view import view_of
from ..iterates.table import has_headings
from ..models.graphs import graph_of
from ..models.opening import GRAPH_PAGES, CorrectedFile, images_among, is_model, page_for
from ..runtime.formats import decode_shared
from ..runtime.workspace import token
from ..scene.drawing import Drawing, File, Meaning
from . import reading
from .iterates import iterates_button, keep_iterates, takes_iterates
from .lab import Lab
from .session import Notice, session


@dataclass
class Opening:
    """The files last given to Open, kept so that their reading can be corrected."""

    sources: Sequence[tuple[str, bytes | str]]
    meaning: Meaning  # of the drawing before, which a corrected format goes back to
    options: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, Sequence[object]] = field(default_factory=dict)
    graph_file: File | None = None  # set if the file is read as a graph
    graph: nx.Graph | None = None  # set if that succeeded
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

    def start(sources: Sequence[tuple[str, bytes | str]]) -> None:
        if sources:
            _open(lab, Opening(sources, lab.scene.drawing.meaning))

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
        _open(lab, opening)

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
    st.session_state.opening, session().notice = opening, None
    page, opening.graph = lab.scene.page, None
    try:
        page, opening.failed = _load(lab, opening), False
    except InputError as error:
        opening.message, opening.failed = str(error), True
        if isinstance(error, AmbiguousError):
            opening.questions[error.option] = error.choices
    has_notes = opening.graph is not None and bool(opening.graph.graph["notes"])
    opening.shown |= has_notes or bool(opening.questions)
    opening.shown &= page == lab.scene.page
    if not opening.shown:
        if opening.message:
            session().notice = Notice(opening.message, alarming=opening.failed)
        if not opening.failed:
            lab.close("Open")
    scene = lab.scene if page == lab.scene.page else session().workspace.scene(page)
    opening.beside = page, scene.drawing


def _load(lab: Lab, opening: Opening) -> str:
    """Open the scene or the files, and return their page."""
    options = dict(opening.options)
    sheet = options.pop("sheet", None)
    if images := images_among(opening.sources, lab.scene.page):
        return _load_images(lab, opening, images)
    texts = [(n, s if isinstance(s, str) else decode(s, sheet)) for n, s in opening.sources]
    if shared := decode_shared(texts[0][1]):
        lab.open(shared)
        return shared.page
    if takes_iterates(lab) and has_headings(texts[0][1]):
        keep_iterates(lab, texts[0][1])
        return lab.scene.page
    files = [File(name, text) for name, text in texts]
    page = page_for(files[0], lab.scene.page)
    if options:
        files[0] = CorrectedFile(*texts[0], options=options)
    if page in GRAPH_PAGES and len(files) == 1 and not is_model(files[0]):
        opening.graph_file = files[0]
    before = lab.scene if page == lab.scene.page else session().workspace.scene(page)
    if opening.graph_file and page == lab.scene.page:
        before = before.replace(drawing=replace(before.drawing, meaning=opening.meaning))
    scene, opening.message = view_of(page).load(before, files)
    if opening.graph_file:
        opening.graph = graph_of(opening.graph_file)
    lab.open(scene.replace(step=None))
    return page


def _load_images(lab: Lab, opening: Opening, images: Sequence[File]) -> str:
    scene, opening.message = view_of("images").load(session().workspace.scene("images"), images)
    lab.open(scene.replace(step=None))
    return scene.page
