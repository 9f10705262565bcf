"""The controls that Singh's three pages share."""

from collections.abc import Sequence
from typing import cast

import streamlit as st

from ..families.drawn import FamilyScene
from ..families.editing import with_family
from ..families.targets import TargetScene
from ..runtime.solving import ask
from .controls import control
from .lab import Lab
from .session import Notice, session

_REFILLED = "This family cannot have those targets, so new ones are filled in. Undo restores them."


def family_menu(lab: Lab) -> None:
    def with_possible_targets(scene: FamilyScene) -> FamilyScene:
        changed = ask(with_family, scene, scene.family)
        if changed != scene:
            session().notice = Notice(_REFILLED, alarming=False)
        return changed

    def on_change(family: str) -> None:
        lab.change(lambda scene: scene.replace(family=family))
        lab.errand(lambda: lab.change(with_possible_targets))

    control(lab.scene, "family", f"{lab.page}-family", on_change, width=185)


def family_settings(lab: Lab, *own: Sequence[str]) -> None:
    """Settings: those of the family and its targets, then the page's `own`, row by row."""
    scene = cast(FamilyScene, lab.scene)
    rows = [["sets"] if scene.family == "sets" else []]
    if isinstance(scene, TargetScene):
        if scene.lists_targets:
            rows[0].append("targets")
        rows.append(["boundary", "pull"] if scene.boundary == "pull" else ["boundary"])

    def content() -> None:
        for row in filter(None, (*rows, *own)):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for name in row:
                    lab.control(name)

    lab.fold("Settings", "tune", content)
