"""The charts of a race between schedules. Each schedule keeps its colour in all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from maxent_core.arrays import Floats, Integers

from ..common.display import charts
from ..common.display.motion import each, upto
from ..common.display.palette import (
    ALERT,
    GREY,
    INK,
    MUTED,
    PAPER,
    PATH,
    PROXIMAL,
    RELAXED,
    SKY,
    TARGET,
)
from ..common.display.show import Panel, Spec
from ..common.display.text import literal, number
from ..common.models.charts import ROUNDING

COLOURS = (PROXIMAL, RELAXED, TARGET, ALERT, SKY, MUTED)
_TICK_GAP = 0.11
_LONGEST_TICK = 17


@dataclass(frozen=True)
class Lane:
    """`at` is the schedule's own step at each tick of the clock: a short list stops early."""

    label: str
    colour: str
    width: float  # Later lanes are thinner, so that lines which coincide all show.
    at: Integers


@dataclass(frozen=True)
class Track:
    """The path pulled straight: the share of its length that lies before each 1/α."""

    coldness: Floats
    shares: Floats
    moves: bool

    @classmethod
    def along(cls, alphas: Floats, moments: Floats) -> Self:
        """`moments` has the start as its first row."""
        strides = np.linalg.norm(np.diff(moments, axis=0), axis=1)
        # The small addition spreads out a path that never moves.
        lengths = np.append(0, (strides + 1e-9).cumsum())
        return cls(np.append(0, 1 / alphas), lengths / lengths[-1], bool(strides.sum() > 1e-6))

    def place(self, alphas: Any) -> Any:
        return np.interp(1 / alphas, self.coldness, self.shares)


def stall_marks(columns: charts.Columns, name: str = "") -> Spec:
    return charts.dots(columns, INK, name, 11, "square")


def lanes_panel(
    track: Track, lanes: Sequence[Lane], alphas: Sequence[Floats], stalls: Sequence[float | None]
) -> Panel:
    data, notes = [], []
    # Long names would squeeze the lanes, so those are numbered and named in the key.
    numbered = any(len(lane.label) > _LONGEST_TICK for lane in lanes)
    for row, (lane, values, stall) in enumerate(zip(lanes, alphas, stalls, strict=True)):
        points = np.column_stack([track.place(values).round(4), np.full(len(values), row)])
        name = f"{row + 1}: {lane.label}" if numbered else ""
        data += [
            charts.rings(charts.so_far(points, lane.at), lane.colour, size=9),
            charts.dots(charts.current(points, lane.at), lane.colour, name, size=14),
        ]
        if stall:
            x = float(track.place(stall))
            data.append(stall_marks([[x], [row]]))
            if x < 0.85:
                text = f"stalls at α = {number(stall, 3)}" if x < 0.6 else "stalls"
                place = {"x": x, "y": row, "xanchor": "left", "xshift": 10, "showarrow": False}
                notes.append({"text": text, "bgcolor": PAPER, **place})
    ticks = {0.0: "∞"}
    for decade in np.ceil(-np.log10(track.coldness[1])) - np.arange(9):
        for alpha in np.array([10, 5, 2]) * 10.0**decade:
            if max(ticks) + _TICK_GAP < (x := float(track.place(alpha))) < 1 - _TICK_GAP / 2:
                ticks[x] = number(alpha, 1)
    ticks[1.0] = "0"
    names = [f"{k if numbered else literal(lane.label)} " for k, lane in enumerate(lanes, 1)]
    layout = {
        "xaxis": charts.axis(
            "temperature α", [-0.04, 1.04], tickvals=list(ticks), ticktext=list(ticks.values())
        ),
        "yaxis": charts.axis(
            "",
            [len(lanes) - 0.5, -0.7],
            tickvals=list(range(len(lanes))),
            ticktext=names,
            tickfont={"color": INK, "size": 14},
            gridcolor=GREY,
        ),
        "annotations": notes,
    }
    return Panel("Where the iterates fall on the path, pulled straight", data, layout)


