"""The exact permanent, computed with no subtraction and no underflow."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..errors import check_limit
from ..progress import report
from .scale import scale_matrix
from .support import NoMatchingError, checked

MAX_PERMANENT_SIDE = 24


def log_permanent(matrix: ArrayLike, *, log: bool = False) -> float:
    """ln Σ_σ Πᵢ a_{i,σ(i)}, which may be −inf. With `log`, `matrix` holds logarithms.

    Once scaled, the entries are at most 1 and the permanent is at least about n!/nⁿ. A sum of such
    positive terms is accurate to n² roundings, however wide the entries were.
    """
    size = len(checked(matrix, log))
    check_limit(
        "Rows for an exact permanent", size, MAX_PERMANENT_SIDE, "Use permanent_bounds instead."
    )
    try:
        scaling = scale_matrix(matrix, tol=0.1 / size, log=log)
    except NoMatchingError:
        return -math.inf
    # Terms below 1e-40 cannot show, and their products would be slow subnormal numbers.
    scaled = np.where(scaling.scaled > 1e-40, scaling.scaled, 0)
    return math.log(_permanent(scaled)) + scaling.log_capacity


def _permanent(matrix: Floats) -> float:
    """Match the rows in turn. `blocks[a]` holds the weight of every set of columns taken so far,
    with its a columns of the left half down and the others across, so a step is matrix products.
    """
    size, half = len(matrix), len(matrix) // 2
    left, right = _Extension(half), _Extension(size - half)
    blocks = {0: np.ones((1, 1))}
    for done, row in enumerate(matrix):
        report("Computing the permanent", done / size)
        left.weigh(row[:half])
        right.weigh(row[half:])
        grown = {
            a: block @ right.maps[done - a].T
            for a, block in blocks.items()
            if done - a < size - half
        }
        for a, block in blocks.items():
            if a + 1 in grown:
                grown[a + 1] += left.maps[a] @ block
            elif a < half:
                grown[a + 1] = left.maps[a] @ block
        blocks = grown
    return blocks[half].item()


class _Extension:
    """`maps[k]` takes the sets of k columns to those with one more, at that column's weight."""

    def __init__(self, columns: int) -> None:
        self._places, self._columns, shapes = _extension_pattern(columns)
        ends = np.cumsum([0, *map(math.prod, shapes)])
        self._entries = np.zeros(ends[-1])
        self.maps = [self._entries[ends[k] : ends[k + 1]].reshape(s) for k, s in enumerate(shapes)]

    def weigh(self, weights: Floats) -> None:
        self._entries[self._places] = weights[self._columns]


@cache
def _extension_pattern(columns: int) -> tuple[Integers, Integers, list[tuple[int, int]]]:
    """Where the maps, laid end to end, are not zero; the column added there; and their shapes."""
    sets = np.arange(2**columns)
    by_size = [sets[np.bitwise_count(sets) == k] for k in range(columns + 1)]
    places, added, shapes, start = [sets[:0]], [sets[:0]], [], 0
    for smaller, larger in pairwise(by_size):
        source, column = np.nonzero(~smaller[:, None] >> np.arange(columns) & 1)
        target = np.searchsorted(larger, smaller[source] | 1 << column)
        places.append(start + target * len(smaller) + source)
        added.append(column)
        shapes.append((len(larger), len(smaller)))
        start += len(larger) * len(smaller)
    return np.concatenate(places), np.concatenate(added), shapes
