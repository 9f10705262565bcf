"""The core's iterative scaling, one projection at a time, as it finds one point of the path."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.graphical.inner.projections import IterativeScaling, Projected
from maxent_core.graphical.inner.start import starting_parameters
from maxent_core.graphical.states import Scope

MOST_PROJECTIONS = 60
AGREED = 1e-4


@dataclass(frozen=True)
class Projections:
    """Row 0 is the start, where each node and edge has a table made from its own share of θ.

    `marginals` are by slot: one table's copy of one marginal. `solution` is Newton's answer.
    """

    solution: mx.EntropyPath
    sets: list[list[Scope]]  # What each step made the tables agree on.
    sweeps: Integers
    marginals: Floats
    spreads: Floats  # By feature: from its lowest copy to its highest.
    moved: Floats  # D(these tables, the last)
    remaining: Floats  # D(the solution's tables, these)

    @property
    def disagreements(self) -> Floats:
        return self.spreads.max(axis=1)

    def spreads_by_scope(self, step: int) -> dict[Scope, float]:
        """The largest disagreement on any state of each node and edge."""
        columns = self.solution.entropy.model.columns
        largest = np.maximum.reduceat(
            self.spreads[step, : self.solution.moments.shape[1]], [*columns.values()]
        )
        return dict(zip(columns, largest.tolist(), strict=True))

    @cached_property
    def watched(self) -> Integers:
        """For each node, the state whose chance is pictured: the least certain at the start."""
        chances = self.solution.entropy.model.marginals(self.solution.start)[:, 1:]
        return 1 + (chances * (1 - chances)).round(9).argmax(axis=1)

    def column(self, node: int) -> int:
        """The feature of the node's watched state."""
        return self.solution.entropy.model.columns[node,] + int(self.watched[node]) - 1

    def copies(self, scope: Scope) -> dict[Scope, int]:
        """The slot in which each table keeps a node's watched state, or a scope's first feature."""
        entropy, offset = self.solution.entropy, 0 if scope[1:] else int(self.watched[scope]) - 1
        tables = zip(entropy.cliques, entropy.slots, strict=True)
        return {clique.scope: slots[scope] + offset for clique, slots in tables if scope in slots}


def projections(model: mx.Model, entropy: mx.Entropy, alpha: float) -> Projections:
    """`entropy` is the edge-wise one. Stops once the tables agree, or at `MOST_PROJECTIONS`."""
    if len(model.scopes) == len(model.variables):
        raise mx.InputError(
            "With no edge, no two tables share a node, so there is nothing to agree on. Join two "
            "nodes."
        )
    origin = starting_parameters(entropy, None)
    solution = mx.regularized_path(model, entropy, [alpha])
    sweeps, states, spreads = [], [], []
    for sweep, state in _scaling(entropy, origin + entropy.share(model.theta) / alpha):
        sweeps.append(sweep)
        states.append(state)
        spreads.append(_spreads(entropy, state.moments))
        if spreads[-1].max() < AGREED or len(states) > MOST_PROJECTIONS:
            break
    parameters = np.array([state.parameters for state in states])
    earlier = parameters[np.maximum(np.arange(len(states)) - 1, 0)]
    return Projections(
        solution=solution,
        sets=[state.sets for state in states],
        sweeps=np.array(sweeps),
        marginals=np.array([state.moments for state in states]),
        spreads=np.array(spreads),
        moved=_divergences(entropy, parameters, earlier),
        remaining=_divergences(entropy, (origin + solution.displacement)[None], parameters),
    )


def _scaling(entropy: mx.Entropy, parameters: Floats) -> Iterator[tuple[int, Projected]]:
    """The start and then every projection, each with the number of its sweep."""
    solver = IterativeScaling(entropy)
    state = Projected([], parameters, entropy.messages.infer(parameters)[1])
    yield 0, state
    for sweep in range(1, MOST_PROJECTIONS + 1):
        states = list(solver.sweep(state.parameters, state.moments))
        yield from ((sweep, state) for state in states)
        state = states[-1]


def _spreads(entropy: mx.Entropy, marginals: Floats) -> Floats:
    ordered = marginals[np.argsort(entropy.slot_columns)]
    starts = entropy.copies.cumsum() - entropy.copies
    return np.maximum.reduceat(ordered, starts) - np.minimum.reduceat(ordered, starts)


def _divergences(entropy: mx.Entropy, first: Floats, second: Floats) -> Floats:
    """Johnson's Eq. 11 between rows of parameters: the tables' relative entropies, summed."""
    (own, marginals), (other, _) = (entropy.messages.infer(rows.T) for rows in (first, second))
    linear = ((first - second) * marginals.T) @ entropy.slot_weights
    return np.maximum(linear + entropy.root_weights @ (other - own), 0)
