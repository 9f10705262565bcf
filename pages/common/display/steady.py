"""Choices that hold still during a drag, such as which axes a picture is drawn on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Choices = dict[Callable[..., Any], Any]

_choices: ContextVar[Choices | None] = ContextVar("choices", default=None)


def steady(choose: Callable[P, T]) -> Callable[P, T]:
    """During a drag, `choose` keeps the answer that it gave for the scene before the drag.

    So it must answer one question for each Show, with something that stays valid when only
    numbers change: axes, a range of temperatures or a polytope, but never a result.
    """

    @wraps(choose)
    def choosing(*args: P.args, **kwargs: P.kwargs) -> T:
        choices = _choices.get()
        if choices is None:
            return choose(*args, **kwargs)
        if choose not in choices:
            choices[choose] = choose(*args, **kwargs)
        chosen: T = choices[choose]
        return chosen

    return choosing


def dragging() -> bool:
    """Whether the Show is for a move of a drag, and so must be quick."""
    return _choices.get() is not None


@contextmanager
def holding(choices: Choices) -> Iterator[None]:
    """Steady functions answer from `choices`, and add to it what it lacks."""
    token = _choices.set(choices)
    try:
        yield
    finally:
        _choices.reset(token)
