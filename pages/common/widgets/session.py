"""The visitor's session: their workspace, links that open into it, and notices."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st

from maxent_core.errors import InputError

from ..runtime.dragging import Channel
from ..runtime.formats import PARAMETER, decode_link
from ..runtime.workspace import Workspace, token
from ..scene.scene import Scene


@dataclass(frozen=True)
class Notice:
    text: str
    alarming: bool
    id: str = field(default_factory=token)


@dataclass
class Session:
    workspace: Workspace = field(default_factory=Workspace)
    id: str = field(default_factory=token)
    channel: Channel = field(default_factory=Channel)
    restored: bool = False
    unreadable: bool = False  # what the browser kept
    linked: Scene | None = None  # the scene that the visitor arrived with
    destination: str | None = None  # the page to switch to
    last_solved: Scene | None = None
    cancelled: Scene | None = None  # not to be solved until the visitor asks again
    notice: Notice | None = None
    changes: dict[str, Callable[[], None]] = field(default_factory=dict)  # by widget, yet to apply
    errands: dict[str, Callable[[], None]] = field(default_factory=dict)  # those that need a worker

    def apply_changes(self) -> None:
        apply_in_order(self.changes)

    def go(self, scene: Scene) -> None:
        """Open `scene` on its own page."""
        self.workspace.open(scene.page, scene)
        self.destination = scene.page

    def restore(self, packed: str) -> None:
        """Take back the work that the browser kept. A link just followed goes on top of it."""
        if self.restored:  # The browser asks until it has heard.
            return
        self.restored = True
        try:
            self.workspace = Workspace.unpacked(packed)
        except InputError as error:
            self.unreadable = True
            self.notice = Notice(f"The kept work could not be restored. {error}", True)
        if self.linked:
            self.workspace.open(self.linked.page, self.linked)


def apply_in_order(changes: dict[str, Callable[[], None]]) -> None:
    """Apply each change and strike it out.

    A click just after a change stops its run, and Streamlit never calls its callback again. That
    stop is no Exception, so the change stays here for the next run.
    """
    for key, change in list(changes.items()):
        try:
            change()
        except Exception:
            changes.pop(key, None)
            raise
        changes.pop(key, None)


def session() -> Session:
    """A run asks dozens of times, and each look at Streamlit's state is slow."""
    visitor: Session | None = st.session_state.get("session")
    if visitor is None:
        visitor = st.session_state.session = Session()
    return visitor


@contextmanager
def noticing(clear: bool = True) -> Iterator[None]:
    """Turn bad input into a notice. The work stays as it was."""
    if clear:
        session().notice = None
    try:
        yield
    except InputError as error:
        session().notice = Notice(str(error), alarming=True)


def follow_link() -> None:
    """Open the scene in the address, once: a refresh must not undo later edits."""
    if PARAMETER in st.query_params:
        with noticing():
            session().linked = scene = decode_link(st.query_params[PARAMETER])
            session().go(scene)
        del st.query_params[PARAMETER]
