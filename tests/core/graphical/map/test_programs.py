"""Both ways to solve a relaxation, the cut and the tables, against the plain program in moments."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import milp

import maxent_core as mx
from maxent_core.graphical import highs
from maxent_core.graphical.map import tightening
from maxent_core.graphical.polytope import LocalPolytope
from maxent_core.graphical.roof import roof_dual
from tests.core.graphical import cases
from tests.core.graphical.cases import spin_glass


def plain_value(model, blocks=(), integral=False):
    polytope = LocalPolytope(model, blocks)
    rows, cost = polytope._facets, np.zeros(polytope.size)
    cost[: model.size] = -model.theta
    constraints, options = (rows.matrix, rows.floor, rows.ceiling), {"mip_rel_gap": 0}
    found = milp(
        cost, integrality=integral, bounds=(0, 1), constraints=constraints, options=options
    )
    return model.constant - found.fun


def pairwise_model(seed):
    rng = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(int(rng.integers(1, 9)), 0.5, seed=seed)
    unit = [1.0, 0.1, 1e-200, 1e9][seed % 4]
    draw = (lambda: rng.integers(-2, 3)) if seed % 3 else rng.normal
    model = mx.Model({scope: unit * draw() for scope in [*((v,) for v in graph), *graph.edges]})
    seen = {v: int(rng.integers(2)) for v in graph if seed % 5 == 0 and rng.random() < 0.4}
    return model.given(seen), unit


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_a_cut_has_the_lp_value_and_decides_only_what_a_best_assignment_agrees_with(first):
    for seed in range(first, first + 30):
        model, unit = pairwise_model(seed)
        roof, points, n = roof_dual(model), cases.vertices(model), len(model.variables)
        value, scores = plain_value(model.with_theta(model.theta / unit)), points @ model.theta
        assert roof.bound / unit == pytest.approx(value, abs=1e-9)
        assert roof.moments @ model.theta / unit == pytest.approx(value, abs=1e-9)
        assert all((tables >= 0).all() for _, tables in model.tables(roof.moments))
        agreeing = (abs(points - roof.moments)[:, :n] < 1).all(axis=1)
        assert scores[agreeing].max() / unit == pytest.approx(scores.max() / unit, abs=1e-9)
        found, tight = mx.certify(model), value - scores.max() / unit < 1e-9
        assert found.value / unit == pytest.approx(scores.max() / unit, abs=1e-9)
        assert found.optimal == tight == (0.5 not in roof.moments)


def test_a_cut_gives_way_where_huge_weights_drown_the_others():
    model = mx.Model({(0,): 1e-4, (1,): 3e-4, (2,): 1e-4, (0, 1): -1e15, (1, 2): -1e15})
    assert roof_dual(model) is None
    found = mx.certify(model)
    assert found.optimal and found.assignment == {0: 0, 1: 1, 2: 0}


def test_a_wide_grid_is_solved_exactly_where_the_cut_leaves_little():
    model = spin_glass(nx.grid_2d_graph(24, 24), 3, field=1.6)
    bounded, best = mx.certify(model), mx.exact_map(model, seconds=1e-3)
    assert not bounded.optimal and bounded.upper_bound == pytest.approx(
        plain_value(model), abs=1e-7
    )
    assert best.optimal and best.value == pytest.approx(plain_value(model, integral=True), abs=1e-7)


def test_where_a_cut_decides_nothing_the_assignment_is_still_good():
    graph = nx.grid_2d_graph(100, 6)
    model = spin_glass(graph, 1, field=0.1)
    found, best = mx.certify(model), mx.exact_map(model)
    assert 0.94 * best.value < found.value == model.score(found.assignment) <= best.value


@pytest.mark.parametrize("seed", range(20))
def test_tables_give_the_same_program_as_moments(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 3 == 0, ties=seed % 4 == 0, many=seed % 2)
    blocks = [tuple(sorted(rng.permutation(len(model.sizes))[:4].tolist())) for _ in range(2)]
    polytope, value = LocalPolytope(model, blocks), plain_value(model, blocks)
    bound, point = polytope.solve()
    assert bound == pytest.approx(value, abs=1e-8)
    for vertex in point, polytope.maximize(model.theta[None])[0]:
        assert vertex[: model.size] @ model.theta + model.constant == pytest.approx(value, abs=1e-8)
        assert (polytope._facets.matrix @ vertex > polytope._facets.floor - 1e-8).all()
    assert polytope.branch_and_bound(10)[0] == pytest.approx(cases.best_score(model), abs=1e-8)


def test_ten_node_hyperedges_make_a_small_program():
    rng = np.random.default_rng(0)
    ring = [tuple((9 * k + j) % 45 for j in range(10)) for k in range(5)]
    model = mx.Model.from_factors({scope: rng.normal(size=(2,) * 10) for scope in ring})
    assert LocalPolytope(model, [])._program.matrix.shape == (5 * 11, 45 + 5 * 1024)
    found = mx.tighten(model).certificate
    assert found.optimal and found.value == pytest.approx(mx.exact_map(model).value)


@pytest.fixture
def simplex_gives_up(monkeypatch):
    def solve(program, cost, method, *rest, solve=highs._solve):
        return (1, None, None) if method == "highs-ds" else solve(program, cost, method, *rest)

    monkeypatch.setattr(highs, "_solve", solve)
    monkeypatch.setattr(highs, "_WIDE", 0)
    monkeypatch.setattr(highs, "_VERY_WIDE", 0)


@pytest.mark.parametrize("forbidden", [0, 0.6])
def test_a_few_columns_at_a_time_give_the_same_program(simplex_gives_up, forbidden):
    rng = np.random.default_rng(1)
    tables = [(rng.choice(16, 7, replace=False), rng.normal(size=(2,) * 7)) for _ in range(5)]
    for _, table in tables:
        table[rng.random(table.shape) < forbidden] = -np.inf
    model = mx.Model.from_factors([(tuple(s.tolist()), table) for s, table in tables])
    bound, point = LocalPolytope(model, []).solve()
    assert [bound, point @ model.theta + model.constant] == pytest.approx([plain_value(model)] * 2)


@pytest.mark.parametrize("seed", range(5))
def test_a_few_columns_at_a_time_take_very_uneven_tables(simplex_gives_up, seed):
    rng = np.random.default_rng(seed)
    scopes = [tuple(rng.choice(8, 5, replace=False).tolist()) for _ in range(5)]
    model = mx.Model.from_factors(
        {s: rng.normal(size=(2,) * 5) * 10.0 ** rng.integers(-9, 7) for s in scopes}
    )
    assert LocalPolytope(model, []).solve()[0] == pytest.approx(plain_value(model))


def test_huge_multipliers_leave_the_small_costs_whole(simplex_gives_up):
    rng = np.random.default_rng(277)
    table = np.where(rng.random((2,) * 6) < 0.8, -np.inf, rng.normal(size=(2,) * 6))
    model = mx.Model.from_factors({tuple(range(6)): table})
    theta = model.theta.copy()
    theta[rng.choice(20, 2)] = -1e12, -1e15
    model = model.with_theta(theta)
    assert LocalPolytope(model, []).solve()[0] == pytest.approx(cases.best_score(model), abs=1e-8)


def test_a_web_of_large_tables_is_refused_without_a_long_try(simplex_gives_up, monkeypatch):
    rng = np.random.default_rng(0)
    model = mx.Model({tuple(rng.choice(70, 6, replace=False).tolist()): 1 for _ in range(900)})
    monkeypatch.setattr(highs, "linprog", None)
    with pytest.raises(mx.InputError, match="limit of 2 seconds"):
        LocalPolytope(model, []).solve(10)


def test_a_web_that_the_simplex_method_solves_in_some_seconds_is_not_refused(monkeypatch):
    def solve(program, cost, method, seconds, solve=highs._solve):
        return (1, None, None) if seconds < 6 else solve(program, cost, method, seconds)

    monkeypatch.setattr(highs, "_solve", solve)
    monkeypatch.setattr(highs, "_OPERATIONS_A_SECOND", 0)
    model = mx.Model({(0, 1, 2, 3, 4, 5): 1, (5, 6, 7, 8, 9, 10): 2})
    assert LocalPolytope(model, []).solve()[0] == pytest.approx(3)


def test_a_large_program_is_tightened_a_step_a_call(monkeypatch):
    model = spin_glass(nx.complete_graph(8), 0, field=0)
    assert len(mx.tighten(model, one_at_a_time=True).steps) > 3
    monkeypatch.setattr(tightening, "MAX_LP_ENTRIES", 1)
    first = mx.tighten(model, one_at_a_time=True)
    assert (len(first.steps), first.status) == (2, mx.Status.OUT_OF_STEPS)
    assert mx.tighten(model, first.blocks).steps[-1].bound < first.steps[-1].bound


def test_a_program_that_runs_out_of_time_says_so():
    rng = np.random.default_rng(0)
    model = mx.Model.from_factors(
        {e: rng.normal(size=(5, 5)) for e in product(range(9), range(9, 18))}
    )
    with pytest.raises(mx.InputError, match=r"limit of 1e-06 seconds.*certify"):
        LocalPolytope(model, []).solve(1e-6)
