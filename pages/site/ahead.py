"""Which scenes a beat's controls and buttons lead to, as far as they are solved ahead."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec import inspect

from maxent_core.errors import InputError

from ..common.runtime.formats import encode_scene
from ..common.runtime.solving import act
from ..common.scene.scene import Action, Scene, settings_of
from ..lessons.facts import written
from ..lessons.figure import first_step
from ..lessons.names import Played

MAX_SETTINGS = 48  # the combinations of one beat's controls
MAX_PRESSES = 3  # of its buttons, in a row


@dataclass(frozen=True)
class Control:
    name: str
    title: str
    help: str | None
    values: list[Any]
    labels: list[str]
    slider: bool


@dataclass
class Stop:
    """A scene, and by their places in the list, those that its controls and buttons lead to."""

    scene: Scene
    presses: int = 0
    settings: list[list[int]] = field(default_factory=list)  # by control, then by value
    offers: dict[str, int] = field(default_factory=dict)


def _control(name: str, scenes: Sequence[Scene]) -> Control | None:
    """None unless the setting has a few values. Those that the lesson itself sets are included."""
    if not (setting := settings_of(type(scenes[0])).get(name)):
        return None
    kind, about, extra = setting.type, setting.extra_json_schema or {}, setting.extra or {}
    own, slider = [getattr(scene, name) for scene in scenes], False
    labels: dict[Any, str]
    if isinstance(kind, inspect.BoolType):
        labels = {False: "Off", True: "On"}
    elif extra["labels"] and not isinstance(kind, inspect.VarTupleType):
        labels = {value: written(value, "e") for value in own if value not in extra["labels"]}
        labels |= extra["labels"]
    elif isinstance(kind, inspect.IntType | inspect.FloatType) and (grid := _grid(kind, extra)):
        labels, slider = {value: written(value) for value in sorted({*grid, *own})}, True
    else:
        return None
    title, help = about["title"], about.get("description")
    return Control(name, title, help, list(labels), list(labels.values()), slider)


def _grid(kind: inspect.IntType | inspect.FloatType, extra: dict[str, Any]) -> list[float]:
    step = extra["step"] or (1 if isinstance(kind, inspect.IntType) else 0)
    if not step or kind.ge is None or kind.le is None or kind.le - kind.ge >= step * MAX_SETTINGS:
        return []
    count = int((kind.le - kind.ge) / step + 1e-9) + 1
    return [round(kind.ge + k * step, 9) for k in range(count)]


def controls_ahead(names: Iterable[str], scenes: Sequence[Scene]) -> list[Control]:
    """Those that fit the limit together, first come first served."""
    alike = [scene for scene in scenes if scene.page == scenes[0].page]
    taken: list[Control] = []
    for control in filter(None, (_control(name, alike) for name in names)):
        if math.prod(len(each.values) for each in [*taken, control]) <= MAX_SETTINGS:
            taken.append(control)
    return taken


def explore(
    starts: Sequence[Scene], controls: Sequence[Control], shown: Callable[[Scene], Played]
) -> tuple[list[Stop], list[int]]:
    """Every stop, and the place of each start. A button acts at the step its scene opens on."""
    stops: list[Stop] = []
    places: dict[bytes, int] = {}

    def place_of(scene: Scene, presses: int) -> int:
        if (key := encode_scene(scene)) not in places:
            places[key] = len(stops)
            stops.append(Stop(scene, presses))
        return places[key]

    firsts = [place_of(scene, 0) for scene in starts]
    for here, stop in enumerate(stops):  # It grows meanwhile.
        scene = stop.scene
        if scene.page == starts[0].page and all(
            getattr(scene, control.name) in control.values for control in controls
        ):
            for control in controls:
                others = (_with(scene, control.name, value) for value in control.values)
                stop.settings.append([place_of(x, stop.presses) if x else here for x in others])
        show = shown(scene)
        for name in show["offers"] if stop.presses < MAX_PRESSES else ():
            with suppress(InputError):
                pressed = act(scene, Action(name, first_step(scene, show)))
                stop.offers[name] = place_of(pressed, stop.presses + 1)
    return stops, firsts


def _with(scene: Scene, name: str, value: Any) -> Scene | None:
    with suppress(InputError):
        return scene.replace(**{name: value})
    return None
