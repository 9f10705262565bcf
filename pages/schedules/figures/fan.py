"""The pictures of the paths as the objective turns."""

from dataclasses import replace

import numpy as np

from ...common.display import charts, polytope
from ...common.display.motion import each
from ...common.display.palette import GREY, PATH, SKY, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout
from ...common.display.text import number
from ..compute.fan import Fan

_WARM = 8  # The point of each path that is set beside its end.


def _warm_name(fan: Fan) -> str:
    return f"α = {number(fan.paths[0].alphas_from_start[_WARM], 2)}"


def fan_panel(fan: Fan) -> Panel:
    curves = fan.curves
    centre, reach = curves[0, 0], 0.22 * np.ptp(fan.backdrop.outer.corners, axis=0).max()
    heads = centre + (reach or 1) * fan.directions / np.linalg.norm(fan.directions[0])
    arrows = [polytope.arrow(centre, head, TARGET, "θ in this plane")[0] for head in heads]
    contour = np.vstack([curves[:, _WARM], curves[0, _WARM]])
    data = [
        charts.line(charts.segments(curves), SKY, "other paths", 1.2, role="other paths"),
        charts.line(contour.T, GREY, _warm_name(fan), 1.5, "dash", role="warm points"),
        charts.line([each(curves[:, :, k]) for k in (0, 1)], PATH, "path η(α)", 4, role="curve"),
        charts.dots(charts.current(curves[:, -1]), PATH, size=14, role="ends"),
        arrows[0] | {"x": each([a["x"] for a in arrows]), "y": each([a["y"] for a in arrows])},
    ]
    return replace(fan.backdrop.panel("The paths", data, curves[0]), tab="Paths")


def turning_panel(fan: Fan, axis: int) -> Panel:
    """One coordinate as the objective turns: smooth when warm, and in jumps at the end."""
    turns, title = np.append(fan.degrees, 360), fan.backdrop.space.titles[axis]
    ends, warm = (np.resize(fan.curves[:, k, axis], len(turns)) for k in (-1, _WARM))
    data = [
        charts.line([turns, warm], GREY, _warm_name(fan), 2, "dash", role="warm points"),
        charts.dots([turns, ends], PATH, "α → 0", 7, role="ends"),
        charts.dots(charts.current(np.column_stack([turns, ends])), PATH, size=14, role="ends"),
    ]
    layout: Layout = {
        "xaxis": charts.axis("", [-12, 372], dtick=90, ticksuffix="°"),
        "yaxis": charts.axis("", charts.padded([0, 1, *ends, *warm], 0.1), dtick=0.5),
        "shapes": [charts.cursor(fan.degrees)],
    }
    return Panel(f"{title} as θ turns", data, layout, tab=title[:12])
