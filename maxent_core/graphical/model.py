"""Binary models on hypergraphs: P(x) ∝ exp(constant + Σ θ_E ∏_{v ∈ E} x_v)."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..checks import as_list, as_vector
from ..errors import InputError, check_limit
from .states import Scope, moebius, subsets

MAX_VARIABLES = 50_000
MAX_HYPEREDGE = 12
MAX_FEATURES = 300_000
MAX_FORBIDDEN = 200_000
MAX_WEIGHT = 1e15

Variable = Any
Feature = tuple[Variable, ...]
_Group = tuple | frozenset


class Model:
    """A model given by θ, a mapping from hyperedges (tuples of variables) to weights.

    Each entry of `forbidden` is a partial assignment, such as {0: 1, 2: 0}, of probability zero.
    `names` gives the variables' display names: a mapping, or a list in the order of `variables`.
    """

    def __init__(
        self,
        theta: Mapping[Feature, float],
        constant: float = 0.0,
        forbidden: Iterable[Mapping[Variable, int]] = (),
        names: Mapping[Variable, str] | Sequence[str] | None = None,
    ) -> None:
        if not isinstance(theta, Mapping) or not all(isinstance(e, _Group) for e in theta):
            raise InputError("Give θ by hyperedge, as in {(0,): 1.0, (0, 1): -2.0}.")
        self.forbidden = tuple(as_list(forbidden, "The forbidden states"))
        check_limit("Forbidden states", len(self.forbidden), MAX_FORBIDDEN, "Use a smaller model.")
        if not all(isinstance(state, Mapping) and state for state in self.forbidden):
            raise InputError("Give each forbidden state by variable, as in {0: 1, 2: 0}.")
        seen = list(dict.fromkeys(v for edge in (*theta, *self.forbidden) for v in edge))
        if not seen:
            raise InputError("The model has no variables. Add a node.")
        check_limit("Variables", len(seen), MAX_VARIABLES, "Use a smaller model.")
        with suppress(TypeError):  # Labels of mixed types keep the order in which they came.
            seen = sorted(seen)
        self.variables: list[Variable] = seen
        self._positions = {variable: position for position, variable in enumerate(seen)}
        self._names = self._read_names(names)

        weights = _weights([constant, *theta.values()], "weights")
        scopes = [self.scope(edge) for edge in theta]
        self.allowed = self._allowed_tables()
        self.scopes, self.hyperedges = _close_downward([*scopes, *self.allowed])
        self.columns = {scope: column for column, scope in enumerate(self.scopes)}
        self.features: list[Feature] = [self.labels(scope) for scope in self.scopes]
        # The empty hyperedge is a constant, and goes in the last place.
        places = [self.columns.get(scope, len(self.scopes)) for scope in [(), *scopes]]
        totals = np.bincount(places, weights)
        self.theta: Floats = totals[:-1].astype(float)
        self.constant = float(totals[-1])

    def __repr__(self) -> str:
        return f"Model({len(self.variables)} variables, {len(self.features)} features)"

    def name(self, variable: Variable) -> str:
        """The display name of a variable."""
        return str(self._names.get(variable, variable))

    def score(self, assignment: Mapping[Variable, int]) -> float:
        """θ·φ(x) + constant for a full assignment, or −∞ if it is forbidden."""
        if not isinstance(assignment, Mapping) or any(
            assignment.get(variable) not in (0, 1) for variable in self.variables
        ):
            raise InputError("An assignment gives every variable the value 0 or 1.")
        bits = np.array([assignment[variable] for variable in self.variables], dtype=np.intp)
        for scope, allowed in self.allowed.items():
            if not allowed[sum(bits[v] << j for j, v in enumerate(scope))]:
                return -np.inf
        return math.fsum([*self.theta[self.vertex(bits) > 0].tolist(), self.constant])

    def vertex(self, bits: Integers) -> Floats:
        """φ(x) for the values x of the variables, in order."""
        members, starts = self._members
        return np.minimum.reduceat(bits[members], starts).astype(float)

    def table(self, scope: Scope, moments: Floats) -> Floats:
        """The probability that these moments give each state of a feature's variables."""
        local = [1.0, *(moments[self.columns[part]] for part in subsets(scope)[1:])]
        return moebius(len(scope)) @ local

    def scope(self, variables: Iterable[Variable]) -> Scope:
        """The sorted positions of some of the variables."""
        listed = as_list(variables, "A hyperedge or block")
        positions = set()
        for variable in listed:
            try:
                positions.add(self._positions[variable])
            except (KeyError, TypeError):
                raise InputError(f"{variable!r} is not a variable of the model.") from None
        scope = tuple(sorted(positions))
        if len(scope) < len(listed):
            raise InputError(f"The group {self.describe(scope)} lists a variable twice.")
        return scope

    def labels(self, scope: Iterable[int]) -> Feature:
        """The variables at some positions."""
        return tuple([self.variables[position] for position in scope])

    def describe(self, scope: Scope) -> str:
        """A scope in display names, for messages."""
        return "{" + ", ".join(map(self.name, self.labels(scope))) + "}"

    @cached_property
    def _members(self) -> tuple[Integers, Integers]:
        sizes = np.array([len(scope) for scope in self.scopes])
        return np.array([v for scope in self.scopes for v in scope]), sizes.cumsum() - sizes

    def _read_names(self, names: Mapping[Variable, str] | Sequence[str] | None) -> dict[Any, str]:
        if names is None or isinstance(names, Mapping):
            return dict(names or {})
        if len(listed := as_list(names, "The names")) != len(self.variables):
            raise InputError(f"There are {len(self.variables)} variables but {len(listed)} names.")
        return dict(zip(self.variables, listed, strict=True))

    def _allowed_tables(self) -> dict[Scope, Booleans]:
        tables: dict[Scope, Booleans] = {}
        for state in self.forbidden:
            if any(value not in (0, 1) for value in state.values()):
                raise InputError("A forbidden state gives its variables the values 0 and 1.")
            if (scope := self.scope(state)) not in tables:
                check_hyperedge(len(scope))
                tables[scope] = np.ones(1 << len(scope), dtype=bool)
            tables[scope][sum(int(state[v]) << j for j, v in enumerate(self.labels(scope)))] = False
        return tables


