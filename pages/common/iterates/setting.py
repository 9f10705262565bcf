"""The table as a part of a scene, which may outlive the problem that it was made for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from maxent_core.errors import InputError

from ..display.show import Show
from .table import MAX_CHARACTERS

OwnIterates = Annotated[str, Meta(max_length=MAX_CHARACTERS)]
REMOVE = "remove iterates"


def compared(show: Show, table: str, overlay: Callable[[], Show]) -> Show:
    """The `overlay` if there is a table, or else `show` with the reason that it does not fit."""
    if not table:
        return show
    try:
        return overlay()
    except InputError as error:
        notes = [*show.notes, f"Your iterates are not drawn. {error}"]
        return replace(show, notes=notes, offers={**show.offers, REMOVE: "Remove my iterates"})
