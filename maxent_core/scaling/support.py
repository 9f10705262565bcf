"""Checks on a matrix, and what its zeros allow."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csgraph, csr_array

from ..arrays import Booleans, Floats
from ..checks import as_square
from ..errors import InputError
from ..results import prints

MAX_SCALING_SIDE = 2000
# Beyond this, a logarithm's rounding changes its entry by more than one part in a million.
MAX_LOG_ENTRY = 10**9


def checked(matrix: ArrayLike, log: bool = False) -> Floats:
    """`matrix` as a square array of non-negative floats or, with `log`, of their logarithms."""
    array = as_square(matrix, "entries of the matrix", MAX_SCALING_SIDE, -np.inf if log else 0.0)
    low, high = (-MAX_LOG_ENTRY, MAX_LOG_ENTRY) if log else (0, np.finfo(float).max)
    if not low <= array.min() <= array.max() <= high:
        wrong = ~((low <= array) & (array <= high) | (log & (array == -np.inf)))
        allowed = f"−inf or within ±{MAX_LOG_ENTRY:,}" if log else "finite and not negative"
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"The entry in row {row + 1}, column {column + 1} is {array[row, column]:g}. "
                f"{'Logarithms' if log else 'Entries'} must be {allowed}."
            )
    return array


def log_entries(matrix: ArrayLike, log: bool = False) -> Floats:
    """The logarithms of a checked matrix, with −inf for a zero."""
    with np.errstate(divide="ignore"):
        return checked(matrix, log).copy() if log else np.log(checked(matrix))


@prints("reason rows columns")
@dataclass(frozen=True)
class Obstacle:
    """Why there is no exact scaling, which needs every positive entry in a perfect matching.

    Attributes
    ----------
    rows, columns : tuple of int
        These rows, counted from 0, are positive only in these columns. With fewer columns than rows
        there is no perfect matching. With as many there is a limit.
    vanishing : ndarray of bool
        The entries in no perfect matching, which are 0 in the limit.
    reason : str
        The same as a sentence, which counts from 1.

    Examples
    --------
    >>> mx.scale_matrix([[1, 1], [0, 1]]).obstacle.reason
    'Row 2 is positive only in column 2, ...'
    """

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    vanishing: Booleans
    reason: str


class NoMatchingError(InputError):
    """The matrix has no perfect matching, so its permanent and its capacity are 0.

    Attributes
    ----------
    obstacle : Obstacle
        Rows with too few columns.

    Examples
    --------
    >>> try:
    ...     mx.scale_matrix([[1, 0, 0], [1, 0, 0], [1, 1, 1]])
    ... except mx.NoMatchingError as error:
    ...     print(error.obstacle.rows, error.obstacle.columns)
    (0, 1) (0,)
    """

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle

    def __str__(self) -> str:
        return self.obstacle.reason


def find_obstacle(positive: Booleans) -> Obstacle | None:
    """What stops an exact scaling, if anything. Raises if there is not even a limit."""
    # So few zeros cannot fill a block of r rows and n − r columns.
    if positive.size - np.count_nonzero(positive) < max(len(positive) - 1, 1):
        return None
    row_of = csgraph.maximum_bipartite_matching(csr_array(positive), perm_type="row")
    if (row_of < 0).any():
        raise NoMatchingError(hall_violation(positive))
    # Row i leads to row k if it can take k's column. An entry in a matching lies on a cycle.
    leads = positive[:, np.argsort(row_of)]
    count, block = csgraph.connected_components(csr_array(leads), connection="strong")
    vanishing = positive & (block[:, None] != block[row_of])
    if count == 1 or not vanishing.any():
        return None
    closed = np.setdiff1d(block[row_of[vanishing.any(axis=0)]], block[vanishing.any(axis=1)])[0]
    rows, columns = (np.flatnonzero(b == closed).tolist() for b in (block, block[row_of]))
    reason = (
        f"{_confined(rows, columns)}, which leaves nothing there for the other rows. So no exact "
        "scaling exists, only a limit in which every entry outside all perfect matchings is 0."
    )
    return Obstacle(tuple(rows), tuple(columns), vanishing, reason)


def hall_violation(positive: Booleans) -> Obstacle:
    """The rows that alternating paths reach from an unmatched row have one column too few."""
    size = len(positive)
    empty_rows, empty_columns = (np.flatnonzero(~positive.any(axis=a)).tolist() for a in (1, 0))
    if empty_rows:
        rows, columns = empty_rows, []
        cause = f"{_named('Row', rows)} {'is' if len(rows) == 1 else 'are'} all zeros"
    elif empty_columns:
        rows, columns = list(range(size)), sorted({*range(size)} - {*empty_columns})
        cause = f"No row has a positive entry in {_named('column', empty_columns)}"
    else:
        row_of = csgraph.maximum_bipartite_matching(csr_array(positive), perm_type="row")
        leads = np.zeros_like(positive)
        leads[:, row_of[row_of >= 0]] = positive[:, row_of >= 0]
        unmatched = np.setdiff1d(np.arange(size), row_of)[0]
        rows = sorted(csgraph.breadth_first_order(csr_array(leads), unmatched)[0].tolist())
        columns = np.flatnonzero(positive[rows].any(axis=0)).tolist()
        cause = _confined(rows, columns)
    reason = f"{cause}, so there is no perfect matching: the permanent is 0 and no scaling exists."
    return Obstacle(tuple(rows), tuple(columns), positive, reason)


def _confined(rows: list[int], columns: list[int]) -> str:
    verb = "is" if len(rows) == 1 else "are"
    return f"{_named('Row', rows)} {verb} positive only in {_named('column', columns)}"


def _named(noun: str, indices: list[int]) -> str:
    *first, last = [str(index + 1) for index in indices]
    if len(first) > 8:
        first, last = first[:8], f"{len(indices) - 8} more"
    return f"{noun}s {', '.join(first)} and {last}" if first else f"{noun} {last}"
