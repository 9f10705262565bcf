"""Beside the map: the method's stages, the samples' histograms, and the best tour in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.motion import each, lasting
from ...common.display.palette import FAINT, INK, PATH, PROXIMAL, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout, Trace
from ...common.display.text import counted
from ..compute import Step, is_shorter
from ..text import length, odd_word, rival_name

_BINS = 24


@dataclass(frozen=True)
class _Mark:
    """A length or a count to compare with: one value, or one for each step."""

    name: str
    role: str
    colour: str
    at: float | Floats
    dash: str = ""


def method_panel(found: mx.TourRounding, steps: list[Step]) -> Panel:
    """The stages in order. Each gets its length once it is reached, and the current one a mark."""
    stages: list[str] = []
    lengths: list[list[str]] = []
    for step in steps:
        stage, value = _stage(found, step)
        earlier = lengths[-1] if lengths else []
        if stage not in stages:
            stages.append(stage)
        lengths.append([*earlier[: len(stages) - 1], "" if value is None else length(value)])
    tables = []
    for reached in lengths:
        rows = [["", "", "length"]]
        for k, stage in enumerate(stages, start=1):
            mark = "▶" if k == len(reached) else str(k)
            rows.append([mark, stage, reached[k - 1] if k <= len(reached) else ""])
        tables.append(rows)
    return Panel("The method", rows=each(tables), tab="Method")


def _stage(found: mx.TourRounding, step: Step) -> tuple[str, float | None]:
    done = step.completed
    match step.stage:
        case "cuts" | "lp":
            return "Solve a linear program that allows fractions", found.rounds[step.round].bound
        case "fit":
            return "Weigh the roads so that random trees follow it", None
        case "tree" | "odd" if done:
            return "Draw one random tree", done.tree_length
        case "matching" if done:
            return "Add roads to close it into a walk", done.tree_length + done.added_length
        case "shortcut" | "tour" if done:
            return "Skip repeated visits", done.length if step.stage == "tour" else None
        case "christofides" | "christofides tour" if done:
            toured = step.stage == "christofides tour"
            return "Compare: start from the shortest tree", done.length if toured else None
        case "samples" | "best" if done:
            return "Repeat with many trees, and keep the best", done.length
        case "improved":
            return "Polish by local search", found.length
    return ("Keep the best tour", found.length) if found.exists else ("Look for any tour", None)


def order_panel(found: mx.TourRounding, distances: Floats, names: list[str]) -> Panel:
    words = [names[0]]
    for a, b in pairwise([*found.tour.tolist(), 0]):
        words += ["(no road)" if math.isinf(distances[a, b]) else "→", names[b]]
    title = "The best tour, in order" if found.exists else "The attempt, in order"
    return Panel(title, message=" ".join(words), tab="Order")


def lengths_panel(found: mx.TourRounding, steps: list[Step], given: float | None = None) -> Panel:
    """`given` is the length of a tour that came with the cities."""
    title, lengths, rival = "Tour lengths", found.lengths, found.christofides.length
    if math.isinf(found.lower_bound):
        return Panel(title, message="Every tour would take a missing road.", tab="Lengths")
    marks = [_Mark(rival_name(found), "rival", PROXIMAL, rival, "dash")]
    if given is not None:
        marks.append(_Mark("file's tour", "given", INK, given, "dot"))
    marks = [mark for mark in marks if np.isfinite(mark.at)]
    if found.integral:
        return _bounds_panel(found, steps, marks)
    finite = lengths[np.isfinite(lengths)]
    if not len(finite):
        return Panel(title, message="Every sample takes a missing road.", tab="Lengths")
    best = np.array([lengths[: step.drawn].min(initial=np.inf) for step in steps])
    bounds = np.array([found.rounds[step.round].bound for step in steps])
    marks = [
        _Mark("LP bound", "bound", RELAXED, bounds),
        _Mark("best sample", "best", TARGET, np.where(np.isinf(best), np.nan, best)),
        *marks,
    ]
    if is_shorter(found, found.length, finite.min()):
        at_the_end = np.append(np.full(len(steps) - 1, np.nan), found.length)
        marks.append(_Mark("after search", "best", TARGET, at_the_end, "dot"))
    width = max(finite.max(), rival if math.isfinite(rival) else 0) - found.lower_bound
    spacing = (max(width, 0.01 * finite.min()) or 1.0) / _BINS
    bins = finite.min() + spacing * np.arange(np.ptp(finite) // spacing + 2)
    if len(finite) < len(lengths):
        title = f"Lengths of the {counted(len(finite), 'sample')} with no missing road"
    return Panel(title, *_histogram(lengths, bins, steps, marks), tab="Lengths")


def odd_panel(found: mx.TourRounding, steps: list[Step]) -> Panel:
    tab, rival = f"{odd_word(found).capitalize()} cities", len(found.christofides.odd)
    title = f"{tab} in a tree"
    if math.isinf(found.lower_bound):
        message = "The LP has no solution on these roads to draw trees from."
        return Panel(title, message=message, tab=tab)
    if found.integral:
        message = f"The minimum tree has {rival}. No tree is sampled, since the LP gives a tour."
        return Panel(title, message=message, tab=tab)
    counts = np.array([len(sample.odd) for sample in found.samples], dtype=float)
    spacing = 1 if found.directed else 2
    bins = np.arange(0, counts.max() + 2 * spacing, spacing) - spacing / 2
    marks = [_Mark("minimum spanning tree", "minimum tree", PROXIMAL, rival, "dash")]
    return Panel(title, *_histogram(counts, bins, steps, marks), tab=tab)


def _histogram(
    values: Floats, bins: Floats, steps: list[Step], marks: Sequence[_Mark]
) -> tuple[list[Trace], Layout]:
    """The samples drawn so far, in front of a faint copy of them all."""
    counts = np.histogram(values, bins)[0]
    top, centres = 1.08 * max(counts.max(), 1), (bins[1:] + bins[:-1]) / 2
    so_far = lasting([np.histogram(values[: step.drawn], bins)[0] for step in steps])
    bars = {"type": "bar", "width": 0.9 * (bins[1] - bins[0])}
    data = [
        charts.trace([centres, heights], role=role, marker={"color": colour}, **bars)
        for heights, role, colour in ((counts, "all samples", FAINT), (so_far, "samples", PATH))
    ]
    places = np.column_stack([np.broadcast_to(mark.at, len(steps)) for mark in marks])
    for mark, column in zip(marks, places.T, strict=True):
        ends = [each(np.column_stack([column, column])), [0, top]]
        data.append(charts.line(ends, mark.colour, mark.name, 2.5, mark.dash, role=mark.role))
    spans = [charts.padded([bins[0], bins[-1], *row], 0.04) for row in places]
    return data, {
        "barmode": "overlay",
        "xaxis": charts.axis(span=lasting(spans), showgrid=False),
        "yaxis": charts.axis("samples", [0, top]),
    }


def _bounds_panel(found: mx.TourRounding, steps: list[Step], marks: Sequence[_Mark]) -> Panel:
    """The LP's value round by round, beneath the lengths of known tours."""
    bounds = [solved.bound for solved in found.rounds]
    points = np.column_stack([np.arange(1, len(bounds) + 1), bounds])
    so_far = charts.so_far(points, [step.round % len(bounds) for step in steps])
    span = [0.5, len(bounds) + 0.5]
    data = [
        charts.line([span, [m.at, m.at]], m.colour, m.name, dash=m.dash, role=m.role) for m in marks
    ]
    line, dots = charts.line(so_far, RELAXED, "LP bound"), charts.dots(so_far, RELAXED)
    layout: Layout = {
        "xaxis": charts.axis("round", span, dtick=1 + len(bounds) // 8, showgrid=False),
        "yaxis": charts.axis("", charts.padded([*bounds, *(mark.at for mark in marks)], 0.1)),
    }
    data += charts.with_role("bound", line, dots)
    return Panel("The LP's bound, round by round", data, layout, tab="Bound")
