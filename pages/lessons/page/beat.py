"""A beat's screen: the story on the left, and what to try above the live figure on the right."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

import maxent_core as mx

from ...common.display.view import View
from ...common.runtime.workspace import LESSON
from ...common.scene.scene import Scene
from ...common.widgets.controls import settings_of
from ...common.widgets.lab import Lab
from ...common.widgets.matrix import matrix_box
from ...common.widgets.session import noticing, session
from ...common.widgets.share import qr_code, site
from ...common.widgets.tools import graph_tools
from ..answers import LETTERS
from ..checking import submitted, verdict
from ..course import Course, Phase, phases_of
from ..facts import Facts, written
from ..figure import first_step, names_of, played, revealed, staged
from ..lesson import Beat, settings_in
from .commands import do, present, query_of
from .markup import button, inline, paragraphs, tag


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
        return f"{LESSON} {self.beat.title}"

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
            # The still figure is a film of one step, so the player's count is always 0.
            message = message | {"step": first_step(self.scene, played(self.scene))}
        super()._act(message)


def beat_screen(course: Course) -> None:
    beat, now = course.beat, course.progress
    asking = now.phase is Phase.ASK
    lab = BeatLab(beat, asking)
    with st.container(key="presenting" if now.presenting else "studying", gap="xsmall"):
        _bar(course, lab)
        with st.container(horizontal=True):
            left = st.container(key="lesson-left", gap="xsmall")
            right = st.container(key="result", gap="xsmall")
        with left:
            story = st.container(key="lesson-story", gap="xsmall")
            if beat.drawing:
                with st.container(key="lesson-drawing", gap="xsmall"):
                    lab.editor()
            if "matrix" in beat.controls and not asking:
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    matrix_box(lab, height=150)
        with right:
            task = st.container(key="lesson-task", horizontal=True, vertical_alignment="center")
            lab.player(partial(staged, beat, lab.scene, asking))
    try:
        facts = Facts(revealed(beat))
        with story:
            st.html(_story(course, lab.scene, facts))
            if beat["formula"]:
                st.latex(beat["formula"].text)
        with task:
            _task(course, lab, facts)
    except mx.InputError as error:
        story.html(tag("div", tag("p", escape(str(error))), kind="story", role="alert"))


def _bar(course: Course, lab: Lab) -> None:
    now, lesson, quiet = course.progress, course.lesson, partial(st.button, type="tertiary")
    dots = [
        button(
            f"go {index} {now.lesson}",
            str(index + 1),
            kind="done" * (beat.title in course.answers(lesson)),
            aria_label=f"{index + 1}. {beat.title}",
            aria_current="step" * (index == now.beat),
        )
        for index, beat in enumerate(lesson.beats)
    ]
    forward = "Next"
    if now.phase is not phases_of(course.beat)[-1]:
        forward = "Try it" if now.phase is Phase.ASK else "Reveal"
    elif now.beat == len(lesson.beats) - 1:
        forward = "Finish"
    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center", wrap=False):
        if not now.presenting:
            quiet("All lessons", icon=":material/apps:", on_click=do, args=(Course.go,))
        title = tag("strong", escape(lesson.title))
        st.html(tag("nav", title, *dots, kind="beats", aria_label="Beats"), width="stretch")
        if now.presenting:
            quiet("Stop presenting", on_click=do, args=(present, False))
        else:
            quiet("Full page", icon=":material/open_in_full:", on_click=_open_page, args=(lab,))
            quiet("Present", icon=":material/co_present:", on_click=do, args=(present, True))
            lab.fold("More", "more_horiz", partial(_more, course), type="tertiary")
            first = not now.beat and now.phase is phases_of(course.beat)[0]
            st.button("Back", on_click=do, args=(Course.move, -1), disabled=first)
            onward: dict[str, Any] = {"key": "lesson-forward", "type": "primary", "width": 84}
            st.button(
                forward, on_click=do, args=(Course.move, 1), disabled=course.waiting, **onward
            )


def _open_page(lab: Lab) -> None:
    session().go(lab.scene)
    do(Course.visit_page)


def _more(course: Course) -> None:
    with st.container(horizontal=True):
        st.button("Reset the figure", on_click=do, args=(Course.reset,))
        st.button("Clear my predictions", on_click=do, args=(Course.forget_predictions,))
    if st.toggle("Names for lesson authors"):
        with suppress(mx.InputError):
            facts = Facts(revealed(course.beat))
            lines = [
                f"set: {', '.join(settings_in(course.beat.scene))}",
                f"hide: {', '.join(names_of(course.beat, course.beat.scene).listed())}",
                *(f"{{{{{name}}}}}  {written(facts[name])[:70]}" for name in facts.names),
            ]
            st.html(tag("pre", escape("\n".join(lines)), kind="names", tabindex="0"))
    elif query := query_of(course):
        address = f"{site()}/{LESSON}{query}"
        st.markdown("**Link to this beat**")
        st.code(address, language=None)
        qr_code(address, 220)


def _story(course: Course, scene: Scene, facts: Facts) -> str:
    beat, phase, mine = course.beat, course.progress.phase, course.answer.choice
    closing = phase is Phase.REVEAL
    parts = [tag("h2", inline(beat.title))]
    if not (closing and beat["reveal"]):
        parts.append(paragraphs(facts.fill(beat["prose"])))
    if beat["ask"]:
        parts.append(tag("p", inline(facts.fill(beat["ask"])), kind="question"))
    for index, (letter, choice) in enumerate(zip(LETTERS, beat.choices, strict=False)):
        right, chosen = closing and index in beat.right, letter == mine
        if closing and not right and not chosen:
            continue
        outcome = "right" if right else "wrong" if closing else "chosen" * chosen
        parts.append(
            button(
                f"choose {index}",
                tag("b", {"right": "✓", "wrong": "✗"}.get(outcome, letter)),
                tag("span", inline(facts.fill(choice))),
                tag("small", "yours") * chosen,
                kind=f"choice {outcome}",
                disabled=phase is not Phase.ASK or bool(mine),
            )
        )
    if closing:
        parts.append(tag("div", paragraphs(facts.fill(beat["reveal"])), kind="explanation"))
    if beat.checks:
        found = verdict(beat, scene)
        heading = {True: "Solved", False: "Not yet", None: "Not marked"}[found.solved]
        words = paragraphs(f"**{heading}.** {found.words}")
        kind = "verdict right" if found.solved else "verdict"
        parts.append(tag("div", words, kind=kind, role="status"))
    place = f"{course.progress.beat + 1} {phase.name.lower()}"
    editing = beat.drawing == "editor" and phase is not Phase.ASK
    return tag("article", *parts, kind="story" + " editing" * editing, data_place=place)


def _task(course: Course, lab: Lab, facts: Facts) -> None:
    beat, phase, scene = course.beat, course.progress.phase, lab.scene
    words = inline(facts.fill(beat["try"]))
    changed = phase is Phase.REVEAL and scene != facts.scene
    if phase is Phase.ASK:
        words = "Predict first. The figure waits for your answer."
    elif changed:
        words = "You have changed the figure. The text is about the lesson’s own."
    st.html(tag("p", words, kind=f"task {phase.name.lower()}"), width="stretch")
    if phase is Phase.ASK:
        return
    for name in beat.controls:
        if name in settings_of(type(scene)) and name != "axes":
            lab.control(name, width=240)
    if beat.checks and beat.drawing == "editor" and scene.mode not in ("cities", "matrix"):
        with st.container(horizontal=True, gap="xsmall", width=340, wrap=False):
            graph_tools(lab)
    if changed:
        st.button("Reset", on_click=do, args=(Course.reset,))
