"""Schedules racing along the one path: where they fall, and what a small gap costs them."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

import maxent_core as mx

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import PATH
from ..common.display.show import Panel, Show
from ..common.display.text import number
from ..common.models.drawn import model_of, shaded
from ..common.models.runs import unconverged, whole_path
from . import figures
from . import text as words
from .runs import Run, rank_of, ranked, run_of
from .settings import (
    SchedulesScene,
    backdrop_of,
    code_for,
    entries_of,
    entropy_of,
    inner_options,
    work_unit,
)

_CURVE_POINTS = 48
_CODE = """
lp_value = entropy.lp_value()
gaps, work = [], []
for arguments in schedules:
    schedule = mx.schedule(**arguments)
    if arguments["given"] == "beta":
        path = mx.proximal_path(model, entropy, schedule.betas, **inner)
    else:
        path = mx.regularized_path(model, entropy, schedule.alphas, **inner)
    gaps.append(abs(lp_value - path.values))
    work.append(path.work.cumsum())
    print(arguments["text"], "gap:", gaps[-1][-1], "work:", work[-1][-1], "limit:", schedule.limit)
"""


def show_race(scene: SchedulesScene) -> Show:
    model, entries = model_of(scene.drawing), entries_of(scene)
    total = sum(len(entry.schedule.alphas) for entry in entries)
    entropy = entropy_of(scene, model, total + _CURVE_POINTS)
    inner, best = inner_options(scene, model, total), entropy.lp_value()
    runs = [run_of(entry, model, entropy, inner, best, scene.gap) for entry in entries]
    clock = np.arange(max(len(run.gaps) for run in runs))
    lanes = [
        figures.Lane(
            run.entry.label, colour, 3.6 - 1.6 * k / len(runs), np.minimum(clock, len(run.gaps) - 1)
        )
        for k, (run, colour) in enumerate(zip(runs, figures.COLOURS, strict=False))
    ]
    first, at = runs[0], lanes[0].at
    betas = first.entry.schedule.betas
    pictures = _along_the_path if scene.view == "race" else _against_work
    return replace(
        pictures(scene, model, runs, lanes),
        steps=len(clock),
        readouts={
            "first schedule": first.entry.label,
            "α": each(list(map(number, first.alphas)), at),
            "β": "no twin" if betas is None else each(["–", *map(number, betas)], at),
            "gap": each([number(gap, 3) for gap in first.gaps], at),
            f"{work_unit(scene)}s": each([f"{work:,}" for work in first.work], at),
            "LP value": number(best, 6),
        },
        notes=words.schedule_notes(entries)
        + unconverged({f"“{run.entry.label}”": run.path for run in runs}),
        paint=shaded(scene.drawing, model, first.moments, "Blue: the first schedule's η.", at),
        formula=r"\frac1{\alpha_k} = \frac1{\beta_1} + \dots + \frac1{\beta_k}",
        key="α temperature · β proximal weight · the gap is the distance from θ·η to the LP value. "
        r"α goes to 0 only if $\sum 1/\beta_k = \infty$.",
        facts=_facts(runs, best),
        table=_table(runs),
        code=code_for(scene, _CODE, schedules=[entry.arguments for entry in entries], inner=inner),
    )


def _facts(runs: list[Run], lp_value: float) -> dict[str, Any]:
    return {
        "schedules": [run.entry.label for run in runs],
        "alphas": runs[0].alphas,
        "end": runs[0].moments[-1],
        "lp_value": lp_value,
        "stalls": [run.entry.schedule.stalls for run in runs],
        "stalls_at": [run.entry.stall for run in runs],
        "has_twin": [run.entry.schedule.betas is not None for run in runs],
        "last_gaps": [run.gaps[-1] for run in runs],
        "work_to_gap": [None if run.arrival is None else run.cost for run in runs],
        "ranks": [rank_of(run, runs) for run in runs],
        "ranking": [run.entry.label for run in ranked(runs)],
    }


def _along_the_path(
    scene: SchedulesScene, model: mx.Model, runs: list[Run], lanes: list[figures.Lane]
) -> Show:
    stalls = [run.entry.stall for run in runs if run.entry.stall]
    alphas = np.unique([*whole_path(model, _CURVE_POINTS), *stalls])[::-1]
    curve = mx.regularized_path(model, runs[0].path.entropy, alphas)
    scenery, moments = backdrop_of(scene, model, curve), np.vstack([curve.start, curve.moments])
    points = scenery.space.of(moments)
    data = [charts.line(points.T, PATH, "path η(α)")]
    for place, (run, lane) in enumerate(zip(runs, lanes, strict=True)):
        iterates = scenery.space.of(run.moments).round(5)
        data.append(charts.rings(charts.so_far(iterates, lane.at), lane.colour, size=7))
        data.append(
            charts.rings(charts.current(iterates, lane.at), lane.colour, size=13 + 4 * place)
        )
    if stalls:
        ends = scenery.space.of(curve.moments[np.isin(alphas, stalls)])
        data.append(figures.stall_marks(ends.T, "a stall"))
    track = figures.Track.along(alphas, moments)
    betas = [run.entry.schedule.betas for run in runs]
    return Show(
        panels={
            "path": scenery.panel("One path", data, points),
            "alpha": figures.sequences_panel(
                "As temperatures α", lanes, [r.path.alphas for r in runs]
            ),
            "beta": figures.sequences_panel("As proximal weights β", lanes, betas),
            "lanes": figures.lanes_panel(
                track, lanes, [run.alphas for run in runs], [run.entry.stall for run in runs]
            ),
        },
        areas=["path alpha beta", "path lanes lanes"],
        columns=(4, 3, 3),
        sentence=each([words.standing(runs, track, step) for step in range(len(lanes[0].at))]),
    )


def _against_work(
    scene: SchedulesScene, model: mx.Model, runs: list[Run], lanes: list[figures.Lane]
) -> Show:
    unit, goal = work_unit(scene), number(scene.gap)
    gaps = [np.maximum(run.gaps, scene.gap / 1e9) for run in runs]
    steps, work = [np.arange(len(run.gaps)) for run in runs], [run.work for run in runs]
    return Show(
        panels={
            "steps": figures.gaps_panel(
                "Gap against steps", "step k", lanes, steps, gaps, scene.gap
            ),
            "work": figures.gaps_panel(
                "Gap against inner work", f"{unit}s so far", lanes, work, gaps, scene.gap
            ),
            "ranking": Panel("Ranked by work", rows=words.ranking_rows(runs, goal, unit)),
        },
        areas=["steps work"] * (15 - len(runs)) + ["ranking ranking"] * max(4, 2 + len(runs)),
        columns=(1, 1),
        sentence=each([words.arrivals(runs, step, goal, unit) for step in range(len(lanes[0].at))]),
    )


def _table(runs: list[Run]) -> dict[str, list[Any]]:
    table: dict[str, list[Any]] = defaultdict(list)
    for run in runs:
        betas, count = run.entry.schedule.betas, len(run.gaps)
        table["schedule"] += [run.entry.name] * count
        table["step"] += range(count)
        table["alpha"] += run.alphas.tolist()
        table["beta"] += [None] * count if betas is None else [None, *betas]
        table["gap"] += run.gaps.tolist()
        table["work"] += run.work.tolist()
    return table
