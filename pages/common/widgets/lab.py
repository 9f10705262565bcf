"""A page's frame: the toolbar above, the problem on the left, the player on the right."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from html import escape
from itertools import count
from typing import Any

import msgspec
import streamlit as st

from ..display.show import Show
from ..display.typeset import explanations, terms_in
from ..display.view import View, view_of
from ..runtime import jobs
from ..runtime.dragging import OnShow
from ..runtime.formats import presets
from ..runtime.jobs import Solved, to_json
from ..runtime.solving import act, solve
from ..runtime.workspace import LESSON, token
from ..scene import drawing
from ..scene.scene import LASTING, Action, Scene
from . import browser, controls
from .session import noticing, session
from .share import share
from .waiting import progress

_AGAIN, _BACK = "solve-again", "go-back"
_CANCELLED = "Cancelled, so there is no picture. Your drawing and settings are kept."
_EDITOR_LIMITS = {
    "nodes": drawing.MAX_NODES,
    "edges": drawing.MAX_EDGES,
    "ends": drawing.MAX_EDGE_SIZE,
    "states": drawing.MAX_STATES,
    "table": drawing.MAX_TABLE,
    "entries": drawing.MAX_ENTRIES,
    "name": drawing.MAX_NAME_LENGTH,
}


class Lab:
    """The widgets of one page of the workspace. The lessons count as one."""

    def __init__(self, page: str) -> None:
        self.page = page

    @property
    def scene(self) -> Scene:
        return session().workspace.scene(self.page)

    @property
    def view(self) -> View:
        return view_of(self.scene.page)

    @property
    def draft_name(self) -> str:
        """Pages whose drafts have one name share their undo history."""
        return session().workspace.draft_name(self.page)

    def open(self, scene: Scene) -> None:
        """Show another scene, from its own step, on its own page if this is not the one."""
        if scene.page == self.scene.page:
            session().workspace.open(self.page, scene)
        else:
            session().go(scene)

    def change(self, alter: Callable[[Any], Scene]) -> None:
        """Replace the scene by `alter(scene)`. An InputError becomes a notice."""
        with noticing():
            scene = alter(self.scene)
            if scene.page == self.scene.page:
                session().workspace.change(self.page, scene)
            else:
                session().go(scene)

    def errand(self, task: Callable[[], None], afresh: bool = False) -> None:
        """From a callback: do a `task` that waits for a worker, with progress and Cancel.

        It starts again after an edit, and is dropped if another scene is opened here meanwhile.
        One that starts `afresh` replaces the work, so those before it are dropped.
        """
        visitor = session()
        if afresh:
            visitor.errands.clear()
        opening = visitor.workspace.openings.get(self.page)

        def if_still_wanted() -> None:
            if visitor.workspace.openings.get(self.page) == opening:
                task()

        visitor.errands[token()] = if_still_wanted

    def control(self, name: str, options: Mapping[Any, str] | None = None, **style: Any) -> None:
        """The control for one of the scene's settings."""

        def on_change(value: Any) -> None:
            self.change(lambda scene: scene.replace(**{name: value}))

        key = f"{self.page}-{self.scene.page}-{name}"
        controls.control(self.scene, name, key, on_change, options, **style)

    @contextmanager
    def toolbar(self) -> Iterator[None]:
        """The row above the stage. It begins with the page's examples."""
        examples, scene = presets(self.page), self.scene
        chosen = next((title for title, example in examples.items() if example == scene), None)

        def on_change(title: str | None) -> None:
            if title:
                with noticing():
                    self.open(examples[title])

        with st.container(key="toolbar", horizontal=True, vertical_alignment="bottom"):
            st.selectbox(
                "Example",
                list(examples),
                index=controls.position(chosen, examples),
                placeholder="Choose an example",
                filter_mode=None,
                width=260,
                **controls.bound(f"{self.page}-example", chosen, on_change),
            )
            yield

    def fold(self, label: str, icon: str, content: Callable[[], None], **style: Any) -> None:
        """A popover, whose `content` is only built while it is open."""
        key = f"{self.page}-fold-{label}"
        popover = st.popover(label, icon=f":material/{icon}:", key=key, on_change="rerun", **style)
        if popover.open:
            with popover:
                content()

    def close(self, label: str) -> None:
        """Close a `fold`, from a callback."""
        st.session_state[f"{self.page}-fold-{label}"] = False

    def stage(self, tools: Callable[["Lab"], None]) -> Solved:
        """The editor with the page's `tools` and formula beneath it, and the player."""
        with st.container(key="stage", horizontal=True):
            problem = st.container(key="problem", gap="xsmall")
            result = st.container(key="result", gap=None)
        with problem:
            self.editor()
            with st.container(key="tools", horizontal=True, gap="xsmall", wrap=False):
                tools(self)
        with result:
            solved = self.player()
        with problem, st.container(key="formula", gap="xxsmall"):
            if solved.formula:
                self._formula(solved.formula)
        return solved

    def _formula(self, formula: str) -> None:
        """A button lies over the formula, and the player explains the terms that it names."""
        terms = escape(to_json(terms_in(formula, explanations(self.scene).terms)))
        st.latex(formula)
        st.html(f'<button data-terms="{terms}"><span>What do the symbols mean?</span></button>')

    def editor(self) -> None:
        workspace = session().workspace

        def on_edit(message: object) -> None:
            with noticing(clear=False):
                session().workspace.edit(self.page, message)

        data = {
            "draft": to_json(workspace.draft(self.page)),
            "draftName": self.draft_name,
            "mode": self.scene.mode,
            "picks": msgspec.to_builtins(self.view.picks),
            "lasting": LASTING,
            "limits": _EDITOR_LIMITS,
            "fresh": drawing.FRESH_WEIGHTS,
        }
        editor = self.view.editor
        key = f"{self.page}-{editor.module.removeprefix('editor/')}"
        browser.mount(editor.module, key, {**data, **editor.data}, edit=on_edit, action=self._act)

    def player(self, alter: Callable[[str], str] = str) -> Solved:
        """`alter` may change the JSON that is played, as a lesson does to hold an answer back."""
        visitor, scene = session(), self.scene
        draft, alter = visitor.workspace.draft(self.page), str if self.is_cancelled else alter
        on_show = visitor.channel.on_show = OnShow(scene, f"{draft.epoch}:{draft.revision}", alter)
        if sharing := st.session_state.pop("sharing", None):  # First, as a link needs no solve.
            share(scene.replace(step=sharing.step, cameras=sharing.cameras), self.is_cancelled)
        if not self.is_cancelled:
            return self._solve_and_play(on_show)
        self._play(hint := self._cancelled_hint(), on_show)
        return hint

    def _solve_and_play(self, on_show: OnShow) -> Solved:
        visitor, early, order = session(), "", count()
        visitor.cancelled = None

        def follow(later: Solved) -> None:
            data = {"show": later.played, "early": early, "order": next(order)}
            browser.mount("player/rest", f"rest-{data['order']}", data)

        def show_early(provisional: Solved) -> None:
            nonlocal early
            if early:
                follow(provisional)
            else:
                self._play(provisional, on_show, early := token())

        with self.waiting("progress"):
            solved = solve(on_show.scene, None if self.page == LESSON else show_early)
        visitor.last_solved = on_show.scene
        if early:
            follow(solved)
        else:
            self._play(solved, on_show)
        return solved

    def waiting(self, key: str) -> AbstractContextManager[None]:
        """Around what a worker does with this scene: progress, and Cancel."""
        return progress(key, partial(setattr, session(), "cancelled", self.scene))

    @property
    def is_cancelled(self) -> bool:
        """Whether the visitor has stopped the solving of this very scene."""
        return session().cancelled == self.scene

    def _way_back(self) -> Scene | None:
        """The scene of the last picture, if only settings have changed. The editor has Undo."""
        last, scene = session().last_solved, self.scene
        is_near = last and (last.page, last.drawing) == (self.page, scene.drawing)
        return last if is_near and last != scene else None

    def _cancelled_hint(self) -> Solved:
        offers = {_AGAIN: "Solve again"} | ({_BACK: "Go back"} if self._way_back() else {})
        return jobs.solved(Show(notes=[_CANCELLED], offers=offers))

    def _play(self, solved: Solved, on_show: OnShow, early: str = "") -> None:
        """`early` names a provisional picture, for the whole one to follow (player/rest.js)."""
        workspace, scene = session().workspace, on_show.scene
        data = {
            "show": on_show.alter(solved.played),
            "early": early,
            "page": self.page,
            "revision": on_show.revision,
            "channel": session().channel.address,
            "opening": workspace.openings.get(self.page, ""),
            "step": scene.step,
            "cameras": msgspec.to_builtins(scene.cameras),
            "clicker": self.page != LESSON,
            "panes": self.page != LESSON,
            "explanations": to_json(explanations(scene, headed=self.page != LESSON)),
            # Changes with each answer, which tells a released drag that it has landed.
            "answers": st.session_state.get("answers", 0),
        }
        browser.mount("player/player", f"{self.page}-player", data, action=self._hear)

    def _hear(self, message: object) -> None:
        name = msgspec.convert(message, Action).name
        if name == _AGAIN:
            session().cancelled = None
        elif name != _BACK:
            self._act(message)
        elif last := self._way_back():
            self.change(lambda _: last)

    def _act(self, message: object) -> None:
        action = msgspec.convert(message, Action)
        st.session_state.answers = st.session_state.get("answers", 0) + 1
        if action.name == "share":
            # The scene is read later, once a field left by the same click has changed it.
            st.session_state.sharing = action
        elif self.view.act:
            self.errand(lambda: self.change(lambda scene: act(scene, action)))
