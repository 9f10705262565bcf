import math
import pickle
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import entr, rel_entr

import maxent_core as mx
from maxent_core.families import trees
from tests.core.families import brute
from tests.core.families.brute import ANSWERS, DIAMOND, TRIANGLE, family_of

K3, K4 = mx.SpanningTrees(TRIANGLE), mx.SpanningTrees(nx.complete_graph(4))
TARGET = np.array([0.8, 0.7, 0.5])
METHODS = pytest.mark.parametrize("method", ["newton", "ellipsoid"])


@METHODS
@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["name"])
def test_known_fits(answer, method):
    family = family_of(answer)
    for case in answer["fits"]:
        fit = mx.max_entropy(family, case["marginals"], method)
        assert fit.converged and abs(fit.entropy - case["entropy"]) < 1e-7
        assert bool(fit.tight) == (case["where"] != "interior")
        for found in fit.marginals, family.marginals(fit.log_weights):
            assert abs(found - case["marginals"]).max() < (1e-9 if method == "newton" else 1e-5)


def test_lesson_numbers():
    assert_allclose(K3.marginals(np.log(TARGET)), [0.733, 0.695, 0.573], atol=5e-4)
    weights = mx.max_entropy(mx.SpanningTrees(DIAMOND), [0.6] * 5).weights
    assert weights[4] / weights[0] == pytest.approx(1.5)


def test_the_gap_in_g_is_the_divergence_from_the_optimum():
    """The slides have KL(p̃ ‖ p*), the other way round."""
    fit, other = mx.max_entropy(K3, TARGET), np.array([2.0, -1.0, 0.0])
    gap = K3.log_partition(other) - other @ TARGET - fit.entropy
    best, rough = K3.probabilities(fit.log_weights), K3.probabilities(other)
    assert gap == pytest.approx(rel_entr(best, rough).sum())
    assert gap == pytest.approx(mx.kl_divergence(K3, fit.log_weights, other))
    assert abs(gap - rel_entr(rough, best).sum()) > 0.04


def test_each_factor_of_the_gradient_is_one_weight():
    """The slides have exp(λ·1_S) for each factor."""
    point, members = np.array([1.0, -0.5, 0.2]), K3.members
    slope = K3.log_partition(point + 1e-6 * np.eye(3)) - K3.log_partition(point - 1e-6 * np.eye(3))
    right = np.where(members, np.exp(point), 1).prod(axis=1)
    printed = np.where(members, np.exp(members @ point)[:, None], 1).prod(axis=1)
    assert_allclose([right @ members / right.sum(), K3.marginals(point)], [slope / 2e-6] * 2)
    assert abs(printed @ members / printed.sum() - slope / 2e-6).max() > 0.05


def test_the_gap_is_certified_but_the_distance_is_not():
    """The slides promise ‖λ̃ − λ*‖ ≤ ε."""
    optimum = mx.max_entropy(K3, TARGET, tol=1e-14)
    fit = mx.max_entropy(K3, TARGET, "ellipsoid", tol=1e-6)
    assert 0 <= fit.entropy - optimum.entropy <= fit.upper - fit.lower <= 1e-6
    assert np.linalg.norm(fit.log_weights - optimum.log_weights) > 1e-5
    assert_allclose(K3.marginals(optimum.log_weights + 7), TARGET)


@METHODS
def test_the_norm_grows_like_the_logarithm_of_its_bound(method):
    for gap in 1e-2, 1e-4, 1e-6:
        fit = mx.max_entropy(K3, [1 - gap, 0.5 + gap / 2, 0.5 + gap / 2], method, tol=1e-12)
        assert fit.norm_bound == pytest.approx(3 * math.sqrt(2 / 3) / gap)
        assert fit.norm == pytest.approx(math.sqrt(2 / 3) * math.log((1 - gap) / 2 / gap), rel=1e-3)


@METHODS
def test_both_remedies_on_the_boundary(method):
    on_face = mx.max_entropy(K3, [1, 0.5, 0.5], method)
    assert on_face.entropy == pytest.approx(math.log(2)) and on_face.basis.shape == (3, 1)
    assert on_face.tight[0].elements == ((0, 1),) and "face" in on_face.notes[0]
    pulled = mx.max_entropy(K3, [1, 0.5, 0.5], method, pull=0.03)
    assert_allclose(pulled.change, [-0.01, 0.005, 0.005])
    assert pulled.entropy == pytest.approx(entr([0.01, 0.495, 0.495]).sum())
    assert "pulled" in pulled.notes[0]
    assert not mx.max_entropy(K3, TARGET, method, pull=0.03).notes


@METHODS
@pytest.mark.parametrize(
    ("family", "typed", "target"),
    [
        (K3, [0.67] * 3, [2 / 3] * 3),
        (K3, [0.667] * 3, [2 / 3] * 3),
        (K4, [1, 0.33, 0.33, 0.33, 0.33, 0.67], [1, 0.332, 0.332, 0.332, 0.332, 0.672]),
        (K4, [0.67, 0.67, 0.33, 0.67, 0.33, 0.33], np.array([2, 2, 1, 2, 1, 1]) / 3),
    ],
)
def test_rounded_targets_are_projected_and_say_so(family, typed, target, method):
    fit = mx.max_entropy(family, typed, method)
    assert_allclose([fit.target, typed + fit.change], [target] * 2, atol=1e-11)
    assert fit.converged and "rounding" in fit.notes[0]


