"""A graphical model as a family."""

from __future__ import annotations

import math
from collections.abc import Hashable
from copy import copy
from typing import Any

import numpy as np

from ..arrays import Booleans, Floats
from ..errors import check_limit
from ..geometry.hull import hull_equations, tidy
from ..geometry.polytope import Rows
from ..graphical.entropy import exact_entropy
from ..graphical.inference.constraints import Impossible
from ..graphical.model import Model, checked
from ..graphical.states import by_shape, digits, moebius, places, strides
from ..graphical.structure import variable_of
from ..progress import report
from .family import MAX_ELEMENTS, MAX_MEMBERS, Family
from .subsets import MAX_TABLE, Subsets

_BATCH = 4_096
_MOST_EVIDENT = 500_000  # inequalities × features, for the edges of one shape


class Configurations(Family):
    """A model's allowed assignments x, each as the set of features that it switches on.

    The polytope is the marginal polytope, and the model itself has log-weights `model.theta`.
    A member or a sample begins with the variables' indicators: for a binary model, with x.

    Parameters
    ----------
    model : Model
        One with up to 65,536 assignments (16 binary variables) is listed. Any other must be
        thin, and is counted on its junction tree.

    Examples
    --------
    >>> model = mx.Model.from_factors({("a",): np.log([1, 3, 6])})
    >>> family = mx.Configurations(model)
    >>> family.elements
    ((Indicator('a', 1),), (Indicator('a', 2),))
    >>> family.marginals(model.theta)
    array([0.3, 0.6])
    """

    noun = "configuration"
    _last_exit: tuple[Floats, Rows] | None = None

    def __new__(cls, model: Model | None = None) -> Configurations:
        if isinstance(model, Model):
            check_limit("Features", model.size, MAX_ELEMENTS, "Use a smaller model.")
            states = math.prod(model.sizes)
            if states <= MAX_MEMBERS and states * model.size <= MAX_TABLE:
                return super().__new__(_Listed)
        return super().__new__(cls)

    def __init__(self, model: Model) -> None:
        self.model, self.elements = checked(model), tuple(model.features)
        self._tree = exact_entropy(model)
        self.row_cost = self._tree.messages.states

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        log_partitions, moments = self._tree.messages.infer(np.append(log_weights, 0.0))
        return float(log_partitions.sum()), moments[:-1]

    def raw_log_partitions(self, log_weights: Floats) -> Floats:
        return self._tree.messages.collect(self._tree.share(log_weights).T, False)[0].sum(axis=0)

    def raw_covariance(self, log_weights: Floats) -> Floats:
        covariance = self._tree.covariance(np.append(log_weights, 0.0))
        return (covariance + covariance.T) / 2

    def raw_sample(self, log_weights: Floats, size: int, rng: np.random.Generator) -> Booleans:
        samples, parameters = np.empty((size, len(log_weights)), bool), np.append(log_weights, 0.0)
        for rows in self._tree.batches(size):
            samples[rows] = self._tree.messages.sample(parameters, len(samples[rows]), rng)[:-1].T
        return samples

    def raw_maximize(self, directions: Floats) -> Booleans:
        return self._tree.moments(self._tree.share(directions), hard=True) > 0.5

    def equations(self) -> Rows:
        zero = np.zeros(len(self.elements))
        if not (self.model.allowed or self._tree.messages.barred):
            return np.zeros((0, len(zero))), zero[:0]
        return hull_equations(self.raw_covariance(zero), self.maximize(zero))

    def inequalities(self) -> Rows | None:
        return None

    def evident(self) -> Rows:
        """No state of an edge has a negative probability."""
        model, rows = self.model, [super().evident()]
        for shape, scopes in by_shape(model.hyperedges, model.sizes).items():
            if len(scopes) * math.prod(shape) * model.size <= _MOST_EVIDENT:
                table = moebius(shape).toarray()
                normals = np.zeros((len(scopes), len(table), model.size))
                columns = places(model.columns, scopes, shape)[:, None]
                np.put_along_axis(normals, columns, 0 - table[:, 1:], axis=2)
                rows.append((np.vstack(list(normals)), np.tile(table[:, 0], len(scopes))))
        return np.vstack([a for a, _ in rows]), np.concatenate([b for _, b in rows])

    def search(self, point: Floats) -> Rows:
        """A linear program over the junction tree's tables finds where the ray leaves."""
        ray = point - self.polytope.centre
        if not (length := abs(ray).max()) > 1e-9:
            return self.polytope.listed
        direction, last = ray / length, self._last_exit
        if last and abs(direction - last[0]).max() < 1e-14:  # One fit asks along its ray often.
            return last[1]
        report("Searching for a violated inequality", 0)
        normal = tidy(self._tree.polytope.exit_normal(self.polytope.centre, direction)[None])
        facet = normal, (normal * self.maximize(normal)).sum(axis=1)
        self._last_exit = direction, facet
        return facet

    def face(self, normals: Floats) -> Family:
        """The same junction tree, without the clique states that no maximizer uses."""
        face = self._uncached_copy()
        face._tree, face._last_exit = copy(self._tree), None
        face._tree.messages = self._tree.messages.best_only(self._tree.share(normals.sum(axis=0)))
        return face

    def name(self, element: Any) -> str:
        return " and ".join(map(self.model.name, element))

    def nodes_of(self, element: Any) -> tuple[Hashable, ...]:
        return tuple(map(variable_of, element))


class _Listed(Subsets, Configurations):
    noun = Configurations.noun

    def __init__(self, model: Model) -> None:
        self.model, states = model, digits(tuple(model.sizes)).T
        for scope, allowed in model.allowed.items():
            states = states[allowed[states[:, scope] @ strides(model.shape(scope))]]
        if not len(states):
            raise Impossible
        parts = np.split(states, range(_BATCH, len(states), _BATCH))
        self._tabulate(tuple(model.features), np.vstack([model.vertex(part) > 0 for part in parts]))
