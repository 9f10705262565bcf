"""What a comparison comes to, in words."""

import math

from maxent_core.errors import counted

from ..display.text import number, told_apart
from .compare import Comparison


def verdict(found: Comparison) -> str:
    steps = found.steps
    if not found.first:
        within = _rounded_up(float(found.gaps.max()))
        closely = f"to within {within}" if found.gaps.max() > 1e-12 else "to 12 decimals"
        return f"Your iterates agree with the reference at {_span(found, steps[-1])}, {closely}."
    row, column = found.first
    if found.excused:
        return (
            f"Your iterates agree with the reference before step {steps[row]:,}, where "
            f"{found.columns.label(column)} is off by {number(found.gaps[row, column], 2)}. That "
            "need be no mistake: each cut magnifies a computer's rounding, until right runs part."
        )
    typed = found.typed[row, column]
    yours, expected = told_apart(typed, typed - (found.values - found.expected)[row, column])
    said = (
        f"Your iterates first differ at step {steps[row]:,}: {found.columns.label(column)} is "
        f"{yours} and should be {expected}, off by {number(found.gaps[row, column], 3)}."
    )
    if found.slip:
        return (
            f"{said} Likely slip: {found.slip}. That gives your {_span(found, found.slip_until)}."
        )
    if (count := int(found.differs.sum())) == 1:
        return f"{said} Every other step agrees." if len(steps) > 1 else said
    return f"{said} In all, {count:,} steps differ, by at most {_rounded_up(found.gaps.max())}."


def caveats(found: Comparison) -> list[str]:
    if not found.left_out:
        return []
    return [
        f"Not compared: {counted(found.left_out, 'row')} of yours, at steps that this run lacks."
    ]


def _span(found: Comparison, last: int) -> str:
    first, count = found.steps[0], int((found.steps <= last).sum())
    if count == 1:
        return f"step {first:,}"
    span = f"{first:,} to {last:,}"
    return f"steps {span}" if count == last - first + 1 else f"{count:,} steps from {span}"


def _rounded_up(value: float) -> str:
    unit = 10.0 ** (math.floor(math.log10(max(value, 1e-300))) - 1)
    return number(math.ceil(value / unit - 1e-9) * unit, 2)
