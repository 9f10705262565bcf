"""The whole player as one HTML file that needs no server."""

import base64
import posixpath
import re
from functools import cache
from html import escape
from string import Template
from typing import Any

from msgspec.structs import replace

from ..display.palette import SHADES
from ..display.typeset import Explanations, explanations, formula_lines, terms_in, without_solver
from ..display.view import view_of
from ..scene.scene import Scene
from .assets import PLOTLY, asset, scripts, styles
from .jobs import Solved, script_json, to_json
from .solving import solve

_ENTRY = "host/offline.js"
_IMPORTED = re.compile(rb'(?:(?<=from ")|(?<=import\("))\.[^"]+')


def offline_page(scene: Scene) -> str:
    return standalone(scene, solve(scene), explanations(scene))


def player_data(scene: Scene, played: str, explained: Explanations) -> dict[str, Any]:
    """What the player and the drawing beside it need, where there is no server."""
    return {
        "show": played,
        "explanations": to_json(without_solver(explained)),
        "step": scene.step,
        "cameras": scene.cameras,
        "palette": SHADES,
        "clicker": True,
        # The weights on a file's picture mean nothing.
        "mode": "plain" if scene.drawing.file and scene.mode == "weights" else scene.mode,
        "drawing": replace(scene.drawing, file=None),
        "picture": scene.drawing_settings().get("picture"),
        **view_of(scene.page).editor.data,
    }


def standalone(scene: Scene, solved: Solved, explained: Explanations, loader: str = "") -> str:
    """With a `loader`, a script that finds Plotly, the page is one for a notebook's frame."""
    data = player_data(scene, solved.played, explained)
    return Template(asset("offline.html")).substitute(
        title=scene.page.capitalize(),
        host="notebook" if loader else "file",
        css=styles("lab", "painter", "player"),
        formula=formula_lines(solved.formula),
        terms=escape(to_json(terms_in(solved.formula, explained.terms) if solved.formula else [])),
        data=script_json(data),
        plotly=loader or scripts()[PLOTLY].decode(),
        modules=import_map(_ENTRY),
    )


@cache
def import_map(entry: str) -> str:
    """A module in a data URL cannot import by a relative path, but can by a name in this map."""
    modules: dict[str, str] = {}
    wanted = [entry]

    def by_name(path: re.Match[bytes]) -> bytes:
        wanted.append(posixpath.normpath(posixpath.join(folder, path[0].decode())))
        return wanted[-1].encode()

    while wanted:
        if (name := wanted.pop()) not in modules:
            folder = posixpath.dirname(name)
            source = _IMPORTED.sub(by_name, scripts()[name])
            modules[name] = f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
    return to_json({"imports": modules})
