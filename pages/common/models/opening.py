"""Which page reads a file, and what the user has corrected about its reading."""

from pathlib import PurePath
from typing import Any

from maxent_core.formats.graphs import declared_format, lists_cities
from maxent_core.formats.uai import is_uai

from ..display.view import PAGES
from ..scene.drawing import File

GRAPH_PAGES = PAGES[:6]


class CorrectedFile(File, frozen=True):
    """A file with `options` for its reader. It is never part of a scene."""

    options: dict[str, Any] = {}  # noqa: RUF012  msgspec copies an empty default.


def options_of(file: File) -> dict[str, Any]:
    return file.options if isinstance(file, CorrectedFile) else {}


def is_model(file: File) -> bool:
    """Whether this is a UAI model or its evidence."""
    return PurePath(file.name).suffix.lower() in (".uai", ".evid") or is_uai(file.text)


def page_for(file: File, current: str) -> str:
    """The current page, unless the file's ending or its text says that only others can read it."""
    ending = PurePath(file.name).suffix.lower()
    if ending in (".tsp", ".atsp", ".tour") or lists_cities(file.text):
        return "tours"
    if current in GRAPH_PAGES:
        return current
    is_graph = ending == ".edgelist" or is_model(file) or declared_format(file.text, file.name)
    return GRAPH_PAGES[0] if is_graph else current
