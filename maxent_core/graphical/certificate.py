"""Assignments, and proofs that they are optimal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..checks import as_number
from ..errors import InputError
from ..progress import report
from .elimination import TooWide
from .model import Model, Variable, checked
from .paths import EntropyPath, InnerSolver, Trail, check_entropy, split_bounds
from .polytope import LocalPolytope
from .search import anneal, improve, satisfy, solve_thin


@dataclass(frozen=True)
class Certificate:
    """No assignment scores above `upper_bound`, and `assignment` scores `value`.

    `optimal` says that the two meet. If the search found no allowed assignment, `value` is −∞.
    """

    upper_bound: float
    value: float
    optimal: bool
    assignment: dict[Variable, int]

    @property
    def gap(self) -> float:
        return self.upper_bound - self.value


def certify(model: Model, path: EntropyPath) -> Certificate:
    """The bound of the path's relaxation, and the best assignment that can be found.

    If the path's own bound proves nothing, it is followed on toward α = 0. Only the relaxation
    counts as proof: where it has a gap, `optimal` is False even for a best assignment.
    """
    if not isinstance(path, EntropyPath):
        raise InputError("Give a path from regularized_path or proximal_path.")
    check_entropy(model, entropy := path.entropy)
    if entropy.exact:
        bits = entropy.maximize(model.theta)[: len(model.variables)].astype(np.intp)
        return _certificate(model, -np.inf, bits)
    bound = float(np.maximum(model.theta, 0).sum()) + model.constant
    for limit, moments in _cooling(model, path):
        bound = min(bound, limit)
        found = _certificate(model, bound, _rounded(model, moments))
        if found.optimal:
            return found
        if abs(bound - model.constant - model.theta @ moments) <= _slack(model):
            break  # The bound is the LP value.
    return best_certificate(model, bound, moments)


def exact_map(model: Model, seconds: float = 10.0) -> Certificate:
    """The true MAP: by max-product on a thin model, or else by HiGHS's branch and bound.

    If that runs out of `seconds`, the result holds what it reached and is not `optimal`.
    """
    seconds = as_number(seconds, "The time allowed", 1e-3, 1e9)
    with suppress(TooWide):
        return _certificate(model, -np.inf, solve_thin(checked(model)))
    report("Branch and bound", 0.0)
    polytope = LocalPolytope(model, [])
    bound, point = polytope.branch_and_bound(seconds)
    if point is None:
        bound, point = polytope.solve()
    return best_certificate(model, bound, point[: len(model.features)])


def best_certificate(
    model: Model, bound: float, moments: Floats, thorough: bool = True
) -> Certificate:
    """The best assignment to be had from a relaxation's optimal `moments`, against its bound.

    Unless `thorough`, only those that the moments point to directly are tried.
    """
    found = []
    for bits in _candidates(model, moments, thorough):
        found.append(_certificate(model, bound, bits))
        if found[-1].optimal:
            break
    return max(found, key=lambda certificate: certificate.value)


def _candidates(model: Model, moments: Floats, thorough: bool) -> Iterator[Integers]:
    """Assignments, the cheapest to find first."""
    yield _rounded(model, moments)
    # If the relaxation is tight, optimal assignments use only the states that it uses.
    beliefs = moments[: len(model.variables)]
    used = {scope: model.table(scope, moments) > 1e-7 for scope in model.hyperedges}
    bits = satisfy(used, beliefs)
    if bits is not None or (bits := satisfy(model.allowed, beliefs)) is not None:
        yield bits
    if not thorough:
        return
    with suppress(TooWide):
        yield solve_thin(model)
        return
    annealed = anneal(model)
    if bits is None or _score(model, annealed) > _score(model, bits):
        yield (bits := annealed)
    yield from improve(model, bits, beliefs)


def _cooling(model: Model, path: EntropyPath) -> Iterator[tuple[float, Floats]]:
    """Bounds and moments at the end of the path, and then at ever lower temperatures.

    The change of the parameters between two temperatures is a split of θ too. Its bound reaches
    the LP value as soon as the moments settle, ties or not, while the path's own lags by O(α).
    """
    entropy = path.entropy
    inner = InnerSolver(model, entropy, guess="warm")
    reached = end = min(1 / float(path.alphas[-1]), inner.coldest)
    bound = split_bounds(model, entropy, path.displacement[None], np.array([reached]))[0]
    yield bound + model.constant, path.moments[-1]
    origin, trail = 0 * inner.share, Trail(0 * inner.share)
    # A path that is too cold is warmed again, to keep the difference clear of rounding.
    reached = min(reached, 1e4 / inner.scale)
    if path.converged and reached * inner.scale > 1:
        trail.slope = path.displacement / end
        trail.last = reached * trail.slope
    else:
        reached = 0.0
    while reached * inner.scale < 1e8:
        before, coldness = trail.last, max(2 * reached, 1 / inner.scale)
        after = inner.solve(origin, reached, coldness, trail, 1.0).parameters
        moves, lengths = np.array([after, after - before]), np.array([coldness, coldness - reached])
        bound = split_bounds(model, entropy, moves, lengths).min()
        yield bound + model.constant, entropy.moments(after[None])[0]
        reached = coldness


def _rounded(model: Model, moments: Floats) -> Integers:
    return (moments[: len(model.variables)] > 0.5).astype(np.intp)


def _score(model: Model, bits: Integers) -> float:
    return _certificate(model, -np.inf, bits).value


def _slack(model: Model) -> float:
    """How far rounding may keep a bound from a score that it equals."""
    return 1e-11 * float(abs(model.theta).sum()) + 1e-15 * abs(model.constant)


def _certificate(model: Model, bound: float, bits: Integers) -> Certificate:
    """Set an assignment against a bound. A bound of −∞ says that it is known to be the best."""
    assignment = dict(zip(model.variables, bits.tolist(), strict=True))
    value = model.score(assignment)
    bound = max(float(bound), value)
    return Certificate(bound, value, bound - value <= _slack(model), assignment)


def against(model: Model, bound: float, found: Certificate) -> Certificate:
    """The same assignment, set against a new bound."""
    return _certificate(model, bound, np.array(list(found.assignment.values())))
