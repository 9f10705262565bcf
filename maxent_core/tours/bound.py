"""A lower bound on every tour, proved by the subtour LP's multipliers.

Charge a price for each edge at a city, and give a rebate for each edge within a cut S. A tour
pays each city's prices once and gets at most |S| − 1 rebates. So for any prices at all, it costs
at least the prices, less the rebates, plus the sum of all negative reduced costs.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats

# With this many binary digits in the multipliers, a reduced cost is computed without rounding.
EXACT_DIGITS = 51
# Fewer digits wipe out the solver's noise where the true multipliers are halves or quarters.
COARSE_DIGITS = 28


@dataclass(frozen=True)
class Multipliers:
    """`prices` are for leaving each city, then, if `directed`, for entering each.

    There is one of the `rebates`, none negative, for each row of `cuts`.
    """

    prices: Floats
    rebates: Floats
    cuts: Booleans
    directed: bool

    def reduced_costs(self, distances: Floats) -> Floats:
        size = len(distances)
        rebates = (self.cuts.T * self.rebates) @ self.cuts
        return distances - self.prices[:size, None] - self.prices[-size:] + rebates

    def bound(self, distances: Floats, digits: int = EXACT_DIGITS) -> float:
        """No tour is shorter. Numbers are put on a binary grid first, so that sums are exact."""
        largest = 2 * abs(self.prices).max() + self.rebates.sum()
        unit = max(math.ldexp(1, math.frexp(largest)[1] - digits), math.ulp(0))
        prices, rebates = np.rint(self.prices / unit), np.rint(self.rebates / unit)
        costs = np.floor(np.minimum(distances, 2 * largest) / unit)
        reduced = Multipliers(prices, rebates, self.cuts, self.directed).reduced_costs(costs)
        np.fill_diagonal(reduced, 0)
        if not self.directed:
            prices, reduced = 2 * prices, np.triu(np.minimum(reduced, reduced.T))
        terms = [prices, -rebates.repeat(self.cuts.sum(axis=1) - 1), reduced[reduced < 0]]
        return max(math.fsum(np.concatenate(terms).tolist()) * unit, 0.0)
