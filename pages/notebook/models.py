"""A user's model as the pages take one: with variable i as the drawing's node i."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
from msgspec.structs import replace

import maxent_core as mx

from ..common.models.drawn import model_of
from ..common.scene.drawing import MAX_EDGES, MAX_NODES, Drawing, Edge, File, Node
from ..common.scene.tables import edge_scoring, node_scoring
from .subject import Options, node_names

_PICTURE_ONLY = File("model", "")


def numbered(model: mx.Model) -> mx.Model:
    """The same features and weights, on the variables 0, 1, 2, …"""
    tables = {model.scope(variables): table for variables, table in model.factors().items()}
    renamed = mx.Model.from_factors(tables, names=list(map(model.name, model.variables)))
    return renamed.with_theta(model.theta, model.constant)


def drawing_of(model: mx.Model, options: Options) -> Drawing:
    """The simplest drawing that is this model. Failing that, one with a `file` only pictures it."""
    pairs = sorted({pair for scope in model.hyperedges for pair in combinations(scope, 2)})
    if len(model.variables) > MAX_NODES:
        return Drawing(file=_PICTURE_ONLY)
    pairs = pairs if len(pairs) <= MAX_EDGES else []
    names = node_names(list(map(model.name, model.variables)))
    places = options.places(model.variables, pairs)
    nodes = [Node(name, x, y, 0.0) for name, (x, y) in zip(names, places, strict=True)]
    with suppress(mx.InputError):
        for drawing in _candidates(numbered(model), nodes):
            if _is_drawn(model, model_of(drawing)):
                return drawing
    return Drawing(tuple(nodes), tuple(map(Edge, pairs)), file=_PICTURE_ONLY)


def _candidates(model: mx.Model, nodes: list[Node]) -> Iterator[Drawing]:
    if min(model.states.values()) < 2:  # A drawing's nodes have two states or more.
        return
    if max(model.sizes) == 2 and not model.allowed:
        weights = dict(zip(model.features, model.theta.tolist(), strict=True))
        singles = np.array([weights.pop((v,)) for v in model.variables])
        if max(map(len, weights), default=0) == 2:
            fields = singles / 2
            for pair, weight in weights.items():
                fields[list(pair)] += weight / 4
            cuts = tuple(Edge(pair, -weight / 2) for pair, weight in weights.items())
            yield Drawing(tuple(nodes), cuts, "maxcut")
            couplings = tuple(Edge(pair, weight / 4) for pair, weight in weights.items())
            yield Drawing(_weighted(nodes, fields), couplings, "ising")
        whole = set(model.hyperedges)
        edges = tuple(Edge(ends, w) for ends, w in weights.items() if w or ends in whole)
        yield Drawing(_weighted(nodes, singles), edges)
    tables = model.factors()
    tables[0,] = tables[0,] + model.constant
    scored = tuple(node_scoring(node, tables[v,], "weights") for v, node in enumerate(nodes))
    yield Drawing(scored, tuple(edge_scoring(e, t, "weights") for e, t in tables.items() if e[1:]))


def _weighted(nodes: list[Node], weights: np.ndarray) -> tuple[Node, ...]:
    """Without the last digit's rounding, which would lengthen a link."""
    pairs = zip(nodes, weights.tolist(), strict=True)
    return tuple(replace(node, weight=float(f"{weight:.14g}")) for node, weight in pairs)


def _is_drawn(model: mx.Model, drawn: mx.Model) -> bool:
    if (model.sizes, model.scopes) != (drawn.sizes, drawn.scopes):
        return False
    if model.allowed:  # A drawing has no weight on a forbidden entry, where none counts.
        bare = mx.Model.from_factors(model.factors())
        model = bare.with_theta(bare.theta, bare.constant + model.constant)
    given, found = (np.append(one.theta, one.constant) for one in (model, drawn))
    return np.allclose(given, found, rtol=0, atol=1e-12 * abs(given).max())


def openable(drawing: Drawing, model: mx.Model) -> Drawing:
    """The drawing for the app. A model that it only pictures goes with it as a UAI file."""
    if not drawing.file:
        return drawing
    return replace(drawing, file=File("model.uai", mx.format_uai(numbered(model))))


def numbering_notes(drawing: Drawing, model: mx.Model) -> list[str]:
    if drawing.nodes or model.variables == list(range(len(model.variables))):
        return []
    return ["The model is too large to draw. Variables go by their places in model.variables."]


def moments_in(mine: Any, model: mx.Model) -> Any:
    """Only the moments, if `mine` is a path, a trace, or a frame with their columns."""
    if isinstance(mine, mx.EntropyPath | mx.Trace):
        mine = mine.to_frame()
    headings = model.headings()
    return mine[headings].to_numpy() if set(headings) <= set(getattr(mine, "columns", ())) else mine
