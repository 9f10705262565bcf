"""A model's polytopes as traces, with each corner named for what it is."""

import math
from itertools import combinations, compress, pairwise, product

import networkx as nx
import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats, Integers
from maxent_core.geometry.projection import Projection
from maxent_core.graphical.states import digits, strides

from ..display import polytope
from ..display.palette import GREY, PAPER, RELAXED
from ..display.show import Paint
from ..display.specs import Trace
from ..scene.drawing import Drawing
from .drawn import as_variable, feature_label, shades_of
from .space import Space

MOST_LABELLED_VARIABLES = 4
_MOST_LABELLED_STATES = 1_000
_LONGEST_LABEL = 20


def polytope_traces(
    drawing: Drawing,
    model: mx.Model,
    space: Space,
    true: Projection | None,
    relaxed: Projection | None,
    as_sets: bool = False,
) -> list[Trace]:
    """The marginal polytope, inside a relaxed one with its fractional vertices."""
    traces = []
    extra = _beyond(relaxed, true) if relaxed else []
    if relaxed and extra:
        extra.sort(key=lambda corner: -relaxed.corners[corner, -1])
        sources = relaxed.sources[extra]
        texts = [_impossibility(drawing, model, space, source) for source in sources]
        texts = ["" if text in texts[:k] else text for k, text in enumerate(texts)]
        if sum(map(bool, texts)) <= 2:
            texts = [f"impossible: {text}" if text else "" for text in texts]
        paints = [_paint(drawing, model, space, source) for source in sources]
        opacity = 0.1 if len(space.titles) == 2 else 0
        traces += polytope.body(relaxed, RELAXED, "relaxed polytope", opacity, "relaxed polytope")
        traces += polytope.vertices(
            relaxed.corners[extra], texts, paints, RELAXED, "fractional corners"
        )
    if true:
        same = " (the relaxed one looks the same here)" if relaxed and not extra else ""
        paints = [_paint(drawing, model, space, source) for source in true.sources]
        if extra and len(space.titles) == 2:
            traces.append(polytope.face(true.corners.T, None, PAPER, 1, role="polytope"))
        traces += polytope.body(true, GREY, f"marginal polytope{same}", 0.2)
        names = _assignments(drawing, model, space, true, as_sets)
        traces += polytope.vertices(true.corners, names, paints)
    return traces


def _beyond(relaxed: Projection, true: Projection | None) -> list[int]:
    """The relaxed projection's corners that the true one lacks."""
    known = true.corners if true else np.empty((0, relaxed.corners.shape[1]))
    distances = abs(relaxed.corners[:, None] - known).max(axis=2).min(axis=1, initial=np.inf)
    return np.flatnonzero(distances > 1e-6).tolist()


def _assignments(
    drawing: Drawing, model: mx.Model, space: Space, true: Projection, as_sets: bool
) -> list[str]:
    """The values of the axes' variables, as in 101 or {a, c}. Several can share a corner."""
    shape = model.shape(tuple(space.variables))
    if len(shape) > MOST_LABELLED_VARIABLES or math.prod(shape) > _MOST_LABELLED_STATES:
        return [""] * len(true.corners)
    values = np.array(list(product(*map(range, shape))))
    states = np.zeros((len(values), len(model.variables)), np.intp)
    states[:, space.variables] = values
    allowed, certain = np.ones(len(values), bool), True
    for scope, table in model.allowed.items():
        if set(scope) <= set(space.variables):
            allowed &= table[states[:, scope] @ strides(model.shape(scope))]
        elif set(scope) & set(space.variables):
            certain = False  # Nodes off these axes may rule out more.
    values, images = values[allowed], space.of(np.array(list(map(model.vertex, states[allowed]))))
    names = [feature_label(drawing, [v]) for v in space.variables]
    labels = []
    for corner in true.corners:
        here = abs(images - corner).max(axis=1) < 1e-9
        spelt = [("," if max(shape) > 10 else "").join(map(str, state)) for state in values[here]]
        if as_sets and max(map(len, names)) <= 3:
            spelt = [f"{{{', '.join(compress(names, state))}}}" for state in values[here]]
            spelt = ["none" if text == "{}" else text for text in spelt]
        if len(spelt) <= (3 if certain else 1):
            labels.append(" or ".join(spelt))
        else:
            several = f"{spelt[0]} and {len(spelt) - 1} more" if certain else ""
            labels.append(_rule(names, values, here) or several)
    return labels


def _rule(names: list[str], values: Integers, here: Booleans) -> str:
    """What the rows `here` have in common, as in a ≠ b, if no other row has it too."""
    columns = list(zip(map(as_variable, names), values.T, strict=True))
    tests = [(name, x, state, state) for name, x in columns for state in np.unique(x)]
    tests += [(a, x, b, y) for (a, x), (b, y) in combinations(columns, 2)]
    clauses, left = [], np.ones(len(values), bool)
    known = [(f"{a} = {b}", x == y) for a, x, b, y in tests]
    for clause, holds in known + [(f"{a} ≠ {b}", x != y) for a, x, b, y in tests]:
        if holds[here].all() and not holds[left].all():
            clauses.append(clause)
            left &= holds
    rule = ", ".join(clauses)
    return rule if (left == here).all() and len(rule) <= _LONGEST_LABEL else ""


def _impossibility(drawing: Drawing, model: mx.Model, space: Space, source: Floats) -> str:
    """What a fractional vertex asks of a short cycle and no assignment can do: a ≠ b ≠ c ≠ a."""
    graph, seen = nx.Graph(), set(space.variables)
    for u, v in (pair for pair in model.columns if len(pair) == 2 and seen.issuperset(pair)):
        differ = model.table((u, v), source) @ np.not_equal(*digits(model.shape((u, v))))
        if abs(differ - round(differ)) < 1e-6:
            graph.add_edge(u, v, sign="≠" if round(differ) else "=")
    for cycle in sorted(nx.cycle_basis(graph), key=len):
        cycle = np.roll(cycle, -np.argmin(cycle)).tolist()
        cycle = min(cycle, cycle[:1] + cycle[:0:-1])
        signs = [graph.edges[side]["sign"] for side in pairwise([*cycle, cycle[0]])]
        names = [as_variable(feature_label(drawing, [v])) for v in cycle]
        chain = "".join(f"{name} {sign} " for name, sign in zip(names, signs, strict=True))
        changes, binary = signs.count("≠"), max(model.shape(cycle)) == 2
        if (changes % 2 if binary else changes == 1) and len(chain) <= _LONGEST_LABEL:
            return chain + names[0]
    return ""


def _paint(drawing: Drawing, model: mx.Model, space: Space, source: Floats) -> Paint:
    seen = model.incidence @ ~np.isin(model.indicators[0], space.variables) == 0
    shades = shades_of(drawing, model, np.where(seen, source, np.nan))
    return Paint(**shades, numbers=True, legend="A vertex at the corner pointed at.")
