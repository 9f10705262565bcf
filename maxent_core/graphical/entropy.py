"""Entropies as data: a positive combination Σ w_r H_r of entropies on thin regions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats
from ..checks import as_list, as_vector
from ..errors import InputError, check_limit
from ..progress import report
from .inference.elimination import Clique, junction_tree, owners_of
from .inference.messages import LOG_ZERO, Messages
from .model import Feature, Model, Variable, check_hyperedge, checked
from .polytope import IMPOSSIBLE, LocalPolytope, normalized, propagate_zeros
from .states import Scope, mask_of, restriction, subsets

MAX_REGION_ENTRIES = 5_000_000
MAX_WEIGHT_RATIO = 1e6
_SMALLER = "Use fewer or smaller blocks and hyperedges."
_BATCH_STATES = 1_000_000

Region = list[Clique]


class Entropy:
    """Regions, each a junction tree, with their weights. The functions below build them.

    A *slot* is one region's copy of one feature, and a region's distribution is given by the
    parameters in its slots. Regions must agree on every subset of their cliques, so each has a
    slot; a lone region needs only the model's features. The last slot is a blank, for padding.
    """

    def __init__(self, model: Model, regions: list[Region], weights: Sequence[float]) -> None:
        self.model = model
        self.weights = np.array(weights, dtype=float)
        self.exact = len(regions) == 1
        self._regions = regions
        self.cliques = [clique for region in regions for clique in region]
        self.clique_weights = np.repeat(self.weights, [len(region) for region in regions])
        self.columns = dict(model.columns)
        self.slots: list[dict[Scope, int]] = []  # For each clique, the slots of its region.
        terms, allowed, columns, slot_weights = (
            self._lay_out_one() if self.exact else self._lay_out()
        )
        self.slot_columns = np.array([*columns, len(self.columns)])
        self.slot_weights = np.array([*slot_weights, self.weights[0]])
        self.copies = np.bincount(self.slot_columns)
        self.messages = Messages(self.cliques, terms, allowed, len(self.slot_columns))
        self.root_weights = self.clique_weights[self.messages.roots]
        if (
            model.allowed
            and self.best_scores(np.zeros((1, len(self.slot_columns)))) < LOG_ZERO / 1e50
        ):
            raise InputError(f"{IMPOSSIBLE}.")

    def __repr__(self) -> str:
        return f"Entropy({len(self.weights)} regions of {self.model})"

    @property
    def regions(self) -> list[list[Feature]]:
        """Each region's cliques, leaving out those that are only a separator of another."""
        found = []
        for region in self._regions:
            separators = {clique.separator for clique in region}
            found.append([self.model.labels(c.scope) for c in region if c.scope not in separators])
        return found

    @cached_property
    def polytope(self) -> LocalPolytope:
        return LocalPolytope(self.model, [clique.scope for clique in self.cliques])

    def maximize(self, directions: ArrayLike) -> Floats:
        """For each direction (the last axis), a vertex of the polytope furthest along it."""
        size = len(self.model.features)
        given = as_vector(directions, size, "entries of a direction", batch=True, largest=1e300)
        rows = normalized(given.reshape(-1, size))
        if self.exact:
            return self.moments(self.share(rows), hard=True).reshape(given.shape)
        return self.polytope.maximize(rows)[:, :size].reshape(given.shape)

    def lp_value(self) -> float:
        """The maximum of θ·η + constant over this entropy's polytope."""
        if not self.exact:
            return self.polytope.solve()[0]
        return float(self.maximize(self.model.theta) @ self.model.theta) + self.model.constant

    def share(self, theta: Floats) -> Floats:
        """Parameters, the same in each region, whose weighted sum is θ. Acts on the last axis."""
        totals = np.zeros((*theta.shape[:-1], len(self.copies)))
        totals[..., : theta.shape[-1]] = theta
        return (totals / np.bincount(self.slot_columns, self.slot_weights))[..., self.slot_columns]

    def totals(self, values: Floats) -> Floats:
        """For each row of values by slot, their sum over the copies of each feature."""
        order = np.argsort(self.slot_columns, kind="stable")
        return np.add.reduceat(values[:, order], self.copies.cumsum() - self.copies, axis=1)

    def moments(self, parameters: Floats, hard: bool = False) -> Floats:
        """The model's moments for each row of parameters, averaged over the regions."""
        return self.averaged(self.slot_moments(parameters, hard))

    def slot_moments(self, parameters: Floats, hard: bool = False) -> Floats:
        moments = np.empty_like(parameters)
        for rows in self.batches(len(parameters)):
            moments[rows] = self.messages.infer(parameters[rows].T, hard)[1].T
        return moments

    def averaged(self, moments: Floats) -> Floats:
        """The model's moments from each row of moments by slot."""
        return np.minimum(self.totals(moments) / self.copies, 1.0)[:, : len(self.model.features)]

    def covariance(self, parameters: Floats) -> Floats:
        """Of the features, for an exact entropy. Doubling the weight of the states with feature f
        moves the moments by exactly Cov(f, ·)/(1 + η_f)."""
        size = len(self.model.features)
        moments = self.moments(parameters + np.log(2) * np.eye(size + 1))  # The blank moves none.
        return (moments[:size] - moments[size]) * (1 + moments[size, :, None])

    def best_scores(self, parameters: Floats) -> Floats:
        """Σ w_r max_x (parameters_r · φ(x)) for each row: a bound, if the row is a split of θ."""
        scores = np.empty(len(parameters))
        for rows in self.batches(len(parameters)):
            scores[rows] = self.root_weights @ self.messages.collect(parameters[rows].T, True)[0]
        return scores

    def at(self, parameters: Floats) -> Floats:
        """Σ w_r H_r for each row of parameters."""
        values = np.empty(len(parameters))
        for rows in self.batches(len(parameters)):
            values[rows] = self.messages.entropy(parameters[rows].T, self.root_weights)
        return values

    def batches(self, count: int) -> Iterator[slice]:
        """Slices of `count` rows, each small enough to pass messages on at once."""
        size = max(1, _BATCH_STATES // self.messages.states)
        for first in range(0, count, size):
            if first:
                report("Passing messages", first / count)
            yield slice(first, first + size)

    def _lay_out_one(self) -> "_Layout":
        """Give each feature, and each table of zeros, to the first clique that holds it."""
        model, cliques = self.model, self.cliques
        owners = owners_of(cliques)
        terms: list[list[tuple[int, int]]] = [[] for _ in cliques]
        allowed: dict[int, Booleans] = {}
        for column, part in enumerate(model.scopes):
            owner = min([owners[variable] for variable in part])
            mask = mask_of(part, scope := cliques[owner].scope)
            terms[owner].append((mask, column))
            if part in model.allowed:
                table = model.allowed[part][restriction(len(scope), mask)]
                allowed[owner] = table & allowed.get(owner, True)
        return terms, allowed, list(range(len(model.scopes))), [self.weights[0]] * len(model.scopes)

    def _lay_out(self) -> "_Layout":
        """Give each region a slot for every subset of its cliques."""
        scopes = [clique.scope for clique in self.cliques]
        _check_cliques(scopes)
        terms: list[list[tuple[int, int]]] = []
        columns: list[int] = []
        weights: list[float] = []
        for region, weight in zip(self._regions, self.weights.tolist(), strict=True):
            slots: dict[Scope, int] = {}
            for scope, separator, _, _ in region:
                own = ~mask_of(separator, scope)
                terms.append([])
                self.slots.append(slots)
                for mask, part in enumerate(subsets(scope)):
                    if mask & own:
                        slots[part] = len(columns)
                        terms[-1].append((mask, len(columns)))
                        columns.append(self.columns.setdefault(part, len(self.columns)))
            weights += [weight] * len(slots)
        tables = propagate_zeros(self.model, scopes) if self.model.allowed else {}
        return terms, {i: tables[s] for i, s in enumerate(scopes) if s in tables}, columns, weights


_Layout = tuple[list[list[tuple[int, int]]], dict[int, Booleans], list[int], list[float]]


def exact_entropy(model: Model) -> Entropy:
    """The true entropy H(η), on a junction tree. Its polytope is the marginal polytope."""
    return Entropy(model, [junction_tree(checked(model).hyperedges)], [1.0])


def edgewise_entropy(model: Model) -> Entropy:
    """Johnson's Eq. 10, Σ_E H_E(η[E]), with one term for every feature."""
    if _covariance_entries(checked(model).hyperedges) <= MAX_REGION_ENTRIES:
        _check_cliques(
            model.scopes, "The block entropy, with a term for each hyperedge, is within it."
        )
    return Entropy(model, [[Clique(s)] for s in model.scopes], [1.0] * len(model.scopes))


def block_entropy(
    model: Model, blocks: Iterable[Iterable[Variable]], weights: ArrayLike | None = None
) -> Entropy:
    """Σ w_B H_B(η[B]) over blocks of variables. Weights default to 1."""
    regions = [[Clique(scope)] for scope in block_scopes(model, blocks)]
    return _combine(model, regions, [1.0] * len(regions) if weights is None else weights)


def tree_entropy(
    model: Model, trees: Iterable[Iterable[Feature]] | None = None, weights: ArrayLike | None = None
) -> Entropy:
    """Σ w_T H_T(η[T]) over trees, each a list of edges. K trees default to weight 1/K each."""
    if trees is None:
        nodes = [(variable,) for variable in checked(model).variables]
        return chordal_entropy(model, [[*tree, *nodes] for tree in tree_cover(model)], weights)
    listed = [as_list(tree, "A tree") for tree in as_list(trees, "The trees")]
    for number, tree in enumerate(listed, 1):
        edges = [checked(model).scope(edge) for edge in tree]
        if any(len(edge) != 2 for edge in edges):
            raise InputError(f"Tree {number} has an edge that is not a pair of variables.")
        if cycles := nx.cycle_basis(nx.Graph(edges)):
            raise InputError(f"Tree {number} has a cycle through {model.describe(cycles[0])}.")
    return chordal_entropy(model, listed, weights)


def chordal_entropy(
    model: Model, subgraphs: Iterable[Iterable[Feature]], weights: ArrayLike | None = None
) -> Entropy:
    """Σ w_G H_G(η[G]) over thin subgraphs, each a list of edges or cliques.

    One that is not chordal gains chords. K subgraphs default to weight 1/K each.
    """
    listed = as_list(subgraphs, "The subgraphs")
    regions = [junction_tree(block_scopes(model, subgraph)) for subgraph in listed]
    return _combine(
        model, regions, [1 / len(listed) for _ in listed] if weights is None else weights
    )


def tree_cover(model: Model) -> list[list[Feature]]:
    """Spanning forests that between them hold every edge. Each prefers the least used edges."""
    graph = nx.Graph()
    graph.add_edges_from((scope for scope in checked(model).scopes if len(scope) == 2), weight=0)
    trees: list[list[Feature]] = []
    while not trees or any(uses == 0 for _, _, uses in graph.edges(data="weight")):
        edges = list(nx.minimum_spanning_edges(graph, data=False))
        for u, v in edges:
            graph[u][v]["weight"] += 1
        report("Covering the graph with trees", len(trees) / (len(trees) + 5))
        trees.append([model.labels(sorted(edge)) for edge in edges])
    return trees


def log_partition(model: Model) -> float:
    """ln Z, with the model's constant and forbidden states included."""
    entropy = exact_entropy(model)
    values, _ = entropy.messages.collect(entropy.share(model.theta), hard=False)
    return float(values.sum()) + model.constant


def block_scopes(model: Model, blocks: Iterable[Iterable[Variable]]) -> list[Scope]:
    """The positions of the variables of each block."""
    scopes = [checked(model).scope(block) for block in as_list(blocks, "The blocks")]
    if not all(scopes):
        raise InputError("A block is empty. Give it at least one variable.")
    _check_cliques(scopes)
    return scopes


def _covariance_entries(scopes: Collection[Scope]) -> int:
    return sum(4 ** len(scope) for scope in scopes) if len(scopes) > 1 else 0


def _check_cliques(scopes: Collection[Scope], advice: str = _SMALLER) -> None:
    check_hyperedge(max(map(len, scopes), default=0))
    entries = _covariance_entries(scopes)
    check_limit("Entries in the regions' covariances", entries, MAX_REGION_ENTRIES, advice)


def _combine(model: Model, regions: list[Region], weights: ArrayLike) -> Entropy:
    """Drop regions of weight 0, and make a block of each hyperedge that none of the rest holds."""
    given = as_vector(weights, len(regions), "weights of regions")
    if (given < 0).any():
        raise InputError("The regions' weights cannot be negative: the entropy must be concave.")
    kept = [(r, w) for r, w in zip(regions, given.tolist(), strict=True) if r and w > 0]
    if any(not 1 / MAX_WEIGHT_RATIO <= weight <= MAX_WEIGHT_RATIO for _, weight in kept):
        limits = f"{1 / MAX_WEIGHT_RATIO:g} and {MAX_WEIGHT_RATIO:g}"
        raise InputError(f"A region's weight must be 0, or between the limits {limits}.")
    scopes = {clique.scope for region, _ in kept for clique in region}
    _check_cliques(scopes)
    covered = {part for scope in scopes for part in subsets(scope)}
    kept += [([Clique(scope)], 1.0) for scope in checked(model).hyperedges if scope not in covered]
    return Entropy(model, [region for region, _ in kept], [weight for _, weight in kept])
