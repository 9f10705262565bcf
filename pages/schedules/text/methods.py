"""What the view of both methods says."""

import maxent_core as mx

from ...common.display.motion import each
from ...common.display.specs import Text
from ...common.display.text import counted, number
from ..compute.methods import BothMethods

_TOGETHER = 1e-6
_OTHER_START = "only the proximal method sets out from η₀, so it follows another path"


def readouts(both: BothMethods) -> dict[str, Text]:
    found: dict[str, Text] = {
        "α": each(list(map(number, both.regularized.alphas_from_start))),
        "β": each(["–", *map(number, both.betas)]),
    }
    if not both.same_sum:
        found["distance"] = each([number(distance, 3) for distance in both.distances])
        found["largest distance"] = number(both.distances.max(), 3)
    return found


def sentence(both: BothMethods, step: int, unit: str) -> str:
    if not step and both.share_start:
        return "Both methods set out from the same point. Drag it, or cap the inner solves."
    opening = f"At step {step} the two methods are {number(both.distances[step], 3)} apart"
    if not step:
        return f"{opening}: {_OTHER_START}."
    paths, apart = (both.regularized, both.proximal), both.distances[step] > _TOGETHER
    stalled = any(path.statuses[step - 1] is mx.Status.STALLED for path in paths)
    if broken := _broken_hypotheses(both, step, unit):
        if apart:
            return f"{opening}: {'; and '.join(broken)}."
        return f"{opening}. A hypothesis is broken, so nothing promises that, yet here they meet."
    if stalled:
        return f"{opening}. A solve stalled at this step, so it is no test of the theorem."
    if apart:
        return f"{opening}, although they share a start and both solves met their tolerance."
    if both.same_sum:
        multiple = number(1 / both.regularized.alphas[step - 1])
        return (
            f"With the exact entropy both methods are the same sum: by step {step}, each has added "
            f"{multiple} times θ to the start's weights. So they coincide."
        )
    return f"{opening}: they share a start and this step is solved in full, so they coincide."


def _broken_hypotheses(both: BothMethods, step: int, unit: str) -> list[str]:
    """One is called broken only if the starts differ or this step fell short."""
    broken = [] if both.share_start else [_OTHER_START]
    paths, cap = (both.regularized, both.proximal), both.inner["max_work"]
    if any(path.statuses[step - 1] is mx.Status.OUT_OF_STEPS for path in paths):
        stopped = f"after {counted(cap, unit)}" if cap else "early"
        residual = max(path.residuals[step - 1] for path in paths)
        broken.append(
            f"the inner solves stop {stopped}, while nodes and edges still disagree by "
            f"{number(residual, 2)}, so each method errs in its own way"
        )
    return broken
