"""Schedules compared: a race, its cost, the equivalence put to the test, and a fan of paths."""

from ..common.display.show import Show
from ..common.display.view import View
from ..common.models.drawn import MODEL_FILES, load_model
from ..common.scene.scene import Action
from .fan import show_fan
from .race import show_race
from .settings import SchedulesScene
from .twins import show_twins, start_seen_at
from .version_1 import old_start


def show(scene: SchedulesScene) -> Show:
    return {"twins": show_twins, "fan": show_fan}.get(scene.view, show_race)(scene)


def act(scene: SchedulesScene, action: Action) -> SchedulesScene:
    if action.name == "start":
        moved = "proximal" if scene.moved == "neither" else scene.moved
        return scene.replace(start=start_seen_at(scene, action.point), moved=moved)
    return scene.replace(entropy="edgewise") if action.name == "edgewise" else scene


VIEW = View(SchedulesScene, show, load_model, MODEL_FILES, act, old_start=old_start)
