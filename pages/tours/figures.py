"""The map of a rounding, and the histograms of its samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from maxent_core.arrays import Floats, Integers

from ..common.display import charts
from ..common.display.motion import Moving, each
from ..common.display.palette import ALERT, FAINT, GREY, INK, MUTED, PATH, PROXIMAL, RELAXED, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import literal

WEIGHT_LAYERS = tuple(f"weight {level}" for level in range(5))
_MOST_NAMED = 12
_MOST_NAMED_AT_THE_END = 60
_MOST_ARROWS = 150

# The layers of edges, from the bottom up: colour, width and dash.
_PENS = {
    "cut": (ALERT, 15, ""),
    "support": (FAINT, 2, ""),
    "skipped": (GREY, 2, "dot"),
    "whole": (RELAXED, 2.5, ""),
    "fractional": (RELAXED, 2.5, "dot"),
    **{layer: (PATH, 1 + 1.4 * level, "") for level, layer in enumerate(WEIGHT_LAYERS)},
    "tree": (PATH, 2.5, ""),
    "added": (PROXIMAL, 3, ""),
    "tour": (TARGET, 3.2, ""),
}
_SIDES = (  # Anticlockwise from the east.
    *("middle right", "top right", "top center", "top left"),
    *("middle left", "bottom left", "bottom center", "bottom right"),
)
_ARROWED = ("whole", "fractional", "tree", "added", "tour")


@dataclass(frozen=True)
class Frame:
    """One step. `edges` are pairs of cities by layer, and `labels` stand beside pairs of cities."""

    stage: str
    title: str
    sentence: str
    edges: Mapping[str, Any]
    round: int  # of the LP, from 0
    odd: Any = ()
    labels: Mapping[tuple[int, int], str] = field(default_factory=dict)
    drawn: int = 0  # samples so far

    def pairs(self, *layers: str) -> Integers:
        rows = [np.reshape(self.edges.get(layer, ()), (-1, 2)) for layer in layers]
        return np.vstack(rows).astype(np.intp)


def moving(values: Sequence[Any]) -> Moving:
    """`each`, sending a value that lasts for several steps only once."""
    fresh = [k == 0 or not _same(values[k - 1], value) for k, value in enumerate(values)]
    return each([v for v, new in zip(values, fresh, strict=True) if new], np.cumsum(fresh) - 1)


def _same(first: Any, second: Any) -> bool:
    return np.array_equal(first, second, equal_nan=True)


def map_panel(places: Floats, names: list[str], frames: list[Frame], directed: bool) -> Panel:
    key = {
        "cut": "violated cut",
        "whole": "LP: x = 1",
        "fractional": "x < 1",
        "tree": "tree",
        "added": "circulation" if directed else "matching",
        "tour": "tour",
    }
    thinning = float(np.clip(9 / np.sqrt(len(places)), 0.45, 1))
    data, extent = [], [places]
    for layer, (colour, width, dash) in _PENS.items():
        curves = [_curves(places[frame.pairs(layer)], bent=layer == "added") for frame in frames]
        if not any(map(len, curves)):
            continue
        extent += [curve.reshape(-1, 2) for curve in curves]
        columns = _moving_columns([charts.segments(curve) for curve in curves])
        pen = charts.line(columns, colour, key.get(layer, ""), width * thinning, dash)
        data.append(pen | {"opacity": 0.28 if layer == "cut" else 1})
        if directed and layer in _ARROWED and len(places) <= _MOST_ARROWS:
            data.append(_arrows(curves, colour))
    cities = charts.dots(places.T, INK, size=7 * thinning)
    data.append(cities | {"hovertext": list(map(literal, names)), "hoverinfo": "text"})
    odd = _moving_columns([places[list(frame.odd)].T for frame in frames])
    data.append(charts.rings(odd, PROXIMAL, "unbalanced" if directed else "odd", 15 * thinning))
    data.append(_edge_labels(places, frames))
    if len(places) <= _MOST_NAMED:
        data.append(charts.labels(places.T, names, MUTED))
    elif len(places) <= _MOST_NAMED_AT_THE_END:
        data.append(_closing_names(places, names, frames))
    x, y = (charts.axis(span=charts.padded(c, 0.05), visible=False) for c in np.vstack(extent).T)
    layout = {"xaxis": x, "yaxis": y | {"scaleanchor": "x"}, "margin": dict.fromkeys("lrtb", 4)}
    return Panel(each([frame.title for frame in frames]), data, layout)


def _closing_names(places: Floats, names: list[str], frames: list[Frame]) -> Spec:
    """The cities' names at the last step alone, each on the side away from its two roads."""
    tails, heads = frames[-1].pairs("tour", "skipped").T
    roads = places[heads] - places[tails]
    roads /= np.maximum(np.hypot(*roads.T), 1e-9)[:, None]
    away = np.zeros_like(places)
    away[heads] += roads + 0.2 * roads[:, ::-1] * [-1, 1]  # The turn picks a side of a straight.
    away[tails] -= roads
    eighths = np.rint(np.arctan2(away[:, 1], away[:, 0]) / (np.pi / 4)).astype(int)
    at = [0] * (len(frames) - 1) + [1]
    return charts.trace(
        places.T,
        mode="markers+text",
        marker={"size": 9, "opacity": 0},  # Plotly keeps the text clear of it.
        text=each([[""] * len(names), list(map(literal, names))], at),
        textposition=[_SIDES[eighth] for eighth in eighths],
        textfont={"color": MUTED, "size": 11},
    )


