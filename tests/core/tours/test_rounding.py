from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from maxent_core.progress import watching
from maxent_core.tours.distances import MAX_CITIES
from tests.core.tours.instances import PUBLISHED, arbitrary, prism, scattered, shortest_tour


@pytest.mark.parametrize("name", PUBLISHED)
def test_public_instances_give_their_bound_and_a_tour(public, name):
    optimum, bound = PUBLISHED[name]
    distances = mx.read_tsplib(public / "tsplib" / name).distances
    found = mx.round_tour(distances, samples=50)
    assert found.lower_bound == pytest.approx(bound, rel=1e-10)
    assert optimum <= found.length == mx.tour_length(distances, found.tour) < 1.1 * optimum
    assert found.directed == name.endswith("atsp")
    assert found.optimal == (found.length < bound + 1)


@pytest.mark.parametrize("seed", range(3))
def test_tours_are_within_two_percent_and_one_on_average(public, seed):
    excess = [
        mx.round_tour(mx.read_tsplib(public / "tsplib" / name).distances, rng=seed).length
        / PUBLISHED[name][0]
        for name in ("eil51.tsp", "st70.tsp", "kroA100.tsp", "kroE100.tsp")
    ]
    assert np.mean(excess) <= 1.01 and max(excess) <= 1.02


def test_a_broken_triangle_inequality_withdraws_the_guarantee(public):
    distances = mx.read_tsplib(public / "tsplib" / "bays29.tsp").distances
    found = mx.round_tour(distances, samples=20)
    route = found.detour.route
    assert found.guarantee is None
    assert distances[route[:-1], route[1:]].sum() == found.detour.length
    assert found.detour.length < found.detour.direct == distances[route[0], route[-1]]


@pytest.mark.parametrize("directed", [False, True])
def test_the_optimum_lies_between_bound_and_tour(directed):
    fractional = 0
    for seed in range(120):
        table = arbitrary(3 + seed % 6, seed, directed, top=100 if seed % 4 else 3)
        found, optimum = mx.round_tour(table, samples=20, rng=seed), shortest_tour(table)
        assert found.lower_bound - 1e-9 <= optimum <= found.length
        assert found.length == mx.tour_length(table, found.tour)
        assert found.length == optimum or not (found.optimal or found.integral)
        fractional += not found.integral
    assert fractional


def test_trees_follow_the_scaled_lp_and_keep_the_guarantee():
    found = mx.round_tour(prism(), samples=4000)
    assert (found.lower_bound, found.length, found.guarantee) == (pytest.approx(9), 10, 1.5)
    assert not found.integral and not found.optimal and found.fit.converged
    expected = np.where(prism()[tuple(found.edges.T)] == 1, 1, 0.5) * 5 / 6
    assert found.fit.marginals == pytest.approx(expected)
    counts = np.zeros((6, 6))
    for sample in found.samples:
        counts[tuple(sample.tree.T)] += 1
        assert sample.length <= sample.tree_length + sample.added_length
        assert sample.added_length <= 9 / 2
    assert counts[tuple(found.edges.T)] / 4000 == pytest.approx(expected, abs=0.03)


def test_asymmetric_trees_run_along_the_arcs_of_the_lp():
    found = mx.round_tour(arbitrary(40, 1, directed=True), samples=30)
    assert found.directed and not found.integral and found.guarantee is None
    arcs = set(map(tuple, found.rounds[-1].edges))
    assert all(set(map(tuple, sample.tree)) <= arcs for sample in found.samples)


def test_sampled_trees_beat_the_minimum_tree_by_having_fewer_odd_cities():
    table = scattered(80, 0)
    found = mx.round_tour(table, samples=200)
    minimum = nx.minimum_spanning_tree(nx.from_numpy_array(table))
    assert found.christofides.tree_length == pytest.approx(minimum.size("weight"))
    assert np.mean([len(s.odd) for s in found.samples]) < len(found.christofides.odd) / 2
    assert (
        found.length < found.best_sample.length == found.lengths.min() < found.christofides.length
    )


def test_a_seed_fixes_the_samples():
    first, again, other = (mx.round_tour(scattered(80, 0), 20, rng).lengths for rng in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize(
    ("table", "length"),
    [
        ([[0]], 0),
        ([[0, 3], [5, 0]], 8),
        ([[0, 3], [3, 0]], 6),
        ([[0, 1, 9], [9, 0, 1], [1, 9, 0]], 3),
        (np.ones((7, 7)), 7),
        (np.ones((150, 150)), 150),
        (np.zeros((5, 5)), 0),
        (np.where(np.eye(4), np.inf, 2), 8),
        (abs(np.arange(12) // 2 - np.arange(12)[:, None] // 2), 10),
    ],
)
def test_tiny_and_tied_instances(table, length):
    found = mx.round_tour(table)
    assert found.length == mx.tour_length(table, found.tour) == length
    assert found.optimal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([],), "square|real numbers"),
        (([[0, 1], [1]],), "square|real numbers"),
        ((np.ones((2, 3)),), "square|real numbers"),
        (("text",), "square|real numbers"),
        (([[0, {}], [1, 0]],), "square|real numbers"),
        ((np.ones((2, 2)) * 1j,), "square|real numbers"),
        (([[0, -1], [1, 0]],), "row 1, column 2"),
        (([[0, 1], [np.nan, 0]],), "row 2, column 1"),
        (([[0, -np.inf], [1, 0]],), "missing road"),
        ((np.broadcast_to(1, (10**5, 10**5)),), f"{MAX_CITIES:,}"),
        ((prism(), 0), "samples"),
        ((prism(), 2.5), "samples"),
        ((prism(), 10**9), "limit"),
        ((prism(), 5, -1), "seed"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.round_tour(*arguments)


@pytest.mark.parametrize("tour", [[0, 1], [0, 1, 1], [1, 2, 3], [0.0, 1.0, 2.0], 3, [[0], [1, 2]]])
def test_only_a_tour_has_a_length(tour):
    with pytest.raises(mx.InputError, match="each of 0 to 2 once"):
        mx.tour_length(np.ones((3, 3)), tour)


def test_progress_is_reported():
    tasks = set()
    with watching(lambda task, fraction: tasks.add(task)):
        mx.round_tour(prism(), samples=5)
    assert {"Cutting off subtours", "Turning trees into tours"} <= tasks


def test_distances_of_wildly_different_sizes():
    for seed in range(660, 690):  # 681 stalls HiGHS 1.12 without presolve.
        rng = np.random.default_rng(seed)
        size = rng.integers(3, 9)
        table = 10 ** rng.uniform(-100, 100, (size, size))
        table = table if seed % 2 else np.minimum(table, table.T)
        found = mx.round_tour(table, samples=5)
        assert found.lower_bound / (1 + 1e-8) <= shortest_tour(table) <= found.length * (1 + 1e-12)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("remote", [1, 7])
def test_large_tolls_do_not_hide_small_differences(directed, remote):
    tours = np.array([(0, *rest) for rest in permutations(range(1, 7))])
    tolls = 2e10 * (np.arange(7) < remote)
    for seed in range(15):
        small = np.random.default_rng(seed).integers(0, 9, (7, 7))
        distances = tolls + tolls[:, None] + (small if directed else small + small.T)
        best = distances[tours, np.roll(tours, -1, axis=1)].sum(axis=1).min()
        found = mx.round_tour(distances, 20)
        assert found.lower_bound <= best + 1e-3 and (found.length == best or not found.optimal)
