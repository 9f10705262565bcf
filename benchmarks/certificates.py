"""Bounds and best assignments against pgmpy, HiGHS and toulbar2."""

from collections.abc import Callable, Iterator
from functools import partial

import networkx as nx
import numpy as np
import pytoulbar2
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.inference import Mplp
from pgmpy.models import DiscreteMarkovNetwork
from scipy.optimize import milp

import maxent_core as mx

from .harness import Row, timed
from .models import edge_tables, log_tables, spin_glass


def rows() -> Iterator[Row]:
    for name, field in ("strong fields", 2.0), ("weak fields", 0.3):
        yield from _map_rows(name, spin_glass(nx.grid_2d_graph(10, 10), seed=35, field=field))


def _map_rows(name: str, model: mx.Model) -> Iterator[Row]:
    def bounded() -> mx.Certificate:
        return mx.certify(model, mx.regularized_path(model, mx.edgewise_entropy(model), [1.0]))

    our_time, found = timed(bounded, 0.5)
    peer_time, (bound, value) = timed(_mplp(model))
    assert found.upper_bound <= bound + 1e-6 and found.value >= value - 1e-6
    gaps = f"gap {found.gap:.2g} against {max(bound - value, 0):.2g}"
    job = f"Bound and assignment, 10×10 grid, {name}"
    yield Row(job, "pgmpy's MPLP", our_time, peer_time, gaps, 30)

    matrix, offset = edge_tables(model)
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
