"""What a max-entropy fit returns."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..checks import as_vector
from ..geometry.polytope import Inequality
from ..solvers.ellipsoid import EllipsoidStep
from ..status import Status
from .dual import NewtonStep
from .problem import Problem

Step = TypeVar("Step", bound=NewtonStep | EllipsoidStep)


@dataclass(frozen=True, eq=False)
class Fit(Generic[Step]):
    """The distribution p(S) ∝ exp(log_weights·1_S), and how it was found.

    `entropy` is g at `log_weights`. `lower` and `upper` bracket the maximum entropy; Newton's
    method certifies no lower bound but 0. `steps` are `NewtonStep`s or `EllipsoidStep`s. For a
    target on a face, `solution` is λ* within that face, and `log_weights` go on from there, away
    from the other members, until those no longer count. `ball_holds_optimum` says whether the
    ellipsoid's first ball holds λ*: proved, refuted, or None if unknown.
    """

    problem: Problem = field(repr=False)
    solution: Floats
    marginals: Floats
    entropy: float
    lower: float
    upper: float
    status: Status
    steps: tuple[Step, ...] = field(repr=False)
    radius: float | None = None
    iteration_bound: int | None = None
    ball_holds_optimum: bool | None = None
    log_weights: Floats = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "log_weights", self.problem.lift(self.solution))

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    @property
    def iterations(self) -> int:
        """The steps taken. A long run keeps only some of them in `steps`."""
        return self.steps[-1].index

    @property
    def weights(self) -> Floats:
        """γ = exp(λ), which overflows to ∞ above λ = 709."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_weights)

    @property
    def target(self) -> Floats:
        """The marginals that were fitted: those asked for, unless `notes` say otherwise."""
        return self.problem.target

    @property
    def change(self) -> Floats:
        """`target` less the marginals asked for."""
        return self.problem.target - self.problem.requested

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each thing that was done to the target."""
        return self.problem.notes

    @property
    def tight(self) -> tuple[Inequality, ...]:
        """The inequalities that the marginals asked for meet exactly, if any."""
        return self.problem.tight

    @property
    def basis(self) -> Floats:
        """The steps of an ellipsoid are in hull coordinates z, which stand for λ = basis @ z."""
        return self.problem.basis

    @cached_property
    def margin(self) -> float:
        """η: the target's distance from the boundary (of its face), or a lower bound on it."""
        return self.problem.margin()

    @property
    def norm(self) -> float:
        """The length of `solution`, which tends to ‖λ*‖ as the run converges."""
        return float(np.linalg.norm(self.solution))

    @property
    def norm_bound(self) -> float:
        """m/η, which ‖λ*‖ cannot exceed."""
        return len(self.solution) / self.margin if self.margin else math.inf

    def dual(self, points: ArrayLike) -> Any:
        """g at points in hull coordinates (the last axis), for level sets."""
        at = as_vector(points, self.basis.shape[1], "hull coordinates", batch=True) @ self.basis.T
        return self.problem.counter.log_partition(at) - at @ self.target
