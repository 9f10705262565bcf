"""The linear solve of a Newton step toward agreement, among multipliers that `balance` keeps."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg.blas import daxpy
from scipy.linalg.lapack import dpotrf, dpotri, dpotrs

from ...arrays import Booleans, Floats, Integers, sums_at
from ..regions import Entropy
from ..states import Shape, at, features_by_state, moebius, products, subsets
from .system import Linear, System

_MANY_TABLES = 12  # For each row of one.
_LARGE_TABLE = 32
_FEW_STATES = 64
_HALF: Any = np.int32  # For the entries' indices, of which there are millions.
_FEW_ENTRIES = 15_000  # In the hyperedges' inverses. Fewer are not worth a closed form.


class DenseStep:
    """For a few blocks the time goes on calls, so the whole Hessian is formed and solved."""

    operations = 20_000.0

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Linear) -> None:
        self.products, self.within = _pairs_of_slots(entropy)
        self.keep = balance(np.eye(size := len(self.within)))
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


class ReducedStep:
    """As `DenseStep`, with an unknown only for each move from a feature's first copy to another."""

    operations = 10_000.0

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Linear) -> None:
        columns, (both, within) = entropy.slot_columns, _pairs_of_slots(entropy)
        firsts, units = (columns[:, None] == columns).argmax(axis=1), np.eye(len(columns))
        self.moves = moves = (units - units[firsts])[firsts != np.arange(len(columns))]
        self.ridge = (moves / entropy.slot_weights).dot(moves.T).ravel()
        unknowns, ends = moves.nonzero()
        signs = moves[unknowns, ends]
        terms = within[ends][:, ends] * (signs[:, None] * signs)
        i, j = (terms * (unknowns[:, None] <= unknowns)).nonzero()
        self.cells, self.factors = unknowns[i] * len(moves) + unknowns[j], terms[i, j]
        self.left, self.right, self.both = ends[i], ends[j], both[ends[i], ends[j]]

    def factor(self, moments: Floats, damping: float) -> Linear:
        """The map from a gradient to its step."""
        if not (count := len(moves := self.moves)):
            return np.zeros_like
        terms = (moments[self.both] - moments[self.left] * moments[self.right]) * self.factors
        hessian = daxpy(self.ridge, sums_at(self.cells, terms, count**2), count**2, damping)
        root, failed = dpotrf(hessian.reshape(count, count).T, 1, 0, 1)
        if failed:
            raise np.linalg.LinAlgError
        return lambda gradient: dpotrs(root, moves.dot(gradient), 1, 1)[0].dot(moves)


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
        unknown &= ~pinned
        size = int(unknown.sum())
        numbers = np.where(unknown, unknown.cumsum() - 1, size)[entropy.slot_columns]
        entries: list[Any] = [
            np.zeros((2, 0), _HALF),
            *(tables.entries() for tables in self.tables),
        ]
        rows, columns = numbers.astype(_HALF)[np.hstack(entries)]
        whole = [tables for tables in self.tables if isinstance(tables, _WholeTables)]
        self.system = System(rows, columns, size, whole[0].sources(len(rows)) if whole else None)
        self.ranks = self.system.ranks[numbers]
        self.places = [self.ranks[tables.slots] for tables in self.tables]
        self.operations = self.system.operations + sum(t.operations for t in self.tables)

    def factor(self, moments: Floats, damping: float) -> Linear:
        """The map from a gradient to its step."""
        if not self.tables:
            return np.zeros_like
        inverses = [tables.inverse(moments, damping) for tables in self.tables]
        values = np.concatenate(inverses, axis=None) if inverses[1:] else inverses[0].ravel()
        solve, ranks, size = self.system.factor(values), self.ranks, self.system.size + 1
        (first, inverse, places), *rest = zip(self.tables, inverses, self.places, strict=True)

        def step(gradient: Floats) -> Floats:
            y = sums_at(places, first.times(inverse, gradient), size)
            for tables, other, where in rest:
                y += sums_at(where, tables.times(other, gradient), size)
            gaps = gradient - solve(y)[ranks]
            pulls = sums_at(first.slots, first.times(inverse, gaps), len(gaps))
            for tables, other, _ in rest:
                pulls += sums_at(tables.slots, tables.times(other, gaps), len(gaps))
            return self.balance(pulls)

        return step


Step = DenseStep | ReducedStep | SparseStep


