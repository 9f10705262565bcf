"""The Open tool: files and pasted text, each sent to a page that can read it."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st

from maxent_core.formats.text import decode
from pages.scene.drawing import File
from pages.shell.formats import decode_shared
from pages.shell.workspace import token
from pages.views import PAGES, view_of

from .lab import Lab
from .session import Notice, noticing, session

_READERS = {
    **dict.fromkeys([".tsp", ".atsp"], ("tours",)),
    **dict.fromkeys([".uai", ".evid", ".gml", ".graphml", ".col", ".edgelist"], PAGES[:6]),
}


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
    lab.close("Open")
