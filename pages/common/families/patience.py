"""How long an ellipsoid may run, and the offer to run longer."""

from typing import Annotated

import maxent_core as mx

from ..scene.scene import setting

_WORK = 2e6
_NOTICEABLE_WORK = 6e4
PATIENCE = 8

Patient = Annotated[bool, setting("Allow a long run", "Up to about half a minute.")]


def most_cuts(work_of_a_cut: float, patient: bool) -> int:
    """Work is an estimate in microseconds, never a clock, so every machine shows the same run."""
    return int(float(f"{_WORK / work_of_a_cut:.1g}")) * (PATIENCE if patient else 1)


def is_long(cuts: float, most: int) -> bool:
    """Whether so many cuts would be waited for, where `most` is what `most_cuts` first allows."""
    return cuts / most > _NOTICEABLE_WORK / _WORK


def offer_of_patience(status: mx.Status, patient: bool) -> dict[str, str]:
    return {"patient": "Run longer"} if status is mx.Status.OUT_OF_STEPS and not patient else {}
