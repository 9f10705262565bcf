import networkx as nx
import pytest

import maxent_core as mx
from maxent_core.baselines import bounds
from tests.core.graphical.cases import spin_glass


@pytest.mark.parametrize("relaxation", ["blocks", "states"])
def test_a_graph_beyond_one_relaxation_is_bracketed_by_the_next(relaxation, monkeypatch):
    def too_tangled(*_, **__):
        raise mx.InputError("The graph is too tangled.")

    if relaxation == "blocks":
        monkeypatch.setattr(bounds, "_COVERING_WORK", 10)
    else:
        monkeypatch.setattr(bounds, "regularized_path", too_tangled)
    model = spin_glass(nx.complete_graph(6), 0)
    found = mx.log_partition_bounds(model)
    assert found.relaxation == relaxation
    assert found.lower < mx.log_partition(model) < found.upper
