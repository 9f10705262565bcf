"""Reads version 1 scenes, whose settings name their nodes. Lessons write settings that way too."""

from collections.abc import Callable
from typing import Any

import msgspec

from maxent_core.errors import InputError
from pages.scene.scene import VERSION, Scene
from pages.views import view_of

# Each reader takes the scene so far and a setting's version 1 value, and returns today's value.
# They run in this order, after the settings that need none.
_READERS: dict[str, Callable[[Any, Any], Any]] = {}


def from_version_1(saved: dict[str, Any]) -> Scene:
    """The scene that `saved`, a version 1 scene as plain data, showed."""
    kind = view_of(saved["page"]).scene
    named = [name for name in _READERS if name in saved and name in kind.tied]
    unchanged = {name: value for name, value in saved.items() if name not in named}
    scene = msgspec.convert(unchanged | {"version": VERSION}, kind)
    for name in named:
        scene = with_written(scene, name, saved[name])
    return scene


def with_written(scene: Scene, name: str, value: object) -> Scene:
    """The scene with one setting changed to a value as version 1 wrote it."""
    if name in _READERS and name in scene.tied:
        try:
            value = _READERS[name](scene, value)
        except msgspec.ValidationError as error:
            raise InputError(f"That value of “{name}” cannot be used: {error}.") from error
    return scene.but(**{name: value})
