"""Small models on which each method shows its character."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq, minimize

import maxent_core as mx
from tests.core.graphical.cases import TRIANGLE, best_score


def ising(graph, coupling, fields=()):
    nx.set_edge_attributes(graph, coupling, "weight")
    nx.set_node_attributes(graph, dict(enumerate(fields)), "field")
    return mx.ising_model(graph)


def entropy_trace(model):
    path = mx.proximal_path(model, mx.edgewise_entropy(model), 0.5 ** np.arange(20))
    return mx.as_trace(model, path)


def sweeps_to(bound, trace):
    return trace.work.cumsum()[trace.bounds <= bound + 1e-3][0]


def test_mplp_sticks_above_the_lp_value():
    couplings = zip(nx.complete_graph(4).edges, [-2, -2, 2, -1, 2, 1], strict=True)
    fields = {(0,): [2, 0, 0], (1,): [0, 0, 2], (2,): [2, 0, 0], (3,): [0, 2, 0]}
    model = mx.Model.from_factors({edge: j * np.eye(3) for edge, j in couplings} | fields)
    trace = mx.mplp(model)
    assert (mx.edgewise_entropy(model).lp_value(), best_score(model)) == pytest.approx((8, 8))
    assert trace.status is mx.Status.STALLED and trace.bounds[-1] > 8.2 and trace.scores[-1] < 8
    for rival in entropy_trace(model), mx.central_path(model), mx.subgradient(model):
        assert rival.bounds.min() < 8.1


def test_the_two_paths_end_at_different_points_of_a_tied_face():
    """Three assignments tie, and both paths give (1, 0) and (0, 1) one probability p."""
    model = mx.Model({(0,): 1, (1,): 1, (0, 1): -1})
    centre = brentq(lambda p: 4 / p - 2 / (1 - 2 * p) - 2 / (1 - p), 0.01, 0.49)
    assert mx.central_path(model).moments[-1, 0] == pytest.approx(1 - centre, abs=1e-5)
    assert entropy_trace(model).moments[-1, 0] == pytest.approx((5**0.5 - 1) / 2)
    triangle = mx.Model({(1,): 1, (2,): 1, (0, 1): -1, (0, 2): -1, (1, 2): -1})
    central, entropic = mx.central_path(triangle), entropy_trace(triangle)
    assert central.values[-1] == pytest.approx(entropic.values[-1], abs=1e-4)
    assert abs(central.moments[-1] - entropic.moments[-1]).max() > 0.03


@pytest.mark.parametrize("alpha", [2, 0.3, 0.02])
def test_the_central_path_against_a_general_solver(alpha):
    model = TRIANGLE.with_theta([2, 1, 0.5, -2, -1, -3])

    def tables(eta):
        u, v, both = eta[[0, 0, 1]], eta[[1, 2, 2]], eta[3:]
        return np.concatenate([eta[:3], 1 - eta[:3], both, u - both, v - both, 1 - u - v + both])

    def loss(eta):
        return -model.theta @ eta - alpha * np.log(np.maximum(tables(eta), 1e-300)).sum()

    inside = {"type": "ineq", "fun": lambda eta: tables(eta) - 1e-6}
    found = minimize(loss, [0.5] * 3 + [0.25] * 3, constraints=inside, tol=1e-13)
    trace = mx.central_path(model, [alpha])
    assert_allclose(trace.moments[0], found.x, atol=1e-5)
    assert trace.objectives[0] == pytest.approx(-found.fun)


def test_mplp_wins_on_a_square_and_loses_on_a_long_chain():
    square = ising(nx.cycle_graph(4), 1, [2, -1, 1, -1])
    assert 10 * sweeps_to(5, mx.mplp(square)) < sweeps_to(5, entropy_trace(square))
    chain = ising(nx.path_graph(16), 2, [1, *[0] * 14, -0.5])
    assert sweeps_to(30.5, mx.mplp(chain)) > 2 * sweeps_to(30.5, entropy_trace(chain))


def test_mean_field_breaks_symmetry_as_it_cools():
    """On a triangle of couplings 1, the magnetization solves m = tanh(2m/α)."""
    trace = mx.mean_field(ising(nx.complete_graph(3), 1), [4, 2.2, 1.8, 1, 0.1])
    roots = [brentq(lambda m, a=a: m - np.tanh(2 * m / a), 0.01, 2) for a in (1.8, 1, 0.1)]
    magnetization = 2 * trace.marginal(0)[:, 1] - 1
    assert trace.converged and len({*np.sign(magnetization[2:])}) == 1
    assert_allclose(abs(magnetization), [0, 0, *roots], atol=1e-7)


def test_propagation_leaves_the_polytope():
    """It cuts each edge as if alone, and no distribution cuts more than two of three."""
    alphas = np.array([4, 1.5, 1.4, 0.25])
    trace = mx.belief_propagation(TRIANGLE, alphas)
    assert trace.converged
    assert_allclose(trace.values, 3 / (1 + np.exp(-1 / alphas)))
    assert [trace.realizable(step) for step in range(4)] == [True, True, False, False]


def test_on_a_large_model_only_what_is_proved_is_said_of_the_polytope():
    model = mx.max_cut_model(nx.circular_ladder_graph(7))
    trace = mx.belief_propagation(model, [5, 0.1])
    assert (trace.realizable(0), trace.realizable(1)) == (None, False)


def test_propagation_fails_to_settle_unless_it_is_damped():
    model = ising(nx.complete_graph(4), -1, [0.5] * 4)
    trace = mx.belief_propagation(model, [4, 1])
    assert trace.statuses == (mx.Status.CONVERGED, mx.Status.OUT_OF_STEPS) and not trace.converged
    swings = mx.belief_propagation(model, 1, max_steps=50).marginal(0)[-2:, 1]
    assert abs(swings[0] - swings[1]) > 0.9
    assert mx.belief_propagation(model, 1, damping=0.5).converged


def test_bethe_s_value_is_no_bound():
    for coupling, side in (1, -1), (-1, 1):
        model = ising(nx.complete_graph(3), coupling)
        assert side * (mx.belief_propagation(model).objectives[-1] - mx.log_partition(model)) > 0.1
