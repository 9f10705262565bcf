import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import entr, logit

import maxent_core as mx
from tests.core.families import brute

K4, TREES = brute.trees(nx.complete_graph(4))
TARGET = brute.distribution(TREES, np.array([1, 0, -1, 0.5, 0, 0.3]))[1] @ TREES
ENTROPY = brute.max_entropy(TREES, TARGET)


def count(weights):
    return np.where(TREES, weights, 1).prod(axis=1).sum()


def log_count(log_weights):
    return np.logaddexp.reduce(np.where(TREES, log_weights, 0).sum(axis=1))


@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
@pytest.mark.parametrize("log", [False, True])
def test_counts_alone_give_the_fit(method, log):
    oracle = mx.CountingOracle(K4.elements, log_count if log else count, log=log)
    fit = mx.max_entropy(oracle, TARGET, method)
    assert fit.converged and fit.entropy == pytest.approx(ENTROPY, abs=1e-9)
    assert_allclose(K4.marginals(fit.log_weights), TARGET, atol=1e-5)
    assert fit.dual(np.zeros((2, 5))) == pytest.approx(np.log(16))


@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
def test_counts_alone_on_the_boundary_and_outside(method):
    oracle = mx.CountingOracle(K4.elements, count)
    face = np.array([1, 0.5, 0.5, 0.4, 0.4, 0.2])
    fit = mx.max_entropy(oracle, face, method)
    assert fit.entropy == pytest.approx(brute.max_entropy(TREES, face), abs=1e-7)
    for outside in [0.8, 0.8, 0.2, 0.8, 0.2, 0.2], [0.6] * 6:
        with pytest.raises(mx.InputError, match="No distribution"):
            mx.max_entropy(oracle, outside, method)


class Own:
    """A user's own class, with the least that an oracle needs."""

    elements = K4.elements
    counts = 0

    def log_partition(self, log_weights):
        self.counts += 1
        return log_count(log_weights)


class OwnWithMoments(Own):
    marginals, covariance = staticmethod(K4.marginals), staticmethod(K4.covariance)


@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
def test_a_users_own_class_fits_and_its_moments_save_counts(method):
    least, more = Own(), OwnWithMoments()
    for own in least, more:
        fit = mx.max_entropy(own, TARGET, method, 1e-8)
        assert fit.converged and fit.entropy == pytest.approx(ENTROPY, abs=1e-7)
        assert_allclose(brute.distribution(TREES, fit.log_weights)[1] @ TREES, TARGET, atol=1e-4)
        gap = mx.kl_divergence(own, fit.log_weights, np.zeros(6))
        assert gap == pytest.approx(np.log(16) - ENTROPY, abs=1e-3)
    assert 5 * more.counts < least.counts


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("marginals", lambda _: [0.5], "6 marginals from the oracle"),
        ("covariance", lambda _: np.ones(6), "6 × 6 matrix"),
        ("log_partition", 3, "then a function"),
    ],
)
def test_a_fault_in_a_users_class_is_named(name, value, cause):
    setattr(own := Own(), name, value)
    with pytest.raises(mx.InputError, match=cause):
        mx.max_entropy(own, TARGET)


def test_an_approximate_counting_function():
    rng = np.random.default_rng(0)

    def rough(log_weights):
        return log_count(log_weights) + rng.uniform(-1e-5, 1e-5)

    oracle = mx.CountingOracle(K4.elements, rough, 2e-5, log=True, equations=[np.ones(6)])
    fit = mx.max_entropy(oracle, TARGET, "ellipsoid", radius=50)
    assert fit.status is mx.Status.NOISE
    assert ENTROPY - 1e-3 < fit.lower <= ENTROPY <= fit.upper < ENTROPY + 1e-3


@pytest.mark.parametrize("answer", [float("nan"), 0, "many", None])
def test_a_broken_counting_function_is_named(answer):
    with pytest.raises(mx.InputError, match="counting function gave"):
        mx.max_entropy(mx.CountingOracle("ab", lambda _: answer), [0.5, 0.5])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("error", [1e-6, 1e-3, 1e-2, 0.3])
def test_noisy_cuts_never_lose_the_optimum(error, seed):
    oracle = mx.NoisyOracle(K4, error, rng=seed)
    fit = mx.max_entropy(oracle, TARGET, "ellipsoid")
    optimum = mx.max_entropy(K4, TARGET).log_weights @ fit.basis
    assert fit.status is mx.Status.NOISE and not fit.converged
    for step in fit.steps:
        assert np.linalg.norm(np.linalg.solve(step.factor, optimum - step.centre)) <= 1
        assert step.lower <= ENTROPY <= step.upper
    assert abs(K4.marginals(fit.log_weights) - TARGET).max() < 20 * error
    assert mx.max_entropy(oracle, TARGET, "ellipsoid").entropy == fit.entropy


def test_noise_on_a_face_and_in_a_hunt():
    oracle, face = mx.NoisyOracle(K4, 1e-4), np.array([1, 0.5, 0.5, 0.4, 0.4, 0.2])
    fit = mx.max_entropy(oracle, face, "ellipsoid")
    assert fit.lower <= brute.max_entropy(TREES, face) <= fit.upper < fit.lower + 1e-2
    for offset, status in (0.05, "FOUND"), (-0.05, "NO_LION"), (0, "NOISE"):
        assert (
            mx.max_entropy(oracle, TARGET, "ellipsoid", level=ENTROPY + offset).status.name
            == status
        )


