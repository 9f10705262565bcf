"""The local polytope of some cliques, and linear programs over it by HiGHS."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.optimize import linprog, milp

from ..arrays import Booleans, Floats
from ..errors import InputError, check_limit
from ..progress import report
from .inference.constraints import IMPOSSIBLE
from .model import Model, score_tolerance
from .states import Scope, by_shape, feature_counts, moebius, places, restriction, subsets

MAX_LP_BLOCK = 10
_UNSOLVED = "HiGHS could not solve this model."
_BATCH_COLUMNS = 1_500
_REFINEMENTS = 6
_ROUNDING = 4 * float(np.finfo(float).eps)


class LocalPolytope:
    """The moments that give each clique a table of probabilities, zero at forbidden states.

    Its coordinates are the model's features and then the other subsets of the cliques.
    """

    def __init__(self, model: Model, cliques: Iterable[Scope]) -> None:
        self.model = model
        self.columns, self.size = dict(model.columns), model.size
        scopes, covered = [], set[Scope]()
        every = {*cliques, *model.hyperedges, *model.allowed}
        for scope in sorted(every, key=lambda scope: (-len(scope), scope)):
            if scope not in covered or scope in model.allowed:
                what = "Variables in one block of a linear program"
                check_limit(what, len(scope), MAX_LP_BLOCK, "Use smaller blocks and hyperedges.")
                scopes.append(scope)
                covered.update(parts := subsets(scope))
                for part, count in zip(parts, feature_counts(model.shape(scope)), strict=True):
                    if part and part not in self.columns:
                        self.columns[part], self.size = self.size, self.size + count
        blocks, offsets, free = [], [], []
        for shape, group in by_shape(scopes, model.sizes).items():
            table, states = moebius(shape), math.prod(shape)
            linear = table.col > 0
            rows = np.add.outer(np.arange(len(group)) * states, table.row[linear]).ravel()
            columns = places(self.columns, group, shape)[:, table.col[linear] - 1].ravel()
            entries = np.tile(table.data[linear], len(group)), (rows, columns)
            blocks.append(sparse.csr_array(entries, shape=(len(group) * states, self.size)))
            offsets.append(np.tile(np.eye(1, states)[0], len(group)))
            everything = np.ones(states, dtype=bool)
            free += [model.allowed.get(scope, everything) for scope in group]
        # A state's probability is its row times the moments, less its floor.
        self._matrix = sparse.vstack(blocks, format="csr")
        self._floor = -np.concatenate(offsets)
        self._free = np.concatenate(free)

    def maximize(self, directions: Floats) -> Floats:
        """A vertex furthest along each row of `directions`, in all of the coordinates."""
        costs = self._costs(directions)
        count = max(1, _BATCH_COLUMNS // self.size)
        vertices = np.empty_like(costs)
        for first in range(0, len(costs), count):
            report("Solving linear programs", first / len(costs))
            batch = costs[first : first + count]
            matrix = sparse.kron(sparse.eye_array(len(batch)), self._matrix, format="csc")
            limits = np.tile([self._floor, self._ceiling()], len(batch))
            result = milp(
                batch.ravel(),
                bounds=(0, 1),
                constraints=(matrix, *limits),
                options={"presolve": False},
            )
            _check(result.status)
            vertices[first : first + count] = result.x.reshape(batch.shape)
        return vertices + 0.0

    def solve(self, seconds: float = math.inf) -> tuple[float, Floats]:
        """The model's LP value and an optimal vertex. TimeoutError if HiGHS needs more `seconds`.

        The value is rebuilt from the multipliers, so no tolerance can put it below the optimum.
        HiGHS cannot see small weights beside huge ones. Then the bulk of each large multiplier is
        taken out of the cost, in exact arithmetic, and what is left is solved for again.
        """
        model, matrix, floor = self.model, self._matrix, self._floor
        cost = np.append(-model.theta, np.zeros(self.size - len(model.theta)))
        settled = [model.constant]
        for _ in range(_REFINEMENTS):
            point, multipliers = self._minimize(cost, seconds)
            reduced = cost - multipliers @ matrix
            rounding = _ROUNDING * (abs(cost).sum() + (abs(multipliers) @ abs(matrix)).sum())
            terms = [*-multipliers[floor != 0] * floor[floor != 0], *-reduced[reduced < 0]]
            bound = math.fsum([*settled, *terms, rounding])
            doubt = abs(math.fsum([*terms, *cost * point])) + rounding
            if doubt <= score_tolerance(model, point[: len(model.theta)]) / 2:
                break
            unit = 2.0 ** (math.frexp(abs(cost).max())[1] - 20)
            multipliers, reduced = _bulk(multipliers, unit), _bulk(reduced, unit)
            cost = cost - (multipliers @ matrix + reduced)
            settled += [-float(multipliers @ floor), -reduced[reduced < 0].sum()]
        return bound, point

    def _minimize(self, cost: Floats, seconds: float) -> tuple[Floats, Floats]:
        """A vertex of least cost, and the multiplier of each state's probability."""
        free, matrix, floor = self._free, self._matrix, self._floor
        scale = 2.0 ** math.frexp(abs(cost).max())[1]
        rows = -matrix[free], -floor[free], matrix[~free], floor[~free]
        options = {"dual_feasibility_tolerance": 1e-10, "time_limit": seconds}
        result = linprog(cost / scale, *rows, (0, 1), options=options)
        if result.status == 1:
            raise TimeoutError
        _check(result.status)
        multipliers = np.empty(len(free))
        multipliers[free] = np.maximum(-result.ineqlin.marginals, 0)
        multipliers[~free] = result.eqlin.marginals
        return result.x + 0.0, scale * multipliers

    def exit_normal(self, centre: Floats, ray: Floats) -> Floats:
        """The normal, in the model's features, of a face where a ray from `centre` leaves."""
        size, free = len(ray), self._free
        features = self._matrix[:, :size]
        # The unknowns are the distance along the ray and the coordinates that are not features.
        matrix = sparse.hstack([(features @ ray)[:, None], self._matrix[:, size:]], format="csr")
        room, cost = features @ centre - self._floor, -np.eye(1, matrix.shape[1])[0]
        # The large scale makes HiGHS tell apart facets that the ray meets almost together.
        rows = -matrix[free], 1e6 * room[free], -matrix[~free], 1e6 * room[~free]
        result = linprog(cost, *rows, bounds=(0, None))
        if result.status:  # Infeasibility would be the centre's fault here, not the model's.
            raise InputError(_UNSOLVED)
        return result.ineqlin.marginals @ features[free] + result.eqlin.marginals @ features[~free]

    def branch_and_bound(self, seconds: float) -> tuple[float, Floats | None]:
        """An upper bound on the model's best score, and the best integral point found in time."""
        model = self.model
        # A penalty need only outweigh every reward. Easing it cannot lower the bound.
        theta = np.maximum(model.theta, -2 * np.maximum(model.theta, 0).sum() or -np.inf)
        result = milp(
            # HiGHS stops at an absolute gap of 1e-6, which this scale makes 1e-14 of a weight.
            1e8 * self._costs(theta[None])[0],
            integrality=np.arange(self.size) < len(model.indicators[0]),
            bounds=(0, 1),
            constraints=(self._matrix, self._floor, self._ceiling()),
            options={"time_limit": seconds, "mip_rel_gap": 0},
        )
        if out_of_time := result.status == 1:
            if result.x is None:
                return np.inf, None
        else:
            _check(result.status)
        scale, point = float(abs(theta).max()), result.x[: len(theta)].round()
        if out_of_time:
            reach = -result.mip_dual_bound * scale / 1e8 + 1e-9 * abs(theta).sum()
            return float(model.constant + reach), point
        return math.fsum([model.constant, *theta * point, 1e-14 * scale]), point

    def _ceiling(self) -> Floats:
        return np.where(self._free, np.inf, self._floor)

    def _costs(self, directions: Floats) -> Floats:
        """Directions to minimize, scaled to suit HiGHS's absolute tolerances."""
        costs = np.zeros((len(directions), self.size))
        costs[:, : directions.shape[1]] = -normalized(directions)
        return costs


