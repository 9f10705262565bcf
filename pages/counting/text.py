"""What the counting page says at each frame."""

import math

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import bound, counted, number
from .climb import Climb

_MOST_IN_FULL = 1e12


def whole(count: float) -> str:
    return f"{count:,.0f}" if count < _MOST_IN_FULL else number(count, 6)


def at_least(log_count: float) -> str:
    """A count is whole, so its bounds move inward. Cut to six digits, they must move outward."""
    count = math.exp(log_count)
    return whole(math.ceil(count) if count < _MOST_IN_FULL else count * (1 - 5e-6))


def at_most(log_count: float) -> str:
    count = math.exp(log_count)
    return whole(math.floor(count) if count < _MOST_IN_FULL else count * (1 + 5e-6))


def sentences(climb: Climb) -> list[str]:
    size, members = len(climb.family.elements), f"{climb.family.noun}s"
    peak = f"entropy, the spread of a random pick, which peaks at ln of the number of {members}"
    opening = (
        f"We will measure {peak}. Before that, with {counted(size, 'element')}, we only know that "
        f"{_count(climb, 0)}."
    )
    cuts = [
        f"Two bounds squeeze the count: so far, {_count(climb, frame)}. They come from measuring "
        f"{peak}. Point {step.index + 1:,} on that hill has height {number(step.value)}."
        if step.feasible
        else f"Point {step.index + 1:,} {_rejection(climb, frame)}"
        for frame, step in enumerate(climb.steps[1:-1], start=1)
    ]
    count = climb.fit
    verdict = (
        f"After {counted(count.solver_calls, 'measurement')} of the hill, the height of its peak, "
        f"ln of the number of {members}, is known to within "
        f"{number(count.upper - count.lower, 2)}. So {_count(climb, -1)}."
    )
    return [opening, *cuts, verdict]


def _count(climb: Climb, frame: int) -> str:
    least, most = at_least(climb.lowers[frame]), at_most(climb.uppers[frame])
    return (
        f"the count can only be {least}"
        if least == most
        else f"the count is between {least} and {most}"
    )


def _rejection(climb: Climb, frame: int) -> str:
    body, facet = climb.family.polytope, climb.broken[frame]
    if not facet:
        near = "is within ε/m of" if body.complete else "is not proved to be ε/m from"
        return f"{near} the polytope's boundary, so the hill is not measured there."
    rule = body.inequality(facet.normal, facet.bound, body.centre).words
    return (
        f"is outside the polytope, where there is no hill: {rule}, and it is off by "
        f"{number(facet.value - facet.bound, 3)}. That side is cut away."
    )


def readouts(climb: Climb, logarithms: bool) -> dict[str, Text]:
    if logarithms:
        shown: dict[str, Text] = {
            "ln |M| ≥": each([bound(value, 6, upper=False) for value in climb.lowers]),
            "ln |M| ≤": each([bound(value, 6, upper=True) for value in climb.uppers]),
            "true ln |M|": number(round(climb.peak, 12), 7),
        }
    else:
        shown = {
            "at least": each(list(map(at_least, climb.lowers))),
            "at most": each(list(map(at_most, climb.uppers))),
        }
    return shown | {"true count": whole(math.exp(climb.peak))}
