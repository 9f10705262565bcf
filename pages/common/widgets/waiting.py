"""What a visitor sees while a worker computes: a bar, and a way to cancel."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from maxent_core.progress import watching

from .session import Notice, apply_in_order, session

_AFTER_SECONDS = 0.5
_EVERY_SECONDS = 0.25


@contextmanager
def progress(key: str, cancel: Callable[[], None] | None = None) -> Iterator[None]:
    """Shows the progress that is reported within, in a container that takes no room."""
    place = st.session_state.card if cancel else st.empty()
    due, bar, shown = time.monotonic() + _AFTER_SECONDS, None, None

    def watcher(task: str, fraction: float) -> None:
        nonlocal due, bar, shown
        session()  # This is where Streamlit stops a run that a newer one has replaced.
        now = round(100 * min(max(fraction, 0.0), 1.0)), task[:1].upper() + task[1:]
        if time.monotonic() < due or now == shown:
            return
        if bar is None:
            row = place.container(key=key, horizontal=True, vertical_alignment="center", wrap=False)
            bar = row.empty()
            if cancel:
                row.button("Cancel", key=f"cancel-{key}", on_click=cancel)
        due, shown = time.monotonic() + _EVERY_SECONDS, now
        bar.progress(*now)

    with watching(watcher):
        yield
    if bar is not None:
        place.empty()


def run_errands() -> None:
    """Before the page, which meanwhile stays on the screen as it was."""
    visitor = session()
    st.session_state.card = st.empty()  # For any Cancel. A phone may hide a part of the page.

    def cancel() -> None:
        visitor.errands.clear()
        visitor.notice = Notice("Cancelled.", alarming=False)

    with progress("progress-of-errand", cancel):
        apply_in_order(visitor.errands)
