"""`maxent-lab` with no subcommand: starts the app."""

import os
from pathlib import Path
from urllib.parse import quote

from ..common.runtime import launcher
from . import SUBCOMMANDS


def main(arguments: list[str]) -> None:
    parser = launcher.new_parser()
    parser.epilog = "\n".join(f"maxent-lab {name:8} {does}" for name, does in SUBCOMMANDS.items())
    parser.add_argument(
        "--lessons", type=Path, metavar="DIR", help="also serve the lesson files in this folder"
    )
    options, flags = parser.parse_known_args(arguments)
    if options.lessons:
        _serve_lessons(options.lessons)
    launcher.launch(parser, options.classroom, flags)


def _serve_lessons(folder: Path) -> None:
    # Imported late, so that a plain start does not wait for the solvers.
    from ..lessons.course import built_in
    from ..lessons.shelf import FOLDER_VARIABLE, lesson_files, served

    if not lesson_files(folder):
        print(f"There is no lesson file (.md) in {folder} yet.")
    os.environ[FOLDER_VARIABLE] = str(folder.resolve())
    for name, lesson in served(built_in()).lessons.items():
        print(f"  /lessons?lesson={quote(name):24} {lesson.title}", flush=True)
