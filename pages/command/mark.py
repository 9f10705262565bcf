"""`maxent-lab mark`: a folder of answers files to a gradebook."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from maxent_core.errors import InputError, counted
from maxent_core.formats.text import read_text

from ..lessons.course import built_in
from ..lessons.gradebook import answered, gradebook
from ..lessons.handed_in import Inbox
from ..lessons.lesson import Lesson
from ..lessons.reading import parse_lesson
from ..lessons.shelf import lesson_files, located
from .folder import Folder, explaining_os_errors

MAX_FILES = 20_000
MAX_BYTES = 1_000_000_000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="maxent-lab mark",
        description="Mark answers files, and write a gradebook with one row for each student.",
    )
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="FOLDER", help="a folder, a zip or an answers file"
    )
    parser.add_argument(
        "--lesson",
        action="extend",
        nargs="+",
        default=[],
        help="a lesson file, a folder of them, or a built-in lesson's name "
        "(default: each built-in lesson that has points and is answered)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("grades.csv"),
        help="the gradebook (default: grades.csv). Each answer's mark goes to NAME-details.csv",
    )
    parser.add_argument(
        "--for",
        dest="platform",
        type=str.lower,
        choices=("moodle", "canvas"),
        default="moodle",
        help="whose columns to write (default: moodle, which suits a spreadsheet too)",
    )
    return parser


@explaining_os_errors()
def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    out: Path = options.out
    if out.is_dir() or not out.name:
        raise InputError(f"{out} is a folder. Give --out a file's name, such as grades.csv.")
    if out.suffix.lower() != ".csv":
        raise InputError(f"The gradebook is a CSV file. Call it {out.with_suffix('.csv')}.")
    details = out.with_name(f"{out.stem}-details.csv")
    manifest = out.with_name(f".{out.name}.sha256")
    destination = Folder(out.parent, manifest.name)
    destination.check({out.name: None, details.name: None})  # Before the wait.
    known, (lessons, sources) = list(built_in().values()), _lessons(options.lesson)
    inbox = Inbox(MAX_FILES, MAX_BYTES)
    for folder in options.folders:
        inbox.add_path(folder, {path.resolve() for path in (out, details, manifest, *sources)})
    if not inbox.files:
        raise InputError(f"There are no files in {options.folders[0]}.")
    lessons = lessons or answered([lesson for lesson in known if lesson.points], inbox.files)
    titles = {lesson.title for lesson in lessons}
    book = gradebook(lessons, inbox.files, [x for x in known if x.title not in titles])
    for problem in (problems := book.problems()):
        print("".join(x if x.isprintable() else " " for x in problem), file=sys.stderr)
    if not any(lesson.points for lesson in lessons):
        raise InputError("Nothing here carries points. Give the homework's file with --lesson.")
    if book.students and not answered(lessons, inbox.files):
        raise InputError(
            f"No file answers “{lessons[0].title}”. Answers go by title, so give the lesson with "
            "the title that it had when it was set."
        )
    texts = {out.name: book.csv(options.platform), details.name: book.details()}
    destination.write({name: text.encode() for name, text in texts.items()})
    print(
        f"{counted(len(inbox.files), 'file')}: {counted(len(book.students), 'student')}, "
        f"{len(book.unreadable)} unreadable, {counted(len(problems), 'note')} to look at.\n"
        f"Wrote {out} and {details}."
    )


def _lessons(names: Sequence[str]) -> tuple[list[Lesson], list[Path]]:
    """With the files that they came from."""
    lessons, paths = [], []
    for name in dict.fromkeys(names):
        if name in built_in() and not Path(name).is_file():
            lessons.append(built_in()[name])
        else:
            paths += lesson_files(Path(name)) if Path(name).is_dir() else [Path(name)]
    for path in paths:
        try:
            lessons.append(lesson := parse_lesson(read_text(path)))
            for beat in lesson.beats:
                beat.every_variant()
        except InputError as error:
            raise InputError(located(path, error)) from error
    if len({lesson.title for lesson in lessons}) < len(lessons):
        raise InputError("Two of these lessons have one title, and answers go by title.")
    return lessons, paths
