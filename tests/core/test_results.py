"""Results read well, and labelled or sparse input means what it says."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import maxent_core as mx

TREES, TARGET = mx.SpanningTrees([("a", "b"), ("b", "c"), ("c", "a")]), [0.8, 0.7, 0.5]
BY_EDGE = {("a", "c"): 0.5, ("b", "a"): 0.8, ("b", "c"): 0.7}
MODEL = mx.Model({("a",): 1.0, ("b",): 0.5, ("a", "b"): -2.0})
ONE_WAY = pd.DataFrame([[0, 1, 9], [9, 0, 2], [3, 9, 0]], list("xyz"), list("xyz"))


def large_results():
    rng = np.random.default_rng(0)
    cities = rng.random((80, 2))
    tour = mx.round_tour(np.linalg.norm(cities[:, None] - cities, axis=2), samples=20)
    model = mx.max_cut_model(nx.cycle_graph(101))
    entropy, schedule = mx.edgewise_entropy(model), mx.schedule("harmonic", 40)
    path = mx.regularized_path(model, entropy, schedule.alphas)
    trees = mx.SpanningTrees(nx.grid_2d_graph(6, 6))
    cuts = mx.max_entropy(trees, trees.polytope.random_point(), "ellipsoid", max_steps=20)
    count = mx.count_by_optimization(trees, max_steps=3)
    scaling = mx.scale_matrix(np.triu(1 + rng.random((200, 200))))
    tightening = mx.tighten(mx.max_cut_model(nx.cycle_graph(21)))
    yield from (tour, tour.fit, tour.samples[0], tour.rounds[0], tour.fit.steps[0])
    yield from (model, entropy, mx.exact_entropy(model), schedule, path, mx.certify(model, path))
    yield from (mx.mplp(model), mx.log_partition_bounds(model), tightening, tightening.steps[-1])
    yield from (trees, trees.polytope, cuts, cuts.steps[0], count, mx.NoisyOracle(trees, 0.1))
    yield from (scaling, scaling.obstacle, mx.permanent_bounds(np.ones((30, 30))))
    yield from (mx.CountingOracle(range(500), sum), mx.Configurations(MODEL))


def test_every_result_prints_in_a_few_lines_labelled_by_attribute():
    for result in large_results():
        title, *lines = repr(result).splitlines()
        assert isinstance(result, getattr(mx, title, type(result))) and title.isalpha()
        assert 1 <= len(lines) <= 9 and len(repr(result)) < 800, result
        assert all(hasattr(result, line.split()[0]) for line in lines)


def test_what_falls_short_or_was_changed_prints_so():
    assert "OUT_OF_STEPS" in repr(mx.max_entropy(TREES, TARGET, max_steps=1))
    assert "were moved by at most 0.0033" in repr(mx.max_entropy(TREES, [0.67] * 3))
    assert "Row 2 is positive only" in repr(mx.scale_matrix([[1, 1], [0, 1]]))
    count = mx.count_by_optimization(TREES, solver=lambda x: (np.zeros(3), 0.1))
    assert "not checked" in repr(count)


def test_pandas_waits_for_a_table():
    code = "import sys, maxent_core as mx; repr(mx.scale_matrix([[1]])); print(*sys.modules)"
    assert "pandas" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_tables_of_paths_and_counts():
    path = mx.proximal_path(MODEL, mx.exact_entropy(MODEL), [1, 1])
    row, chances = path.to_frame().loc[2], np.exp([0, 2, 1, -1]) / np.exp([0, 2, 1, -1]).sum()
    assert (row["alpha"], row["beta"], row["status"]) == (0.5, 1, "CONVERGED")
    assert [row["P(a, b)"], row["entropy"]] == pytest.approx(
        [chances[3], -chances @ np.log(chances)]
    )
    trace = mx.belief_propagation(MODEL, [1, 0.5]).to_frame()
    assert trace.loc[2, "P(a)"] == pytest.approx(chances[1] + chances[3], abs=1e-6)
    count = mx.count_by_optimization(TREES, start=BY_EDGE).to_frame()
    assert_allclose(count.loc[0, ["P(a–b)", "P(b–c)", "P(c–a)"]].tolist(), TARGET)
    assert count["entropy"].max() == pytest.approx(np.log(3), abs=1e-4)


@pytest.mark.parametrize(
    "target",
    [
        BY_EDGE,
        {frozenset(edge): value for edge, value in BY_EDGE.items()},
        pd.Series(BY_EDGE),
        pd.Series(BY_EDGE, dtype="Float64").to_frame(),
        pd.Series(TARGET),
        sparse.csr_matrix(TARGET),
        sparse.coo_array(np.array(TARGET)[:, None]),
    ],
)
def test_marginals_in_any_form(target):
    table = mx.max_entropy(TREES, target).to_frame()
    assert table["marginal"].to_dict() == pytest.approx(
        dict(zip(TREES.elements, TARGET, strict=True))
    )
    assert_allclose(TREES.marginals(table["log_weight"].sort_values()), TARGET)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (BY_EDGE | {("a", "d"): 0}, r"name \('a', 'd'\), not among"),
        (BY_EDGE | {("a", "b"): 0.8}, r"\('a', 'b'\) twice"),
        ({("b", "a"): 0.8, ("b", "c"): 0.7}, r"leave out \('c', 'a'\)"),
        (pd.Series(TARGET, list("xyz")), "name 'x', 'y', 'z'"),
        (pd.Series(TARGET).sort_values(), "name 2, 1, 0"),
    ],
)
def test_wrong_labels_are_named(target, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.max_entropy(TREES, target)


def test_labels_decide_over_position():
    arcs = mx.CountingOracle([(0, 1), (1, 0)], sum)
    assert_allclose(arcs.marginals({(1, 0): np.log(3), (0, 1): 0}), [0.25, 0.75])
    numbered = mx.Subsets([[0], [1]], elements=[1, 0])
    assert_allclose(numbered.marginals(pd.Series(np.log([3, 1]))), [0.25, 0.75])
    batch = pd.DataFrame({"b": [0, 1], "a": [1, 0]})
    assert mx.Subsets(["a", "b"]).maximize(batch).tolist() == [[1, 0], [0, 1]]
    assert MODEL.with_theta({("b", "a"): 3, "b": 2, ("a",): 1}).theta.tolist() == [1, 2, 3]
    with pytest.raises(mx.InputError, match="no labels"):
        mx.block_entropy(MODEL, [("a", "b")], pd.Series({"x": 1}))


def test_frames_name_cities_rows_variables_and_states():
    legs = mx.round_tour(ONE_WAY[list("zxy")]).to_frame()
    assert legs.to_numpy().tolist() == [["x", "y", 1, 1], ["y", "z", 2, 3], ["z", "x", 3, 6]]
    as_read = ONE_WAY.set_axis([1, 2, 3]).set_axis(list("123"), axis=1)[list("321")]
    assert mx.tour_length(as_read, [0, 1, 2]) == 6
    with pytest.raises(mx.InputError, match="'w'"):
        mx.round_tour(ONE_WAY.rename(columns={"z": "w"}))
    table = pd.DataFrame([[1, 3], [3, 1]], ["r", "s"], ["u", "v"])
    pd.testing.assert_frame_equal(mx.scale_matrix(table).to_frame(), table / 4)
    couplings = pd.DataFrame([[1, 0], [0, 1]], ["a", "b"], ["b", "a"])
    spins = mx.ising_model(couplings, field=pd.Series({"b": 5, "a": -3}))
    assert mx.exact_map(spins).assignment == {"a": 0, "b": 1}
    model = mx.Model.from_factors({("p", "q"): table, ("p",): pd.Series({"s": 10, "r": 0})})
    assert model.score({"p": 1, "q": 0}) == 13 and model.state_names["p"] == ["r", "s"]


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix, sparse.dok_array])
def test_what_a_sparse_matrix_leaves_out(kind):
    matrix = kind(np.array([[1, 2, 0], [0, 3, 4], [5, 0, 6]]))
    assert mx.log_permanent(matrix) == pytest.approx(np.log(58))
    assert mx.log_permanent(matrix, log=True) == pytest.approx(np.logaddexp(10, 11))
    assert_allclose(mx.scale_matrix(matrix).scaled.sum(axis=0), 1)
    assert (mx.round_tour(matrix).length, mx.tour_length(matrix, [0, 2, 1])) == (11, np.inf)
    with pytest.raises(mx.InputError, match="limit"):
        mx.scale_matrix(sparse.coo_array((10**6, 10**6)))
