"""How bad input is refused."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """The input cannot be used. The message names the cause.

    Bad input of any kind raises this `ValueError`: also a file that cannot be opened, and input
    past a limit. `AmbiguousError`, `EmptyFamilyError`, `OutsideError` and `NoMatchingError` carry
    evidence.

    Examples
    --------
    >>> try:
    ...     mx.scale_matrix([[1, 2]])
    ... except mx.InputError as error:
    ...     print(error)
    The entries of the matrix must form a square table, not empty, but it is 1 × 2.
    """


class AmbiguousError(InputError):
    """The input has several readings.

    Attributes
    ----------
    option : str
        The reader's option that decides.
    choices : sequence
        The values to choose from.

    Examples
    --------
    >>> try:
    ...     mx.parse_graph("Von;Nach;km\\nKöln;Rom;1.400")
    ... except mx.AmbiguousError as error:
    ...     print(error.option, error.choices)
    decimal ['.', ',']
    """

    def __init__(self, message: str, option: str = "", choices: Sequence[object] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, choices


def check_limit(what: str, amount: float, limit: float, instead: str) -> None:
    """Refuse an `amount` of `what` above `limit`, saying what to do `instead`."""
    if amount > limit:
        raise InputError(f"{what}: {amount:,} is above the limit of {limit:,}. {instead}")


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in "1 step" and "2,000 trees"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listing(names: Iterable[object], most: int = 12) -> str:
    """The names as "a, b, c", cut short if there are many."""
    words = [str(name) for name in names]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if words[most:] else "")


def quoted(text: str) -> str:
    """Part of the input, short enough for a message."""
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"
