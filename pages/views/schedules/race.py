"""Schedules racing along the one path: where they fall, and what a small gap costs them."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from pages.figures import charts
from pages.figures import schedules as figures
from pages.figures.motion import each
from pages.figures.palette import PATH
from pages.figures.show import Panel, Show
from pages.figures.text import counted, number
from pages.views.models import model_of, shaded
from pages.views.models.runs import unconverged, whole_path

from .scene import (
    Entry,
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


@dataclass(frozen=True)
class Run:
    """One schedule's path. Its arrays begin with the start, as step 0; `work` is cumulative."""

    entry: Entry
    path: mx.EntropyPath
    alphas: Floats
    moments: Floats
    gaps: Floats
    work: Integers
    arrival: int | None  # The step from which the gap stays within the one asked for.

    @property
    def stall(self) -> float | None:
        """The α that it never gets below."""
        schedule = self.entry.schedule
        return min(schedule.limit or math.inf, self.alphas.min()) if schedule.stalls else None

    @property
    def cost(self) -> tuple[float, float]:
        if self.arrival is None:
            return math.inf, self.gaps[-1]
        return int(self.work[self.arrival]), self.arrival


def show_race(scene: SchedulesScene) -> Show:
    model, entries = model_of(scene.drawing), entries_of(scene)
    total = sum(len(entry.schedule.alphas) for entry in entries)
    entropy = entropy_of(scene, model, total + _CURVE_POINTS)
    inner, best = inner_options(scene, model, total), entropy.lp_value()
    runs = [_run(entry, model, entropy, inner, best, scene.gap) for entry in entries]
    clock = np.arange(max(len(run.gaps) for run in runs))
    lanes = [
        figures.Lane(
            run.entry.label, colour, 3.6 - 1.6 * k / len(runs), np.minimum(clock, len(run.gaps) - 1)
        )
        for k, (run, colour) in enumerate(zip(runs, figures.COLOURS, strict=False))
    ]
    first, at = runs[0], lanes[0].at
    betas = first.entry.schedule.betas
    ranking = sorted(runs, key=lambda run: run.cost)
    twinless = [f"“{e.label}”: {e.schedule.no_twin}" for e in entries if e.schedule.no_twin]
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
        notes=twinless[:1] + unconverged({f"“{run.entry.label}”": run.path for run in runs}),
        paint=shaded(scene.drawing, model, first.moments, "Blue: the first schedule's η.", at),
        formula=r"\frac1{\alpha_k} = \frac1{\beta_1} + \dots + \frac1{\beta_k}",
        key="α temperature · β proximal weight · the gap is the LP value less θ·η. "
        r"It closes only if $\sum 1/\beta_k = \infty$.",
        facts={
            "schedules": [run.entry.label for run in runs],
            "alphas": first.alphas,
            "end": first.moments[-1],
            "lp_value": best,
            "stalls": [run.stall is not None for run in runs],
            "stalls_at": [run.stall for run in runs],
            "has_twin": [entry.schedule.betas is not None for entry in entries],
            "last_gaps": [run.gaps[-1] for run in runs],
            "work_to_gap": [None if run.arrival is None else run.cost[0] for run in runs],
            "ranking": [run.entry.label for run in ranking],
        },
        table=_table(runs),
        code=code_for(scene, _CODE, schedules=[entry.arguments for entry in entries], inner=inner),
    )


def _run(
    entry: Entry,
    model: mx.Model,
    entropy: mx.Entropy,
    inner: dict[str, Any],
    best: float,
    gap: float,
) -> Run:
    if entry.proximal:
        path = mx.proximal_path(model, entropy, np.asarray(entry.schedule.betas), **inner)
    else:
        path = mx.regularized_path(model, entropy, entry.schedule.alphas, **inner)
    moments = np.vstack([path.start, path.moments])
    gaps = abs(best - model.constant - moments @ model.theta)
    work = np.arange(len(gaps)) if entropy.exact else np.append(0, path.work.cumsum())
    arrival = int(np.flatnonzero(gaps > gap).max(initial=-1)) + 1
    alphas = np.append(np.inf, path.alphas)
    return Run(entry, path, alphas, moments, gaps, work, arrival if arrival < len(gaps) else None)


def _along_the_path(
    scene: SchedulesScene, model: mx.Model, runs: list[Run], lanes: list[figures.Lane]
) -> Show:
    stalls = [run.stall for run in runs if run.stall]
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
                track, lanes, [run.alphas for run in runs], [run.stall for run in runs]
            ),
        },
        areas=["path alpha beta", "path lanes lanes"],
        columns=(4, 3, 3),
        sentence=each([_standing(runs, lanes, track, step) for step in range(len(lanes[0].at))]),
    )


