"""One visitor's work: a scene for each page, and the drawings that the pages share."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from maxent_core.errors import InputError

from ..display.view import PAGES
from ..scene.drawing import Drawing
from ..scene.scene import LASTING, VERSION, Scene
from .formats import MAX_SCENE_BYTES, decode_scene, pack, presets, unpack
from .migration import from_version_1, on_version_1_sheet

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
    tied: dict[str, dict[str, Any]] = msgspec.field(
        default_factory=dict
    )  # see Scene.drawing_scopes


class _Packed(msgspec.Struct):
    scenes: dict[str, msgspec.Raw]
    sheets: dict[str, Sheet]
    openings: dict[str, str]
    memory: dict[str, str]
    version: int = 1


@dataclass
class Workspace:
    """A slot is a page, or the lessons. Pages that draw the same kind of thing share a shelf."""

    scenes: dict[str, Scene] = field(default_factory=dict)  # by slot, without their drawings
    sheets: dict[str, Sheet] = field(default_factory=dict)  # by shelf
    openings: dict[str, str] = field(default_factory=dict)  # by slot; changes rewind the player
    memory: dict[str, str] = field(default_factory=dict)  # any other text to keep

    def _settings(self, slot: str) -> Scene:
        return self.scenes.get(slot) or next(iter(presets(slot).values()))

    def shelf(self, slot: str) -> str:
        mode = self._settings(slot).mode
        return slot if slot == LESSON else mode if mode in ("cities", "matrix") else "graph"

    def sheet(self, slot: str) -> Sheet:
        """Until the visitor has a drawing of their own, each page shows its first example."""
        if own := self.sheets.get(self.shelf(slot)):
            return own
        example = next(iter(presets(slot).values()))
        return Sheet(example.drawing, f"example-{slot}", tied=example.drawing_settings())

    def scene(self, slot: str) -> Scene:
        sheet = self.sheet(slot)
        return self._settings(slot).with_drawing(sheet.drawing, sheet.tied)

    def open(self, slot: str, scene: Scene) -> None:
        """Show another scene, from its own step."""
        self.scenes[slot] = replace(scene, drawing=Drawing())
        before, tied = self.sheets.get(self.shelf(slot)), scene.drawing_settings()
        if before and LASTING in before.tied:
            tied.setdefault(LASTING, before.tied[LASTING])
        self.sheets[self.shelf(slot)] = Sheet(scene.drawing, token(), tied=tied)
        self.openings[slot] = token()

    def change(self, slot: str, scene: Scene) -> None:
        """Alter the scene on show. The player keeps its place."""
        before, tied = self.scene(slot), scene.drawing_settings()
        if (scene.drawing, tied) != (before.drawing, before.drawing_settings()):
            tied = self.sheet(slot).tied | tied
            self.sheets[self.shelf(slot)] = Sheet(scene.drawing, token(), tied=tied)
        self.scenes[slot] = replace(scene, drawing=Drawing())

    def edit(self, slot: str, message: object) -> None:
        """Take the editor's sheet, unless Python has since replaced the drawing."""
        held = self.sheet(slot)
        try:
            sheet = msgspec.convert(message, Sheet)
        except msgspec.ValidationError as error:
            self.sheets[self.shelf(slot)] = replace(held, epoch=token(), revision=0)
            raise InputError(f"That edit was undone: {error}") from error
        if sheet.epoch == held.epoch and sheet.revision > held.revision:
            self.sheets[self.shelf(slot)] = sheet
            self._prune(slot)

    def _prune(self, slot: str) -> None:
        """Drop what referred to deleted items, or an edge drawn again would bring it back."""
        sheet, shelf = self.sheet(slot), self.shelf(slot)
        tied = dict(sheet.tied)
        for other in {slot, *self.scenes}:
            if self.shelf(other) == shelf:
                pruned = self.scene(other).drawing_settings()
                tied |= {scope: pruned[scope] for scope in pruned.keys() & tied.keys()}
        self.sheets[shelf] = replace(sheet, tied=tied)

    def packed(self) -> str:
        return pack(msgspec.json.encode(vars(self) | {"version": VERSION}), level=1)

    @classmethod
    def unpacked(cls, text: str) -> "Workspace":
        try:
            kept = msgspec.json.decode(unpack(text, 4 * MAX_SCENE_BYTES), type=_Packed)
            if kept.version == 1:
                return _from_version_1(kept)
        except msgspec.DecodeError as error:
            raise InputError(str(error)) from error
        scenes = {slot: decode_scene(scene) for slot, scene in kept.scenes.items()}
        return cls(scenes, kept.sheets, kept.openings, kept.memory)


def _from_version_1(kept: _Packed) -> Workspace:
    """Each page's scene is put together as it was shown, migrated, and shelved again."""
    workspace = Workspace(openings=kept.openings, memory=kept.memory)
    # Pages left as they came go first, so that settings which are now shared are the visitor's.
    for slot in sorted({*PAGES, *kept.scenes}, key=lambda slot: (slot in kept.scenes, slot)):
        saved = msgspec.json.decode(kept.scenes[slot]) if slot in kept.scenes else None
        shelf = workspace.shelf(slot) if slot in PAGES else LESSON
        if sheet := kept.sheets.get(shelf):
            scene = on_version_1_sheet(saved or {"page": slot}, sheet.drawing, sheet.tied)
            tied = workspace.sheets[shelf].tied if shelf in workspace.sheets else {}
            workspace.sheets[shelf] = Sheet(
                scene.drawing, token(), tied=tied | scene.drawing_settings()
            )
            if saved:
                workspace.scenes[slot] = replace(scene, drawing=Drawing())
        elif saved and slot in PAGES:
            example = next(iter(presets(slot).values()))
            workspace.change(slot, from_version_1(saved | {"drawing": example.drawing}))
    return workspace
