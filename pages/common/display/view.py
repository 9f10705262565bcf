"""One view a page: a pure function from its scene to a Show. Never imports Streamlit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

from ..scene.drawing import File
from ..scene.scene import Action, Scene
from .former import FormerNames
from .guide import Guide
from .show import Show

PAGES = (
    "paths",
    "schedules",
    "relaxations",
    "ellipsoid",
    "distributions",
    "counting",
    "tours",
    "scaling",
    "images",
)


@dataclass(frozen=True)
class Pick:
    """An editor button that sends the chosen nodes ("n") or edges ("e") to the view's `act`."""

    name: str
    label: str
    kind: Literal["n", "e"]
    least: int


@dataclass(frozen=True)
class Editor:
    """The widget in assets/js that holds the problem, and what it needs to know of the page."""

    module: str = "editor/editor"
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class View:
    """`show` and the others raise InputError for what they cannot do, and the page shows why.

    `load` opens uploaded or pasted files, and returns the scene with a remark on what was done.
    `act` may return the scene of another page, which is then opened.
    """

    scene: type[Scene]
    show: Callable[[Any], Show]
    load: Callable[[Any, Sequence[File]], tuple[Scene, str]]
    opens: str  # the kinds of file that `load` reads, in words
    act: Callable[[Any, Action], Scene] | None = None
    picks: Sequence[Pick] = ()
    guide: Callable[[Any], Guide] | None = None
    old_start: Callable[[Any, Sequence[float]], Any] | None = None  # reads version 1's start
    with_iterates: Callable[[Any, str], Scene] | None = None  # takes a student's table, or ""
    former_names: FormerNames | None = None
    editor: Editor = field(default_factory=Editor)


def view_of(page: str) -> View:
    view: View = import_module(f"...{page}.view", __package__).VIEW
    return view
