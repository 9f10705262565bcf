"""A rounding told step by step: what the map shows, and the sentence beneath it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.tours.completion import TreeTour
from maxent_core.tours.rounding import ROUNDING_PER_CITY
from maxent_core.tours.subtour import SubtourRound

from ..common.display.text import counted, number, told_apart
from .figures import WEIGHT_LAYERS, Frame

_MOST_ROUNDS = 12
_MOST_SHORTCUT_STEPS = 5
_MOST_LABELS = 30
_BATCHES = 5


def length(value: float) -> str:
    return number(value, 6 if math.isclose(value, round(value, 2)) else 5)


def mean(found: mx.TourRounding, what: str) -> float:
    """The samples' average `what`, or the average count of it."""
    values = [getattr(sample, what) for sample in found.samples]
    return float(np.mean([len(value) if what == "odd" else value for value in values]))


class Story:
    def __init__(self, found: mx.TourRounding, distances: Floats, followed: int) -> None:
        self.found, self.distances, self.followed = found, distances, followed
        self.odd = "unbalanced" if found.directed else "odd"
        self.repair = "circulation" if found.directed else "matching"
        self.rival = "The minimum tree" if found.directed else "Christofides"

    @property
    def solution_is_best(self) -> bool:
        """Whether no tour is known that is shorter than an integral LP's own."""
        tails, heads = self.found.rounds[-1].edges.T
        return not self.shorter(self.found.length, math.fsum(self.distances[tails, heads]))

    def shorter(self, first: float, second: float) -> bool:
        """Whether the first length is less by more than rounding, which whole numbers escape."""
        whole = second < 2**53 and first % 1 == second % 1 == 0
        return first < second * (1 if whole else 1 - ROUNDING_PER_CITY * len(self.distances))

    def frames(self) -> list[Frame]:
        found, rounds = self.found, self.found.rounds
        frames = [self._round(k, rounds[k]) for k in _spread(len(rounds), _MOST_ROUNDS)]
        if math.isinf(found.lower_bound):
            possible = sum(math.isfinite(step.bound) for step in rounds)
            frames = [frame for frame in frames if frame.round < possible]
            return [*frames, self._no_tour()]
        if found.integral:
            return [*frames, *self._christofides(), self._integral()]
        sample = found.samples[self.followed]
        frames += [self._fit(), *self._sample(sample), *self._christofides(), *self._batches()]
        last = self._improved() if found.exists else self._no_tour()
        return [*frames, replace(last, drawn=len(found.samples))]

    def _measured(self, value: float) -> str:
        """A tour's length against the lower bound, to follow "has" or "gives a tour of"."""
        bound = self.found.lower_bound
        if math.isinf(value):
            return "infinite length, since it takes a missing road"
        if not self.shorter(bound, value):
            return f"length {length(value)}, equal to the bound"
        share = f"{number(100 * (value - bound) / bound, 2)}%" if bound else length(value)
        return f"length {length(value)}, {share} above the bound"

    def _frame(self, stage: str, title: str, sentence: str, **edges: object) -> Frame:
        return Frame(stage, title, sentence, edges, len(self.found.rounds) - 1)

    def _round(self, index: int, step: SubtourRound) -> Frame:
        whole = step.values == 1
        cuts = _disjoint(step.cuts)
        ends = [np.isin(step.edges, cut).sum(axis=1) for cut in cuts]
        rule = "one arc in and one out" if self.found.directed else "two edges"
        opening = f"With {rule} at each city" if index == 0 else "With the cuts so far"
        sentence = f"{opening}, the LP costs {length(step.bound)}. "
        if cuts:
            border = step.values[ends[0] == 1].sum()
            unshaded = len(step.cuts) - len(cuts)
            more = f", and {unshaded} more that would overlap," if unshaded else ""
            sentence += (
                f"A tour crosses the border of any set of cities at least twice, but the edges "
                f"across one shaded set of {len(cuts[0])} sum to {number(border, 3)}. "
                f"Add the {counted(len(cuts), 'shaded cut')}{more} and solve again."
            )
        elif self.found.integral:
            sentence += "No cut is violated and every edge is whole: the LP is integral."
        else:
            sentence += (
                "No cut is violated, so no tour is shorter. But "
                f"{counted((~whole).sum(), 'edge')} are fractional, so this is not yet a tour."
            )
        labels = {}
        if (~whole).sum() <= _MOST_LABELS:
            labels = dict(
                zip(_keys(step.edges[~whole]), map(_fraction, step.values[~whole]), strict=True)
            )
        edges = {
            "whole": step.edges[whole],
            "fractional": step.edges[~whole],
            "cut": [edge for inside in ends for edge in step.edges[inside == 2]],
        }
        title = f"The subtour LP, round {index + 1} of {len(self.found.rounds)}"
        return Frame("cuts" if cuts else "lp", title, sentence, edges, index, labels=labels)

    def _fit(self) -> Frame:
        found, size = self.found, len(self.found.tour)
        assert found.fit
        logs = found.fit.log_weights - found.fit.log_weights.min()
        levels = np.rint(logs / max(logs.max(), 1) * (len(WEIGHT_LAYERS) - 1))
        sentence = (
            f"Scaled by {size - 1}/{size}, x lies inside the spanning tree polytope. Weights γ "
            f"from 1 to {number(np.exp(logs.max()), 3)} give trees those marginals, with "
            f"the greatest entropy: {number(found.fit.entropy)} nats"
        )
        if not found.fit.converged:
            sentence = (
                f"Weights γ are fitted to the marginals {size - 1}/{size} · x, but the fit "
                f"{found.fit.status.value}, so the trees only approximate them"
            )
        elif found.fit.entropy < np.log(np.finfo(float).max):
            sentence += (
                f", as varied as {number(np.exp(found.fit.entropy), 3)} equally likely trees"
            )
        sentence += "."
        edges = {layer: found.edges[levels == k] for k, layer in enumerate(WEIGHT_LAYERS)}
        frame = self._frame("fit", "The fitted weights γ: thicker is heavier", sentence, **edges)
        if len(logs) > _MOST_LABELS:
            return frame
        weights = (number(weight, 3) for weight in np.exp(logs))
        return replace(frame, labels=dict(zip(_keys(found.edges), weights, strict=True)))

    def _sample(self, sample: TreeTour) -> Iterator[Frame]:
        found, name = self.found, f"Sample {self.followed + 1:,}"
        pointed = ", with each edge pointed along the LP's cheaper arc" if found.directed else ""
        sentence = (
            f"A tree drawn with probability proportional to the product of its weights{pointed}. "
            f"It costs {length(sample.tree_length)}"
        )
        on_roads = np.isfinite(self.distances[found.edges[:, 0], found.edges[:, 1]]).all()
        if found.fit and found.fit.converged and on_roads:
            bound = length(found.lower_bound)
            sentence += f"; on average such a tree costs no more than the LP's {bound}"
        sentence += "."
        tree = self._frame(
            "tree", f"{name}: a tree", sentence, tree=sample.tree, support=found.edges
        )
        fault = "are entered and left unequally often" if found.directed else "have odd degree"
        odd = replace(
            tree,
            stage="odd",
            title=f"{name}: its {self.odd} cities",
            sentence=f"{len(sample.odd)} of the {len(sample.tour)} cities {fault}. They are all "
            "that stands between this tree and a closed walk that uses each edge once.",
            odd=sample.odd,
        )
        yield from (tree, odd, self._completed("matching", name, sample, ""))
        yield from self._shortcuts(name, sample)
        sentence = f"Every city is now visited once. This tour has {self._measured(sample.length)}."
        if found.guarantee:
            sentence += " A sample's expected length is at most 3/2 of the bound."
        yield self._frame("tour", f"{name}: its tour", sentence, tour=_tour_edges(sample.tour))

    def _completed(self, stage: str, name: str, done: TreeTour, opening: str) -> Frame:
        sentence = (
            f"{opening}The cheapest {self.repair} of its {len(done.odd)} {self.odd} cities costs "
            f"{length(done.added_length)}. Together with the tree it makes a closed walk of "
            f"length {length(done.tree_length + done.added_length)}."
        )
        title = f"{name}: tree and {self.repair}"
        frame = self._frame(stage, title, sentence, tree=done.tree, added=done.added)
        return replace(frame, odd=done.odd)

    def _shortcuts(self, name: str, sample: TreeTour) -> Iterator[Frame]:
        layers = {"added": _keys(sample.added), "tree": _keys(sample.tree), "tour": []}
        total, skipped = len(sample.shortcuts), []
        shown = _spread(total, _MOST_SHORTCUT_STEPS)
        for k, (a, city, b) in enumerate(sample.shortcuts.tolist()):
            for edge in (a, city), (city, b):
                forms = [edge] if self.found.directed else [edge, edge[::-1]]
                held, form = next((h, f) for h in layers.values() for f in forms if f in h)
                held.remove(form)
                skipped.append(edge)
            if a != b:
                layers["tour"].append((a, b))
            if k in shown:
                sentence = (
                    "The walk passes some cities more than once. Go straight past one visit "
                    "(dotted), choosing the shortcut that saves most and keeps the walk in one "
                    f"piece. That is {k + 1} of {total}."
                )
                edges = {layer: list(held) for layer, held in layers.items()}
                yield self._frame(
                    "shortcut", f"{name}: shortcuts", sentence, **edges, skipped=skipped
                )
                skipped = []

    def _christofides(self) -> Iterator[Frame]:
        found, done = self.found, self.found.christofides
        opening = f"For comparison, the minimum spanning tree costs {length(done.tree_length)}. "
        yield self._completed("christofides", self.rival, done, opening)
        sentence = (
            f"Shortcut in the same way, the minimum tree gives a tour of "
            f"{self._measured(done.length)}."
        )
        if found.guarantee:
            sentence += " Christofides' tour is never above 3/2 of the bound."
        title = f"{self.rival}: its tour"
        yield self._frame("christofides tour", title, sentence, tour=_tour_edges(done.tour))

    def _batches(self) -> Iterator[Frame]:
        found, lengths = self.found, self.found.lengths
        for count in np.unique(np.geomspace(1, len(lengths), _BATCHES + 1)[1:].round().astype(int)):
            best, last = found.samples[lengths[:count].argmin()], count == len(lengths)
            title = f"The best of {counted(count, 'sample')}"
            sentence = f"{title} has {self._measured(best.length)}"
            sentence += self._verdict() if last else ". Keep drawing trees."
            frame = self._frame(
                "best" if last else "samples", title, sentence, tour=_tour_edges(best.tour)
            )
            yield replace(frame, drawn=int(count))

    def _verdict(self) -> str:
        found, rival = self.found, self.found.christofides
        name = "the minimum tree gives" if found.directed else "Christofides gives"
        best = found.lengths.min()
        wins = self.shorter(best, rival.length)
        text = ", and is optimal" if found.optimal and best == found.length else ""
        text += f"; {name} {length(rival.length)}. "
        odd, cost = mean(found, "odd"), mean(found, "added_length")
        link = "so" if wins and odd < len(rival.odd) and cost < rival.added_length else "and"
        return text + (
            f"A sampled tree averages {number(odd, 3)} {self.odd} cities against {len(rival.odd)}, "
            f"{link} its {self.repair} costs {number(cost)} against {number(rival.added_length)}."
        )

    def _improved(self) -> Frame:
        """The only step that is no part of the rounding itself."""
        found, raw = self.found, self.found.lengths.min()
        if self.shorter(found.length, raw):
            before = "every sample takes a missing road"
            if math.isfinite(raw):
                before = f"the best sample has {told_apart(raw, found.length, 5)[0]}"
            sentence = (
                "Beyond the rounding, a search swaps a few roads at a time for shorter ones. "
                f"It finds a tour of {self._measured(found.length)}; {before}. "
            )
        else:
            sentence = f"The best sample stays the best tour, with {self._measured(raw)}. "
        title = "An optimal tour" if found.optimal else "The best tour found"
        return self._frame(
            "improved", title, sentence + self._proof(), tour=_tour_edges(found.tour)
        )

    def _proof(self) -> str:
        found = self.found
        if not found.optimal:
            return "Whether a shorter one exists is unknown."
        if self.shorter(found.lower_bound, found.length):
            return "Lengths are whole numbers and none is below the bound, so this one is optimal."
        return "No tour is shorter than the bound, so this one is optimal."

    def _integral(self) -> Frame:
        found = self.found
        opening = "The LP's own solution is a tour of"
        if not self.solution_is_best:
            opening = "Local search improves on the LP's own tour, and gives one of"
        sentence = f"{opening} {self._measured(found.length)}. {self._proof()}"
        title = "An optimal tour" if found.optimal else "The best tour found"
        return self._frame("best", title, sentence, tour=_tour_edges(found.tour))

    def _no_tour(self) -> Frame:
        found, edges = self.found, _tour_edges(self.found.tour)
        missing = np.isinf(self.distances[edges[:, 0], edges[:, 1]])
        if math.isinf(found.lower_bound):
            sentence = "No tour exists: even in fractions, the roads cannot meet the LP's rules."
        elif found.exists is None:
            sentence = "No tour was found, and whether one exists is unknown."
        else:
            sentence = "No tour exists: the LP has a solution, but none in whole numbers."
        sentence += f" This attempt needs {counted(missing.sum(), 'missing road')} (dotted)."
        title = "No tour found" if found.exists is None else "No tour exists"
        return self._frame("no tour", title, sentence, tour=edges[~missing], skipped=edges[missing])


def _tour_edges(tour: Integers) -> Integers:
    return np.column_stack([tour, np.roll(tour, -1)])


def _keys(edges: Integers) -> list[tuple[int, int]]:
    return [(a, b) for a, b in edges.tolist()]


def _spread(count: int, most: int) -> list[int]:
    """At most `most` of the positions below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def _disjoint(cuts: tuple[Integers, ...]) -> list[Integers]:
    """The cuts that can be shaded without overlap, the smallest first."""
    kept: list[Integers] = []
    seen: set[int] = set()
    for cut in sorted(cuts, key=len):
        if seen.isdisjoint(cut):
            kept.append(cut)
            seen.update(cut)
    return kept


def _fraction(value: float) -> str:
    simple = Fraction(value).limit_denominator(12)
    return str(simple) if abs(simple - value) < 1e-7 else number(value, 2)
