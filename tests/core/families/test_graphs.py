"""What is particular to trees, matchings and the ready lists."""

import math
import pickle
from fractions import Fraction
from itertools import combinations, compress

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import logsumexp

import maxent_core as mx
from maxent_core.families import trees
from tests.core.families.brute import ANSWERS, TRIANGLE, family_of


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["name"])
def test_known_weighings(answer):
    family = family_of(answer)
    assert len(family.members) == answer["count"]
    for case in answer["weighings"]:
        assert abs(family.log_partition(case["log_weights"]) - case["log_partition"]) < 1e-9
        assert_allclose(family.marginals(case["log_weights"]), case["marginals"], rtol=0, atol=1e-9)


def test_weights_of_very_different_size():
    family, log_weights = mx.SpanningTrees(nx.path_graph(4)), np.log([1e-17, 1, 1e17])
    assert family.log_partition(log_weights) == pytest.approx(0, abs=1e-13)
    assert_allclose(family.marginals(log_weights), 1)


def test_closed_forms_beyond_enumeration():
    assert mx.SpanningTrees(nx.complete_graph(60)).log_partition(np.zeros(1770)) == pytest.approx(
        58 * math.log(60), rel=1e-13
    )
    wide = np.random.default_rng(0).normal(size=400) * 30
    ring = mx.SpanningTrees(nx.cycle_graph(400))
    assert ring.log_partition_and_marginals(wide)[0] == pytest.approx(
        wide.sum() + np.logaddexp.reduce(-wide), abs=1e-9
    )
    board = mx.PerfectMatchings(nx.grid_2d_graph(4, 6))
    assert math.exp(board.log_partition(np.zeros(38))) == pytest.approx(281)  # domino tilings


@pytest.mark.parametrize("side", [7, 10, 11])
@pytest.mark.parametrize("scale", [1, 30, 1e4])
def test_the_recursion_against_listed_matchings(side, scale):
    band = [(u, side + (u + k) % side) for u in range(side) for k in (0, 1, 3)]
    family, rng = mx.PerfectMatchings(band), np.random.default_rng(side)
    members = [[]]
    for u in range(side):
        members = [
            [*m, e] for m in members for e in band[3 * u :][:3] if e[1] not in dict(m).values()
        ]
    listed = mx.Subsets(members, band)
    point = scale * rng.normal(size=len(band)).round() + rng.normal(size=len(band))
    for method in "log_partition", "marginals", "covariance":
        found, wanted = (getattr(f, method)(point) for f in (family, listed))
        assert_allclose(found, wanted, rtol=1e-13, atol=1e-14 * (10 + 10 * scale))
    assert_allclose(family.log_partition([point, -point]), listed.log_partition([point, -point]))
    samples = family.sample(point, 20_000)
    assert {*map(bytes, samples)} <= {*map(bytes, listed.members)}
    assert_allclose(samples.mean(axis=0), listed.marginals(point), atol=0.02)


def test_a_thin_model_of_many_variables():
    rng = np.random.default_rng(0)
    ladder = nx.circular_ladder_graph(14)
    model = mx.Model({edge: rng.normal() for edge in ladder.edges})
    family = mx.Configurations(model)
    point = mx.regularized_path(model, mx.exact_entropy(model), [2]).moments[0]
    assert_allclose(mx.max_entropy(family, point).log_weights, model.theta / 2, atol=1e-7)
    two = family.sample(0 * point, 2)
    parts = nx.number_connected_components(ladder.subgraph(np.flatnonzero((two[0] ^ two[1])[:28])))
    assert mx.max_entropy(family, two.mean(axis=0)).entropy == pytest.approx(parts * math.log(2))
    with pytest.raises(mx.OutsideError):
        mx.max_entropy(family, [0.5] * 28 + [0.5] * 41 + [0.0])


