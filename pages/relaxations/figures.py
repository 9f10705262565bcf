"""The pictures of relaxations: their paths compared, and the bound as blocks go in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.map.tightening import TighteningStep

from ..common.display import charts, polytope
from ..common.display.motion import each
from ..common.display.palette import ALERT, BROWN, MUTED, OLIVE, PATH, PROXIMAL, SKY, TARGET
from ..common.display.show import Panel
from ..common.display.specs import Axis, Layout, Trace
from ..common.display.text import number
from ..common.models.backdrop import Backdrop
from ..common.models.charts import alpha_axis
from ..common.models.departure import Departure
from ..common.models.space import entropy_projection, objective
from .settings import LABELS, Kind


class Stroke(NamedTuple):
    colour: str
    width: float


# Each is thinner than the one beneath it, so that paths which coincide all stay in sight.
STROKES: dict[Kind, Stroke] = {
    "exact": Stroke(PATH, 5),
    "edgewise": Stroke(PROXIMAL, 3.6),
    "block": Stroke(BROWN, 2.4),
    "tree": Stroke(OLIVE, 1.6),
}
_PLAIN_NAMES = {
    "marginal polytope": "possible (grey)",
    "relaxed polytope": "impossible (pink)",
    "exact": "exact method",
    "edge-wise": "edge-wise shortcut",
}


def paths_panel(
    scenery: Backdrop,
    moments: Mapping[Kind, Floats],
    plain: mx.EntropyPath,
    start: Floats | None = None,
    blocks: mx.Entropy | None = None,
    leaving: Departure | None = None,
) -> Panel:
    """Each entropy's `moments`, a row for each step. `plain` is one path from the uniform start."""
    space, data = scenery.space, []
    if blocks:
        body = entropy_projection(space, blocks)
        data += polytope.body(body, SKY, "blocks' polytope", 0, "block polytope", dash="dash")
    uniform = space.of(plain.moments_from_start)
    if start is not None:
        data.append(
            charts.line(uniform.T, MUTED, "from the uniform start", 2, role="uniform start")
        )
    curves = {kind: space.of(rows).round(6) for kind, rows in moments.items()}
    for kind, curve in curves.items():
        colour, width = STROKES[kind]
        data.append(charts.line(curve.T, colour, LABELS[kind].lower(), width, role=kind))
    for kind, curve in curves.items():
        colour, width = STROKES[kind]
        data.append(charts.dots(charts.current(curve), colour, size=4 + 3 * width, role=kind))
    if leaving:
        name, place = f"impossible by α = {number(leaving.alpha)}", space.of(leaving.moments[None])
        data.append(charts.dots(place.T, ALERT, name, 9, "diamond", role="departure"))
    handle = (plain.start if start is None else start) if scenery.true else None
    if handle is not None and scenery.by_score:  # The polytope is too slender to hold a label.
        data.append(charts.dots(space.of(handle[None]).T, TARGET, "start", 9, role="start"))
    elif handle is not None:
        data.append(charts.labels(space.of(handle[None]).T, ["start"], TARGET, "start"))
    # A projected θ would suit the end of one path and mislead about the others.
    end = plain.moments[-1] if objective(space, scenery.model)[1] else None
    # The camera goes by the uniform start's path, so that it holds still during a drag.
    return scenery.panel("The paths", data, uniform, handle, end)


def in_plain_words(panel: Panel) -> Panel:
    """The key of a panel in which one shortcut leaves what is possible."""
    return replace(panel, data=[_plainly(trace) for trace in panel.data])


def _plainly(trace: Trace) -> Trace:
    name = trace.get("name", "")
    name = "turns impossible" if name.startswith("impossible by") else name
    return trace | {"name": _PLAIN_NAMES.get(name, name)}


