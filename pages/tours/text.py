"""What the tours page says: a sentence for each step, its readouts and its notes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import counted, number, told_apart
from .compute import Stage, Step, disjoint, is_shorter, sample_means


def length(value: float) -> str:
    return number(value, 6 if math.isclose(value, round(value, 2)) else 5)


def odd_word(found: mx.TourRounding) -> str:
    return "unbalanced" if found.directed else "odd"


def repair_word(found: mx.TourRounding) -> str:
    return "circulation" if found.directed else "matching"


def rival_name(found: mx.TourRounding) -> str:
    return "minimum tree's tour" if found.directed else "Christofides"


@dataclass(frozen=True)
class Narrator:
    found: mx.TourRounding
    distances: Floats

    def sentence(self, step: Step) -> str:
        by_stage: dict[Stage, Callable[[Step], str]] = {
            "cuts": self._cuts,
            "lp": self._lp,
            "fit": self._fit,
            "tree": self._tree,
            "odd": self._odd,
            "matching": self._matching,
            "shortcut": self._shortcut,
            "tour": self._tour,
            "christofides": self._christofides,
            "christofides tour": self._christofides_tour,
            "samples": self._samples,
            "best": self._integral if self.found.integral else self._best_sample,
            "improved": self._improved,
            "no tour": self._no_tour,
        }
        return by_stage[step.stage](step)

    def readouts(self, steps: list[Step], given: float | None) -> dict[str, Text]:
        found = self.found
        readouts: dict[str, Text] = {
            "cities": f"{len(found.tour):,}",
            "LP bound": each([length(found.rounds[step.round].bound) for step in steps]),
            "best tour": length(found.length) if found.exists else "none found",
        }
        if math.isinf(found.lower_bound):
            return readouts
        if not found.integral:
            readouts["best sample"] = length(found.lengths.min())
            readouts["mean sample"] = number(found.lengths.mean(), 5)
        readouts[rival_name(found)] = length(found.christofides.length)
        if given is not None:
            readouts["file's tour"] = length(given)
        return readouts

    def notes(self, names: list[str]) -> list[str]:
        found, notes = self.found, []
        if found.exists is None:
            return ["No tour on these roads was found. Whether one exists is unknown."]
        if not found.exists:
            return ["No tour exists on these roads."]
        if found.integral:
            kind = "an optimal tour" if found.optimal and self._lp_tour_is_best() else "a tour"
            notes.append(f"The LP is integral: its solution is {kind}, with nothing to round.")
        if found.fit and not found.fit.converged:
            status = found.fit.status.value
            notes.append(f"The fit {status}, so the trees' marginals are approximate.")
        claim = "no approximation ratio" if found.directed else "no 3/2 guarantee"
        if missing := int(np.isinf(self.distances).sum()):
            noun, count = ("one-way road", missing) if found.directed else ("road", missing // 2)
            notes.append(f"With {counted(count, noun)} missing, the bound holds, but {claim}.")
        elif detour := found.detour:
            start, *between, end = (names[city] for city in detour.route)
            stops = [f"city {name}" for name in between]
            via = ", then ".join(stops) if len(stops) <= 3 else f"{len(stops)} other cities"
            direct, shorter = told_apart(detour.direct, detour.length, 5)
            notes.append(
                f"The triangle inequality fails: from city {start} to city {end} is {direct}, "
                f"but only {shorter} through {via}. The bound holds, but {claim}."
            )
        return notes

    def _lp_tour_is_best(self) -> bool:
        tails, heads = self.found.rounds[-1].edges.T
        own = math.fsum(self.distances[tails, heads])
        return not is_shorter(self.found, self.found.length, own)

    def _measured(self, value: float) -> str:
        """A tour's length against the lower bound, to follow "has" or "gives a tour of"."""
        bound = self.found.lower_bound
        if math.isinf(value):
            return "infinite length, since it takes a missing road"
        if not is_shorter(self.found, bound, value):
            return f"length {length(value)}, equal to the bound"
        share = f"{number(100 * (value - bound) / bound, 2)}%" if bound else length(value)
        return f"length {length(value)}, {share} above the bound"

    def _cuts(self, step: Step) -> str:
        solved = self.found.rounds[step.round]
        cuts = disjoint(solved.cuts)
        border = solved.values[np.isin(solved.edges, cuts[0]).sum(axis=1) == 1].sum()
        rule = "one road in and one out" if self.found.directed else "two roads"
        opening = f"With {rule} at each city" if step.round == 0 else "With the cuts so far"
        unshaded = len(solved.cuts) - len(cuts)
        more = f", and {unshaded} more that would overlap," if unshaded else ""
        return (
            f"{opening}, the LP costs {length(solved.bound)}. A tour crosses the border of any "
            f"set of cities at least twice, but the roads out of one shaded set sum to "
            f"{number(border, 3)}. Add the {counted(len(cuts), 'shaded cut')}{more} and solve "
            "again."
        )

    def _lp(self, step: Step) -> str:
        opening = (
            f"A linear program (LP) plans a round trip through these {len(self.found.tour):,} "
            f"cities, and may use fractions of roads. It costs {length(self.found.lower_bound)}, "
            "so no tour is shorter."
        )
        if self.found.integral:
            return f"{opening} Here every road is whole."
        fractional = counted(len(step.pairs("fractional")), "road")
        return f"{opening} But {fractional} (dotted) are fractional, so this is not yet a tour."

    def _fit(self, _: Step) -> str:
        fit, size = self.found.fit, len(self.found.tour)
        assert fit
        if not fit.converged:
            return (
                f"Weights γ are fitted to the marginals {size - 1}/{size} · x, but the fit "
                f"{fit.status.value}, so the trees only approximate them."
            )
        sentence = (
            f"Ask a random spanning tree to use each road {size - 1}/{size} as often as the LP "
            f"does. Weights γ from 1 to {number(np.exp(np.ptp(fit.log_weights)), 3)} do that with "
            f"the greatest entropy, {number(fit.entropy)}"
        )
        if fit.entropy > np.log(np.finfo(float).max):
            return f"{sentence}."
        return f"{sentence}: as varied as {number(np.exp(fit.entropy), 3)} equally likely trees."

    def _tree(self, step: Step) -> str:
        found = self.found
        assert step.completed and found.fit
        pointed = ", with each edge pointed along the LP's cheaper arc" if found.directed else ""
        sentence = (
            f"A tree drawn with probability proportional to the product of its weights{pointed}. "
            f"It costs {length(step.completed.tree_length)}"
        )
        on_roads = np.isfinite(self.distances[found.edges[:, 0], found.edges[:, 1]]).all()
        if not (found.fit.converged and on_roads):
            return f"{sentence}."
        bound = length(found.lower_bound)
        return f"{sentence}; on average such a tree costs no more than the LP's {bound}."

    def _odd(self, step: Step) -> str:
        directed, size = self.found.directed, len(self.found.tour)
        fault = "are entered and left unequally often" if directed else "have odd degree"
        return (
            f"{np.size(step.odd)} of the {size} cities {fault}. They are all that stands between "
            "this tree and a closed walk that uses each edge once."
        )

    def _matching(self, step: Step) -> str:
        found, done = self.found, step.completed
        assert done
        return (
            f"The cheapest {repair_word(found)} of its {len(done.odd)} {odd_word(found)} cities "
            f"costs {length(done.added_length)}. Together with the tree it makes a closed walk of "
            f"length {length(done.tree_length + done.added_length)}."
        )

    def _shortcut(self, step: Step) -> str:
        assert step.completed
        return (
            "The walk passes some cities more than once. Go straight past one visit (dotted), "
            "choosing the shortcut that saves most and keeps the walk in one piece. That is "
            f"{step.shortcuts} of {len(step.completed.shortcuts)}."
        )

    def _tour(self, step: Step) -> str:
        assert step.completed
        measured = self._measured(step.completed.length)
        sentence = f"Every city is now visited once. This tour has {measured}."
        if self.found.guarantee:
            sentence += " A sample's expected length is at most 3/2 of the bound."
        return sentence

    def _christofides(self, step: Step) -> str:
        cost = length(self.found.christofides.tree_length)
        return f"For comparison, the minimum spanning tree costs {cost}. {self._matching(step)}"

    def _christofides_tour(self, _: Step) -> str:
        measured = self._measured(self.found.christofides.length)
        sentence = f"Shortcut in the same way, the minimum tree gives a tour of {measured}."
        if self.found.guarantee:
            sentence += " Christofides' tour is never above 3/2 of the bound."
        return sentence

    def _best_so_far(self, step: Step) -> str:
        best = self.found.lengths[: step.drawn].min()
        return f"The best of {counted(step.drawn, 'sample')} has {self._measured(best)}"

    def _samples(self, step: Step) -> str:
        return f"{self._best_so_far(step)}. Keep drawing trees."

    def _best_sample(self, step: Step) -> str:
        found, rival = self.found, self.found.christofides
        best, means = found.lengths.min(), sample_means(found)
        proved = ", and is optimal" if found.optimal and best == found.length else ""
        name = "the minimum tree" if found.directed else "Christofides"
        cheaper = means["odd"] < len(rival.odd) and means["matching"] < rival.added_length
        link = "so" if cheaper and is_shorter(found, best, rival.length) else "and"
        return (
            f"{self._best_so_far(step)}{proved}; {name} gives {length(rival.length)}. A sampled "
            f"tree averages {number(means['odd'], 3)} {odd_word(found)} cities against "
            f"{len(rival.odd)}, {link} its {repair_word(found)} costs {number(means['matching'])} "
            f"against {number(rival.added_length)}."
        )

    def _improved(self, _: Step) -> str:
        found, raw = self.found, self.found.lengths.min()
        trees = counted(len(found.samples), "random tree")
        if not is_shorter(found, found.length, raw):
            return f"The best tour made from {trees} has {self._measured(raw)}. {self._proof()}"
        before = "every sample takes a missing road"
        if math.isfinite(raw):
            before = f"the best sample has {told_apart(raw, found.length, 5)[0]}"
        return (
            f"After {trees}, a search swaps a few roads at a time for shorter ones. It finds a "
            f"tour of {self._measured(found.length)}; {before}. {self._proof()}"
        )

    def _integral(self, _: Step) -> str:
        opening = "The LP's own solution is a tour of"
        if not self._lp_tour_is_best():
            opening = "Local search improves on the LP's own tour, and gives one of"
        return f"{opening} {self._measured(self.found.length)}. {self._proof()}"

    def _proof(self) -> str:
        found = self.found
        if not found.optimal:
            return "Whether a shorter one exists is unknown."
        if is_shorter(found, found.lower_bound, found.length):
            return "Lengths are whole numbers and none is below the bound, so this one is optimal."
        return "No tour is shorter than the bound, so this one is optimal."

    def _no_tour(self, step: Step) -> str:
        if math.isinf(self.found.lower_bound):
            verdict = "No tour exists: even in fractions, the roads cannot meet the LP's rules."
        elif self.found.exists is None:
            verdict = "No tour was found, and whether one exists is unknown."
        else:
            verdict = "No tour exists: the LP has a solution, but none in whole numbers."
        missing = counted(len(step.pairs("skipped")), "missing road")
        return f"{verdict} This attempt needs {missing} (dotted)."


def formula(directed: bool) -> str:
    rules = r"x(\delta(v)) = 2,\ x(\delta(S)) \ge 2"
    if directed:
        rules = r"x(\delta^\pm(v)) = 1,\ x(\delta^+(S)) \ge 1"
    edge = r"(x_{uv} + x_{vu})" if directed else "x_e"
    return (
        rf"\begin{{gathered}} \min\ c \cdot x :\ {rules} \\"
        rf"p(T) \propto \textstyle\prod_{{T}} \gamma_e,\ \ p(e \in T) = \frac{{n-1}}{{n}} {edge}"
        r"\end{gathered}"
    )
