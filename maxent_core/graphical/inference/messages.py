"""Sum-product and max-product on many junction trees at once.

One vector holds the parameters and then every clique's message. A stage is a batch of cliques
that wait for nothing but earlier stages, and a linear map takes that vector to their scores.
Running the transposes backward differentiates ln Z, which gives the moments.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial

import numpy as np

from ...arrays import Floats, Integers
from ..states import Domain, Shape, at, mask_of
from .elimination import Clique
from .stages import Back, BroadcastStage, Constraints, Linear, MatrixStage, Table, Terms, ones_at

# ln 0. Its exponential is exactly 0, and unlike −∞ it may be multiplied by a matrix's zeros.
LOG_ZERO = -1e200
_MOST_BATCHED = 4_096
_FEW_ENTRIES = 6_000
_ZERO = np.zeros(1)
_SAFE_EXPONENT = 680.0  # Within this, exp neither overflows nor loses digits.
_CACHED_STATES = 1_000_000
_STATES_A_STAGE = 1_000  # In a deep tree, calls cost more than leaving the cache.
_LEAST_BATCH = 8  # A shorter last axis slows NumPy's loops more than having none.
# With more states for each of its terms, broadcasting a clique is quicker than a matrix.
_STATES_A_TERM, _STATES_A_TERM_ONCE = 256, 16


class Messages:
    """Inference in a forest of cliques. Parameters may have a second axis, for a batch.

    A clique's `features` and `constraints` are over the states that the `domains` leave.
    For a `single_pass`, fewer matrices are worth building.
    """

    def __init__(
        self,
        cliques: Sequence[Clique],
        domains: Sequence[Domain],
        features: Sequence[Terms],
        constraints: Mapping[int, Constraints],
        parameters: int,
        single_pass: bool = False,
    ) -> None:
        sizes = [sum(domain) for domain in domains]
        shapes = [at(sizes, clique.scope) for clique in cliques]
        heights = [math.prod(at(sizes, c.separator)) if c.separator else 1 for c in cliques]
        self._parameters = parameters
        self._size = parameters + 1  # LOG_ZERO comes after the parameters.
        self._stages: list[MatrixStage | BroadcastStage] = []
        self.barred: list[Floats] = []  # By stage, added to the scores. LOG_ZERO bars a state.
        places = [0] * len(cliques)
        inboxes: dict[int, list[tuple[int, int]]] = defaultdict(list)
        limit = _STATES_A_TERM_ONCE if single_pass else _STATES_A_TERM
        for (_, width, alone), batch in _batches(cliques, shapes, heights, features, limit):
            first, tables = self._size, []
            for index in batch:
                scope, separator, parent, _ = cliques[index]
                place = places[index] = self._size
                layout = at(domains, scope), shapes[index], mask_of(separator, scope), place
                terms = features[index], inboxes.pop(index, ()), constraints.get(index, ())
                tables.append(Table._make(layout + terms))
                if parent:
                    mask = mask_of(separator, cliques[index + parent].scope)
                    inboxes[index + parent].append((mask, place))
                self._size += heights[index]
            frame = width, slice(first, self._size), parameters
            stage = BroadcastStage(tables[0], *frame) if alone else MatrixStage(tables, *frame)
            self._stages.append(stage)
        self._size += 1  # A zero comes last.
        self.roots = [index for index, clique in enumerate(cliques) if not clique.parent]
        self._root_places = np.array([places[index] for index in self.roots])
        self.states = sum(s.width * (s.outputs.stop - s.outputs.start) for s in self._stages)
        wide = [s.shape for s in self._stages if isinstance(s, BroadcastStage)]
        self._wide_states = sum(map(math.prod, wide))
        self.batch = _rows_at_once(self.states, len(self._stages))
        blocks = len(self.roots) == len(cliques) and not wide  # These pass no messages.
        self._blocks = [s for s in self._stages if blocks and isinstance(s, MatrixStage)]
        lone = len(self._blocks) == 1 and self._blocks[0].reads > parameters
        self._lone = self._blocks[0] if lone else None  # It reads every parameter.

    def operations(self, rows: int = 1) -> float:
        """Roughly what inference on so many rows costs. A stage's calls count as 15,000, and
        wide cliques cost more once a single row outgrows the cache."""
        ones = sum(stage.ones for stage in self._stages if isinstance(stage, MatrixStage))
        calls = 15_000 * len(self._stages) * math.ceil(rows / self.batch)
        spilt = self._wide_states if self.batch == 1 else 0
        return rows * (5 * self.states + 8 * spilt + ones) + calls

    def infer(self, parameters: Floats, hard: bool = False) -> tuple[Floats, Floats]:
        """Each root's ln Z and each parameter's moment; if `hard`, the best score and state."""
        backs: dict[int, Back] = {}
        values, conditionals = self.collect(parameters, hard, None if hard else backs)
        if hard:
            for table in conditionals:
                table[:] = np.equal.outer(np.arange(len(table)), table.argmax(axis=0))
        return values, self._distribute(conditionals, parameters.shape[1:], backs)

    def infer_lazily(self, parameters: Floats, quick: bool) -> tuple[Callable[[], Floats], Floats]:
        """As `infer`, for one set of parameters. If `quick`, a few blocks round differently, and
        their ln Z waits until it is asked for."""
        if not quick or self.barred or self._flat is None:
            values, moments = self.infer(parameters)
            return lambda: values, moments
        to_states, to_slots, to_blocks, starts, owners = self._flat
        scores, tops = to_states(parameters), _ZERO
        if not scores.dot(scores) < _SAFE_EXPONENT**2:
            tops = np.maximum.reduceat(scores, starts)
            scores -= tops[owners]
        totals = to_blocks(np.exp(scores, scores))
        scores /= totals[owners]
        first = self._parameters + 1
        return lambda: (np.log(totals) + tops)[self._root_places - first], to_slots(scores)

    @cached_property
    def _flat(self) -> tuple[Linear, Linear, Linear, Integers, Integers] | None:
        """A few blocks' allowed states in one row, which takes the fewest calls: the maps to and
        from the row, each block's first state, and each state's block."""
        if not self._blocks or not all(stage.entries for stage in self._blocks):
            return None
        ones, widths, before = [], [], 0
        for stage in self._blocks:
            (rows, columns), count = stage.entries, stage.outputs.stop - stage.outputs.start
            ones.append([before + rows % count * stage.width + rows // count, columns])
            widths += [stage.width] * count
            before += stage.width * count
        states, slots = np.concatenate(ones, axis=1)
        allowed = np.bincount(states[slots == self._parameters], minlength=before) == 0
        owners, kept = np.arange(len(widths)).repeat(widths)[allowed], allowed[states]
        states, count = (allowed.cumsum() - 1)[states[kept]], len(owners)
        features = ones_at(states, slots[kept], (count, self._parameters), _FEW_ENTRIES)
        to_blocks, _ = ones_at(owners, np.arange(count), (len(widths), count), _FEW_ENTRIES)
        return *features, to_blocks, owners.searchsorted(np.arange(len(widths))), owners

    def probabilities(self, parameters: Floats) -> list[Floats]:
        """Of each stage's states, laid out as `collect` lays out their conditionals."""
        tables = self.collect(parameters, hard=False)[1]
        self._distribute(tables.copy(), parameters.shape[1:])  # Scales the tables in place.
        return tables

    def entropy(self, parameters: Floats, weights: Floats) -> Floats:
        """The trees' entropies, weighted. As ln Z − θ·η it would be lost in rounding when cold."""
        tables = self.collect(parameters, hard=False)[1]
        surprises = [-np.log(np.maximum(table, 1e-300)) for table in tables]
        flow = np.zeros((self._size, *parameters.shape[1:]))
        flow[self._root_places] = weights[:, None]
        total = np.zeros(parameters.shape[1:])
        for stage in reversed(self._stages):
            stage.pass_back(table := tables.pop() * flow[stage.outputs], flow)
            total += (table * surprises.pop()).sum(axis=(0, 1))
        return total

    def sample(self, parameters: Floats, size: int, rng: np.random.Generator) -> Floats:
        """φ(x) for exact samples x, one a column: every conditional settles on a random state."""
        choices = []
        for table in self.collect(parameters, False)[1]:
            totals = table.cumsum(axis=0)[..., None]
            picks = (totals <= rng.random((table.shape[1], size)) * totals[-1]).sum(axis=0)
            choices.append(1.0 * np.equal.outer(np.arange(len(table)), picks))
        return self._distribute(choices, (size,))

    def _distribute(
        self,
        conditionals: list[Floats],
        batch: tuple[int, ...],
        backs: dict[int, Back] | None = None,
    ) -> Floats:
        if self._lone is not None:
            return self._lone.backward(conditionals[0].reshape(-1, *batch))[: self._parameters]
        flow = np.zeros((self._size, *batch))
        flow[self._root_places] = 1.0
        for index, stage in reversed(list(enumerate(self._stages))):
            if backs and index in backs:
                backs.pop(index)(flow)
            else:
                _pass_back(stage, conditionals.pop(), None, flow)
        return flow[: self._parameters]

    def around(self, parameters: Floats) -> "Messages":
        """The same forest with `parameters` built in, so that small changes to them stay exact."""
        twin = copy(self)
        twin.barred = self.collect(parameters, hard=True)[1]
        return twin

    def best_only(self, parameters: Floats) -> "Messages":
        """The same forest, allowing only the assignments of best score."""
        twin = copy(self)
        losses = self.collect(parameters, hard=True)[1]
        twin.barred = [np.where(table < -1e-7, LOG_ZERO, 0.0) for table in losses]
        return twin

    def collect(
        self, parameters: Floats, hard: bool, backs: dict[int, Back] | None = None
    ) -> tuple[Floats, list[Floats]]:
        """The upward pass: the roots' values, and each stage's states given their separators.

        If `hard`, those are the scores that the states lose against the best one. Given `backs`,
        a wide stage makes no conditionals, and leaves its downward pass there instead.
        """
        source = np.empty((self._size, *parameters.shape[1:]))
        source[: self._parameters] = parameters
        source[self._parameters] = LOG_ZERO
        source[-1] = 0.0
        # The allocator hands one large block out again, where many are each paged in afresh.
        space, conditionals = np.empty((self._wide_states, *parameters.shape[1:])), []
        for index, stage in enumerate(self._stages):
            if isinstance(stage, MatrixStage):
                table = stage.scores(source)
            elif backs is not None and not self.barred and (back := stage.multiply(source)):
                backs[index] = back
                continue
            else:
                size = math.prod(stage.shape)
                table, space = stage.scores(source, space[:size]), space[size:]
            if self.barred:
                np.add(table.T, self.barred[index].T, out=table.T)
            top = np.maximum.reduce(table, out=source[stage.outputs])
            table -= top
            if not hard:
                total = np.add.reduce(np.exp(table, out=table))
                top += np.log(total)
                if backs is not None and isinstance(stage, BroadcastStage):
                    backs[index] = partial(_pass_back, stage, table, total)
                    continue
                table /= total
            conditionals.append(table)
        return source[self._root_places], conditionals


