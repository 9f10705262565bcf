"""Best assignments, by eliminating each variable in turn from the bucket of tables that hold it.

Where a bucket's sum would be too large, its parts are maximized apart (mini-buckets). That bounds
the score of every partial assignment, which prunes a search.
"""

import math
import time
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import compress

import numpy as np

from ...arrays import Floats, Integers
from ...progress import report
from ..inference.constraints import Impossible, possible_states
from ..inference.elimination import MAX_STATES, TooWide, eliminate, model_tree, owners_of
from ..model import Model
from ..states import Domain, Scope, at
from .tables import ENTRIES_A_CALL, TASK, Stacks, balanced, tables_of

Possible = list[list[int]]  # Each variable's states.

_WIDEST = 64  # Beyond this, small tables bound too little to be worth their time.
_LIMITS = 2**10, 2**13, 2**16, 2**19, 2**22, 2**25
_FEW_LOOSE = 100  # With more to search, HiGHS is as likely to succeed, and gets most of the time.
_SEARCH_BYTES, _MOST_ROWS = 100_000_000, 8_192


def solve_thin(model: Model) -> Integers:
    """A best assignment. Raises TooWide unless the model is thin."""
    tree, domains = model_tree(model)
    order = [variable for variable in owners_of(tree) if sum(domains[variable]) > 1]
    return _Buckets(tables_of(model), _listed(domains), order).completed()


def search_rounds(model: Model, seconds: float) -> Iterator[tuple[float, Integers] | None]:
    """An upper bound and the best assignment so far, from ever larger tables and longer searches.

    They end with a complete search, or when the time or the memory runs out. None warns that the
    next search may take all of the time.
    """
    possible, stacks = _listed(possible_states(model)), tables_of(model)
    if (order := _order(stacks, possible, thin=True)) is not None:
        states = _Buckets(stacks, possible, order).completed()
        yield model.score_of(states), states
        return
    deadline, whole = time.process_time() + seconds, not (model.theta % 1).any()
    floor, buckets, states = -np.inf, None, np.zeros(len(possible), np.intp)
    for limit, (top, tables, rounding) in zip(_LIMITS, balanced(model, stacks), strict=False):
        whole &= rounding < 0.01
        if (found := _mended(tables, possible)) is not None:
            yield model.score_of(found) + 2 * rounding * (not whole), found
            return
        if order is None:
            order = _order(stacks, possible, thin=False) or []
        if time.process_time() > deadline or (not order and limit > _LIMITS[1]):
            return
        if not order:
            continue
        try:
            buckets = _Buckets(tables, possible, order, limit, top)
            work = 400 * len(order) + buckets.entries / 8
        except TooWide:
            if not buckets:
                return
            work = np.inf
            if len(buckets.loose) > _FEW_LOOSE or floor == -np.inf:
                deadline -= 0.75 * seconds
            else:
                yield None
        # Whole scores improve by 1 or more. Others tie if they are within rounding.
        unseen, floor, found = buckets.search(floor, 0.9 if whole else rounding, work, deadline)
        if (bound := max(unseen, floor) + rounding) == -np.inf:
            raise Impossible
        states = states if found is None else found
        yield model.constant + (math.floor(bound) if whole else bound), states
        if unseen <= floor or work == np.inf:
            return


def _listed(domains: list[Domain]) -> Possible:
    return [[state for state, on in enumerate(domain) if on] for domain in domains]


def _order(stacks: Stacks, possible: Possible, thin: bool) -> list[int] | None:
    """Of least fill. None if it is very wide or, where it must be `thin`, not quick to follow."""
    sizes, order, entries = list(map(len, possible)), [], 0
    free = [tuple([v for v in scope if sizes[v] > 1]) for scopes, _ in stacks for scope in scopes]
    quick = min(ENTRIES_A_CALL * (len(set().union(*free)) + 50), MAX_STATES)
    for variable, around in eliminate(free):
        order.append(variable)
        if not len(order) % 1_024:
            report(TASK, 0.0)
        entries += sizes[variable] * math.prod(at(sizes, around))
        if len(around) > _WIDEST or (thin and entries > quick):
            return None
    return order


