"""What format 1 lessons call the things on a page, so that they still hide and show them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class FormerNames:
    """A role or a panel that is not listed is newer than format 1.

    Such a lesson cannot have meant to show it, so it is withheld until the prediction is made.
    """

    # The panels of that time, as they were called.
    panels: Sequence[str]
    # The roles that were drawn in "blue", "orange", "green", "purple", "red", "grey" and "black",
    # and under "" those in none of these.
    colours: Mapping[str, Sequence[str]]
    # A panel, key entry, readout or button as it was called, in lower case with * for any text,
    # and what stands for it today: panels, roles, readouts or actions. None, if it is gone.
    renamed: Mapping[str, Sequence[str]] = field(default_factory=dict)
