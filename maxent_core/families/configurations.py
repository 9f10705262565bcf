"""A graphical model as a family."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ..errors import InputError, check_limit
from ..graphical.model import Model
from .family import MAX_MEMBERS
from .subsets import Subsets, check_table


class Configurations(Subsets):
    """A model's allowed assignments x, each as the set of features that it switches on.

    The polytope is the marginal polytope, and the model itself has log-weights `model.theta`.
    The first columns of a member or a sample are x.
    """

    noun = "configuration"

    def __init__(self, model: Model) -> None:
        if not isinstance(model, Model):
            raise InputError("Expected a Model.")
        self.model = model
        states = np.zeros((1, 0), dtype=bool)
        for variable in range(len(model.variables)):
            states = np.vstack([np.insert(states, variable, bit, axis=1) for bit in (0, 1)])
            for scope, allowed in model.allowed.items():
                if scope[-1] == variable:
                    states = states[allowed[states[:, scope] @ (1 << np.arange(len(scope)))]]
            advice = "Use a model of at most 16 free variables."
            check_limit("Configurations (at least)", len(states), MAX_MEMBERS, advice)
            check_table(len(states), len(model.features))
        if not len(states):
            raise InputError("The model forbids every configuration.")
        members = np.column_stack([states[:, scope].all(axis=1) for scope in model.scopes])
        self._tabulate(tuple(model.features), members)

    def name(self, element: Any) -> str:
        return " and ".join(map(self.model.name, element))

    def nodes_of(self, element: Any) -> tuple[Hashable, ...]:
        return element
