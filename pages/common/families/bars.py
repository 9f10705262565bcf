"""Marginals as bars, which is also the first look at a family that takes long."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from maxent_core.arrays import Floats

from ..display import charts
from ..display.early import first_look, if_slow, meanwhile
from ..display.motion import each
from ..display.palette import PATH, TARGET
from ..display.show import Panel, Show
from ..display.specs import Axis
from ..display.text import literal, shortened
from .drawn import Drawn, on_junction_tree

_MOST_NAMED_BARS = 16
_QUICK_JUNCTION_STATES = 500


def elements_axis(labels: Sequence[str]) -> Axis:
    if len(labels) > _MOST_NAMED_BARS:
        return charts.axis(f"{len(labels)} elements", showticklabels=False, showgrid=False)
    names = [literal(name) for name in shortened(labels, 10)]
    return charts.axis(tickvals=np.arange(len(labels)), ticktext=names, showgrid=False)


def marginals_panel(title: str, labels: Sequence[str], marginals: Floats, target: Floats) -> Panel:
    """Bars of one vector of marginals, or of one a step, with the targets as lines across them."""
    places = np.arange(len(labels))
    columns = [places, each(marginals.round(4)) if marginals.ndim > 1 else marginals]
    ticks = np.stack([np.column_stack([places + side, target]) for side in (-0.46, 0.46)], axis=1)
    style = {"type": "bar", "marker": {"color": PATH}, "hoverinfo": "y", "width": 0.62}
    data = [
        charts.trace(columns, "marginals", "marginal bars", **style),
    ]
    if not np.isnan(target).all():
        data.append(charts.line(charts.segments(ticks), TARGET, "targets θ", 3, role="targets"))
    yaxis = charts.axis("", [0, 1.04], dtick=0.5)
    return Panel(title, data, {"xaxis": elements_axis(labels), "yaxis": yaxis}, tab="Marginals")


def stand_by(drawn: Drawn, title: str, marginals: Floats, typed: Floats, sentence: str) -> None:
    """If the view is slow, show these marginals beside the targets that are not NaN."""
    make = partial(_bars, drawn, title, marginals, typed, sentence)
    # One linear program over a wide junction tree is slow already, and reports nothing.
    wide = on_junction_tree(drawn.family) and drawn.family.row_cost > _QUICK_JUNCTION_STATES
    (meanwhile if wide else if_slow)(make)


def _bars(drawn: Drawn, title: str, marginals: Floats, typed: Floats, sentence: str) -> Show:
    paint = drawn.paint(marginals, numbers=True, legend="Blue: the bars.", **drawn.aims(typed))
    return first_look(marginals_panel(title, drawn.labels, marginals, typed), sentence, paint)
