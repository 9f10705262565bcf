import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from maxent_core.graphical.map import certificate, cycles

GRAPHS = [nx.wheel_graph(30), nx.complete_bipartite_graph(2, 30), nx.gnm_random_graph(40, 120, 0)]
GRAPHS += [nx.complete_bipartite_graph(30, 2)]  # Its hubs are no edge's first end.


@pytest.mark.parametrize("states", [2, 3])
@pytest.mark.parametrize("graph", GRAPHS)
def test_leaving_nodes_out_of_a_large_search_loses_no_worst_cycle(monkeypatch, graph, states):
    rng = np.random.default_rng(states)
    model = mx.Model.from_factors({e: rng.normal(size=(states, states)) for e in graph.edges})
    points = mx.regularized_path(model, mx.edgewise_entropy(model), [0.2, 0.05, 0.01]).moments

    def violations():
        found = (mx.most_violated_cycle(model, point) for point in points)
        return [cycle.violation if cycle else 0 for cycle in found]

    thorough = violations()
    monkeypatch.setattr(cycles, "_QUICK_SEARCH", 0)
    monkeypatch.setattr(cycles, "_SEARCH_ENTRIES", 300)
    assert violations() == pytest.approx(thorough, abs=1e-8) and max(thorough) > 1e-4


def test_hard_cooling_gives_way_to_the_linear_program(monkeypatch):
    rng = np.random.default_rng(5)
    model = mx.Model({tuple(rng.choice(14, 5, False).tolist()): rng.normal() for _ in range(30)})
    path = mx.regularized_path(model, entropy := mx.edgewise_entropy(model), [1])
    steps, cooling = [], certificate._cooling
    monkeypatch.setattr(certificate, "_HARD_SOLVE", 0)
    monkeypatch.setattr(
        certificate, "_cooling", lambda *a: (steps.append(s) or s for s in cooling(*a))
    )
    found = mx.certify(model, path)
    assert len(steps) == 2 and found.upper_bound == pytest.approx(entropy.lp_value(), abs=1e-9)
    assert found.value == pytest.approx(mx.exact_map(model).value)
