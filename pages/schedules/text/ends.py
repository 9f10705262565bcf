"""What the view of the two paths' ends says."""

from ...common.display.motion import each
from ...common.display.specs import Text
from ...common.display.text import number
from ...common.models.runs import unconverged
from ..compute.ends import APART, Ends


def sentences(ends: Ends, title: str) -> list[str]:
    """`title` names the feature that is drawn."""
    entropic, central = (points[:, 0].round(3) for points in ends.curves.values())
    places = [
        f"the entropy path has {title} = {number(first)} and the central path {number(second)}"
        for first, second in zip(entropic, central, strict=True)
    ]
    pairs = zip(ends.entropic.alphas, places, strict=True)
    on_the_way = [f"At α = {number(alpha, 3)}, {place}." for alpha, place in pairs]
    return [*on_the_way[:-1], _ending(ends, places[-1])]


def _ending(ends: Ends, place: str) -> str:
    if not (ends.entropic.converged and ends.central.converged):
        return f"Where the solvers stopped, {place}."
    if ends.distance <= APART:
        return f"Both paths end at the same point, to within {number(APART)}: {place}."
    face, stops = ends.face, [points[-1, 0] for points in ends.curves.values()]
    if face is not None and all(face[0, 0] - 1e-4 <= x <= face[1, 0] + 1e-4 for x in stops):
        return (
            f"The whole green edge ties for the best score, {number(round(face[0, 1], 9))}, and "
            f"the two paths pick different points of it: {place}."
        )
    return f"At the coldest α the paths are still apart: {place}."


def readouts(ends: Ends) -> dict[str, Text]:
    distances = abs(ends.entropic.moments - ends.central.moments).max(axis=1).round(5)
    return {
        "α": each([number(alpha, 3) for alpha in ends.entropic.alphas]),
        "distance": each([number(distance, 3) for distance in distances]),
    }


def notes(ends: Ends) -> list[str]:
    found = unconverged({"the entropy path": ends.entropic})
    if not ends.central.converged:
        found.append(f"Approximate: the solver of the central path {ends.central.status.value}.")
    if not ends.outline:
        found.append("This model's polytope is too large to outline, so only the paths are drawn.")
    return found
