"""What a student needs in order to run a page's method with a program of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

MARKED_STEPS = 30


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """`task` is Markdown and never users' text. `givens` is Python that only assigns data."""

    task: str
    givens: str
    symbol: str  # of an iterate, η or λ
    names: Sequence[str]  # of its coordinates
    form: Mapping[str, Sequence[Any]]  # the columns of the table to fill in
    # For marking, and never shown: the first iterates from step 0, and the directions that count.
    reference: Sequence[Sequence[float]] = ()
    basis: Sequence[Sequence[float]] = ()