def normalized(directions: Floats) -> Floats:
    """Each row over its largest entry."""
    sizes = abs(directions).max(axis=1, keepdims=True)
    return directions / np.where(sizes > 0, sizes, 1)


def _bulk(values: Floats, unit: float) -> Floats:
    """Whole units that leave between one and two of each value, or all of a smaller one."""
    return np.sign(values) * np.maximum(abs(values) // unit - 1, 0) * unit


def _check(status: int) -> None:
    if status:
        raise InputError(f"{IMPOSSIBLE}." if status == 2 else _UNSOLVED)


def propagate_zeros(model: Model, cliques: Iterable[Scope]) -> dict[Scope, Booleans]:
    """The allowed states of the cliques, once overlapping ones agree on what is forbidden."""
    allowed = dict(model.allowed)
    touching = defaultdict(list)
    for scope in set(cliques):
        for variable in scope:
            touching[variable].append(scope)
    pending = {scope for part in allowed for scope in touching[part[0]]}
    while pending:
        scope = pending.pop()
        shape = model.shape(scope)
        parts = [(part, restriction(shape, m)) for m, part in enumerate(subsets(scope)) if m]
        table = np.ones(math.prod(shape), dtype=bool)
        for part, states in parts:
            if part in allowed:
                table &= allowed[part][states]
        if not table.any():
            raise InputError(f"{IMPOSSIBLE} of {model.describe(scope)}.")
        for part, states in parts:
            reached = np.bincount(states, table) > 0
            if reached.sum() < (allowed[part].sum() if part in allowed else len(reached)):
                allowed[part] = reached
                pending.update(touching[part[0]])
    return allowed
