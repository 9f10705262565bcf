"""The fit that every view looks at, and the members of its family that are worth showing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats

from ..common.display.text import counted, number

MOST_LISTED = 2_000


def _count(family: mx.Family) -> float:
    return math.exp(family.log_partition(np.zeros(len(family.elements))))


def how_many(family: mx.Family) -> str:
    """ "2,000 spanning trees"."""
    count = _count(family)
    return counted(round(count), family.noun) if count < 1e9 else f"{number(count)} {family.noun}s"


@dataclass(frozen=True)
class Fitted:
    """`seed` picks the members that stand for a family too large to list."""

    family: mx.Family
    fit: mx.Fit
    seed: int = 0

    @cached_property
    def listed(self) -> bool:
        """Whether the members are few enough to go through."""
        return _count(self.family) <= min(MOST_LISTED, 1e7 / len(self.fit.target) ** 2) + 0.5

    def is_all(self, members: Booleans) -> bool:
        return self.listed and len(members) == len(self.family.members)

    @property
    def support(self) -> mx.Family:
        """The members that can be drawn: all, or those of the target's face."""
        face = self.fit.problem.face
        return face.chain[-1] if face else self.family

    @property
    def is_alone(self) -> bool:
        """Whether no other distribution has the targets: their face is a simplex."""
        return _count(self.support) < self.support.polytope.dimension + 1.5

    def ranked(self, log_weights: Floats, most: int) -> Booleans:
        """Up to `most` members, evenly spaced from the likeliest to the rarest."""
        if self.listed:
            members = self.family.members
        else:
            extremes = self.family.maximize([log_weights, -log_weights]) > 0
            drawn = self.family.sample(log_weights, 2 * most, self.seed)
            members = np.unique(np.vstack([extremes, drawn]), axis=0)
        order = np.argsort(-(members @ log_weights).round(9), kind="stable")
        return members[order[np.unique(np.linspace(0, len(order) - 1, most).round().astype(int))]]

    def probabilities(self, members: Booleans, log_weights: Floats) -> Floats:
        """Exactly 0 outside the target's face, where finite weights can only come near it."""
        found = np.exp(members @ log_weights - self.family.log_partition(log_weights))
        for tight in self.fit.tight if self.fit.problem.face else ():
            found[(members @ tight.normal < tight.bound - 1e-7) & (found < 1e-11)] = 0
        return found
