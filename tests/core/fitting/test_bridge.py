import numpy as np
import pytest
from numpy.testing import assert_allclose

import maxent_core as mx

THETA = {(0,): 1.0, (1,): 0.5, (0, 1): -2.0}
EDGE = mx.Model(THETA)
FRUSTRATED = mx.Model({(0,): 2, (1,): 2, (2,): 2, (0, 1): -2, (0, 2): -2, (1, 2): -2})


def recover(model, alpha, entropy=mx.exact_entropy, start=None, **options):
    return mx.recover_weights(mx.regularized_path(model, entropy(model), [alpha], start), **options)


@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
@pytest.mark.parametrize("model", [EDGE, FRUSTRATED])
def test_an_exact_path_gives_back_its_weights(model, method):
    found = recover(model, 0.7, method=method)
    assert found.recovered
    assert_allclose(found.fit.log_weights, model.theta / 0.7, atol=1e-4)


def test_the_family_is_the_model():
    family = mx.Configurations(FRUSTRATED)
    assert family.log_partition(FRUSTRATED.theta) == pytest.approx(mx.log_partition(FRUSTRATED))


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (EDGE, {"alpha": 0.05}, "near the boundary"),
        (EDGE, {"alpha": 1e-3}, "near the boundary"),
        (EDGE, {"alpha": 1, "entropy": mx.edgewise_entropy}, "relaxed"),
        (EDGE, {"alpha": 1, "start": [0.7, 0.4, 0.3]}, "start"),
        (EDGE, {"alpha": 1, "max_steps": 5}, "ran out of steps"),
        (mx.Model(THETA, forbidden=[{0: 1, 1: 1}]), {"alpha": 1}, "forbids"),
    ],
)
def test_a_failure_names_its_one_cause(model, options, cause):
    found = recover(model, **options)
    assert not found.recovered and found.error > 0.01
    assert [cause in reason for reason in found.reasons] == [True]


def test_a_point_outside_the_marginal_polytope():
    found = recover(FRUSTRATED, 0.2, mx.edgewise_entropy)
    assert found.fit is None and np.isinf(found.error)
    assert "P(0) + P(1) + P(2) − P(0 and 1)" in found.reasons[-1]
