"""A worker's answer to one move of a drag: what the scene would show if the hand let go there."""

from functools import lru_cache

import msgspec

from maxent_core.errors import InputError

from ..display.show import Show
from ..display.steady import Choices, holding
from ..scene.drawing import Drawing
from ..scene.scene import Action, Scene
from .formats import decode_scene
from .jobs import act, show_of, solved


class Move(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `drawing` with a weight changed, or an `action` for the view, from this `revision`."""

    revision: str
    drawing: Drawing | None = None
    action: Action | None = None


class Preview(msgspec.Struct, frozen=True):
    played: str
    drawing: Drawing | None = None  # if an action changed it


def preview(saved: bytes, move: Move) -> Preview:
    """`saved` is the scene before the drag."""
    before, choices = _before_the_drag(saved)
    try:
        with holding(choices):
            scene = _moved(before, move)
            played = solved(show_of(scene)).played
    except InputError as error:
        return Preview(solved(Show(notes=[str(error)])).played)
    redrawn = move.action and scene.drawing != before.drawing and not scene.drawing.file
    return Preview(played, scene.drawing if redrawn else None)


@lru_cache(maxsize=8)
def _before_the_drag(data: bytes) -> tuple[Scene, Choices]:
    scene = decode_scene(data)
    choices: Choices = {}
    with holding(choices):
        show_of(scene)
    return scene, choices


def _moved(scene: Scene, move: Move) -> Scene:
    if move.drawing:
        if _shape(move.drawing) != _shape(scene.drawing):
            raise InputError("A drag changes only numbers.")
        return scene.replace(drawing=move.drawing)
    return act(scene, move.action) if move.action else scene


def _shape(drawing: Drawing) -> object:
    nodes = [(node.id, node.states, node.fixed) for node in drawing.nodes]
    return nodes, [(edge.nodes, edge.kind) for edge in drawing.edges], drawing.meaning, drawing.file
