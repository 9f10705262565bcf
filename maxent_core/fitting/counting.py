"""Optimization implies counting: ln|M| is the peak of the maximum entropy over the polytope."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats, Vector
from ..checks import as_count, as_number, as_vector
from ..errors import InputError
from ..families.family import Family
from ..geometry.polytope import TOUCHING
from ..oracles.counting import CountingOracle
from ..oracles.protocol import Source, as_exact
from ..progress import only, report
from ..results import frame, prints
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
from .dual import NEWTON_STEPS, BelowZero, Dual, NewtonStep, Point
from .fit import max_entropy

if TYPE_CHECKING:
    from pandas import DataFrame

_ROUNDING = 1e-12
_SOLVED = 1e-8  # the most by which the solver's marginals should miss

Solver = Callable[[Floats], NewtonStep]


@prints("status iterations lower upper solver_calls notes")
@dataclass(frozen=True, eq=False)
class Count:
    """Bounds on ln|M| from `count_by_optimization`, and the climb that found them.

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
    certified, notes : bool, tuple of str
        False if the bounds rest on entropies that your solver gave, which were not checked.
    family, tol : Family or CountingOracle, float
        What was counted, and the gap that was asked for.

    Methods
    -------
    to_frame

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
    certified: bool
    family: Family | CountingOracle = field(repr=False)
    tol: float = field(repr=False)

    def to_frame(self) -> DataFrame:
        """A row for each of `steps`.

        Returns
        -------
        pandas.DataFrame
            lower, upper, feasible and entropy (NaN where the solver was not asked), then each
            element's marginal, as in "P(a)".

        Examples
        --------
        >>> list(mx.count_by_optimization(mx.Subsets(["a", "b"])).to_frame())
        ['lower', 'upper', 'feasible', 'entropy', 'P(a)', 'P(b)']
        """
        steps, name = self.steps, getattr(self.family, "name", str)
        columns = {key: [getattr(s, key) for s in steps] for key in ("lower", "upper", "feasible")}
        columns["entropy"] = [s.value if s.feasible else math.nan for s in steps]
        marginals = np.array([s.marginals for s in steps])
        headings = [f"P({name(element)})" for element in self.family.elements]
        return frame("step", [s.index for s in steps], columns, marginals, headings)

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    @property
    def iterations(self) -> int:
        return self.steps[-1].index

    @property
    def notes(self) -> tuple[str, ...]:
        unchecked = "The bounds rest on the solver's entropies, which were not checked."
        return () if self.certified else (unchecked,)


def count_by_optimization(
    family: Source,
    tol: float = 1e-4,
    *,
    solver: Callable[[Floats], Any] | None = None,
    start: Vector | None = None,
    max_steps: int = 1_000_000,
) -> Count:
    """Count a family by max-entropy fits: ln|M| = max_θ min_λ g_θ(λ).

    An outer ellipsoid climbs the maximum entropy over the polytope of marginals θ.

    Parameters
    ----------
    family : Family or exact oracle
    tol : float
        The gap between the bounds on ln|M| at which to stop.
    solver : callable, optional
        Your own max-entropy solver, in place of Newton's method. `solver(θ)` is asked only inside
        the polytope, so an oracle needs `separate`. If it returns λ* or a `Fit`, one count checks
        each answer, and the bounds hold however wrong it is. If it returns (λ*, entropy), nothing
        is counted, and the bounds rest on it: `certified` is False. Then the oracle's `count` may
        be None, if it has `equations` and `start` meets them.
    start : array_like or dict, shape (m,), optional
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

    With a solver and no counts, for one element out of three:

    >>> one_of = mx.CountingOracle("abc", None, separate=lambda x: None, equations=[[1, 1, 1]])
    >>> solver = lambda x: (np.log(x), -x @ np.log(x))
    >>> count = mx.count_by_optimization(one_of, solver=solver, start=[0.7, 0.2, 0.1])
    >>> np.exp([count.lower, count.upper]).round(2), count.certified
    (array([3., 3.]), False)
    """
    counter = as_exact(family, "Counting by optimization")
    tol = as_number(tol, "The tolerance", 1e-10, 10)
    max_steps = as_count(max_steps, "Steps", MAX_STEPS)
    if solver is not None and not callable(solver):
        raise InputError("The solver must be a function from marginals to log-weights.")
    if solver and isinstance(counter, CountingOracle) and not counter.separate:
        raise InputError("A solver is asked only inside the polytope: give the oracle `separate`.")
    size = len(counter.elements)
    start = start if start is None else as_vector(start, counter.elements, "marginals")
    check_dimension(dimension := size - counter.hull_normals.shape[1])
    project = _projection(counter, start)
    middle = project(np.full(size, 0.5))
    origin = middle if start is None else project(start)
    # Every vertex is √m/2 from the middle of the cube.
    radius = math.sqrt(max(size / 4 - np.square(middle - 0.5).sum(), 0))
    radius += float(np.linalg.norm(origin - middle)) + 1e-9
    climb = _Climb(counter, solver, origin, tol / max(size, 1))
    cuts = ellipsoid_steps(climb, np.zeros(dimension), radius)
    with only("Cutting ellipsoids"):
        status, steps = run_until(cuts, gap_closed(tol - 2 * _ROUNDING), max_steps, tol)
    ceiling = size * math.log(2)

    def upright(step: EllipsoidStep) -> EllipsoidStep:
        lower, upper = max(-step.upper - _ROUNDING, 0.0), min(-step.lower, ceiling) + _ROUNDING
        if status is Status.INCONSISTENT:
            lower, upper = 0.0, ceiling + _ROUNDING
        value = -step.value if step.feasible else step.value
        return replace(step, value=value, lower=lower, upper=upper)

    steps = tuple(map(upright, steps))
    lower, upper = steps[-1].lower, steps[-1].upper
    climbed = origin, climb.basis, climb.interior, climb.calls, climb.certified
    return Count(lower, upper, status, steps, *climbed, counter, tol)


