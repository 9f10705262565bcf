"""Where a relaxed path leaves the marginal polytope."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..display.steady import dragging

_MOST_FEATURES_SCANNED = 150
_MOST_FEATURES_SEARCHED = 20_000
_REFINEMENTS = 8
_OUTSIDE = 2e-9  # Less than this may be rounding, on a path that runs along the facet.


@dataclass(frozen=True)
class Departure:
    """The path first breaks a cycle inequality at `alpha`, in `moments`. `cycle` is the
    inequality that it breaks by most, at its end if it ends outside."""

    alpha: float
    moments: Floats
    cycle: mx.CycleInequality


def departure(
    model: mx.Model, path: mx.EntropyPath, start: Floats | None = None
) -> Departure | None:
    """None if the regularized `path`, which set out from `start`, is not seen to leave."""
    if path.entropy.exact:
        return None

    def broken(step: int) -> mx.CycleInequality | None:
        # Among equally broken cycles, the solver's last digits must not choose.
        found = mx.most_violated_cycle(model, path.moments[step].round(9))
        return found if found and found.violation > 1e-6 else None

    # A path can leave and come back, so a small one is also checked on the way.
    last = len(path.alphas) - 1
    checked = range(last, 0, -6) if len(model.features) <= _MOST_FEATURES_SCANNED else [last]
    outside, cycle = next(((k, found) for k in checked if (found := broken(k))), (0, None))
    if cycle is None:
        return None
    if dragging() or model.size > _MOST_FEATURES_SEARCHED:  # The first step seen outside will do.
        first = int(np.argmax(path.moments @ cycle.normal > cycle.bound + _OUTSIDE))
        return Departure(float(path.alphas[first]), path.moments[first], cycle)
    first = bisect_left(range(outside), True, key=lambda step: broken(step) is not None)
    crossed = broken(first) or cycle
    wall = crossed.bound + _OUTSIDE
    # The step before may be outside already, by less than counts as broken.
    inside = np.flatnonzero(path.moments[:first] @ crossed.normal < wall)
    if not len(inside):
        return Departure(float(path.alphas[0]), path.moments[0], cycle)
    alphas = path.alphas[inside[-1] :]
    for _ in range(2):
        alphas = np.geomspace(alphas[0], alphas[1], _REFINEMENTS)
        moments = mx.regularized_path(model, path.entropy, alphas, start).moments
        heights = moments @ crossed.normal - wall
        before = min(max(int((heights < 0).sum()) - 1, 0), _REFINEMENTS - 2)
        alphas, moments, heights = (
            values[before : before + 2] for values in (alphas, moments, heights)
        )
    share = float(np.interp(0, heights, [0, 1]))
    return Departure(float(alphas @ [1 - share, share]), [1 - share, share] @ moments, cycle)
