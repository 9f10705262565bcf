"""In one dimension the ellipsoid is an interval and the method is bisection, so g fits in."""

import numpy as np

from maxent_core.arrays import Floats

from ...common.display import charts, polytope
from ...common.display.motion import each
from ...common.display.palette import ALERT, MUTED, PATH, PROXIMAL, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Axis, Layout, Trace
from ...common.families.ellipsoid_marks import only, short, views
from ..run import Run
from .marks import guess, newton_iterates, optimum

_SIDES = np.array([-1.0, 1.0])


def interval_panel(run: Run, level: float | None, follow: bool, newton: bool) -> Panel:
    centres, afters = run.column("centre"), run.column("next_centre")
    factors, next_factors = run.column("factor"), run.column("next_factor")
    middles, sizes = views(centres, factors, afters, next_factors, follow)
    least, spans = run.newton.entropy, middles + sizes[:, None] * _SIDES
    tops = run.heights((spans - run.optimum)[..., None]).max(axis=1)
    rows = least + tops[:, None] * [-0.25, 1.05]
    whole, kept = centres + abs(factors[:, 0]) * _SIDES, afters + abs(next_factors[:, 0]) * _SIDES
    slopes = run.column("gradient")
    lost = np.where(slopes > 0, whole[:, ::-1], whole)  # from the uphill end
    lost[:, 1] = np.where(slopes[:, 0] > 0, kept[:, 1], kept[:, 0])
    tangents = [each(spans), each(run.values[:, None] + slopes * (spans - run.points))]

    def band(ends: Floats, colour: str, opacity: float) -> Trace:
        corners = [each(ends[:, [0, 1, 1, 0]]), each(rows[:, [0, 0, 1, 1]])]
        return polytope.face(corners, None, colour, opacity)

    def bar(ends: Floats, colour: str, name: str, drop: float) -> Trace:
        return charts.line([each(ends), each(least - np.outer(tops, [drop] * 2))], colour, name, 5)

    cut = [
        *charts.with_role("cut", band(lost, ALERT, 0.22), bar(lost, ALERT, "cut", 0.17)),
        *charts.with_role("next", bar(kept, PROXIMAL, "next interval", 0.17)),
        charts.line(tangents, RELAXED, "gradient, as a slope", 1.5, role="tangent"),
    ]
    graph = _graph_of_g(run, abs(factors).min() / 30, 3 * sizes.max(), newton)
    if level is not None:
        graph.append(charts.line([each(spans), [level] * 2], TARGET, "τ", 1.5, "dash", role="lion"))
    data = [
        *charts.with_role("ellipsoid", band(whole, PATH, 0.09), bar(whole, PATH, "interval", 0.1)),
        *only(np.arange(len(run)) > 0, graph),
        *only(run.cutting, cut),
        guess(np.column_stack([run.points, run.values])),
    ]
    layout: Layout = {"xaxis": _following("λ", spans, sizes), "yaxis": _following("g", rows, tops)}
    return Panel("Searching the log-weights λ, along one line", data, layout, "exact", tab="Search")


def _graph_of_g(run: Run, nearest: float, furthest: float, newton: bool) -> list[Trace]:
    least, steps = run.newton.entropy, np.geomspace(nearest, furthest, 300)
    offsets = np.concatenate([-steps[::-1], steps])[:, None]
    curve = [(run.optimum + offsets)[:, 0], least + run.heights(offsets)]
    traces = [charts.line(curve, MUTED, "g", 2, role="graph")]
    if newton:
        values = [step.value for step in run.newton.steps]
        traces += newton_iterates(np.column_stack([run.newton_points, values]))
    return [*traces, optimum(np.append(run.optimum, least))]


def _following(title: str, spans: Floats, sizes: Floats) -> Axis:
    return charts.axis(title, each(short(spans, sizes)), showgrid=False, nticks=5)
