"""Why the two methods meet: Johnson's Figure 1, and the same steps in weight space."""

from collections.abc import Callable, Sequence

import numpy as np

from maxent_core.arrays import Floats, Integers

from ...common.display import charts, polytope
from ...common.display.motion import Each, each
from ...common.display.palette import GREY, INK, PAPER, PATH, PROXIMAL, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Annotation, Layout, Trace
from ...common.display.steady import steady
from ...common.display.text import number
from ..slices import Slice, Slices

_NOTHING = np.empty((0, 2))
_LEVEL_SET = "method 1: random enough"
_MOST_ARROWHEADS = 30


def slice_panel(slices: Slices, constant: float = 0.0, exact: bool = True) -> Panel:
    """Step 0 shows the start. A step with no slice shows the nearest that has one, and says so."""
    drawn = np.flatnonzero([cut is not None for cut in slices.steps]) + 1
    if not len(drawn):
        return Panel("Why the methods meet", message=slices.obstacle, tab="Why")
    nearest = abs(np.arange(len(slices.steps) + 1)[:, None] - drawn).argmin(axis=1)
    cuts = [cut for cut in slices.steps if cut]
    shift = np.array([0, constant])
    views = np.array([cut.view for cut in cuts]) + shift
    digits = 4 - np.floor(np.log10(np.ptp(views, axis=1).min(axis=1))).astype(int)

    def moving(part: Callable[[Slice], Floats], at_start: bool = False) -> list[Each]:
        rows = [(part(cut) + shift).round(kept) for cut, kept in zip(cuts, digits, strict=True)]
        at = nearest if at_start or drawn[0] > 1 else np.append(len(rows), nearest[1:])
        return [each([row[:, axis] for row in (*rows, _NOTHING)], at) for axis in (0, 1)]

    body = "all choices" if exact else "relaxed polytope"
    plane = moving(lambda cut: np.column_stack([cut.view[:, 0], cut.current[[1, 1]]]))
    whole = moving(lambda cut: cut.path if cut.holds_path else _NOTHING, at_start=True)
    projected = moving(lambda cut: _NOTHING if cut.holds_path else cut.path)
    ball = moving(lambda cut: _closed(cut.ball))
    data = [
        _region(
            moving(lambda cut: _closed(cut.polytope), at_start=True), GREY, body, "polytope", 1.3
        ),
        _region(moving(lambda cut: _closed(cut.level_set)), RELAXED, _LEVEL_SET, "level set"),
        polytope.face(ball, None, PAPER, 0.8, role="ball"),
        _region(ball, PROXIMAL, "method 2: near the previous point", "ball"),
        charts.line(plane, TARGET, "plane of equal score", 2.5, role="plane"),
        charts.line(whole, PATH, "shared path", 3, role="path"),
        charts.line(projected, PATH, "path η(α), projected", 3, role="path"),
        charts.rings(
            moving(lambda cut: cut.previous[None], at_start=True), INK, "previous", role="previous"
        ),
        charts.dots(moving(lambda cut: cut.current[None]), INK, size=11, role="iterates"),
    ]
    layout: Layout = {
        "xaxis": charts.axis("", showticklabels=False, showgrid=False)
        | {"range": each(views[:, :, 0], nearest), "zeroline": False},
        "yaxis": charts.axis("average score", showgrid=False, zeroline=False, nticks=5)
        | {"range": each(views[:, :, 1], nearest)},
        "annotations": [
            *_point_names([cuts[k] for k in nearest], drawn[nearest], shift),
            *_method_names([cuts[k] for k in nearest], shift),
        ],
    }
    titles = [_title(step, drawn[k], cuts[k].zoom) for step, k in enumerate(nearest)]
    return Panel(each(titles), data, layout, kind="slice", tab="Why")


def _title(step: int, shown: int, zoom: float) -> str:
    if (step, shown) == (0, 1):
        return "Both start where entropy is greatest"
    if step != shown:
        return f"Too fine a step to draw: this is step {shown}"
    title = "Both methods land on the same point"
    return title if zoom < 1.5 else f"{title} (zoom ×{number(float(f'{zoom:.2g}'), 3)})"


def _closed(outline: Floats) -> Floats:
    return np.vstack([outline, outline[:1]])


def _region(outline: list[Each], colour: str, name: str, role: str, width: float = 2.2) -> Trace:
    tint = "rgba({}, {}, {}, 0.18)".format(*bytes.fromhex(colour[1:]))
    return charts.line(outline, colour, name, width, role=role, fill="toself", fillcolor=tint)


def _point_names(cuts: Sequence[Slice], steps: Integers, shift: Floats) -> list[Annotation]:
    """For the `cuts` of these `steps`. Each name stands on the side that the path leaves free."""
    before, after = (
        np.array([(cut.previous, cut.current) for cut in cuts]).transpose(1, 0, 2) + shift
    )
    rightward = after[:, 0] > before[:, 0] - 1e-9

    def name(role: str, texts: list[str], points: Floats, up: bool) -> Annotation:
        return {
            "name": role,
            "text": each(texts),
            "x": each(points[:, 0]),
            "y": each(points[:, 1]),
            "xanchor": each(["right" if side == up else "left" for side in rightward]),
            "yshift": 14 if up else -16,
            "showarrow": False,
        }

    earlier = ["start" if step == 1 else "" for step in steps]
    later = ["" if steps[0] == 1 else "new point"] + ["new point"] * (len(cuts) - 1)
    tops = np.array([cut.polytope[cut.polytope[:, 1].argmax()] for cut in cuts]) + shift
    best = name(
        "corners", ["best score" if _shows_the_end(cut) else "" for cut in cuts], tops, True
    )
    return [name("previous", earlier, before, False), name("iterates", later, after, True), best]


