"""Sinkhorn's steps and Newton's, descending one function."""

import math

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.motion import Positions
from ...common.display.palette import GREY, PATH, PROXIMAL, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout, Trace
from ..compute import Runs, clocks_of

METHOD_COLOURS = {"Sinkhorn": PATH, "Newton": PROXIMAL, "both rules": PATH}


def _steps(points: Floats, method: str, at: Positions, name: str = "") -> list[Trace]:
    colour = METHOD_COLOURS[method]
    mark, small, large = (charts.rings, 9, 13) if method == "Newton" else (charts.dots, 5, 10)
    return charts.with_role(
        f"{method.lower()} steps",
        charts.line(charts.so_far(points, at), colour, name, 2),
        mark(charts.so_far(points, at), colour, size=small),
        mark(charts.current(points, at), colour, size=large),
    )


def gaps_panel(runs: Runs, log_capacity: float) -> Panel:
    title, floor = "How far f is from its lowest point", 1e-14 * max(100, abs(log_capacity))
    top, clocks = max(run.steps[0].value for run in runs.values()) - log_capacity, clocks_of(runs)
    last = max(len(run.steps) for run in runs.values()) - 1
    if top < 10 * floor:
        message = "f is at its lowest from the start: there is no descent."
        return Panel(title, message=message, tab="Race")
    data = []
    for method, run in runs.items():
        gaps = np.maximum([step.value - log_capacity for step in run.steps], floor / 1e4)
        points = np.column_stack([np.arange(0.0, len(gaps)), gaps])
        data += _steps(points, method, clocks[method], name=method)
    decades = math.ceil(math.log10(top / floor) / 4)
    layout: Layout = {
        "xaxis": charts.axis("step", charts.padded([0, max(last, 4)], 0.03)),
        "yaxis": charts.axis(span=[floor, top * 8], log=True, dtick=decades),
    }
    return Panel(title, data, layout, tab="Race")


def landscape_panel(runs: Runs, best: mx.Scaling) -> Panel:
    """f is constant along (1, …, 1), so up to three columns it is a function on a plane."""
    paths = {m: np.array([s.log_column_factors for s in run.steps]) for m, run in runs.items()}
    goal = paths["Sinkhorn"][-1] if best.obstacle else best.log_column_factors
    goal, whole, clocks = goal - goal.mean(), len(goal) <= 3, clocks_of(runs)
    reading, basis, titles = _plane(paths["Sinkhorn"], goal)
    flat = {method: path @ reading.T for method, path in paths.items()}
    newton = flat["Newton"][:4] if best.obstacle else flat["Newton"]
    seen = np.vstack([flat["Sinkhorn"], newton, reading @ goal])
    room = np.maximum(0.25 * np.ptp(seen, axis=0), 0.12 * np.ptp(seen, axis=0).max()) + 0.2
    xs, ys = np.linspace(seen.min(axis=0) - room, seen.max(axis=0) + room, 41).T
    values = runs["Sinkhorn"].value_at(np.stack(np.meshgrid(xs, ys), axis=-1) @ basis)
    data = [_level_sets(xs, ys, values - best.log_capacity)]
    if not best.obstacle:
        star = (reading @ goal)[:, None]
        data.append(charts.dots(star, TARGET, "all sums are 1", 20, "star", role="minimum"))
    for method in runs:
        data += _steps(flat[method], method, clocks[method])
    layout: Layout = {
        "xaxis": charts.axis(titles[0], xs[[0, -1]], showgrid=False),
        "yaxis": charts.axis(titles[1], ys[[0, -1]], showgrid=False),
    }
    title = "Both descend f, a measure of imbalance" + (
        ", which has no bottom" if best.obstacle else ""
    )
    if not whole:
        title += " (steps projected)"
    return Panel(title, data, layout, kind="exact" if whole else "slice", tab="Downhill")


def _plane(path: Floats, goal: Floats) -> tuple[Floats, Floats, tuple[str, str]]:
    """The rows that read coordinates off y, those that make y of them, and the axes' titles."""
    size = len(goal)
    basis = np.eye(size)[:2]
    if size == 2:
        return basis, basis, ("y₁", "y₂")
    if size == 3:
        return basis - [0, 0, 1], basis, ("y₁ − y₃", "y₂ − y₃")
    # The plane through the start and the goal in which the path bends most.
    frame = np.linalg.qr(np.column_stack([np.ones(size), goal, np.eye(size)]))[0].T
    bend = np.linalg.svd(path @ frame[2:].T, full_matrices=False)[2][0] @ frame[2:]
    basis = np.array([frame[1] * (np.sign(frame[1] @ goal) or 1), bend])
    return basis, basis, ("toward the bottom", "sideways")


def _level_sets(xs: Floats, ys: Floats, gaps: Floats) -> Trace:
    # The square root spaces the level sets of a bowl evenly.
    heights = np.sqrt(np.maximum(gaps, 0))
    return charts.trace(
        [xs, ys],
        role="level sets",
        type="contour",
        z=(heights / (heights.max() or 1)).round(4),
        contours={"coloring": "none", "start": 0.06, "end": 1, "size": 0.08},
        line={"color": GREY, "width": 0.8},
        showscale=False,
    )
