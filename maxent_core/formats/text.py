"""The one place where a file becomes text."""

from os import PathLike
from pathlib import Path

from ..errors import InputError, check_limit

MAX_FILE_BYTES = 10_000_000

FilePath = str | PathLike[str]


def check_size(size: int) -> None:
    """Refuse a file, or pasted text, that is too long."""
    check_limit("File size in bytes", size, MAX_FILE_BYTES, "Use a smaller instance.")


def decode(data: bytes) -> str:
    """The text of a UTF-8 file."""
    check_size(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("The file is not UTF-8 text. Save it again as UTF-8.") from error


def read_text(path: FilePath) -> str:
    """The text of the UTF-8 file at `path`."""
    check_size(Path(path).stat().st_size)
    return decode(Path(path).read_bytes())
