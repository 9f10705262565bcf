"""Optimization implies counting: ln|M| is the peak of the maximum entropy over the polytope."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..checks import as_count, as_number, as_vector
from ..families.family import Family, check_family
from ..geometry.polytope import TOUCHING, Polytope
from ..progress import report
from ..solvers.ellipsoid import (
    MAX_STEPS,
    Cut,
    EllipsoidStep,
    check_dimension,
    ellipsoid_steps,
    gap_closed,
    run_until,
)
from ..status import Status
from .dual import NEWTON_STEPS, Dual, NewtonStep
from .fit import max_entropy

_ROUNDING = 1e-12
_SOLVED = 1e-8  # the most by which the solver's marginals should miss

Solver = Callable[[Floats], NewtonStep]


@dataclass(frozen=True, eq=False)
class Count:
    """Certified bounds on ln|M| from `count_by_optimization`, and the climb that found them.

    Attributes
    ----------
    lower, upper : float
        lower ≤ ln|M| ≤ upper.
    status, converged, iterations : Status, bool, int
        How the run ended, and after how many cuts.
    steps : tuple of EllipsoidStep
        At a `feasible` step the solver was asked: `value` is the entropy, and `gradient` is λ*,
        which points downhill. Any other cut along an inequality of the polytope, and `value` is its
        excess.
    origin, basis : ndarray
        A step's hull coordinates z stand for its `marginals`, origin + basis @ z.
    interior : float
        The solver was only asked at points this far inside: tol/m, halved while the peak itself is
        closer to the boundary.
    solver_calls : int
    family, tol : Family, float
        What was counted, and the gap that was asked for.

    Examples
    --------
    >>> count = mx.count_by_optimization(mx.IndependentSets(nx.path_graph(3)))
    >>> count.converged, np.exp([count.lower, count.upper]).round(2)
    (True, array([5., 5.]))
    """

    lower: float
    upper: float
    status: Status
    steps: tuple[EllipsoidStep, ...] = field(repr=False)
    origin: Floats
    basis: Floats = field(repr=False)
    interior: float
    solver_calls: int
    family: Family = field(repr=False)
    tol: float = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    @property
    def iterations(self) -> int:
        return self.steps[-1].index


def count_by_optimization(
    family: Family, tol: float = 1e-4, *, start: ArrayLike | None = None, max_steps: int = 1_000_000
) -> Count:
    """Count a family by max-entropy fits: ln|M| = max_θ min_λ g_θ(λ).

    An outer ellipsoid climbs the maximum entropy over the polytope of marginals θ.

    Parameters
    ----------
    family : Family
    tol : float
        The gap between the bounds on ln|M| at which to stop.
    start : array_like, shape (m,), optional
        The centre of the first ball: by default the hull's nearest point to (½, …, ½). For a
        symmetric family that is already the peak, and the run takes no step.
    max_steps : int
        The most cuts.

    Returns
    -------
    Count

    Examples
    --------
    >>> trees = mx.SpanningTrees(nx.complete_graph(4))
    >>> count = mx.count_by_optimization(trees, start=trees.polytope.random_point())
    >>> np.exp([count.lower, count.upper]).round(2)
    array([16., 16.])
    """
    check_family(family)
    tol = as_number(tol, "The tolerance", 1e-10, 10)
    max_steps = as_count(max_steps, "Steps", MAX_STEPS)
    polytope = family.polytope
    check_dimension(polytope.dimension)
    middle = polytope.project(np.full(polytope.size, 0.5))
    origin = middle if start is None else polytope.project(start)
    # Every vertex is √m/2 from the middle of the cube.
    radius = math.sqrt(max(polytope.size / 4 - np.square(middle - 0.5).sum(), 0))
    radius += float(np.linalg.norm(origin - middle)) + 1e-9
    climb = _Climb(polytope, _warm_solver(family), origin, tol / max(polytope.size, 1))
    cuts = ellipsoid_steps(climb, np.zeros(polytope.dimension), radius)
    status, steps = run_until(cuts, gap_closed(tol - 2 * _ROUNDING), max_steps, tol)
    ceiling = polytope.size * math.log(2)

    def upright(step: EllipsoidStep) -> EllipsoidStep:
        lower, upper = max(-step.upper - _ROUNDING, 0.0), min(-step.lower, ceiling) + _ROUNDING
        if status is Status.INCONSISTENT:
            lower, upper = 0.0, ceiling + _ROUNDING
        value = -step.value if step.feasible else step.value
        return replace(step, value=value, lower=lower, upper=upper)

    steps = tuple(map(upright, steps))
    bounds = steps[-1].lower, steps[-1].upper
    hull = origin, polytope.basis
    return Count(*bounds, status, steps, *hull, climb.interior, climb.calls, family, tol)


class _Climb:
    """The outer oracle, for minimizing −H. It sees a separation oracle and a solver, no counts."""

    def __init__(self, polytope: Polytope, solve: Solver, origin: Floats, interior: float) -> None:
        self.separate, self.basis = polytope.within, polytope.basis
        self.solve, self.origin, self.interior, self.calls = solve, origin, interior, 0

    def __call__(self, point: Floats, factor: Floats) -> Cut:
        marginals = self.origin + self.basis @ point
        while len((rows := self.separate(marginals, self.interior))[1]):
            # Cutting along the true facet, however shallow that is, can never lose the peak.
            normal, excess = rows[0][0] @ self.basis, float(rows[0][0] @ marginals - rows[1][0])
            if -2 * len(point) * excess <= np.linalg.norm(normal @ factor):
                return Cut(excess, normal, marginals, feasible=False)
            self.interior /= 2  # The peak itself is this close to the boundary.
        self.calls += 1
        found = self.solve(marginals)
        # A real distribution's entropy bounds ln|M| below. For any λ, g's tangent bounds H above.
        slack = found.value - found.entropy
        return Cut(-found.entropy, found.log_weights @ self.basis, marginals, slack=slack)


def _warm_solver(family: Family) -> Solver:
    """Newton's method, each time from where it last ended."""
    dual = Dual(family, family.polytope.hull_normals, np.zeros(len(family.elements)))
    last = np.zeros(len(family.elements))

    def solve(marginals: Floats) -> NewtonStep:
        nonlocal last
        dual.target = marginals
        # An interior point far from the last one is better reached from λ = 0.
        start = last if abs(last).max(initial=0) < 3 else None
        found = dual.minimize(_SOLVED, NEWTON_STEPS, start)[1][-1]
        last = found.log_weights
        return found

    return solve


