"""A beat as a site holds it: every screen that the app's `Course` can reach, and the way on.

A moment is named "PHASE CHOICE", such as "1 B", or "0 " before any choice is made.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from itertools import product
from typing import Any

from maxent_core.errors import InputError

from ..common.display.mathml import mathml
from ..common.runtime.solving import solve
from ..common.runtime.workspace import Workspace
from ..common.scene.scene import Scene, settings_of
from ..lessons import outline
from ..lessons.answers import Answer
from ..lessons.course import Course, phases_of
from ..lessons.facts import Facts
from ..lessons.figure import revealed, staged
from ..lessons.lesson import LETTERS, Beat, Lesson, in_variant
from ..lessons.links import query_of
from ..lessons.markup import panes, tag
from ..lessons.names import Played
from ..lessons.progress import Phase
from ..lessons.story import story, task
from .ahead import Control, Stop, controls_ahead, explore
from .figures import Figure, Press, needs_solver, offering


@dataclass(frozen=True)
class Place:
    """A beat of a lesson."""

    name: str
    lesson: Lesson
    index: int

    def visited(self, variant: int | None = None) -> Course:
        """By someone who has answered nothing."""
        course = Course(Workspace())
        course.lessons[self.name], course.variant = self.lesson, variant
        course.go(self.name, self.index)
        return course


def _moments(course: Course) -> Iterator[str]:
    """Puts the course at each in turn."""
    now, beat, given = course.progress, course.beat, course.answers(course.lesson)
    place = now.lesson, now.beat
    for phase, choice in product(phases_of(beat), ["", *LETTERS[: len(beat.choices)]]):
        (now.lesson, now.beat), now.phase = place, phase
        given.clear()
        given |= {beat.key: Answer(choice)} if choice else {}
        yield f"{phase} {choice}"


def _moves(place: Place) -> dict[str, list[dict[str, Any]]]:
    """By moment, then studying and presenting, then command: where it leads, if anywhere."""
    course = place.visited()
    now, key, given = course.progress, course.beat.key, course.answers(place.lesson)
    commands: dict[str, tuple[Callable[[int], None], int]]
    commands = {f"move {by}": (course.move, by) for by in (1, -1)}
    commands |= {f"choose {i}": (course.choose, i) for i in range(len(course.beat.choices))}

    def state() -> dict[str, Any]:
        beat = now.beat if now.lesson else None
        return {"beat": beat, "phase": now.phase, "choice": given.get(key, Answer()).choice}

    moves: dict[str, list[dict[str, Any]]] = {}
    for presenting, (command, (obey, argument)) in product((False, True), commands.items()):
        course.go(place.name, place.index)
        for moment in _moments(course):
            now.presenting, before = presenting, state()
            obey(argument)
            ways = moves.setdefault(moment, [{}, {}])[presenting]
            ways |= {command: state()} if state() != before else {}
    return moves


def _formula(beat: Beat) -> str:
    """One that cannot be typeset is shown as it was typed."""
    if beat.question or not (latex := beat["formula"].text):
        return ""
    with suppress(InputError):
        return tag("div", mathml(latex, True), kind="site-formula")
    return tag("div", tag("code", escape(latex)), kind="site-formula")


def _lacking(beat: Beat, controls: list[Control]) -> list[str]:
    """What the app lets a student do here, and a site cannot."""
    settings, ahead = settings_of(type(beat.scene)), [control.name for control in controls]
    lacking = ["editing the drawing"] if beat.drawing == "editor" else []
    for name in beat.controls:
        if name == "matrix":
            lacking.append("typing a matrix")
        elif name in settings and name not in (*ahead, "axes"):
            lacking.append(f"changing “{(settings[name].extra_json_schema or {})['title']}”")
    return lacking


def _figures(
    press: Press, beat: Beat, controls: list[Control]
) -> tuple[list[Figure], dict[Phase, int]]:
    """With the one that each phase opens on."""
    drawn = bool(beat.drawing)
    if not beat.has_figure:
        return [press.figure(beat.scene, None, drawn, headed=False)], {Phase.ACT: 0}

    def shown(scene: Scene, asking: bool = False) -> Played:
        return dict(json.loads(staged(beat, scene, asking, solve(scene).played)))

    def figure_of(stop: Stop) -> Figure:
        if question := press.secrets.told_by(stop.scene):
            raise InputError(
                f"Line {beat.line}: This beat's figure would put the answer to {question} on the "
                "site. Give one of the two other numbers, or publish them at different times."
            )
        show, lacking = offering(shown(stop.scene), stop.offers)
        figure = press.figure(stop.scene, show, drawn, headed=False)
        figure.offers = stop.offers
        figure.settings = [
            {"chosen": control.values.index(getattr(stop.scene, control.name)), "leads": leads}
            for control, leads in zip(controls, stop.settings, strict=False)
        ]
        if not beat.checks:
            figure.link = press.link(stop.scene)
            figure.needs = needs_solver(_lacking(beat, controls) + lacking, figure.link)
        return figure

    stops, (first, last) = explore([beat.scene, revealed(beat)], controls, shown)
    figures = [figure_of(stop) for stop in stops]
    if beat.predicts:
        figures.append(press.figure(beat.scene, shown(beat.scene, True), drawn, headed=False))
    return figures, {Phase.ASK: len(stops), Phase.ACT: first, Phase.REVEAL: last}


def form(press: Press, place: Place, variant: int) -> dict[str, Any]:
    """One variant's screens and figures."""
    course = place.visited(variant)
    beat = course.beat
    with in_variant(beat.numbers):
        facts = Facts(revealed(beat))
        # Each setting of a challenge would be an attempt at it, and its figure the verdict.
        controls = [] if beat.points else controls_ahead(beat.controls, [beat.scene, facts.scene])
        figures, opens_on = _figures(press, beat, controls)
        after, screens = _formula(beat), {}
        if beat.checks:
            address = press.server and f"{press.server}/lessons{query_of(course)}"
            words = needs_solver(["this challenge"], address)
            after += tag("p", words, kind="verdict site-challenge", data_testid="challenge")
        for moment in _moments(course):
            phase = course.progress.phase
            screens[moment] = {
                "story": story(course, None, facts) + after,
                "task": "" if beat.points else task(course, facts, changed=False),
                "changed": task(course, facts, changed=True) if phase is Phase.REVEAL else "",
                "forward": outline.forward_label(course),
                "figure": opens_on[phase],
            }
    return {"screens": screens, "figures": figures, "controls": controls}


def shared(place: Place) -> dict[str, Any]:
    """What a beat's variants have in common. The `gate` stands in for them until an ID is typed."""
    course = place.visited()
    beat, gate = course.beat, None
    if course.needs_id:
        words = story(course, None, Facts(beat.scene))
        screen = {"story": words, "task": "", "forward": outline.forward_label(course), "figure": 0}
        screens = dict.fromkeys(_moments(course), screen)
        gate = {"screens": screens, "figures": [Figure({})], "controls": []}
    return {
        "moves": _moves(place),
        "gate": gate,
        "beats": outline.beats(place.visited()),
        "panes": panes("Drawing", False, beat.title) if beat.drawing and not beat.question else "",
    }
