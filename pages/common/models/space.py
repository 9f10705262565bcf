"""The two or three axes on which a model's polytopes are drawn, and their projections there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, islice, pairwise
from typing import Annotated, Literal

import networkx as nx
import numpy as np
from msgspec import Meta, Struct

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection, project

from ..display.steady import steady
from ..scene.drawing import Drawing, NodeId
from .drawn import feature_label

Feature = tuple[int, ...]
Terms = dict[Feature, float]

_MOST_CANDIDATES = 60
_MOST_LISTED_AXES = 300


class Axis(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The probability that these nodes are all on (η), or that the two of them disagree (y)."""

    kind: Literal["η", "y"]
    nodes: Annotated[tuple[NodeId, ...], Meta(min_length=1)]


@dataclass(frozen=True)
class Space:
    """Coordinates `axes`·η, which involve only `variables`."""

    titles: list[str]
    axes: Floats
    variables: list[int]

    @property
    def exact(self) -> bool:
        """Whether the coordinates determine η, so that the picture is no mere projection."""
        features = self.axes.shape[1]
        return features <= 3 and np.linalg.matrix_rank(self.axes) == features

    def of(self, moments: Floats) -> Floats:
        return moments @ self.axes.T


def ids_of(drawing: Drawing, model: mx.Model) -> Sequence[int]:
    """Each variable's node id. In a file too large to draw, that is the variable's number."""
    return drawing.ids or model.variables


def variables_by_id(drawing: Drawing, model: mx.Model) -> dict[int, int]:
    return {node: variable for variable, node in enumerate(ids_of(drawing, model))}


def axis_choices(drawing: Drawing, model: mx.Model, picked: Sequence[Axis] = ()) -> dict[Axis, str]:
    """The short names of the axes that a visitor may pick, and of those already `picked`."""
    ids = ids_of(drawing, model)
    groups = [tuple(sorted(ids[v] for v in f)) for f in model.features[:_MOST_LISTED_AXES]]
    axes = [Axis("η", nodes) for nodes in groups] + [Axis("y", nodes) for nodes in groups]
    variable = variables_by_id(drawing, model)
    return {
        axis: f"{axis.kind}({feature_label(drawing, sorted(variable[n] for n in axis.nodes))})"
        for axis in _resolved(drawing, model, [*axes, *picked])
    }


def surviving_axes(drawing: Drawing, axes: Sequence[Axis]) -> tuple[Axis, ...]:
    """Those whose node, or an edge that holds all of whose nodes, is still drawn."""
    if drawing.file or not axes:
        return tuple(axes)
    ids = drawing.ids
    groups = [{node} for node in ids] + [{ids[v] for v in edge.nodes} for edge in drawing.edges]
    return tuple(axis for axis in axes if any(group.issuperset(axis.nodes) for group in groups))


def _resolved(
    drawing: Drawing, model: mx.Model, axes: Sequence[Axis]
) -> dict[Axis, tuple[str, Terms]]:
    """The title and terms of each axis that the model has."""
    variable, found = variables_by_id(drawing, model), {}
    for axis in axes:
        feature = tuple(sorted(variable.get(node, -1) for node in axis.nodes))
        if feature in model.columns and (axis.kind == "η" or len(feature) == 2):
            found[axis] = (_marginal if axis.kind == "η" else _disagreement)(drawing, feature)
    return found


@steady
def choose_space(
    drawing: Drawing,
    model: mx.Model,
    moments: Floats,
    picked: Sequence[Axis] = (),
    cycle: mx.CycleInequality | None = None,
    dimension: int = 3,
) -> Space:
    """The `picked` axes; or those that show the violated `cycle`; or where `moments` move most."""
    chosen = _resolved(drawing, model, picked)
    axes = [chosen[axis] for axis in picked if axis in chosen]
    if len(axes) >= 2:
        return _space(model, axes)
    if cycle:
        return _space(model, _cycle_axes(drawing, cycle, dimension))
    if len(model.features) <= dimension:
        axes = [_marginal(drawing, feature) for feature in model.features]
        return _space(model, [*axes, ("", {})] if len(axes) == 1 else axes)

    def spread(space: Space) -> float:
        # Length counts, and bends count more.
        travel = np.linalg.svd(space.of(moments - moments.mean(axis=0)), compute_uv=False)
        return float(travel @ [1, 3, 3][: len(travel)])

    candidates = _candidates(drawing, model, moments)
    return max((_space(model, axes[:dimension]) for axes in candidates), key=spread)


def _marginal(drawing: Drawing, feature: Feature) -> tuple[str, Terms]:
    return f"η({feature_label(drawing, feature)})", {feature: 1.0}


def _disagreement(drawing: Drawing, pair: Sequence[int]) -> tuple[str, Terms]:
    u, v = sorted(pair)
    title = f"P({feature_label(drawing, [u])} ≠ {feature_label(drawing, [v])})"
    return title, {(u,): 1.0, (v,): 1.0, (u, v): -2.0}


