"""Paths and certificates against CVXPY, pyGMs, pgmpy, HiGHS and toulbar2."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import cvxpy as cp
import networkx as nx
import numpy as np
import pygms
import pytoulbar2
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.inference import Mplp
from pgmpy.models import DiscreteMarkovNetwork
from pygms.wmb import JTree
from scipy import sparse
from scipy.optimize import milp

import maxent_core as mx
from maxent_core.arrays import Floats

from .harness import Row, timed

ALPHAS = np.geomspace(10, 1e-3, 50)


def rows() -> Iterator[Row]:
    """Our times include building the entropy. The peers get their models built for free."""
    for name, graph, reach in [
        ("triangle", nx.complete_graph(3), 10),
        ("8 nodes", nx.gnm_random_graph(8, 14, seed=31), 10),
        ("16 nodes", nx.gnm_random_graph(16, 32, seed=32), 10),
        ("10×10 grid", nx.grid_2d_graph(10, 10), 25),
        ("30×30 grid", nx.grid_2d_graph(30, 30), 25),
    ]:
        yield from _edgewise_rows(name, _spin_glass(graph, seed=33), reach)
    yield _exact_row(_spin_glass(nx.grid_2d_graph(10, 10), seed=34))
    for name, field in ("strong fields", 2.0), ("weak fields", 0.3):
        yield from _map_rows(name, _spin_glass(nx.grid_2d_graph(10, 10), seed=35, field=field))


def _spin_glass(graph: nx.Graph, seed: int, field: float = 1.0) -> mx.Model:
    rng = np.random.default_rng(seed)
    graph = nx.convert_node_labels_to_integers(graph)
    nx.set_edge_attributes(graph, {edge: rng.normal() for edge in graph.edges}, "weight")
    nx.set_node_attributes(graph, {node: field * rng.normal() for node in graph}, "field")
    model = mx.ising_model(graph)
    return mx.Model(dict(zip(model.features, model.theta, strict=True)))


def _edge_tables(model: mx.Model) -> tuple[sparse.csr_array, Floats]:
    """A and b such that Aη + b lists the four probabilities of every edge."""
    n = len(model.variables)
    pick = sparse.eye_array(len(model.features), format="csr")
    u, v = (pick[ends] for ends in np.array(model.features[n:]).T)
    both = pick[n:]
    matrix = sparse.vstack([both, u - both, v - both, both - u - v], format="csr")
    return matrix, np.repeat([0.0, 0.0, 0.0, 1.0], both.shape[0])


def _log_tables(model: mx.Model) -> Iterator[tuple[tuple[int, ...], Floats]]:
    for feature, weight in zip(model.features, model.theta, strict=True):
        table = np.zeros((2,) * len(feature))
        table.flat[-1] = weight
        yield feature, table


def _edgewise_rows(name: str, model: mx.Model, reach: float) -> Iterator[Row]:
    n, (matrix, offset) = len(model.variables), _edge_tables(model)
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
    tables = [table for _, table in _log_tables(model)]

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


def _map_rows(name: str, model: mx.Model) -> Iterator[Row]:
    def bounded() -> mx.Certificate:
        return mx.certify(model, _trace(mx.regularized_path, model, mx.edgewise_entropy, [1.0]))

    our_time, found = timed(bounded, 0.5)
    peer_time, (bound, value) = timed(_mplp(model))
    assert found.upper_bound <= bound + 1e-6 and found.value >= value - 1e-6
    gaps = f"gap {found.gap:.2g} against {max(bound - value, 0):.2g}"
    job = f"Bound and assignment, 10×10 grid, {name}"
    yield Row(job, "pgmpy's MPLP", our_time, peer_time, gaps, 30)

    matrix, offset = _edge_tables(model)
    program = partial(milp, -model.theta, bounds=(0, 1), constraints=(matrix, -offset, np.inf))
    peer_time, relaxed = timed(program, 0.5)
    assert abs(found.upper_bound + relaxed.fun) < 1e-6
    yield Row(job, "HiGHS, the LP alone", our_time, peer_time, "same bound")

    our_time, best = timed(partial(mx.exact_map, model), 0.5)
    nodes = np.arange(len(model.features)) < len(model.variables)
    for peer, solve in [
        ("HiGHS, integer", lambda: -program(integrality=nodes, options={"mip_rel_gap": 0}).fun),
        ("toulbar2", partial(_toulbar2, model)),
    ]:
        peer_time, value = timed(solve, 0.5)
        assert abs(best.value - value) < 1e-4, (best.value, value)
        yield Row(f"Exact MAP, 10×10 grid, {name}", peer, our_time, peer_time, "same value")


def _mplp(model: mx.Model) -> Callable[[], tuple[float, float]]:
    network = DiscreteMarkovNetwork([f for f in model.features if len(f) == 2])
    network.add_factors(*(DiscreteFactor(f, t.shape, t) for f, t in _log_tables(model)))

    def solve() -> tuple[float, float]:
        solver = Mplp(network)
        assignment = solver.map_query(tighten_triplet=False)  # A grid has no triangles.
        return solver.dual_lp, model.score(assignment)

    return solve


def _toulbar2(model: mx.Model) -> float:
    """Its network is spent by one solve, so building it is part of the time."""
    network = pytoulbar2.CFN(resolution=7, vac=1)
    for variable in model.variables:
        network.AddVariable(f"x{variable}", range(2))
    for feature, table in _log_tables(model):
        network.AddFunction(list(feature), (-table).ravel().tolist())
    return model.score(dict(enumerate(network.Solve()[0])))
