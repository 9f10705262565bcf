"""Binary models, and the forms in which the peers take them."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
from scipy import sparse

import maxent_core as mx
from maxent_core.arrays import Floats


def spin_glass(graph: nx.Graph, seed: int, field: float = 1.0) -> mx.Model:
    rng = np.random.default_rng(seed)
    graph = nx.convert_node_labels_to_integers(graph)
    nx.set_edge_attributes(graph, {edge: rng.normal() for edge in graph.edges}, "weight")
    nx.set_node_attributes(graph, {node: field * rng.normal() for node in graph}, "field")
    model = mx.ising_model(graph)
    return mx.Model(dict(zip(model.features, model.theta, strict=True)))


def edge_tables(model: mx.Model) -> tuple[sparse.csr_array, Floats]:
    """A and b such that Aη + b lists the four probabilities of every edge."""
    n = len(model.variables)
    pick = sparse.eye_array(len(model.features), format="csr")
    u, v = (pick[ends] for ends in np.array(model.features[n:]).T)
    both = pick[n:]
    matrix = sparse.vstack([both, u - both, v - both, both - u - v], format="csr")
    return matrix, np.repeat([0.0, 0.0, 0.0, 1.0], both.shape[0])


def log_tables(model: mx.Model) -> Iterator[tuple[tuple[int, ...], Floats]]:
    for feature, weight in zip(model.features, model.theta, strict=True):
        table = np.zeros((2,) * len(feature))
        table.flat[-1] = weight
        yield feature, table
