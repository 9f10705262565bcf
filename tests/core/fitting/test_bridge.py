"""A point η(α) of a path, handed to a fit, gives back θ/α only under the right premises."""

from unittest.mock import Mock

import networkx as nx
import pytest

import maxent_core as mx
from maxent_core.graphical import polytope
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


def test_a_facet_is_found_although_presolve_calls_its_program_infeasible(monkeypatch):
    def linprog(*rows, solve=polytope.linprog, **named):
        return solve(*rows, **named) if "options" in named else Mock(status=2)

    monkeypatch.setattr(polytope, "linprog", linprog)
    cycle = mx.Configurations(mx.max_cut_model(nx.cycle_graph(17)))
    assert cycle.polytope.separate([0.5] * 17 + [0.01] * 17) is not None
