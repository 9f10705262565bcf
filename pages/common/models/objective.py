"""The objective θ as an arrow in a picture, and the weights that a drag of it leads to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection

from ..display import polytope
from ..display.motion import Moving
from ..display.palette import TARGET
from ..display.show import Handle
from ..display.specs import Trace
from ..display.steady import steady
from ..scene.drawing import Drawing, Edge, Entries, Node
from .drawn import model_of, variables_in
from .space import Space, objective


@dataclass(frozen=True)
class Arrow:
    """θ, drawn from `tail` at `scale`. Variables outside the space are held as in `end`."""

    space: Space
    tail: Floats
    scale: float
    end: Floats

    def head(self, model: mx.Model) -> Floats:
        return self.tail + self.scale * objective(self.space, model, self.end)[0]

    def traces(self, model: mx.Model) -> list[Trace]:
        name = "objective θ" if objective(self.space, model, self.end)[1] else "θ, projected"
        return polytope.arrow(self.tail, self.head(model), TARGET, name)

    def dragged(self, drawing: Drawing, point: Sequence[float]) -> Drawing:
        """The drawing whose arrow ends at `point`, or as near as its weights allow."""
        if len(point) != len(self.tail):
            return drawing
        change = (np.array(point) - self.head(model_of(drawing))) / self.scale
        return with_theta_moved(drawing, change @ self.space.axes)


@steady
def objective_arrow(space: Space, model: mx.Model, outer: Projection, end: Floats) -> Arrow | None:
    """The arrow from the corner that it points out of.

    A projected θ is left out if it would point to another corner than the path's `end`.
    """
    direction, whole = objective(space, model, end)
    if (length := np.linalg.norm(direction)) <= 1e-9 * abs(model.theta).max():
        return None
    heights, size = outer.corners @ direction / length, np.ptp(outer.corners, axis=0).max() or 1.0
    tail = outer.corners[heights > heights.max() - 1e-9].mean(axis=0) if whole else space.of(end)
    if tail @ direction / length < heights.max() - 0.05 * size:
        return None
    return Arrow(space, tail, float(0.25 * size / length), end)


def objective_handle(point: Sequence[float] | Moving, name: str = "objective") -> Handle:
    return Handle(name, "Objective θ", point)


def with_theta_moved(drawing: Drawing, change: Floats) -> Drawing:
    """The drawing with short weights whose θ has moved by `change`, or as nearly so as any has.

    θ is linear in the weights whatever they mean, and max-cut's can move it in few directions.
    """
    if drawing.file or not change.any():
        return drawing
    features = model_of(drawing).features
    involved = {v for column in np.flatnonzero(change) for v in variables_in(features[column])}
    groups = [(i,) for i in range(len(drawing.nodes))] + [edge.nodes for edge in drawing.edges]
    numbers = [*map(_numbers, drawing.nodes), *map(_numbers, drawing.edges)]
    scopes = [group for group, own in zip(groups, numbers, strict=True) for _ in own]
    free = [k for k, scope in enumerate(scopes) if involved.issuperset(scope)]
    if not free:
        return drawing
    units = (np.eye(1, len(scopes), k)[0] for k in free)
    effects = np.array([model_of(_with_weights(drawing, unit)).theta for unit in units])
    shifts = np.linalg.lstsq(effects.T, change)[0]
    weights = np.array([number for own in numbers for number in own], float)
    moved = weights[free] + shifts
    digits = 2 - math.floor(math.log10(abs(moved).max() or 1.0))
    shifted = abs(shifts) > 1e-9 * abs(change).max()
    weights[free] = np.where(
        shifted, [round(x, digits) + 0.0 for x in moved.tolist()], weights[free]
    )
    return _with_weights(drawing, weights)


def _numbers(item: Node | Edge) -> list[float]:
    """Those that count toward the score."""
    if entries := item.scores if isinstance(item, Node) else item.table:
        return [entry for entry in entries if entry is not None]
    return [] if isinstance(item, Edge) and item.is_rule else [item.weight]


def _with_weights(drawing: Drawing, weights: Floats) -> Drawing:
    """The nodes' numbers come first, and then the edges'."""
    numbers = iter(weights.tolist())

    def refilled(entries: Entries) -> Entries:
        return tuple(None if entry is None else next(numbers) for entry in entries)

    def node_with(node: Node) -> Node:
        if node.scores:
            return replace(node, scores=refilled(node.scores))
        return replace(node, weight=next(numbers))

    def edge_with(edge: Edge) -> Edge:
        if edge.table or edge.is_rule:
            return replace(edge, table=refilled(edge.table))
        return replace(edge, weight=next(numbers))

    nodes = tuple(map(node_with, drawing.nodes))
    return replace(drawing, nodes=nodes, edges=tuple(map(edge_with, drawing.edges)))
