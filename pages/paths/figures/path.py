"""The whole path: in the polytope, and as every marginal against α."""

from collections.abc import Callable, Sequence

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.graphical.structure import Feature

from ...common.display import charts, polytope
from ...common.display.motion import each
from ...common.display.palette import ALERT, GREY, PATH, PROXIMAL, SKY, STATES, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Annotation, Layout, Trace
from ...common.display.text import literal, number
from ...common.models.backdrop import Backdrop
from ...common.models.charts import alpha_axis
from ...common.models.departure import Departure
from ...common.models.drawn import has_many_states
from ...common.models.space import objective

MOST_NAMED_LINES = 40
_MOST_LABELLED_LINES = 12
_MOST_POINTS = 30_000
_LABEL_GAP = 0.14


def polytope_panel(
    scenery: Backdrop,
    curve: mx.EntropyPath,
    proximal: mx.EntropyPath,
    leaving: Departure | None = None,
    plane: bool = False,
) -> Panel:
    space, data = scenery.space, []
    points, line = space.of(proximal.moments_from_start), space.of(curve.moments_from_start)
    direction, whole = objective(space, scenery.model, curve.moments[-1])
    if plane and whole and direction.any():
        data.append(polytope.level_sets(scenery.outer, direction, points @ direction, TARGET))
    data += [
        charts.line(line.T, PATH, "path η(α)", 3, role="path"),
        charts.rings(charts.so_far(points), PROXIMAL, "proximal iterates", role="iterates"),
        charts.dots(charts.current(points), PROXIMAL, size=13, role="iterates"),
    ]
    if leaving:
        name, place = f"impossible by α = {number(leaving.alpha)}", space.of(leaving.moments[None])
        data.append(charts.dots(place.T, ALERT, name, 9, "diamond", role="departure"))
    return scenery.panel("The path in the polytope", data, line, end=curve.moments[-1])


def marginals_panel(
    curve: mx.EntropyPath,
    proximal: mx.EntropyPath,
    label: Callable[[Feature], str],
    leaves_at: float | None = None,
) -> Panel:
    """The `curve`'s marginals against α as lines, and the current iterate's as rings."""
    model, alphas = curve.entropy.model, curve.alphas
    features, kinds, pens, heights = plotted(model)
    count, lines = len(features), heights(curve.moments)
    names = list(map(label, features)) if count <= MOST_NAMED_LINES else []
    shown = np.unique(np.linspace(0, count - 1, _MOST_POINTS // len(alphas)).astype(int))
    data = [
        _lines(alphas, lines, names, columns, *pen)
        for kind, pen in enumerate(pens)
        if len(columns := shown[kinds[shown] == kind])
    ]
    places = proximal.alphas_from_start.clip(max=alphas[0])
    if count <= MOST_NAMED_LINES:
        rows = np.repeat(places[:, None], count, axis=1), heights(proximal.moments_from_start)
        data.append(charts.rings(list(map(each, rows)), PROXIMAL, "proximal", 9, role="iterates"))
    shapes = [charts.cursor(places)]
    if leaves_at:
        wall = charts.cursor(places)
        wall.update({"x0": leaves_at, "x1": leaves_at, "line": {"color": ALERT, "width": 1.5}})
        shapes.append(wall | {"name": "departure"})
    many = has_many_states(model)
    layout: Layout = {
        "xaxis": alpha_axis(alphas),
        "yaxis": charts.axis("chance" if many else "chance of being 1", [-0.06, 1.06], dtick=0.5),
        "shapes": shapes,
    }
    if count <= _MOST_LABELLED_LINES:
        layout["annotations"] = _end_labels(names, lines[-1])
        longest = max(len(str(end["text"])) for end in layout["annotations"])
        layout["margin"] = {"r": 12 + 7 * min(longest, 14)}
    part = "" if len(shown) == count else f" ({len(shown):,} of {count:,})"
    title = "Each node's states" if many else "Every marginal"
    return Panel(f"{title} against α{part}", data, layout, tab="Marginals")


def plotted(
    model: mx.Model,
) -> tuple[list[Feature], Integers, list[tuple[str, str]], Callable[[Floats], Floats]]:
    """Each line's event and kind; each kind's colour and name; and from moments to the lines."""
    if not has_many_states(model):
        kinds = (np.arange(model.size) < len(model.variables)).astype(int)
        return model.features, kinds, [(SKY, "edges"), (PATH, "nodes")], np.asarray
    nodes, states = np.nonzero(np.array(model.sizes)[:, None] > np.arange(max(model.sizes)))
    events = [(mx.Indicator(*pair),) for pair in zip(nodes.tolist(), states.tolist(), strict=True)]
    pens = [(colour, f"state {k}") for k, colour in enumerate(STATES)] + [(GREY, "state 8 and up")]
    kinds = np.minimum(states, len(STATES))
    return events, kinds, pens, lambda moments: model.marginals(moments)[:, nodes, states]


def _lines(
    alphas: Floats, values: Floats, names: Sequence[str], columns: Integers, colour: str, name: str
) -> Trace:
    heights = values[:, columns].T.round(4)
    lines = np.stack(np.broadcast_arrays(alphas.astype("f4"), heights), axis=2)
    width = 2.2 if 0 < len(names) < 20 else 0.8
    trace = charts.line(charts.segments(lines).round(12), colour, name, width, role=name)
    if names:
        texts = [literal(names[column]) for column in columns]
        trace |= {"hoverinfo": "text+y", "hovertext": np.repeat(texts, len(alphas) + 1)}
    return trace


def _end_labels(names: Sequence[str], ends: Floats) -> list[Annotation]:
    """Names beside the lines' ends. Lines that end close together share a label."""
    groups: list[list[int]] = []
    for line in np.argsort(ends.round(2), kind="stable").tolist():
        if groups and ends[line] - ends[groups[-1][0]] < _LABEL_GAP:
            groups[-1].append(line)
        else:
            groups.append([line])
    texts = [" ".join(names[line] for line in group) for group in groups]
    return [
        {
            "text": literal(text if len(text) <= 14 else text[:12] + "…"),
            "x": 1,
            "y": ends[group[0]],
            "xref": "paper",
            "xanchor": "left",
            "showarrow": False,
        }
        for text, group in zip(texts, groups, strict=True)
    ]
