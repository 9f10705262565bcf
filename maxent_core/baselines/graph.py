"""A model as a factor graph: tables of scores, and the messages that pass between them.

*Nodes* are the variables and, if asked for, the overlaps of hyperedges. *Factors* are the
hyperedges. Two flat arrays hold everything: *entries* (the nodes' tables, then the factors') and
*messages* (one from each factor to each of its nodes). Their last axis is a batch, such as
temperatures or steps.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Floats, Integers
from ..errors import check_limit
from ..graphical.model import Model, checked, typical_weight
from ..graphical.polytope import propagate_zeros
from ..graphical.states import Scope, Shape, by_shape, mask_of, places, potentials, subsets
from ..graphical.structure import SMALLER_MODEL

MAX_ENTRIES = 30_000_000
NEVER = -1e100  # The score of a forbidden entry. It is finite, so that differences are defined.


class Link(NamedTuple):
    """The messages from some factors to one node of each."""

    span: slice  # Among the messages.
    states: Integers  # The nodes' entries, shaped to broadcast against the factors' tables.
    others: tuple[int, ...]  # The axes of the tables that are not the node's.

    def of(self, messages: np.ndarray) -> np.ndarray:
        """A view of these messages, which broadcasts against the tables."""
        return messages[self.span].reshape(*self.states.shape, -1)


class Factors(NamedTuple):
    """Factors of one shape, stacked. `tables` has an axis for each variable, then factor, batch."""

    span: slice  # Among the entries.
    tables: Floats
    links: list[Link]
    columns: Integers  # The feature of each entry, and one past the last for the first entry.


class FactorGraph:
    """With `overlaps`, tables that agree with their nodes form the edge-wise entropy's polytope.

    With `disjoint`, the factors of one stack share no variable, so they can be updated at once.
    """

    def __init__(self, model: Model, overlaps: bool = False, disjoint: bool = False) -> None:
        self.model = checked(model)
        self.hyperedges = [scope for scope in model.hyperedges if len(scope) > 1]
        shared = _overlaps(self.hyperedges) if overlaps else []
        self.nodes = model.scopes[: len(model.sizes)] + shared
        self.width = max(math.prod(shape) for shape in by_shape(self.nodes, model.sizes))
        self.node_entries = self.width * len(self.nodes)
        sizes = [math.prod(model.shape(scope)) for scope in self.hyperedges]
        size = self.node_entries + sum(sizes)
        check_limit("Entries in all tables", size, MAX_ENTRIES, SMALLER_MODEL)
        self.scores = np.zeros((size, 1))  # With the constant, they add up to the model's score.
        self.factors: list[Factors] = []
        self._stack(disjoint)
        self.receivers = _joined(link.states for f in self.factors for link in f.links)
        self._fill()

    def node_tables(self, entries: Floats) -> Floats:
        """A view of the nodes' entries, as states × nodes × batch."""
        return entries[: self.node_entries].reshape(self.width, len(self.nodes), -1)

    def tables(self, entries: Floats) -> Iterator[Floats]:
        """Views of every stack, the nodes' first, as states × tables × batch."""
        yield self.node_tables(entries)
        for factors in self.factors:
            yield entries[factors.span].reshape(-1, factors.tables.shape[-2], entries.shape[-1])

    @cached_property
    def inbox(self) -> sparse.csr_array:
        """Sums the messages that each of the nodes' entries receives."""
        count = len(self.receivers)
        cells = self.receivers, np.arange(count)
        return sparse.csr_array((np.ones(count), cells), shape=(self.node_entries, count))

    @cached_property
    def disagreement(self) -> sparse.csr_array:
        """From probabilities by entry to, for each message, the factor's margin less the node's."""
        rows, columns = [np.arange(len(self.receivers))], [self.receivers]
        for span, tables, links, _ in self.factors:
            for link in links:
                rows.append(np.broadcast_to(link.of(rows[0]), tables.shape))
                columns.append(np.arange(span.start, span.stop))
        cells = _joined(rows), _joined(columns)
        signs = np.where(cells[1] < self.node_entries, -1.0, 1.0)
        return sparse.csr_array((signs, cells), shape=(len(self.receivers), len(self.scores)))

    def beliefs(self, messages: Floats) -> Floats:
        """Each table's scores, with all that it has been told by the rest of the graph."""
        entries = np.repeat(self.scores, messages.shape[-1], axis=1)
        entries[: self.node_entries] += self.inbox @ messages
        cavities = entries[self.receivers] - messages
        for span, tables, links, _ in self.factors:
            joint = entries[span].reshape(*tables.shape[:-1], -1)
            for link in links:
                joint += link.of(cavities)
        return entries

    def bound(self, best: Floats, messages: Floats) -> float:
        """The sum of each table's best score after these messages, with room for its rounding."""
        rounding = 4e-16 * (abs(best).sum() + abs(messages).sum() + abs(self.model.constant))
        return float(best.sum() + self.model.constant + rounding)

    def decode(self, entries: Floats) -> Integers:
        """Each variable's best state, for one column of entries."""
        return self.node_tables(entries)[:, : len(self.model.sizes), 0].argmax(axis=0)

    def moments(self, probabilities: Floats) -> Floats:
        """Batch × features: a variable's from its node, and the others' from the factors."""
        sums = probabilities.copy()
        for span, tables, _, _ in self.factors:
            joint = sums[span].reshape(*tables.shape[:-1], -1)
            for axis in range(tables.ndim - 2):  # State 0 now stands for "any state".
                joint[(slice(None),) * axis + (0,)] = joint.sum(axis=axis)
        return np.minimum(self._features @ sums, 1.0).T

    @cached_property
    def _features(self) -> sparse.csr_array:
        """Averages the entries that stand for each feature."""
        positions, states = self.model.indicators
        columns = _joined(factors.columns for factors in self.factors)
        joint = np.flatnonzero((columns >= len(states)) & (columns < self.model.size))
        rows = np.append(np.arange(len(states)), columns[joint])
        entries = np.append(states * len(self.nodes) + positions, self.node_entries + joint)
        cells = 1 / np.bincount(rows)[rows], (rows, entries)
        return sparse.csr_array(cells, shape=(self.model.size, len(self.scores)))

    def _stack(self, disjoint: bool) -> None:
        model, count = self.model, len(self.nodes)
        numbers = {node: number for number, node in enumerate(self.nodes)}
        stacks: dict[tuple[int, Shape, Scope], list[tuple[Scope, list[int]]]] = defaultdict(list)
        turns = colours(self.hyperedges) if disjoint else [0] * len(self.hyperedges)
        for scope, colour in zip(self.hyperedges, turns, strict=True):
            parts = [part for part in subsets(scope) if part in numbers]
            masks = tuple([mask_of(part, scope) for part in parts])
            stacks[colour, model.shape(scope), masks].append((scope, [numbers[p] for p in parts]))
        entry, message = self.node_entries, 0
        self._scopes: list[list[Scope]] = []
        for (_, shape, masks), members in sorted(stacks.items()):
            self._scopes.append(scopes := [scope for scope, _ in members])
            links = []
            for mask, nodes in zip(masks, np.array([nodes for _, nodes in members]).T, strict=True):
                own = [size if mask >> axis & 1 else 1 for axis, size in enumerate(shape)]
                states = np.arange(math.prod(own)).reshape(own, order="F")[..., None]
                span = slice(message, message := message + states.size * len(nodes))
                others = tuple(axis for axis, size in enumerate(own) if size == 1)
                links.append(Link(span, states * count + nodes, others))
            columns = np.insert(places(model.columns, scopes, shape), 0, model.size, axis=1)
            span = slice(entry, entry := entry + columns.size)
            tables = self.scores[span].reshape(*shape, -1, 1)
            self.factors.append(Factors(span, tables, links, _stacked(columns, shape)))

    def _fill(self) -> None:
        """Share θ out so that the factors favour no state of a node, as in ±1 form."""
        model, nodes = self.model, self.node_tables(self.scores)[..., 0]
        positions, states = model.indicators
        nodes[states, positions] = model.theta[: len(states)]
        holders = np.bincount(_joined(f.columns for f in self.factors), minlength=model.size + 1)
        shares = np.append(model.theta, 0.0) / np.maximum(holders, 1)
        shares[: len(states)] = 0.0
        ordinary = 1e4 * typical_weight(model)  # Spreading a huge penalty would drown the rest.
        allowed = propagate_zeros(model, model.hyperedges) if model.allowed else {}
        for (_, tables, links, columns), scopes in zip(self.factors, self._scopes, strict=True):
            shape = tables.shape[:-2]
            weights = shares[columns.T.reshape(len(scopes), -1)[:, 1:]]
            tables[..., 0] = _stacked(potentials(weights, shape), shape)
            usual = _stacked(potentials(weights * (abs(weights) < ordinary), shape), shape)
            usual -= usual.mean(axis=tuple(range(len(shape)))) * (1 - 1 / len(shape))
            for link in links:
                if len(link.others) == len(shape) - 1:
                    mean = usual.mean(axis=link.others, keepdims=True)
                    tables[..., 0] -= mean
                    np.add.at(self.scores[:, 0], link.states, mean)
            if allowed:
                everything = np.ones(math.prod(shape), dtype=bool)
                free = np.array([allowed.get(scope, everything) for scope in scopes])
                tables[~_stacked(free, shape)] = NEVER
        lengths = [math.prod(model.shape(node)) for node in self.nodes]
        nodes[np.arange(self.width)[:, None] >= lengths] = NEVER
        for number, node in enumerate(self.nodes):
            if node in allowed:
                nodes[np.flatnonzero(~allowed[node]), number] = NEVER
        self.possible = self.scores > NEVER / 2


