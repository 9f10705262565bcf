"""The whole player as one HTML file that needs no server."""

import base64
import posixpath
import re
from string import Template

from msgspec.structs import replace

from ..display.palette import SHADES
from ..display.typeset import explanations
from ..display.view import view_of
from ..scene.scene import Scene
from .assets import PLOTLY, asset, scripts
from .jobs import to_json
from .solving import solve


def offline_page(scene: Scene) -> str:
    data = {
        "show": solve(scene).played,
        "explanations": to_json(explanations(scene)),
        "step": scene.step,
        "palette": SHADES,
        "clicker": True,
        "mode": scene.mode,
        "drawing": replace(scene.drawing, file=None),
        "picture": scene.drawing_settings().get("picture"),
        **view_of(scene.page).editor.data,
    }
    # A module in a data URL cannot import by a relative path, but can by a name in the import map.
    modules = {
        name: "data:text/javascript;base64,"
        + base64.b64encode(_importing_by_name(name, source)).decode()
        for name, source in scripts().items()
        if name != PLOTLY
    }
    return Template(asset("offline.html")).substitute(
        title=scene.page.capitalize(),
        css="".join(asset(f"css/{name}.css") for name in ("lab", "painter", "player")),
        data=to_json(data).replace("<", "\\u003c"),
        plotly=scripts()[PLOTLY].decode(),
        modules=to_json({"imports": modules}),
    )


def _importing_by_name(name: str, source: bytes) -> bytes:
    folder = posixpath.dirname(name).encode()
    return re.sub(
        rb'(?<=from ")\.[^"]+',
        lambda path: posixpath.normpath(posixpath.join(folder, path[0])),
        source,
    )
