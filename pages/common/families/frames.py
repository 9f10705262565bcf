"""A run of the ellipsoid method as the player's frames."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats
from maxent_core.solvers.ellipsoid import EllipsoidStep

_MOST_FRAMES = 100
_IN_A_ROW = 40


@dataclass(frozen=True)
class Frames:
    """Frame 0 is the first ball, before any question. Each later frame is one cut, but for the
    last, which shows the result. Points are in the hull coordinates of `fit`.

    If `provisional`, `fit` is only the beginning of a run, and its result is not to be shown.
    """

    fit: mx.Fit | mx.Count
    provisional: bool = field(default=False, kw_only=True)

    @cached_property
    def steps(self) -> list[EllipsoidStep]:
        kept = self.fit.steps
        if len(kept) >= _MOST_FRAMES:
            wanted = np.linspace(_IN_A_ROW, self.fit.iterations, _MOST_FRAMES - _IN_A_ROW - 1)
            later = np.unique(np.searchsorted([step.index for step in kept], wanted))
            kept = (*kept[:_IN_A_ROW], *(kept[i] for i in later))
        return [kept[0], *kept]

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def shown(self) -> int:
        """How many frames the player gets."""
        return len(self) - self.provisional

    def column(self, name: str) -> Floats:
        """A field of `EllipsoidStep`, one row a frame."""
        return np.array([getattr(step, name) for step in self.steps], dtype=float)

    @property
    def dimension(self) -> int:
        return self.fit.basis.shape[1]

    @property
    def cutting(self) -> Booleans:
        return np.arange(len(self)) % (len(self) - 1) > 0

    def counter(self, noun: str) -> list[str]:
        """Where each frame stands in the run, of which a long one has fewer frames than cuts."""
        cuts = (self.column("index") + self.cutting)[:-1]
        if self.provisional:
            return [f"{noun} {cut:,.0f}, computing more…" for cut in cuts]
        return [*(f"{noun} {cut:,.0f} of {self.fit.iterations:,}" for cut in cuts), "result"]
