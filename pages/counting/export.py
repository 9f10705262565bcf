"""What leaves the page: the facts that lessons quote, the CSV file, and Python."""

import math
from typing import Any

import numpy as np

from maxent_core.arrays import Floats

from ..common.families.drawn import Drawn
from ..common.models.graphs import assignment
from .climb import Climb


def facts(climb: Climb) -> dict[str, Any]:
    count, members = climb.fit, math.exp(climb.peak)
    return {
        "lower": count.lower,
        "upper": count.upper,
        "log_count": climb.peak,
        "count": round(members) if climb.peak < 27 else members,
        "peak": climb.family.polytope.centre,
        "cuts": count.iterations,
        "facet_cuts": count.iterations + 1 - count.solver_calls,
        "solver_calls": count.solver_calls,
        "interior": count.interior,
    }


def table(drawn: Drawn, climb: Climb) -> dict[str, Any]:
    steps = climb.fit.steps
    return {
        "step": [step.index for step in steps],
        "kind": ["entropy" if step.feasible else "facet" for step in steps],
        "entropy": [step.value if step.feasible else None for step in steps],
        "lower": [step.lower for step in steps],
        "upper": [step.upper for step in steps],
    } | drawn.by_element("theta", np.array([step.marginals for step in steps]))


def code(drawn: Drawn, digits: int, start: Floats, max_steps: int) -> str:
    return f"""{drawn.code}
{assignment("start", start.tolist())}

count = mx.count_by_optimization(family, 1e-{digits}, start=start, max_steps={max_steps})
print("The run", count.status.value, "after", count.iterations, "cuts.")
print("bounds on ln|M|:", count.lower, count.upper)
"""