class _Tables:
    """Cliques and separators with equally many shared features. The last axis runs over them.

    `both` has the slot of the product of each two features. A separator's weight is negative.
    """

    def __init__(self, slots: Integers, both: Integers, weights: Floats) -> None:
        self.by_table, self.both, self.weights = slots, both, weights
        self.slots, self.identity = slots.ravel(), np.eye(len(slots))[:, :, None]
        self.operations = both.size * (12 + len(slots) / 3)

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


class _LargeTables:
    """As `_Tables`, but each is inverted by LAPACK, so the first axis runs over them."""

    def __init__(self, slots: Integers, both: Integers, weights: Floats) -> None:
        self.by_table, self.both, self.weights = slots.T.copy(), both.T.copy(), weights
        self.slots, self.upper = self.by_table.ravel(), ~np.tri(len(slots), dtype=bool)
        self.operations = both.size * (10 + len(slots) / 60)

    def entries(self) -> tuple[Integers, Integers]:
        slots = self.by_table
        return self.slots.repeat(slots.shape[1]), np.tile(slots, slots.shape[1]).ravel()

    def inverse(self, moments: Floats, damping: float) -> Floats:
        matrices, rows = moments[self.both], moments[self.by_table]
        for matrix, means, weight in zip(matrices, rows, self.weights, strict=True):
            matrix -= means[:, None] * means
            matrix.ravel()[:: len(means) + 1] += damping
            matrix += 1e-100  # Keeps out subnormal numbers, which are slow.
            if dpotrf(matrix.T, 1, 0, 1)[1] or dpotri(matrix.T, 1, 1)[1]:
                raise np.linalg.LinAlgError
            matrix[:] = weight * np.where(self.upper, matrix, matrix.T)
        return matrices

    def times(self, inverse: Floats, values: Floats) -> Floats:
        return (inverse @ values[self.by_table, None]).ravel()


class _WholeTables:
    """Blocks that share all or most of their features, and so need no inverting.

    With probabilities p = Bη, the inverse covariance is Bᵀ diag(1/p) B. Its entry for two features
    is ± the sum of 1/p over the states that are part of both. An `inverse` lists those sums, and
    then 1/p itself. The damping is added to p.
    """

    def __init__(self, groups: dict[Shape, tuple[Integers, Floats]]) -> None:
        self.slots = np.concatenate([slots for slots, _ in groups.values()], axis=None)
        self.weights = np.concatenate([w.repeat(s.shape[1]) for s, w in groups.values()])
        blocks = [
            sparse.kron(sparse.eye_array(len(groups[s][1])), moebius(s), "coo") for s in groups
        ]
        self.to_states = sparse.block_diag(blocks, "csr")
        self.to_features = self.to_states.T.tocsr()
        self.to_sums = abs(self.to_features)
        self.constants = 1.0 * (self.slots == self.slots[0])  # Each first state has the blank.
        self.counts = {shape: slots.shape for shape, (slots, _) in groups.items()}
        self.operations = sum(n * k**2 for n, k in self.counts.values()) + 6 * self.to_states.nnz

    def entries(self) -> tuple[Integers, Integers]:
        rows, columns, _ = self._places()
        slots = self.slots.astype(_HALF)
        return slots[rows], slots[columns]

    def sources(self, count: int) -> tuple[Integers, Floats]:
        """For `count` entries, these first: each one's place among all inverses, and its sign."""
        rows, columns, meets = self._places()
        signs, rest = (
            self.to_features @ self.constants,
            np.arange(count - len(meets), dtype=_HALF),
        )
        places = np.concatenate([meets, 2 * len(self.slots) + rest])
        return places, np.concatenate([signs[rows] * signs[columns], np.ones(len(rest))])

    def _places(self) -> Integers:
        parts, first = [], 0
        for shape, (count, states) in self.counts.items():
            firsts = first + states * np.arange(count, dtype=_HALF)[:, None]
            parts.append((firsts + _meets(shape)[:, None]).reshape(3, -1))
            first += count * states
        return np.hstack(parts)

    def inverse(self, moments: Floats, damping: float) -> Floats:
        chances = self.to_states @ (moments[self.slots] + self.constants)
        reciprocals = self.weights / (np.maximum(chances, 0) + damping)
        return np.concatenate([self.to_sums @ reciprocals, reciprocals])

    def times(self, inverse: Floats, values: Floats) -> Floats:
        reciprocals = inverse[len(self.slots) :]
        return self.to_features @ (reciprocals * (self.to_states @ values[self.slots]))


