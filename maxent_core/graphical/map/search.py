"""Looking for a good assignment, given beliefs about each variable."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

import networkx as nx
import numpy as np
from scipy import sparse

from ...arrays import Booleans, Floats, Integers
from ...errors import InputError
from ...progress import report
from ..inference.elimination import eliminate, junction_tree, owners_of
from ..model import Model, typical_weight
from ..polytope import IMPOSSIBLE
from ..states import Scope, coefficients, subsets

MAX_DEAD_ENDS = 2_000
_CHAINS = 16
_ANNEALED_TERMS = 1_000_000  # Sweeps times the cost of one.
_SEARCH_FEATURES = 10_000  # Rounds of improvement times the model's features.


def satisfy(allowed: Mapping[Scope, Booleans], beliefs: Floats) -> Integers | None:
    """An assignment that every table allows, by backtracking from the firmest beliefs.

    If the tables are pairwise and can be satisfied, no choice that survives propagation is ever
    undone (this is 2-SAT). Otherwise the search gives up after MAX_DEAD_ENDS.
    """
    touching = defaultdict(list)
    for scope, table in allowed.items():
        if not table.all():
            for variable in scope:
                touching[variable].append((scope, np.flatnonzero(table).tolist()))
    values: dict[int, int] = {}  # In the order of assignment, so that the latest can be undone.

    def assign(variable: int, value: int) -> bool:
        values[variable], pending = value, [variable]
        while pending:
            for scope, states in touching[pending.pop()]:
                for bit, v in enumerate(scope):
                    if v in values:
                        states = [state for state in states if state >> bit & 1 == values[v]]
                if not states:
                    return False
                for bit, v in enumerate(scope):
                    if v not in values and len({state >> bit & 1 for state in states}) == 1:
                        values[v] = states[0] >> bit & 1
                        pending.append(v)
        return True

    order = np.argsort(-abs(beliefs - 0.5), kind="stable").tolist()
    choices, place, dead_ends = [], 0, 0
    while place < len(order):
        if (variable := order[place]) not in values:
            choices.append((place, len(values)))
            consistent = assign(variable, int(beliefs[variable] > 0.5))
            while not consistent:
                dead_ends += 1
                if not choices or dead_ends > MAX_DEAD_ENDS + len(order):
                    return None
                place, known = choices.pop()
                while len(values) > known:
                    values.popitem()
                consistent = assign(order[place], int(beliefs[order[place]] <= 0.5))
        place += 1
    return np.array([values[variable] for variable in range(len(order))])


def solve_thin(model: Model) -> Integers:
    """A best assignment, by max-product. Raises TooWide unless the model is thin.

    For a single pass, plain tables take a tenth of the memory of an entropy's matrices.
    """
    cliques = junction_tree(model.hyperedges)
    owners = owners_of(cliques)
    weights, inboxes = defaultdict(list), defaultdict(list)
    for part, weight in zip(model.scopes, model.theta.tolist(), strict=True):
        weights[owner := min(owners[v] for v in part)].append((part, weight))
        if part in model.allowed:
            inboxes[owner].append((part, np.where(model.allowed[part], 0, -np.inf)))
    choices = []
    for variable, index in owners.items():
        scope, separator, parent, _ = cliques[index]
        axes = scope[::-1]  # The first variable is a state's lowest bit.
        table = np.zeros((2,) * len(axes))
        for part, weight in weights[index]:
            table[tuple(1 if v in part else slice(None) for v in axes)] += weight
        for part, scores in inboxes.pop(index, ()):
            table += scores.reshape([1 + (v in part) for v in axes])
        off, on = table.reshape(-1, 2, 1 << scope.index(variable)).swapaxes(0, 1)
        if (best := np.maximum(off, on)).max() == -np.inf:
            raise InputError(f"{IMPOSSIBLE}.")
        inboxes[index + parent].append((separator, best))
        choices.append((variable, separator, (on > off).ravel()))
    bits = [0] * len(choices)
    for variable, separator, wins in reversed(choices):
        bits[variable] = int(wins[sum(bits[v] << j for j, v in enumerate(separator))])
    return np.array(bits)


def anneal(model: Model) -> Integers:
    """The best end of many Gibbs chains that cool together. A forbidden state only costs much."""
    theta, count = model.theta / typical_weight(model), len(model.variables)
    pairs = [(column, v) for column, scope in enumerate(model.scopes) for v in scope]
    holds = sparse.csr_array((np.ones(len(pairs)), np.transpose(pairs)))
    # Huge penalties must not set the temperature, or the other weights would never be felt.
    strengths, typical = abs(theta) @ holds, np.sqrt(np.square(theta.clip(-30, 30)).mean()) or 1.0
    for scope, allowed in model.allowed.items():
        columns = [model.columns[part] for part in subsets(scope)[1:]]
        theta[columns] += (typical + strengths[list(scope)].max()) * coefficients(allowed)[1:]
    # Variables of one colour share no feature, so they can be drawn at once.
    graph = nx.empty_graph(count)
    graph.add_edges_from(scope for scope in model.scopes if len(scope) == 2)
    colours, groups = nx.greedy_color(graph), defaultdict(list)
    for variable, colour in colours.items():
        groups[colour].append(variable)
    moves = []
    for group in groups.values():
        touched = np.flatnonzero(holds[:, group].sum(axis=1))
        moves.append((group, holds[touched], (holds[touched][:, group].T * theta[touched]).tocsr()))
    sweeps = int(np.clip(_ANNEALED_TERMS // (len(pairs) + 100 * len(moves)), 10, 200))
    rng = np.random.default_rng(0)
    off = rng.integers(2, size=(count, _CHAINS)).astype(float)  # 1 − x
    for sweep, temperature in enumerate(typical * np.geomspace(1, 0.01, sweeps)):
        report("Annealing", sweep / sweeps)
        for group, features, weights in moves:
            off[group] = 0
            gains = weights @ (features @ off == 0)
            off[group] = gains < temperature * rng.logistic(size=gains.shape)
    return 1 - off[:, (theta @ (holds @ off == 0)).argmax()].astype(np.intp)


def improve(model: Model, bits: Integers, beliefs: Floats) -> Iterator[Integers]:
    """Good assignments: hold a few variables, and solve exactly for the thin rest.

    Every other round frees only the uncertain variables, which often are thin as they are.
    After a round that changes nothing, those start again at random.
    """
    uncertain = (abs(beliefs - 0.5) < 0.49).tolist()
    doubtful = [tuple(v for v in scope if uncertain[v]) for scope in model.hyperedges]
    rounds = int(np.clip(_SEARCH_FEATURES // len(model.scopes), 2, 24))
    width = 9 if rounds > 2 else 5
    rng, stuck = np.random.default_rng(0), False
    for seed in range(rounds):
        report("Searching for an assignment", seed / rounds)
        scopes = model.hyperedges if seed % 2 else doubtful
        free = {variable for variable, _ in eliminate(scopes, width, seed)}
        trial = np.where(uncertain, rng.integers(2, size=len(bits)), bits) if stuck else bits.copy()
        stuck = False
        with suppress(InputError):  # The rest may be empty, too wide, or ruled out by a restart.
            rest = _given(model, trial, free)
            trial[rest.variables] = solve_thin(rest)
            stuck, bits = np.array_equal(trial, bits), trial
            yield bits


def _given(model: Model, bits: Integers, free: set[int]) -> Model:
    """The model on the `free` positions, with the others held at their `bits`."""
    held = {v: bit for v, bit in enumerate(bits.tolist()) if v not in free}
    theta: dict[Scope, float] = defaultdict(float)
    for scope, weight in zip(model.scopes, model.theta.tolist(), strict=True):
        if all(held.get(v, 1) for v in scope) and (rest := tuple(v for v in scope if v in free)):
            theta[rest] += weight
    forbidden = []
    for scope, allowed in model.allowed.items():
        for state in np.flatnonzero(~allowed).tolist():
            values = {v: state >> bit & 1 for bit, v in enumerate(scope)}
            if all(held.get(v, value) == value for v, value in values.items()):
                forbidden.append({v: value for v, value in values.items() if v in free})
    scale = max([1e-300, *map(abs, theta.values())])
    return Model({scope: weight / scale for scope, weight in theta.items()}, forbidden=forbidden)
