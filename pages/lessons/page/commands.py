"""How clicks and a clicker's keys move the visitor through the lessons."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Lock

import streamlit as st

from maxent_core.errors import InputError

from ...common.widgets import browser
from ...common.widgets.session import Notice, Session, noticing, session
from ..answers import Answers
from ..course import Course
from ..links import query_of
from ..story import screen

_WIDGET = "lesson-commands"
_MOST_RECALLED = 50  # the copies that a device keeps

Command = tuple[str, int, str]  # the session that it was meant for, its number, and its text


def current_course() -> Course:
    return Course(session().workspace)


def apply(change: Callable[..., object], *arguments: object) -> None:
    """A callback that runs `change(course, *arguments)`. An InputError becomes a notice."""
    course = current_course()
    with noticing():
        change(course, *arguments)
    course.save()


def _obey(course: Course, command: str) -> None:
    match command.split(" ", 2):
        case ["move", "1" | "-1" as by]:
            course.move(int(by))
        case ["choose", index]:
            course.choose(int(index))
        case ["field", *_]:
            match json.loads(command.removeprefix("field")):
                case ["id", str(text)]:
                    course.identify(text)
                case ["answer", str(lesson), str(key), str(text)]:
                    course.write(lesson, key, text)
        case ["recall", packed, student_id]:
            course.recall(student_id, packed.split(",", _MOST_RECALLED)[:_MOST_RECALLED])
        case ["who", reply]:
            course.settle_id({"same": True, "other": False}.get(reply))
        case ["go", beat, lesson]:
            course.go(lesson, int(beat))
        case ["inspect", index]:
            session().go(st.session_state.constructions[int(index)])
        case ["leave"]:
            course.present(False)


@dataclass
class _Inbox:
    """The browser repeats each command until it is obeyed, and here each is obeyed once."""

    obeyed: int = 0
    lock: Lock = field(default_factory=Lock)

    def take(self, visitor: Session, commands: Sequence[Command]) -> bool:
        """Says whether any was new. It leaves the session state alone, where a run may be ended."""
        with self.lock:
            new = [(n, text) for to, n, text in commands if to == visitor.id and n > self.obeyed]
            for number, command in new:
                self.obeyed = number
                course = Course(visitor.workspace)
                if not command.startswith("recall"):  # Nobody pressed anything.
                    visitor.notice = None
                try:
                    _obey(course, command)
                except InputError as error:
                    visitor.notice = Notice(str(error), alarming=True)
                course.save()
        return bool(new)


def show(markup: str, key: str) -> None:
    """HTML from `markup.py`. Streamlit would drop its formulas, and empty a field at every run."""
    if "<math" in markup or "data-field" in markup:
        browser.mount("host/markup", f"markup-{key}", {"markup": markup})
    else:
        st.html(markup, width="stretch")


def listen(loaded: Answers | None) -> None:
    """A `loaded` file is compared with its student's work, so that is what to recall."""
    visitor, inbox = session(), st.session_state.setdefault("lesson-inbox", _Inbox())
    take = partial(inbox.take, visitor)
    if take(st.session_state.get(_WIDGET, {}).get("commands") or ()):  # Its callback was cut short.
        st.rerun()
    course = current_course()
    data = {"obeyed": inbox.obeyed, "query": query_of(course), "screen": screen(course)}
    data["student"] = (loaded and loaded.id) or course.progress.student_id
    browser.mount("lessons", _WIDGET, data, commands=take)