def _log_axis(values: Floats) -> Spec:
    low, high = np.log10(values.min()) - 0.2, np.log10(values.max()) + 0.2
    low, high = min(low, np.floor(high) - 1.1), max(high, np.ceil(low) + 0.1)
    return charts.axis("", 10 ** np.array([low, high]), log=True, dtick=np.ceil((high - low) / 5))


def _step_axis(title: str, last: float) -> Spec:
    return charts.axis(title, charts.padded([0, last], 0.04), dtick=1 if last < 6 else None)


def _runner(lane: Lane, points: Floats, name: str = "") -> list[Spec]:
    """A faint whole line, its part so far, and the current point."""
    points = np.char.mod("%.5g", points).astype(float)
    return [
        charts.line(points.T, lane.colour, width=1.2, opacity=0.4),
        charts.line(charts.so_far(points, lane.at), lane.colour, name, lane.width),
        charts.dots(charts.current(points, lane.at), lane.colour),
    ]


def sequences_panel(title: str, lanes: Sequence[Lane], sequences: Sequence[Floats | None]) -> Panel:
    """Each schedule's values from step 1. One with no twin has None."""
    known = [(lane, v) for lane, v in zip(lanes, sequences, strict=True) if v is not None]
    if not known:
        return Panel(title, message="α does not decrease, so there is no proximal twin.")
    data = []
    for lane, values in known:
        data += _runner(lane, np.column_stack([np.arange(len(values) + 1), [np.nan, *values]]))
    heights = np.concatenate([values for _, values in known])
    layout = {"xaxis": _step_axis("step k", len(lanes[0].at) - 1), "yaxis": _log_axis(heights)}
    return Panel(title, data, layout)


def gaps_panel(
    title: str,
    across: str,
    lanes: Sequence[Lane],
    costs: Sequence[Integers],
    gaps: Sequence[Floats],
    goal: float,
) -> Panel:
    last = max(1, *(cost[-1] for cost in costs))
    data = [charts.line([[0, last], [goal, goal]], INK, width=1.5, dash="dash")]
    for lane, cost, gap in zip(lanes, costs, gaps, strict=True):
        data += _runner(lane, np.column_stack([cost, gap]), lane.label)
    heights = np.append(np.concatenate(gaps), goal)
    axis = _log_axis(np.maximum(heights, goal / 1e3))
    place = {"x": 0, "y": np.log10(goal), "xanchor": "left", "yanchor": "top", "showarrow": False}
    layout = {"xaxis": _step_axis(across, last), "yaxis": axis}
    return Panel(title, data, layout | {"annotations": [{"text": "goal", **place}]})


def errors_panel(title: str, series: Sequence[tuple[str, str, Floats]]) -> Panel:
    """Errors by step, each with a name and a colour, on a scale from rounding up to 1."""
    steps = np.arange(len(series[0][2]))
    data = [
        mark([upto(steps), upto(np.maximum(errors, ROUNDING))], colour, name, size)
        for (name, colour, errors), mark, size in zip(
            series, (charts.dots, charts.rings), (7, 11), strict=False
        )
    ]
    layout = {
        "xaxis": _step_axis("step k", steps[-1]),
        "yaxis": charts.axis("", [ROUNDING / 10, 10], log=True, tick0=0, dtick=4),
        "shapes": [charts.cursor(steps)],
    }
    return Panel(title, data, layout)


def turning_panel(title: str, degrees: Integers, ends: Floats, warm: Floats, alpha: float) -> Panel:
    """One coordinate as the objective turns: smooth when warm, and in jumps at the end."""
    turns, ends, warm = np.append(degrees, 360), np.append(ends, ends[0]), np.append(warm, warm[0])
    data = [
        charts.line([turns, warm], GREY, f"α = {number(alpha, 2)}", 2, "dash"),
        charts.dots([turns, ends], PATH, "α → 0", 7),
        charts.dots([each(turns[:, None]), each(ends[:, None])], PATH, size=14),
    ]
    layout = {
        "xaxis": charts.axis("", [-12, 372], dtick=90, ticksuffix="°"),
        "yaxis": charts.axis("", charts.padded([0, 1, *ends, *warm], 0.1), dtick=0.5),
        "shapes": [charts.cursor(degrees)],
    }
    return Panel(f"{title} as θ turns", data, layout)
