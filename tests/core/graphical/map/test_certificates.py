from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from maxent_core.graphical.inference.constraints import satisfy
from maxent_core.graphical.map.search import anneal
from tests.core.graphical import cases
from tests.core.graphical.cases import KINDS, TRIANGLE, spin_glass


def certified(model, entropy=None, alphas=(1, 0.1)):
    path = mx.regularized_path(model, entropy or mx.edgewise_entropy(model), alphas)
    return mx.certify(model, path)


@pytest.mark.parametrize("seed", range(100))
def test_certificates_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 3 == 0, ties=seed % 2, many=seed >= 60)
    entropy = cases.random_entropy(rng, model, KINDS[seed % 5])
    found = certified(model, entropy, [10 ** rng.uniform(-12, 3)])
    best, lp = cases.best_score(model), entropy.lp_value()
    assert found.value == model.score(found.assignment) == pytest.approx(best)
    assert found.upper_bound == pytest.approx(lp, abs=1e-8)
    assert found.optimal == (lp - best < 1e-8)
    assert mx.exact_map(model).value == pytest.approx(best)
    tightened = mx.tighten(model, one_at_a_time=seed % 4 < 2)
    assert tightened.certificate.optimal and tightened.certificate.value == pytest.approx(best)


@pytest.mark.parametrize("build", [mx.exact_entropy, mx.edgewise_entropy, mx.tree_entropy])
@pytest.mark.parametrize("method", [mx.regularized_path, mx.proximal_path])
def test_zero_weights_stay_uniform_and_any_assignment_is_optimal(build, method):
    model = mx.Model(dict.fromkeys([(0, 1), (1, 2), (0, 2), (2, 3, 4)], 0))
    path = method(model, build(model), [1, 1e-9])
    assert path.converged and np.allclose(path.moments, [0.5 ** len(f) for f in model.features])
    found = mx.certify(model, path)
    assert (found.upper_bound, found.value, found.optimal) == (0, 0, True)


def test_ties_on_a_wide_but_tight_model():
    graph = nx.complete_bipartite_graph(30, 30)
    found = certified(mx.max_cut_model(graph))
    assert found.optimal and found.value == 900


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("forbidden", [[], [{0: 1, 1: 1}, {2: 0, 5: 1, 7: 0}, {3: 0}]])
def test_annealing_finds_the_best_of_a_dense_model(seed, forbidden):
    glass = spin_glass(nx.complete_graph(10), seed)
    model = mx.Model(dict(zip(glass.features, glass.theta, strict=True)), 0, forbidden)
    assert model.score(dict(enumerate(anneal(model)))) == pytest.approx(cases.best_score(model))


def test_no_allowed_assignment_is_never_optimal():
    unequal = [{u: x, v: x} for u, v in combinations(range(3), 2) for x in (0, 1)]
    model = mx.Model({(0,): 1}, 0, unequal)
    with pytest.raises(mx.InputError, match="forbid every assignment"):
        certified(model)


