"""The two or three axes on which a model's polytopes are drawn, and their projections there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, islice, pairwise
from typing import Annotated, Any, Literal

import networkx as nx
import numpy as np
from msgspec import Meta, Struct

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection, project
from maxent_core.graphical.inference.constraints import possible_states
from maxent_core.graphical.states import Domain, Scope, coefficients, digits, feature_counts, places
from maxent_core.graphical.structure import Feature, variable_of

from ..display.steady import steady
from ..scene.drawing import Drawing, NodeId
from .drawn import feature_label, has_many_states, state_in, variables_in

Terms = dict[Feature, float]

_MOST_CANDIDATES = 60
_MOST_LISTED_AXES = 300
_MOST_FEATURES_PROJECTED_WHOLE = 5_000
MOST_RULES_OUTLINED = 10_000  # Each corner is a linear program over all of them.
_MOST_FEATURES_OUTLINED = 30_000
_MOST_FEATURES_ON_AXES = 10_000  # Of the axes' variables, whose dense tables are slower still.


class Axis(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The probability that these nodes take these `states` (η), or that two disagree (y).

    No `states` means that each node is 1.
    """

    kind: Literal["η", "y"]
    nodes: Annotated[tuple[NodeId, ...], Meta(min_length=1)]
    states: tuple[Annotated[int, Meta(ge=1)], ...] = ()

    def state_by_id(self) -> dict[int, int]:
        return dict.fromkeys(self.nodes, 1) | dict(zip(self.nodes, self.states, strict=False))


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
    ids, variable, marginals = ids_of(drawing, model), variables_by_id(drawing, model), []
    for feature in model.features[:_MOST_LISTED_AXES]:
        nodes, states = zip(
            *sorted((ids[variable_of(t)], state_in(t)) for t in feature), strict=True
        )
        marginals.append(Axis("η", nodes, states if max(states) > 1 else ()))
    axes = [*marginals, *(Axis("y", axis.nodes) for axis in marginals), *picked]
    return {
        axis: title
        if axis.kind == "η"
        else f"y({feature_label(drawing, sorted(variable[node] for node in axis.nodes))})"
        for axis, (title, _) in _resolved(drawing, model, axes).items()
    }


def surviving_axes(drawing: Drawing, axes: Sequence[Axis]) -> tuple[Axis, ...]:
    """Those whose states, and whose node or an edge that holds all its nodes, are still drawn."""
    if drawing.file or not axes:
        return tuple(axes)
    ids, sizes = drawing.ids, {node.id: node.states for node in drawing.nodes}
    groups = [{node} for node in ids] + [{ids[v] for v in edge.nodes} for edge in drawing.edges]
    return tuple(
        axis
        for axis in axes
        if any(group.issuperset(axis.nodes) for group in groups)
        and all(state < sizes[node] for node, state in axis.state_by_id().items())
    )


def _resolved(
    drawing: Drawing, model: mx.Model, axes: Sequence[Axis]
) -> dict[Axis, tuple[str, Terms]]:
    """The title and terms of each axis that the model has."""
    variable, found = variables_by_id(drawing, model), {}
    for axis in axes:
        states = {variable.get(node, -1): state for node, state in axis.state_by_id().items()}
        scope = tuple(sorted(states))
        if scope not in model.columns or any(states[v] >= model.sizes[v] for v in scope):
            continue
        if axis.kind == "η":
            feature = (mx.Indicator(v, states[v]) if model.sizes[v] > 2 else v for v in scope)
            found[axis] = _marginal(drawing, tuple(feature))
        elif len(scope) == 2:
            found[axis] = _disagreement(drawing, model, scope)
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
        return _space(model, _cycle_axes(drawing, model, cycle, dimension))
    if len(model.features) <= dimension:
        axes = [_marginal(drawing, feature) for feature in model.features]
        return _space(model, [*axes, ("", {})] if len(axes) == 1 else axes)

    def spread(space: Space) -> float:
        # Length counts, and bends count more.
        travel = np.linalg.svd(space.of(moments - moments.mean(axis=0)), compute_uv=False)
        return float(travel @ [1, 3, 3][: len(travel)])

    def is_still(axis: tuple[str, Terms]) -> bool:
        return bool(np.ptp(_space(model, [axis]).of(moments)) < 1e-9)

    candidates = _candidates(drawing, model, moments)
    if model.allowed and not drawing.file and dimension < 3:  # A rule can pin an axis.
        candidates = [sorted(axes, key=is_still) for axes in candidates]
    return max((_space(model, axes[:dimension]) for axes in candidates), key=spread)


