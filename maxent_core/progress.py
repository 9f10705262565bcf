"""Progress of long computations, for whoever is watching."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(task, fraction done)` during long work. It may raise to cancel the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(task: str, fraction: float) -> None:
    """Tell the watcher, if there is one, how far `task` has come."""
    if watcher := _watcher.get():
        watcher(task, fraction)
