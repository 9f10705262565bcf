"""A first picture, for whoever is waiting while a view works on."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context

from maxent_core.errors import InputError
from maxent_core.progress import report, watching

from .show import Paint, Panel, Show

Make = Callable[[], Show]


class _Waiter:
    def __init__(self, listener: Callable[[Make], None], patience: float) -> None:
        self.listener, self.due = listener, time.process_time() + patience
        self.outside = copy_context()
        self.standby: Make | None = None

    def tell(self, make: Make) -> None:
        self.listener(make)
        self.standby = None

    def watch(self, task: str, fraction: float) -> None:
        self.outside.run(report, task, fraction)
        if self.standby and time.process_time() >= self.due:
            make, self.standby = self.standby, None
            with suppress(InputError):  # The view will say so in its own words.
                self.listener(make)


_waiter: ContextVar[_Waiter | None] = ContextVar("waiter", default=None)


def meanwhile(make: Make) -> None:
    """Offer a `provisional` Show. It is made only if someone is waiting for a picture."""
    if waiter := _waiter.get():
        waiter.tell(make)


def if_slow(make: Make) -> None:
    """The same, but only at a `report` that finds the waiter's patience gone and nothing shown."""
    if waiter := _waiter.get():
        waiter.standby = make


def first_look(panel: Panel, sentence: str, paint: Paint) -> Show:
    """One picture of where the work begins."""
    return Show(
        panels={"first": panel},
        areas=["first"],
        sentence=f"{sentence} Computing more…",
        paint=paint,
        provisional=True,
    )


@contextmanager
def listening(listener: Callable[[Make], None], patience: float = math.inf) -> Iterator[None]:
    """`patience` is in seconds of processor time, so a busy server sends no more pictures."""
    waiter = _Waiter(listener, patience)
    token = _waiter.set(waiter)
    try:
        with watching(waiter.watch):
            yield
    finally:
        _waiter.reset(token)
