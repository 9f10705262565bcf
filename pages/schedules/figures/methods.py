"""The pictures of one schedule run by both methods."""

from dataclasses import replace

import numpy as np

from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.motion import each, upto
from ...common.display.palette import GREY, INK, PATH, PROXIMAL
from ...common.display.show import Panel
from ...common.display.specs import Axis, Layout, Trace, Values
from ...common.models.backdrop import Backdrop
from ..compute.methods import BothMethods
from .axes import log_axis, step_axis

_ROUNDING = 1e-17


def path_panel(backdrop: Backdrop, both: BothMethods) -> Panel:
    points, cooled, stepped = (
        backdrop.space.of(path.moments_from_start)
        for path in (both.curve, both.regularized, both.proximal)
    )
    data = [charts.line(points.T, PATH, "path η(α)", 2, role="curve")]
    if both.other_curve:
        other = backdrop.space.of(both.other_curve.moments_from_start)
        data.append(charts.line(other.T, GREY, "path from η₀", 2, "dash", role="other curve"))
    pairs = np.stack([cooled.T, stepped.T], axis=2)
    data.append(charts.line(list(map(each, pairs)), INK, width=1.5, role="separation"))
    data += _two_marks(charts.so_far(cooled), charts.so_far(stepped))
    seen = np.vstack([points, cooled, stepped])
    return replace(backdrop.panel("Both methods", data, seen, both.proximal.start), tab="Path")


def distance_panel(both: BothMethods) -> Panel:
    data = [charts.dots(_by_step(both.distances), INK, size=7, role="separation")]
    return _chart("Distance between the two methods", data, both, _error_axis(), "Distance")


def residuals_panel(both: BothMethods) -> Panel:
    paths = both.regularized, both.proximal
    data = _two_marks(*(_by_step(np.append(0, path.residuals)) for path in paths))
    return _chart("Error left by each inner solve", data, both, _error_axis(), "Errors")


def sum_panel(both: BothMethods) -> Panel:
    """With the exact entropy, each method only adds a multiple of θ to its start's weights."""
    multiples = 1 / both.regularized.alphas, (1 / both.betas).cumsum()
    data = _two_marks(*(_by_step(np.append(np.nan, values)) for values in multiples))
    heights = log_axis(np.maximum(multiples[0], _ROUNDING))
    return _chart("One multiple of θ: 1/α = Σ 1/β", data, both, heights, "Sum")


def _by_step(values: Floats) -> list[Values]:
    return [upto(np.arange(len(values))), upto(np.maximum(values, _ROUNDING))]


def _two_marks(regularized: charts.Columns, proximal: charts.Columns) -> list[Trace]:
    return [
        charts.dots(regularized, PATH, "regularization", 7, role="regularization"),
        charts.rings(proximal, PROXIMAL, "proximal", 13, role="proximal"),
    ]


def _error_axis() -> Axis:
    return charts.axis("", [_ROUNDING / 10, 10], log=True, tick0=0, dtick=4)


def _chart(title: str, data: list[Trace], both: BothMethods, heights: Axis, tab: str) -> Panel:
    steps = np.arange(len(both.distances))
    layout: Layout = {
        "xaxis": step_axis(steps[-1]),
        "yaxis": heights,
        "shapes": [charts.cursor(steps)],
    }
    return Panel(title, data, layout, tab=tab)
