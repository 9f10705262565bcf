"""ln Z and the marginals at each temperature: exactly, by two bounds, and by propagation."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats
from maxent_core.baselines.membership import products
from maxent_core.graphical.structure import variable_of

from ...common.display.steady import steady
from ...common.models.backdrop import Backdrop, backdrop
from ...common.models.drawn import state_in
from ...common.models.runs import (
    UNASKED_OPERATIONS,
    affordable_exact_entropy,
    check_edges,
    scale_of,
    table_size,
    violated,
)
from ...common.models.space import Axis, ids_of
from ..settings import METHODS, Method, RelaxationsScene

MOST_EDGES = 2_500
SWEEPS = 200
SETTLED = 1e-6
_LARGEST_FINELY = 2_500
_PER_DECADE = 24
_CYCLE_SEARCHES = 3


@dataclass(frozen=True)
class Estimates:
    """Every array has a row for each temperature. `exact` is None on a wide graph."""

    model: mx.Model
    bounds: mx.LogPartitionBounds
    exact: mx.EntropyPath | None = None
    propagation: mx.Trace | None = None
    before: Floats | None = None  # Propagation's moments a sweep before it was stopped.
    methods: Sequence[Method] = tuple(METHODS)

    @property
    def alphas(self) -> Floats:
        return np.asarray(self.bounds.alphas)

    @cached_property
    def unsettled(self) -> Booleans:
        if not self.propagation:
            return np.zeros(len(self.alphas), bool)
        return np.array([s is not mx.Status.CONVERGED for s in self.propagation.statuses])

    @cached_property
    def values(self) -> dict[str, Floats]:
        """ln Z by "exact" and by each method that is shown. It is NaN where one gives none."""
        found = {}
        if "trees" in self.methods:
            found["trees"] = self.bounds.upper
        if self.exact:
            found["exact"] = self.exact.objectives / self.alphas
        if "mean field" in self.methods and self.bounds.mean_field:
            found["mean field"] = self.bounds.lower
        if self.propagation:
            bethe = self.propagation.objectives / self.alphas
            found["propagation"] = np.where(self.unsettled, np.nan, bethe)
        return found

    @cached_property
    def moments(self) -> dict[str, Floats]:
        """Of those in `values` that have any, the truth first."""
        runs = {
            "exact": self.exact,
            "trees": self.bounds.path,
            "mean field": self.bounds.mean_field,
            "propagation": self.propagation,
        }
        return {name: run.moments for name, run in runs.items() if run and name in self.values}

    @cached_property
    def cycle(self) -> mx.CycleInequality | None:
        """One whose inequality propagation breaks, at a temperature where it settles."""
        if not self.propagation:
            return None
        rows = self.propagation.moments[~self.unsettled]
        searched = rows[:: -max(1, math.ceil(len(rows) / _CYCLE_SEARCHES))]
        return next(filter(None, (violated(self.model, row) for row in searched)), None)

    @cached_property
    def outside(self) -> Booleans:
        """Where `cycle` proves that no distribution has the moments that propagation settles on."""
        if not self.propagation or not self.cycle:
            return np.zeros(len(self.alphas), bool)
        excess = self.propagation.moments @ self.cycle.normal - self.cycle.bound
        return (excess > 1e-4) & ~self.unsettled

    @cached_property
    def lopsided(self) -> Floats:
        """For each node, how far mean field parts two states that tie as its likeliest."""
        if not {"exact", "mean field"} <= self.moments.keys():
            return np.zeros((len(self.alphas), 1))
        true, product = (self.model.marginals(self.moments[k]) for k in ("exact", "mean field"))
        tied = true >= true.max(axis=-1, keepdims=True) - 1e-9
        return np.where(tied, product, 0).max(axis=-1) - np.where(tied, product, 1).min(axis=-1)

    @property
    def broken_symmetry(self) -> Booleans:
        return np.asarray(self.lopsided.max(axis=1) > 0.1)


def estimates_of(model: mx.Model, methods: Sequence[Method], damping: float) -> Estimates:
    check_edges(model, MOST_EDGES, "Use mx.log_partition_bounds from Python.")
    alphas = temperatures(model)
    exact = propagation = before = None
    bounds = mx.log_partition_bounds(model, alphas)
    with suppress(mx.InputError):
        entropy = affordable_exact_entropy(model, 3 * len(alphas), limit=UNASKED_OPERATIONS)
        exact = mx.regularized_path(model, entropy, alphas)
    if "propagation" in methods:
        propagation = _propagated(model, alphas, damping, SWEEPS)
        before = propagation.moments.copy()
        if late := [k for k, s in enumerate(propagation.statuses) if s is not mx.Status.CONVERGED]:
            before[late] = _propagated(model, alphas[late], damping, SWEEPS - 1).moments
    return Estimates(model, bounds, exact, propagation, before, methods)


def _propagated(model: mx.Model, alphas: Floats, damping: float, sweeps: int) -> mx.Trace:
    return mx.belief_propagation(model, alphas, damping=damping, max_steps=sweeps, tol=SETTLED)


@steady
def temperatures(model: mx.Model) -> Floats:
    """From where the edges hardly count to where they rule, and on to α = 1 if that is near."""
    couplings = abs(model.theta[len(model.indicators[0]) :])
    couplings = couplings[couplings > 1e-6 * scale_of(model)]
    unit = np.median(couplings) if len(couplings) else scale_of(model)
    hot = round(_PER_DECADE * math.log10(2.5 * np.clip(unit, 1e-9, 1e12)))
    cold = hot - 3 * _PER_DECADE // 2
    if cold - _PER_DECADE <= 0 <= hot + _PER_DECADE:
        hot, cold = max(hot, 0), min(cold, 0)
    stride = math.ceil((hot - cold) / (48 if table_size(model) <= _LARGEST_FINELY else 9))
    powers = [k for k in range(hot, cold - 1, -1) if k % stride == 0]
    return np.array([float(f"{10 ** (k / _PER_DECADE):.3g}") for k in powers])


@steady
def backdrop_of(scene: RelaxationsScene, it: Estimates) -> Backdrop:
    """On the picked axes; or on a cycle that is broken; or on the most correlated edge."""
    cycle = it.cycle if scene.lens == "automatic" else None
    moments = next(iter(it.moments.values()), np.zeros((1, it.model.size)))
    axes = scene.axes if len(scene.axes) > 1 or cycle else _edge_axes(scene, it.model, moments)
    relaxed = bool(cycle) or not it.exact
    return backdrop(scene.drawing, it.model, moments, axes, cycle, "flat", relaxed)


def _edge_axes(scene: RelaxationsScene, model: mx.Model, moments: Floats) -> list[Axis]:
    covariances = abs(moments - products(model, moments)).max(axis=0).round(6)
    pairs = [column for column, feature in enumerate(model.features) if len(feature) == 2]
    if not pairs:
        return []
    ids, pair = ids_of(scene.drawing, model), model.features[max(pairs, key=covariances.item)]
    return [
        Axis("η", tuple(ids[variable_of(term)] for term in part), tuple(map(state_in, part)))
        for part in (pair[:1], pair[1:], pair)
    ]
