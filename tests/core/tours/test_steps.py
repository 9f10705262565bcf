"""The LP, the matching and the completion, each against an independent answer."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from maxent_core.tours.completion import Completer
from maxent_core.tours.distances import Routes
from maxent_core.tours.matching import cheapest_matching
from maxent_core.tours.subtour import solve_subtour_lp
from tests.core.tours.instances import arbitrary, listed_subtour_lp, prism, scattered


def clustered(size, seed):
    """Triples of triples, which force nested blossoms."""
    rng = np.random.default_rng(seed)
    points = sum(rng.random((size, 2))[np.arange(size) // 3**k] * 3**k for k in range(3))
    return cdist(points, points)


@pytest.mark.parametrize(
    "make",
    [
        scattered,
        clustered,
        lambda n, s: arbitrary(n, s, False),
        lambda n, s: arbitrary(n, s, False, 4),
    ],
)
def test_matching_costs_the_same_as_networkx(make):
    for seed in range(80):
        costs = make(2 + 2 * (seed % 20), seed)
        pairs = cheapest_matching(costs)
        assert sorted(np.ravel(pairs)) == list(range(len(costs)))
        reference = nx.min_weight_matching(nx.from_numpy_array(costs + 1 - np.eye(len(costs))))
        assert sum(costs[p] for p in pairs) == pytest.approx(sum(costs[p] for p in reference))


@pytest.mark.parametrize("directed", [False, True])
def test_lp_equals_the_lp_with_every_subset_listed(directed):
    for seed in range(40):
        table = arbitrary(4 + seed % 6, seed, directed, top=5 if seed % 3 else 100)
        bound = solve_subtour_lp(table, directed).rounds[-1].bound
        assert bound == pytest.approx(listed_subtour_lp(table), abs=1e-7)


def test_lp_prices_in_edges_between_far_clusters():
    table = scattered(36, 1) + 50 * np.kron(1 - np.eye(3), np.ones((12, 12)))
    first = solve_subtour_lp(table, False).rounds[-1].bound
    shuffled = np.random.default_rng(0).permutation(36)
    assert solve_subtour_lp(table[shuffled][:, shuffled], True).rounds[-1].bound == pytest.approx(
        first
    )


@pytest.mark.parametrize("seed", range(6))
def test_each_cut_is_violated_and_the_last_round_violates_none(seed):
    rounds = solve_subtour_lp(scattered(60, seed), False).rounds
    assert len(rounds) > 1
    assert (np.diff([step.bound for step in rounds]) > -1e-9).all()
    for step in rounds:
        for cut in step.cuts:
            assert step.values[np.isin(step.edges, cut).sum(axis=1) == 1].sum() < 2 - 1e-7
    graph = nx.Graph()
    graph.add_weighted_edges_from(zip(*rounds[-1].edges.T, rounds[-1].values, strict=True))
    assert nx.stoer_wagner(graph)[0] == pytest.approx(2)


@pytest.mark.parametrize("unit", [1e-300, 1e-9, 1, 1e12, 1e90])
def test_lp_does_not_depend_on_the_unit(unit):
    assert solve_subtour_lp(prism() * unit, False).rounds[-1].bound / unit == pytest.approx(9)


@pytest.mark.parametrize("missing", [1e9, 1e18, 1e99])
def test_lp_is_not_blunted_by_huge_distances_for_missing_roads(missing):
    table = scattered(30, 2)
    last = solve_subtour_lp(table, False).rounds[-1]
    roads = np.eye(30, dtype=bool)
    roads[tuple(last.edges.T)] = True
    sparse = np.where(roads | roads.T | (table < 0.3), table, missing)
    assert solve_subtour_lp(sparse, False).rounds[-1].bound == pytest.approx(last.bound, rel=1e-9)


def test_a_grid_full_of_ties_takes_few_rounds():
    points = np.indices((12, 12)).reshape(2, -1).T
    rounds = solve_subtour_lp(cdist(points, points), False).rounds
    assert rounds[-1].bound == pytest.approx(144)
    assert len(rounds) < 25


def random_completions(directed):
    for seed in range(60):
        size = 3 + seed % 14
        table = arbitrary(size, seed, directed) if directed or seed % 2 else scattered(size, seed)
        tree = np.array(nx.random_labeled_tree(size, seed=seed).edges)
        yield table, Completer(Routes(table), directed).complete(tree)


def test_circulation_costs_the_same_as_networkx():
    for table, done in random_completions(directed=True):
        graph = nx.DiGraph()
        graph.add_weighted_edges_from(
            (*e, int(d)) for e, d in np.ndenumerate(table) if e[0] != e[1]
        )
        for city in graph:
            tails, heads = (done.tree == city).sum(axis=0)
            graph.nodes[city]["demand"] = int(tails - heads)
        assert done.added_length == nx.min_cost_flow_cost(graph)


@pytest.mark.parametrize("directed", [False, True])
def test_the_tour_comes_from_the_listed_shortcuts_alone(directed):
    edge = (lambda *ends: ends) if directed else (lambda *ends: tuple(sorted(ends)))
    for table, done in random_completions(directed):
        edges = Counter(edge(a, b) for a, b in [*done.tree, *done.added])
        for a, city, b in done.shortcuts:
            edges.subtract([edge(a, city), edge(city, b)])
            assert min(edges.values()) >= 0
            edges[edge(a, b)] += a != b
        assert sorted(done.tour) == list(range(len(table)))
        assert +edges == Counter(map(edge, done.tour, np.roll(done.tour, -1)))
        assert done.length == pytest.approx(table[done.tour, np.roll(done.tour, -1)].sum())


@pytest.mark.parametrize("uphill", [1, 3])
def test_cities_on_a_line_take_few_rounds(uphill):
    places = np.random.default_rng(0).random(150)
    climbs = places - places[:, None]
    rounds = solve_subtour_lp(np.maximum(uphill * climbs, -climbs), uphill > 1).rounds
    assert len(rounds) < 10
    assert rounds[-1].bound == pytest.approx((1 + uphill) * np.ptp(places), rel=1e-9)
    for solved in rounds:
        for cut in solved.cuts:
            assert solved.values[np.isin(solved.edges, cut).sum(axis=1) == 1].sum() < 2 - 1e-7