def _marginal(drawing: Drawing, feature: Feature) -> tuple[str, Terms]:
    return f"η({feature_label(drawing, feature)})", {feature: 1.0}


def _chance(model: mx.Model, scope: Scope, event: Any) -> Terms:
    """Of an event, given for each state of the scope. It must not hold when all are 0."""
    shape = model.shape(scope)
    weights = zip(
        places(model.columns, [scope], shape)[0], coefficients(event, shape)[1:], strict=True
    )
    return {model.features[column]: float(weight) for column, weight in weights if weight}


def _disagreement(drawing: Drawing, model: mx.Model, pair: Iterable[int]) -> tuple[str, Terms]:
    u, v = scope = tuple(sorted(pair))
    title = f"P({feature_label(drawing, [u])} ≠ {feature_label(drawing, [v])})"
    return title, _chance(model, scope, np.not_equal(*digits(model.shape(scope))))


def _cycle_side(drawing: Drawing, model: mx.Model, side: Feature) -> tuple[str, Terms]:
    """The chance that exactly one end of a cycle's side holds. "Is 0" is read as "is not 0"."""
    side = tuple(sorted(side, key=variable_of))
    if side == (scope := variables_in(side)):
        return _disagreement(drawing, model, scope)
    names, events = [], []
    for term, v, states in zip(side, scope, digits(model.shape(scope)), strict=True):
        state = state_in(term)
        names.append(feature_label(drawing, [v]) + (f"={state}" if state else "≠0"))
        events.append(states == state if state else states > 0)
    return f"P({' xor '.join(names)})", _chance(model, scope, np.not_equal(*events))


def _cycle_axes(
    drawing: Drawing, model: mx.Model, cycle: mx.CycleInequality, count: int
) -> list[tuple[str, Terms]]:
    """The inequality's terms, summed over `count` arcs of the cycle."""
    sides = list(pairwise((*cycle.cycle, cycle.cycle[0])))
    odd = {frozenset(edge) for edge in cycle.odd_edges}
    axes = []
    for positions in np.array_split(np.arange(len(sides)), count):
        arc = [sides[k] for k in positions]
        # Each end that is read the other way round turns its side's sign.
        signs = [((frozenset(s) in odd) + sum(not state_in(t) for t in s)) % 2 for s in arc]
        terms: Terms = {}
        title = ""
        for side, plus in zip(arc, np.equal(signs, signs[0]), strict=True):
            name, parts = _cycle_side(drawing, model, side)
            title += f" {'+' if plus else '−'} {name}"
            for feature, weight in parts.items():
                terms[feature] = terms.get(feature, 0.0) + (weight if plus else -weight)
        ends = (feature_label(drawing, [v]) for v in variables_in((arc[0][0], arc[-1][1])))
        many = has_many_states(model)
        what = (
            "edges that differ" if len(set(signs)) == 1 and not many else "cycle inequality's part"
        )
        brief = len(arc) <= (1 if many else 2)
        axes.append((title[3:] if brief else "{}, {} to {}".format(what, *ends), terms))
    return axes


def _candidates(
    drawing: Drawing, model: mx.Model, moments: Floats
) -> list[list[tuple[str, Terms]]]:
    """Views with a recognisable shape: a triangle's tetrahedron, an edge's, or else a cube."""
    travel = dict(zip(model.features, np.ptp(moments, axis=0), strict=True))
    ranked = sorted(travel, key=lambda feature: -travel[feature])
    cube = [_marginal(drawing, feature) for feature in [f for f in ranked if len(f) == 1][:3]]
    pairs = [feature for feature in model.features if len(feature) == 2]
    pairs.sort(key=lambda pair: -(travel[pair] + travel[pair[:1]] + travel[pair[1:]]))
    graph = nx.Graph(map(variables_in, pairs := pairs[:_MOST_CANDIDATES]))
    sides = dict.fromkeys(map(variables_in, pairs))
    triangles = ((u, v, w) for u, v in sides for w in nx.common_neighbors(graph, u, v) if w > v)
    views = [
        [_disagreement(drawing, model, side) for side in combinations(triangle, 2)]
        for triangle in islice(triangles, _MOST_CANDIDATES)
    ]
    views += [[_marginal(drawing, f) for f in (pair[:1], pair[1:], pair)] for pair in pairs]
    flattened = model.allowed and not drawing.file  # A rule can flatten those shapes.
    return [*views, cube] if flattened or not views else views


