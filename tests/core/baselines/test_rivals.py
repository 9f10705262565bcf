"""MPLP, subgradient descent and the central path, against HiGHS and enumeration."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import maxent_core as mx
from tests.core.graphical.cases import TRIANGLE, best_score, random_model, spin_glass


def case(seed):
    model = random_model(np.random.default_rng(seed), seed % 2, seed % 3 == 0, many=seed % 8 > 3)
    return model, mx.edgewise_entropy(model).lp_value()


def check_claims(model, trace, lp):
    assert (trace.bounds >= lp - 1e-9).all()
    assert (np.sort(trace.scores) == trace.scores).all()
    assert trace.scores[-1] <= best_score(model) + 1e-9
    assert trace.scores[-1] == (model.score(trace.assignment) if trace.assignment else -np.inf)
    assert trace.moments.shape == (len(trace.work), model.size) and (trace.work > 0).all()
    if trace.converged:
        assert trace.bounds[-1] == pytest.approx(lp, abs=1e-4)


@pytest.mark.parametrize("seed", range(32))
def test_mplp_s_bound_never_rises_or_passes_the_lp_value(seed):
    model, lp = case(seed)
    trace = mx.mplp(model, max_steps=300)
    check_claims(model, trace, lp)
    assert (np.diff(trace.bounds) <= 1e-12).all()
    if trace.status is mx.Status.STALLED:
        assert trace.bounds[-1] > lp + 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_mplp_reaches_the_lp_value_of_a_binary_pairwise_model(seed):
    model = spin_glass(nx.grid_2d_graph(4, 4), seed, field=0.3)
    trace = mx.mplp(model)
    assert trace.converged
    assert trace.bounds[-1] == pytest.approx(mx.edgewise_entropy(model).lp_value())


@pytest.mark.parametrize("seed", range(16))
def test_subgradient_descent_nears_the_lp_value(seed):
    model, lp = case(seed)
    trace = mx.subgradient(model, max_steps=400)
    check_claims(model, trace, lp)
    assert trace.bounds.min() < lp + 0.3


@pytest.mark.parametrize("seed", range(32))
def test_the_central_path_ends_at_the_lp_value(seed):
    model, lp = case(seed)
    trace = mx.central_path(model)
    check_claims(model, trace, lp)
    assert trace.converged and (np.diff(trace.values) > -1e-7).all()
    assert lp - 1e-3 < trace.values[-1] <= lp + 1e-7


@pytest.mark.parametrize("scale", [1e-9, 1e9])
@pytest.mark.parametrize("method", [mx.mplp, mx.subgradient, mx.central_path])
def test_the_unit_of_the_weights_does_not_matter(method, scale):
    model = spin_glass(nx.complete_graph(4), 3)
    usual, scaled = method(model), method(model.with_theta(scale * model.theta, 0))
    assert scaled.status is usual.status
    assert scaled.bounds[-1] / scale + model.constant == pytest.approx(usual.bounds[-1], abs=1e-4)


def test_the_central_path_takes_weights_in_any_order_and_long_jumps():
    model = spin_glass(nx.grid_2d_graph(3, 3), 1)
    gentle = mx.central_path(model, np.geomspace(10, 1e-5, 7))
    jumpy = mx.central_path(model, [1e-5, 10, 0.01])
    assert jumpy.converged
    assert_allclose(jumpy.moments, gentle.moments[[6, 0, 3]], atol=1e-6)


@pytest.mark.parametrize(
    "method", [mx.belief_propagation, mx.mean_field, mx.mplp, mx.subgradient, mx.central_path]
)
def test_a_run_that_is_cut_short_says_so(method):
    trace = method(spin_glass(nx.grid_2d_graph(4, 4), 0, field=0.3), max_steps=2)
    assert not trace.converged and trace.status is mx.Status.OUT_OF_STEPS
    assert trace.status.name in repr(trace) and "CONVERGED" not in repr(trace)


def test_work_is_counted_in_sweeps():
    """A sweep of the triangle makes 3·2·4 + 3·2 = 30 visits. A solve inverts three 2×2 and three
    1×1 matrices, and factorizes rows of 1, 2 and 3: (3·8 + 3 + 1 + 4 + 9)/2 multiply-adds."""
    model = TRIANGLE.with_theta([2, 1, 3, -2, -2, -2])
    for solver, price in ("newton", 1 + 20.5 / 30), ("scaling", 1):
        path = mx.regularized_path(model, mx.edgewise_entropy(model), [1, 0.5], solver=solver)
        trace = mx.as_trace(model, path)
        assert path.work.all() and trace.converged
        assert_allclose(trace.work, 1 + price * path.work)
        assert_allclose(trace.objectives, path.values + path.alphas * path.entropies)
    steps = (mx.central_path(model).work - 1) / (1 + 20.5 / 30)
    assert_allclose(steps, steps.round())


def test_the_central_path_does_not_chase_the_rounding_of_a_score_far_above_the_rest():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        table, field = rng.normal(size=(4, 4)) * 0.2, rng.normal(size=4) * 100
        trace = mx.central_path(mx.Model.from_factors({(0, 1): table, (1,): field}))
        assert mx.Status.OUT_OF_STEPS not in trace.statuses
        assert trace.values[-1] == pytest.approx((table + field).max(), abs=1e-3)
