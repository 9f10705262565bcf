from itertools import product
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import maxent_core as mx

MATRIX = np.random.default_rng(0).normal(size=(4, 4)) * [1, 1, 1, 0]
MATRIX[3] = 0  # An isolated variable.
UPPER = np.triu(MATRIX, 1)
BITS = np.array(list(product((0, 1), repeat=4)))


def scores(model):
    return [model.score(dict(enumerate(x))) for x in BITS]


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sparse.csr_array, sparse.coo_matrix])
@pytest.mark.parametrize("couplings", [UPPER, UPPER.T, UPPER + UPPER.T])
def test_a_coupling_matrix_counts_each_pair_once(form, couplings):
    fields = [0.5, -1, 0, 2]
    expected = [s @ UPPER @ s + s @ fields for s in 2 * BITS - 1]
    assert scores(mx.ising_model(form(couplings), field=fields)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "form",
    [np.array, sparse.csr_array, lambda q: {pair: q[pair] for pair in np.ndindex(q.shape)}],
)
def test_a_qubo_is_minimized(form):
    energies = np.array([x @ MATRIX @ x for x in BITS])
    assert scores(mx.qubo_model(form(MATRIX))) == pytest.approx(-energies)
    assert scores(mx.qubo_model(form(MATRIX), maximize=True)) == pytest.approx(energies)


def test_potts_scores():
    graph = nx.MultiGraph([("b", "a", {"weight": 2}), ("a", "b"), ("c", "c")])
    graph.add_edge("b", "c", weight=-np.inf)
    graph.add_node("a", field=[0, 0.5, -1])
    model = mx.potts_model(graph)
    for a, b, c in product(range(3), repeat=3):
        expected = 3 * (a == b) + 1 + [0, 0.5, -1][a] if b != c else -np.inf
        assert model.score({"a": a, "b": b, "c": c}) == pytest.approx(expected)


def factor(values, **state_names):
    return SimpleNamespace(variables=list(state_names), values=values, state_names=state_names)


SKY = factor([0.5, 0.3, 0.2], sky=["sun", "rain", "fog"])
GRASS = factor([[0.5, 1.0, 0.1], [0.5, 0.0, 0.9]], grass=["dry", "wet"], sky=["fog", "sun", "rain"])
GARDEN = SimpleNamespace(get_cpds=lambda: [SKY, GRASS])


def test_a_network_keeps_its_names_in_whatever_order_its_factors_list_them():
    model = mx.pgmpy_model(GARDEN, {"grass": "wet"})
    assert model.state_names == {"sky": ["sun", "rain", "fog"], "grass": ["dry", "wet"]}
    path = mx.regularized_path(model, mx.exact_entropy(model), [1])
    assert path.marginal("sky")[0] == pytest.approx(np.array([0, 0.27, 0.1]) / 0.37)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: mx.ising_model([[0, 1], [2, 0]]), "symmetric or triangular"),
        (lambda: mx.ising_model([[1, 1], [1, 0]]), "diagonal"),
        (lambda: mx.ising_model(UPPER, field=[1]), "Expected 4 fields"),
        (lambda: mx.ising_model([(0, 1), (1, 2), (2, 0)]), "square"),
        (lambda: mx.potts_model(nx.path_graph(2), field=[1, 2, 3]), "2 nodes 3 fields"),
        (lambda: mx.qubo_model({(0,): 1}), "by pairs"),
        (lambda: mx.pgmpy_model(GARDEN, {"sky": "snow"}), "no state 'snow'. It has sun, rain"),
        (lambda: mx.pgmpy_model(GARDEN, {"sea": "calm"}), "'sea' is not a variable"),
        (lambda: mx.pgmpy_model(nx.Graph()), "Bayesian network"),
    ],
)
def test_bad_input_names_the_cause(build, message):
    with pytest.raises(mx.InputError, match=message):
        build()
