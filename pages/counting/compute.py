"""From a scene to a count by optimization."""

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit

from ..common.families.drawn import on_junction_tree
from ..common.families.patience import first_cuts, most_cuts, unnoticed
from .climb import Climb
from .settings import CountingScene

MAX_DIMENSION = 100


def plan(scene: CountingScene, family: mx.Family) -> tuple[Floats, int]:
    """Where the run starts, and the cuts that it is allowed."""
    advice = "Delete some edges, or use maxent_core from Python."
    check_limit("Dimension of the polytope", family.polytope.dimension, MAX_DIMENSION, advice)
    return _start(scene, family), most_cuts(_work_of_a_cut(family), scene.patient)


def climb_of(scene: CountingScene, family: mx.Family, start: Floats, most: int | None) -> Climb:
    """The run or, without `most`, its first cuts."""
    first = first_cuts(most_cuts(_work_of_a_cut(family), patient=False))
    tol = 10.0**-scene.digits
    count = mx.count_by_optimization(family, tol, start=start, max_steps=most or first)
    return Climb(count, family, first, provisional=not most)


def slow(scene: CountingScene, family: mx.Family) -> bool:
    """A run takes about d² cuts for each digit."""
    cuts = family.polytope.dimension**2 * scene.digits
    return cuts > unnoticed(most_cuts(_work_of_a_cut(family), patient=False))


def _start(scene: CountingScene, family: mx.Family) -> Floats:
    body = family.polytope
    if scene.start == "middle":
        return body.project(np.full(body.size, 0.5))
    if scene.start == "inside":
        return body.random_point(scene.seed)
    direction = np.random.default_rng(scene.seed).normal(size=body.size)
    top, bottom = body.maximize([direction, -direction])
    return top + 0.1 * (top - bottom)


def _work_of_a_cut(family: mx.Family) -> float:
    body = family.polytope
    work = (850 if isinstance(family, mx.PerfectMatchings) else 150) + len(body.listed[1]) / 20
    if body.complete:
        return work + family.row_cost / 4
    # Separation is then a search, and for lists and models a linear program.
    pace = max(1, body.size / 10) if isinstance(family, mx.Subsets) else 1
    return work + (10_600 if on_junction_tree(family) else 600) + pace * family.row_cost
