"""Matrix scaling against POT, and the permanent against The Walrus."""

import math
from collections.abc import Iterator

import numpy as np
import ot
from thewalrus import perm

import maxent_core as mx

from .harness import Row, timed

SIZE = 200


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(2718)
    sources, targets = rng.random((2, SIZE, 2))
    squared, uniform = ot.dist(sources, targets), rng.random((SIZE, SIZE))
    yield _scaling("easy: random costs, ε = 1", uniform, 1, reach=1)
    yield _scaling("easy: squared distances, ε = 0.1", squared, 0.1, reach=1)
    yield _scaling("squared distances, ε = 0.01", squared, 0.01, reach=None)
    yield _scaling("ill-conditioned: squared distances, ε = 0.001", squared, 1e-3, reach=2)
    yield _scaling("ill-conditioned: random costs, ε = 0.001", uniform, 1e-3, reach=2)
    for size in (12, 16, 20):
        yield _permanent(rng.random((size, size)))


def _scaling(name: str, cost: np.ndarray, epsilon: float, reach: float | None) -> Row:
    """Both start from the costs. POT's plain Sinkhorn is its fastest wherever it stays finite."""
    ones = np.ones(SIZE)
    our_time, ours = timed(lambda: mx.scale_matrix(cost / -epsilon, log=True))
    # POT bounds the 2-norm of the errors and we the largest, so it gets the looser threshold.
    options = {"stopThr": 1e-10 * math.sqrt(SIZE), "numItermax": 200_000, "warn": False}
    peer_time, theirs = timed(
        lambda: ot.bregman.sinkhorn_knopp(ones, ones, cost, epsilon, **options)
    )
    error, difference = abs(theirs.sum(axis=0) - 1).max(), abs(theirs - ours.scaled).max()
    assert ours.converged and difference < max(1e-7, 100 * error)
    agreement = f"entries within {difference:.0e}"
    if error > options["stopThr"]:
        agreement += f"; POT stopped at an error of {error:.0e}"
    return Row(
        f"Scaling {SIZE}×{SIZE}, {name}", "POT Sinkhorn", our_time, peer_time, agreement, reach
    )


def _permanent(matrix: np.ndarray) -> Row:
    """Glynn's formula is the faster of the peer's two. It is compiled before the clock starts."""
    perm(matrix, method="bbfg")
    our_time, ours = timed(lambda: mx.log_permanent(matrix))
    peer_time, theirs = timed(lambda: perm(matrix, method="bbfg"))
    difference = abs(ours - math.log(theirs))
    assert difference < 1e-8
    job = f"Permanent, n = {len(matrix)}"
    return Row(job, "The Walrus", our_time, peer_time, f"logarithms within {difference:.0e}")
