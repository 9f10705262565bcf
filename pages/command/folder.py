"""Writes a command's files, and replaces or removes only what an earlier run wrote."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Literal

import msgspec

from maxent_core.errors import InputError

from ..site.files import checksum

_MOST_NAMED = 8

# By a file's path in the folder. It has two while it is being replaced, in case the run is stopped.
Checksums = dict[str, list[str]]


class _Manifest(msgspec.Struct):
    kind: Literal["MaxEnt Lab files"]
    files: Checksums


@contextmanager
def explaining_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename} cannot be used: {error.strerror}.") from error


class Folder:
    """The file `manifest` in it lists what was written, with checksums."""

    def __init__(self, root: Path, manifest: str) -> None:
        self.root, self.manifest = root, manifest
        if root.exists() and not root.is_dir():
            raise InputError(f"{root} is a file, where --out needs a folder.")
        self.written = self._read_manifest()

    def _read_manifest(self) -> Checksums:
        path = self.root / self.manifest
        if not path.exists() and not path.is_symlink():
            return {}
        with suppress(msgspec.DecodeError, UnicodeError):
            if not self._obstacle(self.manifest):
                files = msgspec.json.decode(path.read_bytes(), type=_Manifest).files
                return {name: sums for name, sums in files.items() if _stays_inside(name)}
        raise self._refusal([f"{path} is not a list that this command wrote"])

    def _obstacle(self, name: str) -> str:
        """Why this name leads to something other than a plain file in the folder, if it does."""
        path = self.root
        for part in PurePosixPath(name).parts:
            path /= part
            if path.is_symlink():
                return f"{path} is a symbolic link"
            if path.exists() and not (
                path.is_file() if path == self.root / name else path.is_dir()
            ):
                return f"{path} is in the way"
        return ""

    def _found(self, name: str) -> str | None:
        path = self.root / name
        return checksum(path.read_bytes()) if path.exists() else None

    def check(self, files: Mapping[str, bytes | None]) -> None:
        """Refuse unless each file is absent, ours and unchanged, or already as it should be."""
        causes = []
        for name, data in files.items():
            harmless = [None, *self.written.get(name, ()), data is not None and checksum(data)]
            if obstacle := self._obstacle(name):
                causes.append(obstacle)
            elif self._found(name) not in harmless:
                how = "was edited" if name in self.written else "is not from this command"
                causes.append(f"{self.root / name} {how}")
        if causes:
            raise self._refusal(dict.fromkeys(causes))

    def _refusal(self, causes: Iterable[str]) -> InputError:
        listed = "".join(f"\n  {cause}" for cause in list(causes)[:_MOST_NAMED])
        return InputError(f"Nothing was written. Move these away, or give another --out:{listed}")

    def write(self, files: Mapping[str, bytes]) -> list[Path]:
        """In their order. Returns the files of an earlier run that stay, having been edited."""
        self.check(files)
        fresh = {name: [checksum(data)] for name, data in files.items()}
        before = self.written
        self._record(before | {name: before.get(name, []) + sums for name, sums in fresh.items()})
        for name, data in files.items():
            if [self._found(name)] != fresh[name]:
                self._put(name, data)
        stale = [name for name in before if name not in files and not self._obstacle(name)]
        for name in stale:
            if self._found(name) in before[name]:
                (self.root / name).unlink()
        self._record(fresh)
        return [self.root / name for name in stale if (self.root / name).exists()]

    def _record(self, files: Checksums) -> None:
        self.written = files
        self._put(self.manifest, msgspec.json.encode(_Manifest("MaxEnt Lab files", files)))

    def _put(self, name: str, data: bytes) -> None:
        """All at once, so that a visitor or a stopped run never finds half a file."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        part = path.with_name(f".{secrets.token_hex(8)}.part")
        try:
            part.write_bytes(data)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)


def _stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which takes either slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts
