"""Discrete models on hypergraphs: P(x) ∝ exp(constant + θ·φ(x))."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from typing import Any

import numpy as np
from scipy import sparse

from ..arrays import Booleans, Floats, Integers, Vector
from ..checks import as_count, as_list, as_vector
from ..errors import InputError, check_limit
from ..labels import is_pandas
from ..results import prints
from .factors import MAX_WEIGHT, Factors, Variable, check_shape, read_factors, split_tables
from .states import (
    Scope,
    Shape,
    at,
    by_shape,
    digits,
    feature_counts,
    places,
    potentials,
    probabilities,
    strides,
    subsets,
)

MAX_VARIABLES = 50_000
MAX_FEATURES = 300_000
MAX_FORBIDDEN = 200_000
SMALLER_MODEL = "Use a smaller model."

Feature = tuple[Variable, ...]
Names = Mapping[Variable, str] | Sequence[str] | None


@dataclass(frozen=True)
class Indicator:
    """[variable = state], as it stands in a feature when the variable has more than two states.

    Attributes
    ----------
    variable : hashable
    state : int
        1 or more: the first state has no indicator.

    Examples
    --------
    >>> model = mx.Model({(mx.Indicator("a", 2), "b"): 1.5})
    >>> model.states, model.score({"a": 2, "b": 1})
    ({'a': 3, 'b': 2}, 1.5)
    """

    variable: Variable
    state: int

    def __repr__(self) -> str:
        return f"Indicator({self.variable!r}, {self.state})"


def variable_of(term: Any) -> Variable:
    """The variable behind one entry of a feature."""
    return term.variable if isinstance(term, Indicator) else term


@prints("variables states size theta constant")
class Model:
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

    @cached_property
    def features(self) -> list[Feature]:
        terms = [
            variable if size == 2 else Indicator(variable, state)
            for variable, size in zip(self.variables, self.sizes, strict=True)
            for state in range(1, size)
        ]
        return [at(terms, members) for members in self._members]

    @cached_property
    def forbidden(self) -> tuple[dict[Variable, int], ...]:
        return tuple(
            dict(zip(self.labels(scope), state, strict=True))
            for scope, allowed in self.allowed.items()
            for state in digits(self.shape(scope)).T[~allowed].tolist()
        )

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """Which indicators (the features of one variable, in columns) make each feature."""
        ends = np.cumsum([0, *map(len, self._members)])
        columns = [column for members in self._members for column in members]
        return sparse.csr_array((np.ones(len(columns)), columns, ends))

    @cached_property
    def indicators(self) -> tuple[Integers, Integers]:
        """The position and the state of each feature of one variable. These features come first."""
        positions, states = np.nonzero(np.array(self.sizes)[:, None] > range(1, max(self.sizes)))
        return positions, states + 1

    def name(self, term: Any) -> str:
        """The display name of a variable, or of an indicator."""
        if isinstance(term, Indicator):
            states = self.state_names.get(term.variable, range(term.state + 1))
            return f"{self.name(term.variable)} = {states[term.state]}"
        return str(self._names.get(term, term))

    def vector(self, values: Vector, what: str, **options: Any) -> Floats:
        """A checked number for each feature, given in order or by feature."""
        labelled = isinstance(values, Mapping) or is_pandas(values)
        return as_vector(values, self.features if labelled else self.size, what, **options)

    def headings(self) -> list[str]:
        """What each moment is the probability of, as in "P(a, b)"."""
        return [f"P({', '.join(map(self.name, feature))})" for feature in self.features]

    def score_of(self, states: Integers) -> float:
        """The score of the variables' states, given in order."""
        for members, steps, tables in self._constraints:
            if not tables[np.arange(len(tables)), states[members] @ steps].all():
                return -np.inf
        return math.fsum([*self.theta[self.vertex(states) > 0].tolist(), self.constant])

    def vertex(self, states: Integers) -> Floats:
        """φ(x) for the variables' states x, in order along the last axis."""
        positions, wanted = self.indicators
        return (self.incidence @ (states[..., positions] != wanted).T == 0).T.astype(float)

    def marginals(self, moments: Floats) -> Floats:
        """Variables × states, in place of the last axis of `moments`. Padded with zeros."""
        positions, states = self.indicators
        tables = np.zeros((*moments.shape[:-1], len(self.sizes), max(self.sizes)))
        tables[..., positions, states] = moments[..., : len(states)]
        tables[..., 0] = np.maximum(1 - tables.sum(axis=-1), 0.0)
        return tables

    def table(self, scope: Scope, moments: Floats) -> Floats:
        """The probability that these moments give each state of a hyperedge, or of part of one."""
        shape = self.shape(scope)
        return probabilities(moments[..., places(self.columns, [scope], shape)[0]], shape)

    def tables(self, moments: Floats) -> Iterator[tuple[list[Scope], Floats]]:
        """The hyperedges in groups of one shape, with a row of probabilities for each."""
        for shape, group in by_shape(self.hyperedges, self.sizes).items():
            yield group, probabilities(moments[places(self.columns, group, shape)], shape)

    def unflattened(self, scope: Scope, table: Floats) -> Floats:
        """A flat table with one axis for each variable, as long as its number of states."""
        real = tuple(slice(self.states[variable]) for variable in self.labels(scope))
        return table.reshape(self.shape(scope), order="F")[real]

    def restricted(self, allowed: Mapping[Scope, Booleans]) -> Model:
        """The same model, allowing only what these tables on its own scopes allow as well."""
        other = copy(self)
        other.allowed = self.allowed | {
            s: t & self.allowed.get(s, True) for s, t in allowed.items()
        }
        for outdated in "forbidden", "_constraints":
            vars(other).pop(outdated, None)
        return other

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

    def column(self, feature: Feature) -> int:
        """The place of one of `features`."""
        scope, offset = self._locate(feature)
        return self.columns[scope] + offset

    def shape(self, scope: Scope) -> Shape:
        """The shape of a scope's table."""
        return at(self.sizes, scope)

    def labels(self, scope: Sequence[int]) -> Feature:
        """The variables at some positions."""
        return at(self.variables, scope)

    def describe(self, scope: Scope) -> str:
        """A scope in display names, for messages."""
        return "{" + ", ".join(map(self.name, self.labels(scope))) + "}"

    @cached_property
    def _members(self) -> list[tuple[int, ...]]:
        if max(self.sizes) == 2:
            return self.scopes
        own = [
            range(self.columns[(v,)], self.columns[(v,)] + k - 1) for v, k in enumerate(self.sizes)
        ]
        return [members for scope in self.scopes for members in product(*at(own, scope))]

    @cached_property
    def _constraints(self) -> list[tuple[Integers, Integers, Booleans]]:
        return [
            (np.array(group), strides(shape), np.array([self.allowed[scope] for scope in group]))
            for shape, group in by_shape(self.allowed, self.sizes).items()
        ]

    def _declare(self, states: dict[Variable, int], names: Names) -> None:
        if not (variables := list(states)):
            raise InputError("The model has no variables. Add a node.")
        check_limit("Variables", len(variables), MAX_VARIABLES, SMALLER_MODEL)
        with suppress(TypeError):  # Labels of mixed types keep the order in which they came.
            variables = sorted(variables)
        self.variables: list[Variable] = variables
        self.states = {variable: states[variable] for variable in variables}
        self.sizes = [max(count, 2) for count in self.states.values()]
        self.state_names: dict[Variable, list[Any]] = {}
        self._positions = {variable: position for position, variable in enumerate(variables)}
        self.allowed: dict[Scope, Booleans] = {
            (v,): np.array([True, False]) for v, k in enumerate(self.states.values()) if k == 1
        }
        if names is None or isinstance(names, Mapping):
            self._names = dict(names or {})
        elif len(listed := as_list(names, "The names")) == len(variables):
            self._names = dict(zip(variables, listed, strict=True))
        else:
            raise InputError(f"There are {len(variables)} variables but {len(listed)} names.")

    def _name_states(self, state_names: Mapping[Variable, Sequence[Any]]) -> None:
        if not isinstance(state_names, Mapping):
            raise InputError('Give the states\' names by variable, as in {0: ["off", "on"]}.')
        for variable, given in state_names.items():
            self.state_names[variable] = listed = as_list(given, "The names of states")
            described = self.describe(self.scope([variable]))
            if len(listed) != (count := self.states[variable]):
                raise InputError(
                    f"{described} has {count} states but {len(listed)} names for them."
                )

    def _state(self, variable: Variable, state: Any) -> int:
        size = self.sizes[self._positions[variable]]
        if not np.isscalar(state) or state not in range(size):
            raise InputError(
                f"Give {self.name(variable)} a state from 0 to {self.states[variable] - 1}, "
                f"not {state!r}."
            )
        return range(size).index(state)  # type: ignore[arg-type]

    def _locate(self, feature: Feature) -> tuple[Scope, int]:
        """A feature's scope, and its place among the features of that scope."""
        scope, offset = self.scope([variable_of(term) for term in feature]), 0
        states = {term.variable: term.state for term in feature if isinstance(term, Indicator)}
        for position in scope:
            variable, size = self.variables[position], self.sizes[position]
            if size > 2 and variable not in states:
                raise InputError(f"{variable!r} has {size} states. Name one with an Indicator.")
            offset = offset * (size - 1) + states.get(variable, 1) - 1
        return scope, offset

    def _forbid(self, forbidden: list[Mapping[Variable, int]]) -> None:
        for state in forbidden:
            shape = self.shape(scope := self.scope(state))
            if scope not in self.allowed:
                check_shape(shape)
                self.allowed[scope] = np.ones(math.prod(shape), dtype=bool)
            index = tuple(self._state(variable, state[variable]) for variable in self.labels(scope))
            self.allowed[scope].reshape(shape, order="F")[index] = False

    def _close(self, scopes: list[Scope]) -> None:
        """Number the features of every subset of the scopes, and find the maximal scopes."""
        counts: dict[Scope, int] = {}
        maximal, total = [], 0
        for scope in sorted([*scopes, *self.allowed], key=len, reverse=True):
            if scope and scope not in counts:
                check_shape(shape := self.shape(scope))
                maximal.append(scope)
                for part, count in zip(subsets(scope), feature_counts(shape), strict=True):
                    if part and part not in counts:
                        counts[part], total = count, total + count
                check_limit("Features", total, MAX_FEATURES, SMALLER_MODEL)
        self.scopes, self.hyperedges = sorted(sorted(counts), key=len), sorted(maximal)
        firsts = accumulate([counts[scope] for scope in self.scopes], initial=0)
        self.columns, self.size = dict(zip(self.scopes, firsts, strict=False)), total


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
