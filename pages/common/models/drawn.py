"""What Johnson's pages share: a drawing as a model, as Python, and shaded by marginals."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.errors import check_limit
from maxent_core.graphical.structure import Feature, variable_of

from ..display.motion import each
from ..display.show import Paint
from ..scene.drawing import EMPTY, Drawing, joined
from ..scene.tables import factors_of
from .graphs import assignment

MAX_WEIGHT = 1e9

_MOST_SHADES = 25_000


def model_of(drawing: Drawing) -> mx.Model:
    """Variable i is the drawing's node i."""
    if drawing.file:
        return _parsed(drawing.file.text, drawing.file.extra)
    if not drawing.nodes:
        raise mx.InputError(EMPTY)
    factors = factors_of(drawing)
    entries = np.concatenate([table.ravel() for table in factors.values()])
    largest = float(abs(entries[entries > -np.inf]).max(initial=0))
    check_limit("Size of a weight", largest, MAX_WEIGHT, "Divide every weight by the same number.")
    return mx.Model.from_factors(factors, names=drawing.names).given(_evidence(drawing))


@lru_cache(maxsize=1)  # Opening a file, its hints and its Show all ask for the model.
def _parsed(text: str, evidence: str) -> mx.Model:
    return mx.parse_uai(text, evidence or None)


def _evidence(drawing: Drawing) -> dict[int, int]:
    return {i: node.fixed for i, node in enumerate(drawing.nodes) if node.fixed is not None}


def has_many_states(model: mx.Model) -> bool:
    """Whether its nodes are shown as coloured shares, where one shade would not do."""
    return max(model.sizes) > 2


def model_code(drawing: Drawing) -> str:
    """Python that imports `mx` and makes `model`."""
    lines = ["import maxent_core as mx", ""]
    if drawing.file:
        lines += [assignment("text", drawing.file.text), assignment("evidence", drawing.file.extra)]
        return "\n".join([*lines, "model = mx.parse_uai(text, evidence or None)"])
    lines.append(assignment("names", drawing.names))
    if drawing.is_plain:
        model = model_of(drawing)
        lines += [
            assignment("theta", dict(zip(model.features, model.theta.tolist(), strict=True))),
            f"model = mx.Model(theta, constant={model.constant!r}, names=names)",
        ]
        return "\n".join(lines)
    tables = {scope: (table + 0.0).tolist() for scope, table in factors_of(drawing).items()}
    lines += [
        'inf = float("inf")  # A score of -inf forbids.',
        assignment("factors", tables),
        assignment("fixed", _evidence(drawing)),
        "model = mx.Model.from_factors(factors, names=names).given(fixed)",
    ]
    return "\n".join(lines)


def variables_in(feature: Feature) -> tuple[int, ...]:
    return tuple(map(variable_of, feature))


def state_in(term: Any) -> int:
    """The state that one entry of a feature asks for."""
    return term.state if isinstance(term, mx.Indicator) else 1


def feature_label(drawing: Drawing, feature: Sequence[Any]) -> str:
    """Such as "ab" for variables or a binary feature, and "a=2,b=1" if states must be told."""
    names = [drawing.nodes[v].name if drawing.nodes else str(v) for v in map(variable_of, feature)]
    if not any(isinstance(term, mx.Indicator) for term in feature):
        return joined(names)
    terms = zip(map(as_variable, names), map(state_in, feature), strict=True)
    return ",".join(f"{name}={state}" for name, state in terms)


def as_variable(name: str) -> str:
    """A node's name for an equation. Node 1 in state 0 must not read as "1 = 0"."""
    return f"x{name}" if name.isdigit() else name


def cycle_label(drawing: Drawing, cycle: Feature) -> str:
    """From its first node, toward the earlier of that node's neighbours."""
    walk = variables_in(cycle)
    nodes = np.roll(walk, -np.argmin(walk)).tolist()
    label = "–".join(feature_label(drawing, [v]) for v in min(nodes, nodes[:1] + nodes[:0:-1]))
    return f"the cycle {label}" if len(label) <= 20 else f"a cycle of {len(set(nodes))} nodes"


def drawn_columns(drawing: Drawing, model: mx.Model) -> tuple[list[int], list[int]]:
    """In a binary model, the feature of each drawn node, and of each drawn edge."""
    nodes = [model.columns[v,] for v in range(len(drawing.nodes))]
    return nodes, [model.columns[tuple(sorted(edge.nodes))] for edge in drawing.edges]


def shades_of(drawing: Drawing, model: mx.Model, moments: Floats) -> dict[str, Any]:
    """The fields of a Paint that show these moments, or each row of them."""
    if has_many_states(model):
        return {"shares": model.marginals(moments)[..., : len(drawing.nodes), :].round(4)}
    nodes, edges = (moments[..., columns].round(4) for columns in drawn_columns(drawing, model))
    return {"nodes": nodes, "edges": edges}


def shaded(
    drawing: Drawing, model: mx.Model, moments: Floats, legend: str, at: Integers | None = None
) -> Paint:
    """The drawing shaded by row `at[step]` of `moments`; if they are many, by every few rows.

    `legend` says what the colours show.
    """
    stride, steps = 1 + moments.size // _MOST_SHADES, np.arange(len(moments))
    rows = np.union1d(steps[::stride], steps[-1])
    latest = np.searchsorted(rows, steps if at is None else at, side="right") - 1
    fields: dict[str, Any] = {
        name: each(values, latest)
        for name, values in shades_of(drawing, model, moments[rows]).items()
    }
    legend = f"{'Slices' if has_many_states(model) else 'Blue'}: {legend}"
    if stride > 1:
        legend += f" Shaded every {stride} steps."
    return Paint(**fields, numbers=True, legend=legend)


def cycle_marks(drawing: Drawing, cycle: Feature) -> list[int]:
    """The drawn edges that a cycle runs along."""
    walk = variables_in(cycle)
    sides = {frozenset(pair) for pair in zip(walk, walk[1:] + walk[:1], strict=True)}
    return [
        i
        for i, edge in enumerate(drawing.edges)
        if any(frozenset(pair) in sides for pair in combinations(edge.nodes, 2))
    ]
