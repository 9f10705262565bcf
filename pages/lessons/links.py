"""The address of a built-in beat. It goes by title, so it survives beats being added."""

import re

from maxent_core.errors import InputError

from .course import BUILT_IN, Course
from .version_1 import title_at


def _slug(title: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", title.lower()))


def query_of(course: Course) -> str:
    """The end of the beat's address. A lesson from a file has none, since only this tab has it."""
    lesson = course.progress.lesson
    return f"?lesson={lesson}&beat={_slug(course.beat.title)}" if lesson in BUILT_IN else ""


def follow(course: Course, lesson: str, beat: str) -> None:
    """Go to the beat that a link names, unless the visitor is there. With no name, to the first.

    A number is a beat's place in version 1 of the lesson, whose links were written so.
    """
    if re.fullmatch("[0-9]{1,6}", beat):
        beat = title_at(lesson, int(beat) - 1) or beat
    beats = course.lessons[lesson].beats if lesson in course.lessons else []
    named = [i for i, each in enumerate(beats) if not beat or _slug(beat) == _slug(each.title)]
    if not named:
        raise InputError(f"There is no lesson “{lesson[:40]}” with such a beat.")
    if (lesson, named[0]) != (course.progress.lesson, course.progress.beat):
        course.go(lesson, named[0])
