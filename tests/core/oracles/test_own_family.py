"""A way to count is all that is needed."""

from collections import Counter
from itertools import combinations, product
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chisquare

import maxent_core as mx
from tests.core.families import brute
from tests.core.oracles import own

K4, TREES = brute.trees(nx.complete_graph(4))
TARGET = brute.distribution(TREES, np.array([1, 0, -1, 0.5, 0, 0.3]))[1] @ TREES
CUBE = np.array(list(product([False, True], repeat=5)))
RAGGED = CUBE[np.random.default_rng(0).random(32) < 0.5]


def listed(members, **options):
    def count(weights):
        return np.where(members, weights, 1).prod(axis=1).sum()

    return mx.CountingOracle(range(members.shape[1]), count, **options)


def kirchhoff(weights):
    ends = nx.incidence_matrix(nx.complete_graph(4), oriented=True).toarray()[1:]
    return np.linalg.det(ends * weights @ ends.T)


def forests(weights):
    """Counts the forests of a triangle, each once for every way to root it."""
    ends = nx.incidence_matrix(nx.complete_graph(3), oriented=True).toarray()
    return np.linalg.det(np.eye(3) + ends * weights @ ends.T)


def counting_calls(function, calls):
    return lambda weights: calls.update([function.__name__]) or function(weights)


@pytest.mark.parametrize("scale", [0, 0.7])
@pytest.mark.parametrize(
    ("members", "oracle"),
    [
        (TREES, mx.CountingOracle(K4.elements, kirchhoff)),
        (CUBE, listed(CUBE)),
        (RAGGED, listed(RAGGED)),
        (CUBE[CUBE.sum(axis=1) == 2], own.fixed_size(5, 2)),
    ],
    ids=["determinant", "all subsets", "ragged", "two of five"],
)
def test_samples_match_enumeration(members, oracle, scale):
    log_weights = scale * np.random.default_rng(1).normal(size=members.shape[1])
    samples = oracle.sample(log_weights, 100_000, rng=2)
    codes = 2 ** np.arange(members.shape[1])
    seen = np.bincount(samples @ codes, minlength=2 * codes[-1])[(members > 0) @ codes]
    assert seen.sum() == len(samples)
    assert chisquare(seen, brute.distribution(members, log_weights)[1] * len(samples)).pvalue > 1e-3


def test_a_determinant_survives_the_weights_that_members_of_unequal_size_need():
    sizes = mx.CountingOracle("abc", forests).sample([0, 0, 0], 100_000).sum(axis=1)
    assert chisquare(np.bincount(sizes), np.array([1, 6, 9]) / 16 * len(sizes)).pvalue > 1e-3


def test_any_object_that_counts_is_sampled_by_its_seed():
    coins = SimpleNamespace(elements="abc", log_partition=lambda at: np.logaddexp(0, at).sum())
    fit = mx.max_entropy(coins, [0.2, 0.5, 0.9])
    samples = fit.sample(5000, rng=3)
    assert_allclose(samples.mean(axis=0), [0.2, 0.5, 0.9], atol=0.03)
    assert (mx.as_oracle(coins).sample(fit.log_weights, 5000, 3) == samples).all()
    assert fit.sample(0).shape == (0, 3)
    with pytest.raises(mx.InputError, match="exact counts"):
        listed(CUBE, error=0.1, equations=[]).sample([0] * 5, 1)


def test_error_log_and_equations_may_be_given_by_place():
    oracle = mx.CountingOracle("ab", np.logaddexp.reduce, 0.01, True, [[1, 1]])
    assert (oracle.error, oracle.log, oracle.hull_normals.shape) == (0.01, True, (2, 1))
    assert oracle.log_partition([0, 0]) == pytest.approx(np.log(2))


def test_marginals_give_the_exact_covariance():
    members = np.array([np.isin(range(6), chosen) for chosen in combinations(range(6), 3)])
    log_weights = np.linspace(-2, 3, 6)
    chances = brute.distribution(members, log_weights)[1]
    wanted = np.cov(members.T, aweights=chances, bias=True)
    assert_allclose(own.fixed_size(6, 3).raw_covariance(log_weights), wanted, atol=1e-14)


def test_paths_in_a_dag_take_few_counts():
    (edges, count, marginals), calls = own.grid_paths(8), Counter()
    target = marginals(np.exp(np.random.default_rng(0).normal(size=112)))
    oracle = mx.CountingOracle(edges, *(counting_calls(f, calls) for f in (count, marginals)))
    fit = mx.max_entropy(oracle, target)
    assert fit.converged and calls["count"] < 50 and calls["marginals"] < 2000
    assert_allclose(marginals(fit.weights), target, atol=1e-9)
    assert all(count(path) == 1 and path.sum() == 14 for path in fit.sample(50) * 1.0)


