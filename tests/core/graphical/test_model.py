from itertools import product

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from tests.core.graphical import cases
from tests.core.graphical.cases import KINDS, TRIANGLE, spin_glass

BUILDERS = [mx.exact_entropy, mx.edgewise_entropy, mx.tree_entropy]


def test_features_are_closed_and_ordered_and_repeats_add_up():
    model = mx.Model({("c", "a", "b"): 1, ("b", "a"): 2, ("a", "b"): 3, (): 4}, constant=1)
    assert ["".join(f) for f in model.features] == ["a", "b", "c", "ab", "ac", "bc", "abc"]
    assert model.theta.tolist() == [0, 0, 0, 5, 0, 0, 1]
    assert model.score({"a": 1, "b": 1, "c": 0}) == 10


def test_labels_of_mixed_types_keep_their_order():
    assert mx.Model({("x", 1): 1, ((0, 0),): 2}).variables == ["x", 1, (0, 0)]


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize(
    "theta", [{(0,): 1.0}, {(0,): 0}, {(0,): 1, (1,): -2}, {(0, 1): 0}, {(0, 1): 1, (5,): 0}]
)
def test_smallest_models(build, theta):
    model = mx.Model(theta)
    path = mx.proximal_path(model, build(model), [1, 1, 1e-4])
    found = mx.certify(model, path)
    assert path.converged and found.optimal
    assert found.value == pytest.approx(path.values[-1]) == cases.best_score(model)
    if not model.theta.any():
        assert path.moments[-1] == pytest.approx([0.5 ** len(f) for f in model.features])


@pytest.mark.parametrize(
    "arguments",
    [
        ({},),
        ([1],),
        ({0: 1},),
        *(({(0,): weight},) for weight in (np.nan, "1", None, [1, 2], 1j, 1e16, 10**400)),
        ({(0, 0): 1},),
        ({tuple(range(40)): 1},),
        ({(v,): 1 for v in range(50_001)},),
        ({(0,): 1}, np.inf),
        ({(0,): 1}, 0, [{0: 2}]),
        ({(0,): 1}, 0, [(0, 1)]),
        ({(0,): 1}, 0, (), ["a", "b"]),
    ],
)
def test_bad_models_are_refused(arguments):
    with pytest.raises(mx.InputError):
        mx.Model(*arguments)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda m: mx.block_entropy(m, [(0, 7)]), "7 is not a variable"),
        (lambda m: mx.block_entropy(m, [([0], 1)]), "not a variable"),
        (lambda m: mx.block_entropy(m, [0, 1]), "must be a list"),
        (lambda m: mx.block_entropy(m, [()]), "empty"),
        (lambda m: mx.block_entropy(m, [(0, 1)], [-1]), "negative"),
        (lambda m: mx.block_entropy(m, [(0, 1)], [1, 1]), "weights"),
        (lambda m: mx.block_entropy(m, [(0, 1)], [1e-9]), "limits"),
        (lambda m: mx.block_entropy(m, [(1, 1)]), r"\{B\} lists a variable twice"),
        (lambda m: mx.tree_entropy(m, [[(0, 1), (1, 2), (0, 2)]]), r"cycle through \{[ABC]"),
        (lambda m: mx.tree_entropy(m, [[(0, 1, 2)]]), "not a pair"),
        (lambda m: mx.exact_entropy(m).maximize([[1, 2]]), "Expected 6"),
    ],
)
def test_bad_entropies_are_refused_by_name(build, message):
    model = mx.Model(dict.fromkeys(TRIANGLE.features, 1), names=["A", "B", "C"])
    with pytest.raises(mx.InputError, match=message):
        build(model)


def test_what_no_block_holds_becomes_a_block():
    entropy = mx.block_entropy(TRIANGLE, [(1, 0), (0, 1, 2)], [3, 0])
    assert entropy.regions == [[(0, 1)], [(0, 2)], [(1, 2)]]
    assert entropy.weights.tolist() == [3, 1, 1]


