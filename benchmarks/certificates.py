"""Bounds and best assignments against pgmpy, HiGHS and toulbar2."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial

import highspy
import networkx as nx
import numpy as np
import pytoulbar2
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.inference import Mplp
from pgmpy.models import DiscreteMarkovNetwork
from scipy.optimize import milp

import maxent_core as mx
from maxent_core.arrays import Integers

from .harness import Row, timed
from .models import edge_tables, log_tables, spin_glass


def rows() -> Iterator[Row]:
    """The peers get their programs built for free. Ours start from a model with nothing cached."""
    for name, field in ("strong fields", 2.0), ("middling fields", 1.0), ("weak fields", 0.3):
        for side, reach in (10, None), (100, 1):
            model = spin_glass(nx.grid_2d_graph(side, side), seed=35, field=field)
            yield _bound_row(f"{side}×{side} grid, {name}", model, reach)
    for name, field in ("strong fields", 2.0), ("weak fields", 0.3):
        yield from _map_rows(name, spin_glass(nx.grid_2d_graph(10, 10), seed=35, field=field))


def _bound_row(name: str, model: mx.Model, reach: float | None) -> Row:
    our_time, found = timed(lambda: mx.certify(copy(model)))
    runs = {
        method: timed(_highs(model, solver, presolve), 0.6)
        for presolve, suffix in [("off", ""), ("on", " with presolve")]
        for solver, method in [("simplex", f"simplex{suffix}"), ("ipm", f"interior point{suffix}")]
    }
    method = min(runs, key=lambda method: runs[method][0])
    peer_time, (bound, states) = runs[method]
    assert abs(found.upper_bound - bound) < 1e-6 and found.value >= model.score_of(states) - 1e-9
    gaps = f"same bound; gap {found.gap:,.0f} against {bound - model.score_of(states):,.0f}"
    return Row(
        f"Bound and assignment, {name}", f"HiGHS, {method}", our_time, peer_time, gaps, reach
    )


def _highs(model: mx.Model, solver: str, presolve: str) -> Callable[[], tuple[float, Integers]]:
    """The edge-wise LP with only the rows that can bind, and its solution rounded."""
    (matrix, offset), n = edge_tables(model), len(model.variables)
    attracts = model.theta[n:] > 0
    binding = np.concatenate([np.zeros_like(attracts), attracts, attracts, ~attracts])
    matrix, size = matrix[binding], model.size

    def solve() -> tuple[float, Integers]:
        program = highspy.Highs()
        for option in ("output_flag", False), ("solver", solver), ("presolve", presolve):
            program.setOptionValue(*option)
        program.addVars(size, np.zeros(size), np.ones(size))
        program.changeColsCost(size, np.arange(size), -model.theta)
        limits = -offset[binding], np.full(binding.sum(), np.inf)
        program.addRows(
            binding.sum(), *limits, matrix.nnz, matrix.indptr, matrix.indices, matrix.data
        )
        program.run()
        states = np.round(program.getSolution().col_value[:n]).astype(np.intp)
        return model.constant - program.getObjectiveValue(), states

    return solve


def _map_rows(name: str, model: mx.Model) -> Iterator[Row]:
    our_time, found = timed(partial(mx.certify, model), 0.5)
    peer_time, (bound, value) = timed(_mplp(model))
    assert found.upper_bound <= bound + 1e-6 and found.value >= value - 1e-6
    gaps = f"gap {found.gap:.2g} against {max(bound - value, 0):.2g}"
    job = f"Bound and assignment, 10×10 grid, {name}"
    yield Row(job, "pgmpy's MPLP", our_time, peer_time, gaps, 30)

    matrix, offset = edge_tables(model)
    program = partial(milp, -model.theta, bounds=(0, 1), constraints=(matrix, -offset, np.inf))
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
    network.add_factors(*(DiscreteFactor(f, t.shape, t) for f, t in log_tables(model)))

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
    for feature, table in log_tables(model):
        network.AddFunction(list(feature), (-table).ravel().tolist())
    return model.score(dict(enumerate(network.Solve()[0])))
