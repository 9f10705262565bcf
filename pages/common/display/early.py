"""A first picture, for whoever is waiting while a view works on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .show import Show

Listener = Callable[[Callable[[], Show]], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def meanwhile(make: Callable[[], Show]) -> None:
    """Offer a `provisional` Show. It is made only if someone is waiting for a picture."""
    if listener := _listener.get():
        listener(make)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
