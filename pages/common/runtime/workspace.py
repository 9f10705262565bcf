"""One visitor's work: a scene for each page, and the drawings that the pages share."""

import secrets
import time
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from maxent_core.errors import InputError

from ..display.view import PAGES
from ..scene.drawing import Drawing
from ..scene.scene import LASTING, VERSION, Scene, ScopedSettings
from .formats import (
    MAX_SCENE_BYTES,
    decode_scene,
    first_example,
    pack,
    unpack,
)
from .migration import from_version_1, from_version_1_workspace

LESSON = "lessons"


def token() -> str:
    return secrets.token_hex(4)


class Draft(msgspec.Struct, frozen=True):
    """A drawing as the editor and the server pass it between them.

    The browser owns it and counts its `revision`s. A new `epoch` says that Python replaced it.
    """

    drawing: Drawing
    epoch: str
    revision: int = 0
    settings: ScopedSettings = msgspec.field(default_factory=dict)


class _Version1Draft(msgspec.Struct):
    drawing: Drawing
    settings: ScopedSettings = msgspec.field(name="tied", default_factory=dict)


class _Packed(msgspec.Struct):
    scenes: dict[str, msgspec.Raw]
    openings: dict[str, str]
    memory: dict[str, str]
    drafts: dict[str, Draft] = {}
    version_1_drafts: dict[str, _Version1Draft] = msgspec.field(name="sheets", default_factory=dict)
    lesson_changed: float = 0
    version: int = 1


@dataclass
class Workspace:
    """The lessons count as one page. Pages that draw the same kind of thing share a draft."""

    scenes: dict[str, Scene] = field(default_factory=dict)  # by page, without their drawings
    drafts: dict[str, Draft] = field(default_factory=dict)  # by draft_name
    openings: dict[str, str] = field(default_factory=dict)  # by page; changes rewind the player
    memory: dict[str, str] = field(default_factory=dict)  # any other text to keep
    lesson_changed: float = 0  # when its scene last did, to tell which tab has the later work
    _made: tuple[object, Scene] | None = field(default=None, init=False, repr=False, compare=False)

    def _without_drawing(self, page: str) -> Scene:
        return self.scenes.get(page) or first_example(page)

    def draft_name(self, page: str) -> str:
        mode = self._without_drawing(page).mode
        if page == LESSON:
            return page
        return mode if mode in ("cities", "matrix", "picture") else "graph"

    def draft(self, page: str) -> Draft:
        """Until the visitor has a drawing of their own, each page shows its first example."""
        if own := self.drafts.get(self.draft_name(page)):
            return own
        example = first_example(page)
        return Draft(example.drawing, f"example-{page}", settings=example.drawing_settings())

    def scene(self, page: str) -> Scene:
        """A run asks dozens of times, so the last answer is kept with what it was made of."""
        draft, bare = self.draft(page), self._without_drawing(page)
        parts, made = (bare, draft.drawing, draft.settings), self._made
        if made is None or made[0] != parts:
            made = self._made = parts, bare.with_drawing(draft.drawing, draft.settings)
        return made[1]

    def open(self, page: str, scene: Scene) -> None:
        """Show another scene, from its own step."""
        self.scenes[page] = replace(scene, drawing=Drawing())
        before, settings = self.drafts.get(self.draft_name(page)), scene.drawing_settings()
        if before and LASTING in before.settings:
            settings.setdefault(LASTING, before.settings[LASTING])
        self.drafts[self.draft_name(page)] = Draft(scene.drawing, token(), settings=settings)
        self.openings[page] = token()
        self._note_change(page)

    def change(self, page: str, scene: Scene) -> None:
        """Alter the scene on show. The player keeps its place."""
        before, settings = self.scene(page), scene.drawing_settings()
        if (scene.drawing, settings) != (before.drawing, before.drawing_settings()):
            settings = self.draft(page).settings | settings
            self.drafts[self.draft_name(page)] = Draft(scene.drawing, token(), settings=settings)
        self.scenes[page] = replace(scene, drawing=Drawing())
        self._note_change(page)

    def edit(self, page: str, message: object) -> None:
        """Take the editor's draft, unless Python has since replaced the drawing."""
        held = self.draft(page)
        try:
            draft = msgspec.convert(message, Draft)
        except msgspec.ValidationError as error:
            self.drafts[self.draft_name(page)] = replace(held, epoch=token(), revision=0)
            raise InputError(f"That edit was undone: {error}") from error
        if draft.epoch == held.epoch and draft.revision > held.revision:
            self.drafts[self.draft_name(page)] = draft
            self._prune(page)
            self._note_change(page)

    def _note_change(self, page: str) -> None:
        if page == LESSON:
            self.lesson_changed = time.time()

    def _prune(self, page: str) -> None:
        """Let the settings follow this edit, so that the next one starts from what is on show.

        Otherwise an edge drawn again would bring back its settings, and a name would miss its node.
        """
        draft, draft_name = self.draft(page), self.draft_name(page)
        settings = dict(draft.settings)
        for other in {page, *self.scenes}:
            if self.draft_name(other) == draft_name:
                settings |= self.scene(other).drawing_settings()
        self.drafts[draft_name] = replace(draft, settings=settings)

    def packed(self) -> str:
        kept = {name: value for name, value in vars(self).items() if name != "_made"}
        return pack(msgspec.json.encode(kept | {"version": VERSION}), level=1)

    @classmethod
    def unpacked(cls, text: str) -> "Workspace":
        try:
            kept = msgspec.json.decode(unpack(text, 4 * MAX_SCENE_BYTES), type=_Packed)
            if kept.version == 1:
                return _from_version_1(kept)
        except msgspec.DecodeError as error:
            raise InputError(str(error)) from error
        scenes = {page: decode_scene(scene) for page, scene in kept.scenes.items()}
        return cls(scenes, kept.drafts, kept.openings, kept.memory, kept.lesson_changed)


def _from_version_1(kept: _Packed) -> Workspace:
    """Each page's scene is put together as it was shown, migrated, and stored again."""
    workspace = Workspace(openings=kept.openings, memory=kept.memory)
    # Pages left as they came go first, so that settings which are now shared are the visitor's.
    for page in sorted({*PAGES, *kept.scenes}, key=lambda page: (page in kept.scenes, page)):
        saved = msgspec.json.decode(kept.scenes[page]) if page in kept.scenes else None
        draft_name = workspace.draft_name(page) if page in PAGES else LESSON
        if draft := kept.version_1_drafts.get(draft_name):
            scene = from_version_1_workspace(saved or {"page": page}, draft.drawing, draft.settings)
            settings = (
                workspace.drafts[draft_name].settings if draft_name in workspace.drafts else {}
            )
            workspace.drafts[draft_name] = Draft(
                scene.drawing, token(), settings=settings | scene.drawing_settings()
            )
            if saved:
                workspace.scenes[page] = replace(scene, drawing=Drawing())
        elif saved and page in PAGES:
            example = first_example(page)
            workspace.change(page, from_version_1(saved | {"drawing": example.drawing}))
    return workspace
