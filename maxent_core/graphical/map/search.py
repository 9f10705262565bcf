"""Looking for a good assignment, given beliefs about each variable's states."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...arrays import Floats, Integers
from ...errors import InputError
from ...progress import report
from ..inference.elimination import eliminate
from ..model import Model, typical_weight
from ..states import Scope, by_shape, coefficients, places
from .buckets import solve_thin

_CHAINS = 16
_SWEEPS = 200
_ANNEALED_TERMS = 16_000_000  # Chains times sweeps times the cost of one.
_SEARCH_FEATURES = 10_000  # Rounds of improvement times the model's features.


def rounded(model: Model, moments: Floats) -> Integers:
    """Each variable's likeliest state."""
    return model.marginals(moments).argmax(axis=-1)


def anneal(model: Model, effort: float = 1.0) -> Integers:
    """The best end of many Gibbs chains that cool together. A forbidden state only costs much."""
    theta, typical = _softened(model)
    holds, (positions, states) = model.incidence, model.indicators
    groups = defaultdict(list)
    for variable, colour in _colours(model):
        groups[colour, model.sizes[variable]].append(variable)
    moves = []
    for (_, size), group in groups.items():
        own = np.flatnonzero(np.isin(positions, group))
        touched = np.flatnonzero(holds[:, own].sum(axis=1))
        weights = (holds[touched][:, own].T * theta[touched]).tocsr()
        moves.append((own, size, holds[touched], weights))
    # On a large model, one long chain ends better than many short ones.
    budget = effort * _ANNEALED_TERMS / (holds.nnz + 100 * len(moves))
    chains = int(np.clip(budget / _SWEEPS, 1, _CHAINS))
    sweeps = int(np.clip(budget, 10, _SWEEPS))
    rng = np.random.default_rng(0)
    first = rng.integers(np.array(model.sizes)[:, None], size=(len(model.sizes), chains))
    off = (first[positions] != states[:, None]).astype(float)  # 1 − each indicator
    for sweep, temperature in enumerate(typical * np.geomspace(1, 0.01, sweeps)):
        report("Annealing", sweep / sweeps)
        for own, size, features, weights in moves:
            off[own] = 0
            gains = (weights @ (features @ off == 0)).reshape(-1, size - 1, chains)
            # With Gumbel noise on each state's score, the greatest is a draw from their softmax.
            noisy = -temperature * np.log(rng.standard_exponential((size, len(gains), chains)))
            noisy[1:] += gains.swapaxes(0, 1)
            off[own] = (noisy[1:] < noisy.max(axis=0)).swapaxes(0, 1).reshape(-1, chains)
    return rounded(model, 1 - off[:, (theta @ (holds @ off == 0)).argmax()])


def _colours(model: Model) -> Iterator[tuple[int, int]]:
    """Variables of one colour share no feature, so they can be drawn at once. Hubs go first."""
    neighbours: list[list[int]] = [[] for _ in model.sizes]
    for u, v in (scope for scope in model.scopes if len(scope) == 2):
        neighbours[u].append(v)
        neighbours[v].append(u)
    taken = [0] * len(neighbours)  # a bit for each colour
    for u in sorted(range(len(taken)), key=lambda u: -len(neighbours[u])):
        yield u, (colour := ~taken[u] & (taken[u] + 1))
        for v in neighbours[u]:
            taken[v] |= colour


def undecided(model: Model, moments: Floats) -> Model:
    """Of a binary pairwise model, the variables at ½, by position, with the others held."""
    loose = moments[: len(model.sizes)] == 0.5
    ruled_out = model.incidence @ (moments[: len(loose)] == 0) > 0
    theta: dict[Scope, float] = defaultdict(float)
    for column in np.flatnonzero(model.incidence @ loose).tolist():
        scope = tuple([v for v in model.scopes[column] if loose[v]])
        theta[scope] += 0.0 if ruled_out[column] else model.theta[column]
    return Model(theta)


def _softened(model: Model) -> tuple[Floats, float]:
    """Weights with a penalty on each forbidden state, and the size of an ordinary one."""
    theta = model.theta / typical_weight(model)
    # Huge penalties must not set the temperature, or the other weights would never be felt.
    typical = float(np.sqrt(np.square(theta.clip(-30, 30)).mean())) or 1.0
    strengths = np.bincount(model.indicators[0], abs(theta) @ model.incidence)
    for shape, group in by_shape(model.allowed, model.sizes).items():
        rewards = coefficients(np.array([model.allowed[scope] for scope in group]), shape)[:, 1:]
        rewards *= typical + strengths[np.array(group)].max(axis=1, keepdims=True)
        np.add.at(theta, places(model.columns, group, shape), rewards)
    return theta, typical


def improve(model: Model, states: Integers, beliefs: Floats) -> Iterator[Integers]:
    """Good assignments: hold a few variables, and solve exactly for the thin rest.

    Every other round frees only the uncertain variables, which often are thin as they are.
    After a round that changes nothing, those start again at random.
    """
    uncertain = (beliefs.max(axis=1) < 0.99).tolist()
    doubtful = [tuple(v for v in scope if uncertain[v]) for scope in model.hyperedges]
    rounds = int(np.clip(_SEARCH_FEATURES // len(model.scopes), 2, 24))
    width = max(1, round((9 if rounds > 2 else 5) / np.log2(model.sizes).mean()))
    rng, stuck = np.random.default_rng(0), False
    for seed in range(rounds):
        report("Searching for an assignment", seed / rounds)
        scopes = model.hyperedges if seed % 2 else doubtful
        free = {variable for variable, _ in eliminate(scopes, width, seed)}
        trial = np.where(uncertain, rng.integers(model.sizes), states) if stuck else states
        held = {
            model.variables[v]: state for v, state in enumerate(trial.tolist()) if v not in free
        }
        stuck = False
        with suppress(InputError):  # The rest may be too wide, or ruled out by a restart.
            trial = solve_thin(model.given(held))
            stuck, states = np.array_equal(trial, states), trial
            yield states