@pytest.mark.parametrize("seed", range(8))
def test_minimum_cuts_agree_with_listed_subsets(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    graph = nx.connected_watts_strogatz_graph(8, 4, 0.5, seed=seed)
    graph.add_edges_from([(7, 8), (8, 9), (9, 10), (8, 10)])
    listed = mx.SpanningTrees(graph)
    assert listed.polytope.complete
    # Favouring the edges within a few nodes puts the point on their subtour's face.
    within = np.array([max(edge) < 5 for edge in listed.elements])
    inside = listed.marginals(rng.normal(size=len(within)))
    face = listed.marginals(rng.normal(size=len(within)) + 100 * within)
    entropy = mx.max_entropy(listed, face).entropy

    monkeypatch.setattr(trees, "_LISTABLE", 0)
    searched = mx.SpanningTrees(graph)
    assert not searched.polytope.complete
    assert 0.01 < searched.polytope.margin(inside) / listed.polytope.margin(inside) <= 1
    assert searched.polytope.separate(face) is None
    fit = mx.max_entropy(searched, face)
    assert fit.tight and fit.entropy == pytest.approx(entropy, abs=1e-9)
    for excess in 1e-9, 0.2:
        point = face + excess * (face - inside)
        assert searched.polytope.separate(point) is not None
        assert_allclose(searched.polytope.nearest(point), listed.polytope.nearest(point), atol=1e-9)


def test_separation_beyond_toy_sizes():
    graph = nx.grid_2d_graph(8, 8)
    family = mx.SpanningTrees(graph)
    square = np.array([max(*u, *v) < 3 for u, v in family.elements])
    point = family.marginals(100.0 * square)
    point += 1e-4 * (point - family.polytope.centre)
    broken = family.polytope.separate(point)
    assert set(broken.nodes) == set(nx.grid_2d_graph(3, 3)) and broken.bound == 8


def test_margin_and_polar_of_the_triangle():
    polytope, target = mx.SpanningTrees(TRIANGLE).polytope, [0.8, 0.7, 0.5]
    margin = 0.2 / math.sqrt(2 / 3)
    assert polytope.margin(target) == pytest.approx(margin)
    assert np.linalg.norm(polytope.polar(target), axis=1).max() == pytest.approx(1 / margin)


@pytest.mark.parametrize(
    ("kind", "graph", "cause", "nodes"),
    [
        (mx.SpanningTrees, [(0, 1), (1, 2), (3, 4)], "not connected", {3, 4}),
        (mx.SpanningTrees, nx.empty_graph(2), "not connected", {0}),
        (mx.PerfectMatchings, [*TRIANGLE, (2, 3)], "not bipartite", {0, 1, 2}),
        (mx.PerfectMatchings, [(0, 0), (0, 1)], "not bipartite", {0}),
        (mx.PerfectMatchings, nx.path_graph(3), "0, 2 can only be matched to 1", {0, 2}),
        (mx.PerfectMatchings, nx.empty_graph(2), "0 has no edge", {0}),
        (mx.PerfectMatchings, ["ax", "bx", "cx", "cy", "cz"], "matched to x", {"a", "b"}),
        (mx.HamiltonianCycles, nx.path_graph(3), "two edges", {0, 2}),
        (mx.HamiltonianCycles, nx.petersen_graph(), "no cycle", set()),
        (mx.HamiltonianCycles, nx.empty_graph(1), "no cycle", {0}),
    ],
)
def test_a_graph_without_members_is_told_why(kind, graph, cause, nodes):
    with pytest.raises(mx.EmptyFamilyError, match=cause) as caught:
        kind(graph)
    assert set(pickle.loads(pickle.dumps(caught.value)).nodes) == nodes


def test_a_disconnected_graph_can_have_perfect_matchings():
    graph = nx.disjoint_union(nx.cycle_graph(4), nx.cycle_graph(6))
    assert len(mx.PerfectMatchings(graph).members) == 4


def test_listed_sets_count_once_and_keep_given_elements():
    family = mx.Subsets([[2, 1], (1, 2), {1}], elements=[3, 2, 1])
    assert_allclose(family.marginals([Fraction(0)] * 3), [0, 0.5, 1])


K3 = mx.SpanningTrees(TRIANGLE)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mx.SpanningTrees(nx.Graph()), "no nodes"),
        (lambda: mx.SpanningTrees(nx.DiGraph(TRIANGLE)), "directed"),
        (lambda: mx.SpanningTrees(7), "list of pairs"),
        (lambda: mx.SpanningTrees(nx.complete_graph(80)), "limit"),
        (lambda: mx.SpanningTrees(nx.complete_graph(9)).members, "limit"),
        (lambda: mx.PerfectMatchings(nx.cycle_graph(42)), "limit"),
        (lambda: mx.IndependentSets(nx.empty_graph(40)), "limit"),
        (lambda: mx.Configurations(mx.max_cut_model(nx.complete_graph(40))), "limit"),
        (lambda: mx.Subsets([]), "empty"),
        (lambda: mx.Subsets([1, 2]), "list of sets"),
        (lambda: mx.Subsets([{1}], elements=[2]), "not among"),
        (lambda: K3.marginals([0, 0]), "Expected 3"),
        (lambda: K3.marginals([0, 0, np.nan]), "finite"),
        (lambda: K3.marginals([0, 0, None]), "finite|real numbers"),
        (lambda: K3.marginals([0, 0, 1j]), "real numbers"),
        (lambda: K3.log_partition("abc"), "real numbers"),
        (lambda: K3.sample([0, 0, 0], 1.5), "whole number"),
        (lambda: K3.sample([0, 0, 0], 10**9), "limit"),
        (lambda: K3.sample([0, 0, 0], 1, rng=-1), "seed"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(mx.InputError, match=cause):
        call()


def test_parallel_edges_are_elements_of_their_own():
    doubled = nx.MultiGraph(["ab", "ab", "bc", "ca"])
    trees = mx.SpanningTrees(doubled)
    assert len(trees.members) == 5 and len(mx.HamiltonianCycles(doubled).members) == 2
    assert [trees.name(edge) for edge in trees.elements[:2]] == ["a–b", "a–b (key 1)"]
    matchings = mx.PerfectMatchings(["ba", "ab", "bc", "cd"])
    assert len(matchings.members) == 2
    assert matchings.describe(np.array([1, 1, 0, 0]))[1] == ("a",)


@pytest.mark.parametrize("spread", [0.3, 2, 5, 12])
def test_trees_are_counted_alike_by_either_kernel_and_keep_their_promised_slack(spread):
    def spans(edges):
        return len(graph := nx.MultiGraph(edges)) == 5 and nx.is_tree(graph)

    rng = np.random.default_rng(int(10 * spread))
    for _ in range(25):
        edges = [*nx.path_graph(5).edges, *map(tuple, rng.integers(5, size=(6, 2)).tolist())]
        family, log_weights = mx.SpanningTrees(edges), spread * rng.normal(size=10)
        members = np.array([np.isin(range(10), chosen) for chosen in combinations(range(10), 4)])
        members = members[[spans(list(compress(edges, row))) for row in members]]
        weights = np.exp(members @ log_weights)
        exact = weights @ members / weights.sum()
        log_partition, marginals = family.log_partition_and_marginals(log_weights)
        assert log_partition == pytest.approx(math.log(weights.sum()), abs=3e-13)
        assert_allclose(marginals, exact, rtol=0, atol=3e-13)
        batch = np.outer([1, 20, 1000], log_weights)
        assert_allclose(family.log_partition(batch), logsumexp(batch @ members.T, 1), 1e-14, 1e-13)
        normals, bounds = family.polytope.listed
        slack = (bounds - normals @ exact).min(initial=1)
        assert 0 < family.least_slack(log_weights) <= slack + 1e-15


def test_a_dense_graph_is_fitted_without_a_covariance_unless_its_target_is_on_a_face(monkeypatch):
    family = mx.SpanningTrees(nx.complete_graph(30))
    log_weights = np.random.default_rng(0).normal(size=435)
    inside = np.array([max(edge) < 4 for edge in family.elements])
    assert mx.max_entropy(family, family.marginals(log_weights + 60 * inside)).tight
    monkeypatch.setattr(family, "raw_covariance", None)
    fit = mx.max_entropy(family, family.marginals(log_weights))
    assert fit.converged and not fit.tight
    assert_allclose(fit.log_weights, log_weights - log_weights.mean(), rtol=0, atol=1e-7)


def test_walks_draw_each_tree_as_often_as_its_weight_says(monkeypatch):
    monkeypatch.setattr(trees, "_STEP_COST", 0)
    monkeypatch.setattr(trees, "sample_projection", None)
    family = mx.SpanningTrees([(0, 1), (1, 0), (1, 2), (2, 2), (2, 3), (3, 0), (1, 3)])
    log_weights, size = np.random.default_rng(1).normal(size=7), 40_000
    counts = (family.sample(log_weights, size)[:, None] == family.members).all(axis=2).sum(axis=0)
    expected = size * family.probabilities(log_weights)
    assert counts.sum() == size and (abs(counts - expected) < 4 * np.sqrt(expected)).all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["matchings", "independent sets", "model"])