def against_alpha(
    title: str,
    alphas: Floats,
    columns: Mapping[Kind, Floats],
    stopped: bool,
    level: tuple[str, float] | None = None,
) -> Panel:
    """Each column runs from α = ∞ to α → 0, unless `stopped`. Both are drawn at the edges."""
    xs = np.array([2 * alphas[1], *alphas[1:-1], alphas[-1] if stopped else alphas[-2] / 2])
    data, heights = [], np.concatenate(list(columns.values()))
    for kind, column in columns.items():
        colour, width = STROKES[kind]
        data.append(charts.line([xs, column], colour, LABELS[kind].lower(), width, role=kind))
    if level and np.isfinite(level[1]):
        data.append(_level(xs[[0, -1]], *level))
        heights = np.append(heights, level[1])
    layout: Layout = {
        "xaxis": alpha_axis(xs),
        "yaxis": charts.axis("", charts.padded(heights, 0.08)),
        "shapes": [charts.cursor(xs)],
    }
    return Panel(title, data, layout, tab="Score" if level else "Ends")


def _level(span: Sequence[float] | Floats, name: str, height: float) -> Trace:
    return charts.line([span, [height, height]], TARGET, name, 2, "dash", role="optimum")


def shrinking_panel(scenery: Backdrop, steps: Sequence[TighteningStep]) -> Panel:
    bodies = [
        entropy_projection(scenery.space, mx.block_entropy(scenery.model, step.blocks))
        if step.blocks
        else scenery.outer
        for step in steps
    ]
    outlines = [np.vstack([body.corners, body.corners[:1]]).round(6) for body in bodies]
    columns = [each([outline[:, k] for outline in outlines]) for k in (0, 1)]
    points = scenery.space.of(np.array([step.moments for step in steps]))
    data = [
        polytope.face(columns, None, SKY, 0.15, role="block polytope"),
        charts.line(columns, SKY, "with the blocks", role="block polytope"),
        charts.dots(charts.current(points), PATH, "its optimum", 15, role="bound"),
    ]
    return scenery.panel("The polytope shrinks", data, points)


def _step_axis(count: int) -> Axis:
    return charts.axis("tightening step", [-0.5, count - 0.5], dtick=1 + count // 12)


def bounds_panel(bounds: Floats, name: str, best: float, is_proved: bool) -> Panel:
    """The LP values coming down on the `best` score, with the current gap between them."""
    steps = np.arange(len(bounds))
    points = np.column_stack([steps, bounds])
    data = [charts.line(points.T, PATH, width=1.2, dash="dot", role="bound")]
    if np.isfinite(best):
        gaps = each(np.column_stack([steps, steps])), each([[bound, best] for bound in bounds])
        data += [
            _level([-0.5, len(steps) - 0.5], name, best),
            charts.line(gaps, ALERT, "gap", 5, role="gap"),
        ]
    data += [
        charts.line(charts.so_far(points), PATH, "LP bound", 3, role="bound"),
        charts.dots(charts.so_far(points), PATH, size=11, role="bound"),
    ]
    heights = charts.axis("score", charts.padded([*bounds, best], 0.1))
    layout: Layout = {"xaxis": _step_axis(len(steps)), "yaxis": heights}
    title = "The integrality gap" if is_proved else "The gap to the best found"
    return Panel(title, data, layout, tab="Gap")


def counts_panel(counts: Sequence[int]) -> Panel:
    title, steps = "The price: blocks in the relaxation", np.arange(len(counts))
    if not any(counts):
        return Panel(title, message="No block is added.", tab="Blocks")
    bars = charts.trace(
        [steps, counts],
        role="counts",
        type="bar",
        text=list(map(str, counts)),
        textposition="outside",
        width=0.6,
        marker={"color": SKY, "opacity": each(0.3 + 0.7 * np.eye(len(steps)))},
    )
    heights = charts.axis("", [0, 1.3 * max(counts)], showticklabels=False, showgrid=False)
    return Panel(title, [bars], {"xaxis": _step_axis(len(steps)), "yaxis": heights}, tab="Blocks")
