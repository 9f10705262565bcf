"""The pictures of the bounds on ln Z, and of the marginals behind them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.baselines.membership import products

from ...common.display import charts, polytope
from ...common.display.motion import each
from ...common.display.palette import ALERT, BROWN, FAINT, OLIVE, PATH, PROXIMAL, SKY
from ...common.display.show import Panel
from ...common.display.specs import Axis, Layout, Trace
from ...common.display.text import number
from ...common.models.backdrop import Backdrop
from ...common.models.space import Space
from .compute import Estimates

_JUMP = 0.3  # A marginal that moves this far between temperatures has changed to another solution.
_GRID = 9
_SIDE_ON = {"x": 1.75, "y": -1.0, "z": 0.35}  # From here the surface is seen to curve.


class Look(NamedTuple):
    """How a method is drawn, and what its value of ln Z and its marginals are called."""

    colour: str
    width: float
    dash: str
    value: str
    marginals: str


# Each is thinner than the one beneath it, so that lines which coincide all stay in sight.
LOOKS = {
    "exact": Look(PATH, 5, "", "true ln Z", "true marginals"),
    "trees": Look(OLIVE, 3, "", "upper bound (trees)", "trees"),
    "mean field": Look(PROXIMAL, 3, "", "lower bound (mean field)", "mean field"),
    "propagation": Look(BROWN, 2, "dash", "guess (propagation)", "propagation"),
}


def look_of(it: Estimates, name: str) -> Look:
    """Trees cannot hold a hyperedge, so that model's upper bound has another source."""
    if name == "trees" and it.bounds.relaxation != "trees":
        return LOOKS[name]._replace(value="upper bound", marginals="upper bound's")
    return LOOKS[name]


def values_panel(it: Estimates, errors: bool = False) -> Panel:
    """ln Z against temperature. With `errors`, less the truth or else the lower bound."""
    alphas, values, title = it.alphas, it.values, "ln Z as the model cools"
    if errors and "exact" in values:
        title = "Each method's error: its value minus the true ln Z"
        values = {name: column - values["exact"] for name, column in values.items()}
    elif errors and it.bounds.mean_field:
        title = "Each value minus the lower bound"
        values = {name: column - it.bounds.lower for name, column in values.items()}
    heights = np.concatenate(list(values.values()))
    low, high = charts.padded([*heights, *([-0.01, 0.01] if errors else [])], 0.07)
    data = []
    if {"trees", "mean field"} <= values.keys():
        outline = [*alphas, *alphas[::-1]], [*values["trees"], *values["mean field"][::-1]]
        data.append(polytope.face(outline, None, FAINT, 0.6, role="bracket"))
    for name in (name for name in LOOKS if name in values):
        colour, width, dash, label, _ = look_of(it, name)
        points = np.column_stack([alphas, values[name]])
        if np.isfinite(values[name]).any():
            data.append(charts.line(points.T, colour, label, width, dash, role=name))
            data.append(charts.dots(charts.current(points), colour, size=5 + 2 * width, role=name))
    if len(late := alphas[it.unsettled]):
        floor = np.full(len(late), low + 0.025 * (high - low))
        data.append(charts.dots([late, floor], ALERT, "did not settle", 8, "x", role="unsettled"))
    layout: Layout = {
        "xaxis": _alpha_axis(alphas),
        "yaxis": charts.axis("", [low, high]),
        "shapes": [charts.cursor(alphas)],
    }
    return Panel(title, data, layout, tab="ln Z")


def _alpha_axis(alphas: Floats) -> Axis:
    """The span is short, so powers of ten alone would be too few ticks."""
    decades = 10.0 ** np.arange(np.floor(np.log10(alphas.min())), np.log10(alphas.max()) + 1)
    ticks = np.outer(decades, [1, 2, 5]).ravel()
    span, texts = [alphas.max() * 1.05, alphas.min() / 1.08], list(map(number, ticks))
    return charts.axis("temperature α, hot to cold", span, True, tickvals=ticks, ticktext=texts)


def marginals_panel(scenery: Backdrop, it: Estimates) -> Panel:
    """Each method's marginals at every temperature, with a dot at the current one."""
    space, dots = scenery.space, []
    surface = product_surface(it.model, space) if "mean field" in it.moments else []
    data = [*surface]
    for name, moments in it.moments.items():
        colour, width, dash, _, label = look_of(it, name)
        points = np.where(np.isfinite(it.values[name])[:, None], space.of(moments), np.nan).round(6)
        jumps = np.flatnonzero(abs(np.diff(moments, axis=0)).max(axis=1) > _JUMP) + 1
        curve = np.insert(points, jumps if name in ("mean field", "propagation") else [], np.nan, 0)
        data.append(charts.line(curve.T, colour, label, width, dash, role=name))
        dots.append(charts.dots(charts.current(points), colour, size=5 + 3 * width, role=name))
    if it.propagation and it.before is not None and it.unsettled.any():
        swings = space.of(np.stack([it.before, it.propagation.moments], axis=1)).round(6)
        swings[~it.unsettled] = np.nan
        ends = [each(column) for column in swings.transpose(2, 0, 1)]
        dots += charts.with_role(
            "unsettled",
            charts.line(ends, ALERT, "its last swing", 2.5),
            charts.dots(ends, ALERT, size=12),
        )
    seen = space.of(np.vstack([np.empty((0, it.model.size)), *it.moments.values()]))
    panel = scenery.panel("The marginals", [*data, *dots], np.vstack([seen, scenery.outer.corners]))
    if surface:
        panel.layout["scene"]["camera"]["eye"] = _SIDE_ON
    return replace(panel, tab="Marginals")


def product_surface(model: mx.Model, space: Space) -> list[Trace]:
    """Where independent nodes can be. It is a surface only on three axes of one edge."""
    used = model.incidence[np.flatnonzero(space.axes.any(axis=0))]
    singles = np.unique(used.indices)
    if len(space.titles) != 3 or len(singles) != 2 or len(space.variables) != 2:
        return []
    grid = np.zeros((_GRID, _GRID, model.size))
    grid[..., singles] = np.moveaxis(np.indices((_GRID, _GRID)), 0, -1) / (_GRID - 1)
    points = space.of(products(model, grid))
    corners = np.arange(_GRID**2).reshape(_GRID, _GRID)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([corners + np.array([0, side, _GRID + 1]) for side in (1, _GRID)])
    rulings = charts.segments(np.concatenate([points, points.transpose(1, 0, 2)])[:, [0, -1]])
    return charts.with_role(
        "products",
        polytope.face(points.reshape(-1, 3).T, triangles.T, SKY, 0.12),
        charts.line(rulings, SKY, "independent nodes", 0.8),
    )