@pytest.mark.parametrize("seed", range(30))
def test_backtracking_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    scopes = [tuple(sorted(rng.permutation(7)[: 2 + seed % 2].tolist())) for _ in range(12)]
    sizes = rng.integers(2, 3 + seed % 3 // 2, size=7)
    tables = {scope: rng.random(sizes[list(scope)]) < 0.7 for scope in scopes}

    def fits(x):
        return all(table[tuple(x[v] for v in scope)] for scope, table in tables.items())

    flat = {scope: table.ravel("F") for scope, table in tables.items()}
    found = satisfy(sizes.tolist(), flat, rng.random((7, 3)))
    assert not any(map(fits, product(*map(range, sizes)))) if found is None else fits(found)


def test_branch_and_bound_on_a_wide_model():
    graph = nx.complete_bipartite_graph(25, 25)
    graph.add_edge(0, 1, weight=3)
    found = mx.exact_map(mx.max_cut_model(graph))
    assert found.optimal and found.value == 625


def test_branch_and_bound_says_when_time_ran_out():
    found = mx.exact_map(spin_glass(nx.complete_graph(60), 0), seconds=0.05)
    assert not found.optimal and -np.inf < found.value < found.upper_bound < np.inf


@pytest.mark.parametrize("seed", range(25))
def test_the_most_violated_cycle_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(6, 10, seed)
    model = spin_glass(graph, seed, field=0.2)
    point = mx.regularized_path(model, mx.edgewise_entropy(model), [rng.uniform(0.2, 1)]).moments[0]
    eta = dict(zip(model.features, point, strict=True))
    worst = 0
    for cycle in nx.simple_cycles(graph):
        edges = [tuple(sorted(edge)) for edge in pairwise([*cycle, cycle[0]])]
        y = np.array([eta[(u,)] + eta[(v,)] - 2 * eta[u, v] for u, v in edges])
        for odd in product((0, 1), repeat=len(y)):
            if sum(odd) % 2:
                worst = max(worst, (2 * np.array(odd) - 1) @ y - sum(odd) + 1)
    found = mx.most_violated_cycle(model, point)
    assert (found.violation if found else 0) == pytest.approx(worst, abs=1e-9)
    if found:
        assert nx.is_simple_path(graph, found.cycle) and len(found.odd_edges) % 2
        assert (cases.vertices(model) @ found.normal).max() == found.bound


def test_the_triangle_is_repaired_by_its_block():
    found = certified(TRIANGLE)
    assert (found.upper_bound, found.value, found.optimal) == (pytest.approx(3), 2, False)
    (proposal,) = mx.propose_blocks(TRIANGLE)
    assert proposal.blocks == ((0, 1, 2),) and proposal.bound == pytest.approx(2)
    assert certified(TRIANGLE, mx.block_entropy(TRIANGLE, proposal.blocks)).optimal
    assert mx.propose_blocks(TRIANGLE, proposal.blocks) == []


def test_a_step_at_a_time_takes_the_largest_drop_first():
    graph = nx.Graph()
    for first, weight in (0, 1), (3, 5), (6, 2):
        nx.add_cycle(graph, range(first, first + 3), weight=weight)
    model = mx.max_cut_model(graph)
    assert [p.bound for p in mx.propose_blocks(model)] == pytest.approx([19, 22, 23])
    one = mx.tighten(model, max_steps=1, one_at_a_time=True)
    assert one.status is mx.Status.OUT_OF_STEPS and not one.certificate.optimal
    assert one.steps[1].added == ((3, 4, 5),) and one.steps[1].violated
    rest = mx.tighten(model, one.blocks, one_at_a_time=True)
    assert [step.bound for step in rest.steps] == pytest.approx([19, 17, 16])
    assert rest.certificate.optimal


@pytest.mark.parametrize("length", [3, 5, 9, 51, 301])
def test_tightening_proves_an_odd_cycle(length):
    model = mx.max_cut_model(nx.cycle_graph(length))
    run = mx.tighten(model)
    assert [step.bound for step in run.steps] == pytest.approx([length, length - 1])
    assert len(run.steps[0].violated.cycle) == length
    found = certified(model, mx.block_entropy(model, run.blocks))
    assert run.certificate.optimal and found.optimal and found.value == length - 1


@pytest.mark.parametrize("settings", [{"field": 0}, {"field": 0, "signs": True}, {"field": 0.3}])
@pytest.mark.parametrize("seed", range(2))
def test_tightening_proves_a_planar_spin_glass(seed, settings):
    model = spin_glass(nx.grid_2d_graph(10, 10), seed, **settings)
    run, best = mx.tighten(model), mx.exact_map(model).value
    assert run.steps[0].bound > best + 10
    assert run.status is mx.Status.CONVERGED
    assert run.certificate.upper_bound == pytest.approx(best, abs=1e-8)
    assert certified(model, mx.block_entropy(model, run.blocks)).optimal


def test_a_gap_that_no_cycle_explains_takes_a_larger_block():
    run = mx.tighten(mx.max_cut_model(nx.complete_graph(5)))
    assert run.steps[-2].bound == pytest.approx(20 / 3) and run.steps[-1].added == (
        (0, 1, 2, 3, 4),
    )
    assert run.certificate.optimal and run.certificate.value == 6


def test_a_gap_that_stays_is_reported():
    run = mx.tighten(mx.max_cut_model(nx.complete_graph(12)))
    assert run.status is mx.Status.STALLED and not run.certificate.optimal
    assert (run.certificate.value, run.certificate.upper_bound) == (36, pytest.approx(44))
