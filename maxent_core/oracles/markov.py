"""A Markov-chain estimate of the permanent, in the manner of Jerrum, Sinclair and Vigoda.

The chain moves on perfect matchings and on those that miss one pair of nodes (a hole). Each hole
has a weight, learnt on the way, that makes all holes equally likely. The entries are annealed from
all ones, where the permanent is n!. The sample sizes are practical ones, without their guarantee.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp

from ..arrays import Floats, Integers, Seed, Vector
from ..checks import as_count, as_vector
from ..errors import InputError, check_limit
from ..families.matchings import PerfectMatchings
from ..progress import report
from ..results import prints
from .estimate import Estimate
from .protocol import RandomOracle

MAX_CHAINS = 100_000
MAX_CHAIN_SIDE = 12
MAX_MOVES = 100_000
_STRIDE = 0.6  # the standard deviation of the log-weights that one phase adds
_SIGMAS = 3.5  # standard errors in the stated error


@prints("elements")
class MarkovChainOracle(RandomOracle):
    """Counts perfect matchings by annealed Markov chains on perfect and near-perfect matchings.

    Its stated error is 3.5 standard errors, so a fit's bounds are likely, not certain. Pass it to
    `max_entropy` with method="ellipsoid".

    Parameters
    ----------
    family : PerfectMatchings
    chains : int
        How many run at once: at least 200, and 8n² for n nodes a side.
    rng : int or numpy.random.Generator
        A seed or a generator.

    Methods
    -------
    walk
        The states of one chain, to look at.

    Examples
    --------
    >>> oracle = mx.MarkovChainOracle(mx.PerfectMatchings(nx.complete_bipartite_graph(3, 3)))
    >>> found = oracle.estimate(np.zeros(9))
    >>> print(abs(found.log_partition - np.log(6)) <= found.error)
    True
    """

    family: PerfectMatchings

    def __init__(self, family: PerfectMatchings, chains: int = 2000, rng: Seed = 0) -> None:
        if not isinstance(family, PerfectMatchings):
            raise InputError("The Markov chain counts the perfect matchings of a bipartite graph.")
        super().__init__(family, rng)
        side = len(family.left)
        check_limit("Nodes a side for the chain", side, MAX_CHAIN_SIDE, "Use the exact count.")
        self.chains = as_count(chains, "Chains", MAX_CHAINS, low=max(8 * side**2, 200))

    def estimate(self, log_weights: Floats) -> Estimate:
        """ln Z and the marginals from one run of the chains, with their likely errors."""
        scores, log_scale = self._scores(log_weights)
        chains = _Chains(scores, self.chains, self.rng)
        log_total, variance = chains.anneal()
        visits = chains.perfect_visits(25 * len(scores))[:, self.family.rows, self.family.columns]
        visits *= self.family.shares(log_weights)
        perfect = visits.sum(axis=1) / len(scores)
        share = perfect.mean()
        marginals = visits.mean(axis=0) / share
        misses = (visits - np.outer(perfect, marginals)) / (share * len(perfect))
        variance += perfect.var() / share**2 / len(perfect)
        spread = _SIGMAS * float(np.linalg.norm(misses, 2)) + 1 / len(perfect)
        # Resampling ties the chains together, which about doubles the variance.
        error = _SIGMAS * math.sqrt(2 * variance) + 1 / len(perfect)
        return Estimate(log_scale + log_total + math.log(share), marginals, error, spread)

    def walk(self, log_weights: Vector, moves: int = 1000) -> tuple[Integers, Floats]:
        """Follow one of the chains, once it is annealed.

        Parameters
        ----------
        log_weights : array_like
            One for each edge.
        moves : int
            How many swaps of two nodes' partners to propose.

        Returns
        -------
        partners : ndarray
            After each proposal, the index in `family.right` of each left node's partner. A pair
            that is no edge is a hole: both its nodes are unmatched.
        weights : ndarray
            How much each of these states counts in the estimate of the marginals.

        Examples
        --------
        >>> square = mx.PerfectMatchings([(0, 1), (1, 2), (2, 3), (3, 0)])
        >>> partners, weights = mx.MarkovChainOracle(square, 200).walk([0, 0, 0, 0], 50)
        >>> sorted({tuple(state) for state in partners.tolist()})
        [(0, 1), (1, 0)]
        """
        log_weights = as_vector(log_weights, self.family.elements, "log-weights")
        moves = as_count(moves, "Moves", MAX_MOVES, low=1)
        chains = _Chains(self._scores(log_weights)[0], self.chains, self.rng)
        chains.anneal()
        seen = [(chains.columns[:, -1].copy(), holes[-1]) for holes in chains.walk(moves)]
        return np.array([state for state, _ in seen]), np.exp([-holes for _, holes in seen])

    def _scores(self, log_weights: Floats) -> tuple[Floats, float]:
        """Log-entries with the scale of rows and columns taken out, and absent edges just poor."""
        scores, log_scale = self.family.log_entries(log_weights), 0.0
        for axis in (0, 1) * 5:
            sums = np.logaddexp.reduce(scores, axis=axis, keepdims=True)
            scores, log_scale = scores - sums, log_scale + float(sums.sum())
        best = self.family.raw_maximize(log_weights[None])[0]
        floor = scores[self.family.rows, self.family.columns][best].sum() - 20
        return np.maximum(scores, floor), log_scale


class _Chains:
    """A state is a permutation. It stands for its perfect matching and, summed with it, the n
    matchings that leave one of its edges out as a hole. Each column of `columns` is one chain.

    The first half of the chains choose the schedule and the holes' weights. Only the second half
    estimate the total, since weights tuned to a sample would bias an estimate from that sample.
    """

    def __init__(self, scores: Floats, count: int, rng: np.random.Generator) -> None:
        side = len(scores)
        self.scores, self.side, self.rng, self.half = scores.ravel(), side, rng, count // 2
        self.starts = side * np.arange(side)[:, None]
        self.columns = rng.permuted(np.tile(self.starts // side, 2 * self.half), axis=0)
        self.power = 0.0
        self.bonus = np.full(side**2, -math.log(side))  # ln of a hole's weight over its edge's

    def _log_weights(self, columns: Integers) -> tuple[Floats, Floats]:
        """ln of each state's weight, and ln of that over its perfect matching's."""
        entries = columns + self.starts
        bonuses = self.bonus.take(entries)
        top = np.maximum(bonuses.max(axis=0), 0)
        holes = top + np.log(np.exp(-top) + np.exp(bonuses - top).sum(axis=0))
        return self.power * self.scores.take(entries).sum(axis=0) + holes, holes

    def anneal(self) -> tuple[float, float]:
        """Raise the entries' power to 1. Returns ln of all states' weight, and its variance."""
        log_total, variance = math.lgamma(self.side + 1) + math.log(2), 0.0
        while self.power < 1:
            report("Running Markov chains", self.power)
            before, holes = self._log_weights(self.columns)
            self._advance(self.columns[:, : self.half] + self.starts, holes[: self.half])
            gains = (self._log_weights(self.columns)[0] - before).reshape(2, -1)
            log_means = logsumexp(gains, axis=1, keepdims=True) - math.log(self.half)
            weights = np.exp(gains - log_means)
            log_total += float(log_means[1, 0])
            variance += weights[1].var() / self.half
            marks = np.arange(weights.size) + self.rng.random()
            survivors = weights.cumsum().searchsorted(marks).clip(max=weights.size - 1)
            self.columns = self.columns.take(survivors, axis=1)
            deque(self.walk(3 * self.side), maxlen=0)
        return log_total, variance

    def _advance(self, entries: Integers, holes: Floats) -> None:
        """Raise the power a step, and move each hole's weight so that it stays as likely as any."""
        totals = self.scores[entries].sum(axis=0)
        perfect, shares = np.exp(-holes), np.exp(self.bonus[entries] - holes)
        typical = perfect @ totals / perfect.sum()
        seen = np.bincount(entries.ravel(), shares.ravel(), self.side**2)
        excess = np.bincount(entries.ravel(), (shares * (totals - typical)).ravel(), len(seen))
        drift = -excess / np.maximum(seen, 1e-300)
        step = _STRIDE / ((totals + (shares * drift[entries]).sum(axis=0)).std() + 1e-9)
        step = min(step, 1 - self.power, self.power + 1 / (1 + np.ptp(self.scores)))
        self.bonus += step * drift + 0.7 * np.log((perfect.sum() / len(seen) + 1) / (seen + 1))
        self.power += step

    def perfect_visits(self, moves: int) -> Floats:
        """For each chain and entry, the share of time in a perfect matching that holds it."""
        visits = np.zeros((2 * self.half, self.side, self.side))
        cells = self.starts + self.side**2 * np.arange(len(visits))
        for holes in self.walk(moves):
            visits.ravel()[cells + self.columns] += np.exp(-holes) / moves
        return visits

    def walk(self, moves: int) -> Iterator[Floats]:
        """Metropolis moves that swap two rows' columns. Yields `_log_weights`' second part."""
        weight, holes = self._log_weights(self.columns)
        for _ in range(moves):
            # Swapping a row with itself, now and then, breaks the parity of the permutations.
            picks = self.rng.integers(self.side, size=(2, len(weight)))
            cells = picks * len(weight) + np.arange(len(weight))
            trial = self.columns.copy()
            trial.ravel()[cells] = self.columns.take(cells[::-1])
            new_weight, new_holes = self._log_weights(trial)
            taken = weight - new_weight < self.rng.standard_exponential(len(weight))
            self.columns = np.where(taken, trial, self.columns)
            weight, holes = np.where(taken, new_weight, weight), np.where(taken, new_holes, holes)
            yield holes