def _method_names(cuts: Sequence[Slice], shift: Floats) -> list[Annotation]:
    """At each region's lowest point, if the two are far enough apart."""
    sets = np.array([cut.level_set[cut.level_set[:, 1].argmin()] for cut in cuts]) + shift
    balls = np.array([cut.ball[cut.ball[:, 1].argmin()] for cut in cuts]) + shift
    sets[:, 0] = (sets[:, 0] + [cut.level_set[:, 0].mean() for cut in cuts]) / 2  # off the rim
    shown = abs(sets - balls)[:, 1] > [0.15 * np.ptp(cut.view[:, 1]) for cut in cuts]
    methods = ("level set", 1, RELAXED, sets, True), ("ball", 2, PROXIMAL, balls, False)
    return [
        {
            "name": role,
            "text": f"<b>method {k}</b>",
            "x": each(points[:, 0]),
            "y": each(points[:, 1]),
            "yshift": 20 if always else -11,
            "font": {"color": colour},
            "visible": each([bool(step and (always or apart)) for step, apart in enumerate(shown)]),
            "showarrow": False,
        }
        for role, k, colour, points, always in methods
    ]


def _shows_the_end(cut: Slice) -> bool:
    """Whether the slice's top corner is the path's end, in view and clear of the iterate."""
    top, size = cut.polytope[cut.polytope[:, 1].argmax()], np.ptp(cut.view, axis=0)
    arrives = cut.holds_path and (abs(cut.path[-1] - top) < 0.01 * size).all()
    return bool(arrives and cut.zoom < 1.5 and top[1] - cut.current[1] > 0.1 * size[1])


@steady
def largest_two(theta: Floats, start: Floats) -> Integers:
    """The features on whose axes weight space is drawn. Those that a rule decides come last."""
    decided = abs(start - 0.5) > 0.5 - 1e-9
    return np.sort(np.lexsort((-abs(theta), decided))[:2])


def weights_panel(theta: Floats, weights: Floats, names: Sequence[str], columns: Integers) -> Panel:
    """The iterates' `weights`, a row for each step, on the axes of one or two `columns`."""
    if not theta[columns].any():
        message = (
            "Every weight that the rules leave in play is 0."
            if theta.any()
            else "Every weight is 0."
        )
        return Panel("The steps add up", message=message, tab="Weights")
    blank = [(0, 0), (0, 2 - len(columns))]
    points, (direction,) = np.pad(weights[:, columns], blank), np.pad(theta[None, columns], blank)
    lengths = points @ direction / (direction @ direction)
    # The view holds still while several steps add up, and then steps back.
    first = max(lengths[min(3, len(lengths) - 1)], 1e-300)
    reach = first * 3 ** np.ceil(np.log(np.maximum(lengths / first, 1)) / np.log(3) - 1e-9)
    reach = np.minimum(reach, max(lengths[-1], first))
    spans = np.outer(reach * abs(direction).max(), [-0.7, 0.7])
    titles = [f"weight of {names[column]}" for column in columns] + [""]
    xaxis, yaxis = (
        charts.axis(title, zeroline=True, nticks=5) | {"range": each(spans + middle[:, None])}
        for title, middle in zip(titles, np.outer(direction, reach / 2), strict=False)
    )
    ray = [each(np.outer(reach, [0, 2 * x])) for x in direction]
    data = [
        charts.line(ray, PATH, "θ/α as α falls", 2, role="path"),
        *_arrows(points, lengths, reach),
        charts.dots(charts.current(points), INK, size=11, role="iterates"),
    ]
    layout: Layout = {"xaxis": xaxis, "yaxis": yaxis, "annotations": [_sum_name(points)]}
    title = "Small steps add up to one big step"
    return Panel(title, data, layout, "exact" if len(theta) <= 2 else "shadow", tab="Weights")


def _arrows(points: Floats, lengths: Floats, reach: Floats) -> list[Trace]:
    """Each step so far. One too short for an arrowhead has none."""
    steps = np.diff(lengths, prepend=0)
    sizes = [
        np.where(steps[: k + 1] > far / _MOST_ARROWHEADS, 15, 0) for k, far in enumerate(reach)
    ]
    arrows = charts.line(charts.so_far(points), PROXIMAL, "proximal steps θ/β", 4, role="steps")
    arrows["mode"] = "lines+markers"
    arrows["marker"] = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": each(sizes),
        "color": PROXIMAL,
        "opacity": 1,
        "line": {"width": 0},
    }
    return [arrows]


def _sum_name(points: Floats) -> Annotation:
    """Beside the current point, on the side that the ray leaves free."""

    def term(k: int) -> str:
        return f"step {k}"

    sums = ["start", term(1), f"{term(1)} + {term(2)}"]
    sums += [f"{term(1)} + … + {term(k)}" for k in range(3, len(points))]
    x, y = np.where(points[-1] >= 0, 1, -1)
    steep = abs(points[-1, 1]) >= abs(points[-1, 0])
    return {
        "name": "steps",
        "text": each(sums[: len(points)]),
        "x": each(points[:, 0]),
        "y": each(points[:, 1]),
        "xanchor": "right" if x > 0 else "left",
        "bgcolor": PAPER,
        "xshift": -20.0 * x if steep else 0.0,
        "yshift": (6.0 if steep else 26.0) * y,
        "showarrow": False,
    }
