"""Other distributions, to set beside the one of maximum entropy."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from ..arrays import Floats, Seed
from ..checks import as_generator, as_vector
from ..errors import InputError
from ..families.family import Family, check_family
from ..oracles.protocol import Source, as_oracle
from .interior import feasible


def kl_divergence(family: Source, log_weights: ArrayLike, other: ArrayLike) -> float:
    """KL(p ‖ q), for p with `log_weights` and q with `other`. KL(p* ‖ p) is the gap in g."""
    oracle = as_oracle(family)
    if not (oracle.exact and hasattr(oracle, "log_partition_and_marginals")):
        raise InputError("A divergence needs exact counts.")
    first, second = (
        as_vector(w, len(oracle.elements), "log-weights") for w in (log_weights, other)
    )
    log_partition, marginals = oracle.log_partition_and_marginals(first)
    log_ratio = oracle.log_partition_and_marginals(second)[0] - log_partition
    return max(log_ratio + float((first - second) @ marginals), 0.0)


def extreme_distribution(family: Family, marginals: ArrayLike, rng: Seed = 0) -> Floats:
    """Probabilities of `family.members` with these marginals, at most d + 1 of them above zero.

    Each seed gives a corner of the set of all such distributions; mix corners to get the others.
    """
    check_family(family)
    target = feasible(family.polytope, as_vector(marginals, len(family.elements), "marginals"))
    sums = np.vstack([family.members.T, np.ones(len(family.members))])
    costs = as_generator(rng).random(len(family.members))
    options = {"presolve": False, "primal_feasibility_tolerance": 1e-10}
    found = linprog(costs, A_eq=sums, b_eq=np.append(target, 1), options=options)
    if not found.success:
        raise InputError(f"HiGHS found no distribution with these marginals: {found.message}")
    return np.maximum(found.x, 0)
