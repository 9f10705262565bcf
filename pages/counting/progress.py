"""How a count closes in: the bracket, and its width by kind of cut."""

import numpy as np

from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import upto
from ..common.display.palette import ALERT, FAINT, GREY, PATH, RELAXED, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import number
from ..common.families.frames import Frames

_LONG_RUN = 100
# Whether the query was feasible, and the colour, name and mark of its cut.
KINDS = ((True, RELAXED, "entropy cut", "circle"), (False, ALERT, "facet cut", "square"))


def queries(frames: Frames, points: Floats, size: float = 9) -> list[Spec]:
    """A mark for each query so far, by its kind of cut."""
    feasible, traces = frames.column("feasible") > 0, []
    for kind, colour, name, symbol in KINDS:
        own = np.where(((feasible == kind) & (np.arange(len(frames)) > 0))[:, None], points, np.nan)
        traces.append(charts.dots(charts.so_far(own), colour, name, size, symbol))
    return traces


def _asked(frames: Frames) -> tuple[Floats, Spec]:
    """The number of queries by each frame, and their axis."""
    asked = np.append(0, frames.column("index")[1:] + 1)
    span = charts.padded([0, max(asked[-1], 4)], 0.03)
    return asked, charts.axis("queries", span, showgrid=False, nticks=5)


def bracket_panel(frames: Frames, lowers: Floats, uppers: Floats, truth: float) -> Panel:
    """The bounds on ln|M|, marked as counts."""
    asked, axis = _asked(frames)
    if asked[-1] > _LONG_RUN:  # Most of the closing is over in the first few queries.
        axis = charts.axis("queries", [1, 1.1 * asked[-1]], log=True, showgrid=False, dtick=1)
    band = {"fill": "tonexty", "fillcolor": FAINT}
    data = [
        charts.line([upto(asked), upto(uppers)], PATH, "upper"),
        charts.line([upto(asked), upto(lowers)], RELAXED, "lower") | band,
        charts.line([[0.1, max(asked[-1], 4)], [truth, truth]], TARGET, "true count", 1.5, "dash"),
    ]
    high = uppers[0]
    ticks = np.array([0, truth, high])
    ticks = ticks[(abs(ticks - truth) > high / 7) | [False, True, False]]
    texts = [f"{n:,.0f}" if n < 1e7 else number(n, 2) for n in np.exp(ticks)]
    yaxis = charts.axis("", charts.padded([0, high]), tickvals=ticks, ticktext=texts)
    return Panel("The bracket closes on the count", data, {"xaxis": axis, "yaxis": yaxis})


def gap_panel(frames: Frames, gaps: Floats, tolerance: float) -> Panel:
    asked, axis = _asked(frames)
    data = [
        charts.line([axis["range"], [tolerance] * 2], GREY, "ε", 1.5, "dash"),
        *queries(frames, np.column_stack([asked, gaps]), 7),
    ]
    span = [min(gaps.min(), tolerance) / 4, 3 * max(gaps.max(), 1)]
    yaxis = charts.axis("", span, log=True, dtick=2 if span[0] > 1e-10 else 4)
    return Panel("Its width, in ln |M|", data, {"xaxis": axis, "yaxis": yaxis})
