"""Progress of long computations, for whoever is watching."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Follow, or cancel, the long work done within a `with` block.

    Parameters
    ----------
    watcher : callable
        Called as `watcher(task, fraction_done)`. It may raise to cancel the work. One call into
        HiGHS or LAPACK is not interrupted.

    Yields
    ------
    None

    Examples
    --------
    >>> tasks, trees = set(), mx.SpanningTrees(nx.complete_graph(3))
    >>> with mx.watching(lambda task, fraction: tasks.add(task)):
    ...     fit = mx.max_entropy(trees, [0.8, 0.7, 0.5], "ellipsoid")
    >>> tasks
    {'Cutting ellipsoids'}
    """
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def only(task: str) -> Iterator[None]:
    """Work within `task` can still be cancelled, but its own reports do not make a bar flicker."""
    outer, done = _watcher.get(), 0.0

    def watcher(reported: str, fraction: float) -> None:
        nonlocal done
        done = fraction if reported == task else done
        if outer:
            outer(task, done)

    with watching(watcher):
        yield


def report(task: str, fraction: float) -> None:
    """Tell the watcher, if there is one, how far `task` has come."""
    if watcher := _watcher.get():
        watcher(task, fraction)
