"""A figure as a site holds it, with a word on what of it needs the solver."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from ..common.display.typeset import explanations, formula_lines, terms_in
from ..common.runtime.formats import link
from ..common.runtime.jobs import to_json
from ..common.runtime.offline import player_data
from ..common.runtime.solving import solve
from ..common.scene.scene import Scene
from ..lessons.markup import panes, tag
from ..lessons.names import Played
from .files import Files
from .giveaways import Secrets


@dataclass
class Figure:
    """What assets/js/site/stage.js shows. The Show is in `file`, which figures may share."""

    data: dict[str, Any]
    file: str = ""
    needs: str = ""  # HTML
    link: str = ""
    settings: list[dict[str, Any]] = field(default_factory=list)
    offers: Mapping[str, int] = field(default_factory=dict)


@dataclass
class Press:
    """What all the figures of a site have in common."""

    server: str
    secrets: Secrets
    files: Files = field(default_factory=Files)

    def link(self, scene: Scene) -> str:
        if not self.server or self.secrets.are_near(scene):
            return ""
        return link(scene, self.server) or ""

    def figure(self, scene: Scene, show: Played | None, drawn: bool, headed: bool) -> Figure:
        """With no `show` there is the drawing alone, and nothing that was solved."""
        played = to_json(show)
        data = player_data(scene, played, explanations(scene, headed))
        solved = {name: data.pop(name) for name in ("show", "explanations")}
        del data["palette"]
        data |= {} if drawn else {"drawing": None, "picture": None}
        return Figure(data, self.files.add_data("figure", solved) if show else "")


def offering(show: Played, offers: Mapping[str, int]) -> tuple[Played, list[str]]:
    """The Show with no button but `offers`, and what in it cannot be done."""
    lacking = ["dragging"] if any(panel["handles"] for panel in show["panels"].values()) else []
    lacking += [f"“{label}”" for name, label in show["offers"].items() if name not in offers]
    kept = {name: label for name, label in show["offers"].items() if name in offers}
    return show | {"offers": kept}, lacking


def needs_solver(lacking: Sequence[str], address: str) -> str:
    if not lacking:
        return ""
    *others, last = lacking
    things = f"{', '.join(others)} and {last} need" if others else f"{last} needs"
    words = escape(f"{things[0].upper()}{things[1:]} the solver, which runs only in the app.")
    way = tag("a", "Open it there", href=address, target="_blank")
    return f"{words} {way}" if address else words


def example(press: Press, scene: Scene) -> dict[str, Any]:
    """A page's own figure, with its question and its formula."""
    solved = solve(scene)
    show, _ = offering(json.loads(solved.played), {})
    figure = press.figure(scene, show, drawn=True, headed=True)
    figure.link = press.link(scene)
    figure.needs = needs_solver(["changing this figure"], figure.link)
    story = ""
    if solved.formula:
        terms = to_json(terms_in(solved.formula, explanations(scene).terms))
        story = tag("div", formula_lines(solved.formula), kind="site-formula", data_terms=terms)
    switch = panes("Drawing", False, "the figure")
    return {
        "screen": {"story": story, "task": "", "figure": 0, "panes": switch},
        "figures": [figure],
    }
