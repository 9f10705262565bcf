"""The pages in their groups, for the navigation and for Home."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..common.display.view import view_of
from ..common.runtime.formats import presets
from ..common.runtime.workspace import LESSON

_LESSONS = "Three short lectures. Can you predict each picture before it moves?"


@dataclass(frozen=True)
class Group:
    title: str
    remark: str
    pages: Sequence[str]


GROUPS = (
    Group(
        "Best assignment",
        "from scores to chances, after Jason K. Johnson",
        ("paths", "schedules", "relaxations"),
    ),
    Group(
        "Maximum entropy",
        "from chances to weights, after Mohit Singh",
        ("distributions", "ellipsoid", "counting"),
    ),
    Group("Applications", "and guided lessons", ("tours", "scaling", LESSON)),
)


def question_of(page: str) -> str:
    """What the page asks as it opens."""
    if page == LESSON:
        return _LESSONS
    guide = view_of(page).guide
    if guide is None:
        return ""
    return guide(next(iter(presets(page).values()))).question
