"""Guided lessons and challenges."""

from ..course import Course
from .beat import beat_screen
from .commands import course, do, follow_address, listen
from .menu import menu


def page() -> None:
    if course().progress.visit:
        do(Course.come_back)
    follow_address()
    listen()
    current = course()
    if current.progress.lesson:
        beat_screen(current)
    else:
        menu(current)
