"""Assignments, and proofs that they are optimal."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from ...arrays import Floats, Integers
from ...checks import as_number
from ...errors import InputError
from ...progress import report
from ...results import prints
from ..factors import Variable
from ..inference.constraints import satisfy
from ..inference.elimination import TooWide
from ..inner.agreement import Newton
from ..inner.continuation import Continuation
from ..model import Model, checked, score_tolerance
from ..paths import EntropyPath, check_entropy, split_bounds
from ..polytope import LocalPolytope
from ..program import OutOfReach
from ..roof import Roof, roof_dual
from .buckets import search_rounds, solve_thin
from .search import anneal, improve, rounded, undecided

_FEASIBILITY_SECONDS = 20.0
_COOLING_SECONDS = 20.0
_LP_SECONDS = 5.0
_HARD_SOLVE = 25  # Newton steps
_FEW_VARIABLES = 500  # For these, it costs little to learn whether they are thin.
_QUICK_ROUNDS = 3  # Later rounds of search take longer than most linear programs.


@prints("optimal value upper_bound assignment")
@dataclass(frozen=True)
class Certificate:
    """An assignment and a bound: `value` ≤ the best score ≤ `upper_bound`.

    Attributes
    ----------
    upper_bound : float
        It includes an allowance for its own rounding. It is ∞ if a solver gave a bound that the
        assignment beats, which was therefore dropped.
    value : float
        The assignment's score. −∞ means that the search found no allowed one; one may exist.
    optimal : bool
        Whether the two meet. If not, the assignment may or may not be a best one. The tolerance
        is 1e-9, or 1e-12·Σ|θ| if that is less, with no weight counted as more than 100 times the
        lower quartile. It is at least 1e-15 of the constant and the weights that are paid.
    assignment : dict
        The index of each variable's state.
    gap : float
        `upper_bound` − `value`.

    Examples
    --------
    >>> mx.exact_map(mx.Model({(0,): 1.0, (0, 1): -2.0}))
    Certificate
      optimal      True
      value        1
      upper_bound  1
      assignment   {0: 1, 1: 0}
    """

    upper_bound: float
    value: float
    optimal: bool
    assignment: dict[Variable, int]

    @property
    def gap(self) -> float:
        return self.upper_bound - self.value


def certify(model: Model, path: EntropyPath | None = None) -> Certificate:
    """The bound of a path's relaxation, and the best assignment that can be found.

    If the path's own bound proves nothing, it is followed on toward α = 0. Only the relaxation
    counts as proof: where it has a gap, `optimal` is False even for a best assignment.

    The assignment is a best one on thin models, and on tight ones that are binary and pairwise,
    ties included. Elsewhere it comes from a bounded search: backtracking, annealed Gibbs chains,
    and exact solves of thin parts with the rest held.

    With no path, the edge-wise linear program is solved. For a binary pairwise model that is a
    minimum cut, and where it leaves over 500 variables at ½, they get only a short annealing.

    Parameters
    ----------
    model : Model
    path : EntropyPath, optional
        From `regularized_path` or `proximal_path`, converged or not.

    Returns
    -------
    Certificate

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> path = mx.regularized_path(triangle, mx.edgewise_entropy(triangle), [1])
    >>> found = mx.certify(triangle, path)
    >>> found.value, round(found.upper_bound, 6), found.optimal
    (2.0, 3.0, False)
    """
    if path is None:
        if roof := roof_dual(checked(model)):
            return _certificate(model, roof.bound, _completed(model, roof))
        return best_certificate(model, *LocalPolytope(model, []).solve())
    if not isinstance(path, EntropyPath):
        raise InputError("Give a path from regularized_path or proximal_path.")
    check_entropy(model, path.entropy)
    return proved_by(model, path)


def proved_by(model: Model, path: EntropyPath, known: Certificate | None = None) -> Certificate:
    """`certify`. With the assignment `known` from another path, the long search is not repeated."""
    if (entropy := path.entropy).exact:
        return _known_best(model, solve_thin(model))
    cliques = [clique.scope for clique in entropy.cliques]
    if all(scope in model.columns for scope in cliques) and (roof := roof_dual(model)):
        found = _certificate(model, roof.bound, rounded(model, path.moments[-1]))
        if known and not found.optimal:
            found = known
        return improved(model, roof.bound, roof.moments, found, thorough=not known)
    total = float(abs(model.theta).sum())
    bound, rounding = np.inf, 1e-15 * total + 2e-16 * abs(model.constant)
    doubt, deadline = np.inf, time.process_time() + _COOLING_SECONDS

    @cache
    def program() -> tuple[float, Floats] | None:
        with suppress(OutOfReach):
            limit, point = LocalPolytope(model, cliques).solve(_LP_SECONDS)
            return limit, point[: model.size]
        return None

    for limit, moments, work in _cooling(model, path):
        bound, doubt_before = min(bound, limit + rounding), doubt
        found = _certificate(model, bound, rounded(model, moments))
        if found.optimal:
            return found
        doubt = abs(bound - model.constant - float(model.theta @ moments)) + rounding
        # One step past this, the bound is as near to the LP value as the path can bring it.
        if max(doubt, doubt_before) <= 1e-11 * total or time.process_time() > deadline:
            break
        if work > _HARD_SOLVE and (solved := program()):  # Colder solves would be harder still.
            return improved(model, min(bound, solved[0]), solved[1], known or found, not known)
    found = improved(model, bound, moments, known or found, thorough=not known)
    precise = doubt <= min(1e-6 * found.gap, 1e4 * score_tolerance(model, moments))
    # The largest weights drown the others on the path, but not in the linear program.
    if not found.optimal and not precise and (solved := program()):
        return improved(model, min(bound, solved[0]), solved[1], found, not known)
    return found


def _completed(model: Model, roof: Roof) -> Integers:
    """The states that a cut decides, and good ones for the rest."""
    states, loose = rounded(model, roof.moments), roof.moments[: len(model.sizes)] == 0.5
    if not loose.any():
        return states
    if loose.sum() <= _FEW_VARIABLES:
        with suppress(TooWide):
            states[loose] = solve_thin(undecided(model, roof.moments))
            return states
    return np.where(loose, anneal(model, effort=1 / 8), states)


def exact_map(model: Model, seconds: float = 10.0) -> Certificate:
    """argmax_x score(x): by max-product on a thin model, or else by branch and bound.

    If the model is binary and pairwise, the variables that a minimum cut decides keep their values.
    The search is pruned by mini-bucket bounds. Where those are too weak, HiGHS takes over.

    Parameters
    ----------
    model : Model
    seconds : float
        The time for the search. If it gives up sooner, HiGHS gets as long again. A result that
        neither has proved is not `optimal`. With forbidden entries, HiGHS may first get a tenth.

    Returns
    -------
    Certificate

    Examples
    --------
    >>> mx.exact_map(mx.Model.from_factors({("a",): [0, 1, 0.5]})).assignment
    {'a': 1}
    """
    return sought(checked(model), as_number(seconds, "The time allowed", 1e-3, 1e9))


def sought(model: Model, seconds: float, known: Certificate | None = None) -> Certificate:
    """`exact_map`. With what a relaxation has made `known`, its LP is not solved again."""
    if len(model.sizes) > 30 and (roof := roof_dual(model)):
        states, loose = rounded(model, roof.moments), roof.moments[: len(model.sizes)] == 0.5
        if not loose.any():
            return _certificate(model, roof.bound, states)
        if loose.mean() < 0.9:
            rest = _searched(undecided(model, roof.moments), seconds)
            states[loose] = _states(rest)
            bound = model.score_of(states) + max(rest.gap, 0) + roof.loss
            return _certificate(model, min(bound, roof.bound), states)
    return _searched(model, seconds, known)


def _searched(model: Model, seconds: float, known: Certificate | None = None) -> Certificate:
    """By the cheapest method first."""
    moments = 0 * model.theta
    if not model.theta.any():  # Any allowed assignment is a best one.
        states = satisfy(model.sizes, model.allowed, model.marginals(moments))
        if states is not None:
            return _known_best(model, states)
    rounds, deadline = search_rounds(model, seconds), time.process_time() + seconds
    found: list[Certificate] = []

    def proved(count: int | None) -> bool:
        for result in islice(rounds, count):
            if result:
                found.append(_certificate(model, *result))
            elif model.allowed:  # HiGHS combines hard rules into cuts, which no table can hold.
                found.extend(_branched(model, seconds / 10))
            if _best_of(model, found).optimal:
                return True
        return False

    if proved(_QUICK_ROUNDS):
        return _best_of(model, found)
    with suppress(TooWide):
        return _known_best(model, solve_thin(model))
    try:
        bound = model.constant
        if known:
            bound, moments = known.upper_bound, model.vertex(_states(known))
        elif model.theta.any():
            bound, moments = LocalPolytope(model, []).solve(max(seconds, _LP_SECONDS))
    except OutOfReach:
        peaks = sum(table.max() for table in model.factors().values())
        bound = model.constant + peaks + 1e-12 * abs(model.theta).sum()
    found.append(_certificate(model, bound, rounded(model, moments)))
    if not (_best_of(model, found).optimal or proved(None)) and time.process_time() < deadline:
        found.extend(_branched(model, seconds))
    best = _best_of(model, found)
    return improved(model, best.upper_bound, moments, best)


def _branched(model: Model, seconds: float) -> Iterator[Certificate]:
    """What HiGHS's branch and bound finds, if anything."""
    report("Branch and bound", 0.0)
    with suppress(OutOfReach):
        bound, point = LocalPolytope(model, []).branch_and_bound(seconds)
        if point is not None:
            yield _certificate(model, bound, rounded(model, point))


