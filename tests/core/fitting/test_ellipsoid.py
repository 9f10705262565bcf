import math
from itertools import pairwise
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import entr

import maxent_core as mx
from maxent_core.progress import watching
from maxent_core.solvers.ellipsoid import Cut, ellipsoid_steps, gap_closed, run_until
from tests.core.families.brute import TRIANGLE

K3, TARGET = mx.SpanningTrees(TRIANGLE), np.array([0.8, 0.7, 0.5])
ENTROPY = entr(1 - TARGET).sum()
CUTS = pytest.mark.parametrize("deep", [True, False])


def run(**options):
    return mx.max_entropy(K3, TARGET, "ellipsoid", **options)


@CUTS
def test_each_ellipsoid_holds_what_its_cut_keeps(deep):
    fit = run(deep_cuts=deep)
    angles = np.linspace(0, 2 * np.pi, 400)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    assert fit.radius == pytest.approx(3 / fit.margin)
    assert fit.iterations <= fit.iteration_bound
    for step, following in pairwise(fit.steps):
        assert (step.next_factor == following.factor).all()
        assert step.value == pytest.approx(fit.dual(step.centre))
        assert step.lower <= ENTROPY + 1e-14 <= step.upper + 2e-14
        assert np.linalg.slogdet(step.factor / fit.radius)[1] == pytest.approx(step.log_volume)
        assert following.log_volume <= step.log_volume - 1 / 4
        image = step.gradient @ step.factor
        rim = (
            step.centre
            + circle[circle @ image <= -step.depth * np.linalg.norm(image)] @ step.factor.T
        )
        inside = np.linalg.solve(step.next_factor, (rim - step.next_centre).T)
        assert 0.999 < np.linalg.norm(inside, axis=0).max() < 1 + 1e-8


def test_a_central_cut_leaves_the_lesson_s_share():
    steps = run(deep_cuts=False).steps
    assert math.exp(steps[1].log_volume) == pytest.approx(0.770, abs=5e-4)
    assert not any(step.depth for step in steps)
    assert any(after.value > before.value for before, after in pairwise(steps))
    assert run().iterations < steps[-1].index


@CUTS
def test_the_hunt_finds_a_lion_or_rules_it_out(deep):
    found = run(level=ENTROPY + 1e-4, tol=1e-4, deep_cuts=deep)
    assert found.status is mx.Status.FOUND
    assert K3.log_partition(found.log_weights) - found.log_weights @ TARGET <= ENTROPY + 1e-4
    missed = run(level=ENTROPY - 1e-3, tol=1e-4, deep_cuts=deep)
    assert missed.status is mx.Status.NO_LION and missed.iterations <= missed.iteration_bound
    assert missed.lower == pytest.approx(ENTROPY - 1e-3)
    if not deep:
        lion = 2 * math.log(1e-4 / math.sqrt(3) / missed.radius)
        assert missed.steps[-1].log_volume < lion <= missed.steps[-2].log_volume


def test_a_small_radius_is_not_certified_unless_it_holds_the_optimum():
    assert run(radius=1).converged
    for fit in run(radius=0.1), run(radius=0.1, level=ENTROPY + 1e-3):
        assert fit.status is mx.Status.RADIUS_TOO_SMALL and fit.lower <= ENTROPY


def test_a_tolerance_below_rounding_stalls():
    fit = run(tol=1e-16)
    assert fit.status is mx.Status.STALLED and fit.entropy == pytest.approx(ENTROPY, abs=1e-14)


@pytest.mark.parametrize("family", [mx.Subsets(["a"]), mx.Subsets(["a", ""])], ids=["d=0", "d=1"])
def test_hunts_in_the_smallest_hulls(family):
    target = [1.0 if len(family.members) == 1 else 0.3]
    entropy = entr([target[0], 1 - target[0]]).sum()
    for offset, status in (1e-3, mx.Status.FOUND), (-1e-3, mx.Status.NO_LION):
        assert mx.max_entropy(family, target, "ellipsoid", level=entropy + offset).status is status


def test_a_long_run_converges_in_bounded_memory():
    family = mx.SpanningTrees(nx.complete_graph(8))
    log_weights = np.random.default_rng(0).normal(size=28)
    fractions = []
    with watching(lambda _, fraction: fractions.append(fraction)):
        fit = mx.max_entropy(family, family.marginals(log_weights), "ellipsoid")
    indices = [step.index for step in fit.steps]
    assert fit.converged and fit.iterations > 6_000
    assert len(indices) <= 600 and indices[:200] == list(range(200))
    assert np.diff(indices).max() < fit.iterations / 100
    assert_allclose(fit.log_weights, log_weights - log_weights.mean(), atol=1e-4)
    assert min(fractions) >= 0 and 0.9 < max(fractions) <= 1


def test_a_hunt_that_succeeds_proves_nothing_of_its_ball():
    fit = run(radius=0.2, level=1.07)
    assert fit.status is mx.Status.FOUND and fit.ball_holds_optimum is False
    assert max(step.lower for step in fit.steps) <= ENTROPY


def test_the_steps_can_be_driven_by_any_rule():
    def bowl(point, _):
        return Cut((point - 1) @ (point - 1), 2 * (point - 1), point)

    near = next(s for s in ellipsoid_steps(bowl, np.zeros(2), 5) if abs(s.centre - 1).max() < 1e-3)
    assert near.lower <= 0 <= near.upper < 2e-6
    status, steps = run_until(ellipsoid_steps(bowl, np.zeros(2), 5), gap_closed(1e-6), 999, 1e-6)
    assert status is mx.Status.CONVERGED and steps[-1].lower <= 0 <= steps[-1].upper <= 1e-6


def test_bounds_that_cross_are_no_proof():
    def jumping(point, _):
        return Cut(point @ point - (abs(point).max() < 0.01), 2 * point, point)

    cuts = ellipsoid_steps(jumping, np.array([1, 0.3]), 5)
    status, steps = run_until(cuts, gap_closed(1e-9), 999, 1e-9)
    assert status is mx.Status.INCONSISTENT and steps[-1].lower > steps[-1].upper


def test_a_failure_of_lapack_or_highs_is_named(monkeypatch):
    failed = SimpleNamespace(success=False, message="Numerical trouble.", x=np.zeros(9))
    for module in "fitting.compare", "families.subsets":
        monkeypatch.setattr(f"maxent_core.{module}.linprog", lambda *_, **__: failed)
    with pytest.raises(mx.InputError, match=r"HiGHS.*trouble"):
        mx.extreme_distribution(K3, TARGET)
    with pytest.raises(mx.InputError, match=r"HiGHS.*trouble"):
        rings = nx.disjoint_union(nx.cycle_graph(5), nx.cycle_graph(5))  # two facets at once
        mx.IndependentSets(rings).polytope.separate(np.full(10, 0.49))
    monkeypatch.setattr("maxent_core.fitting.dual.dposv", lambda a, b, **_: (a, b, 1))
    with pytest.raises(mx.InputError, match=r"LAPACK.*covariance"):
        mx.max_entropy(K3, TARGET)
    monkeypatch.setattr("maxent_core.families.trees.dpotrf", lambda a, *_: (a, 1))
    with pytest.raises(mx.InputError, match=r"LAPACK.*Laplacian"):
        K3.marginals(TARGET)
