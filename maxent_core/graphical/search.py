"""Looking for a good assignment, given beliefs about each variable."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ..arrays import Booleans, Floats, Integers
from .elimination import MAX_STATES, junction_tree
from .entropy import Entropy
from .model import Model
from .states import Scope

MAX_DEAD_ENDS = 2_000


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


def solve_thin(model: Model, max_states: int) -> Integers:
    """A best assignment, by max-product. Raises TooWide beyond `max_states`."""
    entropy = Entropy(model, [junction_tree(model.hyperedges, max_states)], [1.0])
    return entropy.maximize([model.theta])[0, : len(model.variables)].astype(np.intp)


def improve(model: Model, bits: Integers, beliefs: Floats, rounds: int = 6) -> Integers:
    """Again and again, hold most variables and solve exactly for a thin set of the others.

    The first set holds the least certain variables, and later ones are random.
    """
    rng = np.random.default_rng(0)
    neighbours: list[set[int]] = [set() for _ in bits]
    for scope in model.hyperedges:
        for variable in scope:
            neighbours[variable].update(scope)
    bits, order = bits.copy(), np.argsort(abs(beliefs - 0.5), kind="stable")
    for _ in range(rounds):
        free = _thin_set(neighbours, order.tolist())
        rest = _given(model, bits, free)
        bits[rest.variables] = solve_thin(rest, MAX_STATES)
        order = rng.permutation(order)
    return bits


def _thin_set(neighbours: list[set[int]], order: list[int]) -> set[int]:
    """Greedily, variables that induce only trees and clusters of at most twelve."""
    parts: dict[int, list[int]] = {}
    for variable in order:
        met = [parts[v] for v in neighbours[variable] if v in parts]
        distinct = sorted({id(part): part for part in met}.values(), key=len)
        if len(distinct) == len(met) or sum(map(len, distinct)) < 12:
            merged = distinct.pop() if distinct else []
            for member in [variable, *(v for part in distinct for v in part)]:
                merged.append(member)
                parts[member] = merged
    return set(parts)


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
    scale = max(max(map(abs, theta.values())), 1e-300)
    return Model({scope: weight / scale for scope, weight in theta.items()}, forbidden=forbidden)
