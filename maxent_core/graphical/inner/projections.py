"""The inner problem of both paths, by iterative scaling (Bregman projections).

One projection takes a set of variables and rescales every region that holds it, so that each
has the weighted geometric mean of their marginals there. A sweep does so for every shared set.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ..inference.messages import Messages
from ..regions import Entropy
from ..states import Scope, Shape, moebius, places, subsets
from .agreement import Dual, DualPoint

_LEAST_PROBABILITY = 1e-14  # Smaller ones, read off moments, are mostly rounding.


class _Projections(NamedTuple):
    """Sets of one shape with no region in common. A row is one region's copy of one set."""

    sets: list[Scope]
    slots: Integers
    owners: Integers  # Which set each row belongs to.
    starts: Integers  # The first row of each set.
    shares: Floats
    moebius: Floats


class Projected(NamedTuple):
    """The regions, by slot, once they have been made to agree on `sets`."""

    sets: list[Scope]
    parameters: Floats
    moments: Floats


class IterativeScaling:
    """An inner solver whose unit of work is a sweep."""

    def __init__(self, entropy: Entropy) -> None:
        self.entropy, self._sweep = entropy, _plan_sweep(entropy)

    @property
    def operations(self) -> float:
        """Roughly what a sweep costs."""
        return len(self._sweep) * self.entropy.messages.operations()

    def minimize(
        self, dual: Dual, start: Floats, tol: float, max_work: int
    ) -> tuple[DualPoint, int]:
        point, sweeps = dual.at_balanced(start), 0
        while point.residual > tol and sweeps < max_work:
            for projected in self.sweep(point.parameters, point.moments, dual.messages):
                parameters = projected.parameters
                dual.tick()
            point, sweeps = DualPoint(dual, parameters), sweeps + 1
        return point, sweeps

    def sweep(
        self, parameters: Floats, moments: Floats, messages: Messages | None = None
    ) -> Iterator[Projected]:
        """Each projection of one sweep, from regions with these parameters and moments."""
        for sets, slots, owners, starts, shares, matrix in self._sweep:
            tables = moments[slots] @ matrix.T[1:] + matrix[:, 0]
            logs = np.log(np.maximum(tables, _LEAST_PROBABILITY))
            factors = np.add.reduceat(shares * logs, starts)[owners] - logs
            parameters = parameters.copy()
            parameters[slots] += factors @ matrix[:, 1:]
            moments = (messages or self.entropy.messages).infer(parameters)[1]
            yield Projected(sets, parameters, moments)


def _plan_sweep(entropy: Entropy) -> list[_Projections]:
    """Colour the shared sets greedily, so that those of one colour can be projected at once."""
    regions = list({id(slots): slots for slots in entropy.slots}.values())
    holders = defaultdict(list)
    for region, slots in enumerate(regions):
        for scope in slots:
            holders[scope].append(region)
    taken: list[set[int]] = [set() for _ in regions]
    implied: set[Scope] = set()
    batches: dict[tuple[int, int, Shape], dict[Scope, Integers]] = defaultdict(dict)
    for scope in sorted(holders, key=len, reverse=True):
        if len(held := holders[scope]) == 1 or scope in implied:
            continue
        parts = subsets(scope)[1:]
        implied.update(part for part in parts if len(holders[part]) == len(held))
        colour = next(c for c in count() if all(c not in taken[region] for region in held))
        for region in held:
            taken[region].add(colour)
        shape = entropy.model.shape(scope)
        copies = [places(regions[region], [scope], shape) for region in held]
        batches[colour, len(scope), shape][scope] = np.concatenate(copies)
    sweep = []
    for (_, _, shape), sets in sorted(batches.items()):
        rows = np.concatenate(list(sets.values()))
        sizes = np.array([len(copies) for copies in sets.values()])
        owners = np.repeat(np.arange(len(sets)), sizes)
        weights = entropy.slot_weights[rows[:, 0]]
        shares = (weights / np.bincount(owners, weights)[owners])[:, None]
        starts, matrix = sizes.cumsum() - sizes, moebius(shape).toarray()
        sweep.append(_Projections(list(sets), rows, owners, starts, shares, matrix))
    return sweep