def test_the_default_trees_span_and_cover():
    model = spin_glass(nx.grid_2d_graph(4, 5), 0)
    trees = mx.tree_cover(model)
    assert len(trees) == 2 and all(len(t) == 19 and nx.is_tree(nx.Graph(t)) for t in trees)
    assert {edge for tree in trees for edge in tree} == set(model.features[20:])
    entropy = mx.tree_entropy(model)
    assert entropy.weights.tolist() == [0.5, 0.5]
    assert [set(region) for region in entropy.regions] == [set(tree) for tree in trees]


@pytest.mark.parametrize("seed", range(30))
def test_maximize(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 2, many=seed >= 20)
    entropy = cases.random_entropy(rng, model, KINDS[seed % 5])
    directions = np.vstack([model.theta, 0 * model.theta, rng.normal(size=(70, len(model.theta)))])
    found, points = entropy.maximize(directions), cases.vertices(model)
    reached, best = (found * directions).sum(axis=1), (directions @ points.T).max(axis=1)
    assert (reached >= best - 1e-9).all()
    end = mx.regularized_path(model, entropy, [1e-6]).values[0]
    assert reached[0] + model.constant == pytest.approx(end, abs=1e-4)
    if entropy.exact:
        assert all(row in points.tolist() for row in found.tolist())


@pytest.mark.parametrize("build", BUILDERS)
def test_contradictory_zeros_are_refused(build):
    model = mx.Model({(0, 1): 1, (1, 2): 1}, 0, [{0: 0}, {0: 1, 1: 0}, {1: 1, 2: 0}, {2: 1}])
    with pytest.raises(mx.InputError, match="forbid every assignment"):
        build(model)


def test_zeros_that_only_the_lp_sees_through_are_refused():
    # Exactly one of three is 1, which the marginals of three equal pairs cannot be.
    one_hot = [x for x in product((0, 1), repeat=3) if sum(x) != 1]
    forbidden = [dict(enumerate(x)) for x in one_hot]
    for v, w in (0, 3), (1, 4), (2, 5):
        forbidden += [{v: 0, w: 1}, {v: 1, w: 0}]
    forbidden += [{v + 3: 1 - bit for v, bit in enumerate(x)} for x in one_hot]
    model = mx.Model({(0,): 1}, 0, forbidden)
    with pytest.raises(mx.InputError, match="forbid every assignment"):
        mx.regularized_path(model, mx.edgewise_entropy(model), [1])


@pytest.mark.parametrize(
    "build",
    [
        lambda: mx.exact_entropy(spin_glass(nx.complete_graph(23), 0)),
        lambda: mx.exact_entropy(spin_glass(nx.complete_graph(100), 0)),
        lambda: mx.edgewise_entropy(mx.Model({tuple(range(12)): 1})),
        lambda: mx.block_entropy(spin_glass(nx.path_graph(40), 0), [range(30)]),
        lambda: mx.Model({tuple(range(i, i + 12)): 1 for i in range(200)}),
    ],
)
def test_limits_are_named(build):
    with pytest.raises(mx.InputError, match="limit of"):
        build()


def test_a_15_by_15_grid_is_still_exact():
    """Each row is a chain of its own, since the couplings between rows are 0."""
    graph = nx.grid_2d_graph(15, 15)
    nx.set_edge_attributes(graph, {(u, v): 0.7 * (u[0] == v[0]) for u, v in graph.edges}, "weight")
    expected = 15 * (np.log(2) + 14 * np.log(2 * np.cosh(0.7)))
    assert mx.log_partition(mx.ising_model(graph)) == pytest.approx(expected)


def test_ising_and_max_cut_scores():
    graph = nx.MultiGraph([("a", "b", {"weight": 2}), ("b", "a"), ("b", "c"), ("c", "c")])
    graph.add_node("d", field=-0.5)
    ising, cut = mx.ising_model(graph), mx.max_cut_model(graph)
    for a, b, c, d in product((-1, 1), repeat=4):
        x = {name: (spin + 1) // 2 for name, spin in zip("abcd", (a, b, c, d), strict=True)}
        assert ising.score(x) == 3 * a * b + b * c + 1 - 0.5 * d
        assert cut.score(x) == 3 * (a != b) + (b != c)
    with pytest.raises(mx.InputError, match="numbers"):
        mx.max_cut_model(nx.Graph([(0, 1, {"weight": "heavy"})]))
