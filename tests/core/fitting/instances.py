"""Fitting problems whose answers are known, because the target is made from the weights."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.linalg import null_space, orth
from scipy.special import entr

import maxent_core as mx
from tests.core.families import brute

FAMILIES = [
    brute.trees(nx.cycle_graph(3)),
    brute.trees(nx.MultiGraph([*brute.TRIANGLE, (0, 1)])),
    brute.trees(nx.Graph(brute.DIAMOND)),
    brute.perfect_matchings(nx.cycle_graph(4)),
    brute.perfect_matchings(nx.MultiGraph([*nx.grid_2d_graph(2, 3).edges, ((0, 0), (0, 1))])),
    brute.matchings(nx.path_graph(4)),
    brute.independent_sets(nx.path_graph(3)),
    brute.cycles(nx.complete_graph(4)),
    brute.subsets(["ab", "bc", "acd", "d", ""]),
]


@dataclass
class Instance:
    """`used` are the members of the target's face, and `solution` is λ* within it."""

    family: mx.Family
    members: np.ndarray
    used: np.ndarray
    solution: np.ndarray
    target: np.ndarray
    entropy: float

    @classmethod
    def random(cls, rng, family=None, members=None):
        """With tied weights, weights of mixed sizes, and a third of the targets on a face."""
        if family is None:
            family, members = FAMILIES[rng.integers(len(FAMILIES))]
        size = members.shape[1]
        scores = members @ rng.integers(-1, 2, size) * (rng.random() < 0.4)
        used = members[scores == scores.max()]
        weights = [
            rng.normal(size=size),
            rng.integers(0, 2, size),
            rng.choice([-4, 1e-3, 4], size),
            np.zeros(size),
        ][rng.integers(4)]
        along = orth((used - used[0]).T)
        chances = brute.distribution(used, weights)[1]
        solution = along @ (along.T @ weights)
        return cls(family, members, used, solution, chances @ used, entr(chances).sum())

    @property
    def on_face(self):
        return len(self.used) < len(self.members)

    def marginals(self, log_weights):
        return brute.distribution(self.members, log_weights)[1] @ self.members

    def dual(self, log_weights):
        return brute.distribution(self.members - self.target, log_weights)[0]


def rough_counts(members, error, rng):
    """A bare oracle that uses nearly all of the error that it declares."""

    def log_count(log_weights):
        exact = np.logaddexp.reduce(np.where(members, log_weights, 0).sum(axis=1))
        return exact + np.log1p(0.99 * error * rng.choice([-1, 1]))

    equations = null_space(members - members[0]).T
    return mx.CountingOracle(range(members.shape[1]), log_count, error, True, equations)
