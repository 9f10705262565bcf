"""A model's polytopes as traces, with each corner named for what it is."""

from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.geometry.projection import Projection

from ..display import polytope
from ..display.palette import GREY, PAPER, RELAXED
from ..display.show import Paint
from ..display.specs import Trace
from ..scene.drawing import Drawing
from .drawn import drawn_columns, feature_label
from .space import Space

MOST_LABELLED_VARIABLES = 4
_LONGEST_LABEL = 20


def polytope_traces(
    drawing: Drawing,
    model: mx.Model,
    space: Space,
    true: Projection | None,
    relaxed: Projection | None,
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
        traces += polytope.vertices(true.corners, _assignments(drawing, model, space, true), paints)
    return traces


def _beyond(relaxed: Projection, true: Projection | None) -> list[int]:
    """The relaxed projection's corners that the true one lacks."""
    known = true.corners if true else np.empty((0, relaxed.corners.shape[1]))
    distances = abs(relaxed.corners[:, None] - known).max(axis=2).min(axis=1, initial=np.inf)
    return np.flatnonzero(distances > 1e-6).tolist()


def _assignments(drawing: Drawing, model: mx.Model, space: Space, true: Projection) -> list[str]:
    """The values of the axes' variables, as in 101. A projection can put several on a corner."""
    if len(space.variables) > MOST_LABELLED_VARIABLES:
        return [""] * len(true.corners)
    values = np.array(list(product((0, 1), repeat=len(space.variables))))
    states = np.zeros((len(values), len(model.variables)), np.intp)
    states[:, space.variables] = values
    images = space.of(np.array([model.vertex(state) for state in states]))
    names = [feature_label(drawing, [v]) for v in space.variables]
    labels = []
    for corner in true.corners:
        here = values[abs(images - corner).max(axis=1) < 1e-9]
        spelt = ["".join(map(str, state)) for state in here]
        if len(here) > 1 and model.forbidden:  # Some of them may be ruled out.
            labels.append("")
        elif len(here) <= 3:
            labels.append(" or ".join(spelt))
        else:
            labels.append(_rule(names, here) or f"{spelt[0]} and {len(here) - 1} more")
    return labels


def _rule(names: list[str], states: Integers) -> str:
    """What these states have in common, as in a ≠ b, if no other state has it too."""
    clauses, free = [], set(range(len(names)))
    for v in sorted(free):
        if not np.ptp(states[:, v]):
            clauses.append(f"{names[v]} = {states[0, v]}")
            free.remove(v)
    for u, v in combinations(sorted(free), 2):
        if {u, v} <= free and not np.ptp(differ := states[:, u] ^ states[:, v]):
            clauses.append(f"{names[u]} {'≠' if differ[0] else '='} {names[v]}")
            free.remove(v)
    rule = ", ".join(clauses)
    return rule if len(states) == 2 ** len(free) and len(rule) <= _LONGEST_LABEL else ""


def _impossibility(drawing: Drawing, model: mx.Model, space: Space, source: Floats) -> str:
    """What a fractional vertex asks of a short cycle and no assignment can do: a ≠ b ≠ c ≠ a."""
    graph, seen = nx.Graph(), set(space.variables)
    for u, v in (pair for pair in model.columns if len(pair) == 2 and seen.issuperset(pair)):
        differ = source[u] + source[v] - 2 * source[model.columns[u, v]]
        if abs(differ - round(differ)) < 1e-6:
            graph.add_edge(u, v, sign="≠" if round(differ) else "=")
    for cycle in sorted(nx.cycle_basis(graph), key=len):
        cycle = np.roll(cycle, -np.argmin(cycle)).tolist()
        cycle = min(cycle, cycle[:1] + cycle[:0:-1])
        signs = [graph.edges[side]["sign"] for side in pairwise([*cycle, cycle[0]])]
        names = [feature_label(drawing, [v]) for v in cycle]
        chain = "".join(f"{name} {sign} " for name, sign in zip(names, signs, strict=True))
        if signs.count("≠") % 2 and len(chain) <= _LONGEST_LABEL:
            return chain + names[0]
    return ""


def _paint(drawing: Drawing, model: mx.Model, space: Space, source: Floats) -> Paint:
    seen = np.array([set(space.variables).issuperset(feature) for feature in model.features])
    nodes, edges = (np.where(seen, source, np.nan)[c] for c in drawn_columns(drawing, model))
    return Paint(
        nodes=nodes, edges=edges, numbers=True, legend="A vertex at the corner pointed at."
    )
