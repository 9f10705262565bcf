"""Matrix scaling, and what it says about the permanent."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

import maxent_core as mx
from maxent_core.scaling.gurvits import PermanentBounds
from maxent_core.scaling.support import Obstacle

from ..common.display.motion import each
from ..common.display.show import Panel, Show
from ..common.display.text import counted, number
from ..common.display.view import View
from ..common.models.matrix import DrawnMatrix, drawing_of, matrix_of, parse_entries
from ..common.models.opening import options_of
from ..common.scene.drawing import File
from ..common.scene.scene import Action, Scene
from . import compute, export, text
from .figures import descent, heatmap, permanent
from .guide import guide
from .settings import ScalingScene
from .text import from_log
from .version_1 import FORMER_NAMES

_MOST_ROWS_FOR_LANDSCAPE = 30
_BY_SCALED = "Shaded by the scaled matrix."


def show(scene: ScalingScene) -> Show:
    matrix = matrix_of(scene.drawing)
    entries, (height, width) = matrix.entries, matrix.entries.shape
    if not height or height != width:
        return Show(notes=[text.not_square(height, width)])
    try:
        best = mx.scale_matrix(entries)
    except mx.NoMatchingError as error:
        return _unmatched(matrix, error.obstacle)
    bounds = mx.permanent_bounds(entries)
    exact = cache(lambda: compute.log_permanent_of(entries))  # At 20 rows it is most of the work.
    match scene.picture:
        case "descent":
            shown = _descent(matrix, best, scene.steps)
        case "sandwich":
            shown = _bounds(matrix, best, bounds, exact())
        case "proof":
            shown = _proof(matrix, best, scene.sparse)
        case "marginals":
            shown = _marginals(matrix, best)
    notes = [text.obstacle_note(best.obstacle, matrix.names)] if best.obstacle else []
    if scene.drawing.file:
        notes.append("There are too many entries to draw: the graph has only each row's largest.")
    if not best.converged:
        notes.append(f"The scaling {best.status.value}: the capacity is approximate.")
    facts = {"scaled": best.scaled, **shown.facts}
    return replace(
        shown,
        story=scene.picture,
        notes=[*notes, *shown.notes],
        offers={"prune": "Remove those entries"} if best.obstacle else {},
        facts=export.Later(lambda: export.matrix_facts(entries, bounds, exact()) | facts),
        table={
            **shown.table,
            **export.cells_table(matrix.names, entry=entries, scaled=best.scaled),
        },
        code=export.matrix_code(entries) + shown.code,
    )


def _unmatched(matrix: DrawnMatrix, obstacle: Obstacle) -> Show:
    entries = matrix.entries
    why = Panel("Why scaling must fail", message=text.why_scaling_fails(obstacle), tab="Why")
    return Show(
        panels={"matrix": heatmap.entries_panel(entries, matrix.names, obstacle), "count": why},
        areas=["matrix count"],
        columns=(3, 2),
        sentence=text.UNMATCHED,
        readouts={"capacity": "0", "permanent": "0"},
        notes=[text.obstacle_note(obstacle, matrix.names)],
        paint=matrix.paint([], "Marked: rows with too few columns.", obstacle),
        facts=export.matrix_facts(entries, mx.permanent_bounds(entries), -np.inf),
        table=export.cells_table(matrix.names, entry=entries),
        formula=text.HALL_FORMULA,
        code=export.matrix_code(entries) + export.UNMATCHED_CODE,
    )


def _descent(matrix: DrawnMatrix, best: mx.Scaling, most_steps: int) -> Show:
    runs = compute.runs_of(matrix.entries, most_steps)
    clocks = compute.clocks_of(runs)
    steps = len(clocks["Newton"])
    panels = {
        method.lower(): heatmap.run_panel(method, run, matrix.names, clocks[method])
        for method, run in runs.items()
    }
    panels["matrix"] = heatmap.entries_panel(matrix.entries, matrix.names, best.obstacle)
    panels["gaps"] = descent.gaps_panel(runs, best.log_capacity)
    if steps > 1 and len(best.scaled) <= _MOST_ROWS_FOR_LANDSCAPE:
        panels["landscape"] = descent.landscape_panel(runs, best)
    lower = "landscape " * 3 + "gaps " * 3 if "landscape" in panels else "gaps " * 6
    errors = {f"{method}'s error": each(row) for method, row in text.errors_of(runs).items()}
    iterates = map(runs["Sinkhorn"].matrix_at, clocks["Sinkhorn"])
    return Show(
        steps=steps,
        panels=panels,
        areas=["matrix matrix sinkhorn sinkhorn newton newton"] * 4 + [lower.strip()] * 5,
        columns=(1,) * 6,
        sentence=each(text.descent_sentences(runs)),
        readouts={**errors, "capacity": from_log(best.log_capacity, 6)},
        paint=matrix.paint(iterates, "Shaded by Sinkhorn's matrix.", best.obstacle),
        formula=text.DESCENT_FORMULA,
        facts=export.descent_facts(runs),
        table=export.descent_table(runs, steps),
        code=export.descent_code(most_steps),
    )


def _bounds(
    matrix: DrawnMatrix, best: mx.Scaling, bounds: PermanentBounds, exact: float | None
) -> Show:
    upper, lower = bounds.log_capacity, compute.log_lower_bounds(bounds)
    logs = {"capacity": upper, **({} if exact is None else {"permanent": exact}), **lower}
    most = compute.MOST_ROWS_FOR_PERMANENT
    too_large = f"Above {most} rows the permanent itself is not computed here."
    return Show(
        panels={
            "sandwich": permanent.bounds_panel(upper, exact, lower),
            "matrix": heatmap.entries_panel(matrix.entries, matrix.names, best.obstacle),
            "scaled": heatmap.scaled_panel(best, matrix.names),
        },
        areas=["matrix sandwich", "scaled sandwich"],
        columns=(2, 3),
        sentence=text.bounds_sentence(best, bounds, exact),
        readouts={name: from_log(log, 6) for name, log in logs.items()},
        notes=[too_large] if exact is None else [],
        paint=matrix.paint([best.scaled], _BY_SCALED, best.obstacle),
        formula=text.BOUNDS_FORMULA,
        table={"quantity": list(logs), "logarithm": list(logs.values())},
        code=export.bounds_code(logs),
    )


def _proof(matrix: DrawnMatrix, best: mx.Scaling, sparse: bool) -> Show:
    proof = compute.Proof(mx.gurvits_chain(matrix.entries), sparse)
    panels = {"terms": permanent.terms_panel(proof), "chain": permanent.chain_panel(proof)}
    areas = ["terms chain"]
    if len(matrix.entries) <= 3:  # Small enough to check the terms against.
        panels["matrix"] = heatmap.entries_panel(matrix.entries, matrix.names, best.obstacle)
        areas = ["terms chain"] * 5 + ["terms matrix"] * 3
    capacities = [from_log(log, 6) for log in proof.log_capacities]
    guarantees = [from_log(log, 6) for log in proof.log_guarantees]
    doubt = "A capacity did not converge: it is only an upper bound, so nothing here is proved."
    return Show(
        steps=len(proof.reached),
        start=2,
        panels=panels,
        areas=areas,
        columns=(1, 1),
        sentence=each(text.proof_sentences(proof)),
        readouts={
            "capacity of A": capacities[0],
            "capacity now": each(capacities, proof.reached),
            "proved at least": each(guarantees, proof.reached),
        },
        notes=[] if all(link.converged for link in proof.chain) else [doubt],
        paint=matrix.paint([best.scaled], _BY_SCALED, best.obstacle),
        formula=text.proof_formula(sparse),
        facts=export.proof_facts(proof),
        table=export.proof_table(proof),
        code=export.proof_code(sparse),
    )


def _marginals(matrix: DrawnMatrix, best: mx.Scaling) -> Show:
    entries, names = matrix.entries, matrix.names
    marginals = compute.matching_marginals(entries)
    largest = abs(marginals - best.scaled).max()
    return Show(
        panels={
            "marginals": heatmap.marginals_panel(marginals, names),
            "scaled": heatmap.scaled_panel(best, names),
            "difference": heatmap.difference_panel(marginals - best.scaled, names),
            "matrix": heatmap.entries_panel(entries, names, best.obstacle),
        },
        areas=["scaled marginals", "matrix difference"],
        columns=(1, 1),
        sentence=text.marginals_sentence(marginals, best.scaled, names),
        readouts={"largest difference": number(round(largest, 8), 3)},
        paint=matrix.paint([marginals], "Shaded by the matchings' marginals.", best.obstacle),
        formula=text.MARGINALS_FORMULA,
        facts={"marginals": marginals, "largest_difference": largest},
        table=export.cells_table(names, entry=entries, scaled=best.scaled, marginal=marginals),
        code=export.MARGINALS_CODE,
    )


def act(scene: ScalingScene, action: Action) -> Scene:
    entries = matrix_of(scene.drawing).entries
    obstacle = mx.scale_matrix(entries).obstacle
    if action.name != "prune" or not obstacle:
        return scene
    return scene.replace(drawing=drawing_of(entries * ~obstacle.vanishing, scene.drawing))


def load(scene: ScalingScene, files: Sequence[File]) -> tuple[Scene, str]:
    if len(files) > 1:
        raise mx.InputError("Open one matrix at a time.")
    entries = parse_entries(files[0].text, **options_of(files[0]))
    remark = f"Read {counted(len(entries), 'row')} and {counted(entries.shape[1], 'column')}."
    return scene.replace(drawing=drawing_of(entries, name=files[0].name)), remark


_OPENS = "A matrix as text, CSV or Excel"
VIEW = View(ScalingScene, show, load, _OPENS, act, guide=guide, former_names=FORMER_NAMES)
