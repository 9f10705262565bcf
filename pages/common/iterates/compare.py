"""Where a table of iterates first parts from the reference, and which slip would explain it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from maxent_core.arrays import Booleans, Floats, Integers
from maxent_core.errors import InputError

from .table import Columns, Iterates

ACCURACY = 1e-6  # of the reference, so no smaller difference counts
_BEYOND_CHANCE = 20  # times the allowance, for one row alone to bear out a slip

Slip = tuple[str, Floats]  # what was done, and the rows that it gives from step 0 on


@dataclass(frozen=True)
class Comparison:
    """Arrays have a row for each of the student's steps that the reference has too.

    `values` are the student's, moved along any direction that changes nothing to lie nearest to
    `expected`. `slip` holds at every step up to `slip_until`.
    """

    columns: Columns
    steps: Integers
    values: Floats
    expected: Floats
    allowed: Floats
    typed: Floats  # the student's, as they were given
    left_out: int = 0  # rows for which the reference has no step
    slip: str = ""
    slip_until: int = 0
    excused: bool = False  # whether a computer's rounding can explain the first difference

    @property
    def gaps(self) -> Floats:
        return abs(self.values - self.expected)

    @property
    def differs(self) -> Booleans:
        return np.asarray((self.gaps > self.allowed).any(axis=1))

    @property
    def first(self) -> tuple[int, int] | None:
        """The first row that differs, and the coordinate in which it differs most."""
        if not self.differs.any():
            return None
        row = int(self.differs.argmax())
        gaps = self.gaps[row]
        return row, int(np.where(gaps > self.allowed[row], gaps, 0).argmax())

    @property
    def first_step(self) -> int | None:
        return int(self.steps[first[0]]) if (first := self.first) else None

    def at(self, steps: Integers, rows: Floats | None = None) -> Floats:
        """The student's values, or other `rows`, at these steps. NaN where the table has none."""
        places = np.searchsorted(self.steps, steps).clip(max=len(self.steps) - 1)
        rows = self.values if rows is None else rows
        return np.where(self.steps[places] == steps, rows[places].T, np.nan).T


def compare(
    mine: Iterates,
    columns: Columns,
    reference: Floats,
    slips: Callable[[int], Iterable[Slip]] = lambda step: (),
    basis: Floats | None = None,
) -> Comparison:
    """`reference` has a row for each step from 0, of NaN where it is unknown.

    `slips` is given the first step that differs. Only moves in the span of `basis` count.
    """
    steps = _numbered(mine, columns, reference, basis)
    found = _against(mine, steps, columns, reference, basis)
    if not len(found.steps):
        raise InputError(
            f"Your table starts at step {steps[0]:,}, and has none of the steps of this run, "
            f"which ends at step {len(reference) - 1:,}."
        )
    if (step := found.first_step) is None:
        return found
    for words, rows in slips(step):
        slipped = _against(mine, steps, columns, rows, basis)
        if _bears_out(slipped, found):
            return replace(found, slip=words, slip_until=int(slipped.steps[-1]))
    return found


def _against(
    mine: Iterates, steps: Integers, columns: Columns, reference: Floats, basis: Floats | None
) -> Comparison:
    known = np.isin(steps, np.flatnonzero(np.isfinite(reference).all(axis=1)))
    values, expected, allowed = mine.values[known], reference[steps[known]], mine.rounding[known]
    least = ACCURACY + 1e-12 * abs(values)
    if basis is not None:
        projector = basis @ basis.T
        allowed = allowed @ abs(projector)
        values = expected + _simplest((values - expected) @ projector, projector, allowed + least)
        allowed = np.maximum(allowed, mine.rounding[known])
    return Comparison(
        columns,
        steps[known],
        values,
        expected,
        allowed + least,
        mine.values[known],
        int((~known).sum()),
    )


def _simplest(moves: Floats, projector: Floats, allowed: Floats) -> Floats:
    """The same moves. One that a single coordinate explains is put down to that coordinate."""
    shares = np.maximum(projector.diagonal(), 1e-9)
    rows, worst = np.arange(len(moves)), (moves**2 / shares).argmax(axis=1)
    alone = np.zeros_like(moves)
    alone[rows, worst] = moves[rows, worst] / shares[worst]
    explained = (abs(alone @ projector - moves) <= 2 * allowed).all(axis=1, keepdims=True)
    return np.where(explained & (abs(moves) > allowed).any(axis=1, keepdims=True), alone, moves)


def _numbered(
    mine: Iterates, columns: Columns, reference: Floats, basis: Floats | None
) -> Integers:
    """Each row's step. A table that does not say may begin with the start, or with step 1."""
    if mine.steps is not None:
        return mine.steps
    rows = np.arange(len(mine.values))
    with_start, without = (
        _against(mine, rows + first, columns, reference, basis).differs for first in (0, 1)
    )
    if not len(without) or not with_start.any():
        return rows
    if not without.any() or (with_start[0] and not without[0]):
        return rows + 1
    return rows if not with_start[:2].all() or len(rows) == len(reference) else rows + 1


def offsets(reference: Floats) -> Iterator[Slip]:
    behind = np.vstack([reference[:1], reference])
    yield "you are one step behind, so that your step k is step k − 1 here", behind
    ahead = "you are one step ahead, so that your step k is step k + 1 here"
    yield ahead, reference[1:]
    yield ahead, np.vstack([reference[:1], reference[2:]])


def _bears_out(slipped: Comparison, found: Comparison) -> bool:
    """Whether a slip gives every row, and accounts for more than chance would."""
    explained = found.differs & np.isin(found.steps, slipped.steps)
    if slipped.differs.any() or not explained[found.differs.argmax()]:
        return False
    stark = (found.gaps > _BEYOND_CHANCE * found.allowed)[explained].any()
    return bool(explained.sum() > 2 or stark)
