"""The cities, with each step's edges between them."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.motion import Each, each, lasting
from ...common.display.palette import (
    ALERT,
    FAINT,
    GREY,
    INK,
    MUTED,
    PATH,
    PROXIMAL,
    RELAXED,
    TARGET,
)
from ...common.display.show import Panel
from ...common.display.specs import Layout, Trace
from ...common.display.text import counted, literal, number
from ..compute import WEIGHT_LAYERS, Step
from ..text import odd_word, repair_word

_MOST_ARROWS = 150

# The layers of edges, from the bottom up: role, key entry, colour, width and dash.
_LAYERS = {
    "cut": ("cut", "loosely linked cities", ALERT, 15, ""),
    "support": ("support", "road left out", FAINT, 2, ""),
    "skipped": ("skipped", "", GREY, 2, "dot"),
    "whole": ("whole roads", "road used in full", RELAXED, 2.5, ""),
    "fractional": ("fractional roads", "road used in part", RELAXED, 2.5, "dot"),
    **{layer: ("weights", "", PATH, 1 + 1.4 * k, "") for k, layer in enumerate(WEIGHT_LAYERS)},
    "tree": ("tree", "tree", PATH, 2.5, ""),
    "added": ("matching", "matching", PROXIMAL, 3, ""),
    "tour": ("tour", "tour", TARGET, 3.2, ""),
}
_ARROWED = ("whole", "fractional", "tree", "added", "tour")


def map_panel(
    found: mx.TourRounding,
    steps: list[Step],
    places: Floats,
    names: list[str],
    estimated: bool = False,
    most_named: int = 12,
) -> Panel:
    """If the `places` are only `estimated` from the distances, the panel says so."""
    thinning = float(np.clip(9 / np.sqrt(len(places)), 0.45, 1))
    data, extent = [], [places]
    for layer, (role, name, colour, width, dash) in _LAYERS.items():
        curves = [_curves(places[step.pairs(layer)], bent=layer == "added") for step in steps]
        if not any(map(len, curves)):
            continue
        extent += [curve.reshape(-1, 2) for curve in curves]
        columns = _moving_columns([charts.segments(curve) for curve in curves])
        name = repair_word(found) if layer == "added" else name
        style = {"role": role, "opacity": 0.28 if layer == "cut" else 1}
        data.append(charts.line(columns, colour, name, width * thinning, dash, **style))
        if found.directed and layer in _ARROWED and len(places) <= _MOST_ARROWS:
            data += charts.with_role(role, _arrows(curves, colour))
    hover: Trace = {"hovertext": list(map(literal, names)), "hoverinfo": "text"}
    odd = _moving_columns([places[np.array(step.odd, np.intp)].T for step in steps])
    data += [
        charts.dots(places.T, INK, "city", 7 * thinning, role="cities") | hover,
        charts.rings(odd, PROXIMAL, f"{odd_word(found)} city", 15 * thinning, role="odd cities"),
        _edge_labels(places, steps),
    ]
    if len(places) <= most_named:
        data.append(charts.labels(places.T, names, MUTED, role="names"))
    x, y = (charts.axis(span=charts.padded(c, 0.05), visible=False) for c in np.vstack(extent).T)
    y["scaleanchor"] = "x"
    layout: Layout = {"xaxis": x, "yaxis": y, "margin": dict.fromkeys("lrtb", 4)}
    titles = each([_title(found, step) for step in steps])
    return Panel(titles, data, layout, kind="shadow" if estimated else "", tab="Map")


def _title(found: mx.TourRounding, step: Step) -> str:
    rival, repair = "The minimum tree" if found.directed else "Christofides", repair_word(found)
    best = "An optimal tour" if found.optimal else "The best tour found"
    so_far = f"The best of {counted(step.drawn, 'sample')}"
    return {
        "cuts": f"The linear program, round {step.round + 1} of {len(found.rounds)}",
        "lp": "The linear program's cheapest round trip",
        "fit": "The fitted weights γ: thicker is heavier",
        "tree": "One random tree",
        "odd": f"The tree's {odd_word(found)} cities",
        "matching": f"The tree and its {repair}",
        "shortcut": "Shortcuts",
        "tour": "The tour from this tree",
        "christofides": f"{rival}: tree and {repair}",
        "christofides tour": f"{rival}: its tour",
        "samples": so_far,
        "best": best if found.integral else so_far,
        "improved": best,
        "no tour": "No tour found" if found.exists is None else "No tour exists",
    }[step.stage]


def _moving_columns(steps: Sequence[Floats]) -> list[Each]:
    return [lasting([columns[k].round(4) for columns in steps]) for k in range(2)]


def _curves(ends: Floats, bent: bool) -> Floats:
    """Each pair of ends as a polyline. A bend shows an edge that doubles another."""
    along = np.linspace(0, 1, 11 if bent else 2)[:, None]
    start, chord = ends[:, :1], ends[:, 1:] - ends[:, :1]
    return start + along * chord + 0.5 * along * (1 - along) * chord[..., ::-1] * [-1, 1]


def _arrows(steps: list[Floats], colour: str) -> Trace:
    tips, angles = [], []
    for curves in steps:
        middle = curves.shape[1] // 2
        heading = curves[:, middle] - curves[:, middle - 1]
        tips.append((curves[:, middle - 1] + 0.55 * heading).T)
        angles.append(np.degrees(np.arctan2(*heading.T)).round())
    arrows = charts.dots(_moving_columns(tips), colour, size=11, symbol="arrow")
    arrows["marker"]["angle"] = lasting(angles)
    return arrows


def _edge_labels(places: Floats, steps: list[Step]) -> Trace:
    """Labels just off the middles of their edges, leaving out any that would be crowded."""
    unit = np.ptp(places, axis=0).max()
    spots, texts = [], []
    for step in steps:
        taken = places
        kept: list[str] = []
        for (a, b), value in step.values.items():
            normal = (places[b] - places[a])[::-1] * [-1, 1]
            normal *= np.array([0.04, 0.036]) * unit / (np.hypot(*normal) or 1)
            sides = (places[a] + places[b]) / 2 + np.array([normal, -normal])
            room = np.abs((sides[:, None] - taken) / [1.5, 1]).max(axis=2).min(axis=1)
            if room.max() > 0.033 * unit:
                taken = np.vstack([taken, sides[room.argmax()]])
                kept.append(number(value, 3) if step.stage == "fit" else _fraction(value))
        spots.append(taken[len(places) :].T)
        texts.append(kept)
    font = {"color": INK, "size": 14}
    columns = _moving_columns(spots)
    return charts.trace(columns, role="values", mode="text", text=each(texts), textfont=font)


def _fraction(value: float) -> str:
    simple = Fraction(value).limit_denominator(12)
    if abs(simple - value) > 1e-7:
        return number(value, 2)
    return {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}.get(
        str(simple), str(simple)
    )
