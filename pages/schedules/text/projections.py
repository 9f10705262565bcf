"""What the view of iterative scaling says."""

from collections.abc import Callable

from maxent_core.graphical.states import Scope

from ...common.display.motion import each
from ...common.display.specs import Text
from ...common.display.text import counted, number
from ...common.models.runs import unconverged
from ..compute.projections import AGREED, Projections

_MOST_NAMED = 5


def sentence(run: Projections, step: int, label: Callable[[Scope], str]) -> str:
    worst = run.disagreements[step]
    if not step:
        start = "Each node and edge has a table of chances, made from its share of the weights."
        if worst < AGREED:
            return f"{start} Here they agree already, so there is nothing to project."
        return f"{start} Where tables overlap they disagree, by up to {number(worst, 3)}."
    sets, spreads = run.sets[step], run.spreads_by_scope(step)
    names = ", ".join(map(label, sets[:_MOST_NAMED]))
    if len(sets) > _MOST_NAMED:
        names += f" and {len(sets) - _MOST_NAMED:,} more"
    if max(spreads[scope] for scope in sets) >= AGREED:
        return (
            f"Some chances are too near 0 or 1 to be rescaled at once, so step {step} goes only "
            f"part of the way to agreement on {names}. Raise α."
        )
    done = f"Projection {step} is the least change that makes the tables agree on {names}."
    if worst < AGREED:
        return f"{done} Now they agree everywhere, to within {number(AGREED)}."
    other = max(spreads, key=spreads.__getitem__)
    return f"{done} They now disagree most on {label(other)}, by {number(worst, 3)}."


def readouts(run: Projections) -> dict[str, Text]:
    return {
        "sweep": each(list(map(str, run.sweeps))),
        "disagreement": each([number(value, 3) for value in run.disagreements.round(12)]),
        "D of this step": each([number(value, 4) for value in run.moved.round(12)]),
        "D from the solution": each([number(value, 4) for value in run.remaining.round(12)]),
    }


def notes(run: Projections) -> list[str]:
    found = unconverged({"the solution": run.solution})
    if (left := run.disagreements[-1]) >= AGREED:
        shown = counted(len(run.sets) - 1, "projection")
        found.append(f"After the {shown} shown, the tables still disagree by {number(left, 2)}.")
    return found
