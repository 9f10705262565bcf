"""The Share dialog: the link and its QR code, the files, and the Python."""

import os
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

import segno
import streamlit as st

from ..display.view import PAGES
from ..runtime.formats import MAX_LINK_CHARACTERS, check_size, encode_scene, link
from ..runtime.hosting import LOOPBACK, ROOM_VARIABLE
from ..runtime.jobs import Exported
from ..runtime.offline import offline_page
from ..runtime.solving import export
from ..runtime.workspace import LESSON
from ..scene.scene import Scene
from .download import download_button
from .waiting import progress

_MOST_CODE_SHOWN = 20_000


def site() -> str:
    """The app's address as others should type it: the room's, when serving a classroom."""
    here = urlsplit(st.context.url or "http://localhost:8501")
    host = here.netloc
    if (room := os.environ.get(ROOM_VARIABLE)) and here.hostname in LOOPBACK:
        host = f"{room}:{here.port}" if here.port else room
    # Only the browser's address has the prefix that a proxy takes off.
    path = here.path.rstrip("/")
    prefix, _, page = path.rpartition("/")
    return f"{here.scheme}://{host}{prefix if page in (*PAGES, LESSON) else path}"


def scene_file(scene: Scene) -> bytes:
    """Never a file that Open would refuse."""
    data = encode_scene(scene)
    check_size(len(data))
    return data


def qr_code(address: str, width: int) -> None:
    image = segno.make(address, error="l", micro=False).png_data_uri(scale=6, border=3)
    st.image(image, width=width, alt="QR code of the link")


@st.dialog("Share this scene", width="large", on_dismiss="rerun")
def share(scene: Scene, is_cancelled: bool) -> None:
    """Closing it stops the wait for its files."""
    address = link(scene, site())
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if address:
            qr_code(address, 360)
            if urlsplit(address).hostname in LOOPBACK:
                st.caption(
                    "This address works on this computer only. To share with a room, start the "
                    "app with `maxent-lab --classroom`."
                )
        else:
            st.info(
                f"This scene is too large for a link of {MAX_LINK_CHARACTERS:,} characters. "
                "Save the scene file instead: Open reads it on any page."
            )
    with right:
        if address:
            st.markdown("**Link**, with the drawing, settings, seed, step and camera")
            with st.container(key="link"):
                st.code(address, language=None)
        if is_cancelled:
            exported = Exported("", "", {})
            st.caption("The other files need the picture, which you cancelled.")
        else:
            with progress("progress-of-share"):
                exported = export(scene)
        files: dict[str, tuple[str, Callable[[], str | bytes], object]] = {
            "Scene file": ("scene.json", lambda: scene_file(scene), True),
            "Data as CSV": ("csv", lambda: exported.csv, exported.csv),
            "Offline player": ("html", lambda: offline_page(scene), not is_cancelled),
            "Python script": ("py", lambda: exported.code, exported.code),
        }
        with st.container(horizontal=True, gap="xsmall"):
            for label, (ending, content, present) in files.items():
                name = f"maxent_{scene.page}.{ending}"
                download_button(label, name, content, disabled=not present)
            for title, text in exported.tables.items():
                name = f"maxent_{scene.page}_{title.lower().replace(' ', '_')}.csv"
                download_button(f"{title} as CSV", name, partial(str, text))
        if 0 < len(exported.code) <= _MOST_CODE_SHOWN:
            st.markdown("**Copy as Python**")
            with st.container(key="python"):
                st.code(exported.code, height=250)
