"""Propagation, mean field and the bounds on ln Z, against enumeration."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import entr, logsumexp, softmax

import maxent_core as mx
from tests.core.graphical.cases import (
    gibbs,
    joint_scores,
    random_factors,
    random_model,
    spin_glass,
    vertices,
)

ALPHAS = np.array([30, 1, 0.2, 0.01])


def random_tree(rng, zeros):
    """Each new factor shares one variable with those before it, or none."""
    sizes, scopes = rng.integers(1, 5, 6), [(v,) for v in range(6)]
    scopes += [(1, 0), (int(rng.integers(2)), 3, 2), (int(rng.integers(4)), 4)]
    planted, factors = rng.integers(sizes), []
    for scope in scopes:
        barred = rng.random(sizes[list(scope)]) < 0.25 * zeros
        barred[tuple(planted[list(scope)])] = False
        factors.append((scope, np.where(barred, -np.inf, rng.normal(0, 2, barred.shape))))
    return mx.Model.from_factors(factors, rng.normal())


def log_partitions(model, alphas):
    scores = vertices(model) @ model.theta + model.constant
    return logsumexp(scores / np.reshape(alphas, (-1, 1)), axis=1)


@pytest.mark.parametrize("seed", range(12))
def test_propagation_is_exact_on_trees(seed):
    model = random_tree(np.random.default_rng(seed), zeros=seed % 2)
    trace = mx.belief_propagation(model, ALPHAS, damping=0.5 * (seed % 3 == 0))
    assert trace.converged and trace.realizable()
    assert_allclose(trace.moments, [gibbs(model, model.theta / a)[1] for a in ALPHAS], atol=1e-7)
    assert_allclose(trace.objectives / ALPHAS, log_partitions(model, ALPHAS), atol=1e-5)
    assert np.isinf(trace.bounds).all()


def test_a_huge_penalty_does_not_drown_the_other_weights():
    theta = {(0,): 0.3, (1,): 0.7, (2,): -0.1, (1, 2): 0.9}
    trace = mx.belief_propagation(mx.Model(theta | {(0, 1): -1e13}))
    hard = mx.Model(theta, forbidden=[{0: 1, 1: 1}])
    assert_allclose(trace.moments[-1], gibbs(hard, hard.theta)[1], atol=1e-12)


@pytest.mark.parametrize("method", [mx.belief_propagation, mx.mean_field])
def test_temperatures_side_by_side_end_as_they_do_alone(method):
    model = spin_glass(nx.grid_2d_graph(3, 3), 0)
    together = method(model, [5, 2, 1])
    for row, alpha in enumerate([5, 2, 1]):
        alone = method(model, alpha)
        assert alone.converged and len(alone.work) == alone.work.sum() == together.work[row]
        assert_allclose(alone.moments[-1], together.moments[row], atol=1e-7)
        assert row or np.allclose(alone.start, together.start)


@pytest.mark.parametrize("seed", range(12))
def test_mean_field_climbs_to_a_product_that_no_variable_can_improve(seed):
    factors = random_factors(np.random.default_rng(seed), zeros=seed % 2)
    model, scores = mx.Model.from_factors(factors), joint_scores(factors)
    trace = mx.mean_field(model, 0.7)
    assert trace.converged and trace.realizable() and (np.diff(trace.objectives) > -1e-12).all()
    marginals = [trace.marginal(v)[-1] for v in model.variables]
    marginals = [m * (m > 1e-15) for m in marginals]

    def expected(marginals):
        joint = np.prod(np.meshgrid(*marginals, indexing="ij"), axis=0)
        return joint[joint > 0] @ scores[joint > 0]

    entropy = sum(entr(m).sum() for m in marginals)
    assert trace.objectives[-1] == pytest.approx(expected(marginals) + 0.7 * entropy)
    for v, own in enumerate(marginals):
        fields = [expected([*marginals[:v], e, *marginals[v + 1 :]]) for e in np.eye(len(own))]
        assert_allclose(own, softmax(np.array(fields) / 0.7), atol=1e-7)


@pytest.mark.parametrize("seed", range(24))
def test_the_bounds_bracket_ln_z_converged_or_not(seed):
    model = random_model(np.random.default_rng(seed), seed % 2, seed % 3 == 0, many=seed % 8 > 2)
    exact = log_partitions(model, ALPHAS)
    full, early = (mx.log_partition_bounds(model, ALPHAS, max_work=work) for work in (None, 1))
    for bounds in full, early:
        assert np.isfinite([bounds.lower, bounds.upper]).all()
        assert (bounds.lower <= exact).all() and (exact <= bounds.upper).all()
    assert (full.upper <= early.upper + 1e-6).all()
    assert_allclose(full.upper, full.path.objectives / ALPHAS, atol=1e-6)


def test_the_upper_bound_is_exact_on_a_tree_and_both_are_without_edges():
    tree = spin_glass(nx.balanced_tree(2, 2), 0)
    assert mx.log_partition_bounds(tree).upper == pytest.approx(log_partitions(tree, 1)[0])
    bounds = mx.log_partition_bounds(mx.Model.from_factors({(0,): np.log([1, 2, 4]), (1,): [0]}))
    assert bounds.converged and (bounds.lower, bounds.upper) == pytest.approx(np.log([7, 7]))


def test_a_model_too_large_for_any_entropy_still_has_bounds():
    model = mx.Model({tuple(range(12)): 2.0, tuple(range(1, 13)): -1.0, (0,): 1.0})
    bounds = mx.log_partition_bounds(model)
    assert bounds.relaxation == "states" and not bounds.converged
    assert bounds.lower <= mx.log_partition(model) <= bounds.upper < np.inf


def test_an_entropy_of_ones_own_must_cover_every_variable():
    model = spin_glass(nx.cycle_graph(3), 0)
    whole = mx.log_partition_bounds(model, 1, mx.block_entropy(model, [(0, 1, 2)]))
    assert whole.upper == pytest.approx(log_partitions(model, 1)[0])
    with pytest.raises(mx.InputError, match=r"hold 0 weigh 0\.8 in all"):
        mx.log_partition_bounds(model, 1, mx.block_entropy(model, model.hyperedges, [0.4] * 3))


def test_a_wide_graph_is_pointed_to_the_bounds():
    model = mx.ising_model(nx.complete_graph(30))
    with pytest.raises(mx.InputError, match="log_partition_bounds"):
        mx.log_partition(model)
    bounds, up = mx.log_partition_bounds(model, 20), np.arange(31)
    counts = np.cumprod([1, *(30 - up[:-1]) / up[1:]])
    assert bounds.lower < logsumexp(((2 * up - 30) ** 2 - 30) / 40, b=counts) < bounds.upper


def test_no_start_may_be_forbidden():
    model = mx.Model({(0, 1): 1.0}, forbidden=[{0: 1, 1: 1}])
    with pytest.raises(mx.InputError, match="forbidden"):
        mx.mean_field(model, start={0: 1, 1: 1})


def test_without_an_allowed_assignment_there_is_no_lower_bound():
    differ = np.where(np.eye(2), -np.inf, 0)
    odd_cycle = mx.Model.from_factors(dict.fromkeys([(0, 1), (1, 2), (0, 2)], differ))
    for method in mx.mean_field, mx.log_partition_bounds:
        with pytest.raises(mx.InputError, match="forbid every assignment"):
            method(odd_cycle)
