"""A student's centres against the ellipsoid method's, and the slips that are made with it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.fitting.by_ellipsoid import dual_oracle
from maxent_core.solvers.ellipsoid import Cut, Oracle, ellipsoid_steps

from .compare import ACCURACY, Comparison, Slip, compare, offsets
from .table import Columns, iterates_of

_STEPS_OF_EVIDENCE = 30  # for a slip, after the first difference
_NUDGE = 1e-15  # How far two correct oracles may differ, for each unit of λ.
_MARGIN = 30  # between the drift of two nudged runs and that of any run
FARTHEST = 1e10  # Families refuse much larger log-weights.


def compare_with_fit(
    fit: mx.Fit, mine: Any, names: Sequence[str], deep: bool | None = None
) -> Comparison:
    """`mine` is a table's text, a frame or rows of λ. Step k is the centre after k cuts."""
    if not fit.radius:
        raise mx.InputError('Iterates are compared with a run of method="ellipsoid".')
    columns = Columns("λ", names)
    iterates = iterates_of(mine, columns)
    deep = any(step.depth > 0 for step in fit.steps) if deep is None else deep
    last = len(iterates.values) if iterates.steps is None else int(iterates.steps[-1])
    reference = np.full((fit.iterations + 1, len(names)), np.nan)
    if repeatable(fit) and len(fit.steps) < len(reference):  # A long run keeps only some steps.
        centres = _centres(fit, deep, min(last + 1, fit.iterations), _oracle(fit), fit.basis)
        reference[: len(centres)] = centres
    for step in fit.steps:
        reference[step.index] = fit.basis @ step.query
    # A table may end, as the page's own does, with the best centre in place of the last.
    ending = np.vstack([reference[:-1], fit.solution])
    plain, best = (
        compare(iterates, columns, rows, basis=fit.basis) for rows in (reference, ending)
    )
    if best.differs.sum() < plain.differs.sum():
        reference = ending
    found = compare(iterates, columns, reference, partial(_slips, fit, deep, reference), fit.basis)
    if found.first and repeatable(fit) and not found.slip:
        row, gap = found.first[0], found.gaps[found.first]
        drift = _with_drift(fit, deep, int(found.steps[row]), _oracle(fit), fit.basis)[1][-1]
        # Runs that rounding has parted do not meet again at the next step.
        lasts = (found.gaps[row : row + 2].max(axis=1) > gap / 1000).all()
        return replace(found, excused=bool(drift >= gap and lasts))
    return found


def repeatable(fit: mx.Fit) -> bool:
    """Whether the counts were exact, so that another program can take the same steps."""
    return not any(step.best and step.best[1].error for step in fit.steps[-1:])


def firm_centres(fit: mx.Fit, deep: bool, cuts: int) -> Floats:
    """The first centres, as far as every right program finds the same."""
    if not repeatable(fit):
        return np.empty((0, len(fit.basis)))
    centres, drift = _with_drift(fit, deep, min(cuts, fit.iterations), _oracle(fit), fit.basis)
    return centres[drift < ACCURACY]


def _oracle(fit: mx.Fit) -> Oracle:
    assert fit.radius
    oracle = dual_oracle(fit.oracle, fit.problem, fit.radius)
    return lambda point, factor: oracle(point.clip(-FARTHEST, FARTHEST), factor)


def _slips(fit: mx.Fit, deep: bool, reference: Floats, step: int) -> Iterator[Slip]:
    oracle, basis, cuts = _oracle(fit), fit.basis, step + _STEPS_OF_EVIDENCE
    size, dimension = basis.shape

    def uphill(point: Floats, factor: Floats) -> Cut:
        cut = oracle(point, factor)
        return cut._replace(gradient=-cut.gradient)

    def in_all_coordinates(point: Floats, factor: Floats) -> Cut:
        cut = oracle(point @ basis, factor)
        return cut._replace(gradient=basis @ cut.gradient)

    def firm(deep: bool, oracle: Oracle = oracle, basis: Floats = basis) -> Floats:
        centres, drift = _with_drift(fit, deep, cuts, oracle, basis)
        return centres[drift < ACCURACY]

    reference = reference[: len(firm(deep))] if repeatable(fit) else reference
    yield from offsets(reference)
    yield "λ has the opposite sign, as if the weights were exp(−λ)", -reference
    if not repeatable(fit):
        return
    yield "the gradient has the wrong sign, so that cuts keep the wrong half", firm(deep, uphill)
    kinds = "central", "deep"
    yield f"the cuts are {kinds[not deep]}, where these are {kinds[deep]}", firm(not deep)
    if dimension < size:
        words = f"the update takes the dimension to be {size}, where it is {dimension}"
        yield words, firm(deep, in_all_coordinates, np.eye(size))


def _with_drift(
    fit: mx.Fit, deep: bool, cuts: int, oracle: Oracle, basis: Floats
) -> tuple[Floats, Floats]:
    """A run's centres, and how far from each the rounding in another program could put its own.

    The method magnifies such errors at every cut, and fastest where the problem is symmetric.
    """
    rng = np.random.default_rng(0)

    def nudged(point: Floats, factor: Floats) -> Cut:
        cut = oracle(point, factor)
        error = _NUDGE * (1 + abs(point).sum()) * rng.standard_normal(len(point))
        return cut._replace(gradient=cut.gradient + error)

    runs = [_centres(fit, deep, cuts, asked, basis) for asked in (oracle, nudged, nudged)]
    centres, *others = (run[: min(map(len, runs))] for run in runs)
    return centres, _MARGIN * np.maximum.accumulate(abs(others - centres).max(axis=(0, 2)))


def _centres(fit: mx.Fit, deep: bool, cuts: int, oracle: Oracle, basis: Floats) -> Floats:
    """The run again, as λ, with an `oracle` in the coordinates of `basis`."""
    assert fit.radius
    level = math.inf if fit.level is None else fit.level
    steps = ellipsoid_steps(oracle, np.zeros(len(basis.T)), fit.radius, deep, level)
    return np.array([step.query for step in islice(steps, cuts + 1)]) @ basis.T
