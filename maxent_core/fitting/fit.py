"""Counting implies optimization: the max-entropy distribution with given marginals."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, Literal, cast, overload

import numpy as np

from ..arrays import Floats, Vector
from ..checks import as_count, as_number, as_vector, check_choice
from ..errors import InputError
from ..families.family import Family
from ..geometry.polytope import TOUCHING
from ..oracles.counting import MAX_COUNTED_ELEMENTS, CountingOracle
from ..oracles.protocol import Complete, RandomOracle, Source, as_oracle
from ..solvers.ellipsoid import MAX_STEPS, EllipsoidStep
from .by_ellipsoid import by_ellipsoid
from .dual import NEWTON_STEPS, BelowZero, NewtonStep
from .problem import Problem, locate, on_hull, presumed_inside
from .result import Fit

Method = Literal["newton", "ellipsoid"]

_TRIAL_STEPS = 40
_ELLIPSOID_STEPS = 1_000_000


@overload
def max_entropy(
    family: Source,
    marginals: Vector,
    method: Literal["newton"] = ...,
    tol: float = ...,
    **options: Any,
) -> Fit[NewtonStep]: ...
@overload
def max_entropy(
    family: Source,
    marginals: Vector,
    method: Literal["ellipsoid"],
    tol: float = ...,
    **options: Any,
) -> Fit[EllipsoidStep]: ...
def max_entropy(  # type: ignore[misc]  # It takes only these options.
    family: Source,
    marginals: Vector,
    method: Method = "newton",
    tol: float = 1e-10,
    *,
    max_steps: int | None = None,
    pull: float | None = None,
    deep_cuts: bool = True,
    radius: float | None = None,
    level: float | None = None,
) -> Fit:
    """The distribution of greatest entropy over a family, with given marginals.

    It maximizes H(p) subject to E[1_S] = θ. The answer is p(S) ∝ exp(λ*·1_S), where λ* minimizes

        g(λ) = ln Σ_S exp(λ·1_S) − λ·θ.

    Parameters
    ----------
    family : Family or oracle
        Such as `SpanningTrees(graph)` or `CountingOracle(elements, count)`. Or any object with
        `elements` and an exact `log_partition(log_weights)`, in which −∞ leaves an element out. See
        `as_oracle`.
    marginals : array_like or dict, shape (m,)
        The target θ, by element or in the order of `family.elements`. An edge may be named in
        either order. On the boundary, it is fitted on its face.
        Outside, it is projected if no entry need move more than half a unit of the last typed
        decimal (0.005 at most, 5e-7 at least). Typed 0s and 1s stay if they can.
    method : {"newton", "ellipsoid"}
        Newton's method needs exact counts. It starts at λ = 0 or, above 64 elements, after cheap
        corrections of each element's odds. The ellipsoid is slower, but certifies a lower bound.
        With approximate counts it makes only cuts that the error cannot spoil, and ends as
        `Status.NOISE`, at the point with the smallest gradient, when there are none.
    tol : float
        Bounds the marginals' error for Newton, and the certified gap in g for the ellipsoid.
    max_steps : int, optional
        By default 200 Newton steps, which is also the most, or 1,000,000 cuts.
    pull : float, optional
        ε. A target on the boundary moves to ε·centre + (1 − ε)·θ, and is not fitted on its face.
    deep_cuts : bool
        Whether the ellipsoid cuts at the best value seen, or through its centre.
    radius : float, optional
        Of the ellipsoid's first ball: by default m/η, for a target η from the boundary. Unless the
        ball is proved to hold λ*, `lower` is 0 and the run ends as `RADIUS_TOO_SMALL`, or as
        `FOUND`.
    level : float, optional
        τ. The ellipsoid only searches for a λ with g(λ) ≤ τ, and ends as `FOUND` or `NO_LION`. With
        deep cuts it gives up when a cut leaves nothing. With central ones it gives up when the
        volume is below a ball's of radius tol/√m, which only rules out g < τ − tol. See the
        result's `lower`.

    Returns
    -------
    Fit
        With `log_weights`, `entropy`, `converged` and more.

    Raises
    ------
    OutsideError
        If no distribution over the family has these marginals.

    Examples
    --------
    >>> trees = mx.SpanningTrees([(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)])
    >>> fit = mx.max_entropy(trees, [0.6] * 5)
    >>> fit.converged, (fit.weights / fit.weights[0]).round(6)
    (True, array([1. , 1. , 1. , 1. , 1.5]))
    >>> trees.sample(fit.log_weights, 10_000).mean(axis=0).round(1)
    array([0.6, 0.6, 0.6, 0.6, 0.6])

    A family of your own:

    >>> class AllSubsets:
    ...     elements = ["a", "b"]
    ...     def log_partition(self, log_weights):
    ...         return np.logaddexp(0, log_weights).sum()
    >>> mx.max_entropy(AllSubsets(), [0.2, 0.9]).weights.round(6)
    array([0.25, 9.  ])
    """
    oracle = as_oracle(family)
    check_choice(method, "The method", Method)
    requested = as_vector(marginals, oracle.elements, "marginals")
    tol = as_number(tol, "The tolerance", 1e-16, 10)
    pull = pull if pull is None else as_number(pull, "The pull", 1e-9, 1)
    radius = radius if radius is None else as_number(radius, "The radius", 1e-6, 1e15)
    level = level if level is None else as_number(level, "The level τ", -1e15, 1e15)
    if max_steps is None:
        max_steps = NEWTON_STEPS if method == "newton" else _ELLIPSOID_STEPS
    max_steps = as_count(max_steps, "Steps", MAX_STEPS)
    try:
        if method == "ellipsoid":
            problem = _problem(oracle, requested, pull)
            return by_ellipsoid(oracle, problem, tol, max_steps, deep_cuts, radius, level)
        if radius is not None or level is not None:
            raise InputError('A radius or a level needs method="ellipsoid".')
        if not oracle.exact:
            raise InputError('Newton\'s method needs exact counts. Use method="ellipsoid".')
        fit = _if_inside(oracle, requested, tol, max_steps) or _if_easy(oracle, requested, tol)
        return fit or _by_newton(_problem(oracle, requested, pull), tol, max_steps)
    except BelowZero:
        raise InputError(
            "No distribution has these marginals: g falls below 0, which no entropy does."
        ) from None


def _problem(oracle: Complete, requested: Floats, pull: float | None) -> Problem:
    if oracle.polytope:
        return locate(cast(Family, oracle.polytope.family), requested, pull)
    if pull is not None:
        raise InputError("A pull needs a family: counts alone do not show the boundary.")
    counter = oracle.family if isinstance(oracle, RandomOracle) else oracle
    return on_hull(cast(CountingOracle, counter), requested)


def _if_inside(
    oracle: Complete, requested: Floats, tol: float, max_steps: int
) -> Fit[NewtonStep] | None:
    """Newton's fit, if it proves the target interior. That saves searching the polytope."""
    with suppress(BelowZero):
        if oracle.polytope and (problem := presumed_inside(cast(Family, oracle), requested)):
            fit = _by_newton(problem, tol, min(max_steps, _TRIAL_STEPS))
            if fit.iterations < _TRIAL_STEPS and _proves_inside(cast(Family, oracle), fit):
                return fit
    return None


