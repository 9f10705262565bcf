"""The linear solve of a Newton step toward agreement, among multipliers that `balance` keeps."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpbtrf, dpbtrs, dpotrf, dpotrs
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from ...arrays import Booleans, Floats, Integers
from ..entropy import Entropy
from ..states import Shape, at, features_by_state, products, subsets

_BANDED_FLOPS = 5e8
_MANY_TABLES = 12  # For each row of one.

Linear = Callable[[Floats], Floats]


class DenseStep:
    """For a few blocks the time goes on calls, so the whole Hessian is formed and solved."""

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Linear) -> None:
        size = len(entropy.slot_columns)
        self.products, self.within = np.full((size, size), size - 1), np.zeros((size, size))
        for shape, (slots, weights) in _slots_by_state(entropy).items():
            states, rows, columns = (
                np.arange(1, slots.shape[1]),
                slots[:, 1:, None],
                slots[:, None, 1:],
            )
            self.products[rows, columns] = slots[:, products(shape, states[:, None], states[None])]
            self.within[rows, columns] = 1 / weights[:, None, None]
        self.keep = balance(np.eye(size))
        self.barred = np.eye(size) - self.keep
        self.ridge = self.keep / entropy.slot_weights @ self.keep

    def factor(self, moments: Floats, damping: float) -> Linear:
        """The map from a gradient to its step."""
        keep, column = self.keep, moments[:, None]
        covariance = (moments[self.products] - column.dot(column.T)) * self.within
        hessian = keep.dot(covariance).dot(keep) + (self.barred + damping * self.ridge)
        root, failed = dpotrf(hessian.T, 0, 0, 1)
        if failed:
            raise np.linalg.LinAlgError
        return lambda gradient: keep.dot(dpotrs(root, gradient)[0])


class SparseStep:
    """The inverse covariance of a junction tree is that of its cliques less that of its
    separators. So a step inverts small tables, and solves one system over the shared features.

    With M_t a table's inverse, Σ_t M_t (gradient_t − y_t) = 0 gives y, and the terms are the step.
    """

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Linear) -> None:
        self.balance, self.tables = balance, _shared_tables(entropy, pinned)
        unknown = np.zeros(len(pinned), dtype=bool)
        for tables in self.tables:
            unknown[entropy.slot_columns[tables.slots]] = True
        unknown[-1] = False
        self.system = _System(self.tables, entropy.slot_columns, unknown & ~pinned)
        self.places = [self.system.ranks[tables.slots] for tables in self.tables]

    def factor(self, moments: Floats, damping: float) -> Linear:
        """The map from a gradient to its step."""
        if not self.tables:
            return np.zeros_like
        inverses = [tables.inverse(moments, damping) for tables in self.tables]
        solve, ranks, size = self.system.factor(inverses), self.system.ranks, self.system.size + 1
        (first, inverse, places), *rest = zip(self.tables, inverses, self.places, strict=True)

        def step(gradient: Floats) -> Floats:
            y = np.bincount(places, first.times(inverse, gradient), size)
            for tables, other, where in rest:
                y += np.bincount(where, tables.times(other, gradient), size)
            gaps = gradient - solve(y)[ranks]
            pulls = np.bincount(first.slots, first.times(inverse, gaps), len(gaps))
            for tables, other, _ in rest:
                pulls += np.bincount(tables.slots, tables.times(other, gaps), len(gaps))
            return self.balance(pulls)

        return step


class _Tables:
    """Cliques and separators with equally many shared features. The last axis runs over them.

    `both` has the slot of the product of each two features. A separator's weight is negative.
    """

    def __init__(self, slots: Integers, both: Integers, weights: Floats) -> None:
        self.by_table, self.both, self.weights = slots, both, weights
        self.slots, self.identity = slots.ravel(), np.eye(len(slots))[:, :, None]

    def entries(self) -> tuple[Integers, Integers]:
        """The two slots of each entry of an inverse."""
        slots = self.by_table
        return slots.repeat(len(slots), axis=0).ravel(), np.tile(self.slots, len(slots))

    def inverse(self, moments: Floats, damping: float) -> Floats:
        """Each table's weight times the inverse of its damped covariance."""
        means, covariance = moments[self.by_table], moments[self.both]
        covariance -= means[:, None] * means
        covariance += damping * self.identity
        return _positive_inverse(covariance) * self.weights

    def times(self, inverse: Floats, values: Floats) -> Floats:
        """The inverses times the values in their slots, in the order of `slots`."""
        return np.add.reduce(inverse * values[self.by_table], axis=1).ravel()


class _Pairs:
    """As `_Tables`, for two features. An inverse lists the diagonals, and then the rest."""

    def __init__(self, slots: Integers, both: Integers, weights: Floats) -> None:
        self.slots, self.count = slots.ravel(), slots.size
        self.columns = np.concatenate([slots, slots[::-1]], axis=None)
        self.both, self.weights = both[(0, 1), (1, 0)].ravel(), np.concatenate([weights, weights])
        self.swap = np.arange(slots.size).reshape(2, -1)[::-1].ravel()

    def entries(self) -> tuple[Integers, Integers]:
        return np.concatenate([self.slots, self.slots]), self.columns

    def inverse(self, moments: Floats, damping: float) -> Floats:
        means = moments[self.slots]
        variances = means - means * means + damping
        diagonal, other = variances[self.swap], means * means[self.swap] - moments[self.both]
        scale = self.weights / (variances * diagonal - other * other)
        return np.concatenate((diagonal * scale, other * scale))

    def times(self, inverse: Floats, values: Floats) -> Floats:
        terms = inverse * values[self.columns]
        return terms[: self.count] + terms[self.count :]