@pytest.mark.parametrize("decimals", [16, 5])
def test_fifty_of_two_thousand_units_need_no_hessian(decimals):
    target = np.random.default_rng(0).lognormal(size=2000)
    target = np.append([1, 0], 49 * target[2:] / target[2:].sum()).round(decimals)
    units, calls = own.fixed_size(2000, 50), Counter()
    marginals = counting_calls(units.own_marginals, calls)
    fit = mx.max_entropy(mx.CountingOracle(range(2000), units.count, marginals), target)
    assert fit.converged and calls["marginals"] < 20
    assert_allclose(marginals(fit.weights), target, atol=10.0 ** -min(decimals, 10))
    assert bool(fit.notes) is (decimals == 5) and fit.target[:2].tolist() == [1, 0]
    samples = fit.sample(2)
    assert (samples.sum(axis=1) == 50).all() and (samples[:, :2] == [True, False]).all()


@pytest.mark.parametrize("separate", [None, K4.polytope.separate])
def test_an_oracle_is_counted_and_mapped(separate):
    oracle = listed(TREES, separate=separate)
    count = mx.count_by_optimization(oracle, 0.1, start=[0.9, 0.9, 0.1, 0.9, 0.1, 0.1])
    assert count.converged and count.certified and count.lower <= np.log(16) <= count.upper
    points = [TARGET, [1, 0.5, 0.5, 0.4, 0.4, 0.2], [0.8, 0.8, 0.2, 0.8, 0.2, 0.2], [0.6] * 6]
    wanted = [brute.max_entropy(TREES, np.array(point)) for point in points[:2]] + [np.nan] * 2
    assert_allclose(mx.entropy_landscape(oracle, points), wanted, atol=1e-6)


def test_noise_on_an_oracle():
    fit = mx.max_entropy(mx.NoisyOracle(listed(TREES), 1e-2), TARGET, "ellipsoid")
    assert fit.status is mx.Status.NOISE
    assert 0 < fit.lower <= brute.max_entropy(TREES, TARGET) <= fit.upper


def test_separation_names_what_a_target_breaks():
    outside = [0.8, 0.8, 0.2, 0.8, 0.2, 0.2]
    with pytest.raises(mx.OutsideError, match=r"at most 2, but is 2\.4") as refusal:
        mx.max_entropy(listed(TREES, separate=K4.polytope.separate), outside)
    assert refusal.value.elements == (0, 1, 3)
    for answer, cause in (True, "None or"), ((np.ones(6), 9), "does not break"):
        with pytest.raises(mx.InputError, match=cause):
            mx.max_entropy(listed(TREES, separate=lambda _, answer=answer: answer), outside)


@pytest.mark.parametrize("noise", [0, 0.01, 3])
def test_bounds_hold_however_wrong_the_solver_is(noise):
    rng = np.random.default_rng(0)

    def solver(marginals):
        assert K4.polytope.margin(marginals) > 0
        return mx.max_entropy(K4, marginals).log_weights + noise * rng.normal(size=6)

    count = mx.count_by_optimization(K4, 0.05, solver=solver, start=TARGET, max_steps=300)
    assert count.certified and (count.converged or noise)
    assert all(step.lower <= np.log(16) <= step.upper for step in count.steps)


def test_a_solver_and_separation_count_with_no_counts():
    def solver(marginals):
        fit = mx.max_entropy(K4, marginals)
        assert fit.margin > 0
        return fit.log_weights, fit.entropy

    oracle = mx.CountingOracle(K4.elements, None, None, K4.polytope.separate, [np.ones(6)])
    count = mx.count_by_optimization(oracle, 0.05, solver=solver, start=TREES[0])
    assert count.converged and not count.certified and count.lower <= np.log(16) <= count.upper
    with pytest.raises(mx.InputError, match="needs counts"):
        mx.max_entropy(oracle, TARGET)
    with pytest.raises(mx.InputError, match="`separate`"):
        mx.count_by_optimization(listed(TREES), solver=solver)


def test_a_count_in_logarithms_that_multiplies_zero_by_infinity_is_told_so():
    oracle = mx.CountingOracle(range(6), lambda logs: np.logaddexp.reduce(TREES @ logs), log=True)
    with pytest.raises(mx.InputError, match=r"gave nan .* log-weight of −∞"):
        mx.max_entropy(oracle, TARGET)