def test_a_long_list_separates_as_one_program_over_all_its_members_does(kind, seed):
    graph, rng = (
        nx.gnm_random_graph(8 + 3 * (kind[0] == "i"), 13, seed),
        np.random.default_rng(seed),
    )
    tables = {edge: np.zeros((2, 2)) for edge in graph.edges}
    family = {
        "matchings": lambda: mx.Matchings(graph),
        "independent sets": lambda: mx.IndependentSets(graph),
        "model": lambda: mx.Configurations(mx.Model.from_factors(tables)),
    }[kind]()
    body, (normals, bounds) = family.polytope, family.evident()
    assert not body.complete and np.array_equal((family.members @ normals.T).max(axis=0), bounds)
    offsets = family.members - body.centre
    for ray in rng.normal(size=body.size), offsets[rng.choice(len(offsets), 4)].mean(axis=0):
        gauge = linprog(np.ones(len(offsets)), A_eq=offsets.T, b_eq=ray).fun
        inside, rim, outside = (body.centre + t * ray / gauge for t in (1 - 1e-6, 1, 1 + 1e-6))
        assert body.separate(inside) is None and body.margin(inside) > 0
        assert body.separate(rim) is None and body.margin(rim) == 0
        assert len(body.within(rim, 1e-11)[1])
        broken = body.separate(outside)
        assert broken.value > broken.bound == (family.members @ broken.normal).max()


