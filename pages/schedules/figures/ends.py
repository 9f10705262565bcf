"""The pictures of where the entropy path and the central path end."""

import numpy as np

from maxent_core.arrays import Floats

from ...common.display import charts, polytope
from ...common.display.palette import PATH, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout, Trace
from ...common.models.charts import alpha_axis
from ..compute.ends import Ends
from .rivals import COLOURS

_LOOKS = {
    "entropy": (PATH, "entropy path", 4),
    "central": (COLOURS["central"], "central path", 2.5),
}


def face_panel(ends: Ends, title: str) -> Panel:
    """The polytope with the score upward, so that a tie is a flat top. `title` is the x axis's."""
    data: list[Trace] = []
    seen = np.vstack(list(ends.curves.values()))
    if ends.outline:
        data += polytope.body(ends.outline, RELAXED, "relaxed polytope", 0.1, "relaxed polytope")
        seen = np.vstack([seen, ends.outline.corners])
    if (face := ends.face) is not None:
        data.append(charts.line(face.T, TARGET, "tied for best", 5, role="face"))
    for role, points in ends.curves.items():
        data += _path(role, points)
    whole = not ends.outline or ends.outline.complete
    layout = polytope.space([title, "expected score"], seen)
    heading = "Two paths climb to the best score"
    return Panel(heading, data, layout, "shadow" if whole else "partial shadow", tab="Polytope")


def marginal_panel(ends: Ends, title: str) -> Panel:
    alphas, data = ends.entropic.alphas, []
    for role, points in ends.curves.items():
        data += _path(role, np.column_stack([alphas, points[:, 0]]))
    heights = np.concatenate([points[:, 0] for points in ends.curves.values()])
    layout: Layout = {
        "xaxis": {**alpha_axis(np.append(alphas, alphas[-1] / 1.5)), "dtick": 2},
        "yaxis": charts.axis("", charts.padded([*heights, heights[0] + 0.01], 0.1)),
        "shapes": [charts.cursor(alphas)],
    }
    return Panel(f"{title} along each path", data, layout, tab="Marginal")


def _path(role: str, points: Floats) -> list[Trace]:
    colour, name, width = _LOOKS[role]
    return [
        charts.line(points.T, colour, name, width, role=role),
        charts.dots(charts.current(points), colour, size=6 + 2 * width, role=role),
    ]
