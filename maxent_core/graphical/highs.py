"""A vertex of a `Program` by HiGHS, in whichever way suits it, and within a time."""

import math
import time

import numpy as np
from scipy.optimize import linprog

from ..arrays import Booleans, Floats
from ..errors import InputError
from ..progress import report
from .inference.constraints import Impossible
from .inner.system import System
from .program import BY_PATH, OutOfReach, Program

LP_SECONDS = 60.0
UNSOLVED = "HiGHS could not solve this model."
_TOLERANCE = 1e-10
_WIDE, _VERY_WIDE = 8, 50  # Large tables' states for each row.
_ENTERING = 8  # States of each table in a round.
_OPERATIONS_A_SECOND = 3e6  # Of one factorization, for each second that a wide program takes.
_OUT_OF_TIME, _INFEASIBLE = 1, 2

_Result = tuple[int, Floats, Floats]  # HiGHS's status, the vertex, and each row's multiplier.


def minimize(program: Program, cost: Floats, seconds: float) -> tuple[Floats, Floats]:
    """A vertex of least cost, and the multiplier of each row."""
    scale, rows = 2.0 ** math.frexp(abs(cost).max())[1], len(program.floor)
    # The simplex method is the faster on most programs, but on some by far the slower.
    patience = min(seconds, 1 + program.matrix.nnz / 1e6)
    began = time.process_time()
    status, point, multipliers = _solve(program, cost := cost / scale, "highs-ds", patience)
    if status and (left := seconds - patience):
        # HiGHS goes by the clock, so on a busy machine a short limit is stretched to match.
        share = min(max((time.process_time() - began) / patience, 0.2), 1)
        width, stretched = len(program.owners) / rows, max(left, min(left / share, LP_SECONDS))
        if width > _WIDE and _operations(program, width) > _OPERATIONS_A_SECOND * left:
            # Only the simplex method is left, which ends soon or not for many minutes.
            if (seconds := max(seconds / 5, patience)) > patience:
                status, point, multipliers = _solve(program, cost, "highs-ds", seconds)
        elif width > _VERY_WIDE:
            status, point, multipliers = _by_few_columns(program, cost, stretched)
        else:
            status, point, multipliers = _solve(program, cost, "highs-ipm", stretched)
    check(status, seconds)
    return point + 0.0, scale * multipliers


def check(status: int, seconds: float = LP_SECONDS) -> None:
    """Raise what a status of HiGHS's means, unless it is success."""
    if status == _OUT_OF_TIME:
        limit = f"the limit of {seconds:.3g} seconds"
        raise OutOfReach(f"The linear program was not solved within {limit}. {BY_PATH}")
    if status:
        raise Impossible if status == _INFEASIBLE else InputError(UNSOLVED)


def _solve(
    program: Program, cost: Floats, method: str, seconds: float, used: Booleans | None = None
) -> _Result:
    """With `used`, the other unknowns are held at 0."""
    free, floor = program.free, program.floor
    matrix = program.matrix if used is None else program.matrix[:, used]
    chosen = slice(None) if used is None else used
    rows = -matrix[free], -floor[free], matrix[~free], floor[~free]
    deadline = time.monotonic() + seconds
    for tolerance in _TOLERANCE, 1e-7:  # Very uneven costs can put the first out of reach.
        left = max(deadline - time.monotonic(), 1e-9)
        options = {"dual_feasibility_tolerance": tolerance, "time_limit": left}
        options["presolve"] = not len(program.owners)  # It gains nothing on probabilities.
        result = linprog(cost[chosen], *rows, (0, 1), method, options=options)
        if result.status <= _INFEASIBLE:
            break
    point, multipliers = np.zeros(len(cost)), np.zeros(len(free))
    if not result.status:
        point[chosen] = result.x
        multipliers[free] = np.maximum(-result.ineqlin.marginals, 0)
        multipliers[~free] = result.eqlin.marginals
    return result.status, point, multipliers


def _by_few_columns(program: Program, cost: Floats, seconds: float) -> _Result:
    """Few of a large table's states are in use at a vertex. Each round adds those that pay best."""
    owners, deadline = program.owners, time.monotonic() + seconds
    first = len(cost) - len(owners)
    used = np.append(np.ones(first, bool), np.diff(owners, prepend=-1) > 0)
    reduced, wanted, count = cost, np.flatnonzero(~used), 4 * _ENTERING
    while True:
        report("Solving a linear program", 1 - (deadline - time.monotonic()) / seconds)
        wanted = wanted[np.lexsort((reduced[wanted], tables := owners[wanted - first]))]
        used[wanted[np.arange(len(tables)) - tables.searchsorted(tables) < count]] = True
        result = _solve(program, cost, "highs-ipm", deadline - time.monotonic(), used)
        if result[0] == _INFEASIBLE and not used.all():  # Rules forbid the tables' first states.
            wanted, count = np.flatnonzero(~used), 4 * count
            continue
        reduced, count = cost - result[2] @ program.matrix, _ENTERING
        wanted = np.flatnonzero(~used & (reduced < -_TOLERANCE))
        if result[0] or not len(wanted):
            return result


def _operations(program: Program, width: float) -> float:
    """What it takes to factor the normal equations, which the interior-point method follows.

    As measured, a narrower program takes less, by the square of its width.
    """
    pattern = abs(program.matrix)
    rows, columns = (pattern @ pattern.T).nonzero()
    try:
        return System(rows, columns, pattern.shape[0]).operations * min(width / 32, 1) ** 2
    except InputError:
        return math.inf
