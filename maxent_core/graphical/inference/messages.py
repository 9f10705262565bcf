"""Sum-product and max-product on many junction trees at once.

One vector holds the parameters and then every clique's message. A stage is a batch of cliques
that wait for nothing but earlier stages, and a linear map takes that vector to their scores.
Running the transposes backward differentiates ln Z, which gives the moments.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy

import numpy as np

from ...arrays import Floats, Integers
from ..states import Domain, Shape, at, mask_of
from .elimination import Clique
from .stages import BroadcastStage, Constraints, MatrixStage, Table, Terms

# ln 0. Its exponential is exactly 0, and unlike −∞ it may be multiplied by a matrix's zeros.
LOG_ZERO = -1e200
_MOST_BATCHED = 4_096
_FEW_STATES = 600
_CACHED_STATES = 1_000_000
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
        self._cliques, self._domains, self._sizes = cliques, domains, sizes
        self._messages = [(0, 0)] * len(cliques)  # Each clique's stage, and first column there.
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
                self._messages[index] = len(self._stages), place - first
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
        self.batch = max(_CACHED_STATES // self.states, _LEAST_BATCH)  # Rows to take at once.
        if self.batch * self.states > 4 * _CACHED_STATES:
            self.batch = 1
        self._blank = np.zeros(self._size)
        self._blank[parameters] = LOG_ZERO
        self._blocks: list[tuple[MatrixStage, Integers | None]] = []  # If every clique is a root.
        matrices = [stage for stage in self._stages if isinstance(stage, MatrixStage)]
        if len(self.roots) == len(cliques) and len(matrices) == len(self._stages):
            self._blocks = [(stage, _owners(stage)) for stage in matrices]
        self._lone = None  # A lone stage of roots may also read every parameter.
        if len(self._blocks) == 1 and matrices[0].reads > parameters:
            self._lone = matrices[0]

    def operations(self, rows: int = 1) -> float:
        """Roughly what inference on so many rows costs. A stage's calls count as 15,000."""
        ones = sum(stage.ones for stage in self._stages if isinstance(stage, MatrixStage))
        calls = 15_000 * len(self._stages) * math.ceil(rows / self.batch)
        return rows * (5 * self.states + ones) + calls

    def infer(self, parameters: Floats, hard: bool = False) -> tuple[Floats, Floats]:
        """Each root's ln Z and each parameter's moment; if `hard`, the best score and state."""
        owed: dict[int, Floats] = {}
        values, conditionals = self.collect(parameters, hard, owed)
        if hard:
            for table in conditionals:
                table[:] = np.equal.outer(np.arange(len(table)), table.argmax(axis=0))
        return values, self._distribute(conditionals, parameters.shape[1:], owed)

    def infer_lazily(self, parameters: Floats) -> tuple[Callable[[], Floats], Floats]:
        """As `infer`, for one set of parameters. Blocks pass no messages, so ln Z can wait."""
        if not self._blocks or self.barred:
            values, moments = self.infer(parameters)
            return lambda: values, moments
        source, sums = self._blank.copy(), []
        source[: self._parameters] = parameters
        flow = source if self._lone else np.zeros(self._size)
        for stage, owners in self._blocks:
            flat = stage.forward(source[stage.inputs])
            table = flat.reshape(stage.width, -1)
            top, view = np.maximum.reduce(table), table if owners is None else flat
            view -= top if owners is None else top[owners]
            np.exp(flat, flat)
            total = np.add.reduce(table)
            view /= total if owners is None else total[owners]
            sums.append((top, total))
            if self._lone:
                flow = stage.backward(flat)
            else:
                flow[stage.inputs] += stage.backward(flat)
        return lambda: self._logs(sums), flow[: self._parameters]

    def _logs(self, sums: list[tuple[Floats, Floats]]) -> Floats:
        logs = np.concatenate([top + np.log(total) for top, total in sums])
        return logs[self._root_places - (self._parameters + 1)]

    def best_states(self, parameters: Floats) -> list[int]:
        """An assignment of the best score, read off from the roots down."""
        losses, ranks = self.collect(parameters, hard=True)[1], [0] * len(self._domains)
        for (scope, separator, _, _), (stage, column) in zip(
            reversed(self._cliques), reversed(self._messages), strict=True
        ):
            stride = 1
            for v in separator:
                column, stride = column + stride * ranks[v], stride * self._sizes[v]
            best = int(losses[stage][:, column].argmax())
            for v in scope:
                if v not in separator:
                    best, ranks[v] = divmod(best, self._sizes[v])
        possible = ([state for state, on in enumerate(domain) if on] for domain in self._domains)
        return [states[rank] for states, rank in zip(possible, ranks, strict=True)]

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
        owed: dict[int, Floats] | None = None,
    ) -> Floats:
        if self._lone is not None:
            return self._lone.backward(conditionals[0].reshape(-1, *batch))[: self._parameters]
        flow = np.zeros((self._size, *batch))
        flow[self._root_places] = 1.0
        for stage in reversed(self._stages):
            table = conditionals.pop()
            total = owed.get(len(conditionals)) if owed else None
            table *= flow[stage.outputs] if total is None else flow[stage.outputs] / total
            stage.pass_back(table, flow)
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
        self, parameters: Floats, hard: bool, owed: dict[int, Floats] | None = None
    ) -> tuple[Floats, list[Floats]]:
        """The upward pass: the roots' values, and each stage's states given their separators.

        If `hard`, those are the scores that the states lose against the best one. Given `owed`,
        a wide stage is spared a division, and its divisor is put there.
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
            else:
                size = math.prod(stage.shape)
                table, space = stage.scores(source, space[:size]), space[size:]
            if self.barred:
                np.add(table.T, self.barred[index].T, out=table.T)
            top = np.maximum.reduce(table, out=source[stage.outputs])
            table -= top
            if not hard:
                total = np.add.reduce(np.exp(table, out=table))
                if owed is None or isinstance(stage, MatrixStage):
                    table /= total
                else:
                    owed[index] = total
                top += np.log(total)
            conditionals.append(table)
        return source[self._root_places], conditionals


def _owners(stage: MatrixStage) -> Integers | None:
    """Each state's clique, if they are so few that picking is quicker than broadcasting."""
    count = stage.outputs.stop - stage.outputs.start
    return np.arange(stage.width * count) % count if stage.width * count <= _FEW_STATES else None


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
