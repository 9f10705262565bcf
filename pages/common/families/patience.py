"""How long an ellipsoid may run, and the offer to run longer."""

from typing import Annotated

import maxent_core as mx

from ..scene.scene import setting

_WORK = 2e6
_NOTICEABLE_WORK = 6e4
PATIENCE = 8
FIRST_CUTS = 5

Patient = Annotated[bool, setting("Allow a long run", "Up to about half a minute.")]


def most_cuts(work_of_a_cut: float, patient: bool) -> int:
    """Work is an estimate in microseconds, never a clock, so every machine shows the same run."""
    return int(float(f"{_WORK / work_of_a_cut:.1g}")) * (PATIENCE if patient else 1)


def unnoticed(most: int) -> float:
    """How many cuts nobody would wait for, in a run that `most_cuts` first allows so many."""
    return most * _NOTICEABLE_WORK / _WORK


def first_cuts(most: int) -> int:
    """How many cuts of a long run are shown while the rest is computed."""
    return min(max(int(unnoticed(most)), 1), FIRST_CUTS)


def offer_of_patience(status: mx.Status, patient: bool) -> dict[str, str]:
    return {"patient": "Run longer"} if status is mx.Status.OUT_OF_STEPS and not patient else {}
