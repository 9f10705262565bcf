"""One visitor's work: a scene for each page, and the drawings that the pages share."""

import secrets
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from maxent_core.errors import InputError
from pages.scene.drawing import Drawing
from pages.scene.scene import Scene

from .formats import MAX_SCENE_BYTES, decode_scene, pack, presets, unpack

LESSON = "lessons"


def token() -> str:
    return secrets.token_hex(4)


class Sheet(msgspec.Struct, frozen=True):
    """A drawing as the editor and the server pass it between them.

    The browser owns it and counts its `revision`s. A new `epoch` says that Python replaced it.
    """

    drawing: Drawing
    epoch: str
    revision: int = 0


class _Packed(msgspec.Struct):
    scenes: dict[str, msgspec.Raw]
    sheets: dict[str, Sheet]
    openings: dict[str, str]
    memory: dict[str, str]
    carried: dict[str, str]


@dataclass
class Workspace:
    """A slot is a page, or the lessons. Pages that draw the same kind of thing share a shelf."""

    scenes: dict[str, Scene] = field(default_factory=dict)  # by slot, without their drawings
    sheets: dict[str, Sheet] = field(default_factory=dict)  # by shelf
    openings: dict[str, str] = field(default_factory=dict)  # by slot; changes rewind the player
    memory: dict[str, str] = field(default_factory=dict)  # any other text to keep
    carried: dict[str, str] = field(default_factory=dict)  # settings that go with the drawing

    def _settings(self, slot: str) -> Scene:
        return self.scenes.get(slot) or next(iter(presets(slot).values()))

    def shelf(self, slot: str) -> str:
        mode = self._settings(slot).mode
        return slot if slot == LESSON else mode if mode in ("cities", "matrix") else "graph"

    def sheet(self, slot: str) -> Sheet:
        """Until the visitor has a drawing of their own, each page shows its first example."""
        own = self.sheets.get(self.shelf(slot))
        return own or Sheet(next(iter(presets(slot).values())).drawing, f"example-{slot}")

    def scene(self, slot: str) -> Scene:
        scene = replace(self._settings(slot), drawing=self.sheet(slot).drawing)
        if slot == LESSON or self.shelf(slot) not in self.sheets:
            return scene
        carried = {name: value for name, value in self.carried.items() if name in scene.travelling}
        return replace(scene, **carried)

    def open(self, slot: str, scene: Scene) -> None:
        """Show another scene, from its own step."""
        self._keep(slot, scene)
        self.sheets[self.shelf(slot)] = Sheet(scene.drawing, token())
        self.openings[slot] = token()

    def change(self, slot: str, scene: Scene) -> None:
        """Alter the scene on show. The player keeps its place."""
        if scene.drawing != self.sheet(slot).drawing:
            self.sheets[self.shelf(slot)] = Sheet(scene.drawing, token())
        self._keep(slot, scene)

    def _keep(self, slot: str, scene: Scene) -> None:
        self.scenes[slot] = replace(scene, drawing=Drawing())
        if slot != LESSON:
            self.carried |= {name: getattr(scene, name) for name in scene.travelling}

    def edit(self, slot: str, message: object) -> None:
        """Take the editor's sheet, unless Python has since replaced the drawing."""
        held = self.sheet(slot)
        try:
            sheet = msgspec.convert(message, Sheet)
        except msgspec.ValidationError as error:
            self.sheets[self.shelf(slot)] = Sheet(held.drawing, token())
            raise InputError(f"That edit was undone: {error}") from error
        if sheet.epoch == held.epoch and sheet.revision > held.revision:
            self._keep(slot, self.scene(slot))
            self.sheets[self.shelf(slot)] = sheet

    def packed(self) -> str:
        return pack(msgspec.json.encode(self), level=1)

    @classmethod
    def unpacked(cls, text: str) -> "Workspace":
        try:
            kept = msgspec.json.decode(unpack(text, 4 * MAX_SCENE_BYTES), type=_Packed)
        except msgspec.DecodeError as error:
            raise InputError(str(error)) from error
        scenes = {slot: decode_scene(scene) for slot, scene in kept.scenes.items()}
        return cls(scenes, kept.sheets, kept.openings, kept.memory, kept.carried)
