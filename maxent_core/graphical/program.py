"""The rows of a local polytope's linear program.

A small clique asks that each probability, a signed sum of moments, be at least 0. For n binary
variables that takes 3ⁿ entries, in rows that the simplex method crawls through. So a large clique
has its probabilities as unknowns instead, with a row only for each moment that it shares.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Booleans, Floats, Integers
from ..errors import InputError, check_limit
from .model import Model
from .states import Scope, Shape, by_shape, digits, moebius, places, potentials

MAX_LP_ENTRIES = 5_000_000
BY_PATH = "Use fewer or smaller blocks and hyperedges, or take the bound from a path, by certify."
_SMALL = 12  # In states.


class OutOfReach(InputError):
    """A linear program is too large, or was not solved in its time."""


class _Cliques(NamedTuple):
    """Those of one shape, a row each: the column of each moment, and the allowed states."""

    shape: Shape
    columns: Integers
    allowed: Booleans


class Program:
    """`floor` ≤ `matrix` · x ≤ `ceiling`, for x from 0 to 1. Only `free` rows have slack.

    The unknowns are moments, in their order, and then the large cliques' probabilities.
    `owners` numbers the clique of each of those.
    """

    def __init__(
        self,
        model: Model,
        scopes: Sequence[Scope],
        columns: Mapping[Scope, int],
        size: int,
        in_moments: bool = False,
    ) -> None:
        small, self._large = list[_Cliques](), list[_Cliques]()
        holders = np.zeros(size, np.intp)
        holders[: len(model.indicators[0])] = 1  # Branch and bound needs the variables' own.
        for shape, group in by_shape(scopes, model.sizes).items():
            everything = np.ones(math.prod(shape), dtype=bool)
            allowed = np.array([model.allowed.get(scope, everything) for scope in group])
            cliques = _Cliques(shape, places(columns, group, shape), allowed)
            is_small = in_moments or len(everything) <= _SMALL
            (small if is_small else self._large).append(cliques)
            np.add.at(holders, cliques.columns, 1 + is_small)
        self._kept = holders > 1
        entries = sum(len(c.columns) * math.prod(2 * k - 1 for k in c.shape) for c in small)
        for shape, held, _ in self._large:
            states = np.where(digits(shape), 1, np.array(shape)[:, None]).prod(axis=0)
            entries += int(len(held) * states[0] + (self._kept[held] @ states[1:]).sum())
        check_reach("Entries in a linear program", entries, MAX_LP_ENTRIES, BY_PATH)
        parts = [*(_facets(c, size) for c in small), *map(self._agreement, self._large)]
        on_moments, on_states, floors, free = zip(*parts, strict=True)
        halves = (
            sparse.vstack(on_moments, "csr")[:, self._kept],
            sparse.block_diag(on_states, "csr"),
        )
        self.matrix = sparse.hstack(halves, format="csr")
        self.floor, self.free = np.concatenate(floors), np.concatenate(free)
        self.ceiling = np.where(self.free, np.inf, self.floor)
        counts = [count for c in self._large for count in c.allowed.sum(axis=1).tolist()]
        self.owners = np.repeat(np.arange(len(counts)), counts)

    def costs(self, directions: Floats) -> Floats:
        """What to minimize, for each row of weights on the first moments. Sums are rounded down."""
        weights = np.zeros((len(directions), len(self._kept)))
        weights[:, : directions.shape[1]] = directions
        scores, own = [weights[:, self._kept]], weights * ~self._kept
        for shape, columns, allowed in self._large:
            rounding = 2**-53 * len(shape) * potentials(abs(own[:, columns]), shape)
            scores.append((potentials(own[:, columns], shape) + rounding)[:, allowed])
        return -np.hstack(scores)

    def moments(self, points: Floats) -> Floats:
        """All of the moments, for each row of unknowns."""
        moments = np.empty((len(points), len(self._kept)))
        last = kept = self._kept.sum()
        for shape, columns, allowed in self._large:
            first, last = last, last + allowed.sum()
            tables = np.zeros((len(points), *allowed.shape))
            tables[:, allowed] = points[:, first:last]
            sums = tables.reshape(-1, allowed.shape[1]) @ _sums(shape).T
            moments[:, columns] = sums.reshape(tables.shape)[..., 1:]
        moments[:, self._kept] = points[:, :kept]
        return moments + 0.0

    def _agreement(self, cliques: _Cliques) -> "_Rows":
        """Each table adds up to 1, and to each moment that it shares."""
        shape, columns, allowed = cliques
        owners, features = np.insert(self._kept[columns], 0, True, axis=1).nonzero()
        rows, sums = np.flatnonzero(features), _sums(shape)[features].tocoo()
        shared = -np.ones(len(rows)), (rows, columns[owners[rows], features[rows] - 1])
        states = sums.data, (sums.row, owners[sums.row] * allowed.shape[1] + sums.col)
        return (
            sparse.csr_array(shared, shape=(len(owners), len(self._kept))),
            sparse.csr_array(states, shape=(len(owners), allowed.size))[:, allowed.ravel()],
            1.0 * (features == 0),
            np.zeros(len(owners), dtype=bool),
        )


def check_reach(what: str, size: int, limit: int, advice: str) -> None:
    """`check_limit`, with an error that a caller with another way on can tell apart."""
    try:
        check_limit(what, size, limit, advice)
    except InputError as error:
        raise OutOfReach(str(error)) from None


# Their entries for all moments, and for their own probabilities; their floors; which are free.
_Rows = tuple[sparse.csr_array, sparse.csr_array, Floats, Booleans]


def _facets(cliques: _Cliques, size: int) -> _Rows:
    """A state's probability is its row times the moments, less its floor."""
    shape, columns, allowed = cliques
    table, (count, states) = moebius(shape), allowed.shape
    linear = table.col > 0
    rows = np.add.outer(np.arange(count) * states, table.row[linear]).ravel()
    entries = np.tile(table.data[linear], count), (rows, columns[:, table.col[linear] - 1].ravel())
    return (
        sparse.csr_array(entries, shape=(allowed.size, size)),
        sparse.csr_array((allowed.size, 0)),
        -np.tile(np.eye(1, states)[0], count),
        allowed.ravel(),
    )


def _sums(shape: Shape) -> sparse.csr_array:
    """The inverse of `moebius`, which differs from it only in signs."""
    return abs(moebius(shape)).tocsr()
