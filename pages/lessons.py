"""Guided lessons and challenges."""

from pages.widgets.lesson_beat import beat_screen
from pages.widgets.lesson_commands import course, follow_address, listen
from pages.widgets.lesson_menu import menu

follow_address()
listen()
current = course()
if current.progress.lesson:
    beat_screen(current)
else:
    menu(current)
