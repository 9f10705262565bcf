"""The answers in what a learning platform exports: files, folders and zips. None is passed over."""

import io
import os
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

from maxent_core.errors import InputError, check_limit
from maxent_core.formats.text import MAX_FILE_BYTES, checked_text, decode

from .answers import Answers, parse_answers

HandedIn = tuple[str, Answers | str]  # a file's name, and its answers or why it has none

_DEEPEST = 3  # zips in zips
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}  # what systems add to folders


class Inbox:
    """Past its limits it raises an InputError, rather than mark only a part of a class."""

    def __init__(self, most_files: int, most_bytes: int) -> None:
        self.most_files, self.most_bytes = most_files, most_bytes
        self.files: list[HandedIn] = []
        self._bytes = 0

    def copy(self) -> "Inbox":
        other = Inbox(self.most_files, self.most_bytes)
        other.files, other._bytes = list(self.files), self._bytes
        return other

    def add_upload(self, name: str, data: bytes) -> None:
        self._add(name, lambda: io.BytesIO(data))

    def add_path(self, root: Path, without: Collection[Path] = ()) -> None:
        """A file, or all in a folder and its folders, except for the resolved paths `without`."""
        if not root.exists():
            raise InputError(f"There is no folder or file {root}.")
        for path in self._walk(root) if root.is_dir() else [root]:
            name = path.relative_to(root).as_posix() if root.is_dir() else path.name
            if path.resolve() in without or _is_litter(name):
                continue
            name = os.fsencode(name).decode(errors="replace")
            if path.is_file():
                self._add(name, partial(io.FileIO, path))
            else:
                self.files.append((name, "It is a link or a device, and not a file."))

    def _walk(self, root: Path) -> Iterator[Path]:
        def refused(error: OSError) -> None:
            self.files.append((str(error.filename), f"It cannot be opened: {error.strerror}."))

        for folder, folders, files in os.walk(root, onerror=refused):
            folders.sort()
            links = [name for name in folders if Path(folder, name).is_symlink()]
            yield from (Path(folder, name) for name in sorted(files + links))

    def _add(self, name: str, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        check_limit("Files", len(self.files) + 1, self.most_files, "Mark in batches.")
        try:
            with opener() as file:
                if not name.lower().endswith(".zip") or depth == _DEEPEST:
                    self.files.append((name, _answers_in(self._read(file))))
                else:  # Only the outermost zip may be larger than one file.
                    archive = ZipFile(io.BytesIO(self._read(file)) if depth else file)
                    self._add_members(name, archive, depth)
        except InputError:
            raise
        except Exception as error:  # A damaged or locked zip has a dozen ways to fail.
            self.files.append((name, f"It cannot be opened: {str(error)[:200]}"))

    def _read(self, file: IO[bytes]) -> bytes:
        data = file.read(MAX_FILE_BYTES + 1)
        self._bytes += len(data)
        check_limit("Bytes of answers", self._bytes, self.most_bytes, "Mark in batches.")
        return data

    def _add_members(self, name: str, archive: ZipFile, depth: int) -> None:
        members = [x for x in archive.infolist() if not x.is_dir() and not _is_litter(x.filename)]
        if not members:
            self.files.append((name, "This zip is empty."))
        for member in members:
            self._add(f"{name}/{member.filename}", partial(archive.open, member), depth + 1)


def _is_litter(name: str) -> bool:
    return any(part in _LITTER or part.startswith("._") for part in PurePosixPath(name).parts)


def _answers_in(data: bytes) -> Answers | str:
    if data.startswith((b"PK", b"%PDF", b"\xd0\xcf", b"\x89PNG", b"\xff\xd8")):
        return "This is a document, a picture or an archive, and not an answers file."
    try:
        return parse_answers(checked_text(decode(data)))
    except InputError as error:
        return str(error)
