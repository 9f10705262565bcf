"""The ways through a course, as HTML: the menu's cards, and the row of a lesson's beats."""

from html import escape
from urllib.parse import quote

from .answers import Answer
from .course import BUILT_IN, PROBLEM_SETS, Course, phases_of
from .lesson import Beat, Lesson
from .marks import mark
from .markup import SIGNS, TONES, button, inline, tag
from .progress import Phase

_WELCOME = (
    "Guided lessons: what can randomness solve?",
    "Learn how random choices find best answers and count possibilities. At each step you predict, "
    "try a live figure, and read why. New here? Start with lesson 1.",
)
_WAY = "At each step you predict, try a live figure, and read why."
_PLACES = ("Lesson 1 · begin here", "Lesson 2", "Lesson 3", "Lesson 4")


def welcome(own_lessons: bool = False) -> str:
    """A lecturer's `own_lessons` come first, so the way in is not lesson 1."""
    if own_lessons:
        return tag("header", tag("h1", "Lessons"), tag("p", _WAY), kind="welcome")
    return tag("header", tag("h1", _WELCOME[0]), tag("p", _WELCOME[1]), kind="welcome")


def cards(course: Course) -> str:
    """The problem sets share the challenges' card, which has room for them."""
    lessons = course.lessons
    sets = [name for name in PROBLEM_SETS if name in lessons and "challenges" in lessons]
    links = tag("div", *(_set_link(course, name) for name in sets), kind="sets") if sets else ""
    shown = [
        card(course, name, lesson, links if name == "challenges" else "")
        for name, lesson in lessons.items()
        if name not in sets
    ]
    return tag("div", *shown, kind="lessons")


def _set_link(course: Course, name: str) -> str:
    lesson = course.lessons[name]
    done = [beat.key in course.answers(lesson) for beat in course.own_beats(lesson)]
    first = done.index(False) if not all(done) else 0
    count = tag("small", f"{sum(done)}/{len(done)}", title="Answered")
    return button(f"go {first} {name}", tag("span", escape(lesson.title)), count)


def card(course: Course, name: str, lesson: Lesson, more: str = "") -> str:
    given, rows, beats = course.answers(lesson), [], course.own_beats(lesson)
    for index, beat in enumerate(beats):
        title = tag("span", inline(beat.title, beat.version))
        rows.append(tag("li", button(f"go {index} {name}", _sign(beat, index, given), title)))
    first = next((i for i, beat in enumerate(beats) if beat.key not in given), 0)
    return tag(
        "section",
        tag("small", _place(course, name)),
        tag("h2", escape(lesson.title)),
        tag("p", inline(lesson.summary, lesson.version)),
        button(f"go {first} {name}", "Continue" if first else "Start", kind="start"),
        tag("div", tag("ol", *rows), more),
        aria_label=lesson.title,
    )


def _sign(beat: Beat, index: int, given: dict[str, Answer]) -> str:
    """A marked question shows only that it is answered, and a prediction that it is done."""
    answer = given.get(beat.key)
    if beat.question and answer:
        return tag("b", "●", kind="answered", title="Answered")
    right = mark(beat, answer).right
    right = right if beat.checks or right is None else True
    return tag("b", str(index + 1) if right is None else SIGNS[right], kind=TONES[right])


def _place(course: Course, name: str) -> str:
    if name in BUILT_IN:
        return dict(zip(BUILT_IN, _PLACES, strict=False)).get(name, "Homework")
    if name in course.shelf.lessons:
        return "This course · " + tag("a", "link", href=f"?lesson={quote(name)}", target="_self")
    return "From a file" if name in course.progress.files else "This course"


def faults(course: Course) -> str:
    """The served files that are left out. Only the server's terminal says why."""
    names = ", ".join(path.name for path in course.shelf.faults)
    words = f"Not listed because of a fault, which the server’s terminal names: {names}"
    return tag("p", escape(words), kind="verdict") if names else ""


def beats(course: Course) -> str:
    now, lesson = course.progress, course.lesson
    dots = [
        button(
            f"go {index} {now.lesson}",
            str(index + 1),
            kind="done" if beat.key in course.answers(lesson) else "",
            aria_label=f"{index + 1}. {beat.title}",
            aria_current="step" if index == now.beat else "",
        )
        for index, beat in enumerate(course.own_beats(lesson))
    ]
    title = tag("strong", escape(lesson.title))
    return tag(
        "nav", title, *dots, tag("small", f"of {len(dots)}"), kind="beats", aria_label="Beats"
    )


def forward_label(course: Course) -> str:
    now = course.progress
    if now.phase is not phases_of(course.beat)[-1]:
        return "Try it" if now.phase is Phase.ASK else "Reveal"
    return "Finish" if now.beat == len(course.lesson.beats) - 1 else "Next"
