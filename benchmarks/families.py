"""Max-entropy trees, tree sampling and the ellipsoid method, beside their peers."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
from dppy.exotic_dpps import UST
from ellalgo.cutting_plane import cutting_plane_optim
from ellalgo.ell import Ell
from ellalgo.ell_config import Options
from networkx.algorithms.approximation.traveling_salesman import spanning_tree_distribution
from scipy.optimize import minimize

import maxent_core as mx
from benchmarks.harness import Row, timed


def rows() -> Iterator[Row]:
    yield fitting_beside_networkx(20)
    yield from (fitting(size) for size in (20, 32, 48, 64))
    yield sampling(20)
    yield from (ellipsoid(size) for size in (6, 10))


def instance(size, seed=0):
    """A complete graph, its trees, random log-weights and their marginals."""
    graph = nx.complete_graph(size)
    family = mx.SpanningTrees(graph)
    log_weights = np.random.default_rng([size, seed]).normal(size=len(family.elements))
    return graph, family, log_weights, family.marginals(log_weights)


def fitting_beside_networkx(size):
    graph, family, _, target = instance(size)
    job = f"Max-entropy trees on K{size} to 1e-10"
    ours, fit = timed(lambda: mx.max_entropy(mx.SpanningTrees(graph), target))
    error = abs(family.marginals(fit.log_weights) - target).max()
    assert fit.converged and error <= 1e-10

    wanted = dict(zip(family.elements, target, strict=True))
    theirs, found = timed(lambda: spanning_tree_distribution(nx.MultiGraph(graph), wanted))
    marginals = family.marginals([found[edge] for edge in family.elements])
    assert (marginals <= 1.2 * target + 1e-9).all()
    agreement = f"marginals off by {error:.0e}; the peer's by {abs(marginals - target).max():.0e}"
    return Row(job, "NetworkX `spanning_tree_distribution`", ours, theirs, agreement, 500)


def fitting(size, targets=9):
    """Each side builds the family from the graph, and then fits the same targets."""
    graph, family, _, _ = instance(size)
    wanted = [instance(size, seed)[3] for seed in range(1, 1 + targets)]

    def peer(target):
        count = mx.SpanningTrees(graph).log_partition_and_marginals

        def dual(point):
            log_partition, marginals = count(point)
            return log_partition - point @ target, marginals - target

        # Rounding in g stops it near 1e-8, so asking for more would only waste its time.
        options = {"gtol": 1e-8, "ftol": 0}
        return minimize(dual, 0 * target, jac=True, method="L-BFGS-B", options=options)

    ours, fits = timed(lambda: [mx.max_entropy(mx.SpanningTrees(graph), t) for t in wanted])
    theirs, found = timed(lambda: list(map(peer, wanted)))
    error = abs(np.array([family.marginals(fit.log_weights) for fit in fits]) - wanted).max()
    assert error <= 1e-10 and all(fit.converged for fit in fits)
    assert np.allclose([fit.entropy for fit in fits], [one.fun for one in found], 0, 1e-9)
    missed = max(abs(one.jac).max() for one in found)
    agreement = f"marginals off by {error:.0e}; the peer's by {missed:.0e}"
    job, rival = f"Max-entropy trees on K{size} to 1e-10", "SciPy's L-BFGS-B on our oracle"
    return Row(job, rival, ours / targets, theirs / targets, agreement, 4)


def sampling(size, samples=1000):
    graph, family, log_weights, marginals = instance(size)
    ours, trees = timed(lambda: mx.SpanningTrees(graph).sample(log_weights, samples))

    def wilson():
        sampler, rng = UST(graph), np.random.RandomState(0)
        for _ in range(samples):
            sampler.sample(mode="Wilson", random_state=rng)
        return sampler.list_of_samples

    theirs, uniform = timed(wilson, budget=2)
    uniform = np.array([[tree.has_edge(*edge) for edge in family.elements] for tree in uniform])
    for found, exact in (trees, marginals), (uniform, 2 / size):
        assert (found.sum(axis=1) == size - 1).all()
        assert (abs(found.mean(axis=0) - exact) < 5 * np.sqrt(exact * (1 - exact) / samples)).all()
    job, agreement = f"{samples:,} weighted trees on K{size}", "edge frequencies within 5σ"
    return Row(job, "DPPy's Wilson sampler, unweighted", ours, theirs, agreement, 4)


class CertifiedOracle:
    """Our oracle in hull coordinates, for ellalgo. It ends the run at our certified gap."""

    def __init__(self, family, target, space, gap):
        self.log_partition_and_marginals, self.basis = (
            family.log_partition_and_marginals,
            family.polytope.basis,
        )
        self.target, self.space, self.gap = target @ self.basis, space, gap
        self.lower, self.last = -np.inf, np.inf

    def assess_optim(self, point, best):
        if self.last < np.inf:
            self.lower = max(self.lower, self.last - self.space.tsq() ** 0.5)
        log_partition, marginals = self.log_partition_and_marginals(self.basis.dot(point))
        value = self.last = log_partition - float(point.dot(self.target))
        gradient = marginals.dot(self.basis) - self.target
        if best - self.lower <= self.gap:
            return (gradient, np.inf), None  # a cut that leaves nothing
        return ((gradient, 0.0), value) if value < best else ((gradient, value - best), None)


def ellipsoid(size, gap=1e-9):
    _, family, _, target = instance(size)
    ours, fit = timed(lambda: mx.max_entropy(family, target, "ellipsoid", gap), budget=3)

    def peer():
        space = Ell(fit.radius**2, np.zeros(family.polytope.dimension))
        oracle = CertifiedOracle(family, target, space, gap)
        return oracle, cutting_plane_optim(oracle, space, np.inf, Options(10**6, 0.0))

    theirs, (oracle, (_, value, steps)) = timed(peer, budget=3)
    assert fit.converged and value - oracle.lower <= gap and abs(value - fit.entropy) <= gap
    agreement = f"both gaps {gap:.0e}, in {fit.iterations:,} and {steps:,} steps"
    return Row(f"Ellipsoid run on K{size}", "ellalgo, same oracle", ours, theirs, agreement, 1)
