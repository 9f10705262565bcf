"""The picture in which version 1 placed a start, traced as that version traced it.

Its automatic axes came from the path, and among equally good ones the last bits of the path chose.
So this repeats that arithmetic, where today's `regularized_path` is more accurate.
"""

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.inner.agreement import Agreement
from maxent_core.graphical.inner.continuation import WarmStart
from maxent_core.graphical.inner.start import starting_parameters

from .runs import scale_of


def broken_cycle(model: mx.Model, points: Floats, least: float) -> mx.CycleInequality | None:
    cycles = (mx.most_violated_cycle(model, point) for point in points)
    return next((cycle for cycle in cycles if cycle and cycle.violation > least), None)


def old_path(entropy: mx.Entropy, count: int) -> tuple[Floats, Floats]:
    """The centre, and the moments at `count` + 5 temperatures."""
    model = entropy.model
    alphas = scale_of(model) * np.append(np.geomspace(6, 0.002, count), np.logspace(-3, -7, 5))
    origin, share = starting_parameters(entropy, None), entropy.share(model.theta)
    if entropy.exact:
        steps = [origin + length * share for length in 1 / alphas]
    else:
        steps = _solutions(Agreement(entropy), origin, share, (1 / alphas).tolist())
    order, copies = np.argsort(entropy.slot_columns, kind="stable"), entropy.copies
    by_copy = entropy.slot_moments(np.array([origin, *steps]))[:, order]
    totals = np.add.reduceat(by_copy, copies.cumsum() - copies, axis=1)
    moments = np.minimum(totals / copies, 1.0)[:, : model.size]
    return moments[0], moments[1:]


def _solutions(
    problem: Agreement, origin: Floats, share: Floats, lengths: list[float]
) -> list[Floats]:
    scale, rounding = max(float(abs(share).max()), 1e-250), 16 * float(np.finfo(float).eps)
    warm, reached, steps = WarmStart(origin), 0.0, []
    for length in lengths:
        while reached < length:
            size = float(abs(warm.last).max())
            stop = min(length, reached + 2 * (1 + size) / scale)
            guess = warm.guess(origin, share, reached, stop, extrapolate=True)
            floor = rounding * (size + (stop - reached) * scale)
            tol = max(1e-11 if stop == length else 1e-5, floor)
            warm.add(stop - reached, problem.solve(origin + stop * share, guess, tol, 200))
            reached = stop
        steps.append(warm.last)
    return steps
