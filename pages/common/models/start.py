"""A start η₀ as a scene keeps it: a distribution, which means the same in every picture."""

import math
from contextlib import suppress
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.inner.start import starting_parameters

from ..scene.drawing import Drawing, NodeId
from .drawn import state_in, variables_in
from .space import variables_by_id

Probability = Annotated[float, Meta(ge=0, le=1)]
Place = Annotated[tuple[Annotated[float, Meta(ge=-1e15, le=1e15)], ...], Meta(max_length=3)]


class Part(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """An assignment to the start's nodes, and its share of the probability."""

    share: Probability
    states: tuple[Annotated[int, Meta(ge=0)], ...]


class Start(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A mixture of assignments to `nodes`, with the remaining probability spread uniformly.

    So it has marginals on any drawing, and an edit changes none of those that it had: a deleted
    node is summed out, and a new one is independent and uniform. So is a node whose
    state is gone. An assignment that the rules forbid is left out until they allow it again.

    `moments` replaces the mixture where a file's model is too wide to find its assignments.
    `place` is where a lesson or a version 1 scene put the start in the picture.
    """

    nodes: tuple[NodeId, ...] = ()
    parts: Annotated[tuple[Part, ...], Meta(max_length=8)] = ()
    moments: tuple[float, ...] = ()
    place: Place = ()

    def __post_init__(self) -> None:
        if any(len(part.states) != len(self.nodes) for part in self.parts):
            raise mx.InputError("Each part of a start gives one state to each of its nodes.")
        if sum(part.share for part in self.parts) >= 1:
            raise mx.InputError("The shares of a start must add up to less than 1.")

    def surviving(self, drawing: Drawing) -> Self | None:
        """The start with deleted nodes summed out, or None if they all are."""
        if drawing.holds(self.nodes):
            return self
        present = set(drawing.ids)
        kept = [k for k, node in enumerate(self.nodes) if node in present]
        parts = tuple(Part(part.share, tuple(part.states[k] for k in kept)) for part in self.parts)
        return (
            replace(self, nodes=tuple(self.nodes[k] for k in kept), parts=parts) if kept else None
        )

    def point(self, drawing: Drawing, model: mx.Model, centre: Floats) -> Floats:
        """Its marginals. `centre` is where the entropy in use is greatest."""
        if len(self.moments) == model.size:
            return np.array(self.moments)
        if not self.parts:
            return centre
        uniform = realizable_centre(model, centre)
        variable, point = variables_by_id(drawing, model), uniform.copy()
        for part in self.parts:
            states = zip(map(variable.get, self.nodes), part.states, strict=True)
            given = {v: state for v, state in states if state < model.states.get(v, 0)}
            with suppress(mx.InputError):
                point += part.share * (_uniform_given(model, given) - uniform)
        return point


def _uniform_given(model: mx.Model, given: dict[int | None, int]) -> Floats:
    """The marginals of the allowed assignments that have these states."""
    if model.allowed:
        return _uniform(model.given(given))
    chances = (
        (
            given[v] == state_in(term) if v in given else 1 / model.states[v]
            for v, term in zip(variables_in(feature), feature, strict=True)
        )
        for feature in model.features
    )
    return np.array(list(map(math.prod, chances)), float)


def _uniform(model: mx.Model) -> Floats:
    return mx.regularized_path(model, mx.exact_entropy(model), [1.0]).start


def can_start(entropy: mx.Entropy, point: Floats) -> bool:
    """Rules can press the whole marginal polytope against a relaxed one's wall, where none can."""
    if entropy.exact or not entropy.model.allowed:
        return True
    try:
        starting_parameters(entropy, point)
    except mx.InputError:
        return False
    return True


def realizable_centre(model: mx.Model, centre: Floats) -> Floats:
    """With forbidden states, a relaxation's `centre` may be the marginals of no distribution."""
    return _uniform(model) if model.allowed else centre