def entropy_landscape(family: Family, points: ArrayLike) -> Floats:
    """The maximum entropy min_λ g_θ(λ) at many marginals θ.

    Parameters
    ----------
    family : Family
    points : array_like, shape (..., m)

    Returns
    -------
    ndarray, shape (...)
        NaN outside the polytope, and wherever Newton's method did not converge.

    Examples
    --------
    >>> mx.entropy_landscape(mx.Subsets(["a", "b"]), [[0.5, 0.5], [1, 0], [1, 1]]).round(3)
    array([0.693, 0.   ,   nan])
    """
    check_family(family)
    grid = as_vector(points, len(family.elements), "marginals", batch=True)
    polytope, solve = family.polytope, _warm_solver(family)
    heights = np.full(grid.shape[:-1], np.nan)
    for done, index in enumerate(np.ndindex(heights.shape)):
        report("Mapping the entropy", done / heights.size)
        point = polytope.project(grid[index])
        if abs(point - grid[index]).max(initial=0) > TOUCHING:
            continue
        if not len(polytope.within(point, 1e-6)[1]):
            found = solve(point)
            heights[index] = found.value if found.residual <= _SOLVED else np.nan
        elif not len(polytope.within(point, -TOUCHING)[1]):
            fit = max_entropy(family, point)
            heights[index] = fit.entropy if fit.converged else np.nan
    return heights
