import math

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import entr

import maxent_core as mx
from tests.core.families.brute import ANSWERS, DIAMOND, TRIANGLE, family_of


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["name"])
def test_known_counts(answer):
    family = family_of(answer)
    for start in None, family.members[0]:
        count = mx.count_by_optimization(family, start=start)
        assert count.converged
        assert count.lower <= math.log(answer["count"]) <= count.upper <= count.lower + 1e-4


def test_petersen_from_off_centre():
    family = mx.SpanningTrees(nx.petersen_graph())
    count = mx.count_by_optimization(family, start=family.polytope.random_point())
    assert count.iterations > 500
    assert count.lower <= math.log(2000) <= count.upper <= count.lower + 1e-4


def test_the_two_kinds_of_cut():
    family = mx.SpanningTrees(DIAMOND)
    count = mx.count_by_optimization(family, tol=1e-2, start=family.members[0])
    assert count.interior == 1e-2 / 5
    assert {step.feasible for step in count.steps} == {True, False}
    assert count.solver_calls == sum(step.feasible for step in count.steps)
    for step in count.steps:
        assert_allclose(step.marginals, count.origin + count.basis @ step.centre)
        assert step.feasible == (family.polytope.margin(step.marginals) >= count.interior)
        if step.feasible:
            assert step.value == pytest.approx(mx.max_entropy(family, step.marginals).entropy)


def test_a_peak_nearer_the_boundary_than_the_tolerance():
    sets = [{k for k in range(6) if mask >> k & 1} for mask in range(64)] + [{6}]
    count = mx.count_by_optimization(mx.Subsets(sets), tol=0.5)
    assert count.converged and count.lower <= math.log(65) <= count.upper


def test_a_capped_count_is_still_a_bracket():
    family = mx.SpanningTrees(nx.grid_2d_graph(4, 5))
    for cap in 0, 30:
        count = mx.count_by_optimization(family, start=family.maximize(np.ones(31)), max_steps=cap)
        assert count.status is mx.Status.OUT_OF_STEPS
        assert 0 <= count.lower <= math.log(4_140_081) <= count.upper < 22


def test_landscape():
    points = np.array([[0.8, 0.7, 0.5], [1, 0.5, 0.5], [1, 1, 0], [1.2, 0.4, 0.4], [0.5, 0.5, 0.5]])
    expected = [*entr(1 - points[:3]).sum(axis=1), np.nan, np.nan]
    assert_allclose(mx.entropy_landscape(mx.SpanningTrees(TRIANGLE), points), expected, atol=1e-9)


def test_a_count_reports_one_task_though_it_runs_many_fits():
    trees, reports = mx.SpanningTrees(nx.complete_graph(4)), []
    with mx.watching(lambda *report: reports.append(report)):
        count = mx.count_by_optimization(trees, start=trees.polytope.random_point())
    assert {task for task, _ in reports} == {"Cutting ellipsoids"}
    assert len(reports) > count.solver_calls and reports[-1][1] > 0.7
