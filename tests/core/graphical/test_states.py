"""Models with any numbers of states, against known answers and the tables themselves."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.special import entr, logsumexp, softmax

import maxent_core as mx
from maxent_core.graphical import highs
from maxent_core.graphical.inference import messages
from maxent_core.graphical.inner import agreement, newton_steps
from maxent_core.graphical.map import certificate, tightening
from maxent_core.graphical.map.search import anneal, improve
from tests.core.graphical import cases

ANSWERS = json.loads((Path(__file__).parents[2] / "answers" / "states.json").read_text())


def potts(graph, states, seed, attractive=False):
    rng = np.random.default_rng(seed)
    graph = nx.convert_node_labels_to_integers(graph)
    weights = rng.normal(size=len(graph.edges))
    weights = abs(weights) if attractive else weights
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    return mx.potts_model(graph, states, field=rng.normal(size=(len(graph), states)))


def colouring(graph, colours):
    nx.set_edge_attributes(graph, -np.inf, "weight")
    return mx.potts_model(graph, colours)


def certified(model):
    return mx.certify(model, mx.regularized_path(model, mx.edgewise_entropy(model), [1, 0.1]))


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["name"])
def test_known_answers(case):
    tables = {tuple(scope): np.array(table, float) for scope, table in case["factors"]}
    model = mx.Model.from_factors({s: np.where(np.isnan(t), -np.inf, t) for s, t in tables.items()})
    assert list(model.states.values()) == case["states"]
    assert mx.log_partition(model) == pytest.approx(case["log_partition"], abs=1e-9)
    assert mx.exact_map(model).value == pytest.approx(case["map_value"], abs=1e-9)
    for kind, build in ("exact", mx.exact_entropy), ("edgewise", mx.edgewise_entropy):
        regularized = mx.regularized_path(model, build(model), case["alphas"])
        proximal = mx.proximal_path(model, build(model), mx.equivalent_betas(case["alphas"]))
        for path in regularized, proximal:
            for v in model.variables:
                assert abs(path.marginal(v) - [step[v] for step in case[kind]]).max() < 1e-9
    found = mx.certify(model, proximal)
    assert found.upper_bound == pytest.approx(case["relaxation_value"], abs=1e-9)
    assert found.value == pytest.approx(case["map_value"], abs=1e-9)
    assert mx.tighten(model).certificate.optimal


@pytest.mark.parametrize("seed", range(24))
def test_a_model_is_the_sum_of_its_tables(seed, monkeypatch):
    if seed % 3 == 0:  # Every clique goes the way of the large ones.
        monkeypatch.setattr(messages, "_MOST_BATCHED", 0)
    factors = cases.random_factors(np.random.default_rng(seed), zeros=seed % 2)
    model, scores = mx.Model.from_factors(factors), cases.joint_scores(factors)
    if seed % 4 == 0:
        model, scores[1:] = model.given({0: 0}), -np.inf
    by_feature = dict(zip(model.features, model.theta, strict=True))
    for same in (
        model,
        mx.Model.from_factors(model.factors(), model.constant),
        mx.Model(by_feature, model.constant, model.forbidden),
    ):
        found = [same.score(dict(enumerate(x))) for x in np.ndindex(scores.shape)]
        assert found == pytest.approx(scores.ravel())
    assert mx.log_partition(model) == pytest.approx(logsumexp(scores))
    assert mx.exact_map(model).value == pytest.approx(scores.max())
    path, joint = mx.regularized_path(model, mx.exact_entropy(model), [2, 0.5]), softmax(2 * scores)
    assert path.entropies[1] == pytest.approx(entr(joint).sum())
    for v in model.variables:
        others = tuple(set(model.variables) - {v})
        assert path.marginal(v)[1] == pytest.approx(joint.sum(axis=others))


def test_binary_tables_give_the_binary_features():
    model = mx.Model.from_factors({("b", "a"): [[1, 2], [4, 8]]})
    assert model.features == [("a",), ("b",), ("a", "b")]
    assert (model.theta.tolist(), model.constant) == ([1, 3, 3], 1)


@pytest.mark.parametrize(
    ("factors", "message"),
    [
        ({"a": [0, 1]}, "tuple of variables"),
        ({("a",): [[0, 1]]}, r"shape is \(1, 2\)"),
        ({("a",): []}, "an entry for each state"),
        ({("a", "a"): np.eye(2)}, "twice"),
        ({("a",): [0, 1], ("a", "b"): np.eye(3)}, "'a' has 2 states in one table, but 3"),
        ({("a",): [0, 1], ("b",): [0, np.nan]}, r"\('b',\) needs numbers"),
        ({("a",): [0, np.inf]}, "or -inf"),
        ({("a",): [-np.inf] * 3}, "forbids every assignment"),
        ({}, "no variables"),
    ],
)
def test_bad_tables_are_refused_by_name(factors, message):
    with pytest.raises(mx.InputError, match=message):
        mx.Model.from_factors(factors)


def test_a_state_that_a_variable_lacks_is_refused():
    model = mx.potts_model(nx.path_graph(2), 3)
    for call in lambda: model.given({0: 3}), lambda: model.score({0: 3, 1: 0}):
        with pytest.raises(mx.InputError, match="from 0 to 2, not 3"):
            call()
    with pytest.raises(mx.InputError, match="Name one with an Indicator"):
        mx.Model({(mx.Indicator(0, 2),): 1, (0, 1): 1})
    with pytest.raises(mx.InputError, match="another graph"):
        mx.regularized_path(model.given({0: 1}), mx.exact_entropy(model), [1])


def test_observed_variables_and_impossible_states_add_no_width():
    wide = potts(nx.complete_graph(30), 3, 0)
    with pytest.raises(mx.InputError, match="too wide"):
        mx.exact_entropy(wide)
    evidence = {v: v % 3 for v in range(2, 30)}
    scores = [wide.score(evidence | {0: a, 1: b}) for a, b in np.ndindex(3, 3)]
    assert mx.log_partition(wide.given(evidence)) == pytest.approx(logsumexp(scores))
    two_of_twenty = np.where(np.arange(20) % 10 == 7, 0, -np.inf)
    sparse = mx.potts_model(nx.complete_graph(8), 20, field=[two_of_twenty] * 8)
    binary = mx.potts_model(nx.complete_graph(8), 2)
    assert mx.log_partition(sparse) == pytest.approx(mx.log_partition(binary))


def test_many_tables_are_inverted_as_few_are(monkeypatch):
    model, alphas = potts(nx.grid_2d_graph(8, 8), 4, 0), np.geomspace(10, 1e-6, 12)
    together = mx.regularized_path(model, mx.edgewise_entropy(model), alphas)
    monkeypatch.setattr(newton_steps, "_MANY_TABLES", np.inf)
    singly = mx.proximal_path(model, mx.edgewise_entropy(model), mx.equivalent_betas(alphas))
    assert together.converged and singly.converged
    assert abs(together.moments - singly.moments).max() < 1e-7


@pytest.mark.parametrize("seed", range(4))
def test_whole_tables_in_closed_form_give_the_path_that_inverting_them_does(monkeypatch, seed):
    rng, sizes = np.random.default_rng(seed), [2, 2, 2 + seed % 2, 2, 2, 3]
    scopes = [(0, 1, 2, 3), (1, 2, 3, 4), (0, 4, 5), (2, 5)]
    tables = {scope: rng.normal(size=[sizes[v] for v in scope]) for scope in scopes}
    tables[0, 1, 2, 3][1, 0, 1, 1] = -np.inf if seed > 1 else 0
    model, alphas = mx.Model.from_factors(tables), np.geomspace(10, 1e-5, 8)
    start = mx.regularized_path(model, mx.exact_entropy(model), [3]).moments[0] if seed else None
    found = []
    for few in np.inf, 0:
        monkeypatch.setattr(newton_steps, "_FEW_ENTRIES", few)
        entropy = mx.edgewise_entropy(model)
        if seed == 1:
            entropy = mx.block_entropy(model, [(0, 1, 2, 3, 4), *scopes], [0.5, 1, 2, 3, 1])
        found.append(mx.regularized_path(model, entropy, alphas, start))
        first = agreement.Agreement(entropy).newton_step.tables[0]
        assert isinstance(first, newton_steps._WholeTables) == (not few) and found[-1].converged
    assert abs(found[0].moments - found[1].moments).max() < 1e-9
    assert found[1].work.sum() < 1.5 * found[0].work.sum()


def test_cold_trees_on_a_dense_graph_converge():
    """With only a ridge for damping, Newton's method runs out of its 200 steps here."""
    model, alphas = potts(nx.gnm_random_graph(150, 900, 0), 2, 0), np.geomspace(1, 0.03, 4)
    path = mx.regularized_path(model, mx.tree_entropy(model), alphas)
    assert path.converged and path.work.sum() < 250
    assert path.values[-1] < mx.certify(model).upper_bound < path.bounds[-1] + 1e-9


