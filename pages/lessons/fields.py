"""What a student fills in on a beat, as plain HTML for the app and a published site alike.

A field's `data-field` is a JSON list: ["id"], or ["answer", the lesson's name, the beat's key].
"""

import json
from html import escape

from maxent_core.errors import InputError, counted

from ..common.display.typeset import typeset
from ..common.iterates.table import columns_of
from .answers import MAX_NAME_CHARACTERS
from .course import Course
from .lesson import Question
from .markup import button, tag
from .questions import NUMBER_PATTERN, exercise_of, read_back, table_pattern

_NUMBER_FORMS = "A number such as 0.25, −1/4 or 2.5e-3"
_AS_TYPED = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}


def id_field(course: Course) -> str:
    field = tag(
        "input",
        type="text",
        value=course.progress.student_id,
        maxlength=str(MAX_NAME_CHARACTERS),
        aria_label="Your student ID",
        data_field='["id"]',
        **_AS_TYPED,
    )
    if not course.needs_id:
        return tag("label", "These numbers are for the ID", field, kind="student")
    why = tag("p", "Your student ID picks your numbers. Type it as your course lists it.")
    return tag("div", why, _row(field, "Show my numbers"), kind="answer")


def who_is_this(course: Course) -> str:
    """On a shared computer, one student's answers must not become the next one's."""
    now = course.progress
    owner = f"{now.name}, with the ID" if now.name else "the ID"
    what, typed = (
        ("name", now.doubtful_name) if now.doubtful_id is None else ("ID", now.doubtful_id)
    )
    change = f"typed the {what} “{typed}”" if typed else f"cleared the {what}"
    words = (
        f"The work here is that of {owner} “{now.student_id}”. You have {change}. "
        "Each ID has its own numbers, and its answers come back with it."
    )
    replies = {
        "other": "I am another student",
        "same": f"I am correcting my {what}",
        "cancel": f"Leave the {what} as it was",
    }
    choices = [button(f"who {reply}", label, kind="choice") for reply, label in replies.items()]
    parts = tag("h2", "Who is this?"), tag("p", escape(words)), *choices
    return tag("article", *parts, kind="story marked who")


def answer_field(course: Course, question: Question) -> str:
    beat, typed = course.beat, course.answer.text
    shared = _AS_TYPED | {"data_field": json.dumps(["answer", course.progress.lesson, beat.key])}
    within = f"{question.tolerance * 100:g}%" if question.is_relative else f"{question.tolerance:g}"
    if question.kind == "choice":
        parts = []
    elif question.kind == "number":
        field = tag(
            "input",
            type="text",
            value=typed,
            maxlength="100",
            pattern=NUMBER_PATTERN,
            title=_NUMBER_FORMS,
            aria_label="Your answer",
            **shared,
        )
        closeness = f"right to within {within}" if question.tolerance else "exactly right"
        parts = [tag("small", f"{_NUMBER_FORMS}, {closeness}."), _row(field, "Save")]
    else:
        exercise = exercise_of(beat)
        columns = columns_of(exercise)
        numbers = counted(len(columns.names), "number")
        rows = str(min(question.steps + 2, 7))
        # HTML drops a line break that comes first.
        field = tag(
            "textarea",
            f"\n{escape(typed)}",
            rows=rows,
            wrap="off",
            placeholder=" ".join(["step", *columns.headings]),
            data_pattern=table_pattern(columns, question.steps),
            title=f"A line for each of steps 1 to {question.steps}, with just its {numbers}",
            aria_label="Your iterates",
            **shared,
        )
        asked = (
            f"Type or paste a row for each of steps 1 to {question.steps}, with "
            f"{columns.listed()}, right to within {within}."
        )
        method = typeset(exercise.task), tag("pre", escape(exercise.givens), tabindex="0")
        parts = [
            tag("small", escape(asked)),
            _row(field, "Save"),
            tag("details", tag("summary", "The method and its numbers"), *method),
        ]
    return tag("div", *parts[:2], _receipt(course), *parts[2:], kind="answer")


def _row(field: str, label: str) -> str:
    """Pressing the button takes the focus from the field, which is what hands its text in."""
    return tag("div", field, tag("button", label, type="button"), kind="row")


def _receipt(course: Course) -> str:
    answer, words, kind = course.answer, "", "receipt"
    if answer:
        try:
            read = answer.choice or read_back(course.beat, answer.text)
            words = f"Saved: {read}. You can change it until you hand in."
        except InputError as error:
            words, kind = f"This cannot be marked yet. {error}", "receipt unread"
    return tag("p", escape(words), kind=kind, role="status")
