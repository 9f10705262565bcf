"""A model without its weights: the variables, the order of the features, and what is allowed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, groupby, product
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..arrays import Booleans, Floats, Integers, Vector
from ..checks import as_list, as_vector
from ..errors import InputError, check_limit
from ..labels import is_pandas
from .factors import Variable, check_shape
from .states import (
    Scope,
    Shape,
    at,
    by_shape,
    digits,
    feature_counts,
    places,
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


class Structure:
    """The part of a `Model` that θ has no say in. Its attributes are described there."""

    @cached_property
    def features(self) -> list[Feature]:
        terms = [
            [variable] if size == 2 else [Indicator(variable, state) for state in range(1, size)]
            for variable, size in zip(self.variables, self.sizes, strict=True)
        ]
        return [feature for scope in self.scopes for feature in product(*at(terms, scope))]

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
        counts, parts = np.array(self.sizes) - 1, []
        firsts = counts.cumsum() - counts
        for length, scopes in groupby(self.scopes, len):
            members = np.fromiter(chain.from_iterable(scopes), np.intp).reshape(-1, length)
            if max(self.sizes) > 2:  # A row for each feature, the last variable changing fastest.
                each = counts[members].prod(axis=1)
                members = members.repeat(each, axis=0)
                offsets = np.arange(len(members)) - (each.cumsum() - each).repeat(each)
                for variables in members.T[::-1]:
                    offsets, states = np.divmod(offsets, counts[variables])
                    variables[:] = firsts[variables] + states
            parts.append(members)
        ends = np.concatenate([[0], *(np.full(*part.shape) for part in parts)]).cumsum()
        return sparse.csr_array((np.ones(ends[-1]), np.concatenate(parts, None), ends))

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

    def allows(self, states: Integers) -> bool:
        """Whether the variables may take these states, given in order."""
        return all(
            tables[np.arange(len(tables)), states[members] @ steps].all()
            for members, steps, tables in self._constraints
        )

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

    def restricted(self, allowed: Mapping[Scope, Booleans]) -> Self:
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
