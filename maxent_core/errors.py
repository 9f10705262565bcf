"""How bad input is refused."""

from __future__ import annotations

from collections.abc import Sequence


class InputError(ValueError):
    """The input cannot be used. The message names the cause."""


class AmbiguousError(InputError):
    """The input has several readings. Set the reader's `option` to one of `choices`."""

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


def quoted(text: str) -> str:
    """Part of the input, short enough for a message."""
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"
