"""Entropies as data: a positive combination Σ w_r H_r of entropies on thin regions."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats, sums_at
from ..errors import check_limit
from ..progress import report
from ..results import prints
from .factors import check_shape
from .inference.constraints import Impossible
from .inference.elimination import Clique, owners_of
from .inference.messages import LOG_ZERO, Messages
from .model import Model
from .polytope import LocalPolytope, normalized, propagate_zeros
from .states import Domain, Scope, at, by_shape, feature_counts, mask_of, subsets
from .structure import Feature

MAX_REGION_ENTRIES = 5_000_000
_COVARIANCES = "Entries in the regions' covariances"
_SMALLER = "Use fewer or smaller blocks and hyperedges."
_SMALLER_TREES = "Let fewer regions hold the same edge, as the edge-wise entropy does."

Region = list[Clique]


@prints("exact weights regions")
class Entropy:
    """H(η) = Σ w_r H_r(η), a positive combination of the entropies of some regions.

    Each region is a junction tree, and regions agree wherever their cliques overlap. Build one
    with `exact_entropy`, `edgewise_entropy`, `block_entropy`, `tree_entropy` or `chordal_entropy`.
    The moments on which it is defined are its polytope.

    Attributes
    ----------
    model : Model
    regions : list of list of tuple
        The cliques of each region.
    weights : ndarray
        The weight of each region.
    exact : bool
        Whether there is one region, so that the polytope is the marginal polytope.

    Methods
    -------
    lp_value, maximize

    Examples
    --------
    >>> entropy = mx.block_entropy(mx.max_cut_model(nx.path_graph(3)), [(0, 1)], [2])
    >>> entropy.regions, entropy.weights
    ([[(0, 1)], [(1, 2)]], array([2., 1.]))
    """

    def __init__(
        self,
        model: Model,
        regions: list[Region],
        weights: Sequence[float],
        domains: list[Domain] | None = None,
        single_pass: bool = False,
    ) -> None:
        # A *slot* is one region's copy of one feature, and a region's distribution is given by the
        # parameters in its slots. Regions must agree on every subset of their cliques, so each has
        # slots; a lone region needs only the model's features. The last slot is a blank.
        self.model = model
        self.weights = np.array(weights, dtype=float)
        self.exact = len(regions) == 1
        self._regions = regions
        self.cliques = [clique for region in regions for clique in region]
        self.clique_weights = np.repeat(self.weights, [len(region) for region in regions])
        self.columns, self.size = dict(model.columns), model.size
        self.slots: list[dict[Scope, int]] = []  # By clique, its region's first slot for a scope.
        domains = domains or [(True,) * size for size in model.sizes]
        terms, allowed, columns, slot_weights = (
            self._lay_out_one(domains) if self.exact else self._lay_out()
        )
        self.slot_columns = np.array([*columns, self.size])
        self.slot_weights = np.array([*slot_weights, self.weights[0]])
        self.copies = np.bincount(self.slot_columns)
        if not self.exact:
            self.check_covariances(self.copies > 1, _SMALLER_TREES)
        self.messages = Messages(
            self.cliques, domains, terms, allowed, len(columns) + 1, single_pass
        )
        self.root_weights = self.clique_weights[self.messages.roots]
        if (
            model.allowed
            and self.best_scores(np.zeros((1, len(self.slot_columns)))) < LOG_ZERO / 1e50
        ):
            raise Impossible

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
        """A vertex of the polytope that maximizes direction·η: by max-product, or else by HiGHS.

        Parameters
        ----------
        directions : array_like
            A number for each feature along the last axis. Other axes are a batch.

        Returns
        -------
        ndarray
            Moments, of the same shape.

        Examples
        --------
        >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
        >>> mx.edgewise_entropy(triangle).maximize(triangle.theta)
        array([0.5, 0.5, 0.5, 0. , 0. , 0. ])
        """
        size = self.model.size
        given = self.model.vector(directions, "entries of a direction", batch=True, largest=1e300)
        rows = normalized(given.reshape(-1, size))
        if self.exact:
            return self.moments(self.share(rows), hard=True).reshape(given.shape)
        return self.polytope.maximize(rows)[:, :size].reshape(given.shape)

    def lp_value(self) -> float:
        """The maximum of θ·η + constant over this entropy's polytope, where its paths end.

        Returns
        -------
        float
            At least the best score of an assignment, and equal to it if the entropy is exact.

        Examples
        --------
        >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
        >>> round(mx.edgewise_entropy(triangle).lp_value(), 9)
        3.0
        """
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
        if self.exact:
            return values
        shape = len(values), len(self.copies)
        places = np.add.outer(shape[1] * np.arange(shape[0]), self.slot_columns)
        return sums_at(places.ravel(), values.ravel(), math.prod(shape)).reshape(shape)

    def moments(self, parameters: Floats, hard: bool = False) -> Floats:
        """The model's moments for each row of parameters, averaged over the regions."""
        return self.averaged(self.slot_moments(parameters, hard))

    def slot_moments(self, parameters: Floats, hard: bool = False) -> Floats:
        """Each region's own moments, for each row of parameters."""
        moments = np.empty_like(parameters)
        for rows in self.batches(len(parameters)):
            moments[rows] = self.messages.infer(parameters[rows].T, hard)[1].T
        return moments

    def averaged(self, moments: Floats) -> Floats:
        """The model's moments from each row of moments by slot."""
        return np.minimum(self.totals(moments) / self.copies, 1.0)[:, : self.model.size]

    def covariance(self, parameters: Floats) -> Floats:
        """Of the features, for an exact entropy. Doubling the weight of the states with feature f
        moves the moments by exactly Cov(f, ·)/(1 + η_f)."""
        size = self.model.size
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
        size = self.messages.batch
        for first in range(0, count, size):
            if first:
                report("Passing messages", first / count)
            yield slice(first, first + size)

    def check_covariances(self, shared: Booleans, advice: str) -> None:
        """Refuse a Newton step that is too large, if it is over the `shared` columns."""
        sizes = self.model.sizes
        if len(self.cliques) * max(sizes) ** (2 * max(len(c.scope) for c in self.cliques)) > (
            MAX_REGION_ENTRIES
        ):
            counts, entries = np.append(0, shared.cumsum()), 0
            for shape, group in by_shape([clique.scope for clique in self.cliques], sizes).items():
                firsts = np.array([[self.columns[p] for p in subsets(s)[1:]] for s in group])
                each = counts[firsts + feature_counts(shape)[1:]] - counts[firsts]
                entries += int(np.square(each.sum(axis=1)).sum())
            check_limit(_COVARIANCES, entries, MAX_REGION_ENTRIES, advice)

    def _lay_out_one(self, domains: list[Domain]) -> _Layout:
        """Give each scope's features, and its table of zeros, to a clique that holds it."""
        model, cliques = self.model, self.cliques
        owners = owners_of(cliques)
        fixed = {v for v, domain in enumerate(domains) if sum(domain) == 1}
        leaves = [(i, c.scope) for i, c in enumerate(cliques) if not fixed.isdisjoint(c.scope)]
        holders = {part: index for index, scope in leaves for part in subsets(scope)}
        terms: list[list[tuple[int, int]]] = [[] for _ in cliques]
        allowed = defaultdict(list)
        for part, column in model.columns.items():
            owner = holders[part] if part in holders else min([owners[v] for v in part])
            terms[owner].append((mask := mask_of(part, cliques[owner].scope), column))
            if part in model.allowed and not fixed.issuperset(part):
                table = model.allowed[part].reshape(model.shape(part), order="F")
                allowed[owner].append((mask, table[np.ix_(*at(domains, part))].ravel("F")))
        return terms, allowed, list(range(model.size)), [self.weights[0]] * model.size

    def _lay_out(self) -> _Layout:
        """Give each region slots for every subset of its cliques."""
        model, scopes = self.model, [clique.scope for clique in self.cliques]
        check_cliques(model, scopes)
        terms: list[list[tuple[int, int]]] = []
        columns: list[int] = []
        weights: list[float] = []
        for region, weight in zip(self._regions, self.weights.tolist(), strict=True):
            slots: dict[Scope, int] = {}
            for scope, separator, _, _ in region:
                own, counts = ~mask_of(separator, scope), feature_counts(at(model.sizes, scope))
                terms.append([])
                self.slots.append(slots)
                for mask, part in enumerate(subsets(scope)):
                    if mask & own:
                        slots[part] = len(columns)
                        terms[-1].append((mask, len(columns)))
                        if (first := self.columns.setdefault(part, self.size)) == self.size:
                            self.size += counts[mask]
                        columns += range(first, first + counts[mask])
            weights += [weight] * (len(columns) - len(weights))
        tables = propagate_zeros(model, scopes) if model.allowed else {}
        allowed = {i: [(-1, tables[scope])] for i, scope in enumerate(scopes) if scope in tables}
        return terms, allowed, columns, weights


_Layout = tuple[
    list[list[tuple[int, int]]], dict[int, list[tuple[int, Booleans]]], list[int], list[float]
]


def _covariance_entries(model: Model, scopes: Collection[Scope]) -> int:
    """The features on all of a clique's variables count as one, since they are seldom shared."""
    entries = 0
    for shape, count in Counter([at(model.sizes, scope) for scope in scopes]).items():
        check_shape(shape)
        states = math.prod(shape)
        entries += count * max((states - feature_counts(shape)[-1] + 1) ** 2, states)
    return entries if len(scopes) > 1 else 0


def check_cliques(model: Model, scopes: Collection[Scope], advice: str = _SMALLER) -> None:
    check_limit(_COVARIANCES, _covariance_entries(model, scopes), MAX_REGION_ENTRIES, advice)
