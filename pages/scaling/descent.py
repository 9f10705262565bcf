"""Sinkhorn's steps and Newton's, side by side on one clock."""

import maxent_core as mx

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.text import counted, number
from ..common.models.matrix import DrawnMatrix
from . import figures
from .figures import from_log
from .heatmap import entries_panel, shares_panel

_MOST_ROWS_FOR_LANDSCAPE = 30


def descent(matrix: DrawnMatrix, best: mx.Scaling, most_steps: int) -> Show:
    runs = {
        method: mx.scale_matrix(matrix.entries, method.lower(), max_steps=most_steps)
        for method in figures.METHOD_COLOURS
    }
    steps, size = max(len(run.steps) for run in runs.values()), len(best.scaled)
    clocks = {method: figures.clock(run, steps) for method, run in runs.items()}
    panels = {"matrix": entries_panel(matrix.entries, matrix.names, best.obstacle)}
    for method, run in runs.items():
        panels[method.lower()] = shares_panel(
            method,
            map(run.matrix_at, range(len(run.steps))),
            matrix.names,
            figures.METHOD_COLOURS[method],
            clocks[method],
        )
    panels["gaps"] = figures.gaps_panel(runs, best.log_capacity, steps)
    if steps > 1 and size <= _MOST_ROWS_FOR_LANDSCAPE:
        panels["landscape"] = figures.landscape_panel(runs, best, steps)
    errors = {m: [number(run.steps[k].error, 2) for k in clocks[m]] for m, run in runs.items()}
    slow = runs["Sinkhorn"]
    lower = "landscape" if "landscape" in panels else "gaps"
    return Show(
        steps=steps,
        panels=panels,
        areas=["matrix matrix sinkhorn sinkhorn newton newton"] * 4
        + [f"{lower} {lower} {lower} gaps gaps gaps"] * 5,
        columns=(1,) * 6,
        sentence=each(_sentences(runs, best, errors)),
        readouts={
            "capacity": from_log(best.log_capacity, 6),
            **{f"{method}'s error": each(errors[method]) for method in runs},
        },
        paint=matrix.paint(
            map(slow.matrix_at, clocks["Sinkhorn"]), "Shaded by Sinkhorn's matrix.", best.obstacle
        ),
        formula=r"f(y) = \sum\nolimits_i \ln \sum\nolimits_j a_{ij} e^{y_j} - \sum\nolimits_j y_j",
        key=r"Column *j* is scaled by $e^{y_j}$ · Σ column sums · "
        r"$\operatorname{cap} A = e^{\inf f}$ · "
        "the max-entropy dual for one choice in each row",
        facts={
            f"{method.lower()}_{name}": value
            for method, run in runs.items()
            for name, value in (("steps", len(run.steps) - 1), ("error", run.error))
        },
        table={"step": range(steps)}
        | {
            f"{method.lower()}_{name}": [getattr(step, name) for step in run.steps]
            for method, run in runs.items()
            for name in ("value", "error")
        },
        code=_code(most_steps),
    )


def _code(most_steps: int) -> str:
    return f"""scaling = mx.scale_matrix(matrix)
sinkhorn = mx.scale_matrix(matrix, "sinkhorn", max_steps={most_steps})
newton = mx.scale_matrix(matrix, "newton", max_steps={most_steps})

print("scaled matrix:", scaling.scaled, sep="\\n")
print("capacity:", from_log(scaling.log_capacity))
print("Sinkhorn's error:", sinkhorn.error, "Newton's error:", newton.error)
"""


def _sentences(
    runs: dict[str, mx.Scaling], best: mx.Scaling, errors: dict[str, list[str]]
) -> list[str]:
    if len(errors["Newton"]) == 1:
        return [
            "Once each row is divided by its sum, every column sums to 1 as well, to within "
            "10⁻¹⁰, so neither method has a step to take."
        ]
    sentences = [
        f"Each step rescales the columns, then divides each row by its sum. At step {k} the worst "
        f"column sum is {slow} from 1 by Sinkhorn's rule, and {fast} by Newton's."
        for k, (slow, fast) in enumerate(zip(*errors.values(), strict=True))
    ]
    sentences[0] = (
        "Both methods start from A with each row divided by its sum. The column sums, less 1, are "
        f"the gradient of f, and the worst is {errors['Newton'][0]} off."
    )
    infimum = number(best.log_capacity)
    if not best.converged:
        infimum = f"(at most {infimum})"
    sentences[-1] = (
        f"Newton {_outcome(runs['Newton'])}. Sinkhorn {_outcome(runs['Sinkhorn'])}. Both descend "
        f"the same f, whose infimum {infimum} is the logarithm of the capacity."
    )
    return sentences


def _outcome(run: mx.Scaling) -> str:
    steps = counted(len(run.steps) - 1, "step")
    if run.converged:
        return f"converged in {steps}"
    return f"has not converged: a column is {number(run.error, 2)} off after {steps}"
