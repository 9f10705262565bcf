"""The one place where a file becomes text."""

from os import PathLike
from pathlib import Path

from ..errors import InputError, check_limit

MAX_FILE_BYTES = 10_000_000

FilePath = str | PathLike[str]


def _check_size(size: int) -> None:
    check_limit("File size in bytes (at least)", size, MAX_FILE_BYTES, "Use a smaller instance.")


def decode(data: bytes) -> str:
    """The text of a UTF-8 file."""
    _check_size(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("The file is not UTF-8 text. Save it again as UTF-8.") from error


def read_text(path: FilePath) -> str:
    """The text of the UTF-8 file at `path`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is not a path"
        raise InputError(f"The file {str(path)[:200]!r} cannot be opened: {cause}.") from error
    return decode(data)


def checked_text(text: str) -> str:
    """Pasted text with Unix line ends and no byte order mark."""
    if not isinstance(text, str):
        raise InputError("Give the file's contents as text, or its path to the read_… function.")
    _check_size(len(text))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