def _space(model: mx.Model, axes: Sequence[tuple[str, Terms]]) -> Space:
    matrix = np.zeros((len(axes), len(model.features)))
    for row, (_, terms) in zip(matrix, axes, strict=True):
        row[[model.column(feature) for feature in terms]] = list(terms.values())
    variables = sorted({v for _, terms in axes for f in terms for v in variables_in(f)})
    return Space([title for title, _ in axes], matrix, variables)


class NoOutline(mx.InputError):
    """The polytope cannot be outlined, though paths in it can be solved."""


def entropy_projection(space: Space, entropy: mx.Entropy) -> Projection:
    return project(entropy.maximize, space.axes)


def polytope_projection(space: Space, model: mx.Model, exact: bool) -> Projection:
    """Of the marginal polytope, or else the local one.

    Forbidden states aside, only the axes' features matter to the first, and their variables to
    the second. The weights never do, so a drag finds the answer ready.
    """
    if not exact and len(model.allowed) > MOST_RULES_OUTLINED:
        raise NoOutline("This model has too many hard rules to outline its relaxed polytope.")
    domains = possible_states(model) if model.allowed else [(True,) * k for k in model.sizes]
    large = not exact and model.size > _MOST_FEATURES_PROJECTED_WHOLE
    part = [*filter(set(space.variables).issuperset, model.scopes)]
    ruled = model.allowed and (not large or _is_constrained(model, space.variables, domains))
    if large and (
        sum(feature_counts(model.shape(scope))[-1] for scope in part) > _MOST_FEATURES_ON_AXES
        or (ruled and model.size > _MOST_FEATURES_OUTLINED)
    ):
        raise NoOutline("This model's tables are too large to outline its relaxed polytope.")
    if ruled:
        return entropy_projection(
            space, (mx.exact_entropy if exact else mx.edgewise_entropy)(model)
        )
    if exact:
        part = [variables_in(model.features[c]) for c in np.flatnonzero(space.axes.any(axis=0))]
    whole = _Graph(tuple(domains), tuple(model.hyperedges), model)
    return _part_projection(whole, tuple(part), space.axes.tobytes(), exact)


@dataclass(frozen=True)
class _Graph:
    """A model, equal to any other with the same features and possible states."""

    domains: tuple[Domain, ...]
    scopes: tuple[Scope, ...]
    model: mx.Model = field(compare=False)


def _is_constrained(model: mx.Model, variables: list[int], domains: list[Domain]) -> bool:
    """Whether a rule on any of these variables forbids more than their impossible states."""
    for scope, allowed in model.allowed.items():
        if set(scope) & set(variables):
            rows = zip(scope, digits(model.shape(scope)), strict=True)
            if not allowed[np.all([np.take(domains[v], x) for v, x in rows], axis=0)].all():
                return True
    return False


@lru_cache(maxsize=8)
def _part_projection(
    whole: _Graph, kept: tuple[Scope, ...], axes: bytes, exact: bool
) -> Projection:
    """Setting every other variable to 0 turns a vertex of the part into one of the whole."""
    model, domains = whole.model, whole.domains
    small = mx.Model.from_factors({s: np.zeros([len(domains[v]) for v in s]) for s in kept})
    own = enumerate(domains[v] for v in small.variables)
    small = small.restricted({(i,): np.array(domain) for i, domain in own if not all(domain)})
    part = mx.exact_entropy(small) if exact else mx.edgewise_entropy(small)
    columns = [model.column(feature) for feature in small.features]

    def maximize(directions: Floats) -> Floats:
        found = np.zeros_like(directions)
        found[:, columns] = part.maximize(directions[:, columns])
        if part.exact:  # An assignment, which also fixes the features that the part lacks.
            return model.vertex(model.marginals(found).argmax(axis=-1))
        return found

    return project(maximize, np.frombuffer(axes).reshape(-1, model.size))


def objective(space: Space, model: mx.Model, end: Floats | None = None) -> tuple[Floats, bool]:
    """θ in the space's coordinates, and whether they determine θ·η or only part of it.

    Variables outside the space are held at their marginals in `end`, or else at 0.
    """
    theta, inside = model.theta.copy(), set(space.variables)
    for column in np.flatnonzero(model.incidence @ np.isin(model.indicators[0], space.variables)):
        feature, weight = model.features[column], model.theta[column]
        part = tuple(term for term in feature if variable_of(term) in inside)
        if end is not None and 0 < len(part) < len(feature):
            held = [model.column((term,)) for term in feature if term not in part]
            theta[model.column(part)] += weight * end[held].prod()
    direction = np.linalg.lstsq(space.axes.T, theta)[0].astype(float)
    return direction, bool(np.allclose(direction @ space.axes, model.theta))
