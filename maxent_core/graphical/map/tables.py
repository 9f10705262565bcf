"""A model's score as a sum of tables, between which it can be moved to tighten their bound."""

import math
from collections.abc import Iterator
from itertools import combinations, count

import numpy as np

from ...arrays import Floats
from ...progress import report
from ..inference.constraints import Impossible
from ..model import Model
from ..states import Scope, at, by_shape, places, potentials

Stacks = list[tuple[list[Scope], Floats]]  # Tables of one shape, along a last axis.

TASK = "Branch and bound"
ENTRIES_A_CALL = 5_000  # Adding these takes as long as the Python around one table.
_MOST_PAIRED = 5  # A larger table has too many pairs of variables to balance.
_LEAST_SWEEPS, _MOST_SWEEPS = 10, 150
_SWEPT_A_TABLE = 7_000  # In entries. The first sweeps then take about as long as an elimination.


def tables_of(model: Model) -> Stacks:
    """They add up to the score, less the constant. Each weight goes to one table, whole."""
    stacks, left = [], model.theta.copy()
    holders = np.empty(model.size, np.intp)
    scopes = dict.fromkeys([*model.hyperedges, *model.allowed])
    for shape, group in by_shape(scopes, model.sizes).items():
        columns = places(model.columns, group, shape)
        holders[columns] = numbers = np.arange(len(group))[:, None]
        tables = potentials(left[columns] * (holders[columns] == numbers), shape)
        left[columns], everything = 0, np.ones(tables.shape[1], dtype=bool)
        if model.allowed:
            tables[~np.array([model.allowed.get(scope, everything) for scope in group])] = -np.inf
        stacks.append((group, tables.reshape(-1, *shape[::-1]).T.copy()))
    return stacks


def balanced(model: Model, stacks: Stacks) -> Iterator[tuple[float, Stacks, float]]:
    """The same sum again and again, in tables that agree ever better on the best score for each
    state of a variable or a pair (max-sum diffusion).

    Yields a bound, tables of what their entries lose against it, and an allowance for rounding.
    """
    links, numbers, shares, size, cost = [], [], [], 0, 0
    for index, (scopes, tables) in enumerate(stacks):
        axes = range(tables.ndim - 1)
        pairs = combinations(axes, 2) if 2 < len(axes) <= _MOST_PAIRED else ()
        for part in (parts := [*combinations(axes, 1), *pairs]):
            shape = [tables.shape[axis] if axis in part else 1 for axis in axes]
            # A pair has at most four times as many states as features, so no numbers clash.
            firsts = [4 * model.columns[at(scope, part)] for scope in scopes]
            numbers.append(own := np.add.outer(np.arange(math.prod(shape)), firsts))
            shares.append(np.full(own.size, 1 / len(parts)))
            others = tuple(axis for axis in axes if axis not in part)
            links.append((index, others, slice(size, size := size + own.size), (*shape, -1)))
            cost += tables.size + ENTRIES_A_CALL
    states = np.unique(np.concatenate(numbers, None), return_inverse=True)[1]
    weights, moved = np.concatenate(shares), np.zeros(size)
    portions = weights / np.bincount(states, weights)[states]
    sweeps = _SWEPT_A_TABLE * (len(model.sizes) + len(model.hyperedges)) // cost
    groups, given = zip(*stacks, strict=True)
    now = list(given)
    for turn in count():
        for _ in range(min(max(sweeps, _LEAST_SWEEPS) << turn, _MOST_SWEEPS)):
            report(TASK, 0.0)
            peaks = np.concatenate([now[index].max(others) for index, others, _, _ in links], None)
            alive = np.bincount(states, peaks)[states] > -np.inf
            moved -= weights * np.where(alive, peaks, 0)
            # Each sweep starts from the given tables, by moves that cancel: no rounding builds up.
            moved -= portions * np.bincount(states, moved)[states]
            moves, now = np.where(alive, moved, -np.inf), list(given)
            for index, _, span, layout in links:
                now[index] = now[index] + moves[span].reshape(layout)
        tops = list(map(_greatest, now))
        if (bound := math.fsum(np.concatenate(tops))) == -np.inf:
            raise Impossible
        sizes = sum(_greatest(np.where(t > -np.inf, abs(t), 0)).sum() for t in (*given, *now))
        sizes += abs(model.theta).max()  # It may cancel in every entry that is allowed.
        yield bound, list(zip(groups, map(np.subtract, now, tops), strict=True)), 1e-15 * sizes


def _greatest(tables: Floats) -> Floats:
    return tables.reshape(-1, tables.shape[-1]).max(axis=0)