def _rows_at_once(states: int, stages: int) -> int:
    room = min(max(_STATES_A_STAGE * stages, _CACHED_STATES), 8 * _CACHED_STATES)
    rows = max(room // states, _LEAST_BATCH)
    return rows if rows * states <= max(room, 4 * _CACHED_STATES) else 1


def _pass_back(
    stage: MatrixStage | BroadcastStage, table: Floats, total: Floats | None, flow: Floats
) -> None:
    """Turn conditionals, or `total` times them, into probabilities, and add those to the flow."""
    table *= flow[stage.outputs] if total is None else flow[stage.outputs] / total
    stage.pass_back(table, flow)


def _batches(
    cliques: Sequence[Clique],
    shapes: list[Shape],
    heights: list[int],
    features: Sequence[Terms],
    states_a_term: int,
) -> list[tuple[tuple[int, int, int], list[int]]]:
    """The cliques of each stage, by level and by the number of their own states.

    The last part of the key is 0 for a batch, and otherwise sets a large clique apart.
    """
    batches, children = defaultdict(list), [0] * len(cliques)
    for index, (_, separator, parent, level) in enumerate(cliques):
        width = (states := math.prod(shapes[index])) // heights[index]
        terms = len(features[index]) + children[index]
        children[index + parent] += 1
        if states > min(_MOST_BATCHED, states_a_term * terms) and terms:
            batches[level, width, index + 1].append(index)
        else:  # Lone nodes are padded to the size of binary edges, to share their stage.
            batches[level, width if level or separator else max(width, 4), 0].append(index)
    return sorted(batches.items())
