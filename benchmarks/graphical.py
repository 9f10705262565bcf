"""Paths against CVXPY and pyGMs."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import cvxpy as cp
import networkx as nx
import numpy as np
import pygms
from pygms.wmb import JTree

import maxent_core as mx
from maxent_core.arrays import Floats

from .harness import Row, timed
from .models import edge_tables, log_tables, spin_glass

ALPHAS = np.geomspace(10, 1e-3, 50)


def rows() -> Iterator[Row]:
    """Our times include building the entropy. The peers get their models built for free."""
    for name, graph, reach in [
        ("triangle", nx.complete_graph(3), 20),
        ("8 nodes", nx.gnm_random_graph(8, 14, seed=31), 20),
        ("16 nodes", nx.gnm_random_graph(16, 32, seed=32), 20),
        ("10×10 grid", nx.grid_2d_graph(10, 10), 50),
        ("30×30 grid", nx.grid_2d_graph(30, 30), 50),
    ]:
        yield from _edgewise_rows(name, spin_glass(graph, seed=33), reach)
    yield _exact_row(spin_glass(nx.grid_2d_graph(10, 10), seed=34))


def _edgewise_rows(name: str, model: mx.Model, reach: float) -> Iterator[Row]:
    n, (matrix, offset) = len(model.variables), edge_tables(model)
    eta, alpha = cp.Variable(len(model.features)), cp.Parameter(nonneg=True)
    entropy = cp.sum(cp.entr(cp.hstack([eta[:n], 1 - eta[:n], matrix @ eta + offset])))
    problem = cp.Problem(cp.Maximize(model.theta @ eta + alpha * entropy))

    def solve(temperature: float) -> Floats:
        alpha.value = temperature
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            problem.solve(solver=cp.CLARABEL)
        return eta.value

    solve(1.0)  # Compiled once, outside the timing.
    peer_time, theirs = timed(lambda: np.array([solve(temperature) for temperature in ALPHAS]))
    for label, method, steps in [
        ("regularized", mx.regularized_path, ALPHAS),
        ("proximal", mx.proximal_path, mx.equivalent_betas(ALPHAS)),
    ]:
        our_time, path = timed(partial(_trace, method, model, mx.edgewise_entropy, steps), 0.5)
        distance = abs(path.moments - theirs).max()
        assert path.converged and distance < 5e-3, distance
        job = f"Edge-wise path, {label}, {name}"
        agreement = f"moments within {distance:.0e}"
        yield Row(job, "CVXPY with Clarabel", our_time, peer_time, agreement, reach)


def _trace(method: Callable, model: mx.Model, entropy: Callable, steps: Floats) -> mx.EntropyPath:
    return method(model, entropy(model), steps)


def _exact_row(model: mx.Model) -> Row:
    variables = [pygms.Var(v, 2) for v in model.variables]
    scopes = [pygms.VarSet([variables[v] for v in feature]) for feature in model.features]
    tables = [table for _, table in log_tables(model)]

    def graph(alpha: float) -> pygms.GraphModel:
        factors = [pygms.Factor(s, t / alpha) for s, t in zip(scopes, tables, strict=True)]
        return pygms.GraphModel(factors, isLog=True)

    order, _ = pygms.eliminationOrder(graph(1.0), "minfill")
    graphs = [graph(alpha) for alpha in ALPHAS]

    def moments(graph: pygms.GraphModel) -> list[float]:
        beliefs = JTree(graph, order).beliefs(scopes)
        return [beliefs[scope].table.flat[-1] for scope in scopes]

    peer_time, theirs = timed(lambda: np.array([moments(graph) for graph in graphs]))
    our_time, path = timed(partial(_trace, mx.regularized_path, model, mx.exact_entropy, ALPHAS))
    distance = abs(path.moments - theirs).max()
    assert distance < 1e-8, distance
    agreement = f"moments within {distance:.0e}"
    return Row("Exact path, 10×10 grid", "pyGMs junction tree", our_time, peer_time, agreement, 10)
