"""The tools beneath the editor: generate a graph, type it, or open a file."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any, get_args

import streamlit as st
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.formats.text import decode
from pages.scene.drawing import MAX_NODES, Drawing, File
from pages.scene.edge_list import format_edge_list, parse_edge_list
from pages.scene.graphs import Shape, generate, to_graph
from pages.shell.formats import decode_shared
from pages.shell.workspace import token
from pages.views import PAGES, view_of
from pages.views.models import model_of

from .controls import bound
from .lab import Lab
from .session import Notice, noticing, session

_READERS = {
    **dict.fromkeys([".tsp", ".atsp"], ("tours",)),
    **dict.fromkeys([".uai", ".evid", ".gml", ".graphml", ".col", ".edgelist"], PAGES[:6]),
}
_MEANINGS = {"weights": "Plain weights θ", "ising": "Ising model", "maxcut": "Max-cut"}


def graph_tools(lab: Lab) -> None:
    tool(lab, "Generate", "casino", _generator)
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


def _generator(lab: Lab) -> None:
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sizes = "Nodes in all, or on each side of a grid or a bipartite graph."
        st.number_input("Size", 1, MAX_NODES, 4, key="size", help=sizes, **kept)
        st.number_input("Seed", 0, 10**9, key="generator-seed", **kept)
    st.toggle("Random weights", value=True, key="random-weights", **kept)

    def make(shape: Shape) -> None:
        state = st.session_state
        options = (state["size"], state["generator-seed"], state["random-weights"])
        with noticing():
            scene = lab.scene
            lab.open(scene.on(generate(shape, *options, scene.drawing.meaning)).but(step=None))

    with st.container(horizontal=True, gap="xsmall"):
        for shape in get_args(Shape):
            st.button(shape.capitalize(), on_click=make, args=(shape,))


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


def opener(lab: Lab) -> None:
    """Upload or paste the page's own kinds of file, or a scene for any page."""
    # A new key empties the uploader, so that the same file can be opened again.
    key = st.session_state.setdefault("uploader", token())

    def on_upload() -> None:
        uploads, st.session_state.uploader = st.session_state[key], token()
        with noticing():
            if uploads:
                _open(lab, [(upload.name, decode(upload.getvalue())) for upload in uploads])

    def on_paste() -> None:
        with noticing():
            _open(lab, [("pasted text", st.session_state[f"{lab.slot}-pasted"])])

    label = f"{lab.view.opens}, or a saved scene"
    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=on_upload)
    st.text_area("Or paste its text, or a link", key=f"{lab.slot}-pasted", height=120)
    st.button("Open the pasted text", on_click=on_paste)


def _page_for(name: str, current: str) -> str:
    """The current page, unless the file's ending says that only others can read it."""
    pages = _READERS.get(PurePath(name).suffix.lower(), (current,))
    return current if current in pages else pages[0]


def _open(lab: Lab, texts: Sequence[tuple[str, str]]) -> None:
    if shared := decode_shared(texts[0][1]):
        lab.open(shared)
    else:
        page = _page_for(texts[0][0], lab.scene.page)
        before = lab.scene if page == lab.scene.page else session().workspace.scene(page)
        scene, remark = view_of(page).load(before, [File(name, text) for name, text in texts])
        lab.open(scene.but(step=None))
        session().notice = Notice(remark, alarming=False) if remark else None
    st.session_state[f"{lab.slot}-fold-Open"] = False
