"""The widgets that live in the browser (assets/js), mounted through one Streamlit component."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from typing import Any

import streamlit as st

from ..display.palette import SHADES
from ..runtime.assets import asset, scripts_folder
from ..runtime.contents import contents_of
from .session import session


@cache
def _component() -> Any:
    return st.components.v2.component(
        "maxent_lab", js=asset("js/host/mount.js"), isolate_styles=False
    )


def mount(module: str, key: str, data: dict[str, Any], **handlers: Callable[[Any], None]) -> None:
    """Show assets/js/`module`.js. Each handler gets the messages that are sent under its name."""

    def handle(name: str) -> None:
        if (message := st.session_state[key].get(name)) is not None:
            handlers[name](message)

    shared: dict[str, Any] = {"module": module, "folder": scripts_folder(), "palette": SHADES}
    shared |= {"session": session().id, "restored": session().restored}
    callbacks = {f"on_{name}_change": partial(handle, name) for name in handlers}
    # In a list, since Streamlit would load pandas to search a dictionary for its tables.
    _component()(key=key, data=[shared | data], **callbacks)


def keeper() -> None:
    """Keeps the workspace in the browser, and shows the current notice."""
    visitor = session()
    data = {
        "workspace": visitor.workspace.packed(),
        "contents": contents_of(visitor.workspace),
        # The copy on the device must outlast a link, or a server that cannot read it.
        "apart": visitor.unreadable or visitor.linked is not None,
        "notice": visitor.notice and asdict(visitor.notice),
    }
    mount("host/keeper", "keeper", data, restore=visitor.restore)
