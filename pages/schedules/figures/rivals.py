"""The pictures of the schedules against their rivals. Schedules are blue, and rivals are not."""

from collections.abc import Sequence

import numpy as np

from maxent_core.arrays import Floats, Integers

from ...common.display import charts
from ...common.display.palette import BROWN, OLIVE, PATH, PROXIMAL, SKY, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Annotation, Axis, Layout, Trace
from ..compute.rivals import Racer

COLOURS = {"mplp": PROXIMAL, "subgradient": OLIVE, "central": BROWN}
_LONGEST_NAME = 24
_BELOW_GOAL = 30  # How many times smaller than the goal a gap is drawn, at least.


def gaps_panel(racers: Sequence[Racer], clock: Integers) -> Panel:
    """How far each upper bound is above the LP value, after `clock[step]` sweeps."""
    goal = racers[0].goal
    floor, top = goal / _BELOW_GOAL, 4 * max(2 * goal, *(racer.gaps[0] for racer in racers))
    data = [charts.line([[1, clock[-1]], [goal, goal]], TARGET, "", 1.5, "dash", role="goal")]
    notes = [_label("goal", 1, np.log10(goal), TARGET, "goal", "left")]
    for place, racer in enumerate(racers):
        gaps = np.maximum(racer.gaps, floor)
        gaps[1:][gaps[:-1] == floor] = np.nan
        data += _runner(racer, place, np.append(top, gaps), clock)
        if racer.stuck:
            gap, colour = racer.gaps[-1], COLOURS[racer.role]
            onward = [[racer.work[-1], clock[-1]], [gap, gap]]
            data.append(charts.line(onward, colour, "", 2.5, "dot", role=racer.role))
            notes.append(_label("stuck", clock[-1], np.log10(gap), colour, racer.role, "right"))
    heights = charts.axis("", [floor / 1.5, top], True, dtick=np.ceil(np.log10(top / floor) / 5))
    layout: Layout = {"xaxis": _work_axis(clock), "yaxis": heights, "annotations": notes}
    return Panel("How far each upper bound is above the LP value", data, layout, tab="Bounds")


def scores_panel(racers: Sequence[Racer], clock: Integers) -> Panel:
    lp_value = racers[0].lp_value
    level = [[1, clock[-1]], [lp_value, lp_value]]
    data = [charts.line(level, TARGET, "", 1.5, "dash", role="optimum")]
    scores = np.concatenate([racer.scores for racer in racers])
    low, high = charts.padded(np.append(scores, lp_value).round(9), 0.1)
    for place, racer in enumerate(racers):
        data += _runner(racer, place, np.maximum(np.append(low, racer.scores), low), clock)
    layout: Layout = {
        "xaxis": _work_axis(clock),
        "yaxis": charts.axis("", [low, high + 0.12 * (high - low)]),
        "annotations": [_label("LP value: none beats it", 1, lp_value, TARGET, "optimum", "left")],
    }
    return Panel("The best score that each has found", data, layout, tab="Scores")


def _runner(racer: Racer, place: int, heights: Floats, clock: Integers) -> list[Trace]:
    """A faint whole line, its part so far, and the current point. Later lines are thinner.

    `heights` begins with the chart's edge, from which the line comes in once a step is paid for.
    """
    colour, dash, name = COLOURS.get(racer.role, (PATH, SKY)[place % 2]), "", racer.name
    if not racer.is_rival:
        dash = ("", "dash", "dot")[place // 2 % 3]
        name = f"entropy, {name if len(name) <= _LONGEST_NAME else f'{name[:20]}… ({place + 1})'}"
    points = np.column_stack([np.append(racer.work[0], racer.work), heights])
    at = np.minimum(racer.row_at(clock) + 1, np.flatnonzero(np.isfinite(heights))[-1])
    width = max(1.8, 4.2 - 0.7 * place)
    lines = [
        charts.line(points.T, colour, "", 1.2, dash, opacity=0.4),
        charts.line(charts.so_far(points, at), colour, name, width, dash),
    ]
    for line in lines:
        line["line"]["shape"] = "hv"  # A value holds until the next step is paid for.
    dot = charts.dots(
        charts.current(np.vstack([[np.nan] * 2, points[1:]]), at), colour, size=4 + 2 * width
    )
    return charts.with_role(racer.role, *lines, dot)


def _label(text: str, sweeps: float, y: float, colour: str, role: str, anchor: str) -> Annotation:
    return {
        "name": role,
        "text": text,
        "x": float(np.log10(sweeps)),
        "y": y,
        "xanchor": anchor,
        "yshift": 11,
        "showarrow": False,
        "font": {"color": colour, "size": 14},
    }


def _work_axis(clock: Integers) -> Axis:
    last = max(3, clock[-1])
    ticks = np.outer(10 ** np.arange(len(str(last))), [1, 3] if last < 1000 else [1]).ravel()
    texts = [f"{tick:,}" for tick in ticks]
    return charts.axis("work, in sweeps", [0.85, 1.2 * last], True, tickvals=ticks, ticktext=texts)
