"""What leaves the view of bounds on ln Z: facts for lessons, the table, and Python."""

from typing import Any

import numpy as np

from maxent_core.arrays import Booleans, Floats

from ...common.models.drawn import feature_label, model_code
from ...common.models.graphs import assignment
from ..settings import RelaxationsScene
from .compute import SETTLED, SWEEPS, Estimates

_NAMES = {"mean field": "lower", "exact": "log_z", "trees": "upper", "propagation": "bethe"}
_BOUNDS = """
bounds = mx.log_partition_bounds(model, alphas)
for alpha, lower, upper in zip(alphas, bounds.lower, bounds.upper):
    print(f"alpha = {alpha}: {lower:.6g} <= ln Z <= {upper:.6g}")
"""
_EXACT = """exact = mx.regularized_path(model, mx.exact_entropy(model), alphas)
print("true ln Z:", exact.objectives / exact.alphas)
"""
_PROPAGATION = """propagation = mx.belief_propagation(model, alphas, **options)
for alpha, value, status in zip(alphas, propagation.objectives, propagation.statuses):
    print(f"alpha = {alpha}: Bethe's guess is {value / alpha:.6g}, and the run {status.value}")
"""


def facts(it: Estimates) -> dict[str, Any]:
    def hottest(where: Booleans) -> float | None:
        return float(it.alphas[where][0]) if where.any() else None

    return {
        "alphas": it.alphas,
        **{_NAMES[name]: _cells(column) for name, column in it.values.items()},
        "marginals": {name.replace(" ", "_"): rows for name, rows in it.moments.items()},
        "symmetry_breaks_by": hottest(it.broken_symmetry),
        "leaves_by": hottest(it.outside),
        "unsettled_by": hottest(it.unsettled),
    }


def _cells(column: Floats) -> list[float | None]:
    return [None if np.isnan(value) else value for value in column.tolist()]


def table(scene: RelaxationsScene, it: Estimates) -> dict[str, Any]:
    columns: dict[str, Any] = {"alpha": it.alphas}
    columns |= {f"{name} ln Z": _cells(column) for name, column in it.values.items()}
    if it.propagation:
        columns["propagation settled"] = (~it.unsettled).tolist()
    labels = [feature_label(scene.drawing, feature) for feature in it.model.features]
    for name, moments in it.moments.items():
        columns |= {f"{name} eta({a})": b for a, b in zip(labels, moments.T, strict=True)}
    return columns


def code(scene: RelaxationsScene, it: Estimates) -> str:
    parts = [model_code(scene.drawing), assignment("alphas", it.alphas.tolist()), _BOUNDS]
    if it.exact:
        parts.append(_EXACT)
    if it.propagation:
        options = {"damping": scene.damping, "max_steps": SWEEPS, "tol": SETTLED}
        parts += [assignment("options", options), _PROPAGATION]
    return "\n".join(parts)
