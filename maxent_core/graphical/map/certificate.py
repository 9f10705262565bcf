"""Assignments, and proofs that they are optimal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...checks import as_number
from ...errors import InputError
from ...progress import report
from ..inference.elimination import TooWide
from ..inner.continuation import Continuation
from ..model import Model, Variable, checked, score_tolerance
from ..paths import EntropyPath, check_entropy, split_bounds
from ..polytope import MAX_LP_BLOCK, LocalPolytope
from .search import anneal, improve, satisfy, solve_thin


@dataclass(frozen=True)
class Certificate:
    """No assignment scores above `upper_bound`, and `assignment` scores `value`.

    `optimal` says that the two meet; without it, the assignment may or may not be a best one.
    If the search found no allowed assignment, `value` is −∞.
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
        return _known_best(model, bits)
    total = float(abs(model.theta).sum())
    bound, rounding = np.inf, 1e-15 * total + 2e-16 * abs(model.constant)
    for limit, moments in _cooling(model, path):
        bound = min(bound, limit + rounding)
        found = _certificate(model, bound, _rounded(model, moments))
        if found.optimal:
            return found
        doubt = abs(bound - model.constant - model.theta @ moments) + rounding
        if doubt <= 1e-11 * total:
            break  # The bound is as near to the LP value as the path can bring it.
    found = best_certificate(model, bound, moments)
    precise = doubt <= min(1e-6 * found.gap, 1e4 * score_tolerance(model, moments))
    if found.optimal or precise or max(len(c.scope) for c in entropy.cliques) > MAX_LP_BLOCK:
        return found
    # The largest weights drown the others on the path, but not in the linear program.
    limit, point = LocalPolytope(model, [clique.scope for clique in entropy.cliques]).solve()
    return improved(model, min(bound, limit), point[: len(model.features)], found)


def exact_map(model: Model, seconds: float = 10.0) -> Certificate:
    """The true MAP: by max-product on a thin model, or else by HiGHS's branch and bound.

    If that runs out of `seconds`, the result holds what it reached and is not `optimal`.
    """
    seconds = as_number(seconds, "The time allowed", 1e-3, 1e9)
    with suppress(TooWide):
        return _known_best(model, solve_thin(checked(model)))
    report("Branch and bound", 0.0)
    polytope = LocalPolytope(model, [])
    bound, point = polytope.branch_and_bound(seconds)
    found = None if point is None else best_certificate(model, bound, point)
    if found and found.optimal:
        return found
    limit, point = polytope.solve()
    bound, moments = min(bound, limit), point[: len(model.features)]
    if found:
        return improved(model, bound, moments, found, thorough=False)
    return best_certificate(model, bound, moments)


def tied_assignment(model: Model, best: Certificate, moments: Floats) -> Certificate | None:
    """Another assignment that scores as much, sought where `moments` differ most from `best`.

    None does not prove that there is no other.
    """
    bits = _bits(best)
    variable = model.variables[int(abs(moments[: len(bits)] - bits).argmax())]
    theta = dict(zip(model.features, model.theta.tolist(), strict=True))
    other = Model(theta, model.constant, [*model.forbidden, {variable: best.assignment[variable]}])
    with suppress(InputError):  # The variable may have no other value.
        bound = best.value + score_tolerance(model, model.vertex(bits)) / 2
        if (found := best_certificate(other, bound, moments)).optimal:
            return found
    return None


def improved(
    model: Model, bound: float, moments: Floats, best: Certificate, thorough: bool = True
) -> Certificate:
    """The better of `best` and an assignment from a relaxation's `moments`, against its bound."""
    if (best := against(model, bound, best)).optimal:
        return best
    found = best_certificate(model, bound, moments, thorough)
    return found if found.optimal or found.value > best.value else best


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
            return found[-1]
    return max(found, key=lambda certificate: certificate.value)


def _candidates(model: Model, moments: Floats, thorough: bool) -> Iterator[Integers]:
    """Assignments, the cheapest to find first."""
    yield _rounded(model, moments)
    # If the relaxation is tight, optimal assignments use only the states that it uses.
    beliefs = moments[: len(model.variables)]
    used = {scope: model.table(scope, moments) > 1e-7 for scope in model.hyperedges}
    used |= {scope: table & used.get(scope, True) for scope, table in model.allowed.items()}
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
    follower = Continuation(entropy, model.theta, guess="warm")
    reached = end = min(1 / float(path.alphas[-1]), follower.longest)
    bound = split_bounds(model, entropy, path.displacement[None], np.array([reached]))[0]
    yield bound + model.constant, path.moments[-1]
    follower.restart(origin := 0 * follower.share)
    warm, scale = follower.warm_start, follower.scale
    # A path that is too cold is warmed again, to keep the difference clear of rounding.
    reached = min(reached, 1e4 / scale)
    if path.converged and reached * scale > 1:
        warm.slope = path.displacement / end
        warm.last = reached * warm.slope
    else:
        reached = 0.0
    while reached * scale < 1e8:
        before, stop = warm.last, max(2 * reached, 1 / scale)
        after = follower.solve(origin, reached, stop).parameters
        moves, lengths = np.array([after, after - before]), np.array([stop, stop - reached])
        bound = split_bounds(model, entropy, moves, lengths).min()
        yield bound + model.constant, entropy.moments(after[None])[0]
        reached = stop


def _rounded(model: Model, moments: Floats) -> Integers:
    return (moments[: len(model.variables)] > 0.5).astype(np.intp)


def _score(model: Model, bits: Integers) -> float:
    return model.score(dict(zip(model.variables, bits.tolist(), strict=True)))


def _bits(found: Certificate) -> Integers:
    return np.array(list(found.assignment.values()))


def _known_best(model: Model, bits: Integers) -> Certificate:
    """For the answer of an exact method, whose score is itself the bound."""
    return _certificate(model, _score(model, bits), bits)


def _certificate(model: Model, bound: float, bits: Integers) -> Certificate:
    """Set an assignment against a bound. One that the assignment beats is no bound at all."""
    assignment = dict(zip(model.variables, bits.tolist(), strict=True))
    value, tolerance = model.score(assignment), score_tolerance(model, model.vertex(bits))
    if not bound >= value - tolerance:
        bound = np.inf
    return Certificate(float(bound), value, bool(bound - value <= tolerance), assignment)


def against(model: Model, bound: float, found: Certificate) -> Certificate:
    """The same assignment, set against a new bound."""
    return _certificate(model, bound, _bits(found))
