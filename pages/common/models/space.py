"""The two or three axes on which a model's polytopes are drawn, and their shadows there."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, product
from typing import Annotated, Literal

import networkx as nx
import numpy as np
from msgspec import Meta, Struct

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection, project

from ..display import polytope
from ..display.palette import GREY, INK, RELAXED, TARGET
from ..display.show import Paint, Spec
from ..scene.drawing import Drawing, NodeId
from .drawn import drawn_columns, feature_label

Feature = tuple[int, ...]
Terms = dict[Feature, float]

_MOST_CANDIDATES = 60
_MOST_LISTED_AXES = 300
MOST_LABELLED_VARIABLES = 4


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
        """Whether the coordinates determine η, so that the picture is no mere shadow."""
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
    """The titles of the axes that a visitor may pick, and of those already `picked`."""
    ids = ids_of(drawing, model)
    groups = [tuple(sorted(ids[v] for v in f)) for f in model.features[:_MOST_LISTED_AXES]]
    axes = [Axis("η", nodes) for nodes in groups] + [Axis("y", nodes) for nodes in groups]
    return {axis: title for axis, (title, _) in _resolved(drawing, model, [*axes, *picked]).items()}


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
        return _space(model, axes + [("", {})] * (len(axes) == 1))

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
    return f"y({feature_label(drawing, (u, v))})", {(u,): 1.0, (v,): 1.0, (u, v): -2.0}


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
        axes.append((title[3:] if len(arc) <= 2 else "Σ ±y, {} to {}".format(*ends), terms))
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


def entropy_shadow(space: Space, entropy: mx.Entropy) -> Projection:
    """The shadow of any entropy's polytope."""
    return project(entropy.maximize, space.axes)


def true_shadow(space: Space, model: mx.Model) -> Projection:
    """The marginal polytope's shadow. Forbidden states aside, only the axes' features matter."""
    if model.forbidden:
        return entropy_shadow(space, mx.exact_entropy(model))
    used = [model.features[column] for column in np.flatnonzero(space.axes.any(axis=0))]
    return _part_shadow(space, model, mx.exact_entropy(mx.Model(dict.fromkeys(used, 0.0))))


def local_shadow(space: Space, model: mx.Model) -> Projection:
    """The local polytope's shadow. Forbidden states aside, only the axes' variables matter."""
    if model.forbidden:
        return entropy_shadow(space, mx.edgewise_entropy(model))
    inside = filter(set(space.variables).issuperset, model.features)
    return _part_shadow(space, model, mx.edgewise_entropy(mx.Model(dict.fromkeys(inside, 0.0))))


def _part_shadow(space: Space, model: mx.Model, part: mx.Entropy) -> Projection:
    """Setting every other variable to 0 turns a vertex of the part into one of the whole."""
    columns = [model.columns[feature] for feature in part.model.features]

    def maximize(directions: Floats) -> Floats:
        found = np.zeros_like(directions)
        found[:, columns] = part.maximize(directions[:, columns])
        if part.exact:  # An assignment, which also fixes the features that the part lacks.
            bits = found[:, : len(model.variables)].round().astype(np.intp)
            return np.array([model.vertex(row) for row in bits])
        return found

    return project(maximize, space.axes)


def polytope_traces(
    drawing: Drawing,
    model: mx.Model,
    space: Space,
    true: Projection | None,
    relaxed: Projection | None,
) -> list[Spec]:
    """The marginal polytope, inside a relaxed one with its fractional vertices."""

    def corners(of: Projection, kept: Sequence[int] | slice, colour: str, role: str) -> list[Spec]:
        sources = of.sources[kept]
        texts = _corner_labels(model, space, sources)
        paints = [_paint(drawing, model, space, source) for source in sources]
        return polytope.vertices(of.corners[kept], texts, paints, colour, role)

    traces = []
    if true:
        same = relaxed is not None and not len(_beyond(relaxed, true))
        name = "marginal polytope" + " (the relaxed one looks the same here)" * same
        traces += polytope.body(true, GREY, name, 0.2) + corners(true, slice(None), INK, "corners")
    if relaxed and len(extra := _beyond(relaxed, true)):
        traces += polytope.body(relaxed, RELAXED, "relaxed polytope", 0, "relaxed polytope")
        traces += corners(relaxed, extra, RELAXED, "fractional corners")
    return traces


def _beyond(relaxed: Projection, true: Projection | None) -> list[int]:
    """The relaxed shadow's corners that the true one lacks."""
    known = true.corners if true else np.empty((0, relaxed.corners.shape[1]))
    distances = abs(relaxed.corners[:, None] - known).max(axis=2).min(axis=1, initial=np.inf)
    return np.flatnonzero(distances > 1e-6).tolist()


def _corner_labels(model: mx.Model, space: Space, sources: Floats) -> list[str]:
    """The values of the axes' variables, as in 101 or ½½½. A shadow can put several on a corner."""
    if len(space.variables) > MOST_LABELLED_VARIABLES:
        return ["all ½" * np.allclose(source[space.variables], 0.5) for source in sources]
    states = np.zeros((2 ** len(space.variables), len(model.variables)), np.intp)
    states[:, space.variables] = list(product((0, 1), repeat=len(space.variables)))
    images = space.of(np.array([model.vertex(state) for state in states]))

    def spelt(values: Floats) -> str:
        digits = {0.0: "0", 0.5: "½", 1.0: "1"}
        return "".join(digits.get(value, "·") for value in values[space.variables].round(6))

    def label(source: Floats) -> str:
        here = states[abs(images - space.of(source)).max(axis=1) < 1e-9]
        if len(here) < 2:
            return spelt(here[0] if len(here) else source)
        if model.forbidden:  # Some of them may be ruled out.
            return ""
        return " | ".join(map(spelt, here)) if len(here) == 2 else f"{len(here)} states"

    return [label(source) for source in sources]


def _paint(drawing: Drawing, model: mx.Model, space: Space, source: Floats) -> Paint:
    seen = np.array([set(space.variables).issuperset(feature) for feature in model.features])
    nodes, edges = (np.where(seen, source, np.nan)[c] for c in drawn_columns(drawing, model))
    return Paint(
        nodes=nodes, edges=edges, numbers=True, legend="A vertex at the corner pointed at."
    )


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


def objective_arrow(
    space: Space, model: mx.Model, outer: Projection, end: Floats
) -> tuple[list[Spec], Floats]:
    """The arrow from the corner that it points out of, and the points that a view must hold.

    A projected θ is left out if it would point to another corner than the path's `end`.
    """
    direction, whole = objective(space, model, end)
    if (length := np.linalg.norm(direction)) <= 1e-9 * abs(model.theta).max():
        return [], outer.corners
    heights, size = outer.corners @ direction / length, np.ptp(outer.corners, axis=0).max() or 1.0
    tail = outer.corners[heights > heights.max() - 1e-9].mean(axis=0) if whole else space.of(end)
    if tail @ direction / length < heights.max() - 0.05 * size:
        return [], outer.corners
    head = tail + 0.25 * size * direction / length
    name = "objective θ" if whole else "θ, projected"
    return polytope.arrow(tail, head, TARGET, name), np.vstack([outer.corners, head])
