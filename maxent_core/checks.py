"""Checks on the arguments of public functions. Each returns its argument in a plain form."""

import math
from collections.abc import Mapping, Sequence, Set, ValuesView
from numbers import Integral, Real
from typing import Any, cast, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .arrays import Floats, Seed, Vector
from .errors import InputError, check_limit, listing
from .labels import aligned, axis_labels, is_pandas

MAX_MAGNITUDE = 1e12
MAX_SPARSE_CELLS = 50_000_000
_PLAIN = (np.ndarray, list, tuple)


def as_floats(values: Any, what: str, longest: float = np.inf, absent: float = 0.0) -> Floats:
    """An array of real numbers, of any shape with no side above `longest`. It may be `values`.

    What a sparse matrix does not store is `absent`.
    """
    if type(values) not in _PLAIN:
        if sparse.issparse(values):
            return _dense(values, what, longest, absent)
        if isinstance(values, Set | Mapping):
            raise InputError(f"The {what} must be numbers in order: a list, not a set or dict.")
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


def _dense(matrix: Any, what: str, longest: float, absent: float) -> Floats:
    check_limit("Rows or columns", max(matrix.shape), longest, f"Use fewer {what}.")
    check_limit("Cells of a sparse matrix", math.prod(matrix.shape), MAX_SPARSE_CELLS, "Split it.")
    stored = sparse.coo_array(matrix, copy=True)
    stored.sum_duplicates()
    array = np.full(stored.shape, absent)
    array[stored.coords] = as_floats(stored.data, what)
    return array


def as_vector(
    values: Vector,
    entries: int | Sequence[Any],
    what: str,
    batch: bool = False,
    largest: float = MAX_MAGNITUDE,
) -> Floats:
    """A copy of a finite number for each entry or, with `batch`, of any array of such rows.

    `entries` is their number, or their labels, by which a dictionary, series or frame is aligned.
    """
    size = len(entries) if isinstance(entries, tuple | list) else cast(int, entries)
    if type(values) not in _PLAIN:
        values = _in_order(values, entries, size, what, batch)
    array = as_floats(values, what)
    if array.shape[-1:] != (size,) or (array.ndim > 1 and not batch):
        given = array.size if array.ndim == 1 else f"an array of shape {array.shape}"
        raise InputError(f"Expected {size} {what}, but got {given}.")
    if not abs(array).max(initial=0) <= largest:
        raise InputError(f"The {what} must be finite numbers, within the limit of ±{largest:g}.")
    return array.copy()


def _in_order(values: Any, entries: Any, size: int, what: str, batch: bool) -> Any:
    # A table of one column, or of one row where no batch is allowed, stands for a vector.
    shape = values.shape if is_pandas(values) or sparse.issparse(values) else ()
    column = shape == (size, 1) and (size > 1 or not batch)
    if column or (shape == (1, size) and not batch):
        values = (values if is_pandas(values) else as_floats(values, what)).squeeze(int(column))
    if isinstance(entries, tuple | list):
        return aligned(values, entries, what)
    if axis_labels(values, -1):
        raise InputError(f"The {what} have no labels to be matched with. Pass .to_numpy().")
    return values


def as_square(values: ArrayLike, what: str, longest: int, absent: float = 0.0) -> Floats:
    array = as_floats(values, what, longest, absent)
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
