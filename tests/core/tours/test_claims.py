"""What a rounding claims, against enumeration and against graphs whose tours are known."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import OptimizeResult

import maxent_core as mx
from maxent_core.tours import roads, subtour
from maxent_core.tours.bound import Multipliers
from maxent_core.tours.improvement import LocalSearch
from tests.core.tours.instances import (
    arbitrary,
    awkward,
    hidden_tour,
    prism,
    scattered,
    shortest_tour,
    with_roads,
)


def check_claims(table, found):
    optimum = shortest_tour(table)
    assert found.length == mx.tour_length(table, found.tour) and found.tour[0] == 0
    assert max(solved.bound for solved in found.rounds) <= optimum <= found.length
    assert found.exists == (optimum < np.inf) == (found.length < np.inf)
    for other in found.christofides, *found.samples:
        assert found.length <= other.length == mx.tour_length(table, other.tour)
    if found.optimal:
        whole = (table == np.floor(table)).all() and optimum < 2**53
        assert found.length - optimum <= (0 if whole else 4e-14 * optimum)
    if found.guarantee:
        assert found.christofides.length <= 1.5 * optimum


def test_every_claim_holds_with_ties_mixed_scales_and_missing_roads():
    kinds = set()
    for seed in range(250):
        found = mx.round_tour(table := awkward(seed), samples=5, rng=seed)
        check_claims(table, found)
        kinds.add((found.exists, found.optimal, found.integral))
    assert kinds >= {(True, True, True), (True, False, False), (False, False, True)}


@pytest.mark.parametrize("directed", [False, True])
def test_any_multipliers_give_a_true_bound(directed):
    rng = np.random.default_rng(0)
    for seed in range(60):
        table = arbitrary(6, seed, directed, top=10)
        cuts = np.array([rng.permutation(6) < 3 for _ in range(2)])
        prices = rng.normal(2, 1, 12 if directed else 6)
        bound = Multipliers(prices, rng.random(2), cuts, directed).bound(table)
        assert bound <= shortest_tour(table)


def test_a_wrong_solution_of_the_lp_proves_nothing(monkeypatch):
    solve = subtour.linprog
    monkeypatch.setattr(subtour, "linprog", lambda costs, **rules: solve(-costs, **rules))
    table = scattered(7, 0)
    assert mx.round_tour(table, 5).lower_bound < 0.999 * shortest_tour(table)


def test_a_failed_lp_is_refused(monkeypatch):
    failure = OptimizeResult(success=False, message="stuck")
    monkeypatch.setattr(subtour, "linprog", lambda *_, **__: failure)
    with pytest.raises(mx.InputError, match="stuck"):
        mx.round_tour(prism())


def test_an_integral_lp_of_plain_distances_is_proved_optimal():
    results = [mx.round_tour(scattered(4 + seed % 20, seed), 1) for seed in range(60)]
    assert all(found.optimal for found in results if found.integral)


@pytest.mark.parametrize("directed", [False, True])
def test_local_search_leaves_no_gain_from_moving_a_stretch_or_reversing_one(directed):
    for seed in range(60):
        size = 4 + seed % 4  # Every other city is a candidate.
        table = arbitrary(size, seed, directed)
        search, tour = LocalSearch(table, table, directed), list(range(size))
        while (shorter := search.improve(tour, tour)) != tour:
            assert mx.tour_length(table, shorter) < mx.tour_length(table, tour)
            tour = shorter
        for i, j, k in combinations(range(size + 1), 3):
            first, second = tour[i:j], tour[j:k]
            middles = [second + first]
            if not directed:
                middles += [second[::-1] + first, second + first[::-1], first + second[::-1]]
            for middle in middles:
                other = tour[:i] + middle + tour[k:]
                assert mx.tour_length(table, other) >= mx.tour_length(table, tour)


@pytest.mark.parametrize("missing", [np.inf, 99999])
@pytest.mark.parametrize("directed", [False, True])
def test_a_tour_hidden_among_few_roads_is_found(directed, missing):
    for seed in range(6):
        table = with_roads(hidden_tour(60, seed, directed), seed, missing)
        found = mx.round_tour(table, samples=1)
        assert found.exists and found.length == mx.tour_length(table, found.tour) < 99999


@pytest.mark.parametrize(
    ("graph", "by_the_lp"),
    [
        (nx.path_graph(2, nx.DiGraph), True),
        (nx.empty_graph(4), True),
        (nx.barbell_graph(4, 0), True),
        (nx.disjoint_union(nx.complete_graph(3), nx.complete_graph(3)), True),
        (nx.complete_bipartite_graph(5, 6), True),
        (nx.petersen_graph(), False),
    ],
)
def test_no_tour_exists(graph, by_the_lp):
    found = mx.round_tour(with_roads(graph, 0), samples=5)
    assert (found.exists, found.length, found.optimal) == (False, np.inf, False)
    assert (found.lower_bound == np.inf) == by_the_lp and found.guarantee is None


def test_a_search_that_gives_up_says_unknown(monkeypatch):
    monkeypatch.setattr(roads, "milp", lambda *_, **__: OptimizeResult(x=None, status=1))
    assert mx.round_tour(with_roads(nx.petersen_graph(), 0), samples=5).exists is None