@METHODS
@pytest.mark.parametrize(
    ("family", "target", "words", "nodes"),
    [
        (K3, [0.7] * 3, "all edges must be exactly 2, but is 2.1", {0, 1, 2}),
        (K3, [0.668] * 3, "exactly 2", {0, 1, 2}),
        (K3, [1.2, 0.4, 0.4], r"P\(0–1\) must be at most 1", {0, 1}),
        (K3, [1e9, -5, 0], "at most 1", {0, 1}),
        (K4, [0.8, 0.8, 0.2, 0.8, 0.2, 0.2], "among 0, 1, 2 must be at most 2", {0, 1, 2}),
        (mx.SpanningTrees([(0, 1)]), [0.5], "it is in every spanning tree", {0, 1}),
        (mx.PerfectMatchings(nx.path_graph(4)), [0.9, 0.2, 0.9], "in no perfect matching", {1, 2}),
        (K4, [0.8, 0.8, 0.2, 0.8, 0.2, 0.21], "among 0, 1, 2 must be at most 2", {0, 1, 2}),
        (mx.PerfectMatchings(["ax", "ay", "bx", "by"]), [0.7, 0.5, 0.3, 0.3], "at b", {"b"}),
        (mx.IndependentSets(nx.cycle_graph(5)), [0.45] * 5, "at most 2", set(range(5))),
    ],
)
def test_outside_targets_are_refused_with_the_cause(family, target, words, nodes, method):
    with pytest.raises(mx.OutsideError, match=words) as caught:
        mx.max_entropy(family, target, method)
    refusal = pickle.loads(pickle.dumps(caught.value))
    assert set(refusal.nodes) == nodes
    assert brute.contains(family.members, refusal.nearest)
    assert mx.max_entropy(family, refusal.nearest, method).converged


def test_an_interior_target_needs_no_cuts(monkeypatch):
    monkeypatch.delattr(trees, "crowded_node_sets")
    family = mx.SpanningTrees(nx.random_regular_graph(3, 100, seed=1))
    fit = mx.max_entropy(family, np.full(150, 99 / 150), tol=1e-4)
    assert fit.converged and not fit.notes


@METHODS
@pytest.mark.parametrize("gap", [1e-8, 1e-10, 2e-11, 1e-12, -1e-9])
def test_a_hair_from_the_boundary(gap, method):
    """Values at a radius of 1/gap carry rounding that must not enter the bounds."""
    square = mx.PerfectMatchings(nx.cycle_graph(4))
    for family, shares in (square, [gap, 1 - gap]), (K3, [gap, 0.3, 0.7 - gap]):
        fit = mx.max_entropy(family, shares @ family.members, method)
        assert fit.converged
        assert fit.entropy == pytest.approx(entr(np.maximum(shares, 0)).sum(), abs=1e-8)


@pytest.mark.parametrize("scale", [1, 4])
@pytest.mark.parametrize(
    "family",
    [
        mx.SpanningTrees(nx.complete_graph(20)),
        mx.PerfectMatchings(nx.complete_bipartite_graph(9, 9)),
    ],
)
def test_large_fits_recover_their_weights(family, scale):
    log_weights = scale * np.random.default_rng(0).normal(size=len(family.elements))
    fit = mx.max_entropy(family, family.marginals(log_weights), tol=1e-13)
    assert fit.converged and fit.iterations < 25
    assert_allclose(fit.log_weights, family.polytope.along(log_weights), atol=1e-3)


def test_a_step_cap_is_reported():
    for method, cap in ("newton", 1), ("ellipsoid", 10):
        fit = mx.max_entropy(K3, TARGET, method, max_steps=cap)
        assert fit.status is mx.Status.OUT_OF_STEPS and fit.iterations == cap
        assert fit.lower <= entr(1 - TARGET).sum() <= fit.upper


def test_other_distributions_have_less_entropy():
    target = K4.marginals([1, 0, 0, 0.5, 0, -1])
    fit = mx.max_entropy(K4, target)
    assert fit.steps[-1].entropy == pytest.approx(K4.entropy(fit.log_weights))
    for seed in range(3):
        rival = mx.extreme_distribution(K4, target, rng=seed)
        assert_allclose([*rival @ K4.members, rival.sum()], [*target, 1], atol=1e-9)
        assert entr(rival).sum() <= math.log(6) < fit.entropy


@pytest.mark.parametrize(
    "options",
    [
        {"method": "bfgs"},
        {"tol": 0},
        {"tol": np.nan},
        {"pull": 2},
        {"max_steps": 1e99},
        {"level": 1},
    ],
)
def test_bad_options(options):
    with pytest.raises(mx.InputError):
        mx.max_entropy(K3, TARGET, **options)


def test_a_vertex_of_a_large_family_takes_a_few_square_arrays():
    family = mx.SpanningTrees(nx.complete_graph(26))
    tree = family.maximize(np.random.default_rng(0).normal(size=325))
    tracemalloc.start()
    fit = mx.max_entropy(family, tree)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.converged and fit.entropy == pytest.approx(0, abs=1e-9)
    assert abs(family.marginals(fit.log_weights) - tree).max() < 1e-9
    assert peak < 8 * 325**2 * 8