def test_two_label_denoising_agrees_with_a_minimum_cut():
    rng, grid = np.random.default_rng(0), nx.grid_2d_graph(24, 24)
    pull = {v: int(100 * ((v[0] < v[1]) - 0.5 + rng.normal())) for v in grid}
    nx.set_edge_attributes(grid, 60, "weight")
    model = mx.potts_model(grid, 2, field=[[0, pull[v]] for v in grid])
    network = nx.DiGraph(grid)
    network.add_weighted_edges_from(
        ("on", v, p) if p > 0 else (v, "off", -p) for v, p in pull.items()
    )
    cut = nx.minimum_cut_value(network, "on", "off", capacity="weight")
    found = certified(model)
    assert found.optimal
    assert found.value == 60 * len(grid.edges) + sum(p for p in pull.values() if p > 0) - cut


def test_a_wide_colouring_is_found():
    rng = np.random.default_rng(0)
    graph = nx.Graph((u, v) for u, v in rng.integers(150, size=(600, 2)).tolist() if (u - v) % 4)
    found = certified(colouring(graph, 4))
    assert found.optimal and all(found.assignment[u] != found.assignment[v] for u, v in graph.edges)


def test_highs_finds_an_allowed_assignment_where_backtracking_gives_up(monkeypatch):
    monkeypatch.setattr(certificate, "satisfy", lambda *_: None)
    monkeypatch.setattr(certificate, "anneal", None)
    found = certified(colouring(nx.complete_bipartite_graph(16, 16), 3))
    assert (found.value, found.optimal) == (0, True)