def _meets(shape: Shape) -> Integers:
    """Each two states but the first, and the state that has only the digits on which they agree."""
    meets, stride = np.zeros((1, 1), np.intp), 1
    for size in shape:
        own, stride = np.diag(stride * np.arange(size)), stride * size
        meets = (own[:, None, :, None] + meets[:, None]).reshape(stride, stride)
    return np.array([*np.indices(meets.shape), meets], _HALF)[:, 1:, 1:].reshape(3, -1)


class _Pairs:
    """As `_Tables`, for two features. An inverse lists the diagonals, and then the rest."""

    def __init__(self, slots: Integers, both: Integers, weights: Floats) -> None:
        self.slots, self.count, self.operations = slots.ravel(), slots.size, 5 * both.size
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


_Batch = _Tables | _LargeTables | _WholeTables | _Pairs


def _positive_inverse(matrices: Floats) -> Floats:
    """The inverses as sums of squares. Plain ones are not symmetric enough if nearly singular."""
    size, _, count = matrices.shape
    if count < _MANY_TABLES * size:
        root = np.linalg.inv(np.linalg.cholesky(matrices.T))
        return (root.mT @ root).T
    # LAPACK takes the matrices one by one. Here each row of the inverse factor is found for all.
    root = np.zeros_like(matrices)
    with np.errstate(all="ignore"):  # A bad pivot spoils every later one.
        root[0, 0] = matrices[0, 0] ** -0.5
        for row in range(1, size):
            known = root[:row, :row]
            lower = np.einsum("ijt,jt->it", known, matrices[row, :row])
            pivots = matrices[row, row] - np.einsum("it,it->t", lower, lower)
            np.divide(1, np.sqrt(pivots), out=root[row, row])
            np.einsum("it,ijt->jt", lower * -root[row, row], known, out=root[row, :row])
    if not pivots.min() > 0:
        raise np.linalg.LinAlgError
    return np.einsum("kit,kjt->ijt", root, root)


@lru_cache(maxsize=256)
def _all_products(shape: Shape) -> Integers:
    """Of each two states of a small table."""
    states = np.arange(math.prod(shape))
    return products(shape, states[:, None], states[None])


def _pairs_of_slots(entropy: Entropy) -> tuple[Integers, Floats]:
    """For two slots of one block, the slot of their product, and 1 over the block's weight."""
    size = len(entropy.slot_columns)
    both, within = np.full((size, size), size - 1), np.zeros((size, size))
    for shape, (slots, weights) in _slots_by_state(entropy).items():
        pairs = slots[:, 1:, None], slots[:, None, 1:]
        both[pairs] = slots[:, _all_products(shape)[1:, 1:]]
        within[pairs] = 1 / weights[:, None, None]
    return both, within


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


def _shared_tables(entropy: Entropy, pinned: Booleans) -> Sequence[_Batch]:
    """Batch the tables, leaving out features that only one of them holds: those cannot move."""
    by_shape = _slots_by_state(entropy)
    every = np.concatenate([slots.ravel() for slots, _ in by_shape.values()])
    shared = ((np.bincount(entropy.slot_columns[every]) > 1) | pinned)[entropy.slot_columns]
    shared[-1] = False
    batches, whole = defaultdict(list), {}
    wide = [shared[slots].sum(axis=1) for shape, (slots, _) in by_shape.items() if len(shape) > 2]
    entries = sum(counts @ counts for counts in wide)
    closed = entries > _FEW_ENTRIES and len(entropy.cliques) == len(entropy.weights)
    for shape, (slots, weights) in by_shape.items():
        counts = shared[slots].sum(axis=1)
        states = slots.shape[1]
        if closed and (most := (counts > 2) & (counts >= min(states - 1, 0.76 * states))).any():
            whole[shape], counts[most] = (slots[most], weights[most]), 0
        for count in set(counts.tolist()) - {0}:
            chosen = np.flatnonzero(counts == count)
            held = np.nonzero(shared[slots[chosen]])[1].reshape(-1, count).T
            if count == 1:  # Padded with the blank, to be inverted together with the pairs.
                held = np.vstack([held, 0 * held])
            pairs, few = (held[:, None], held[None]), states <= _FEW_STATES
            both = slots[chosen, _all_products(shape)[pairs] if few else products(shape, *pairs)]
            batches[len(held)].append((slots[chosen, held], both, weights[chosen]))
    inverted = [
        (_Pairs if count == 2 else _LargeTables if count > _LARGE_TABLE else _Tables)(
            *(np.ascontiguousarray(np.concatenate(parts, -1)) for parts in zip(*batch, strict=True))
        )
        for count, batch in batches.items()
    ]
    return [_WholeTables(whole), *inverted] if whole else inverted