def checked(model: Model) -> Model:
    """The model, if it is one."""
    if not isinstance(model, Model):
        raise InputError("Give a Model, as in Model({(0,): 1.0, (0, 1): -2.0}).")
    return model


def score_tolerance(model: Model, moments: Floats) -> float:
    """How far a number may be from the score of these moments, and still count as equal to it.

    That is 1e-9, or less if the weights are small. It is more only where the weights that are
    paid leave more rounding than that: a huge penalty that is not paid has no part in it.
    """
    sizes = abs(model.theta)
    ordinary = np.minimum(sizes, 100 * typical_weight(model)).sum()
    paid = sizes @ abs(moments) + abs(model.constant)
    return float(max(min(1e-9, 1e-12 * ordinary), 1e-15 * paid))


def typical_weight(model: Model) -> float:
    """The lower quartile of the weights' sizes, which huge penalties do not move."""
    sizes = abs(model.theta)
    sizes = sizes[sizes > 1e-15 * sizes.max()]
    return float(np.sort(sizes)[(len(sizes) - 1) // 4]) if len(sizes) else 1.0


def _weights(values: list[Any], what: str) -> Floats:
    return as_vector(values, len(values), what, largest=MAX_WEIGHT)


def check_hyperedge(size: int) -> None:
    """Refuse a hyperedge or block whose table would be too large."""
    check_limit("Variables in one hyperedge or block", size, MAX_HYPEREDGE, "Split it.")


def _close_downward(scopes: list[Scope]) -> tuple[list[Scope], list[Scope]]:
    """Every non-empty subset of the scopes, by size and then in order; and the maximal ones."""
    closed: set[Scope] = {()}
    maximal = []
    for scope in sorted(scopes, key=len, reverse=True):
        if scope not in closed:
            check_hyperedge(len(scope))
            maximal.append(scope)
            for size in range(len(scope)):
                closed.update(combinations(scope, size + 1))
            check_limit("Features", len(closed) - 1, MAX_FEATURES, "Use a smaller model.")
    return sorted(sorted(closed), key=len)[1:], sorted(maximal)


def ising_model(graph: nx.Graph, coupling: str = "weight", field: str = "field") -> Model:
    """Σ J_uv s_u s_v + Σ h_v s_v with spins s = 2x − 1. J defaults to 1 and h to 0."""
    edges = _weighted_edges(graph, coupling)
    fields = _weights([h for _, h in graph.nodes(data=str(field), default=0)], "fields")
    theta = {(v,): 2 * h for v, h in zip(graph, fields, strict=True)}
    _add_cuts(theta, [(u, v, -2 * weight) for u, v, weight in edges])
    return Model(theta, sum(weight for _, _, weight in edges) - fields.sum())


def max_cut_model(graph: nx.Graph, weight: str = "weight") -> Model:
    """The model whose score is the weight of the edges between the 0s and the 1s."""
    edges = _weighted_edges(graph, weight)
    theta: dict[Feature, float] = {(v,): 0.0 for v in graph}
    _add_cuts(theta, edges)
    return Model(theta)


def _weighted_edges(graph: nx.Graph, key: str) -> list[tuple[Variable, Variable, float]]:
    if not isinstance(graph, nx.Graph):
        raise InputError("Give the graph as a NetworkX graph.")
    edges = list(graph.edges(data=str(key), default=1))
    weights = _weights([weight for _, _, weight in edges], "edge weights")
    return [(u, v, weight) for (u, v, _), weight in zip(edges, weights.tolist(), strict=True)]


def _add_cuts(theta: dict[Feature, float], edges: list[tuple[Variable, Variable, float]]) -> None:
    """Add each weight times x_u + x_v − 2 x_u x_v, which is 1 where the two ends differ."""
    for u, v, weight in edges:
        if u != v:
            theta[(u,)] += weight
            theta[(v,)] += weight
            theta[u, v] = theta.get((u, v), 0.0) - 2 * weight
