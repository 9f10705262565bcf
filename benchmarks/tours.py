"""Tours against NetworkX's two approximation algorithms, and against the optimum from HiGHS."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import ceil, log

import networkx as nx
import numpy as np
from networkx.algorithms.approximation import asadpour_atsp, christofides
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array, vstack
from scipy.sparse.csgraph import connected_components, floyd_warshall
from scipy.spatial.distance import cdist

import maxent_core as mx
from benchmarks.harness import Row, timed
from maxent_core.arrays import Floats


def rows() -> Iterator[Row]:
    yield _asymmetric()
    for size in (50, 100, 200):
        yield from _scattered(size)


def _asymmetric(size: int = 6, count: int = 16, patience: int = 3) -> Row:
    """As many samples as NetworkX draws. Instances that it does not finish count for neither."""
    rng = np.random.default_rng(7)
    results = []
    for _ in range(count):
        table = floyd_warshall(rng.integers(100, 1000, (size, size)))
        our_time, found = timed(partial(mx.round_tour, table, 2 * ceil(log(size))), 0.1)
        graph = nx.from_numpy_array(table.astype(int), create_using=nx.DiGraph)
        with suppress(TimeoutError), _at_most(patience):
            peer_time, tour = timed(partial(asadpour_atsp, graph, seed=0), 0.1)
            lengths = np.array([found.length, mx.tour_length(table, tour[:-1])])
            assert found.lower_bound <= lengths.min() + 1e-6
            results.append([our_time, peer_time, *(lengths / found.lower_bound - 1)])
    our_time, peer_time, ours, theirs = np.mean(results, axis=0)
    return Row(
        f"Asymmetric tour, {size} cities",
        "NetworkX `asadpour_atsp`",
        our_time,
        peer_time,
        f"{ours:.1%} above the LP bound against {theirs:.1%}, mean of the {len(results)} "
        f"of {count} instances that the peer finished within {patience} s",
        reach=30,
    )


@contextmanager
def _at_most(seconds: int) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _scattered(size: int, count: int = 3) -> Iterator[Row]:
    rng = np.random.default_rng(size)
    results = []
    while len(results) < count:
        points = rng.random((size, 2))
        table = cdist(points, points)
        our_time, found = timed(partial(mx.round_tour, table, 1000), 0.2)
        if found.integral:
            continue
        peer_time, tour = timed(partial(christofides, nx.from_numpy_array(table)), 0.2)
        exact_time, best = timed(partial(_optimum, table), 0.2) if size <= 100 else (0, None)
        base = best or found.lower_bound
        assert found.lower_bound - 1e-6 <= base <= found.length + 1e-6
        lengths = np.array([found.length, found.lengths.min(), mx.tour_length(table, tour[:-1])])
        results.append([our_time, peer_time, exact_time, *(lengths / base - 1)])
    our_time, peer_time, exact_time, ours, raw, theirs = np.mean(results, axis=0)
    job = f"Best of 1,000 tours, {size} random cities"
    quality = f"{abs(ours):.1%} above {'optimal' if exact_time else 'the LP bound'}"
    quality += f" ({raw:.1%} before local search)"
    mean = f"mean of {count} instances"
    peer = "NetworkX `christofides` (one tour)"
    yield Row(job, peer, our_time, peer_time, f"{quality} against {theirs:.1%}, {mean}")
    if exact_time:
        yield Row(job, "HiGHS integer program (exact)", our_time, exact_time, f"{quality}, {mean}")


def _optimum(table: Floats) -> float:
    """Solve for two edges at each city, and forbid the subtours found until there are none."""
    size = len(table)
    tails, heads = np.triu_indices(size, 1)
    matrix = coo_array(np.equal.outer(range(size), tails) | np.equal.outer(range(size), heads))
    lower, upper = [2] * size, [2] * size
    while True:
        rules = LinearConstraint(matrix.astype(float), lower, upper)
        found = milp(table[tails, heads], integrality=1, bounds=(0, 1), constraints=rules)
        used = found.x > 0.5
        graph = coo_array((found.x[used], (tails[used], heads[used])), (size, size))
        pieces, labels = connected_components(graph, directed=False)
        if pieces == 1:
            return found.fun
        inside = labels == np.arange(pieces)[:, None]
        matrix = vstack([matrix, coo_array(inside[:, tails] & inside[:, heads])])
        lower += [0] * pieces
        upper += list(inside.sum(axis=1) - 1)
