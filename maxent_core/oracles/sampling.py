"""Exact samples from counts alone, by self-reducibility.

A count can leave an element out, but cannot force it in, and a huge weight would ruin a
determinant. So imagine the sample S drawn, and strike out each element beyond it with probability
1 − 1/K. Given what survives, S has the first distribution, with each survivor's weight times K.
Counts give the chance of every such step, and after a few passes only S is left.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..progress import report

LogCount = Callable[[Floats, Integers], float]  # of log-weights, and elements to leave out

_NEGLIGIBLE = -28.0  # ln of a probability too small to matter. Weights rise by up to its inverse.
_HEADROOM = 300.0  # by how much one pass may raise ln Z
_NONE = np.zeros(0, dtype=np.intp)


def sample_by_counting(
    log_count: LogCount, log_weights: Floats, size: int, rng: np.random.Generator
) -> Booleans:
    """Samples that agree so far move as one group, and share their counts."""
    mean_size = 100 * (log_count(log_weights + 0.01, _NONE) - log_count(log_weights, _NONE))
    boost = min(max(_HEADROOM / max(mean_size, 1), 1.0), 7.0)  # ln K
    samples, done = np.zeros((size, len(log_weights)), dtype=bool), 0
    passes = math.ceil(-_NEGLIGIBLE / boost)
    groups = [(np.arange(size), log_weights, np.arange(len(log_weights)), _NONE, passes)]
    while groups and done < size:
        rows, point, ahead, doubtful, passes = groups.pop()
        if not len(ahead):
            if passes == 1 or not len(doubtful):
                samples[rows] = point > -np.inf
                report("Sampling by counting", (done := done + len(rows)) / size)
                continue
            point = _unboosted(log_count, point, doubtful, boost)
            ahead, doubtful, passes = doubtful, _NONE, passes - 1
        for some, struck, certain in _strike(log_count, point, ahead, rows, boost, rng):
            survivor = _NONE if certain else ahead[struck : struck + 1]
            after = point.copy()
            after[ahead[:struck]] = -np.inf
            after[survivor] += boost
            groups.append((some, after, ahead[struck + 1 :], np.append(doubtful, survivor), passes))
    return samples


def _strike(
    log_count: LogCount,
    point: Floats,
    ahead: Integers,
    rows: Integers,
    boost: float,
    rng: np.random.Generator,
) -> Iterator[tuple[Integers, int, bool]]:
    """Part `rows` by how many of `ahead` they strike in a row. Say if the next is surely in S."""
    whole, each = log_count(point, _NONE), math.log1p(-math.exp(-boost))
    chance = {0: 0.0, len(ahead) + 1: -math.inf}  # ln P(at least so many are struck)
    # The search starts at the mean gap between survivors so far, and then interpolates.
    gone = np.count_nonzero(np.isneginf(point[: ahead[0]]))
    first_pass = ahead[-1] - ahead[0] < len(ahead)
    stride = 1 + gone // max(ahead[0] - gone, 1) if first_pass else 1
    searches = [(0, len(ahead) + 1, rows, -rng.exponential(size=len(rows)))]
    while searches:
        low, high, rows, draws = searches.pop()
        drop = chance[low] - chance[high]
        if high == low + 1:
            yield rows, low, drop > -_NEGLIGIBLE
            continue
        if drop < math.inf:
            middle = low + round((high - low) * (chance[low] - draws[0]) / drop)
        else:
            middle = min(2 * low + stride, (low + high) // 2)
        middle = min(max(middle, low + 1), high - 1)
        chance[middle] = log_count(point, ahead[:middle]) - whole + middle * each
        further = draws < chance[middle]
        for start, end, some in (low, middle, ~further), (middle, high, further):
            if some.any():
                searches.append((start, end, rows[some], draws[some]))


def _unboosted(log_count: LogCount, point: Floats, survivors: Integers, boost: float) -> Floats:
    """Take a pass's boost back if every member got the same, so that counts do not overflow."""
    shift = np.bincount(survivors, minlength=len(point)) * boost
    high, middle, low = (log_count(point - share * shift, _NONE) for share in (0, 0.5, 1))
    return point - shift if abs(high - 2 * middle + low) < 1e-10 else point
