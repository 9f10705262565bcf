"""The button behind every download."""

import base64
from collections.abc import Callable
from typing import Any

import streamlit as st

from maxent_core.errors import InputError

from ..runtime.workspace import token
from . import browser


def download_button(
    label: str, file_name: str, make: Callable[[], str | bytes], **style: Any
) -> None:
    """A button that saves `make()`, which should read the work as it is when called.

    A click that also leaves a field comes just after that field's run has begun. Streamlit's own
    download button races that run. A fragment waits for it, and does not cut it short.
    """
    with st.container(key=f"download-{label}", width="content", gap=None):
        _button(label, file_name, make, {"icon": ":material/download:"} | style)


@st.fragment
def _button(
    label: str, file_name: str, make: Callable[[], str | bytes], style: dict[str, Any]
) -> None:
    if not st.button(label, key=f"save-{label}", **style):
        return
    try:
        content = make()
    except InputError as error:
        data = {"refusal": f"Nothing was saved. {error}"}
    else:
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        data = {"name": file_name, "base64": encoded.decode()}
    browser.mount("host/download", f"file-{label}", data | {"id": token()})
