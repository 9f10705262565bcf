"""What a page tells someone who has not read the sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class About:
    """The text behind "What is this?": Markdown with $…$ mathematics, and never users' text."""

    problem: str
    model: str
    idea: str
    source: str
    corrections: Sequence[str] = ()  # where the source slips, and what is right


@dataclass(frozen=True, kw_only=True)
class Guide:
    """It follows from a scene's settings alone, so it is there before the solve, and with a hint.

    `terms` explains, in plain text, each readout's label, each entry of a key and each symbol.
    """

    question: str
    suggestion: str  # one thing to try
    about: About
    terms: Mapping[str, str] = field(default_factory=dict)
