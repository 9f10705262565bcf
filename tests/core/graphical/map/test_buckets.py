"""The search under mini-bucket bounds, against enumeration and on models that are truly wide."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import maxent_core as mx
from maxent_core.graphical.inference.constraints import Impossible
from maxent_core.graphical.map import buckets, tables
from maxent_core.graphical.map.buckets import search_rounds, solve_thin
from tests.core.graphical.cases import spin_glass


@pytest.fixture
def cramped(monkeypatch):
    """Small models count as wide, and are searched a few rows at a time."""
    monkeypatch.setattr(buckets, "ENTRIES_A_CALL", 2)
    monkeypatch.setattr(buckets, "_LIMITS", (4, 8, 2**25))
    monkeypatch.setattr(buckets, "_MOST_ROWS", 2)
    monkeypatch.setattr(tables, "_MOST_SWEEPS", 5)


def dense_model(seed):
    """Ties, near ties, forbidden entries, evidence, and huge or tiny weights, each in some."""
    rng = np.random.default_rng(seed)
    sizes, factors = rng.choice([1, 2, 2, 2, 3], 8), []
    for scope in [*combinations(range(8), 2), *rng.permuted([range(8)] * 3, axis=1)[:, :3]]:
        shape = sizes[list(scope)]
        table = rng.integers(-2, 3, shape) + [0, 1e-7, 1][seed % 3] * rng.normal(size=shape)
        table.flat[1:] = np.where(
            rng.random(table.size - 1) < seed % 4 / 40, -np.inf, table.flat[1:]
        )
        factors.append((list(map(int, scope)), table * [1, 1, 1, 1e-200, 1e8][seed % 5]))
    if seed % 7 == 0:
        factors[0][1].flat[-1] = -1e12
    return mx.Model.from_factors(factors).given({7: 0} if seed % 2 else {})


@pytest.mark.parametrize("first", range(0, 60, 15))
def test_every_round_bounds_the_best_score_and_the_last_finds_it(cramped, first):
    for seed in range(first, first + 15):
        model = dense_model(seed)
        points = np.array(list(product(*map(range, model.states.values()))))
        ranked = points[np.argsort(-model.vertex(points) @ model.theta)]
        best = model.score_of(next(filter(model.allows, ranked)))
        rounds, found = list(search_rounds(model, 1e3)), mx.exact_map(model, 1e3)
        assert all(bound >= best - 1e-15 * abs(best) for bound, _ in rounds)
        assert found.optimal and found.value == pytest.approx(best, rel=1e-13, abs=0)
        assert model.score_of(solve_thin(model)) == pytest.approx(best, rel=1e-13, abs=0)
        if seed % 7:
            assert rounds[-1][0] <= best + 1e-13 * abs(model.theta).sum()
            assert model.score_of(rounds[-1][1]) == pytest.approx(best, rel=1e-13, abs=0)


def test_the_search_proves_that_nothing_is_allowed(cramped):
    clash = np.where(np.eye(4), -np.inf, 0) + np.arange(4)
    pigeons = mx.Model.from_factors(dict.fromkeys(combinations(range(5), 2), clash))
    with pytest.raises(Impossible):
        list(search_rounds(pigeons, 1e3))


def test_a_dense_bipartite_model_against_every_state_of_one_side():
    rng = np.random.default_rng(0)
    weights, side = rng.normal(size=(16, 40)), np.indices([2] * 16).reshape(16, -1).T
    theta = {(u, 16 + v): weights[u, v] for u in range(16) for v in range(40)}
    *_, (bound, states) = search_rounds(model := mx.Model(theta), 1e3)
    best = (side @ weights).clip(0).sum(axis=1).max()
    assert (bound, model.score_of(states)) == pytest.approx((best, best), abs=1e-10)


def test_a_grid_too_wide_to_search_is_solved_where_its_tables_disagree(monkeypatch):
    monkeypatch.setattr(buckets, "_WIDEST", 8)
    rng, grid = np.random.default_rng(1), nx.grid_2d_graph(15, 15)
    factors = {(v,): rng.normal(size=3) for v in grid} | dict.fromkeys(grid.edges, np.eye(3) / 2)
    [(bound, states)] = search_rounds(model := mx.Model.from_factors(factors), 1e3)
    best = mx.tighten(model).certificate
    assert best.optimal
    assert (bound, model.score_of(states)) == pytest.approx((best.value, best.value), abs=1e-9)


def test_a_search_that_cannot_end_reports_its_progress_and_is_cancelled():
    def cancel(_task, fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    with mx.watching(cancel), pytest.raises(KeyboardInterrupt):
        mx.exact_map(spin_glass(nx.complete_graph(60), 0), seconds=1e6)


def test_highs_proves_a_matching_before_a_long_search_is_begun(monkeypatch):
    def search(self, floor, step, work, deadline, search=buckets._Buckets.search):
        assert work < np.inf
        return search(self, floor, step, work, deadline)

    monkeypatch.setattr(buckets._Buckets, "search", search)
    weights = 1 + 0.3 * np.random.default_rng(0).random((10, 10))
    cells = list(np.ndindex(10, 10))
    clashes = [{a: 1, b: 1} for a, b in combinations(cells, 2) if a[0] == b[0] or a[1] == b[1]]
    found = mx.exact_map(mx.Model({(c,): weights[c] for c in cells}, forbidden=clashes), 1e6)
    best = weights[linear_sum_assignment(-weights)].sum()
    assert found.optimal and found.value == pytest.approx(best)


def test_a_model_past_the_reach_of_highs_still_gets_a_bound(monkeypatch):
    monkeypatch.setattr(buckets, "_LIMITS", (4,))
    wide = spin_glass(nx.complete_graph(30), 0)
    model = mx.Model(dict(zip(wide.features, wide.theta, strict=True)) | {tuple(range(11)): 1})
    found = mx.exact_map(model, 1e6)
    assert not found.optimal and model.score(found.assignment) == found.value < found.upper_bound
