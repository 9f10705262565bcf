"""Discrete models on hypergraphs: P(x) ∝ exp(constant + θ·φ(x))."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from ..arrays import Floats, Integers, Vector
from ..checks import as_count, as_list, as_vector
from ..errors import InputError, check_limit
from ..results import prints
from .factors import MAX_WEIGHT, Factors, Variable, check_shape, read_factors, split_tables
from .states import (
    Scope,
    by_shape,
    places,
    potentials,
)
from .structure import (
    MAX_FORBIDDEN,
    SMALLER_MODEL,
    Feature,
    Indicator,
    Names,
    Structure,
    variable_of,
)


@prints("variables states size theta constant")
class Model(Structure):
    """A discrete model, P(x) ∝ exp(constant + Σ_F θ_F φ_F(x)).

    A feature φ_F is a product of indicators, one for each of some variables. Every state but the
    first has an indicator, and that of a binary variable is the variable itself. So a binary model
    is exp(constant + Σ θ_E ∏_{v∈E} x_v). For more states, `Model.from_factors` is easier.

    Parameters
    ----------
    theta : mapping
        The weight of each feature, a tuple or frozenset of variables with any labels. An isolated
        variable is `{(v,): 0}`.
    constant : float
        Added to every score.
    forbidden : iterable of mapping
        Partial assignments of probability zero, such as `{0: 1, 2: 0}`.
    names : mapping or sequence of str, optional
        The variables' names in messages. A list follows `variables`.

    Attributes
    ----------
    variables : list
        Sorted, if their labels can be.
    states : dict
        Each variable's number of states.
    state_names : dict
        The names of the states, for the variables that have them.
    features : list of tuple
        Those of every subset of a hyperedge: by size, then by variables, then by states. Every
        vector follows this order. A variable with one state counts as a binary one held at 0.
    theta : ndarray
    constant : float
    forbidden : tuple of dict

    Methods
    -------
    from_factors, factors, score, given, with_theta

    Examples
    --------
    >>> model = mx.Model({("rain",): 1.0, ("rain", "sprinkler"): -2.0})
    >>> model.features
    [('rain',), ('sprinkler',), ('rain', 'sprinkler')]
    >>> model.theta
    array([ 1.,  0., -2.])
    """

    theta: Floats

    def __init__(
        self,
        theta: Mapping[Feature, float],
        constant: float = 0.0,
        forbidden: Iterable[Mapping[Variable, int]] = (),
        names: Names = None,
    ) -> None:
        groups = tuple | frozenset
        if not isinstance(theta, Mapping) or not all(isinstance(e, groups) for e in theta):
            raise InputError("Give θ by hyperedge, as in {(0,): 1.0, (0, 1): -2.0}.")
        forbidden = as_list(forbidden, "The forbidden states")
        check_limit("Forbidden states", len(forbidden), MAX_FORBIDDEN, SMALLER_MODEL)
        if not all(isinstance(state, Mapping) and state for state in forbidden):
            raise InputError("Give each forbidden state by variable, as in {0: 1, 2: 0}.")
        self._declare(_states_in(theta, forbidden), names)
        values = [constant, *theta.values()]
        weights = as_vector(values, len(values), "weights", largest=MAX_WEIGHT)
        located = [self._locate(feature) for feature in theta]
        self._forbid(forbidden)
        self._close([scope for scope, _ in located])
        # The empty hyperedge is a constant, and goes in the last place.
        columns = [self.columns.get(scope, self.size) + n for scope, n in [((), 0), *located]]
        totals = np.bincount(columns, weights)
        self.theta, self.constant = totals[:-1].astype(float), float(totals[-1])

    @classmethod
    def from_factors(
        cls,
        factors: Factors,
        constant: float = 0.0,
        names: Names = None,
        state_names: Mapping[Variable, Sequence[Any]] | None = None,
    ) -> Model:
        """The model whose score is a sum of tables: constant + Σ_S table_S[x_S].

        Parameters
        ----------
        factors : mapping, or iterable of pairs
            For each tuple of variables, log-potentials with one axis for each of them. −inf
            forbids an entry; use it in place of a huge penalty. Tables on the same variables add.
        constant : float
            Added to every score.
        names : mapping or sequence of str, optional
            The variables' names in messages.
        state_names : mapping, optional
            For any of the variables, the names of its states in order.

        Returns
        -------
        Model

        Examples
        --------
        >>> table = [[0, 2], [1, -np.inf], [0, 0]]
        >>> model = mx.Model.from_factors({("a",): [0, 1, 0.5], ("a", "b"): table})
        >>> model.states
        {'a': 3, 'b': 2}
        >>> model.score({"a": 0, "b": 1}), model.score({"a": 1, "b": 1})
        (2.0, -inf)
        """
        model = cls.__new__(cls)
        states, listed, labelled = read_factors(factors, state_names)
        model._declare(states, names)
        model._name_states(labelled)
        model._name_states({} if state_names is None else state_names)
        tables = [([model._positions[v] for v in scope], table) for scope, table in listed]
        scopes, weights, allowed = split_tables(tables)
        model.allowed = allowed | model.allowed
        zeros = sum(table.tobytes().count(0) for table in allowed.values())
        check_limit("Forbidden states", zeros, MAX_FORBIDDEN, SMALLER_MODEL)
        model._close(scopes)
        columns: dict[Scope, Integers] = {}
        for shape, group in by_shape(dict.fromkeys(scopes), model.sizes).items():
            rows = np.insert(places(model.columns, group, shape), 0, model.size, axis=1)
            columns.update(zip(group, rows, strict=True))
        totals = np.bincount(np.concatenate([columns[s] for s in scopes]), np.concatenate(weights))
        added = as_vector([constant], 1, "weights", largest=MAX_WEIGHT)[0]
        model.theta, model.constant = totals[:-1].astype(float), float(added + totals[-1])
        return model

    def factors(self) -> dict[Feature, Floats]:
        """A table for each variable and each hyperedge. With `constant`, they add up to the score.

        Returns
        -------
        dict
            As `from_factors` takes them. Each is 0 at its variables' first states, if allowed.

        Examples
        --------
        >>> mx.Model({(0,): 1.0, (0, 1): -2.0}, forbidden=[{1: 0}]).factors()
        {(0,): array([0., 1.]), (1,): array([-inf, 0.]), (0, 1): array([[ 0., 0.], [ 0., -2.]])}
        """
        left, tables = self.theta.copy(), {}
        for scope in dict.fromkeys([*self.scopes[: len(self.variables)], *self.hyperedges]):
            columns = places(self.columns, [scope], shape := self.shape(scope))[0]
            tables[scope] = potentials(left[columns], shape)
            left[columns] = 0
        for scope, allowed in self.allowed.items():
            tables[scope] = np.where(allowed, tables.get(scope, 0.0), -np.inf)
        return {self.labels(scope): self.unflattened(scope, t) for scope, t in tables.items()}

    def score(self, assignment: Mapping[Variable, int]) -> float:
        """θ·φ(x) + constant, which is ln P(x) + ln Z.

        Parameters
        ----------
        assignment : mapping
            The index of every variable's state.

        Returns
        -------
        float
            −∞ if the assignment is forbidden.

        Examples
        --------
        >>> mx.Model({(0,): 1.0, (0, 1): -2.0}).score({0: 1, 1: 1})
        -1.0
        """
        if not isinstance(assignment, Mapping):
            raise InputError("An assignment gives every variable a state, as in {0: 1, 1: 0}.")
        return self.score_of(np.array([self._state(v, assignment.get(v)) for v in self.variables]))

    def given(self, evidence: Mapping[Variable, int]) -> Model:
        """The same model with some variables fixed: their other states are forbidden.

        Parameters
        ----------
        evidence : mapping
            The index of each observed variable's state.

        Returns
        -------
        Model
            It has the same variables, features and θ.

        Examples
        --------
        >>> model = mx.potts_model(nx.path_graph(3), states=3).given({0: 2})
        >>> mx.exact_map(model).assignment
        {0: 2, 1: 2, 2: 2}
        """
        if not isinstance(evidence, Mapping):
            raise InputError("Give the evidence by variable, as in {0: 1, 2: 0}.")
        seen = {self.scope([v]): self._state(v, state) for v, state in evidence.items()}
        return self.restricted({s: np.arange(self.sizes[s[0]]) == x for s, x in seen.items()})

    def with_theta(self, theta: Vector, constant: float | None = None) -> Model:
        """The same graph, states and forbidden entries with other weights.

        Parameters
        ----------
        theta : array_like or dict
            A weight for each of `features`.
        constant : float, optional
            By default it stays as it is.

        Returns
        -------
        Model
            Any entropy of this model serves that one too.

        Examples
        --------
        >>> model = mx.Model({(0,): 1.0, (0, 1): -2.0})
        >>> model.with_theta(2 * model.theta).score({0: 1, 1: 1})
        -2.0
        """
        other = copy(self)
        other.theta = self.vector(theta, "weights", largest=MAX_WEIGHT)
        if constant is not None:
            other.constant = float(as_vector([constant], 1, "weights", largest=MAX_WEIGHT)[0])
        return other

    def score_of(self, states: Integers) -> float:
        """The score of the variables' states, given in order."""
        if not self.allows(states):
            return -np.inf
        return math.fsum([*self.theta[self.vertex(states) > 0].tolist(), self.constant])


def _states_in(features: Iterable[Feature], forbidden: list[Any]) -> dict[Variable, int]:
    """Each variable that is mentioned, with as many states as its indicators need."""
    states: dict[Variable, int] = {}
    for term in dict.fromkeys(term for feature in features for term in feature):
        last = 1
        if isinstance(term, Indicator):
            last = as_count(term.state, "An indicator's state", np.inf, low=1)
            check_shape((last + 1,))
        states[variable_of(term)] = max(last + 1, states.get(variable_of(term), 2))
    return states | {v: 2 for state in forbidden for v in state if v not in states}


def checked(model: Model) -> Model:
    """The model, if it is one."""
    if not isinstance(model, Model):
        raise InputError("Give a Model, as in Model({(0,): 1.0, (0, 1): -2.0}).")
    return model


def state_chances(model: Model, variable: Variable, moments: Floats) -> Floats:
    """One variable's marginal for each row of moments. Rounding never makes one negative."""
    table = model.table(model.scope([variable]), moments)
    return np.maximum(table[:, : model.states[variable]], 0.0)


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
