"""Whatever a fit or a count claims must be true of the enumerated family."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import maxent_core as mx
from tests.core.fitting.instances import Instance, rough_counts

SEEDS = range(150)


def source_of(instance, rng):
    family, error = instance.family, rng.choice([1e-9, 1e-4, 0.05])
    kind = rng.choice(["exact", "exact", "noisy", "counts", "rough counts"])
    if kind == "noisy":
        return mx.NoisyOracle(family, error, rng)
    if kind == "exact":
        return family
    return rough_counts(instance.members, error if kind == "rough counts" else 0, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_claim_of_an_ellipsoid_s_fit(seed):
    rng = np.random.default_rng(seed)
    instance = Instance.random(rng)
    source, truth = source_of(instance, rng), instance.entropy
    tol = rng.choice([5, 0.1, 1e-4, 1e-9])
    norm = np.linalg.norm(instance.solution)
    radius = rng.choice([0.01, 0.9 * norm + 1e-3, 1.01 * norm + 1e-3, 50, 1e9])
    level = rng.choice([None, None, truth + rng.choice([-1, 1]) * rng.choice([0.3, 1e-3, tol / 2])])
    options = {"deep_cuts": rng.random() < 0.5, "max_steps": int(rng.choice([7, 1500, 1500]))}
    bare = isinstance(source, mx.CountingOracle)
    if not (bare and source.error) and rng.random() < 0.3:
        radius = None
    fit = mx.max_entropy(
        source, instance.target, "ellipsoid", tol, radius=radius, level=level, **options
    )
    for bounded in fit, *fit.steps:
        assert bounded.lower <= truth + 1e-13 and truth - 1e-13 <= bounded.upper
    assert fit.lower <= fit.entropy <= fit.upper
    assert fit.status is not mx.Status.INCONSISTENT
    # A bare oracle does not know of faces, so on one it has no λ* at all.
    holds = norm <= fit.radius and not (bare and instance.on_face)
    assert fit.ball_holds_optimum in (holds, None)
    assert bare or fit.ball_holds_optimum is not None
    value, error = instance.dual(fit.log_weights), getattr(source, "error", 0)
    if fit.converged:
        assert fit.upper - fit.lower <= tol
        assert error or value <= truth + tol + 1e-12
    if fit.status is mx.Status.FOUND:
        assert value <= level + 1e-12
    if fit.status is mx.Status.NO_LION:
        assert level - tol <= fit.lower or fit.lower == 0
    if fit.status is mx.Status.NOISE:
        assert error
    rounding = 1e-11 + 1e-14 * abs(fit.log_weights).sum()
    assert_allclose(instance.marginals(fit.log_weights), fit.marginals, atol=3 * error + rounding)


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_every_claim_of_newton_s_fit(seed):
    instance = Instance.random(np.random.default_rng(seed))
    fit = mx.max_entropy(instance.family, instance.target)
    assert fit.converged and bool(fit.tight) == instance.on_face
    assert_allclose(instance.marginals(fit.log_weights), instance.target, rtol=0, atol=1.1e-10)
    assert fit.lower <= instance.entropy + 1e-13 and instance.entropy - 1e-13 <= fit.upper
    assert fit.entropy == pytest.approx(instance.entropy, abs=1e-9)
    assert np.linalg.norm(instance.solution) <= fit.norm_bound + 1e-12
    for tight in fit.tight:
        assert (instance.members @ tight.normal).max() == pytest.approx(tight.bound)
        assert instance.target @ tight.normal == pytest.approx(tight.bound)


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_every_claim_of_a_count(seed):
    rng = np.random.default_rng(seed)
    instance, tol = Instance.random(rng), rng.choice([3, 1e-3, 1e-10])
    start = [None, instance.target, 5 * rng.normal(size=len(instance.target))][seed % 3]
    most = int(rng.choice([3, 400]))
    count = mx.count_by_optimization(instance.family, tol, start=start, max_steps=most)
    assert count.status in (mx.Status.CONVERGED, mx.Status.OUT_OF_STEPS)
    assert count.converged == (count.upper - count.lower <= tol) or tol == 3
    for bounded in count, *count.steps:
        assert bounded.lower <= math.log(len(instance.members)) <= bounded.upper
