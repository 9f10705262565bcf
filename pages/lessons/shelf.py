"""A lecturer's lesson files on disk. Their text holds the answers, so it stays on this machine."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import Lock

from maxent_core.errors import InputError
from maxent_core.formats.text import read_text

from ..common.runtime.pool import StoppedError
from .checking import rehearse
from .entries import check_format_line
from .lesson import Lesson
from .reading import parse_lesson
from .slugs import slug

FOLDER_VARIABLE = "MAXENT_LAB_LESSONS"
_ENDINGS = (".md", ".markdown", ".txt")
_NOT_LESSONS = ("readme", "license", "licence", "changelog", "requirements")


@dataclass
class Shelf:
    """Lessons by their names in addresses, and what is wrong with each other file."""

    lessons: dict[str, Lesson] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)
    editions: dict[str, str] = field(default_factory=dict)  # each changes when its file is saved
    faults: dict[Path, str] = field(default_factory=dict)


def lesson_files(folder: Path) -> list[Path]:
    """Those directly in `folder`, without a README or an editor's hidden copies."""
    try:
        paths = sorted(folder.iterdir(), key=lambda path: _in_counting_order(path.stem))
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be opened: {error.strerror}.") from error
    return [
        path
        for path in paths
        if path.suffix.lower() in _ENDINGS
        and path.stem.lower() not in _NOT_LESSONS
        and not path.name.startswith((".", "~", "#"))
        and not path.is_dir()
    ]


def _in_counting_order(name: str) -> tuple[list[str], str]:
    """Week 2 comes before week 10."""
    return [
        part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())
    ], name


def located(path: Path, error: InputError) -> str:
    fault = str(error)
    return f"{path}, l{fault[1:]}" if fault.startswith("Line ") else f"{path}: {fault}"


def _edition(path: Path) -> str:
    with suppress(OSError):
        found = path.stat()
        return f"{found.st_mtime_ns} {found.st_size}"
    return ""


@lru_cache(maxsize=256)
def _read(path: Path, edition: str) -> Lesson | str:
    """The lesson, with every beat tried, or its fault."""
    try:
        lesson = parse_lesson(text := read_text(path))
        check_format_line(text)
        for remark in rehearse(lesson):
            print(located(path, InputError(remark)), file=sys.stderr, flush=True)
    except StoppedError as error:  # To try it at every visit would hold up the class.
        return f"{located(path, error)} It is tried again when the file is saved."
    except InputError as error:
        return located(path, error)
    return lesson


def shelve(paths: Iterable[Path], built_in: Mapping[str, Lesson]) -> Shelf:
    """A lesson is named after its file. Answers go by title, so no two may share one."""
    shelf = Shelf()
    owners = {lesson.title: "a built-in lesson" for lesson in built_in.values()}
    for path in paths:
        name, edition = slug(path.stem) or "lesson", _edition(path)
        name = f"my-{name}" if name in built_in else name
        if isinstance(lesson := _read(path, edition), str):
            shelf.faults[path] = lesson
        elif owner := owners.get(lesson.title):
            shelf.faults[path] = f"{path}: Its title is that of {owner}. Change it, after “#”."
        elif other := shelf.paths.get(name):
            shelf.faults[path] = f"{path}: Its address would be that of {other}. Rename one file."
        else:
            shelf.lessons[name], shelf.paths[name], shelf.editions[name] = lesson, path, edition
            owners[lesson.title] = str(path)
    return shelf


_reading = Lock()  # A class that arrives at once tries each file once.
_reported: set[str] = set()


def served(built_in: Mapping[str, Lesson]) -> Shelf:
    """The folder of `--lessons`, as it is now. Faults may quote answers, so go to the terminal."""
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return Shelf()
    with _reading:
        try:
            shelf = shelve(lesson_files(Path(folder)), built_in)
        except InputError as error:
            shelf = Shelf(faults={Path(folder): str(error)})
        for fault in shelf.faults.values():
            if fault not in _reported:
                print(f"Not served: {fault}", file=sys.stderr, flush=True)
        _reported.clear()
        _reported.update(shelf.faults.values())
    return shelf
