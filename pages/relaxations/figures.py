"""The charts of relaxations: each entropy against α, and the bound as blocks go in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from maxent_core.arrays import Floats, Integers

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import ALERT, PATH, PROXIMAL, RELAXED, SKY, TARGET
from ..common.display.show import Panel, Spec
from ..common.models.charts import alpha_axis


class Pen(NamedTuple):
    colour: str
    width: float


# Each is thinner than the one beneath it, so that paths which coincide all stay in sight.
PENS = {
    "exact": Pen(PATH, 5),
    "edgewise": Pen(RELAXED, 4),
    "block": Pen(PROXIMAL, 2.8),
    "tree": Pen(SKY, 1.8),
}


def against_alpha(
    title: str,
    alphas: Floats,
    columns: Mapping[Any, Floats],
    level: tuple[str, float] | None = None,
) -> Panel:
    """Each column begins at α = ∞ and ends at α → 0, which are drawn at the axis's two ends."""
    xs = np.array([2 * alphas[1], *alphas[1:-1], alphas[-2] / 2])
    data, heights = [], np.concatenate(list(columns.values()))
    for kind, column in columns.items():
        data.append(charts.line([xs, column], PENS[kind].colour, width=PENS[kind].width))
    if level and np.isfinite(level[1]):
        data.append(charts.line([xs[[0, -1]], [level[1]] * 2], TARGET, level[0], 2, "dash"))
        heights = np.append(heights, level[1])
    layout = {
        "xaxis": alpha_axis(xs),
        "yaxis": charts.axis("", charts.padded(heights, 0.08)),
        "shapes": [charts.cursor(xs)],
    }
    return Panel(title, data, layout)


def _step_axis(count: int) -> Spec:
    return charts.axis("tightening step", [-0.5, count - 0.5], dtick=1 + count // 12)


def bounds_panel(bounds: Floats, name: str, best: float) -> Panel:
    """The LP values coming down on the `best` score, with the current gap between them."""
    steps, colour = np.arange(len(bounds)), PENS["block"].colour
    points = np.column_stack([steps, bounds])
    data = [charts.line(points.T, colour, width=1.2, dash="dot")]
    if np.isfinite(best):
        ends = np.column_stack([bounds, np.full(len(bounds), best)])
        data += [
            charts.line([[-0.5, len(steps) - 0.5], [best, best]], TARGET, name, 2.5, "dash"),
            charts.line([each(np.column_stack([steps, steps])), each(ends)], ALERT, "gap", 5),
        ]
    data += [
        charts.line(charts.so_far(points), colour, "LP bound", 3),
        charts.dots(charts.so_far(points), colour, size=11),
    ]
    heights = charts.axis("", charts.padded([*bounds, best], 0.1))
    return Panel("The integrality gap", data, {"xaxis": _step_axis(len(steps)), "yaxis": heights})


def counts_panel(title: str, counts: Integers) -> Panel:
    if not counts.any():
        return Panel(title, message="No block is added.")
    steps, top = np.arange(len(counts)), counts.max()
    bars = {
        "type": "bar",
        "x": steps,
        "y": counts,
        "text": list(map(str, counts)),
        "textposition": "outside",
        "hoverinfo": "skip",
        "width": 0.6,
        "marker": {"color": PROXIMAL, "opacity": each(0.3 + 0.7 * np.eye(len(steps)))},
    }
    heights = charts.axis("", [0, 1.3 * top], showticklabels=False, showgrid=False)
    return Panel(title, [bars], {"xaxis": _step_axis(len(steps)), "yaxis": heights})
