"""What the fan of paths says."""

from ...common.display.motion import each
from ...common.display.specs import Text
from ...common.display.text import number
from ...common.models.runs import unconverged
from ..compute.fan import Fan


def sentences(fan: Fan) -> list[str]:
    count, places = len(fan.paths), fan.distinct_ends
    ends = f"The paths move smoothly, but their ends jump: {count} paths end at {places} places"
    if places == 1:
        ends = f"All {count} paths end at the same place"
    found = []
    for turn, end in zip(fan.degrees, fan.curves[:, -1], strict=True):
        place = ", ".join(f"{title} = {number(end[k], 3)}" for k, title in fan.named_axes)
        found.append(
            f"With the objective θ turned by {turn}°, the path ends at {place}. {ends} in this "
            "picture."
        )
    return found


def readouts(fan: Fan) -> dict[str, Text]:
    found: dict[str, Text] = {"turn": each([f"{turn}°" for turn in fan.degrees])}
    for k, title in fan.named_axes:
        found[f"end's {title}"] = each([number(x, 3) for x in fan.curves[:, -1, k]])
    return found


def notes(fan: Fan) -> list[str]:
    added = ["θ has no part along these axes, so one is added and turned."] if fan.added else []
    turns = zip(fan.degrees, fan.paths, strict=True)
    return added + unconverged({f"the path at {turn}°": path for turn, path in turns})