def colours(groups: Iterable[Iterable[int]]) -> list[int]:
    """A colour for each group, chosen greedily, so that no two of one colour share a member."""
    taken: dict[int, int] = defaultdict(int)  # Sets of colours, as bits.
    found = []
    for group in groups:
        used = 0
        for member in group:
            used |= taken[member]
        free = ~used & (used + 1)
        for member in group:
            taken[member] |= free
        found.append(free.bit_length() - 1)
    return found


def softmax(scores: Floats) -> Floats:
    """Probabilities ∝ exp(scores) along the first axis."""
    weights = np.exp(scores - scores.max(axis=0))
    return weights / weights.sum(axis=0)


def _overlaps(hyperedges: list[Scope]) -> list[Scope]:
    """The sets of two or more variables that are all that two hyperedges have in common."""
    holders = defaultdict(list)
    for scope in hyperedges:
        for pair in combinations(scope, 2):
            holders[pair].append(scope)
    shared = {
        tuple([v for v in first if v in second])
        for scopes in holders.values()
        for first, second in combinations(scopes, 2)
    }
    return sorted(shared)


def _stacked(rows: np.ndarray, shape: Shape) -> np.ndarray:
    """Flat tables, one a row, with an axis for each variable and the tables last."""
    return rows.reshape(-1, *shape[::-1]).T


def _joined(arrays: Iterable[Integers]) -> Integers:
    return np.concatenate([np.zeros(0, np.intp), *arrays], axis=None)
