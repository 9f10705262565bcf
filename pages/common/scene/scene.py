"""The fields that every page's scene has, and how a page declares its own."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Meta, Struct, inspect

from maxent_core.errors import InputError

from .drawing import Drawing

VERSION = 2
LASTING = "family"  # the one scope of drawing settings that outlasts its drawing
ScopedSettings = dict[str, dict[str, Any]]  # see Scene.drawing_scopes

# What the editor lets people draw: weighted hypergraphs, graphs with a target on each edge, bare
# graphs, bare points, bipartite graphs with a matrix entry on each edge, or pixels.
Mode = Literal["weights", "targets", "plain", "cities", "matrix", "picture"]


def setting(
    title: str,
    help: str | None = None,
    *,
    labels: Mapping[Any, str] | None = None,
    widget: Literal["menu", "slider", "area"] | None = None,
    step: float | None = None,
    placeholder: str | None = None,
    **limits: Any,
) -> Meta:
    """Describe a scene's field once, for both its validation and its control.

    `labels` names the choices of a Literal; `limits` are msgspec's (ge, le, max_length).
    """
    extra = {"labels": labels, "widget": widget, "step": step, "placeholder": placeholder}
    return Meta(title=title, description=help, extra=extra, **limits)


_Coordinate = Annotated[float, Meta(ge=-1000, le=1000)]
_Point = tuple[_Coordinate, _Coordinate, _Coordinate]


class Camera(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a 3-D panel is seen from. Its axes' box is about the origin, and 1 long at most."""

    panel: Annotated[str, Meta(max_length=40)]
    eye: _Point
    center: _Point = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if math.dist(self.eye[:2], self.center[:2]) < 1e-3:
            raise ValueError("A camera's eye must be at least 0.001 to one side of its center")


Cameras = Annotated[tuple[Camera, ...], Meta(max_length=8)]


class Scene(Struct, frozen=True, kw_only=True, tag_field="page", forbid_unknown_fields=True):
    """All that a page shows follows from its scene. Each page subclasses this with its settings."""

    mode: ClassVar[Mode]
    drawn: ClassVar[str] = "drawing"  # the field that holds what is drawn
    # Settings that describe the drawing, and so are undone and cleared with it, each with its
    # scope. Pages that name the same scope share the setting.
    drawing_scopes: ClassVar[dict[str, str]] = {}

    version: int = VERSION
    drawing: Drawing = Drawing()
    seed: Annotated[int, setting("Seed", "The same seed gives the same draws.", ge=0, le=10**9)] = 0
    step: Annotated[int, Meta(ge=0)] | None = None
    cameras: Cameras = ()

    def __post_init__(self) -> None:
        for name, value in self.surviving().items():
            msgspec.structs.force_setattr(self, name, value)

    def surviving(self) -> dict[str, Any]:
        """The settings that refer to nodes, by name, less whatever the drawing no longer has."""
        return {}

    @property
    def page(self) -> str:
        return str(self.__struct_config__.tag)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed, and checked as if it had been read from a file."""
        try:
            return msgspec.convert(msgspec.structs.asdict(self) | changes, type(self), strict=True)
        except msgspec.ValidationError as error:
            raise InputError(f"That value cannot be used: {error}.") from error

    def unwatched(self) -> Self:
        """Without the step and the cameras, which only the player reads."""
        return msgspec.structs.replace(self, step=None, cameras=())

    def drawing_settings(self) -> ScopedSettings:
        """By scope, as plain data."""
        scopes: ScopedSettings = {}
        for name, scope in self.drawing_scopes.items():
            scopes.setdefault(scope, {})[name] = getattr(self, name)
        return msgspec.json.decode(msgspec.json.encode(scopes))

    def with_drawing(self, drawing: Drawing, settings: ScopedSettings | None = None) -> Self:
        """These settings on another drawing, with those that it brings, by scope, or none."""
        if settings is None:
            settings = {LASTING: self.drawing_settings().get(LASTING, {})}
        blank = type(self)()
        changes = {
            name: settings.get(scope, {}).get(name, getattr(blank, name))
            for name, scope in self.drawing_scopes.items()
        }
        return self.replace(drawing=drawing, **changes)


@cache
def settings_of(kind: type[Scene]) -> dict[str, inspect.Metadata]:
    """The fields that have a control."""
    struct = inspect.type_info(kind)
    assert isinstance(struct, inspect.StructType)
    return {f.name: f.type for f in struct.fields if isinstance(f.type, inspect.Metadata)}


class Action(Struct, frozen=True):
    """Something done in the browser: an offer taken, a handle dragged, or items picked."""

    name: str
    step: int = 0
    point: tuple[float, ...] = ()
    nodes: tuple[int, ...] = ()
    edges: tuple[int, ...] = ()
    cameras: Cameras = ()
