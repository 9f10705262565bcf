"""Guided lessons and challenges."""

from pages.teaching.course import Course
from pages.widgets.lesson_beat import beat_screen
from pages.widgets.lesson_commands import course, do, follow_address, listen
from pages.widgets.lesson_menu import menu

if course().progress.visit:
    do(Course.come_back)
follow_address()
listen()
current = course()
if current.progress.lesson:
    beat_screen(current)
else:
    menu(current)
