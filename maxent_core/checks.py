"""Checks on the arguments of public functions. Each returns its argument in a plain form."""

from collections.abc import Iterable, Set, ValuesView
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Seed
from .errors import InputError, check_limit

MAX_MAGNITUDE = 1e12


def as_floats(values: ArrayLike, what: str, longest: float = np.inf) -> Floats:
    """An array of real numbers, of any shape with no side above `longest`. It may be `values`."""
    if isinstance(values, Set | dict):
        raise InputError(f"The {what} must be numbers in order: give a list, not a set or dict.")
    try:
        array = np.asarray(list(values) if isinstance(values, ValuesView) else values)
        if (side := max(array.shape, default=0)) <= longest:
            # Fractions and decimals come as objects. Text and complex numbers are refused.
            casting: Any = "unsafe" if array.dtype == object else "same_kind"
            array = array.astype(float, casting=casting, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The {what} must be real numbers, in rows of one length.") from None
    check_limit("Rows or columns", side, longest, f"Use fewer {what}.")
    return array


def as_vector(
    values: ArrayLike,
    size: int,
    what: str,
    batch: bool = False,
    largest: float = MAX_MAGNITUDE,
) -> Floats:
    """A copy of `size` finite numbers or, with `batch`, of any array whose last axis holds them."""
    array = as_floats(values, what)
    if array.shape[-1:] != (size,) or (array.ndim > 1 and not batch):
        given = array.size if array.ndim == 1 else f"an array of shape {array.shape}"
        raise InputError(f"Expected {size} {what}, but got {given}.")
    if not abs(array).max(initial=0) <= largest:
        raise InputError(f"The {what} must be finite numbers, within the limit of ±{largest:g}.")
    return array.copy()


def as_square(values: ArrayLike, what: str, longest: int) -> Floats:
    array = as_floats(values, what, longest)
    if array.ndim != 2 or not array.size or len(array) != array.shape[1]:
        shape = " × ".join(map(str, array.shape)) or "a single number"
        raise InputError(f"The {what} must form a square table, not empty, but it is {shape}.")
    return array


def as_number(value: Any, what: str, low: float, high: float) -> float:
    if not (isinstance(value, Real) and value <= high and not value < low):
        raise InputError(f"{what} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def as_count(value: Any, what: str, limit: float, low: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < low:
        raise InputError(f"{what} must be a whole number, {low} or more, not {value!r}.")
    check_limit(what, int(value), limit, "Ask for fewer.")
    return int(value)


def as_generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"The seed must be a whole number, 0 or more, not {rng!r}.") from None


def as_list(items: Any, what: str) -> list[Any]:
    """The items of any collection but a string."""
    if isinstance(items, str) or not np.iterable(items):
        raise InputError(f"{what} must be a list, not {items!r}.")
    return list(items)


def check_choice(value: Any, what: str, literal: Any) -> None:
    """Refuse a value that is not one of those of a `Literal` type."""
    if not isinstance(value, str) or value not in get_args(literal):
        raise InputError(f"{what} must be one of {listing(get_args(literal))}, not {value!r}.")


def listing(names: Iterable[Any], most: int = 12) -> str:
    """The names as "a, b, c", cut short if there are many."""
    words = [str(name) for name in names]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if words[most:] else "")