def _way(track: figures.Track, alpha: float) -> str:
    share = track.place(alpha)
    return f"{'over 99%' if share > 0.99 else f'{share:.0%}'} of the way"


def _standing(runs: list[Run], lanes: list[figures.Lane], track: figures.Track, step: int) -> str:
    if not step:
        return "Every schedule sets out from α = ∞ along the same path. Only the strides differ."
    alphas = [run.alphas[lane.at[step]] for run, lane in zip(runs, lanes, strict=True)]
    leader = int(np.argmin(alphas))
    level = [
        f"“{lane.label}”"
        for lane, alpha in zip(lanes, alphas, strict=True)
        if math.isclose(alpha, alphas[leader])
    ]
    who = f"{level[0]} {'leads' if runs[1:] else 'is'}"
    if level[1:]:
        who = f"{level[0]} and {level[1]} are level"
    sentence = (
        f"After {counted(step, 'step')}, {who} at α = {number(alphas[leader], 3)}, "
        f"{_way(track, alphas[leader])}."
    )
    for run in [run for run in runs if run.stall][:1]:
        schedule, stall = run.entry.schedule, run.stall or 0.0
        why = "Σ 1/β is finite" if run.entry.proximal else "α does not go to 0"
        sentence += (
            f" “{run.entry.label}” {'stalls' if schedule.limit else 'seems to stall'} at "
            f"α = {number(stall, 3)}, {_way(track, stall)}"
            f"{f', because {why}' * bool(schedule.limit)}."
        )
    return sentence


def _against_work(
    scene: SchedulesScene, model: mx.Model, runs: list[Run], lanes: list[figures.Lane]
) -> Show:
    unit, goal = work_unit(scene), number(scene.gap)
    gaps = [np.maximum(run.gaps, scene.gap / 1e9) for run in runs]
    ranking = sorted(runs, key=lambda run: run.cost)
    rows = [["Rank", "Schedule", "Method", f"Work to a gap of {goal}", "Steps", "Last gap"]]
    for rank, run in enumerate(ranking, 1):
        if run.arrival is not None:
            rough = set(run.path.statuses[: run.arrival]) - {mx.Status.CONVERGED}
            outcome = [
                counted(int(run.cost[0]), unit) + " (inexact)" * bool(rough),
                str(run.arrival),
            ]
        else:
            outcome = [f"stalls at α = {number(run.stall, 3)}" if run.stall else "not reached", "–"]
        method = "proximal" if run.entry.proximal else "regularization"
        place = "–" if run.arrival is None else str(rank)
        rows.append([place, run.entry.label, method, *outcome, number(run.gaps[-1], 3)])
    steps, work = [np.arange(len(run.gaps)) for run in runs], [run.work for run in runs]
    return Show(
        panels={
            "steps": figures.gaps_panel(
                "Gap against steps", "step k", lanes, steps, gaps, scene.gap
            ),
            "work": figures.gaps_panel(
                "Gap against inner work", f"{unit}s so far", lanes, work, gaps, scene.gap
            ),
            "ranking": Panel("Ranked by work", rows=rows),
        },
        areas=["steps work"] * (15 - len(runs)) + ["ranking ranking"] * max(4, 2 + len(runs)),
        columns=(1, 1),
        sentence=each([_arrivals(ranking, step, goal, unit) for step in range(len(lanes[0].at))]),
    )


def _arrivals(ranking: list[Run], step: int, goal: str, unit: str) -> str:
    arrived = [run for run in ranking if run.arrival is not None and run.arrival <= step]
    opening = f"After {counted(step, 'step')}, "
    if not arrived:
        least = min(run.gaps[: step + 1][-1] for run in ranking)
        return (
            f"{opening}no schedule has closed to {goal} yet. The least gap is {number(least, 3)}."
        )
    costs = [f"“{run.entry.label}” took {counted(int(run.cost[0]), unit)}" for run in arrived]
    return (
        f"{opening}{len(arrived)} of {counted(len(ranking), 'schedule')} reached a gap of {goal}. "
        f"{costs[0]}{f', and {costs[-1]}' * (len(costs) > 1)}."
    )


def _table(runs: list[Run]) -> dict[str, list[Any]]:
    table: dict[str, list[Any]] = defaultdict(list)
    for run in runs:
        betas, count = run.entry.schedule.betas, len(run.gaps)
        table["schedule"] += [run.entry.label] * count
        table["step"] += range(count)
        table["alpha"] += run.alphas.tolist()
        table["beta"] += [None] * count if betas is None else [None, *betas]
        table["gap"] += run.gaps.tolist()
        table["work"] += run.work.tolist()
    return table
