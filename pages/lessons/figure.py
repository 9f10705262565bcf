"""What a beat does to its page's figure: chooses panels, withholds the answer, and moves on."""

import json
import math
from typing import Any

from ..common.display.motion import each, upto
from ..common.display.show import Show
from ..common.display.view import view_of
from ..common.runtime.jobs import solved, to_json
from ..common.runtime.solving import act, solve
from ..common.scene.scene import Action, Scene
from .lesson import PRESS, Beat, at_line, settings_in, unknown, with_setting
from .names import Names, Parts, Played, names_for

_COVERED = {"title": "", "data": [], "layout": {}, "rows": [], "kind": ""}


def played(scene: Scene) -> Played:
    return dict(json.loads(solve(scene).played))


def names_of(beat: Beat, scene: Scene) -> Names:
    """What the beat can call the things that `scene` shows."""
    return names_for(scene.page, played(scene), beat.version)


def revealed(beat: Beat) -> Scene:
    """The scene after the beat's `then` lines. Its facts are the ones that the beat quotes."""
    scene = beat.scene
    for change in beat.then:
        with at_line(change.line):
            press = PRESS.match(change.text)
            scene = _pressed(beat, scene, press[1]) if press else with_setting(scene, change.text)
    return scene


def _pressed(beat: Beat, scene: Scene, button: str) -> Scene:
    names = names_of(beat, scene)
    if not view_of(scene.page).act or not (action := names.button(button.lower())):
        raise unknown("button", button, names.show["offers"].values())
    return act(scene, Action(action, first_step(scene, names.show)))


def first_step(scene: Scene, show: Played) -> int:
    """Where the player opens, and where it stands still during a prediction."""
    step = show["start"] if scene.step is None else scene.step
    return int(min(step, show["steps"] - 1) % show["steps"])


def staged(beat: Beat, scene: Scene, asking: bool, text: str) -> str:
    """The player's JSON for this beat. While it is `asking`, the figure is still and silent."""
    if not beat.has_figure:
        return solved(Show()).played
    show = json.loads(text)
    names = names_for(scene.page, show, beat.version)
    buttons = [press[1] for change in beat.then if (press := PRESS.match(change.text))]
    offered = [names.button(button.lower()) for button in buttons]
    show["offers"] = {name: label for name, label in show["offers"].items() if name in offered}
    rows = [[panel for name in row for panel in names.panels(name)] for row in beat.rows]
    gone = names.parts(name.lower() for name in beat["omit"].items)
    hidden = [name.lower() for name in beat["hide"].items]
    if asking:
        gone |= names.parts(hidden) | names.unforeseen(panel for row in rows for panel in row)
    _arrange(show, [_without(row, gone.panels) for row in rows])
    fixed = _fixed_handles(beat, scene, gone)
    for name, panel in show["panels"].items():
        covered = _remove_marks(panel, gone) or name in gone.panels
        if covered:
            panel |= _COVERED | {"message": "Covered until you predict" if asking else ""}
        if "titles" in gone.texts:
            panel["title"] = ""
        handles = [] if asking or covered else panel["handles"]
        panel["handles"] = [handle for handle in handles if handle["name"] not in fixed]
    # A phone opens on the first panel: one with a picture, and the first that was hidden, if any.
    answer = names.parts(hidden[:1]).panels
    ranks = {name: (name in gone.panels, name not in answer) for name in show["panels"]}
    show["panels"] = dict(sorted(show["panels"].items(), key=lambda item: ranks[item[0]]))
    readouts = show["readouts"].items()
    show["readouts"] = {k: v for k, v in readouts if not gone.texts & {k.lower(), "readouts"}}
    if "sentence" in gone.texts:
        show["sentence"] = ""
    if asking:
        show = _silenced(show, first_step(scene, show))
    return to_json(show)


def _fixed_handles(beat: Beat, scene: Scene, gone: Parts) -> set[str]:
    fixed = set(settings_in(scene)) - set(beat.controls) if beat.checks else set()
    if beat.drawing != "editor" or "objective" in gone.roles:
        fixed |= {"objective", "ray"}  # These change the drawing's weights.
    return fixed


def _remove_marks(panel: dict[str, Any], gone: Parts) -> bool:
    """Says whether that took all that the panel drew."""
    traces, layout = panel["data"], panel["layout"]
    panel["data"] = [trace for trace in traces if not gone.has(trace)]
    for kind in layout.keys() & {"shapes", "annotations"}:
        layout[kind] = [item for item in layout[kind] if not gone.has_decoration(item)]
    return bool(traces) and not panel["data"]


def _without(row: list[str], gone: set[str]) -> list[str]:
    """A row with nothing left keeps its place, covered, so that the others keep their shape."""
    return [name for name in row if name not in gone] or row


def _arrange(show: Played, wanted: list[list[str]]) -> None:
    """Keeps the page's own layout unless panels are named. A row of tables is half as high."""
    left = dict(show["panels"])
    picked = [{name: left.pop(name) for name in row if name in left} for row in wanted]
    if rows := [row for row in picked if row]:
        width = math.lcm(*map(len, rows))
        show["panels"] = {name: panel for row in rows for name, panel in row.items()}
        show["areas"] = [
            " ".join(name for name in row for _ in range(width // len(row)))
            for row in rows
            for _ in range(2 if any(panel["data"] for panel in row.values()) else 1)
        ]
        solid = [1.5 if "scene" in panel["layout"] else 1 for panel in rows[0].values()]
        show["columns"] = [1] * width if rows[1:] else solid  # A 3-D picture needs more width.


def _silenced(show: Played, step: int) -> Played:
    """The figure alone, held at `step`."""
    notes = [] if show["panels"] else ["The page answers once you have made your prediction."]
    show |= {"sentence": "", "readouts": {}, "offers": {}, "notes": notes}
    show["paint"] = {"targets": show["paint"]["targets"]}
    return dict(_frozen(show, step)) | {"steps": 1, "start": 0}


def _frozen(spec: Any, step: int) -> Any:
    """`spec` with each moving value (pages/common/display/motion.py) cut down to `step`.

    It stays a moving value, since the player draws those in 3-D in a way of their own.
    """
    if isinstance(spec, list):
        return [_frozen(item, step) for item in spec]
    if not isinstance(spec, dict):
        return spec
    place = spec["at"][step] if spec.get("at") else step
    if "$each" in spec:
        return each([_frozen(spec["$each"][place], step)])
    if "$upto" in spec:
        return upto(_frozen(spec["$upto"][: place + 1], step), [place])
    if "$affine" in spec:
        return spec | {"rows": [spec["rows"][place]], "at": None}
    return {key: _frozen(value, step) for key, value in spec.items()}