def _mended(stacks: Stacks, possible: Possible) -> Integers | None:
    """A best assignment, if most tables of losses can lose nothing, and the rest are thin.

    Those that cannot are solved together, and any that this upsets then join them.
    """
    members = [np.array(scopes).T for scopes, _ in stacks]
    states, joined = np.zeros(len(possible), np.intp), [np.zeros(len(s), bool) for s, _ in stacks]
    for variables, (scopes, tables) in zip(members, stacks, strict=True):
        best = tables.reshape(-1, len(scopes)).argmax(axis=0)
        states[variables] = np.unravel_index(best, tables.shape[:-1])
    count = work = 0
    while True:
        report(TASK, 0.0)
        for variables, (_, losses), chosen in zip(members, stacks, joined, strict=True):
            chosen |= losses[*states[variables], np.arange(len(chosen))] < 0
        before, count = count, sum(chosen.sum() for chosen in joined)
        if count == before:
            return states
        if (work := work + count) > sum(map(len, joined)):
            return None
        core = [
            (list(compress(s, on)), t[..., on]) for (s, t), on in zip(stacks, joined, strict=True)
        ]
        if (order := _order(core, possible, thin=True)) is None:
            return None
        held = np.concatenate([v[:, on] for v, on in zip(members, joined, strict=True)], None)
        states[held] = _Buckets(core, possible, order).completed()[held]


