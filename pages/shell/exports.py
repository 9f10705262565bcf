"""A Show as files: its table as CSV, and the whole player as one page that works offline."""

import base64
import csv
import io
from collections.abc import Mapping
from itertools import zip_longest
from string import Template
from typing import Any

import numpy as np
from msgspec.structs import replace

from pages.figures.palette import SHADES
from pages.scene.scene import Scene

from .assets import PLOTLY, asset, scripts
from .solving import solve, to_json


def csv_text(table: Mapping[str, Any]) -> str:
    """Columns as CSV. The byte-order mark tells spreadsheets that it is UTF-8."""
    rows = [list(table), *zip_longest(*table.values(), fillvalue="")]
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in row] for row in rows)
    return "\ufeff" + out.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # The apostrophe stops a spreadsheet from running a name as a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None or value != value else np.asarray(value).item()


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
