"""The address of a beat. It goes by title, so it survives beats being added."""

import re
from urllib.parse import urlencode

from maxent_core.errors import InputError

from .course import Course
from .lesson import Lesson
from .slugs import slug, slugs
from .version_1 import title_at


def beat_slugs(lesson: Lesson) -> list[str]:
    return slugs(beat.title for beat in lesson.beats)


def query_of(course: Course) -> str:
    """The end of the beat's address. An opened file has none, since only this tab has it."""
    now = course.progress
    if not now.lesson or now.lesson in now.files:
        return ""
    return "?" + urlencode({"lesson": now.lesson, "beat": beat_slugs(course.lesson)[now.beat]})


def follow(course: Course, lesson: str, beat: str) -> None:
    """Go to the beat that a link names, unless the visitor is there. With no name, to the first.

    A number is a beat's place in version 1 of the lesson, whose links were written so.
    """
    if re.fullmatch("[0-9]{1,6}", beat):
        beat = title_at(lesson, int(beat) - 1) or beat
    known = beat_slugs(course.lessons[lesson]) if lesson in course.lessons else []
    named = [i for i, each in enumerate(known) if not beat or each in (beat, slug(beat))]
    if not named:
        raise InputError(f"There is no lesson “{lesson[:40]}” with such a beat.")
    if (lesson, named[0]) != (course.progress.lesson, course.progress.beat):
        course.go(lesson, named[0])
