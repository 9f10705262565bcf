"""Random counts of a family that can be counted exactly."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Floats, Seed
from ..checks import as_number
from ..results import prints
from .estimate import Estimate
from .protocol import RandomOracle, Source


@prints("elements error")
class NoisyOracle(RandomOracle):
    """A family's counts, each times its own random factor within 1 ± `error`.

    An element's marginal comes from two such counts: of the members with it, and without. Pass it
    to `max_entropy` with method="ellipsoid".

    Parameters
    ----------
    family : Family or exact oracle
    error : float
        From 0 to 0.5.
    rng : int or numpy.random.Generator
        A seed or a generator.

    Examples
    --------
    >>> noisy = mx.NoisyOracle(mx.SpanningTrees(nx.complete_graph(3)), 1e-3)
    >>> fit = mx.max_entropy(noisy, [2 / 3] * 3, "ellipsoid")
    >>> print(fit.status.name, fit.lower <= np.log(3) <= fit.upper)
    NOISE True
    """

    def __init__(self, family: Source, error: float, rng: Seed = 0) -> None:
        super().__init__(family, rng)
        self.error = as_number(error, "The oracle's error", 0, 0.5)

    def estimate(self, log_weights: Floats) -> Estimate:
        """Noisy ln Z and marginals, with bounds on their errors."""
        log_partition, exact = self.family.log_partition_and_marginals(log_weights)
        exact = np.clip(exact, 0, 1)
        factors = 1 + self.error * self.rng.uniform(-1, 1, (2, len(exact)))
        inside, outside = exact * factors[0], (1 - exact) * factors[1]
        marginals = inside / (inside + outside)
        ratio = (1 + self.error) / (1 - self.error)  # the most that the odds can be off
        errors = marginals * (1 - marginals) * (ratio - 1)
        log_partition += math.log1p(self.error * self.rng.uniform(-1, 1))
        spread = float(np.linalg.norm(errors))
        return Estimate(log_partition, marginals, -math.log1p(-self.error), spread)