class _Buckets:
    """The sums that elimination forms. Variables go by their rank in `order`, and states by their
    rank in `domains`. A variable is `loose` if its bucket, or one that feeds it, is in parts."""

    def __init__(
        self,
        stacks: Stacks,
        possible: Possible,
        order: list[int],
        limit: float = math.inf,
        top: float = 0.0,
    ) -> None:
        self.possible = possible
        self.order, self.sizes = order, [len(self.possible[v]) for v in order]
        self.parts: list[list[tuple[Scope, Floats]]] = []
        self.loose, self.entries, self.bound = set[int](), 0, 0.0
        self._top = top  # Left out of the sums, which then stay small and round little.
        self._waiting: list[dict[Scope, Floats]] = [{} for _ in order]
        ranks = {variable: rank for rank, variable in enumerate(order)}
        for scopes, tables in stacks:
            for scope, table in zip(scopes, np.moveaxis(tables, -1, 0), strict=True):
                for axis in reversed(range(len(scope))):
                    if len(kept := self.possible[scope[axis]]) < table.shape[axis]:
                        table = table.take(kept if len(kept) > 1 else kept[0], axis)
                ranked = tuple(sorted(listed := [ranks[v] for v in scope if v in ranks]))
                self._add(ranked, table.transpose([listed.index(rank) for rank in ranked]))
        for rank, bucket in enumerate(self._waiting):
            if limit < math.inf and not rank % 64:
                report(TASK, 0.0)
            parts = [self._sum(bucket, *group) for group in self._groups(bucket, limit)]
            if len(parts) > 1:
                parts = _matched(parts)
                self.loose.add(rank)
            for scope, table in parts:
                self._add(scope[1:], np.maximum.reduce(table))
                if rank in self.loose:
                    self.loose.update(scope[1:2])
            self.parts.append(parts)
            bucket.clear()
        if self.bound == -np.inf:
            raise Impossible

    def search(
        self, floor: float, step: float, work: float, deadline: float
    ) -> tuple[float, float, Integers | None]:
        """Depth first over the loose variables, many rows of states at once, for a score above
        `floor`. Each one found raises the floor to `step` above it.

        Returns a bound on what was left unseen, the floor, and the last assignment found.
        """
        levels, found, began = sorted(self.loose, reverse=True), None, time.process_time()
        floor -= self._top
        room = _SEARCH_BYTES // (1 + (len(self.order) + 8) * sum(at(self.sizes, levels)))
        dive = 1 + sum(map(len, at(self.parts, levels)))
        width = 1 + int(min(work / dive / 2, room, _MOST_ROWS))
        stack = [(0, np.zeros((1, len(self.order)), np.uint8), np.array([self.bound]))]
        while stack and work > 0 and (now := time.process_time()) < deadline:
            report(TASK, (now - began) / (deadline - began))
            depth, rows, bounds = stack.pop()
            if depth == len(levels):
                if bounds.max() > floor:
                    floor, found = (
                        bounds.max() + step,
                        self.completed(rows[bounds.argmax()].tolist()),
                    )
                continue
            for scope, table in self.parts[rank := levels[depth]]:
                scores = table[:, *rows[:, scope[1:]].T].reshape(len(table), -1)
                bounds = bounds + (scores - np.maximum.reduce(scores))
                work -= len(rows) + 100
            bounds = bounds.ravel()
            if len(kept := np.flatnonzero(bounds > floor)) > width:
                kept = kept[np.argsort(-bounds[kept])]
            states, parents = np.divmod(kept, len(rows))
            rows, bounds = rows[parents], bounds[kept]
            rows[:, rank] = states
            for first in reversed(range(0, len(kept), width)):
                stack.append(
                    (depth + 1, rows[first : first + width], bounds[first : first + width])
                )
        unseen = max([bounds.max() for _, _, bounds in stack], default=-np.inf)
        return self._top + unseen, self._top + floor, found

    def completed(self, ranks: list[int] | None = None) -> Integers:
        """The best assignment in which the loose variables have these states."""
        ranks = ranks or [0] * len(self.order)
        states = [possible[0] for possible in self.possible]
        for rank, variable in reversed(list(enumerate(self.order))):
            if rank not in self.loose:
                [(scope, table)] = self.parts[rank]
                ranks[rank] = int(table.T[at(ranks, scope[:0:-1])].argmax())
            states[variable] = self.possible[variable][ranks[rank]]
        return np.array(states)

    def _add(self, scope: Scope, table: Floats) -> None:
        if scope:
            bucket = self._waiting[scope[0]]
            bucket[scope] = bucket[scope] + table if scope in bucket else table
        else:
            self.bound += float(table)

    def _size(self, scope: Iterable[int]) -> int:
        return math.prod([self.sizes[v] for v in scope])

    def _groups(
        self, bucket: dict[Scope, Floats], limit: float
    ) -> list[tuple[set[int], list[Scope]]]:
        """Their variables and tables. From the largest, each joins the one that it grows least."""
        if self._size(held := set[int]().union(*bucket)) <= limit:
            return [(held, list(bucket))]
        groups: list[tuple[set[int], list[Scope]]] = []
        for scope in sorted(bucket, key=lambda scope: -bucket[scope].size):
            fits = [
                g
                for g in groups
                if g[0].issuperset(scope) or self._size(g[0].union(scope)) <= limit
            ]
            if not fits:
                groups += (fits := [(set(), [])])
            held, members = min(fits, key=lambda group: self._size(set(scope) - group[0]))
            held.update(scope)
            members.append(scope)
        return groups

    def _sum(
        self, bucket: dict[Scope, Floats], held: set[int], scopes: list[Scope]
    ) -> tuple[Scope, Floats]:
        self.entries += self._size(whole := tuple(sorted(held)))
        if self.entries > MAX_STATES:
            raise TooWide("The tables are too large.")
        shapes = {
            s: [self.sizes[v] if v in s else 1 for v in whole] for s in sorted(scopes, key=len)
        }
        return whole, reduce(np.add, [bucket[s].reshape(shape) for s, shape in shapes.items()])


def _matched(parts: list[tuple[Scope, Floats]]) -> list[tuple[Scope, Floats]]:
    """The same sum, in parts that have the same best score for each state of what they all hold."""
    common = set.intersection(*[set(scope) for scope, _ in parts])
    peaks = [
        t.max(tuple(a for a, v in enumerate(s) if v not in common), keepdims=True) for s, t in parts
    ]
    mean = np.mean([peak.ravel() for peak in peaks], axis=0)
    return [
        (scope, table + (mean.reshape(peak.shape) - np.where(peak > -np.inf, peak, 0)))
        for (scope, table), peak in zip(parts, peaks, strict=True)
    ]
