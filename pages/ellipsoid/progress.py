"""How a run of the ellipsoid method progresses: its bounds, and its volume."""

import math

import numpy as np

from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import upto
from ..common.display.palette import GREY, INK, PATH, RELAXED, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import number
from ..common.families.frames import Film


def _cuts_axis(last: float) -> Spec:
    span = charts.padded([0, max(last, 4)], 0.03)
    return charts.axis("cuts k", span, nticks=4, showgrid=False, exponentformat="SI")


def _power(exponent: int) -> str:
    return f"10<sup>{number(exponent, 6)}</sup>" if exponent else "1"


def _progress(cuts: Floats, heights: Floats, colour: str, name: str = "") -> list[Spec]:
    """The whole run in a pale line, and what has happened so far in a full one."""
    return [
        charts.line([cuts, heights], colour, width=1.5, opacity=0.4),
        charts.line([upto(cuts), upto(heights)], colour, name, 2),
        charts.dots(charts.current(np.column_stack([cuts, heights])), colour, size=7),
    ]


def bounds_panel(film: Film, tolerance: float, level: float | None, newton: bool) -> Panel:
    """Distances from the minimum, on a scale that is logarithmic both above and below it."""
    least = film.newton.entropy
    unit = max(tolerance, min(film.steps[-1].upper - film.steps[-1].lower, 1) / 10)

    def height(values: Floats) -> Floats:
        return np.arcsinh((values - least) / unit).round(2)

    cuts = film.column("index")
    columns = {"value": film.values, "upper": film.column("upper"), "lower": film.lowers}
    series = {name: height(column) for name, column in columns.items()}
    for heights in series.values():
        heights[0] = np.nan  # Nothing has been asked yet.
    data = [
        charts.dots([upto(cuts), upto(series["value"])], GREY, "g", 4),
        *_progress(cuts, series["upper"], PATH, "upper"),
    ]
    if film.certified:
        data += _progress(cuts, series["lower"], RELAXED, "lower")
    across, layout = [0, max(cuts[-1], 4)], Spec(xaxis=_cuts_axis(cuts[-1]))
    data.insert(0, charts.line([across, [0, 0]], TARGET, width=1))
    if level is not None:
        series["level"] = height(np.full(2, level))
        data.append(charts.line([across, series["level"]], TARGET, "", 1.5, "dash"))
        label = {"text": "τ", "showarrow": False, "font": {"color": TARGET}, "xanchor": "left"}
        layout["annotations"] = [label | {"xref": "paper", "x": 1, "y": series["level"][0]}]
    if newton:
        values = height(np.array([step.value for step in film.newton.steps]))
        data.append(charts.rings([np.arange(len(values)), values], INK, size=6))
    top = max(3, *(np.nanmax(abs(heights)) for heights in series.values()))
    first, last = math.log10(unit) + 1, math.log10(unit * math.sinh(top))
    powers = np.unique(np.linspace(math.floor(last), (2 * first + last) / 3, 2).round().astype(int))
    ticks: Spec = {
        "tickvals": [0, *(height(least + sign * 10.0**p) for sign in (1, -1) for p in powers)],
        "ticktext": ["min g", *(sign + _power(p) for sign in "+−" for p in powers)],
    }
    span = [-1.08 * top, 1.08 * top]
    return Panel("Bounds on min g", data, layout | {"yaxis": charts.axis("", span, **ticks)})


def volume_panel(film: Film, log_lion: float | None) -> Panel:
    """Powers of ten on a linear axis, since volumes in many dimensions underflow."""
    cuts, volumes = film.column("index"), (film.column("log_volume") / math.log(10)).round(3)
    across = np.array([0, max(cuts[-1], 4)])
    promised = -across / (2 * film.dimension * math.log(10))
    data = [
        *_progress(cuts, volumes, PATH),
        charts.line([across, promised], GREY, "exp(−k/2d)", 1.5, "dash"),
    ]
    lowest = min(volumes.min(), promised[-1], -1)
    if log_lion is not None:
        lion = log_lion / math.log(10)
        data.append(charts.line([across, [lion, lion]], TARGET, "lion", 1.5, "dash"))
        lowest = min(lowest, lion)
    stride = math.ceil(float(f"{-lowest / 3.5:.1g}"))
    powers = range(0, math.ceil(lowest) - 1, -stride)
    ticks: Spec = {"tickvals": list(powers), "ticktext": list(map(_power, powers))}
    yaxis = charts.axis("", charts.padded([lowest, 0]), **ticks)
    return Panel("Volume", data, {"xaxis": _cuts_axis(cuts[-1]), "yaxis": yaxis})
