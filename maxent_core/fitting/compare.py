"""Other distributions, to set beside the one of maximum entropy."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.optimize import linprog

from ..arrays import Floats, Seed, Vector
from ..checks import as_generator, as_vector
from ..errors import InputError
from ..families.family import Family, check_family
from ..oracles.protocol import Source, as_exact
from ..progress import report
from .interior import feasible


def kl_divergence(family: Source, log_weights: Vector, other: Vector) -> float:
    """KL(p ‖ q) = Σ_S p(S) ln(p(S)/q(S)). From the optimum p*, it equals the gap in g.

    Parameters
    ----------
    family : Family or exact oracle
    log_weights, other : array_like or dict, shape (m,)
        Those of p, and of q.

    Returns
    -------
    float

    Examples
    --------
    >>> round(mx.kl_divergence(mx.Subsets(["a", "b"]), np.log([9, 1]), [0, 0]), 3)
    0.368
    """
    oracle = as_exact(family, "A divergence")
    first, second = (as_vector(w, oracle.elements, "log-weights") for w in (log_weights, other))
    log_partition, marginals = oracle.log_partition_and_marginals(first)
    log_ratio = oracle.log_partition_and_marginals(second)[0] - log_partition
    return max(log_ratio + float((first - second) @ marginals), 0.0)


def extreme_distribution(family: Family, marginals: Vector, rng: Seed = 0) -> Floats:
    """A distribution with these marginals and a small support, to compare entropies.

    Parameters
    ----------
    family : Family
        Small enough to list its `members`.
    marginals : array_like or dict, shape (m,)
    rng : int or numpy.random.Generator
        Each seed gives a corner of the set of all such distributions. Mix corners to get the
        others.

    Returns
    -------
    ndarray
        A probability for each row of `family.members`. At most dimension + 1 are above zero.

    Examples
    --------
    >>> trees = mx.SpanningTrees(nx.complete_graph(4))
    >>> (mx.extreme_distribution(trees, [0.5] * 6) @ trees.members).round(9)
    array([0.5, 0.5, 0.5, 0.5, 0.5, 0.5])
    """
    check_family(family)
    target = as_vector(marginals, family.elements, "marginals")
    sums = np.vstack([family.members.T, np.ones(len(family.members))])
    costs = as_generator(rng).random(len(family.members))
    options = {"presolve": False, "primal_feasibility_tolerance": 1e-10}
    solve = partial(linprog, costs, A_eq=sums, options=options)
    report("Finding another distribution", 0)
    if not (found := solve(b_eq=np.append(target, 1))).success:  # Only then search the polytope.
        found = solve(b_eq=np.append(feasible(family.polytope, target), 1))
    if not found.success:
        raise InputError(f"HiGHS found no distribution with these marginals: {found.message}")
    return np.maximum(found.x, 0)
