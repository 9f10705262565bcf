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

from .compare import Comparison, Slip, compare
from .table import Columns, iterates_of

_STEPS_OF_EVIDENCE = 20  # Much later, rounding parts a slip's run from the student's.
_NUDGE = 1e-13  # How far two correct oracles may differ.
_FAR = 1e10  # Families refuse much larger log-weights.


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
        centres = _centres(fit, deep, min(last + 1, fit.iterations))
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
        row, step = found.first[0], int(found.steps[found.first[0]])
        return replace(found, excused=_drift(fit, deep, step) >= found.gaps[row].max())
    return found


def repeatable(fit: mx.Fit) -> bool:
    """Whether the counts were exact, so that another program can take the same steps."""
    return not any(step.best and step.best[1].error for step in fit.steps[-1:])


def _centres(
    fit: mx.Fit, deep: bool, cuts: int, oracle: Oracle | None = None, basis: Floats | None = None
) -> Floats:
    """The run again, as λ. It may be given another oracle, in the coordinates of `basis`."""
    assert fit.radius
    basis = fit.basis if basis is None else basis
    level = math.inf if fit.level is None else fit.level
    steps = ellipsoid_steps(oracle or _oracle(fit), np.zeros(len(basis.T)), fit.radius, deep, level)
    return np.array([step.query for step in islice(steps, cuts + 1)]) @ basis.T


def _oracle(fit: mx.Fit) -> Oracle:
    assert fit.radius
    oracle = dual_oracle(fit.oracle, fit.problem, fit.radius)
    return lambda point, factor: oracle(point.clip(-_FAR, _FAR), factor)


def _slips(fit: mx.Fit, deep: bool, reference: Floats, step: int) -> Iterator[Slip]:
    yield "λ has the opposite sign, as if the weights were exp(−λ)", -reference
    if not repeatable(fit):
        return
    oracle, basis, cuts = _oracle(fit), fit.basis, step + _STEPS_OF_EVIDENCE
    size, dimension = basis.shape

    def uphill(point: Floats, factor: Floats) -> Cut:
        cut = oracle(point, factor)
        return cut._replace(gradient=-cut.gradient)

    def in_all_coordinates(point: Floats, factor: Floats) -> Cut:
        cut = oracle(point @ basis, factor)
        return cut._replace(gradient=basis @ cut.gradient)

    yield (
        "the gradient has the wrong sign, so that each cut keeps the wrong half",
        _centres(fit, deep, cuts, uphill),
    )
    yield (
        f"the cuts are {'central' if deep else 'deep'}, where these are not",
        _centres(fit, not deep, cuts),
    )
    if dimension < size:
        yield (
            f"the update takes the dimension to be {size}, where it is {dimension}",
            _centres(fit, deep, cuts, in_all_coordinates, np.eye(size)),
        )


def _drift(fit: mx.Fit, deep: bool, step: int) -> float:
    """How far errors in the last digits of the gradients can have moved the run by this step."""
    oracle, rng = _oracle(fit), np.random.default_rng(0)

    def nudged(point: Floats, factor: Floats) -> Cut:
        cut = oracle(point, factor)
        return cut._replace(gradient=cut.gradient + _NUDGE * rng.standard_normal(len(point)))

    one, other = _centres(fit, deep, step), _centres(fit, deep, step, nudged)
    return float(abs(one[: len(other)] - other[: len(one)]).max())
