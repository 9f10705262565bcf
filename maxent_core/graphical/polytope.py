"""The local polytope of some cliques, and linear programs over it by HiGHS."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import linprog, milp

from ..arrays import Booleans, Floats
from ..errors import InputError
from ..progress import report
from .highs import LP_SECONDS, UNSOLVED, check, minimize
from .inference.constraints import Impossible
from .model import Model, score_tolerance
from .program import Program, check_reach
from .roof import roof_dual
from .states import Scope, feature_counts, restriction, subsets

MAX_LP_BLOCK = 10
_BATCH_COLUMNS = 1_500
_ROWS_A_SECOND = 10_000  # With more, HiGHS's preparations run far past its time limit.
_REFINEMENTS = 6
_ROUNDING = 4 * float(np.finfo(float).eps)


class LocalPolytope:
    """The moments that give each clique a table of probabilities, zero at forbidden states.

    Its coordinates are the model's features and then the other subsets of the cliques.
    """

    def __init__(self, model: Model, cliques: Iterable[Scope]) -> None:
        self.model = model
        self.columns, self.size = dict(model.columns), model.size
        self._added = _largest_first(scope for scope in cliques if scope not in model.columns)
        largest = max(map(len, [model.scopes[-1], *self._added]))
        what = "Variables in one block of a linear program"
        check_reach(what, largest, MAX_LP_BLOCK, "Use smaller blocks and hyperedges.")
        for scope in self._added:
            for part, count in zip(subsets(scope), feature_counts(model.shape(scope)), strict=True):
                if part and part not in self.columns:
                    self.columns[part], self.size = self.size, self.size + count

    @cached_property
    def _scopes(self) -> list[Scope]:
        """The maximal cliques, and those with zeros of their own."""
        model = self.model
        inner = {part for scope in self._added for part in subsets(scope)[:-1]}
        return _largest_first([*{*self._added, *model.hyperedges} - inner, *model.allowed])

    @cached_property
    def _program(self) -> Program:
        return Program(self.model, self._scopes, self.columns, self.size)

    @cached_property
    def _facets(self) -> Program:
        return Program(self.model, self._scopes, self.columns, self.size, in_moments=True)

    @property
    def entries(self) -> int:
        """The size of its linear program."""
        return int(self._program.matrix.nnz)

    @property
    def rows(self) -> int:
        return len(self._program.floor)

    def maximize(self, directions: Floats) -> Floats:
        """A vertex furthest along each row of `directions`, in all of the coordinates."""
        program = self._program
        costs = program.costs(normalized(directions))
        count = max(1, _BATCH_COLUMNS // costs.shape[1])
        vertices = np.empty_like(costs)
        for first in range(0, len(costs), count):
            report("Solving linear programs", first / len(costs))
            batch = costs[first : first + count]
            matrix = sparse.kron(sparse.eye_array(len(batch)), program.matrix, format="csc")
            limits = np.tile([program.floor, program.ceiling], len(batch))
            result = milp(
                batch.ravel(),
                bounds=(0, 1),
                constraints=(matrix, *limits),
                options={"presolve": False, "time_limit": LP_SECONDS},
            )
            check(result.status)
            vertices[first : first + count] = result.x.reshape(batch.shape)
        return program.moments(vertices)

    def solve(self, seconds: float = LP_SECONDS) -> tuple[float, Floats]:
        """The model's LP value and an optimal vertex. OutOfReach if HiGHS needs more `seconds`.

        The value is rebuilt from the multipliers, so no tolerance can put it below the optimum.
        HiGHS cannot see small weights beside huge ones. Then the bulk of each large multiplier is
        taken out of the cost, in exact arithmetic, and what is left is solved for again.
        """
        if not self._added and (roof := roof_dual(self.model)):
            return roof.bound, roof.moments
        model, program = self.model, self._program
        matrix, floor, cost = program.matrix, program.floor, program.costs(model.theta[None])[0]
        settled, parts = [model.constant], [cost]
        for _ in range(_REFINEMENTS):
            point, multipliers = minimize(program, cost, seconds)
            moments, reduced = program.moments(point[None])[0], cost - multipliers @ matrix
            sizes = abs(cost) + abs(multipliers) @ abs(matrix)
            # A reduced cost that is surely positive counts for nothing, however it was rounded.
            rounding = _ROUNDING * sizes[reduced < 1e-9 * sizes].sum()
            terms = [*-multipliers[floor != 0] * floor[floor != 0], *-reduced[reduced < 0]]
            bound = math.fsum([*settled, *terms, rounding])
            doubt = abs(math.fsum([*terms, *cost * point])) + rounding
            if doubt <= score_tolerance(model, moments[: model.size]) / 2:
                break
            unit = 2.0 ** (math.frexp(abs(cost).max())[1] - 20)
            multipliers, reduced = _bulk(multipliers, unit), _bulk(reduced, unit)
            parts.append(-(multipliers @ matrix + reduced))
            # Summed afresh, since what one round leaves of the bulk can blur a small cost.
            cost = np.array(list(map(math.fsum, np.transpose(parts).tolist())))
            settled += [-float(multipliers @ floor), -reduced[reduced < 0].sum()]
        return bound, moments

    def exit_normal(self, centre: Floats, ray: Floats) -> Floats:
        """The normal, in the model's features, of a face where a ray from `centre` leaves."""
        size, facets = len(ray), self._facets
        features, free = facets.matrix[:, :size], facets.free
        # The unknowns are the distance along the ray and the coordinates that are not features.
        matrix = sparse.hstack([(features @ ray)[:, None], facets.matrix[:, size:]], format="csr")
        room, cost = features @ centre - facets.floor, -np.eye(1, matrix.shape[1])[0]
        # The large scale makes HiGHS tell apart facets that the ray meets almost together.
        rows = -matrix[free], 1e6 * room[free], -matrix[~free], 1e6 * room[~free]
        result = linprog(cost, *rows, bounds=(0, None))
        if result.status:  # On a face, presolve can take the centre's rounding for infeasibility.
            result = linprog(cost, *rows, bounds=(0, None), options={"presolve": False})
        if result.status:
            raise InputError(UNSOLVED)
        return result.ineqlin.marginals @ features[free] + result.eqlin.marginals @ features[~free]

    def branch_and_bound(self, seconds: float) -> tuple[float, Floats | None]:
        """An upper bound on the model's best score, and the best integral point found in time."""
        model, program = self.model, self._program
        if len(program.floor) > _ROWS_A_SECOND * max(seconds, 10):
            return np.inf, None
        # A penalty need only outweigh every reward. Easing it cannot lower the bound.
        theta = np.maximum(model.theta, -2 * np.maximum(model.theta, 0).sum() or -np.inf)
        costs = program.costs(normalized(theta[None]))[0]
        result = milp(
            # HiGHS stops at an absolute gap of 1e-6, which this scale makes 1e-14 of a weight.
            1e8 * costs,
            integrality=np.arange(len(costs)) < len(model.indicators[0]),
            bounds=(0, 1),
            constraints=(program.matrix, program.floor, program.ceiling),
            options={"time_limit": seconds, "mip_rel_gap": 0},
        )
        if out_of_time := result.status == 1:
            if result.x is None:
                return np.inf, None
        else:
            check(result.status)
        scale = float(abs(theta).max())
        point = program.moments(result.x[None])[0, : model.size].round()
        if out_of_time:
            reach = -result.mip_dual_bound * scale / 1e8 + 1e-9 * abs(theta).sum()
            return float(model.constant + reach), point
        return math.fsum([model.constant, *theta * point, 1e-14 * scale]), point


def _largest_first(scopes: Iterable[Scope]) -> list[Scope]:
    return sorted(sorted(set(scopes)), key=len, reverse=True)


def normalized(directions: Floats) -> Floats:
    """Each row over its largest entry."""
    sizes = abs(directions).max(axis=1, keepdims=True)
    return directions / np.where(sizes > 0, sizes, 1)


def _bulk(values: Floats, unit: float) -> Floats:
    """Whole units that leave between one and two of each value, or all of a smaller one."""
    return np.sign(values) * np.maximum(abs(values) // unit - 1, 0) * unit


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
            raise Impossible(f"{Impossible.reason} of {model.describe(scope)}.")
        for part, states in parts:
            reached = np.bincount(states, table) > 0
            if reached.sum() < (allowed[part].sum() if part in allowed else len(reached)):
                allowed[part] = reached
                pending.update(touching[part[0]])
    return allowed
