"""From a scene to the core's results: a search for the weights, or a walk of the oracle's chain."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats
from maxent_core.errors import check_limit
from maxent_core.progress import report

from ..common.families.drawn import on_junction_tree
from ..common.families.patience import first_cuts, most_cuts, unnoticed
from ..common.families.targets import Targets
from .bridge import Comparison, comparison
from .run import Run
from .settings import EllipsoidScene

MAX_CHAIN_NODES = 8
MAX_COUNTED_ELEMENTS = 50
NEWTON_TOLERANCE = 1e-13
LEFT_OUT = -1e11  # a log-weight that is as good as −∞, which families do not take
WALK_CHAINS, WALK_PROPOSALS = 200, 1000

_CHAIN_CUTS = 100
_MOST_COUNTED_SINGLY = 8


@dataclass(frozen=True)
class Search:
    """`log_weights` and `marginals` have a row a frame, with the scene's shift added.

    `options` are those of the run. `naive` are the marginals of the weights γ = θ.
    """

    asked: Targets
    run: Run
    options: dict[str, Any]
    log_weights: Floats
    marginals: Floats
    naive: Floats
    compared: Comparison | None

    @property
    def shift_moves(self) -> float:
        return float(abs(self.marginals - self.run.marginals).max())


@dataclass(frozen=True)
class Walk:
    """One chain at the fitted weights, with a row for each state that it moves to.

    `estimates` are its marginals up to when it leaves that state. Nodes are given by position in
    the drawing, and `swaps` are those that traded partners between two states.
    """

    newton: mx.Fit
    states: Booleans
    estimates: Floats
    unmatched: list[list[int]]
    swaps: list[list[int]]


def search(
    scene: EllipsoidScene, asked: Targets, newton: mx.Fit, provisional: bool = False
) -> Search:
    """The whole run or, if `provisional`, its first cuts. `newton` is the reference."""
    options = _options(scene, asked.drawn.family, newton)
    if provisional:
        options["max_steps"] = first_cuts(_most_cuts(scene, asked.drawn.family))
    run = Run(_fit(scene, asked, newton, options), newton, provisional=provisional)
    return search_of(scene, asked, run, options)


def slow(scene: EllipsoidScene, family: mx.Family) -> bool:
    """A run takes about 2d² cuts for each digit, and two digits' worth to come near."""
    cuts = 2 * family.polytope.dimension**2 * (scene.digits + 2)
    return cuts > unnoticed(_most_cuts(scene, family))


def search_of(scene: EllipsoidScene, asked: Targets, run: Run, options: dict[str, Any]) -> Search:
    family = asked.drawn.family
    log_weights, marginals = run.log_weights + scene.shift, run.marginals
    if scene.shift:
        rows = [family.log_partition_and_marginals(row)[1] for row in log_weights]
        marginals = np.clip(rows, 0, 1)
    naive = family.marginals(np.log(np.maximum(asked.values, 1e-300)))
    compared = None if run.provisional else comparison(scene, asked, run)
    return Search(asked, run, options, log_weights, marginals, naive, compared)


def quick(scene: EllipsoidScene, asked: Targets) -> bool:
    """Whether a whole run fits in a move of a drag, and has a picture that can be followed."""
    small = 2 <= asked.drawn.family.polytope.dimension <= 4 and len(asked.values) <= 12
    at_a_corner = abs(asked.values - asked.values.round()).max() < 1e-9
    return small and scene.oracle == "exact" and not at_a_corner


def _options(scene: EllipsoidScene, family: mx.Family, newton: mx.Fit) -> dict[str, Any]:
    options: dict[str, Any] = {"tol": 10.0**-scene.digits, "deep_cuts": scene.cuts == "deep"}
    options["max_steps"] = _most_cuts(scene, family, scene.patient)
    if scene.goal == "hunt":
        options["level"] = scene.level
    if scene.radius or scene.oracle == "counts":  # Bare counts do not show the margin.
        options["radius"] = min(max(scene.radius or newton.norm_bound or 1.0, 1e-6), 1e10)
    return options