def _cycle_axes(drawing: Drawing, cycle: mx.CycleInequality, count: int) -> list[tuple[str, Terms]]:
    """The inequality's terms, summed over `count` arcs of the cycle."""
    sides = list(pairwise((*cycle.cycle, cycle.cycle[0])))
    odd = {frozenset(edge) for edge in cycle.odd_edges}
    axes = []
    for arc in np.array_split(np.array(sides), count):
        agree = [frozenset(side) in odd for side in arc.tolist()]
        terms: Terms = {}
        title = ""
        for side, plus in zip(arc.tolist(), np.equal(agree, agree[0]), strict=True):
            name, parts = _disagreement(drawing, side)
            title += f" {'+' if plus else '−'} {name}"
            for feature, weight in parts.items():
                terms[feature] = terms.get(feature, 0.0) + (weight if plus else -weight)
        ends = (feature_label(drawing, [end]) for end in (arc[0, 0], arc[-1, 1]))
        what = "edges that differ" if len(set(agree)) == 1 else "cycle inequality's part"
        axes.append((title[3:] if len(arc) <= 2 else "{}, {} to {}".format(what, *ends), terms))
    return axes


def _candidates(
    drawing: Drawing, model: mx.Model, moments: Floats
) -> list[list[tuple[str, Terms]]]:
    """Views with a recognisable shape: a triangle's tetrahedron, an edge's, or else a cube."""
    travel = dict(zip(model.features, np.ptp(moments, axis=0), strict=True))
    pairs = [feature for feature in model.features if len(feature) == 2]
    pairs.sort(key=lambda pair: -(travel[pair] + travel[pair[:1]] + travel[pair[1:]]))
    graph = nx.Graph(pairs := pairs[:_MOST_CANDIDATES])
    triangles = ((u, v, w) for u, v in pairs for w in nx.common_neighbors(graph, u, v) if w > v)
    views = [
        [_disagreement(drawing, side) for side in combinations(triangle, 2)]
        for triangle in islice(triangles, _MOST_CANDIDATES)
    ]
    views += [[_marginal(drawing, f) for f in (pair[:1], pair[1:], pair)] for pair in pairs]
    return views or [[_marginal(drawing, f) for f in sorted(travel, key=lambda f: -travel[f])[:3]]]


def _space(model: mx.Model, axes: Sequence[tuple[str, Terms]]) -> Space:
    matrix = np.zeros((len(axes), len(model.features)))
    for row, (_, terms) in zip(matrix, axes, strict=True):
        row[[model.columns[feature] for feature in terms]] = list(terms.values())
    variables = sorted({v for _, terms in axes for feature in terms for v in feature})
    return Space([title for title, _ in axes], matrix, variables)


def entropy_projection(space: Space, entropy: mx.Entropy) -> Projection:
    return project(entropy.maximize, space.axes)


def polytope_projection(space: Space, model: mx.Model, exact: bool) -> Projection:
    """Of the marginal polytope, or else the local one.

    Forbidden states aside, only the axes' features matter to the first, and their variables to
    the second. The weights never do, so a drag finds the answer ready.
    """
    if model.forbidden:
        return entropy_projection(
            space, (mx.exact_entropy if exact else mx.edgewise_entropy)(model)
        )
    used = [model.features[column] for column in np.flatnonzero(space.axes.any(axis=0))]
    part = used if exact else filter(set(space.variables).issuperset, model.features)
    return _part_projection(tuple(model.features), tuple(part), space.axes.tobytes(), exact)


@lru_cache(maxsize=8)
def _part_projection(
    features: tuple[Feature, ...], kept: tuple[Feature, ...], axes: bytes, exact: bool
) -> Projection:
    """Setting every other variable to 0 turns a vertex of the part into one of the whole."""
    model, small = (mx.Model(dict.fromkeys(group, 0.0)) for group in (features, kept))
    part = mx.exact_entropy(small) if exact else mx.edgewise_entropy(small)
    columns = [model.columns[feature] for feature in small.features]

    def maximize(directions: Floats) -> Floats:
        found = np.zeros_like(directions)
        found[:, columns] = part.maximize(directions[:, columns])
        if part.exact:  # An assignment, which also fixes the features that the part lacks.
            bits = found[:, : len(model.variables)].round().astype(np.intp)
            return np.array([model.vertex(row) for row in bits])
        return found

    return project(maximize, np.frombuffer(axes).reshape(-1, len(features)))


def objective(space: Space, model: mx.Model, end: Floats | None = None) -> tuple[Floats, bool]:
    """θ in the space's coordinates, and whether they determine θ·η or only part of it.

    Variables outside the space are held at their marginals in `end`, or else at 0.
    """
    theta, inside = model.theta.copy(), set(space.variables)
    for feature, weight in zip(model.features, model.theta, strict=True):
        part = tuple(filter(inside.__contains__, feature))
        if end is not None and 0 < len(part) < len(feature):
            theta[model.columns[part]] += weight * end[list(set(feature) - inside)].prod()
    direction = np.linalg.lstsq(space.axes.T, theta)[0].astype(float)
    return direction, bool(np.allclose(direction @ space.axes, model.theta))
