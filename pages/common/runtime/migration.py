"""Reads version 1 scenes, whose settings name their nodes. Lessons write settings that way too."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from maxent_core.errors import InputError

from ..display.view import view_of
from ..families.version_1 import read_sets, read_targets
from ..models.drawn import model_of
from ..models.space import Axis, axis_choices
from ..models.start import Place, Start
from ..models.typed import schedules_from_version_1
from ..scene.drawing import NEW, Drawing
from ..scene.scene import VERSION, Scene
from .solving import aside

_TWINS_PLACE = [0.8, 0.85]  # where /schedules had another start until it was dragged

# By page, the scopes in which a workspace kept settings with the drawing.
_FAMILY = {"family": ("family", "sets")}
_TARGETS = _FAMILY | {"targets": ("targets",)}
_SCOPES: dict[str, Mapping[str, Sequence[str]]] = {
    "paths": {"paths": ("axes",)},
    "schedules": {"schedules": ("start", "axes")},
    "relaxations": {"relaxations": ("blocks", "trees", "start", "axes")},
    "ellipsoid": {**_TARGETS, "ellipsoid": ("alpha",)},
    "distributions": _TARGETS,
    "counting": _FAMILY,
}


class _Block(Struct, array_like=True, forbid_unknown_fields=True):
    nodes: list[str]
    weight: float = 1.0


class _Tree(Struct, array_like=True, forbid_unknown_fields=True):
    edges: list[tuple[str, str]]
    weight: float = 1.0


def _ids_by_name(drawing: Drawing) -> dict[str, int]:
    if drawing.file and not drawing.nodes:
        return {str(variable): variable for variable in model_of(drawing).variables}
    return {node.name: node.id for node in drawing.nodes}


def _blocks(scene: Scene, value: object) -> list[Any]:
    """Here and below, what names a node that is gone had no effect, and is left out."""
    blocks = msgspec.convert(value, list[_Block])
    ids = _ids_by_name(scene.drawing) if blocks else {}
    whole = [block for block in blocks if block.nodes and ids.keys() >= set(block.nodes)]
    return [([ids[name] for name in block.nodes], block.weight) for block in whole]


def _trees(scene: Scene, value: object) -> list[Any]:
    trees = msgspec.convert(value, list[_Tree])
    ids = _ids_by_name(scene.drawing) if trees else {}
    return [
        ([(ids[u], ids[v]) for u, v in tree.edges if u in ids and v in ids], tree.weight)
        for tree in trees
    ]


def _axes(scene: Scene, value: object) -> list[Axis]:
    if titles := msgspec.convert(value, Annotated[list[str], Meta(max_length=3)]):
        with suppress(InputError):  # A drawing that is no model has no axes.
            choices = axis_choices(scene.drawing, model_of(scene.drawing))
            axes = {title: axis for axis, title in choices.items()}
            return [axes[title] for title in titles if title in axes]
    return []


def _start(scene: Any, value: object) -> Start | None:
    """It was a place in the picture, so the picture is solved to find the point seen there."""
    place = msgspec.convert(value, Place)
    if scene.page == "relaxations" and not place:
        return None
    if scene.page == "schedules" and scene.moved == "neither" and list(place) == _TWINS_PLACE:
        return None
    seen_at = view_of(scene.page).old_start
    assert seen_at
    try:
        return replace(seen_at(scene, place), place=place)
    except InputError:  # The page will say why it has no picture.
        return Start(place=place)


# Each reader takes the scene so far and a setting's version 1 value, and returns today's value.
# They run in this order, after the settings that need none.
_READERS: dict[str, Callable[[Any, Any], Any]] = {
    "blocks": _blocks,
    "trees": _trees,
    "axes": _axes,
    "start": _start,
    "sets": read_sets,
    "targets": read_targets,
}


def from_version_1(saved: dict[str, Any], origin: Drawing | None = None) -> Scene:
    """The scene that `saved`, a version 1 scene as plain data, showed.

    If its drawing began as `origin`, nodes take the ids that their names have there.
    """
    kind = view_of(saved["page"]).scene
    if saved["page"] == "schedules":
        saved = {"start": _TWINS_PLACE} | saved
    named = [name for name in _READERS if name in saved and name in kind.drawing_scopes]
    unchanged = {name: _respelt(name, value) for name, value in saved.items() if name not in named}
    scene = msgspec.convert(unchanged | {"version": VERSION}, kind)
    if origin and not scene.drawing.file:
        ids = {node.name: node.id for node in origin.nodes}
        nodes = tuple(replace(node, id=ids.get(node.name, NEW)) for node in scene.drawing.nodes)
        scene = scene.replace(drawing=replace(scene.drawing, nodes=nodes, next_id=origin.next_id))
    if saved.get("picture") == "score" and "axes" in named and _lists_two(saved["axes"]):
        # Two listed axes overruled "By score", even if their nodes were gone.
        scene = scene.replace(picture="score" if _axes(scene, saved["axes"])[1:] else "flat")
    for name in named:
        scene = _with_read(scene, name, saved[name])
    return scene


def from_version_1_workspace(
    saved: dict[str, Any], drawing: Drawing, scoped: dict[str, dict[str, Any]]
) -> Scene:
    """A workspace kept a page's settings apart from its drawing and from those `scoped` to that."""
    settings = dict(saved)
    for scope, names in _SCOPES.get(saved["page"], {}).items():
        settings = {name: value for name, value in settings.items() if name not in names}
        settings |= scoped.get(scope, {})
    return from_version_1(settings | {"drawing": drawing})


def _respelt(name: str, value: object) -> object:
    """Typed schedules, with the commas that are now refused spelt out as they were read."""
    typed = name in ("schedules", "beta") and isinstance(value, str)
    return schedules_from_version_1(str(value)) if typed else value


def _lists_two(value: object) -> bool:
    return isinstance(value, list) and len(value) >= 2


def with_written(scene: Scene, name: str, value: object) -> Scene:
    """The scene with one setting changed to a value as a lesson writes it.

    A lesson gives a start as a place in the picture, and it stays there as settings change.
    """
    scene = _with_read(scene, name, _respelt(name, value))
    if name in ("family", "sets") and (targets := getattr(scene, "targets", "")):
        return _with_read(scene, "targets", targets)  # Other elements ignore other targets.
    if "start" not in scene.drawing_scopes or name in ("start", "step"):
        return scene
    if start := getattr(scene, "start"):  # noqa: B009
        return _with_read(scene, "start", start.place) if start.place else scene
    return _with_read(scene, "start", _TWINS_PLACE) if name == "moved" else scene


def _with_read(scene: Scene, name: str, value: Any) -> Scene:
    # These readers build the model or the family, and one solves it.
    is_heavy = name == "start" or (name in ("axes", "targets") and value)
    return aside(_read, scene, name, value) if is_heavy else _read(scene, name, value)


def _read(scene: Scene, name: str, value: Any) -> Scene:
    if name in _READERS and name in scene.drawing_scopes:
        try:
            value = _READERS[name](scene, value)
        except msgspec.ValidationError as error:
            raise InputError(f"That value of “{name}” cannot be used: {error}.") from error
    return scene.replace(**{name: value})