def _best_of(model: Model, found: list[Certificate]) -> Certificate:
    """The best of their assignments, against the least of their bounds."""
    best = max(found, key=lambda certificate: certificate.value)
    bound = min(certificate.upper_bound for certificate in found)
    return best if bound == best.upper_bound else against(model, bound, best)


def tied_assignment(model: Model, best: Certificate, moments: Floats) -> Certificate | None:
    """Another assignment that scores as much, sought where `moments` differ most from `best`.

    None does not prove that there is no other.
    """
    states = _states(best)
    variable = int(model.marginals(moments)[np.arange(len(states)), states].argmin())
    other = model.restricted({(variable,): np.arange(model.sizes[variable]) != states[variable]})
    with suppress(InputError):  # The variable may have no other value.
        bound = best.value + score_tolerance(model, model.vertex(states)) / 2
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
    for states in _candidates(model, moments, thorough):
        found.append(_certificate(model, bound, states))
        if found[-1].optimal:
            return found[-1]
    return max(found, key=lambda certificate: certificate.value)


def _candidates(model: Model, moments: Floats, thorough: bool) -> Iterator[Integers]:
    """Assignments, the cheapest to find first."""
    yield rounded(model, moments)
    # If the relaxation is tight, optimal assignments use only the states that it uses.
    beliefs, groups = model.marginals(moments), model.tables(moments)
    used = {s: t for scopes, tables in groups for s, t in zip(scopes, tables > 1e-7, strict=True)}
    for allowed in model.restricted(used).allowed, model.allowed:
        if (states := satisfy(model.sizes, allowed, beliefs)) is not None:
            yield states
            break
    if not thorough:
        return
    with suppress(TooWide):
        yield solve_thin(model)
        return
    if states is None and (states := _any_allowed(model)) is not None:
        yield states
    annealed = anneal(model)
    if states is None or model.score_of(annealed) > model.score_of(states):
        yield (states := annealed)
    yield from improve(model, states, beliefs)


