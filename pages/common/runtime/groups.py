"""The pages in their groups, for the navigation and for Home."""

from collections.abc import Sequence
from dataclasses import dataclass

from .workspace import LESSON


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
    Group("Applications", "and guided lessons", ("images", "tours", "scaling", LESSON)),
)
