"""An approximate count, with its errors."""

from typing import NamedTuple

from ..arrays import Floats


class Estimate(NamedTuple):
    """ln Z to within `error`, and marginals that are off by at most `spread` in any direction."""

    log_partition: float
    marginals: Floats
    error: float
    spread: float