def _projection(
    counter: Family | CountingOracle, start: Floats | None = None
) -> Callable[[Floats], Floats]:
    """Onto the affine hull. If nothing can be counted, the hull passes through `start`."""
    if isinstance(counter, Family):
        return counter.polytope.project
    normals = counter.hull_normals
    if counter.count or start is None:
        start = counter.marginals(np.zeros(len(normals)))
    return lambda point: point - normals @ (normals.T @ (point - start))


class _Climb:
    """The outer oracle, for minimizing −H. It sees a separation oracle and a solver, no counts."""

    def __init__(
        self,
        counter: Family | CountingOracle,
        solver: Callable[[Floats], Any] | None,
        origin: Floats,
        interior: float,
    ) -> None:
        region = counter.polytope if isinstance(counter, Family) else counter
        self.counter, self.separate, self.basis = counter, region.within, region.basis
        self.solver, self.newton = solver, _warm_solver(counter)
        self.origin, self.interior, self.calls, self.certified = origin, interior, 0, True

    def __call__(self, point: Floats, factor: Floats) -> Cut:
        marginals = self.origin + self.basis @ point
        while len((rows := self.separate(marginals, self.interior))[1]):
            # Cutting along the true facet, however shallow that is, can never lose the peak.
            normal, excess = rows[0][0] @ self.basis, float(rows[0][0] @ marginals - rows[1][0])
            if -2 * len(point) * excess <= np.linalg.norm(normal @ factor):
                return Cut(excess, normal, marginals, feasible=False)
            self.interior /= 2  # The peak itself is this close to the boundary.
        self.calls += 1
        try:
            log_weights, value, entropy = self._solve(marginals)
        except BelowZero as outside:  # No member has λ·1_S above ln Z(λ), and this point does.
            log_weights = outside.args[0]
            excess = float(log_weights @ marginals - self.counter.log_partition(log_weights))
            return Cut(excess, log_weights @ self.basis, marginals, feasible=False)
        # A real distribution's entropy bounds ln|M| below. For any λ, g's tangent bounds H above.
        return Cut(-entropy, log_weights @ self.basis, marginals, slack=value - entropy)

    def _solve(self, marginals: Floats) -> tuple[Floats, float, float]:
        """λ, g(λ), and the entropy of its distribution."""
        if self.solver is None:
            found = self.newton(marginals)
            return found.log_weights, found.value, found.entropy
        answer, elements = self.solver(marginals.copy()), self.counter.elements
        what = "log-weights from the solver"
        if isinstance(answer, tuple) and len(answer) == 2 and not np.isscalar(answer[0]):
            self.certified = False
            entropy = as_number(answer[1], "The solver's entropy", -1e-6, len(elements))
            return as_vector(answer[0], elements, what), entropy, entropy
        at = as_vector(getattr(answer, "log_weights", answer), elements, what)
        point = Point(Dual(self.counter, self.counter.hull_normals, marginals), at)
        rounding = 1e-15 * float(abs(at).sum())
        return at, point.value + rounding, point.value - float(at @ point.gradient) - rounding


def _warm_solver(family: Family | CountingOracle) -> Solver:
    """Newton's method, each time from where it last ended."""
    dual = Dual(family, family.hull_normals, np.zeros(len(family.elements)))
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


def entropy_landscape(family: Source, points: Vector) -> Floats:
    """The maximum entropy min_λ g_θ(λ) at many marginals θ.

    Parameters
    ----------
    family : Family or exact oracle
    points : array_like or dict, shape (..., m)

    Returns
    -------
    ndarray, shape (...)
        NaN outside the polytope, and wherever Newton's method did not converge.

    Examples
    --------
    >>> mx.entropy_landscape(mx.Subsets(["a", "b"]), [[0.5, 0.5], [1, 0], [1, 1]]).round(3)
    array([0.693, 0.   ,   nan])
    """
    counter = as_exact(family, "A landscape")
    grid = as_vector(points, counter.elements, "marginals", batch=True)
    region = counter.polytope if isinstance(counter, Family) else counter
    project, solve = _projection(counter), _warm_solver(counter)
    heights = np.full(grid.shape[:-1], np.nan)
    for done, index in enumerate(np.ndindex(heights.shape)):
        report("Mapping the entropy", done / heights.size)
        point = project(grid[index])
        if abs(point - grid[index]).max(initial=0) > TOUCHING:
            continue
        if not len(region.within(point, 1e-6 if counter.polytope else 0)[1]):
            with suppress(BelowZero):
                found = solve(point)
                heights[index] = max(found.value, 0) if found.residual <= _SOLVED else np.nan
        elif not len(region.within(point, -TOUCHING)[1]):
            fit = max_entropy(counter, point)
            heights[index] = fit.entropy if fit.converged else np.nan
    return heights
