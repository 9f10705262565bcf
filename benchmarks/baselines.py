"""Propagation against pyAgrum and pyGMs, MPLP against pgmpy, the central path against CVXPY."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import cvxpy as cp
import networkx as nx
import numpy as np
import pyagrum
import pygms
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.inference import Mplp
from pgmpy.models import DiscreteMarkovNetwork
from pygms.messagepass import LBP

import maxent_core as mx
from maxent_core.arrays import Floats

from .harness import Row, timed

ACCURACY = 1e-6  # Of every marginal, against propagation's fixed point.
Tables = dict[tuple[int, ...], Floats]


def rows() -> Iterator[Row]:
    """Our times include building the factor graph and recording every step."""
    for name, graph, states in [
        ("8 nodes", nx.gnm_random_graph(8, 14, seed=31), 2),
        ("10×10 grid", nx.grid_2d_graph(10, 10), 2),
        ("10×10 grid, 5 states", nx.grid_2d_graph(10, 10), 5),
        ("30×30 grid", nx.grid_2d_graph(30, 30), 2),
    ]:
        tables = _random_tables(graph, states)
        yield _propagation_row(name, tables)
        if len(graph) <= 100:
            yield _mplp_row(name, tables)
            yield _central_row(name, tables)


def _random_tables(graph: nx.Graph, states: int) -> Tables:
    rng, graph = np.random.default_rng(41), nx.convert_node_labels_to_integers(graph)
    scopes = [*((v,) for v in graph), *(tuple(sorted(edge)) for edge in graph.edges)]
    return {scope: rng.normal(size=(states,) * len(scope)) for scope in scopes}


def _propagation_row(name: str, tables: Tables) -> Row:
    """Each is given the loosest setting that reaches the accuracy. The faster peer is shown."""
    model = mx.Model.from_factors(tables)

    def ours(effort: int) -> Floats:
        return model.marginals(mx.belief_propagation(model, tol=2.0**-effort).moments[-1])

    def least_time(solve: Callable[[int], Floats]) -> float:
        effort = next(e for e in count(8) if e > 60 or abs(solve(e) - fixed).max() <= ACCURACY)
        assert effort <= 60, solve
        return timed(partial(solve, effort), 0.5)[0]

    fixed = ours(40)
    peers = {"pyAgrum": _pyagrum(model, tables), "pyGMs": _pygms(model, tables)}
    # If eight sweeps of pyGMs already take longer, it is out of the race.
    times = {"pyAgrum": least_time(peers["pyAgrum"])}
    if timed(partial(peers["pyGMs"], 8), 0.2)[0] < times["pyAgrum"]:
        times["pyGMs"] = least_time(peers["pyGMs"])
    peer, agreement = min(times, key=times.__getitem__), f"marginals within {ACCURACY:.0e}"
    return Row(f"Propagation, {name}", peer, least_time(ours), times[peer], agreement, 2)


def _pyagrum(model: mx.Model, tables: Tables) -> Callable[[int], Floats]:
    """It propagates only in Bayesian networks, so each edge becomes an observed child."""
    network, edges = pyagrum.BayesNet(), {}
    for variable, states in model.states.items():
        weights = np.exp(tables[(variable,)])
        network.cpt(network.add(f"x{variable}", states))[:] = weights / weights.sum()
    for scope, table in tables.items():
        if len(scope) == 2:
            edges[child := network.add(f"e{len(edges)}", 2)] = 1
            for variable in reversed(scope):
                network.addArc(variable, child)
            chances = np.exp(table - table.max())
            network.cpt(child)[:] = np.stack([1 - chances, chances], axis=-1)

    def solve(effort: int) -> Floats:
        engine = pyagrum.LoopyBeliefPropagation(network)
        engine.setEvidence(edges)
        engine.setEpsilon(1e-300)
        engine.setMinEpsilonRate(1e-300)
        engine.setMaxTime(600)
        engine.setMaxIter(effort - 7)
        engine.makeInference()
        return np.array([engine.posterior(variable).toarray() for variable in model.variables])

    return solve


def _pygms(model: mx.Model, tables: Tables) -> Callable[[int], Floats]:
    variables = [pygms.Var(variable, states) for variable, states in model.states.items()]
    factors = [pygms.Factor([variables[v] for v in s], np.exp(t)) for s, t in tables.items()]
    graph = pygms.GraphModel(factors)
    return lambda effort: np.array([belief.table for belief in LBP(graph, effort)[1]])


def _mplp_row(name: str, tables: Tables) -> Row:
    """pgmpy stops by its own rule. We take as many sweeps as give a bound at least as low."""
    model = mx.Model.from_factors(tables)
    network = DiscreteMarkovNetwork([scope for scope in tables if len(scope) == 2])
    network.add_factors(*(DiscreteFactor(s, t.shape, t) for s, t in tables.items()))

    def solve() -> float:
        solver = Mplp(network)
        solver.map_query(tighten_triplet=False)
        return min(solver.dual_lp, sum(f.values.max() for f in solver.objective.values()))

    peer_time, bound = timed(solve)
    steps = 1 + int(np.flatnonzero(mx.mplp(model).bounds <= bound + 1e-9)[0])
    our_time, trace = timed(partial(mx.mplp, model, max_steps=steps), 0.5)
    agreement = f"bound {trace.bounds[-1]:.4f} against {bound:.4f}"
    return Row(f"MPLP, {name}", "pgmpy's MPLP", our_time, peer_time, agreement, 2)


def _central_row(name: str, tables: Tables) -> Row:
    model, alphas = mx.Model.from_factors(tables), np.geomspace(10, 1e-3, 13)
    n, edges = len(model.variables), np.array([scope for scope in tables if len(scope) == 2])
    k, alpha = model.states[0], cp.Parameter(nonneg=True)
    nodes, pairs = cp.Variable((n, k)), cp.Variable((len(edges), k * k))
    score = cp.sum(cp.multiply(np.array([tables[(v,)] for v in range(n)]), nodes))
    score += cp.sum(cp.multiply(np.array([tables[u, v].ravel() for u, v in edges]), pairs))
    problem = cp.Problem(
        cp.Maximize(score + alpha * (cp.sum(cp.log(nodes)) + cp.sum(cp.log(pairs)))),
        [
            cp.sum(nodes, axis=1) == 1,
            pairs @ np.repeat(np.eye(k), k, axis=0) == nodes[edges[:, 0]],
            pairs @ np.tile(np.eye(k), (k, 1)) == nodes[edges[:, 1]],
        ],
    )

    def solve(weight: float) -> Floats:
        alpha.value = weight
        with warnings.catch_warnings(action="ignore"):
            problem.solve(solver=cp.CLARABEL)
        return nodes.value

    solve(1.0)  # Compiled once, outside the timing.
    peer_time, theirs = timed(lambda: np.array([solve(weight) for weight in alphas]))
    our_time, trace = timed(partial(mx.central_path, model, alphas), 0.5)
    distance = abs(model.marginals(trace.moments) - theirs).max()
    assert trace.converged and distance < 1e-3, distance
    agreement = f"marginals within {distance:.0e}"
    return Row(f"Central path, {name}", "CVXPY with Clarabel", our_time, peer_time, agreement)
