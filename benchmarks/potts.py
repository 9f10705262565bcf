"""Paths with more than two states against CVXPY."""

import warnings
from collections.abc import Iterator
from functools import partial

import cvxpy as cp
import networkx as nx
import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from .harness import Row, timed

ALPHAS = np.geomspace(10, 1e-3, 50)


def rows() -> Iterator[Row]:
    """Our times include building the entropy. CVXPY compiles its problem for free."""
    for side, states in (10, 3), (15, 4), (12, 5):
        yield from _rows(side, states)


def _rows(side: int, states: int) -> Iterator[Row]:
    rng = np.random.default_rng(41)
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    weights, fields = rng.normal(size=len(graph.edges)), rng.normal(size=(len(graph), states))
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    model = mx.potts_model(graph, states, field=fields)
    peer_time, theirs = _cvxpy(graph, weights, fields)
    for label, method, steps in [
        ("regularized", mx.regularized_path, ALPHAS),
        ("proximal", mx.proximal_path, mx.equivalent_betas(ALPHAS)),
    ]:
        trace = partial(lambda run, steps: run(model, mx.edgewise_entropy(model), steps), method)
        our_time, path = timed(partial(trace, steps))
        distance = abs(model.marginals(path.moments) - theirs).max()
        assert path.converged and distance < 5e-3, distance
        job = f"Edge-wise path, {label}, {side}×{side} Potts grid, {states} states"
        agreement = f"marginals within {distance:.0e}"
        yield Row(job, "CVXPY with Clarabel", our_time, peer_time, agreement, 60)


def _cvxpy(graph: nx.Graph, weights: Floats, fields: Floats) -> tuple[float, Floats]:
    """The time for all temperatures, and the nodes' marginals at each."""
    one, ones = np.eye(states := fields.shape[1]), np.ones((states, 1))
    nodes, edges = cp.Variable(fields.shape), cp.Variable((len(weights), states**2))
    alpha, (u, v) = cp.Parameter(nonneg=True), np.array(graph.edges).T
    score = cp.sum(cp.multiply(fields, nodes)) + weights @ (edges @ one.ravel())
    entropy = cp.sum(cp.entr(nodes)) + cp.sum(cp.entr(edges))
    agreement = [
        cp.sum(nodes, axis=1) == 1,
        edges @ np.kron(one, ones) == nodes[u],
        edges @ np.kron(ones, one)[:, 1:] == nodes[v][:, 1:],  # The first column would repeat.
    ]
    problem = cp.Problem(cp.Maximize(score + alpha * entropy), agreement)

    def solve(temperature: float) -> Floats:
        alpha.value = temperature
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            problem.solve(solver=cp.CLARABEL)
        return nodes.value

    solve(1.0)
    return timed(lambda: np.array([solve(temperature) for temperature in ALPHAS]))