def _positive_inverse(matrices: Floats) -> Floats:
    """The inverses as sums of squares. Plain ones are not symmetric enough if nearly singular."""
    size, _, count = matrices.shape
    if count < _MANY_TABLES * size:
        root = np.linalg.inv(np.linalg.cholesky(matrices.T))
        return (root.mT @ root).T
    # LAPACK takes the matrices one by one. Here each row of the inverse factor is found for all.
    root = np.zeros_like(matrices)
    for row in range(size):
        known = root[:row, :row]
        lower = np.einsum("ijt,jt->it", known, matrices[row, :row])
        pivots = matrices[row, row] - np.einsum("it,it->t", lower, lower)
        if not pivots.min() > 0:
            raise np.linalg.LinAlgError
        root[row, row] = pivots**-0.5
        root[row, :row] = np.einsum("it,ijt->jt", lower * -root[row, row], known)
    return np.einsum("kit,kjt->ijt", root, root)


def _slots_by_state(entropy: Entropy) -> dict[Shape, tuple[Integers, Floats]]:
    """The slots and weights of the cliques and separators of each shape. State 0 has the blank."""
    blank, sizes = len(entropy.slot_columns) - 1, entropy.model.sizes
    rows, signed = defaultdict(list), defaultdict(list)
    weighted = zip(entropy.cliques, entropy.slots, entropy.clique_weights.tolist(), strict=True)
    for clique, held, weight in weighted:
        for scope, sign in (clique.scope, 1), (clique.separator, -1):
            if scope:
                rows[shape := at(sizes, scope)].append(
                    [held.get(part, blank) for part in subsets(scope)]
                )
                signed[shape].append(sign * weight)
    found = {}
    for shape, firsts in rows.items():
        masks, offsets = features_by_state(shape)
        found[shape] = np.array(firsts)[:, masks] + offsets, np.array(signed[shape])
    return found


def _shared_tables(entropy: Entropy, pinned: Booleans) -> list[_Tables | _Pairs]:
    """Batch the tables, leaving out features that only one of them holds: those cannot move."""
    by_shape = _slots_by_state(entropy)
    every = np.concatenate([slots.ravel() for slots, _ in by_shape.values()])
    shared = ((np.bincount(entropy.slot_columns[every]) > 1) | pinned)[entropy.slot_columns]
    shared[-1] = False
    batches = defaultdict(list)
    for shape, (slots, weights) in by_shape.items():
        counts = shared[slots].sum(axis=1)
        for count in set(counts.tolist()) - {0}:
            chosen = np.flatnonzero(counts == count)
            states = np.nonzero(shared[slots[chosen]])[1].reshape(-1, count).T
            if count == 1:  # Padded with the blank, to be inverted together with the pairs.
                states = np.vstack([states, 0 * states])
            both = slots[chosen, products(shape, states[:, None], states[None])]
            batches[len(states)].append((slots[chosen, states], both, weights[chosen]))
    return [
        (_Pairs if count == 2 else _Tables)(
            *(np.ascontiguousarray(np.concatenate(parts, -1)) for parts in zip(*batch, strict=True))
        )
        for count, batch in batches.items()
    ]


class _System:
    """The sum of the tables' inverses, over the `unknown` columns. The rest share the last place.

    A banded Cholesky factorization is by far the quickest, unless the band is very wide.
    """

    def __init__(self, tables: list[_Tables | _Pairs], columns: Integers, unknown: Booleans):
        self.size = size = int(unknown.sum())
        self.ranks = np.where(unknown, unknown.cumsum() - 1, size)[columns]  # By slot.
        if size:
            i, j = self.ranks[np.concatenate([batch.entries() for batch in tables], axis=1)]
            self.kept = (i < size) & (j < size)
            if size > 24:
                rank, entries = np.arange(size + 1), (i[self.kept], j[self.kept])
                graph = sparse.csr_array((np.ones(len(entries[0])), entries))
                rank[reverse_cuthill_mckee(graph, True)] = np.arange(size)
                self.ranks, i, j = rank[self.ranks], rank[i], rank[j]
            self.entries = i[self.kept], j[self.kept]
            self.band = int((i - j)[self.kept].max()) + 1
            self.cells = np.where(self.kept & (i >= j), j * self.band + i - j, size * self.band)

    def factor(self, inverses: list[Floats]) -> Linear:
        """The map that solves the system in place, and puts 0 in the last place."""
        if not (size := self.size):
            return np.zeros_like
        values = np.concatenate(inverses, axis=None) if inverses[1:] else inverses[0].ravel()
        if size * self.band**2 <= _BANDED_FLOPS:
            band = np.bincount(self.cells, values, size * self.band + 1)[:-1]
            root, failed = dpbtrf(band.reshape(size, -1).T, 1, self.band, 1)
            if failed:
                raise np.linalg.LinAlgError
            factors = None
        else:
            matrix = sparse.csc_array((values[self.kept], self.entries))
            try:
                factors = splu(matrix, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})
            except RuntimeError as error:
                raise np.linalg.LinAlgError from error

        def solve(y: Floats) -> Floats:
            y[:size] = factors.solve(y[:size]) if factors else dpbtrs(root, y[:size], 1)[0]
            y[size] = 0.0
            return y

        return solve
