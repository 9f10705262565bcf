"""The edge-wise linear program of a binary pairwise model, as a minimum cut (roof duality).

An edge's term is linear, less a price c for its ends differing (or, if θ is negative, agreeing).
Any flow f between −c and c along the edge trades that price for a linear term that is never
lower, and so gives a bound. The best flow is a maximum one, on the variables and their negations.
"""

import math
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, maximum_flow

from ..arrays import Floats, Integers
from .model import Model, score_tolerance, typical_weight

# Weights are 60-bit integers, so the bound is exact. SciPy's capacities have room for 29 bits,
# so the flow is found in coarse units, and then what is left in finer ones.
_WHOLE, _CAPACITY = 2**60, 2**29
_UNITS = 2**31, 2**10, 2


class Roof(NamedTuple):
    """The LP's value, and an optimal vertex: each variable is at 0, ½ or 1.

    Giving those at 0 or 1 their values lowers no assignment's score by more than `loss`.
    """

    bound: float
    moments: Floats
    loss: float


def is_cut_problem(model: Model) -> bool:
    """Whether the model is binary and pairwise, and forbids nothing but by evidence."""
    pairwise = max(model.sizes) <= 2 and len(model.scopes[-1]) <= 2
    return pairwise and all(len(s) == 1 and table.any() for s, table in model.allowed.items())


def roof_dual(model: Model) -> Roof | None:
    """None unless `is_cut_problem`, or if the vertex falls short of the bound, as when huge
    weights drown the others."""
    if not is_cut_problem(model):
        return None
    n, theta = len(model.sizes), model.theta
    u, v = np.fromiter(chain.from_iterable(model.scopes[n:]), np.intp).reshape(-1, 2).T
    strength = abs(theta[:n]) + np.bincount(np.r_[u, v], np.tile(abs(theta[n:]), 2), n)
    grid = math.ldexp(1 / _WHOLE, max(math.frexp(strength.max())[1], -900))
    weights = 4 * np.ceil(theta / (4 * grid)).astype(np.int64)  # Up, to keep the bound a bound.
    rounding = float((weights * grid - theta).sum())
    gains, halves, offset = weights[:n], weights[n:] // 2, 0
    for (variable,), (off, on) in model.allowed.items():
        gains[variable] += _WHOLE * (int(on) - int(off))
        offset -= _WHOLE * (not off)
    np.add.at(gains, np.r_[u, v], np.tile(halves, 2))
    network = _Network(gains, u, v, halves)
    for unit in _UNITS:
        network.augment(unit)
        x = network.optimum(2 * unit)
        both = np.where(halves > 0, np.minimum(x[u], x[v]), np.maximum(x[u] + x[v] - 1, 0))
        moments = np.append(x, both)
        high, low = divmod(network.bound() + offset, 2**40)
        terms = [high * 2**40 * grid, low * grid]
        doubt = abs(math.fsum([*terms, *(-theta * moments).tolist()]))
        loss = 2 * (doubt + rounding)
        # A fractional vertex proves nothing optimal, so a vast model need not meet the tolerance.
        enough = 1e-13 * model.size * typical_weight(model) if 0.5 in x else 0.0
        if loss <= max(score_tolerance(model, moments) / 2, enough):
            return Roof(math.fsum([*terms, model.constant]), moments, loss)
    return None


class _Network:
    """Node n + v is the negation of v. Each edge is two arcs, mirror images with the same flow."""

    def __init__(self, gains: Integers, u: Integers, v: Integers, halves: Integers) -> None:
        self.n = n = len(gains)
        self.opposed, self.prices, self.flows = halves < 0, abs(halves), 0 * halves
        self.excess = np.append(gains, -gains)
        self.tails = np.append(u, v + n * ~self.opposed)
        self.heads = np.append(v + n * self.opposed, u + n)

    def bound(self) -> int:
        terms = np.append((self.prices + self.flows)[self.opposed], self.excess[: self.n].clip(0))
        return (int((terms >> 30).sum()) << 30) + int((terms % 2**30).sum())

    def augment(self, unit: int) -> None:
        """Carry as much excess as can go, in whole units."""
        nodes, source, sink = np.arange(2 * self.n), 2 * self.n, 2 * self.n + 1
        rich = self.excess > 0
        room = self._room(np.where(rich, source, nodes), np.where(rich, nodes, sink), unit)
        carried = maximum_flow(room, source, sink).flow
        if len(self.tails):
            moved = carried[self.tails, self.heads].reshape(2, -1).sum(axis=0) * (unit // 2)
            self.flows += moved
            np.add.at(
                self.excess, np.r_[self.tails, self.heads], np.outer([-1, -1, 1, 1], moved).flat
            )

    def optimum(self, unit: int) -> Floats:
        """An arc with room says that its tail implies its head. This is 2-SAT, with ½ for a clash.

        SciPy numbers the components from those that imply nothing.
        """
        nodes = np.arange(2 * self.n)
        negations = np.roll(nodes, self.n)
        implications = self._room(negations, np.where(self.excess > 0, nodes, negations), unit)
        ranks = connected_components(implications, connection="strong")[1]
        return (1 + np.sign(ranks[self.n : -2] - ranks[: self.n])) / 2

    def _room(self, tails: Integers, heads: Integers, unit: int) -> sparse.csr_array:
        """The whole units that each arc can still take, with one more arc for each excess."""
        ahead, back = self.prices - self.flows, self.prices + self.flows
        room = np.minimum(np.r_[ahead, ahead, back, back, abs(self.excess)] // unit, _CAPACITY)
        ends = np.array(
            [np.r_[self.tails, self.heads, tails], np.r_[self.heads, self.tails, heads]]
        )
        entries = room[room > 0].astype(np.int32), tuple(ends[:, room > 0].astype(np.int32))
        return sparse.csr_array(entries, shape=(2 * self.n + 2,) * 2)
