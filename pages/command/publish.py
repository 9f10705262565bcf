"""`maxent-lab publish`: lessons and figures to a static site."""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from maxent_core.errors import InputError, counted
from maxent_core.formats.text import read_text
from maxent_core.progress import watching

from ..common.display.view import PAGES
from ..common.runtime.formats import decode_scene, presets
from ..lessons.course import built_in
from ..lessons.shelf import lesson_files, located, shelve
from ..site.building import INDEX, Plan, build
from .folder import Folder, explaining_os_errors

EXAMPLES = "examples"
MANIFEST = "maxent-site.json"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="maxent-lab publish",
        description="Write lessons and figures as a static site, for any web host or a disk.",
    )
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="LESSON",
        help=f"a lesson file, a folder of them, a scene file (.json), “{EXAMPLES}”, or a built-in "
        f"lesson: {', '.join(built_in())} (default: all that is built in)",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write it")
    parser.add_argument(
        "--server", type=_address, default="", metavar="URL", help="a running app, to link to"
    )
    parser.add_argument("--title", default=Plan.title, help="the course's name")
    return parser


def _address(text: str) -> str:
    parts = urlsplit(text)
    is_plain = "@" not in parts.netloc and not set(text) & set("?# ")
    if text and not (parts.scheme in ("http", "https") and parts.hostname and is_plain):
        raise argparse.ArgumentTypeError("give the app's address, such as https://lab.example.org")
    return text


@explaining_os_errors()
def main(arguments: list[str]) -> None:
    options, started = _parser().parse_intermixed_args(arguments), time.monotonic()
    try:
        folder = Folder(options.out, MANIFEST)
        folder.check({INDEX: None})  # Before the wait, as this is the likely clash.
        with _progress():
            plan = _read(options.sources or [*built_in(), EXAMPLES], options.out)
            files, remarks = build(replace(plan, title=options.title, server=options.server))
        edited = folder.write(files)
    except KeyboardInterrupt:
        raise InputError("Stopped. Run it again to finish the site.") from None
    lessons, figures = plan.lessons, len(plan.scenes) - len(remarks)
    remarks += [f"{path} is no longer used, but was edited, so it stays." for path in edited]
    own = [lessons[name] for name in plan.paths]
    if options.server and any(beat.checks for lesson in own for beat in lesson.beats):
        remarks.append(f"Challenges link to {options.server}, so start it with --lessons.")
    for remark in remarks:
        print(remark, file=sys.stderr)
    print(
        f"Published {counted(len(lessons), 'lesson')} and {counted(figures, 'figure')} "
        f"({sum(map(len, files.values())) / 1e6:.1f} MB) in {time.monotonic() - started:.0f} s.\n"
        f"Open {options.out / INDEX}, or put the folder on a web site."
    )


def _read(sources: Sequence[str], out: Path) -> Plan:
    """In the order given. Every fault is named at once."""
    wanted: list[str | Path] = []
    scenes, faults = [], []
    for source in dict.fromkeys(sources):
        path = Path(source)
        if path.is_dir() and (found := lesson_files(path)):
            wanted += found
        elif source in built_in():
            wanted.append(source)
        elif source == EXAMPLES:
            scenes += [example for page in PAGES for example in presets(page).items()]
        elif path.is_dir():
            faults.append(f"{path}: There is no lesson file (.md) in this folder.")
        elif not path.exists():
            faults.append(f"{path}: There is no such file, folder or built-in lesson.")
        elif path.suffix.lower() != ".json":
            wanted.append(path)
        else:
            try:
                scenes.append((path.stem.removesuffix(".scene"), decode_scene(read_text(path))))
            except InputError as error:
                faults.append(located(path, error))
    paths = {path.resolve(): path for path in wanted if isinstance(path, Path)}
    shelf = shelve(paths.values(), built_in())
    faults += shelf.faults.values()
    for name, path in shelf.paths.items():
        if shelf.lessons[name].points and path.resolve().is_relative_to(out.resolve()):
            faults.append(f"{path}: It holds answers, and would go on the web with {out}.")
    if faults:
        raise InputError("\n  ".join(["Nothing was written.", *faults]))
    named = {path: name for name, path in shelf.paths.items()}
    names = [named[paths[x.resolve()]] if isinstance(x, Path) else x for x in wanted]
    return Plan({name: (built_in() | shelf.lessons)[name] for name in names}, scenes, shelf.paths)


@contextmanager
def _progress() -> Iterator[None]:
    """One line that is rewritten, on a terminal. Elsewhere, each stage is named once."""
    seen: set[str] = set()

    def watcher(task: str, done: float) -> None:
        if task not in ("trying each beat", "Solving ahead"):  # Not those of a single solve.
            return
        if sys.stderr.isatty():
            bar = ("#" * round(30 * done)).ljust(30, ".")
            print(f"\r{task.capitalize():17}{bar} {done:4.0%}", end="", file=sys.stderr, flush=True)
        elif task not in seen:
            print(f"{task.capitalize()}...", file=sys.stderr, flush=True)
        seen.add(task)

    try:
        with watching(watcher):
            yield
    finally:
        if seen and sys.stderr.isatty():
            print(file=sys.stderr)
