"""A point η(α) of a path, handed to a fit, gives back θ/α only under the right premises."""

import pytest

import maxent_core as mx
from tests.core.graphical.cases import TRIANGLE, edge

EDGE = edge(1.0, 0.5, -2.0)


def miss(model, alpha, entropy=mx.exact_entropy, start=None, method="ellipsoid"):
    point = mx.regularized_path(model, entropy(model), [alpha], start).moments[0]
    fit = mx.max_entropy(mx.Configurations(model), point, method)
    assert fit.converged
    return abs(fit.log_weights - model.theta / alpha).max()


@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
@pytest.mark.parametrize("model", [EDGE, TRIANGLE])
def test_an_exact_path_gives_back_its_weights(model, method):
    assert miss(model, 0.7, method=method) < 1e-4


def test_each_broken_premise_spoils_them():
    assert miss(EDGE, 0.05) > 0.01
    assert miss(EDGE, 1, mx.edgewise_entropy) > 0.01
    assert miss(EDGE, 1, start=[0.7, 0.4, 0.3]) > 0.01
    assert miss(mx.Model({(0, 1): -2.0}, forbidden=[{0: 1, 1: 1}]), 1) > 0.01


def test_a_relaxed_path_leaves_the_marginal_polytope():
    with pytest.raises(mx.OutsideError, match=r"P\(0\) \+ P\(1\) \+ P\(2\) − P\(0 and 1\)"):
        miss(TRIANGLE, 0.2, mx.edgewise_entropy)
