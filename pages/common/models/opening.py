"""Which page reads a file, and what the user has corrected about its reading."""

import codecs
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from maxent_core.formats.graphs import declared_format, lists_cities
from maxent_core.formats.uai import is_uai

from ..display.view import PAGES
from ..scene.drawing import File

GRAPH_PAGES = PAGES[:6]

_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*", re.DOTALL)
# Some of these cannot be read, and it is the images page that says which can.
_IMAGE_ENDING = re.compile(
    r"\.(png|jpe?g|gif|webp|bmp|tiff?|p[bgp]m|hei[cf]|avif|svg)$", re.IGNORECASE
)


class CorrectedFile(File, frozen=True):
    """A file with `options` for its reader. It is never part of a scene."""

    options: dict[str, Any] = {}  # noqa: RUF012  msgspec copies an empty default.


class ImageFile(File, frozen=True):
    """A file that has `data` in place of text. It is never part of a scene."""

    data: bytes = b""


def images_among(sources: Sequence[tuple[str, bytes | str]], current: str) -> list[ImageFile]:
    """The uploads that begin or are named like images. On /images, also those that are no text."""
    return [
        ImageFile(name, "", data=data)
        for name, data in sources
        if isinstance(data, bytes)
        if _IMAGE_START.match(data)
        or _IMAGE_ENDING.search(name)
        or (current == "images" and b"\0" in data and not data.startswith(_UTF_16))
    ]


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