def _moving_columns(steps: Sequence[Floats]) -> list[Moving]:
    return [moving([columns[k].round(4) for columns in steps]) for k in range(2)]


def _curves(ends: Floats, bent: bool) -> Floats:
    """Each pair of ends as a polyline. A bend shows an edge that doubles another."""
    along = np.linspace(0, 1, 11 if bent else 2)[:, None]
    start, chord = ends[:, :1], ends[:, 1:] - ends[:, :1]
    return start + along * chord + 0.5 * along * (1 - along) * chord[..., ::-1] * [-1, 1]


def _arrows(steps: list[Floats], colour: str) -> Spec:
    tips, angles = [], []
    for curves in steps:
        middle = curves.shape[1] // 2
        heading = curves[:, middle] - curves[:, middle - 1]
        tips.append((curves[:, middle - 1] + 0.55 * heading).T)
        angles.append(np.degrees(np.arctan2(*heading.T)).round())
    arrows = charts.dots(_moving_columns(tips), colour, size=11, symbol="arrow")
    arrows["marker"]["angle"] = moving(angles)
    return arrows


def _edge_labels(places: Floats, frames: list[Frame]) -> Spec:
    """Labels just off the middles of their edges, leaving out any that would be crowded."""
    unit = np.ptp(places, axis=0).max()
    spots, texts = [], []
    for frame in frames:
        taken = places
        kept: list[str] = []
        for (a, b), text in frame.labels.items():
            normal = (places[b] - places[a])[::-1] * [-1, 1]
            normal *= np.array([0.048, 0.03]) * unit / (np.hypot(*normal) or 1)
            sides = (places[a] + places[b]) / 2 + np.array([normal, -normal])
            room = np.abs((sides[:, None] - taken) / [1.5, 1]).max(axis=2).min(axis=1)
            if room.max() > 0.033 * unit:
                taken, kept = np.vstack([taken, sides[room.argmax()]]), [*kept, text]
        spots.append(taken[len(places) :].T)
        texts.append(kept)
    font = {"color": INK, "size": 13}
    return charts.trace(_moving_columns(spots), mode="text", text=each(texts), textfont=font)


@dataclass(frozen=True)
class Mark:
    """A length or a count to compare with, and its value at each step."""

    name: str
    colour: str
    places: Sequence[float] | Floats
    dash: str = ""


def histogram(
    title: str,
    values: Floats,
    bins: Floats,
    drawn: Sequence[int],
    marks: Sequence[Mark],
) -> Panel:
    """The first `drawn[step]` of `values`, in front of a shadow of them all."""
    counts = np.histogram(values, bins)[0]
    top = 1.08 * max(counts.max(), 1)
    bars = {"type": "bar", "x": (bins[1:] + bins[:-1]) / 2, "width": 0.9 * (bins[1] - bins[0])}
    so_far = moving([np.histogram(values[:count], bins)[0] for count in drawn])
    data: list[Spec] = [
        bars | {"y": heights, "marker": {"color": colour}, "hoverinfo": "skip"}
        for heights, colour in ((counts, FAINT), (so_far, PATH))
    ]
    for mark in marks:
        xs = each([[place, place] for place in mark.places])
        data.append(charts.line([xs, [0, top]], mark.colour, mark.name, 2.5, mark.dash))
    spans = [
        charts.padded([bins[0], bins[-1], *(mark.places[step] for mark in marks)], 0.04)
        for step in range(len(drawn))
    ]
    layout = {
        "barmode": "overlay",
        "xaxis": charts.axis(span=moving(spans), showgrid=False),
        "yaxis": charts.axis("samples", [0, top]),
    }
    return Panel(title, data, layout)


def bounds_panel(bounds: Floats, frames: list[Frame], marks: Sequence[Mark]) -> Panel:
    """The LP's value round by round, beneath the lengths of known tours."""
    rounds = np.arange(1, len(bounds) + 1)
    so_far = charts.so_far(np.column_stack([rounds, bounds]), [frame.round for frame in frames])
    span = [0.5, len(bounds) + 0.5]
    data = [charts.line([span, [m.places[-1]] * 2], m.colour, m.name, dash=m.dash) for m in marks]
    data += [charts.line(so_far, RELAXED, "LP bound"), charts.dots(so_far, RELAXED)]
    layout = {
        "xaxis": charts.axis("round", span, dtick=1 + len(bounds) // 8, showgrid=False),
        "yaxis": charts.axis("", charts.padded([*bounds, *(m.places[-1] for m in marks)], 0.1)),
    }
    return Panel("The LP's bound, round by round", data, layout)
