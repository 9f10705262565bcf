"""How a run of the ellipsoid method progresses: its bounds, and its volume."""

import math

import numpy as np

from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.motion import upto
from ...common.display.palette import GREY, INK, PATH, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Axis, Layout, Trace
from ...common.display.text import number
from ..run import Run


def bounds_panel(run: Run, tolerance: float, level: float | None, newton: bool) -> Panel:
    """How far each bound is from the minimum of g, in powers of ten."""
    floor = min(tolerance, abs(run.fit.upper - run.newton.entropy) + tolerance / 100) / 10

    def distance(values: Floats) -> Floats:
        return np.log10(np.maximum(abs(values - run.newton.entropy), floor)).round(2)

    series = distance(np.array([run.values, run.column("upper"), run.lowers]))
    series[:, 0] = np.nan  # Nothing has been asked yet.
    cuts, (values, uppers, lowers) = _cuts(run), series
    data = [
        charts.dots([upto(cuts), upto(values)], GREY, "guesses", 5, role="values"),
        *charts.with_role("upper", *_progress(cuts, uppers, PATH, "best guess")),
    ]
    if run.certified:
        data += charts.with_role("lower", *_progress(cuts, lowers, RELAXED, "proved floor"))
    heights = series.ravel()
    if level is not None:
        name = "τ, below min g" if level < run.newton.entropy else "τ"
        line = distance(np.full(2, level))
        data.append(charts.line([_ends(cuts), line], TARGET, name, 1.5, "dash", role="lion"))
        heights = np.append(heights, line)
    if newton:
        steps = distance(np.array([step.value for step in run.newton.steps]))
        data.append(charts.rings([np.arange(len(steps)), steps], INK, "Newton", 6, role="newton"))
        heights = np.append(heights, steps)
    layout = _layout(cuts, np.nanmin(heights), np.nanmax(heights))
    return Panel("How far from the lowest cost", data, layout, tab="Bounds")


def error_panel(run: Run) -> Panel:
    """The least that any guess so far has been off its furthest target."""
    errors = abs(run.marginals - run.newton.target).max(axis=1)
    errors[~(run.column("feasible") > 0)] = np.nan
    powers = np.log10(np.fmin.accumulate(errors).clip(1e-12)).round(2)
    cuts = _cuts(run)
    data = charts.with_role("error", *_progress(cuts, powers, PATH, ""))
    layout = _layout(cuts, np.nanmin([*powers, 0]), 0)
    return Panel("Error of the best guess so far", data, layout, tab="Error")


def volume_panel(run: Run, tolerance: float | None = None) -> Panel:
    """With a `tolerance`, also the volume of the ball that is surely so near the minimum of g."""
    cuts, volumes = run.column("index"), (run.column("log_volume") / math.log(10)).round(3)
    promised = -_ends(cuts) / (2 * run.dimension * math.log(10))
    data = [
        *charts.with_role("shrinking", *_progress(cuts, volumes, PATH, "ellipsoid")),
        charts.line([_ends(cuts), promised], GREY, "promised", 1.5, "dash", role="promise"),
    ]
    lowest = min(volumes.min(), promised[-1])
    if tolerance is not None:
        radius = tolerance / math.sqrt(len(run.fit.solution))
        least = run.dimension * math.log10(radius / (run.fit.radius or 1))
        line = [_ends(cuts), [least, least]]
        data.append(charts.line(line, TARGET, "a lion's size", 1.5, "dash", role="lion"))
        lowest = min(lowest, least)
    return Panel("Volume left", data, _layout(cuts, lowest, 0), tab="Volume")


def _cuts(run: Run) -> Floats:
    return run.column("index") + run.cutting


def _ends(cuts: Floats) -> Floats:
    return np.array([0, max(cuts[-1], 4)])


def _progress(cuts: Floats, heights: Floats, colour: str, name: str) -> list[Trace]:
    """The whole run in a pale line, and what has happened so far in a full one."""
    return [
        charts.line([cuts, heights], colour, width=1.5, opacity=0.35),
        charts.line([upto(cuts), upto(heights)], colour, name, 2),
        charts.dots(charts.current(np.column_stack([cuts, heights])), colour, size=7),
    ]


def _layout(cuts: Floats, low: float, high: float) -> Layout:
    span = charts.padded(_ends(cuts), 0.03)
    xaxis = charts.axis("cuts", span, nticks=5, showgrid=False, exponentformat="SI")
    return {"xaxis": xaxis, "yaxis": _powers_axis(min(low, high - 2), high)}


def _powers_axis(low: float, high: float) -> Axis:
    """Exponents on a linear axis, since volumes in many dimensions underflow."""
    stride = math.ceil(float(f"{(high - low) / 3.5:.1g}"))
    powers = list(range(stride * math.ceil(low / stride), math.floor(high) + 1, stride))
    texts = [f"{10.0**p:g}" if abs(p) < 4 else f"10<sup>{number(p, 6)}</sup>" for p in powers]
    return charts.axis("", charts.padded([low, high]), tickvals=powers, ticktext=texts)