def _most_cuts(scene: EllipsoidScene, family: mx.Family, patient: bool = False) -> int:
    if scene.oracle == "chain":
        return 2 * _CHAIN_CUTS if patient else _CHAIN_CUTS
    calls = {"counts": 2 * len(family.elements) + 2, "noisy": 3}.get(scene.oracle, 1)
    pace = len(family.elements) / 100 if isinstance(family, mx.Subsets) else 1
    work = (80 if on_junction_tree(family) else 20) + pace * family.row_cost / 20
    return most_cuts(calls * work, patient)


class _Counts(mx.CountingOracle):
    """The cuts see counts alone, made in batches. Only the hull and the proof that the first ball
    holds λ* take the family's own covariance, which saves m²/2 counts each time."""

    face: mx.Family | mx.CountingOracle

    def _without_each(self, log_weights: Floats) -> Floats:
        report("Counting", 0)
        left_out = np.eye(len(log_weights), dtype=bool)
        return self.face.log_partition(np.where(left_out, LEFT_OUT, log_weights))

    def raw_covariance(self, log_weights: Floats) -> Floats:
        return self.face.raw_covariance(log_weights)


def _counts(face: mx.Family | mx.CountingOracle) -> mx.CountingOracle:
    """A small run is the exported program's to the last bit."""
    if len(face.elements) <= _MOST_COUNTED_SINGLY:
        return mx.CountingOracle(
            face.elements, lambda at: face.log_partition(np.maximum(at, LEFT_OUT)), log=True
        )
    counts = _Counts(face.elements, face.log_partition, log=True)
    counts.face = face
    return counts


def _fit(scene: EllipsoidScene, asked: Targets, newton: mx.Fit, options: dict[str, Any]) -> mx.Fit:
    family = asked.drawn.family
    if scene.oracle == "counts":
        check_limit("Elements", len(family.elements), MAX_COUNTED_ELEMENTS, "Use the exact oracle.")
        counts = _counts(newton.problem.counter)
        return mx.max_entropy(counts, newton.target, method="ellipsoid", **options)
    if scene.oracle == "noisy":
        return asked.fit(
            mx.NoisyOracle(family, scene.noise, scene.seed), method="ellipsoid", **options
        )
    oracle = _chain(scene, family, scene.chains) if scene.oracle == "chain" else family
    return asked.fit(oracle, method="ellipsoid", **options)


def _chain(scene: EllipsoidScene, family: mx.Family, chains: int) -> mx.MarkovChainOracle:
    if not isinstance(family, mx.PerfectMatchings):
        raise mx.InputError(
            "The Markov chain counts perfect matchings. Choose that family, or another oracle."
        )
    check_limit("Nodes for the chain", len(scene.drawing.nodes), MAX_CHAIN_NODES, "Delete some.")
    return mx.MarkovChainOracle(family, chains, scene.seed)


def walk(scene: EllipsoidScene, asked: Targets) -> Walk:
    oracle = _chain(scene, asked.drawn.family, WALK_CHAINS)
    family, newton = oracle.family, asked.fit()
    partners, weights = oracle.walk(newton.log_weights, WALK_PROPOSALS)
    used = partners[:, family.rows] == family.columns
    first = used.sum(axis=1).argmax()  # There is no estimate before the first perfect matching.
    partners, weights, used = partners[first:], weights[first:, None] + 1e-300, used[first:]
    estimates = (weights * used).cumsum(axis=0) / weights.cumsum(axis=0)
    last = np.append(np.flatnonzero((partners[1:] != partners[:-1]).any(axis=1)), len(used) - 1)
    position = {name: node for node, name in enumerate(scene.drawing.names)}
    left = np.array([position[str(name)] for name in family.left])
    ends = [[position[name] for name in edge] for edge in family.elements]
    matched = [{node for e in np.flatnonzero(state) for node in ends[e]} for state in used[last]]
    return Walk(
        newton,
        used[last],
        estimates[last],
        unmatched=[sorted(set(position.values()) - nodes) for nodes in matched],
        swaps=[left[change != 0].tolist() for change in np.diff(partners[last], axis=0)],
    )
