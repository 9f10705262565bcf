"""Sum-product and max-product on many junction trees at once.

One vector holds the parameters and then every clique's message. A stage is a batch of cliques
that wait for nothing but earlier stages, and one 0/1 matrix takes that vector to their scores.
Running the transposes backward differentiates ln Z, which gives the moments.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Booleans, Floats, Integers
from ..states import mask_of, restriction
from .elimination import Clique, too_wide

# ln 0. Its exponential is exactly 0, and unlike −∞ it may be multiplied by a matrix's zeros.
LOG_ZERO = -1e200
MAX_TERMS = 20_000_000
_DENSE_ENTRIES = 20_000

Terms = Sequence[tuple[int, int]]  # A clique's features, each as (mask, place of its parameter).


class _Stage(NamedTuple):
    inputs: Integers | slice
    outputs: slice
    width: int  # How many states are summed into each entry of a message.
    matrix: Any
    transpose: Any


class Messages:
    """Inference in a forest of cliques. Parameters may have a second axis, for a batch."""

    def __init__(
        self,
        cliques: Sequence[Clique],
        terms: Sequence[Terms],
        allowed: Mapping[int, Booleans],
        parameters: int,
    ) -> None:
        batches, children = defaultdict(list), defaultdict(list)
        for index, (scope, separator, parent, level) in enumerate(cliques):
            width = 1 << len(scope) - len(separator)
            # Lone nodes are padded to the size of edges, to share their stage.
            batches[level, width if level or separator else max(width, 4)].append(index)
            if parent:
                children[index + parent].append(index)
        sums = sum(len(children[index]) << len(c.scope) for index, c in enumerate(cliques))
        for (scope, _, _, _), own in zip(cliques, terms, strict=True):
            sums += sum([1 << len(scope) - mask.bit_count() for mask, _ in own])
        if sums > MAX_TERMS:
            raise too_wide(max(len(c.scope) for c in cliques) - 1, f"{MAX_TERMS:,} terms")
        self._parameters = parameters
        self._size = parameters + 1  # LOG_ZERO comes after the parameters.
        self._stages: list[_Stage] = []
        self.barred: list[Floats] = []  # By stage, added to the scores. LOG_ZERO bars a state.
        places = [0] * len(cliques)
        for (_, width), batch in sorted(batches.items()):
            first = self._size
            layout = _Layout(width, parameters)
            for index in batch:
                scope, separator, _, _ = cliques[index]
                places[index] = self._size
                inbox = [(mask_of(cliques[c].separator, scope), places[c]) for c in children[index]]
                shape = (len(scope), mask_of(separator, scope))
                layout.add(shape, self._size - first, terms[index], inbox, allowed.get(index))
                self._size += 1 << len(separator)
            self._stages.append(layout.stage(slice(first, self._size)))
        self.roots = [index for index, clique in enumerate(cliques) if not clique.parent]
        self._root_places = np.array([places[index] for index in self.roots])
        lone = len(self._stages) == 1 and self._stages[0].matrix.shape[1] > parameters
        self._lone = self._stages[0] if lone else None
        self.states = sum(stage.matrix.shape[0] for stage in self._stages)

    def infer(self, parameters: Floats, hard: bool = False) -> tuple[Floats, Floats]:
        """Each root's ln Z and each parameter's moment; if `hard`, the best score and state."""
        values, conditionals = self.collect(parameters, hard)
        if hard:
            for table in conditionals:
                table[:] = np.equal.outer(np.arange(len(table)), table.argmax(axis=0))
        return values, self._distribute(conditionals, parameters.shape[1:])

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
        for inputs, outputs, _, _, transpose in reversed(self._stages):
            table = tables.pop() * flow[outputs]
            flow[inputs] += transpose.dot(table.reshape(-1, *parameters.shape[1:]))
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

    def _distribute(self, conditionals: list[Floats], batch: tuple[int, ...]) -> Floats:
        if self._lone:  # A lone stage holds only roots, and here it reads every parameter.
            return self._lone.transpose.dot(conditionals[0].reshape(-1, *batch))[: self._parameters]
        flow = np.zeros((self._size, *batch))
        flow[self._root_places] = 1.0
        for inputs, outputs, _, _, transpose in reversed(self._stages):
            table = conditionals.pop()
            table *= flow[outputs]
            flow[inputs] += transpose.dot(table.reshape(-1, *batch))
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

    def collect(self, parameters: Floats, hard: bool) -> tuple[Floats, list[Floats]]:
        """The upward pass: the roots' values, and each stage's states given their separators.

        If `hard`, those are the scores that the states lose against the best one.
        """
        batch = parameters.shape[1:]
        source = np.empty((self._size, *batch))
        source[: self._parameters] = parameters
        source[self._parameters] = LOG_ZERO
        conditionals = []
        for stage, (inputs, outputs, width, matrix, _) in enumerate(self._stages):
            table = matrix.dot(source[inputs]).reshape(width, -1, *batch)
            if self.barred:
                np.add(table.T, self.barred[stage].T, out=table.T)
            top = np.maximum.reduce(table, out=source[outputs])
            table -= top
            if not hard:
                total = np.add.reduce(np.exp(table, out=table))
                table /= total
                top += np.log(total, out=total)
            conditionals.append(table)
        return source[self._root_places], conditionals


class _Layout:
    """Gathers a stage's matrix. Entries of one pattern are laid out together, for speed."""

    def __init__(self, width: int, log_zero: int) -> None:
        self.width, self.log_zero = width, log_zero
        self.patterns: dict[tuple[int, int], dict[tuple[str, int], list[int]]] = {}

    def add(
        self, shape: tuple[int, int], row: int, terms: Terms, inbox: Terms, allowed: Booleans | None
    ) -> None:
        """Add a clique of `shape` (size, separator's mask) whose message starts at `row`."""
        patterns = self.patterns.setdefault(shape, defaultdict(list))
        for mask, place in terms:
            patterns["feature", mask] += row, place
        for mask, place in inbox:
            patterns["message", mask] += row, place
        if self.width > 1 << shape[0]:
            patterns["padding", 0] += row, self.log_zero
        if allowed is not None:
            for state in np.flatnonzero(~allowed).tolist():
                patterns["forbidden", state] += row, self.log_zero

    def stage(self, outputs: slice) -> _Stage:
        height = outputs.stop - outputs.start
        all_rows, all_columns = [], []
        for (size, separator), patterns in self.patterns.items():
            states = np.arange(1 << size)
            rows = restriction(size, ~separator) * height + restriction(size, separator)
            for (kind, mask), pairs in patterns.items():
                if kind == "feature":
                    chosen = rows[states & mask == mask]
                elif kind == "padding":
                    chosen = np.arange(1 << size, self.width) * height
                else:
                    chosen = rows if kind == "message" else rows[mask : mask + 1]
                shift = restriction(size, mask) if kind == "message" else 0 * chosen
                all_rows.append(np.add.outer(pairs[::2], chosen, dtype=np.int32).ravel())
                all_columns.append(np.add.outer(pairs[1::2], shift, dtype=np.int32).ravel())
        rows, columns = np.concatenate(all_rows), np.concatenate(all_columns)
        used = np.zeros(columns.max() + 1, dtype=bool)
        used[columns] = True
        inputs: Integers | slice = np.flatnonzero(used)
        if used.mean() > 0.7:  # A few idle columns cost less than picking out the others.
            inputs, used[:] = slice(len(used)), True
        entries = rows, (used.cumsum(dtype=np.int32) - 1)[columns]
        shape = (self.width * height, int(used.sum()))
        if shape[0] * shape[1] <= _DENSE_ENTRIES:
            matrix = np.zeros(shape)
            matrix[entries] = 1.0
        else:
            matrix = sparse.csr_array((np.ones(len(rows)), entries), shape=shape)
        return _Stage(inputs, outputs, self.width, matrix, matrix.T)
