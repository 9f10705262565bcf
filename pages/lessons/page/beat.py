"""A beat's screen: the story on the left, and what to try above the live figure on the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

import maxent_core as mx

from ...common.display.view import View
from ...common.runtime.workspace import LESSON
from ...common.scene.scene import Scene, settings_of
from ...common.widgets.lab import Lab
from ...common.widgets.matrix import matrix_box
from ...common.widgets.session import noticing, session
from ...common.widgets.tools import graph_tools
from ..checking import submitted
from ..course import Course
from ..facts import Facts, Unsolved
from ..figure import first_step, played, revealed, staged
from ..lesson import Beat
from ..markup import panes, tag
from ..progress import Phase
from ..story import story, task
from .bar import bar
from .commands import apply, show


class BeatLab(Lab):
    """Stays in the lesson whatever page a scene is for, and holds a challenge to its terms."""

    def __init__(self, beat: Beat, asking: bool) -> None:
        super().__init__(LESSON)
        self.beat, self.asking = beat, asking

    @property
    def view(self) -> View:
        return replace(super().view, picks=()) if self.beat.checks else super().view

    @property
    def draft_name(self) -> str:
        return f"{LESSON} {self.beat.key}"

    def _allowed(self, scene: Scene) -> Scene:
        return submitted(self.beat, scene) if self.beat.checks else scene

    def open(self, scene: Scene) -> None:
        session().workspace.open(LESSON, self._allowed(scene))

    def change(self, alter: Callable[[Any], Scene]) -> None:
        with noticing():
            scene = self._allowed(alter(self.scene))
            if scene.page == self.scene.page:
                session().workspace.change(LESSON, scene)
            else:
                self.open(scene)

    def _act(self, message: object) -> None:
        if self.asking and isinstance(message, dict):
            # The still figure has only one step, so the player's count is always 0.
            message = message | {"step": first_step(self.scene, played(self.scene))}
        super()._act(message)


def beat_screen(course: Course) -> None:
    beat, now = course.beat, course.progress
    asking = now.phase is Phase.ASK
    lab = BeatLab(beat, asking)
    with st.container(key="presenting" if now.presenting else "studying", gap="xsmall"):
        bar(course, lab)
        if not beat.has_figure or course.needs_id:
            _question_screen(course, lab)
            return
        with st.container(key="lesson-stage", horizontal=True):
            left = st.container(key="lesson-left", gap="xsmall")
            right = st.container(key="result", gap="xsmall")
        with left:
            words = st.container(key="lesson-story", gap="xsmall")
            _problem(lab)
        with right:
            above = st.container(key="lesson-task", horizontal=True, vertical_alignment="center")
            lab.player(partial(staged, beat, lab.scene, asking))
    try:
        with lab.waiting("progress-of-words"):
            facts = Unsolved(lab.scene) if lab.is_cancelled else Facts(revealed(beat))
            with words:
                _words(course, lab, facts)
            with above:
                _task(course, lab, facts)
    except mx.InputError as error:
        words.html(_fault(error))


def _words(course: Course, lab: Lab, facts: Facts) -> None:
    # Judging a scene would solve it.
    show(story(course, None if lab.is_cancelled else lab.scene, facts), "story")
    if course.beat["formula"] and not course.beat.question and not course.needs_id:
        st.latex(course.beat["formula"].text)


def _fault(error: mx.InputError) -> str:
    return tag("div", tag("p", escape(str(error))), kind="story", role="alert")


def _question_screen(course: Course, lab: Lab) -> None:
    """The words beside the bare drawing. There is no player, so nothing solved is sent."""
    with st.container(key="lesson-sheet", horizontal=True):
        with st.container(key="lesson-question", gap="xsmall"):
            try:
                _words(course, lab, Facts(course.beat.scene))
            except mx.InputError as error:
                st.html(_fault(error))
        if course.beat.drawing and not course.needs_id:
            with st.container(key="lesson-given"):
                lab.editor()


def _problem(lab: BeatLab) -> None:
    """The drawing, or the box for a matrix. On a phone it takes turns with the figure."""
    beat = lab.beat
    typing = "matrix" in beat.controls and not lab.asking
    if not beat.drawing and not typing:
        return
    with st.container(key="lesson-problem", gap="xsmall"):
        if beat.drawing:
            with st.container(key="lesson-drawing", gap="xsmall"):
                lab.editor()
        if typing:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                matrix_box(lab, height=150)
    is_built_here = bool(beat.checks) and (typing or beat.drawing == "editor")
    with st.container(key="lesson-panes"):
        st.html(panes("Drawing" if beat.drawing else "Matrix", is_built_here, beat.title))


def _task(course: Course, lab: Lab, facts: Facts) -> None:
    beat, phase, scene = course.beat, course.progress.phase, lab.scene
    changed = phase is Phase.REVEAL and scene != facts.scene
    show(task(course, facts, changed), "task")
    if phase is Phase.ASK:
        return
    for name in beat.controls:
        if name in settings_of(type(scene)) and name != "axes":
            lab.control(name, width=240)
    if beat.checks and beat.drawing == "editor" and scene.mode in ("weights", "targets", "plain"):
        with st.container(horizontal=True, gap="xsmall", width=340, wrap=False):
            graph_tools(lab)
    if changed:
        st.button("Reset", on_click=apply, args=(Course.reset,))