@pytest.mark.parametrize("seed", range(12))
def test_the_trees_equations_are_networkxs_blocks(seed):
    rng = np.random.default_rng(seed)
    edges = [
        *nx.random_labeled_tree(12, seed=seed).edges,
        *rng.integers(12, size=(seed, 2)).tolist(),
    ]
    family = mx.SpanningTrees(edges)
    blocks = nx.biconnected_components(nx.Graph((u, v) for u, v in edges if u != v))
    wanted = [([u != v and {u, v} <= b for u, v in edges], len(b) - 1) for b in blocks]
    wanted += [([k == e for k in range(len(edges))], 0) for e, (u, v) in enumerate(edges) if u == v]
    assert sorted(zip(*(part.tolist() for part in family.equations()), strict=True)) == sorted(
        wanted
    )


@pytest.mark.parametrize("graph", [nx.complete_graph(20), nx.barabasi_albert_graph(60, 2, seed=1)])
def test_a_large_fit_of_trees_takes_few_counts_and_keeps_to_the_laplacian(graph, monkeypatch):
    family = mx.SpanningTrees([*graph.edges, (0, "leaf")])
    target = family.marginals(np.random.default_rng(0).normal(size=len(family.elements)))
    counts, count = [], family._by_laplacian
    monkeypatch.setattr(family, "_by_laplacian", lambda at: counts.append(count(at)) or counts[-1])
    fit = mx.max_entropy(family, target)
    assert fit.converged and len(counts) < 20 and all(counts)
    assert family.marginals(fit.log_weights) == pytest.approx(target, abs=2e-10)


def test_a_familys_equations_may_have_a_row_of_zeros():
    class OneOf(mx.Subsets):
        def equations(self):
            return np.array([np.ones(25), np.zeros(25)]), np.array([1.0, 0.0])

    assert mx.max_entropy(OneOf(np.arange(25)[:, None].tolist()), [0.04] * 25).converged