@pytest.mark.parametrize("scale", [0, 1, 30])
@pytest.mark.parametrize(
    "graph",
    [nx.complete_bipartite_graph(6, 6), nx.grid_2d_graph(4, 4), nx.cycle_graph(10), [(0, 1)]],
    ids=["K6,6", "grid", "cycle", "edge"],
)
def test_markov_chain_against_exact_permanents(graph, scale):
    family = mx.PerfectMatchings(graph)
    log_weights = scale * np.random.default_rng(1).normal(size=len(family.elements))
    found = mx.MarkovChainOracle(family).estimate(log_weights)
    assert abs(found.log_partition - family.log_partition(log_weights)) <= found.error < 0.6
    assert abs(found.marginals - family.marginals(log_weights)).max() <= found.spread < 0.15


def test_markov_chain_drives_the_ellipsoid():
    family = mx.PerfectMatchings(nx.grid_2d_graph(2, 3))
    target = np.array([0.6, 0.3, 0.1]) @ family.members
    fit = mx.max_entropy(mx.MarkovChainOracle(family), target, "ellipsoid")
    assert fit.status is mx.Status.NOISE
    assert fit.lower <= mx.max_entropy(family, target).entropy <= fit.upper
    assert_allclose(family.marginals(fit.log_weights), target, atol=0.05)


def test_what_an_oracle_cannot_do_is_refused():
    with pytest.raises(mx.InputError, match="exact counts"):
        mx.max_entropy(mx.NoisyOracle(K4, 0.1), TARGET)
    with pytest.raises(mx.InputError, match="equations"):
        mx.CountingOracle(K4.elements, count, error=0.1)
    with pytest.raises(mx.InputError, match="bipartite"):
        mx.MarkovChainOracle(K4)


def test_noise_at_a_vertex():
    fit = mx.max_entropy(mx.NoisyOracle(K4, 0.01), TREES[0], "ellipsoid")
    assert fit.status is mx.Status.NOISE and fit.lower == 0


@pytest.mark.parametrize("hunt", [False, True])
@pytest.mark.parametrize("radius", [1, 6, 10])
def test_approximate_counts_prove_their_ball_or_give_no_lower_bound(radius, hunt):
    coins = mx.CountingOracle("abc", lambda weights: np.prod(1 + weights), 1e-9, equations=[])
    target = np.array([0.5, 0.02, 0.99])
    truth = (entr(target) + entr(1 - target)).sum()
    assert round(truth, 3) == 0.847 and 6 < np.linalg.norm(logit(target)) < 6.1
    level = 0.8 if hunt else None
    fit = mx.max_entropy(coins, target, "ellipsoid", 1e-4, radius=radius, level=level)
    if radius == 10:
        assert fit.status is (mx.Status.NO_LION if hunt else mx.Status.CONVERGED)
        assert fit.ball_holds_optimum and (level or truth) - 1e-4 <= fit.lower
    else:
        assert fit.status is mx.Status.RADIUS_TOO_SMALL and fit.ball_holds_optimum is None
    assert max(step.lower for step in fit.steps) <= truth <= fit.upper


def test_an_oracle_worse_than_it_says_gives_no_proof():
    class Drifting(mx.NoisyOracle):
        def estimate(self, log_weights):
            found = super().estimate(log_weights)
            drop = 0.1 * (abs(found.marginals - TARGET).max() < 1e-3)
            return found._replace(log_partition=found.log_partition - drop)

    fit = mx.max_entropy(Drifting(K4, 1e-9), TARGET, "ellipsoid", 1e-7)
    assert fit.status is mx.Status.INCONSISTENT
    assert all(step.lower <= ENTROPY <= step.upper for step in (fit, *fit.steps))


def test_markov_chain_parts_an_entry_among_parallel_edges():
    family, members = brute.perfect_matchings(nx.MultiGraph([*nx.cycle_graph(6).edges, (0, 1)]))
    log_weights = np.linspace(-1, 1, 7)
    log_partition, chances = brute.distribution(members, log_weights)
    found = mx.MarkovChainOracle(family).estimate(log_weights)
    assert abs(found.log_partition - log_partition) <= found.error
    assert abs(found.marginals - chances @ members).max() <= found.spread < 0.1


def test_noisy_cuts_end_at_the_rim_of_a_ball_that_misses():
    oracle = mx.NoisyOracle(mx.Subsets(["a", "b"]), 0.01)
    fit = mx.max_entropy(oracle, [0.9, 0.1], "ellipsoid", radius=0.2, deep_cuts=False)
    assert fit.ball_holds_optimum is False and fit.iterations < 60


def test_a_followed_chain_only_swaps_two_partners_and_finds_the_marginals():
    family = mx.PerfectMatchings(nx.ladder_graph(3))
    log_weights = np.random.default_rng(0).normal(size=7)
    partners, weights = mx.MarkovChainOracle(family, 200).walk(log_weights, 3000)
    assert (np.sort(partners, axis=1) == [0, 1, 2]).all()
    assert set((partners[1:] != partners[:-1]).sum(axis=1).tolist()) == {0, 2}
    used = partners[:, family.rows] == family.columns
    assert set(used.sum(axis=1).tolist()) == {2, 3}  # perfect, or with one hole
    assert weights[used.sum(axis=1) == 2].max() < 1e-6
    assert weights @ used / weights.sum() == pytest.approx(family.marginals(log_weights), abs=0.08)
