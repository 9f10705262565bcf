"""Every family against enumeration."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chisquare

import maxent_core as mx
from tests.core.families import brute

CASES = brute.cases()
pytestmark = pytest.mark.parametrize(("family", "members"), CASES.values(), ids=CASES)


def rows(array):
    return sorted(map(tuple, np.asarray(array, dtype=int)))


def test_members(family, members):
    assert rows(family.members) == rows(members)


@pytest.mark.parametrize("scale", [0, 1, 30, 1e3, 1e5])
def test_log_partition_and_moments(family, members, scale):
    batch = np.random.default_rng(1).normal(size=(2, 3, members.shape[1])) * scale
    close = {"rtol": 1e-13, "atol": 1e-12 + 1e-14 * scale}
    for point, batched in zip(batch[1], family.log_partition(batch)[1], strict=True):
        log_partition, probabilities = brute.distribution(members, point)
        offsets = members - probabilities @ members
        assert_allclose([family.log_partition(point), batched], log_partition, **close)
        assert_allclose(family.log_partition_and_marginals(point)[0], log_partition, **close)
        assert_allclose(family.marginals(point), probabilities @ members, **close)
        assert_allclose(family.covariance(point), offsets.T * probabilities @ offsets, **close)
        assert_allclose(
            family.probabilities(point) @ family.members, probabilities @ members, **close
        )


@pytest.mark.parametrize("scale", [1, 300])
def test_samples_fit(family, members, scale):
    # Rounding the wide weights leaves ties, so that several members stay likely.
    rng = np.random.default_rng(2)
    point = scale * rng.normal(size=members.shape[1]).round() + rng.normal(size=members.shape[1])
    samples = family.sample(point, 6000, rng=3)
    seen = (samples @ (2 * members.T - 1) == members.sum(axis=1)).sum(axis=0)
    expected = 6000 * brute.distribution(members, point)[1]
    assert samples.dtype == bool and seen.sum() == 6000
    assert not seen[expected < 1e-6].any()
    bins = np.where(expected < 5, expected.argmax(), np.arange(len(members)))
    seen, expected = (np.bincount(bins, counts)[np.unique(bins)] for counts in (seen, expected))
    assert len(seen) == 1 or chisquare(seen, expected).pvalue > 1e-3
    assert (family.sample(point, 5, rng=4) == family.sample(point, 5, rng=4)).all()
    assert family.sample(point, 0).shape == (0, members.shape[1])


def test_hull_and_linear_optimization(family, members):
    polytope, offsets = family.polytope, members - members[0]
    assert polytope.dimension == (np.linalg.matrix_rank(offsets) if offsets.size else 0)
    assert_allclose(offsets @ polytope.basis @ polytope.basis.T, offsets, atol=1e-12)
    assert_allclose(polytope.project(members[-1]), members[-1], atol=1e-12)
    directions = np.random.default_rng(5).normal(size=(20, members.shape[1]))
    best = members[(directions @ members.T).argmax(axis=1)]
    assert (polytope.maximize(directions) == best).all()


def test_separation_margin_and_nearest_point(family, members):
    polytope, rng = family.polytope, np.random.default_rng(6)
    for trial in range(12):
        point = members.mean(axis=0) + rng.normal(size=members.shape[1]) * 0.04 * trial
        point = polytope.project(point) if trial % 4 else point
        broken, nearest = polytope.separate(point), polytope.nearest(point)
        assert (broken is None) == brute.contains(members, point)
        assert brute.contains(members, nearest)
        assert ((members - nearest) @ (point - nearest)).max() < 1e-9
        if broken:
            assert (members @ broken.normal).max() <= broken.bound + 1e-12 < broken.normal @ point
            assert polytope.margin(point) == 0
        elif polytope.dimension:
            directions = rng.normal(size=(200, polytope.dimension)) @ polytope.basis.T
            reach = ((members - point) @ directions.T).max(axis=0) / np.linalg.norm(
                directions, axis=1
            )
            assert 0 < polytope.margin(point) <= reach.min() + 1e-12


@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
@pytest.mark.parametrize("mixed", [1, 2, 4, 1000])
def test_fits_inside_and_on_faces(family, members, method, mixed):
    rng = np.random.default_rng(mixed)
    chosen = rng.permutation(members)[:mixed]
    target = rng.dirichlet(np.ones(len(chosen))) @ chosen
    fit = mx.max_entropy(family, target, method)
    log_partition, probabilities = brute.distribution(members, fit.log_weights)
    assert fit.converged
    assert fit.entropy == pytest.approx(brute.max_entropy(members, target), abs=1e-7)
    assert fit.entropy == pytest.approx(log_partition - fit.log_weights @ target, abs=1e-9)
    assert_allclose(probabilities @ members, target, atol=1e-9 if method == "newton" else 1e-5)
    assert_allclose(family.polytope.along(fit.log_weights), fit.log_weights, atol=1e-9)
    assert fit.norm <= fit.norm_bound + 1e-12


def test_count_is_bracketed(family, members):
    count = mx.count_by_optimization(family, start=family.polytope.random_point())
    assert count.converged and count.upper - count.lower <= 1e-4
    assert all(step.lower <= np.log(len(members)) <= step.upper for step in count.steps)
