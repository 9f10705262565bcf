"""The whole player as one HTML file that needs no server."""

import base64
from string import Template

from msgspec.structs import replace

from pages.figures.palette import SHADES
from pages.scene.scene import Scene

from .assets import PLOTLY, asset, scripts
from .jobs import to_json
from .solving import solve


def offline_page(scene: Scene) -> str:
    data = {
        "show": solve(scene).played,
        "step": scene.step,
        "palette": SHADES,
        "clicker": True,
        "mode": scene.mode,
        "drawing": replace(scene.drawing, file=None),
    }
    # A module in a data URL cannot import by a relative path, but can by a name in the import map.
    modules = {
        name: "data:text/javascript;base64,"
        + base64.b64encode(source.replace(b'from "./', b'from "')).decode()
        for name, source in scripts().items()
        if name != PLOTLY
    }
    return Template(asset("offline.html")).substitute(
        title=scene.page.capitalize(),
        css=asset("css/lab.css"),
        data=to_json(data).replace("<", "\\u003c"),
        plotly=scripts()[PLOTLY].decode(),
        modules=to_json({"imports": modules}),
    )