def _proves_inside(family: Family, fit: Fit[NewtonStep]) -> bool:
    """The family's own bound, if it is enough, saves factoring the covariance."""
    miss = abs(fit.marginals - fit.target).sum() + TOUCHING * len(fit.target) ** 0.5
    return miss < family.least_slack(fit.solution) or fit.problem.dual().is_inside(fit.solution)


def _if_easy(oracle: Complete, requested: Floats, tol: float) -> Fit[NewtonStep] | None:
    """A large oracle's fit, if correcting odds is enough. That saves finding its affine hull."""
    if not isinstance(oracle, CountingOracle) or oracle.has_equations:
        return None
    if len(requested) <= MAX_COUNTED_ELEMENTS or abs(requested - 0.5).max() > 0.5:
        return None
    # The commonest equation, that all members have one size, shows in three counts.
    size, partly = len(requested), copy(oracle)
    bend = np.array([1, -2, 1]) @ oracle.log_partition(np.outer([-0.1, 0, 0.1], np.ones(size)))
    partly.hull_normals = np.full((size, int(abs(bend) < 1e-11)), size**-0.5)
    fit = _by_newton(on_hull(partly, requested), tol, 0)
    return replace(fit, problem=replace(fit.problem, counter=oracle)) if fit.converged else None


def _by_newton(problem: Problem, tol: float, max_steps: int) -> Fit[NewtonStep]:
    dual = problem.dual()
    run, steps = dual.minimize(tol, min(max_steps, NEWTON_STEPS))
    solution = dual.along(run.point)
    value = max(run.expansion.value, 0.0)
    marginals = run.expansion.marginals.clip(0, 1)
    return Fit(problem, solution, marginals, value, 0.0, value, run.status, steps)
