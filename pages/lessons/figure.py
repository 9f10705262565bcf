"""What a beat does to its page's figure: chooses panels, withholds the answer, and moves on."""

import html
import json
import math
from typing import Any

from ..common.display.palette import SHADES
from ..common.display.view import view_of
from ..common.runtime.solving import solve
from ..common.scene.scene import Action, Scene
from .lesson import PRESS, Beat, at_line, settings_in, unknown, with_setting

Played = dict[str, Any]  # a Show as the player reads it

COLOURS = {
    "blue": SHADES["path"][0],
    "orange": SHADES["proximal"][0],
    "green": SHADES["target"][0],
    "purple": SHADES["relaxed"][0],
    "red": SHADES["alert"][0],
    "grey": SHADES["grey"][0],
    "black": SHADES["ink"][0],
}
_PARTS = ("labels", "sentence", "readouts")
_COVERED = {"title": "", "data": [], "layout": {}, "rows": [], "kind": ""}


def played(scene: Scene) -> Played:
    return dict(json.loads(solve(scene).played))


def names_in(show: Played) -> list[str]:
    """All that `hide` and `omit` can name."""
    traces = [trace for panel in show["panels"].values() for trace in panel["data"]]
    keyed = [_name(trace) for trace in traces if trace.get("showlegend")]
    names = [*show["panels"], *keyed, *show["readouts"], *COLOURS, *_PARTS]
    return list(dict.fromkeys(name.lower() for name in names))


def revealed(beat: Beat) -> Scene:
    """The scene after the beat's `then` lines. Its facts are the ones that the beat quotes."""
    scene = beat.scene
    for change in beat.then:
        with at_line(change.line):
            press = PRESS.match(change.text)
            scene = _pressed(scene, press[1]) if press else with_setting(scene, change.text)
    return scene


def _offer(show: Played, button: str) -> str | None:
    offers = show["offers"].items()
    return next((name for name, label in offers if button.lower() in (name, label.lower())), None)


def _pressed(scene: Scene, button: str) -> Scene:
    show, act = played(scene), view_of(scene.page).act
    if not act or not (name := _offer(show, button)):
        raise unknown("button", button, show["offers"].values())
    return act(scene, Action(name, first_step(scene, show)))


def first_step(scene: Scene, show: Played) -> int:
    """Where the player opens, and where it stands still during a prediction."""
    step = show["start"] if scene.step is None else scene.step
    return int(min(step, show["steps"] - 1) % show["steps"])


def staged(beat: Beat, scene: Scene, asking: bool, text: str) -> str:
    """The player's JSON for this beat. While it is `asking`, the figure is still and silent."""
    show = json.loads(text)
    buttons = [press[1] for change in beat.then if (press := PRESS.match(change.text))]
    offered = [] if asking else [_offer(show, button) for button in buttons]
    show["offers"] = {name: label for name, label in show["offers"].items() if name in offered}
    gone = {name.lower() for name in beat["omit"].items + beat["hide"].items * asking}
    gone |= {"sentence", "readouts"} if asking else set()
    marks = gone - show["panels"].keys()
    _arrange(show, [_without(row, gone, show) for row in beat.rows])
    fixed = set(settings_in(scene)) - set(beat.controls) if beat.checks else set()
    for name, panel in show["panels"].items():
        kept = [trace for trace in panel["data"] if not _is_named(trace, marks)]
        covered = name in gone or (panel["data"] and not kept)
        cover = _COVERED | {"message": "Covered until you predict" * asking}
        panel |= cover if covered else {"data": kept}
        if panel["handle"] and (asking or covered or panel["handle"]["name"] in fixed):
            panel["handle"] = None
    readouts = show["readouts"].items()
    show["readouts"] = {k: v for k, v in readouts if not gone & {k.lower(), "readouts"}}
    if "sentence" in gone:
        show["sentence"] = ""
    if asking:
        notes = [] if show["panels"] else ["The page answers once you have made your prediction."]
        show |= {"notes": notes, "paint": {"targets": show["paint"]["targets"]}}
        show = _frozen(show, first_step(scene, show)) | {"steps": 1, "start": 0}
    return json.dumps(show, ensure_ascii=False, separators=(",", ":"))


def _without(row: list[str], gone: set[str], show: Played) -> list[str]:
    """A row with nothing left keeps its place, covered, so that the others keep their shape."""
    panels = [name for name in row if name in show["panels"]]
    return [name for name in panels if name not in gone] or panels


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


def _name(trace: dict[str, Any]) -> str:
    return html.unescape(str(trace.get("name"))).lower()


def _is_named(trace: dict[str, Any], names: set[str]) -> bool:
    spec = json.dumps(trace) if names & COLOURS.keys() else ""
    by_colour = any(COLOURS[name] in spec for name in names & COLOURS.keys())
    as_label = "labels" in names and trace.get("mode") == "text"
    return by_colour or as_label or _name(trace) in names


def _frozen(spec: Any, step: int) -> Any:
    """`spec` with each moving value (pages/common/display/motion.py) held at `step`."""
    if isinstance(spec, list):
        return [_frozen(item, step) for item in spec]
    if not isinstance(spec, dict):
        return spec
    if spec.keys() & {"$each", "$upto", "$affine"}:
        return spec | {"at": [spec["at"][step] if spec.get("at") else step]}
    return {key: _frozen(value, step) for key, value in spec.items()}