def _any_allowed(model: Model) -> Integers | None:
    """Where backtracking is lost, HiGHS often finds one, or proves that there is none."""
    report("Looking for an allowed assignment", 0.0)
    indifferent, point = model.with_theta(0 * model.theta), None
    with suppress(OutOfReach):
        _, point = LocalPolytope(indifferent, []).branch_and_bound(_FEASIBILITY_SECONDS)
    return None if point is None else rounded(model, point)


def _cooling(model: Model, path: EntropyPath) -> Iterator[tuple[float, Floats, int]]:
    """Bounds, moments and work at the end of the path, and then at ever lower temperatures.

    The change of the parameters between two temperatures is a split of θ too. Its bound reaches
    the LP value as soon as the moments settle, ties or not, while the path's own lags by O(α).
    """
    if not model.theta.any():  # Every allowed assignment ties, and cooling would move nothing.
        yield model.constant, path.moments[-1], 0
        return
    entropy = path.entropy
    follower = Continuation(entropy, model.theta, guess="warm", solver=Newton(thrifty=True))
    reached = end = min(1 / float(path.alphas[-1]), follower.longest)
    bound = split_bounds(model, entropy, path.displacement[None], np.array([reached]))[0]
    one_stride = len(path.alphas) > 1 and 1 < path.alphas[-2] / path.alphas[-1] < 11
    work = int(path.work[-1]) if one_stride and path.by_newton else 0
    yield bound + model.constant, path.moments[-1], work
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
        after = (solution := follower.solve(origin, reached, stop)).parameters
        moves, lengths = np.array([after, after - before]), np.array([stop, stop - reached])
        bound = split_bounds(model, entropy, moves, lengths).min()
        yield bound + model.constant, entropy.moments(after[None])[0], solution.work
        reached = stop


def _states(found: Certificate) -> Integers:
    return np.array(list(found.assignment.values()))


def _known_best(model: Model, states: Integers) -> Certificate:
    """For the answer of an exact method, whose score is itself the bound."""
    return _certificate(model, model.score_of(states), states)


def _certificate(model: Model, bound: float, states: Integers) -> Certificate:
    """Set an assignment against a bound. One that the assignment beats is no bound at all."""
    assignment = dict(zip(model.variables, states.tolist(), strict=True))
    value, tolerance = model.score_of(states), score_tolerance(model, model.vertex(states))
    if not bound >= value - tolerance:
        bound = np.inf
    return Certificate(float(bound), value, bool(bound - value <= tolerance), assignment)


def against(model: Model, bound: float, found: Certificate) -> Certificate:
    """The same assignment, set against a new bound."""
    return _certificate(model, bound, _states(found))
