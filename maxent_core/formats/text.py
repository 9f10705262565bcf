"""The one place where a file becomes text."""

import math
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError, check_limit
from .workbooks import sheet_text

MAX_FILE_BYTES = 10_000_000

_ENCODINGS = ["utf_8", "cp1252", "utf_16"]
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

FilePath = str | PathLike[str]


def _check_size(size: int) -> None:
    check_limit("File size in bytes (at least)", size, MAX_FILE_BYTES, "Use a smaller instance.")


def decode(data: bytes, sheet: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or of a workbook's `sheet`."""
    _check_size(len(data))
    if data.startswith(_WORKBOOK_STARTS):
        return sheet_text(data, sheet)
    # The first encoding that fits: ranked by plausibility, short UTF-8 can lose to Windows-1252.
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise InputError("This is not plain text. Save it as CSV or text, in UTF-8.")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def read_text(path: FilePath, sheet: str | None = None) -> str:
    """The text of the file at `path`. See `decode`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is not a path"
        raise InputError(f"The file {str(path)[:200]!r} cannot be opened: {cause}.") from error
    return decode(data, sheet)


def checked_text(text: str) -> str:
    """Pasted text with Unix line ends and no byte order mark."""
    if not isinstance(text, str):
        raise InputError("Give the file's contents as text, or its path to the read_… function.")
    _check_size(len(text))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
