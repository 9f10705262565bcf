"""Every claim of a certificate or a tightening, against enumeration in exact arithmetic."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import OptimizeResult

import maxent_core as mx
from maxent_core.graphical import highs, polytope
from maxent_core.graphical.map.certificate import against, tied_assignment
from tests.core.graphical import cases

PENALIZED = mx.Model({(0,): -1e12, (1,): 1, (2,): 1, (1, 2): -3, (0, 1): 1})


def certified(model, entropy=None):
    path = mx.regularized_path(model, entropy or mx.edgewise_entropy(model), [1, 0.1])
    return mx.certify(model, path)


def mixed_model(rng, seed):
    """Ties and forbidden states, with huge weights that go unpaid, are paid, or cancel."""
    plain = cases.random_model(rng, zeros=seed % 3 == 0, ties=seed % 2, many=seed >= 60)
    theta = dict(zip(plain.features, plain.theta, strict=True))
    huge = 10.0 ** rng.integers(3, 13)
    for index in rng.permutation(len(theta))[:2]:
        feature = plain.features[index]
        theta[feature] += huge * [-1, 1, -1, 0][seed % 4]
        if seed % 4 == 2 and len(feature) == 2:  # The two ends must differ.
            theta |= {(v,): theta[(v,)] + huge / 2 for v in feature}
    unit = 10.0 ** rng.choice([-9, 0, 0, 0, 2])
    return plain.with_theta([unit * w for w in theta.values()], unit * plain.constant)


def exact_scores(model):
    """Each allowed assignment's score, and the size of the weights that it pays, the best first."""
    paid = [model.theta[row > 0] for row in cases.vertices(model)]
    scores = [(float(sum(map(Fraction, [*w, model.constant]))), abs(w).sum()) for w in paid]
    return sorted(scores, reverse=True)


@pytest.mark.parametrize("seed", range(90))
def test_every_claim_on_mixed_scales(seed):
    rng = np.random.default_rng(seed)
    model = mixed_model(rng, seed)
    entropy = cases.random_entropy(rng, model, cases.KINDS[seed % 5])
    betas = 0.7 ** np.arange(rng.choice([1, 5, 120]))
    path = mx.proximal_path(model, entropy, betas)
    (best, paid), *others = exact_scores(model)
    slack, run = 2e-15 * (paid + abs(model.constant)), mx.tighten(model, one_at_a_time=seed % 7 < 3)
    found = mx.certify(model, path)
    for certificate in found, run.certificate, mx.exact_map(model):
        assert certificate.value == model.score(certificate.assignment) >= best - slack
        assert best - slack <= certificate.upper_bound < np.inf
        assert not certificate.optimal or certificate.gap <= max(slack, 1e-9)
    relaxed = entropy.lp_value()
    assert found.upper_bound == pytest.approx(
        relaxed, abs=max(slack, 1e-6 * (relaxed - best), 1e-9)
    )
    assert found.optimal or relaxed - best > slack
    assert run.certificate.optimal and run.status is mx.Status.CONVERGED
    bounds = np.array([step.bound for step in run.steps])
    assert (bounds >= best).all() and (np.diff(bounds) <= max(slack, 1e-9)).all()
    for step in run.steps:
        if cycle := step.violated:
            most = (cases.vertices(model) @ cycle.normal).max()
            assert most <= cycle.bound < cycle.normal @ step.moments
    if tied := tied_assignment(model, run.certificate, path.moments[-1]):
        assert tied.assignment != run.certificate.assignment
        assert others[0][0] >= best - slack - 2e-15 * others[0][1]


def test_a_penalty_that_nobody_pays_proves_nothing():
    for found in certified(PENALIZED), mx.tighten(PENALIZED).certificate, mx.exact_map(PENALIZED):
        assert (found.value, found.optimal) == (1, True)
        assert found.upper_bound == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_a_grid_with_a_third_of_its_nodes_penalized(seed):
    glass = cases.spin_glass(nx.grid_2d_graph(10, 10), seed)
    theta = dict(zip(glass.features, glass.theta, strict=True))
    off = np.random.default_rng(seed).permutation(100)[:33].tolist()
    model = mx.Model(theta | {(v,): -1e9 for v in off})
    same = mx.Model(theta, forbidden=[{v: 1} for v in off])
    best, relaxed = mx.exact_map(same).value, mx.edgewise_entropy(same).lp_value()
    found, run = certified(model), mx.tighten(model)
    assert (found.value, found.upper_bound) == pytest.approx((best, relaxed), abs=1e-9)
    assert found.optimal == (relaxed - best < 1e-9)
    assert run.certificate.optimal and run.certificate.value == pytest.approx(best, abs=1e-9)


def test_branch_and_bound_sees_small_weights_beside_a_penalty():
    graph = nx.complete_bipartite_graph(25, 25)
    graph.add_edge(0, 1, weight=3)
    cut = mx.max_cut_model(graph)
    model = mx.Model(dict(zip(cut.features, cut.theta, strict=True)) | {(2,): -1e12})
    found = mx.exact_map(model)
    assert (found.value, found.optimal) == (625, True)


def test_a_bound_that_an_assignment_beats_is_no_proof():
    for bound in 0.5, np.nan:
        found = against(PENALIZED, bound, mx.exact_map(PENALIZED))
        assert (found.upper_bound, found.optimal) == (np.inf, False)


def test_a_failure_of_highs_is_not_read_as_an_answer(monkeypatch):
    failed = OptimizeResult(status=4, x=np.zeros(5), mip_dual_bound=0.0)
    for module, name in (highs, "linprog"), (polytope, "milp"):
        monkeypatch.setattr(module, name, lambda *_, **__: failed)
    local = polytope.LocalPolytope(mx.potts_model(nx.path_graph(2), states=3), [])
    for solve in local.solve, lambda: local.branch_and_bound(1.0):
        with pytest.raises(mx.InputError, match="could not solve"):
            solve()
