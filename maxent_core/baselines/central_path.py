"""The log-barrier's central path, followed by primal-dual Newton steps."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import splu

from ..arrays import Booleans, Floats, Integers
from ..checks import as_count, as_number
from ..errors import InputError
from ..graphical.inference.constraints import Impossible
from ..graphical.model import Model, typical_weight
from ..progress import report
from ..status import Status
from .driver import MAX_STEPS, as_alphas
from .graph import FactorGraph
from .trace import Trace, first_failure
from .work import newton_price

# Much quicker, and accurate enough until the system's entries spread far apart.
_UNPIVOTED = {
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0,
    "options": {"SymmetricMode": True},
}


def central_path(
    model: Model, alphas: ArrayLike | None = None, *, max_steps: int = 50, tol: float = 1e-8
) -> Trace:
    """Maximize θ·η + α Σ ln p over the edge-wise polytope, for each weight α of the barrier.

    The sum is over the probabilities p in the tables of the variables, the hyperedges and the
    hyperedges' overlaps, but for those that must be 0. This is the path of an interior-point
    method. It ends at the analytic centre of the optimal face, where an entropy path ends at the
    face's point of most entropy. `converged` means that every point is on the path.

    Parameters
    ----------
    model : Model
    alphas : array_like, optional
        By default 22 of them, from 10 down to 1e-6 times a typical weight.
    max_steps : int
        The most Newton steps for one α.
    tol : float
        How far the tables may disagree, and each p times its slack may be from α, relatively.

    Returns
    -------
    Trace

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> trace = mx.central_path(triangle, [1, 0.1, 0.001])
    >>> trace.values.round(3), trace.bounds.round(3)
    (array([1.685, 2.516, 2.994]), array([3., 3., 3.]))
    """
    graph, unit = FactorGraph(model, overlaps=True), typical_weight(model)
    alphas, _ = as_alphas(unit * np.geomspace(10, 1e-6, 22) if alphas is None else alphas, graph)
    max_steps = as_count(max_steps, "The number of steps", MAX_STEPS, low=1)
    tol = as_number(tol, "The tolerance", 0, 10)
    program = _Program(graph)
    scores, owners = program.scores, program.owners
    p = 1 / np.bincount(owners)[owners]
    point = _Point(p, 1 / p, np.zeros(len(program.totals)))
    point, hidden, _ = program.centre(point, 0 * scores, 1.0, 50, tol)
    tables, objectives, bounds, statuses = [point.p], [], [], []
    work: list[int] = []
    # At this weight the scores hardly count, so the analytic centre is nearly on the path.
    scale = max(abs(scores).max(), alphas[0])
    for alpha in alphas:
        report("Following the central path", len(work) / len(alphas))
        # The program is solved in units of its own, which follow α until the scores take over.
        ratio = scale / (scale := max(alpha, unit))
        point = _Point(point.p, ratio * point.slack, ratio * point.y)
        point, steps, status = program.centre(point, scores / scale, alpha / scale, max_steps, tol)
        tables.append(point.p)
        objectives.append(alpha * np.log(point.p).sum())
        bounds.append(program.bound(scale * point.y))
        work.append(steps + (0 if work else hidden))
        statuses.append(status)
    entries = np.zeros((len(graph.scores), len(tables)))
    entries[program.used] = np.transpose(tables)
    moments, ends = graph.moments(entries), tuple(statuses)
    values = moments[1:] @ model.theta + model.constant
    sweep, solve = newton_price(model, graph.nodes + graph.hyperedges)
    rest = np.array(bounds), sweep + (sweep + solve) * np.array(work), ends, first_failure(ends)
    return Trace("central path", model, alphas, moments, values + objectives, *rest)


class _Point(NamedTuple):
    p: Floats  # The probabilities.
    slack: Floats  # How far each entry is from its table's price.
    y: Floats  # The multipliers: the messages, and then the nodes' prices.


class _Program:
    """Maximize scores·p over p ≥ 0 with matrix·p = totals: tables agree, and nodes sum to 1."""

    def __init__(self, graph: FactorGraph) -> None:
        self.graph, owners, tables = graph, np.zeros(graph.scores.shape), 0
        for stack in graph.tables(owners):
            stack[..., 0] = np.arange(tables, tables := tables + stack.shape[1])
        sums = sparse.hstack([sparse.eye_array(len(graph.nodes))] * graph.width, format="csr")
        sums.resize(len(graph.nodes), len(owners))
        matrix = sparse.vstack([graph.disagreement, sums], format="csc")
        self.totals = np.append(np.zeros(len(graph.receivers)), np.ones(len(graph.nodes)))
        self.used: Integers = np.flatnonzero(graph.possible)
        if any(len(scope) > 1 for scope in graph.model.allowed):
            self.used = self.used[_can_be_positive(matrix[:, self.used], self.totals)]
        self.matrix, self.scores = matrix[:, self.used], graph.scores[self.used, 0]
        self.transpose, self.owners = self.matrix.T, owners[self.used, 0].astype(np.intp)
        # Some equations repeat others, so the system gets a slight ridge.
        ridge = 1e-11 * sparse.eye_array(len(self.totals))
        blocks = [[sparse.eye_array(len(self.used)), self.transpose], [self.matrix, -ridge]]
        self.system = sparse.block_array(blocks, format="csc")
        self.system.sort_indices()

    def centre(
        self, point: _Point, scores: Floats, alpha: float, max_steps: int, tol: float
    ) -> tuple[_Point, int, Status]:
        """Newton's method on: matrix·p = totals, slack = matrixᵀy − scores, and p·slack = α."""
        (p, slack, y), size = point, len(scores)
        for steps in range(max_steps + 1):
            primal = self.totals - self.matrix @ p
            dual = scores + slack - self.transpose @ y
            off_centre = alpha - p * slack
            rounding = 1e-16 * (abs(scores) + abs(y).max())  # No step can remove this much.
            excess = np.maximum(abs(dual) - 4 * rounding, 0)
            errors = primal, off_centre / alpha, p * excess / max(alpha, 1e-6)
            if max(abs(error).max() for error in errors) <= tol:
                # The rounding must be small beside α too, or ties are lost in it.
                blurred = (p * rounding).max() > 1e-6 * alpha
                return _Point(p, slack, y), steps, Status.STALLED if blurred else Status.CONVERGED
            if steps == max_steps:
                break
            self.system.data[self.system.indptr[:size]] = slack / p  # The diagonal comes first.
            try:
                factor = splu(self.system, **(_UNPIVOTED if alpha > 1e-4 else {}))
            except RuntimeError:  # Rounding made it singular.
                return _Point(p, slack, y), steps, Status.STALLED
            dp, dy = np.split(factor.solve(np.append(dual + off_centre / p, primal)), [size])
            ds = (off_centre - slack * dp) / p
            # Stop short of where a probability or a slack would reach 0.
            length = 1 / max(1.0, -min((dp / p).min(), (ds / slack).min()) / 0.99)
            p, slack, y = p + length * dp, slack + length * ds, y + length * dy
        return _Point(p, slack, y), max_steps, Status.OUT_OF_STEPS

    def bound(self, y: Floats) -> float:
        """As for MPLP: the sum of each table's best score, with the multipliers as messages."""
        messages = y * (self.totals == 0)
        best = np.full(self.owners.max() + 1, -np.inf)
        np.maximum.at(best, self.owners, self.scores - self.transpose @ messages)
        return self.graph.bound(best, messages)


def _can_be_positive(matrix: sparse.csc_array, totals: Floats) -> Booleans:
    """Zeros can force other entries to 0, where no barrier is finite. One LP finds them all.

    It scales the polytope up by any factor, and lifts as many entries as it can to 1.
    """
    size = matrix.shape[1]
    equations = sparse.hstack([matrix, matrix, -totals[:, None]])
    cost = np.append(-np.ones(size), np.zeros(size + 1))
    limits = np.column_stack([0 * cost, np.where(cost < 0, 1, np.inf)])
    result = linprog(cost, A_eq=equations, b_eq=0 * totals, bounds=limits)
    if result.status or result.fun > -0.5:
        raise InputError("HiGHS could not solve this model.") if result.status else Impossible
    return result.x[:size] > 0.5
