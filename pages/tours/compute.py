"""A rounding as a list of steps, each with the edges that are in play."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.tours.completion import TreeTour
from maxent_core.tours.rounding import ROUNDING_PER_CITY

WEIGHT_LAYERS = tuple(f"weight {level}" for level in range(5))

_MOST_ROUNDS = 12
_MOST_SHORTCUT_STEPS = 5
_MOST_VALUES = 30
_BATCHES = 5

Pair = tuple[int, int]
Stage = Literal[
    "cuts", "lp", "fit", "tree", "odd", "matching", "shortcut", "tour",
    "christofides", "christofides tour", "samples", "best", "improved", "no tour",
]  # fmt: skip


@dataclass(frozen=True)
class Step:
    stage: Stage
    edges: Mapping[str, ArrayLike]  # pairs of cities, by layer of the map
    round: int = -1  # of the LP, from 0; −1 once it is solved
    completed: TreeTour | None = None  # the tree on show, with its matching and tour
    odd: ArrayLike = ()
    values: Mapping[Pair, float] = field(default_factory=dict)  # to write beside edges
    shortcuts: int = 0  # taken so far
    drawn: int = 0  # samples so far

    def pairs(self, *layers: str) -> Integers:
        rows = [np.reshape(self.edges.get(layer, ()), (-1, 2)) for layer in layers]
        return np.vstack(rows).astype(np.intp)


def steps_of(found: mx.TourRounding, distances: Floats, followed: int = 0) -> list[Step]:
    """From the LP's first round to the best tour, by way of sample number `followed`."""
    steps = [_round(found, k) for k in _spread(len(found.rounds), _MOST_ROUNDS)]
    if math.isinf(found.lower_bound):
        solved = [step for step in steps if math.isfinite(found.rounds[step.round].bound)]
        return [*solved, _attempt(found, distances)]
    rival = found.christofides
    compared = [_matched("christofides", rival), _toured("christofides tour", rival)]
    best = {"tour": _tour_edges(found.tour)}
    if found.integral:
        return [*steps, *compared, Step("best", best)]
    last = Step("improved", best) if found.exists else _attempt(found, distances)
    return [
        *steps,
        _fit(found),
        *_sample(found, found.samples[followed]),
        *compared,
        *_batches(found),
        replace(last, drawn=len(found.samples)),
    ]


def is_shorter(found: mx.TourRounding, first: float, second: float) -> bool:
    """Whether the first length is less by more than rounding, which whole numbers escape."""
    whole = second < 2**53 and first % 1 == second % 1 == 0
    return first < second * (1 if whole else 1 - ROUNDING_PER_CITY * len(found.tour))


def sample_means(found: mx.TourRounding) -> dict[str, float]:
    """The mean length of the samples' tours, trees and matchings, and their mean odd count."""
    rows = [(s.length, s.tree_length, s.added_length, len(s.odd)) for s in found.samples]
    means = np.mean(rows, axis=0).tolist()
    return dict(zip(("length", "tree", "matching", "odd"), means, strict=True))


def disjoint(cuts: tuple[Integers, ...]) -> list[Integers]:
    """The cuts that can be shaded without overlap, the smallest first."""
    kept: list[Integers] = []
    seen: set[int] = set()
    for cut in sorted(cuts, key=len):
        if seen.isdisjoint(cut):
            kept.append(cut)
            seen.update(cut)
    return kept


def _round(found: mx.TourRounding, index: int) -> Step:
    solved = found.rounds[index]
    whole, cuts = solved.values == 1, disjoint(solved.cuts)
    edges = {
        "whole": solved.edges[whole],
        "fractional": solved.edges[~whole],
        "cut": [e for cut in cuts for e in solved.edges[np.isin(solved.edges, cut).all(axis=1)]],
    }
    values = _by_edge(solved.edges[~whole], solved.values[~whole])
    return Step("cuts" if cuts else "lp", edges, index, values=values)


def _fit(found: mx.TourRounding) -> Step:
    assert found.fit
    logs = found.fit.log_weights - found.fit.log_weights.min()
    levels = np.rint(logs / max(logs.max(), 1) * (len(WEIGHT_LAYERS) - 1))
    edges = {layer: found.edges[levels == k] for k, layer in enumerate(WEIGHT_LAYERS)}
    return Step("fit", edges, values=_by_edge(found.edges, np.exp(logs)))


def _sample(found: mx.TourRounding, sample: TreeTour) -> list[Step]:
    tree = Step("tree", {"tree": sample.tree, "support": found.edges}, completed=sample)
    return [
        tree,
        replace(tree, stage="odd", odd=sample.odd),
        _matched("matching", sample),
        *_shortcuts(sample, found.directed),
        _toured("tour", sample),
    ]


def _matched(stage: Stage, done: TreeTour) -> Step:
    return Step(stage, {"tree": done.tree, "added": done.added}, completed=done, odd=done.odd)


def _toured(stage: Stage, done: TreeTour) -> Step:
    return Step(stage, {"tour": _tour_edges(done.tour)}, completed=done)


def _shortcuts(sample: TreeTour, directed: bool) -> Iterator[Step]:
    layers = {"added": _pairs(sample.added), "tree": _pairs(sample.tree), "tour": []}
    shown, skipped = _spread(len(sample.shortcuts), _MOST_SHORTCUT_STEPS), []
    for k, (a, city, b) in enumerate(sample.shortcuts.tolist()):
        for edge in (a, city), (city, b):
            forms = [edge] if directed else [edge, edge[::-1]]
            held, form = next((h, f) for h in layers.values() for f in forms if f in h)
            held.remove(form)
            skipped.append(edge)
        if a != b:
            layers["tour"].append((a, b))
        if k in shown:
            edges = {layer: list(held) for layer, held in layers.items()} | {"skipped": skipped}
            yield Step("shortcut", edges, completed=sample, shortcuts=k + 1)
            skipped = []


def _batches(found: mx.TourRounding) -> Iterator[Step]:
    total = len(found.samples)
    for count in np.unique(np.geomspace(1, total, _BATCHES + 1)[1:].round().astype(int)).tolist():
        best = found.samples[found.lengths[:count].argmin()]
        yield replace(_toured("best" if count == total else "samples", best), drawn=count)


def _attempt(found: mx.TourRounding, distances: Floats) -> Step:
    edges = _tour_edges(found.tour)
    missing = np.isinf(distances[edges[:, 0], edges[:, 1]])
    return Step("no tour", {"tour": edges[~missing], "skipped": edges[missing]})


def _tour_edges(tour: Integers) -> Integers:
    return np.column_stack([tour, np.roll(tour, -1)])


def _pairs(edges: Integers) -> list[Pair]:
    return [(a, b) for a, b in edges.tolist()]


def _by_edge(edges: Integers, values: Floats) -> dict[Pair, float]:
    """Empty if there are too many to write on a map."""
    if len(edges) > _MOST_VALUES:
        return {}
    return dict(zip(_pairs(edges), values.tolist(), strict=True))


def _spread(count: int, most: int) -> list[int]:
    """At most `most` of the positions below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
