"""Exact marginals at many temperatures against pyAgrum's junction tree."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import pyagrum

import maxent_core as mx
from maxent_core.arrays import Floats

from .harness import Row, timed

ALPHAS = np.geomspace(10, 0.1, 50)  # pyAgrum multiplies probabilities, which underflow if colder.


def rows() -> Iterator[Row]:
    """Our times include building the junction tree. pyAgrum's networks and trees are free."""
    for name, graph, states in [
        ("8 nodes", nx.gnm_random_graph(8, 14, seed=31), 2),
        ("10×10 grid", nx.grid_2d_graph(10, 10), 2),
        ("13×13 grid", nx.grid_2d_graph(13, 13), 2),
        ("chain of 200, 10 states", nx.path_graph(200), 10),
        ("6×6 grid, 3 states", nx.grid_2d_graph(6, 6), 3),
        ("6×6 grid, 5 states", nx.grid_2d_graph(6, 6), 5),
        ("3×10 grid, 16 states", nx.grid_2d_graph(3, 10), 16),
    ]:
        graph, rng = nx.convert_node_labels_to_integers(graph), np.random.default_rng(51)
        scopes = [*((node,) for node in graph), *graph.edges]
        yield _row(name, {scope: rng.normal(size=(states,) * len(scope)) for scope in scopes})


def _row(name: str, tables: dict[tuple[int, ...], Floats]) -> Row:
    model = mx.Model.from_factors(tables)
    best = mx.exact_map(model).assignment

    def network(alpha: float) -> pyagrum.MarkovRandomField:
        """The best assignment weighs 1, which keeps the products in range."""
        field = pyagrum.MarkovRandomField()
        for variable, states in model.states.items():
            field.add(str(variable), states)
        for scope, table in tables.items():
            factor = field.addFactor(list(map(str, scope)))
            weights = np.exp((table - table[tuple(best[v] for v in scope)]) / alpha)
            factor[:] = weights.transpose([scope.index(int(v)) for v in factor.names[::-1]]).copy()
        return field

    def engine(field: pyagrum.MarkovRandomField) -> pyagrum.ShaferShenoyMRFInference:
        made = pyagrum.ShaferShenoyMRFInference(field)
        made.setNumberOfThreads(1)
        return made

    def marginals(field: pyagrum.MarkovRandomField) -> list[Floats]:
        (solver := engine(field)).makeInference()
        return [solver.posterior(variable).toarray() for variable in model.variables]

    def ours() -> Floats:
        return model.marginals(mx.regularized_path(model, mx.exact_entropy(model), ALPHAS).moments)

    fields = [network(alpha) for alpha in ALPHAS]
    whole, theirs = timed(lambda: np.array([marginals(field) for field in fields]))
    trees, _ = timed(lambda: [engine(field).junctionTree().size() for field in fields], 0.3)
    our_time, found = timed(ours)
    distance = abs(found - theirs).max()
    assert distance < 1e-10, distance
    agreement = f"marginals within {distance:.0e}"
    return Row(f"Exact marginals, {name}", "pyAgrum", our_time, whole - trees, agreement, 2)
