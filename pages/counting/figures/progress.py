"""How a count closes in: the bounds, and the gap between them by kind of cut."""

import math

import numpy as np

from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.motion import upto
from ...common.display.palette import ALERT, GREY, PATH, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Axis, Trace
from ...common.display.text import number
from ..climb import Climb

_LONG_RUN = 100
# Whether the entropy was measured at a query, and then its colour, role, name and mark.
KINDS = (
    (True, RELAXED, "entropy cut", "height measured", "circle"),
    (False, ALERT, "facet cut", "off the hill", "square"),
)


def queries(
    climb: Climb, points: Floats, all_rejected: bool = True, size: float = 9
) -> list[Trace]:
    """A mark for each query so far. Unless `all_rejected`, one off the hill shows only once."""
    traces = []
    for measured, colour, role, name, symbol in KINDS:
        own = (climb.measured == measured) & (np.arange(len(climb)) > 0)
        shown = charts.so_far if measured or all_rejected else charts.current
        columns = shown(np.where(own[:, None], points, np.nan))
        traces.append(charts.dots(columns, colour, name, size, symbol, role=role))
    return traces


def count_ticks(log_count: float) -> tuple[Floats, list[str]]:
    """A few powers of 2 or 10 up to a count: their logarithms, and how they are written."""
    base = 2 if log_count < 7 else 10
    highest = math.floor(log_count / math.log(base) + 1e-9)
    powers = np.arange(0, highest + 1, math.ceil((highest + 1) / 6), dtype=np.float64)
    return powers * math.log(base), [number(base**p, 3) for p in powers]


def _tried(climb: Climb) -> tuple[Floats, Axis]:
    """The number of queries by each frame, and their axis."""
    tried = np.append(0, climb.column("index")[1:] + 1)
    span = charts.padded([0, max(tried[-1], 4)], 0.03)
    return tried, charts.axis("points tried", span, showgrid=False, nticks=5)


def bracket_panel(climb: Climb) -> Panel:
    """The bounds on ln|M|, marked as counts."""
    (tried, axis), truth, high = _tried(climb), climb.peak, climb.uppers[0]
    if tried[-1] > _LONG_RUN:  # Most of the closing is over in the first few queries.
        axis = charts.axis("points tried", [1, 1.1 * tried[-1]], log=True, showgrid=False, dtick=1)
    true = [[0.1, max(tried[-1], 4)], [truth, truth]]
    data = [charts.line(true, TARGET, "true count", 1.5, "dash", role="truth")]
    for role, bounds, colour, name in (
        ("upper", climb.uppers, PATH, "at most"),
        ("lower", climb.lowers, RELAXED, "at least"),
    ):
        data += charts.with_role(
            role,
            charts.line([tried, bounds], colour, width=1.5, opacity=0.35),
            charts.line([upto(tried), upto(bounds)], colour, name),
            charts.dots(charts.current(np.column_stack([tried, bounds])), colour),
        )
    ticks, texts = count_ticks(high)
    yaxis = charts.axis("", charts.padded([0, high]), tickvals=ticks, ticktext=texts)
    title = f"How many {climb.family.noun}s?"
    return Panel(title, data, {"xaxis": axis, "yaxis": yaxis}, tab="Count")


def gap_panel(climb: Climb, tolerance: float) -> Panel:
    (tried, axis), gaps = _tried(climb), climb.uppers - climb.lowers
    data = [
        charts.line([axis["range"], [tolerance] * 2], GREY, "ε", 1.5, "dash", role="tolerance"),
        *queries(climb, np.column_stack([tried, gaps]), size=7),
    ]
    span = [min(gaps.min(), tolerance) / 4, 3 * max(gaps.max(), 1)]
    yaxis = charts.axis("", span, log=True, dtick=2 if span[0] > 1e-10 else 4)
    return Panel(
        "Gap between the bounds on ln |M|", data, {"xaxis": axis, "yaxis": yaxis}, tab="Gap"
    )
