"""A fit by the ellipsoid method, frame by frame, and the level sets of g behind it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.families.frames import Frames

_ROUNDING = 1e-14
_FAR = 1e10


@dataclass(frozen=True)
class Run(Frames):
    """`newton` is the same fit by Newton's method, which tells the pictures where λ* is."""

    fit: mx.Fit
    newton: mx.Fit

    @property
    def certified(self) -> bool:
        """Whether the run proves any lower bound."""
        return bool(self.fit.ball_holds_optimum) and self.fit.status is not mx.Status.INCONSISTENT

    @cached_property
    def points(self) -> Floats:
        """Each frame's query, and in the last frame the best of them."""
        return np.vstack([self.column("query")[:-1], self.fit.solution @ self.fit.basis])

    @cached_property
    def log_weights(self) -> Floats:
        """The `points` as λ of the whole family, which on a face shut the other members out."""
        return np.array([self.newton.problem.lift(row) for row in self.points @ self.fit.basis.T])

    @cached_property
    def values(self) -> Floats:
        """The oracle's g at the `points`. NaN outside the first ball, where it was not asked."""
        asked = np.where(self.column("feasible"), self.column("value"), np.nan)
        return np.append(asked[:-1], self.fit.entropy)

    @cached_property
    def lowers(self) -> Floats:
        """The tangents' bounds, but never below 0, since min g is an entropy."""
        return np.maximum(self.column("lower"), 0)

    @cached_property
    def marginals(self) -> Floats:
        """Those of the `points`. Exact, whatever the run's oracle."""
        family, rows = self.newton.problem.counter, self.points @ self.fit.basis.T
        return np.array([family.log_partition_and_marginals(row)[1] for row in rows]).clip(0, 1)

    @cached_property
    def optimum(self) -> Floats:
        return self.newton.solution @ self.fit.basis

    @cached_property
    def newton_points(self) -> Floats:
        return np.array([step.log_weights for step in self.newton.steps]) @ self.fit.basis

    def heights(self, offsets: Floats) -> Floats:
        """g less its minimum, at offsets from λ*. Exact, whatever the run's oracle."""
        points = (self.optimum + offsets) @ (self.fit.basis.T @ self.newton.basis)
        # Families refuse huge weights. That far out g is a cone, so a nearer point will do.
        shrink = np.maximum(abs(points).max(axis=-1) / _FAR, 1)
        values = shrink * self.newton.dual(points / shrink[..., None])
        return np.maximum(values - self.newton.entropy, _ROUNDING)

    def rounding_maps(self, planes: Floats) -> Floats:
        """For orthonormal rows, symmetric matrices that take balls to g's level sets near λ*."""
        axes = planes @ self.fit.basis.T
        hessian = self.newton.problem.counter.raw_covariance(self.newton.solution)
        curvatures, turns = np.linalg.eigh(axes @ hessian @ axes.mT)
        # Far from λ*, a direction that is flat there rises like any other.
        curvatures = np.maximum(curvatures, 1e-3 * curvatures.max(axis=-1, keepdims=True) + 1e-300)
        return turns * np.sqrt(curvatures[..., :1] / curvatures)[..., None, :] @ turns.mT

    def reach(self, rays: Floats, multiples: Floats, heights: Floats) -> Floats:
        """How many times each ray from λ* must be gone to rise by each height (the last axis).

        g is sampled at the `multiples`. Its height is nearly a power of the distance between them.
        """
        risen = np.log(self.heights(rays[..., None, :] * multiples[:, None]))
        # A convex function rises at least in proportion, which rounding must not hide.
        along = np.log(multiples)
        risen = np.maximum.accumulate(risen - along, axis=-1) + along
        wanted = np.log(np.maximum(heights, _ROUNDING))
        above = (risen[..., None, :] < wanted[..., None]).sum(axis=-1).clip(1, len(along) - 1)
        low, high = (np.take_along_axis(risen, above - side, axis=-1) for side in (1, 0))
        share = (wanted - low) / (high - low)
        return np.exp(along[above - 1] + share * (along[above] - along[above - 1]))
