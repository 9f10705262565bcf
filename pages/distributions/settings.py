"""The scene of the distributions page, and the fit that all its views look at."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats

from ..common.display.motion import each
from ..common.display.show import Panel
from ..common.display.text import counted, number
from ..common.families.drawn import Drawn
from ..common.families.targets import Shift, Targets, TargetScene
from ..common.scene.scene import setting
from .gallery import gallery_panel, room_for

MOST_LISTED = 2_000
_MOST_ROWS = 16


class DistributionsScene(TargetScene, frozen=True, tag="distributions"):
    view: Annotated[
        Literal["weights", "rounding", "samples", "entropy", "duality", "boundary"],
        setting(
            "View",
            labels={
                "weights": "Weights and gallery",
                "rounding": "Rounding the weights",
                "samples": "Samples",
                "entropy": "Other distributions",
                "duality": "Primal and dual",
                "boundary": "Toward a facet",
            },
        ),
    ] = "weights"
    weights: Annotated[
        Literal["fitted", "targets"],
        setting(
            "Weights γ",
            "Those that give the targets, or the targets themselves used as weights.",
            labels={"fitted": "Fitted", "targets": "γ = θ"},
        ),
    ] = "fitted"
    shift: Shift = 0.0
    samples: Annotated[int, setting("Samples", ge=10, le=20_000, step=1000)] = 5_000


def _count(family: mx.Family) -> float:
    return math.exp(family.log_partition(np.zeros(len(family.elements))))


def how_many(family: mx.Family) -> str:
    """ "2,000 spanning trees"."""
    count = _count(family)
    return counted(round(count), family.noun) if count < 1e9 else f"{number(count)} {family.noun}s"


def chance(probability: float) -> str:
    return "0" if probability < 1e-300 else number(probability, 3 if probability > 1e-4 else 2)


@dataclass(frozen=True)
class Fitted:
    scene: DistributionsScene
    targets: Targets
    fit: mx.Fit

    @property
    def drawn(self) -> Drawn:
        return self.targets.drawn

    @property
    def family(self) -> mx.Family:
        return self.drawn.family

    @cached_property
    def listed(self) -> bool:
        """Whether the members are few enough to go through."""
        return _count(self.family) <= min(MOST_LISTED, 1e7 / len(self.drawn.labels) ** 2) + 0.5

    def is_all(self, members: Booleans) -> bool:
        return self.listed and len(members) == len(self.family.members)

    @cached_property
    def in_use(self) -> str:
        """The members that can be drawn: "8 spanning trees", or "the face's 6 spanning trees"."""
        face = self.fit.problem.face
        return f"the face's {how_many(face.chain[-1])}" if face else how_many(self.family)

    @property
    def is_alone(self) -> bool:
        """Whether no other distribution has the targets: their face is a simplex."""
        face = self.fit.problem.face
        used = face.chain[-1] if face else self.family
        return _count(used) < used.polytope.dimension + 1.5

    def ranked(self, log_weights: Floats, most: int) -> Booleans:
        """Up to `most` members, evenly spaced from the likeliest to the rarest."""
        if self.listed:
            members = self.family.members
        else:
            extremes = self.family.maximize([log_weights, -log_weights]) > 0
            drawn = self.family.sample(log_weights, 2 * most, self.scene.seed)
            members = np.unique(np.vstack([extremes, drawn]), axis=0)
        order = np.argsort(-(members @ log_weights).round(9), kind="stable")
        return members[order[np.unique(np.linspace(0, len(order) - 1, most).round().astype(int))]]

    def probabilities(self, members: Booleans, log_weights: Floats) -> Floats:
        """Exactly 0 outside the target's face, where finite weights can only come near it."""
        found = np.exp(members @ log_weights - self.family.log_partition(log_weights))
        for tight in self.fit.tight if self.fit.problem.face else ():
            found[(members @ tight.normal < tight.bound - 1e-7) & (found < 1e-11)] = 0
        return found

    @cached_property
    def _pictured(self) -> bool:
        return {*self.drawn.nodes, *self.drawn.edges} >= set(range(len(self.drawn.labels)))

    @property
    def room(self) -> int:
        """How many members a gallery holds."""
        return room_for(self.scene.drawing) if self._pictured else _MOST_ROWS

    def gallery(
        self,
        title: str,
        members: Booleans,
        captions: Sequence[Sequence[str]],
        probabilities: Floats | None = None,
        aspect: float = 4.2,
    ) -> Panel:
        """Members by step and then by cell. A family that is not on the drawing gets a table."""
        if not self._pictured:
            head = [self.family.noun, "" if probabilities is None else "probability"]
            frames = np.broadcast_to(members, (len(captions), *members.shape[1:]))
            tables = [
                [head, *([self.drawn.member(m), c] for m, c in zip(*frame, strict=True) if c)]
                for frame in zip(frames, captions, strict=True)
            ]
            return Panel(title, rows=each(tables))
        # Items that stand for no element look up an added column, which no member has.
        padded = np.pad(members, ((0, 0), (0, 0), (0, 1)))
        nodes, edges = (
            padded[..., [-1 if column is None else column for column in columns]]
            for columns in (self.drawn.nodes, self.drawn.edges)
        )
        shares = None if probabilities is None else probabilities / (probabilities.max() or 1)
        return gallery_panel(title, self.scene.drawing, nodes, edges, captions, shares, aspect)
