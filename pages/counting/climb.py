"""A count by optimization, frame by frame, and the plane in which to see it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats
from maxent_core.geometry.polytope import Inequality

from ..common.families.frames import Frames
from ..common.families.patience import FIRST_CUTS
from ..common.families.picture import frame_of


@dataclass(frozen=True)
class Climb(Frames):
    fit: mx.Count
    family: mx.Family
    first_cuts: int = FIRST_CUTS

    @cached_property
    def peak(self) -> float:
        """The true ln|M|, which the climb never sees."""
        return float(self.family.log_partition(np.zeros(len(self.family.elements))))

    @cached_property
    def lowers(self) -> Floats:
        return np.append(0, self.column("lower")[1:])

    @cached_property
    def uppers(self) -> Floats:
        """At first, that of all subsets, with a little room for rounding."""
        return np.append(len(self.family.elements) * math.log(2) + 1e-13, self.column("upper")[1:])

    @cached_property
    def measured(self) -> Booleans:
        """Whether the solver was asked for the entropy at each frame's query."""
        return self.column("feasible") > 0

    @cached_property
    def broken(self) -> list[Inequality | None]:
        """What each query violates. One that only came too near the boundary violates nothing."""
        separate = self.family.polytope.separate
        return [None if step.feasible else separate(step.marginals) for step in self.steps]

    @cached_property
    def axes(self) -> Floats:
        """Two columns: the hull's own axes, or those along which the first queries spread most.

        So the picture stays as it is when the rest of a long run arrives.
        """
        basis = self.fit.basis
        if self.dimension <= 2:
            return frame_of(basis)
        queries = [step.marginals for step in self.fit.steps[: self.first_cuts + 1]]
        offsets = np.array(queries) - self.family.polytope.centre
        # The faint usual axes decide where the queries do not.
        wishes = np.vstack([offsets, 1e-6 * frame_of(basis).T]) @ basis
        return basis @ np.linalg.svd(wishes, full_matrices=False)[2][:2].T

    @cached_property
    def places(self) -> Floats:
        """The queries on the `axes`, with the peak as origin."""
        return ((self.column("marginals") - self.family.polytope.centre) @ self.axes).round(7)

    @cached_property
    def heights(self) -> Floats:
        """The entropy at each query, or 0 where it was not measured."""
        return np.where(self.measured, self.column("value"), 0).round(5)