@pytest.mark.parametrize("seed", range(3))
def test_the_searches_find_the_best_of_a_dense_model(seed):
    model = potts(nx.complete_graph(7), 3, seed).given({0: 1})
    best, first = mx.exact_map(model).value, np.ones(7, int)
    assert model.score_of(anneal(model)) == pytest.approx(best)
    assert max(map(model.score_of, improve(model, first, np.zeros((7, 3))))) == pytest.approx(best)


@pytest.mark.parametrize("length", [3, 5, 9])
def test_a_frustrated_cycle_is_found_and_closed(length):
    ring = nx.cycle_graph(length)
    nx.set_edge_attributes(ring, -1, "weight")
    model = mx.potts_model(ring, 3, field=[[-5, 0, 0]] * length)
    run = mx.tighten(model)
    assert [step.bound for step in run.steps] == pytest.approx([0, -1], abs=1e-9)
    assert run.certificate.optimal
    cut = run.steps[0].violated
    assert {node.variable for node in cut.cycle} == set(ring) and cut.violation == pytest.approx(1)
    if length < 6:
        assert (cases.vertices(model) @ cut.normal).max() == cut.bound


def test_a_frustration_that_no_cycle_inequality_sees_takes_its_cycle(monkeypatch):
    """Three edges copy a state and the fourth shifts it, among too many states for a cluster."""
    monkeypatch.setattr(tightening, "violated_cycles", lambda *_: [])
    same = np.eye(11)
    model = mx.Model.from_factors(
        {(0, 1): same, (1, 2): same, (2, 3): same, (0, 3): np.roll(same, 1, 0)}
    )
    run = mx.tighten(model)
    assert [step.bound for step in run.steps] == pytest.approx([4, 3]) and run.certificate.optimal


def test_tightening_keeps_its_bound_when_an_lp_takes_too_long(monkeypatch):
    monkeypatch.setattr(highs, "_solve", lambda *_: (highs._OUT_OF_TIME, None, None))
    run = mx.tighten(mx.max_cut_model(nx.complete_graph(9)))
    assert run.status is mx.Status.OUT_OF_STEPS and len(run.steps) == 1
    assert (run.certificate.value, run.certificate.upper_bound) == (20, pytest.approx(36))


def test_tightening_proves_a_potts_glass():
    graph = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(4, 8))
    rng = np.random.default_rng(0)
    model = mx.Model.from_factors({edge: rng.normal(size=(3, 3)) for edge in graph.edges})
    run, best = mx.tighten(model), mx.exact_map(model).value
    assert run.steps[0].bound > best + 0.1
    assert run.certificate.optimal and run.certificate.value == pytest.approx(best)


@pytest.mark.parametrize("length", [4, 12], ids=["listed", "on a junction tree"])
def test_configurations_of_a_colouring(length):
    family = mx.Configurations(model := colouring(nx.cycle_graph(length), 3))
    assert family.log_partition(0 * model.theta) == pytest.approx(np.log(2**length + 2))
    tilt = np.random.default_rng(0).normal(0, 0.3, len(model.theta))
    fit = mx.max_entropy(family, target := family.marginals(tilt))
    assert fit.converged and family.marginals(fit.log_weights) == pytest.approx(target, abs=1e-7)
    samples = family.sample(tilt, 2000, rng=0)
    assert abs(samples.mean(axis=0) - target).max() < 0.06
    colours = samples[:, : 2 * length].reshape(-1, length, 2) @ [1, 2]
    assert (colours != np.roll(colours, 1, axis=1)).all()
    assert family.name(family.elements[-1]) == f"{length - 2} = 2 and {length - 1} = 2"


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize("alphas", [[0.7], [5, 1, 0.3], [1, 1e-2, 1e-4]])
def test_cliques_that_multiply_matrices_match_enumeration(alphas, zeros, monkeypatch):
    monkeypatch.setattr(messages, "_MOST_BATCHED", 0)
    rng, sizes = np.random.default_rng(3), [9, 11, 10, 12, 9]
    edges = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4), (1, 3)]
    factors = {(u, v): rng.normal(size=(sizes[u], sizes[v])) for u, v in edges}
    for table in factors.values():
        table[rng.random(table.shape) < 0.2 * zeros] = -np.inf
    model, scores = mx.Model.from_factors(factors), cases.joint_scores(factors.items())
    entropy = mx.exact_entropy(model)
    assert any(getattr(stage, "factored", False) for stage in entropy.messages._stages)
    path = mx.regularized_path(model, entropy, alphas)
    for step, alpha in enumerate(alphas):
        joint = softmax(scores / alpha)
        for v in model.variables:
            expected = joint.sum(axis=tuple(set(model.variables) - {v}))
            assert path.marginal(v)[step] == pytest.approx(expected, abs=1e-10)
