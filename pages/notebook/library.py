"""The copy of Plotly that a notebook's players share.

Two cells carry it, the first and the latest to show a player, each in an invisible output. So the
file holds two copies however many players it has, and any one cell can be cleared or deleted.
Running any cell that shows a player brings a copy back.
"""

import base64
import gzip
import sys
from functools import cache
from importlib.metadata import version
from typing import Any

from ..common.runtime.assets import PLOTLY, asset, scripts

_carriers: dict[object, Any] = {}  # IPython's handle on the output, by cell


@cache
def library() -> str:
    packed = base64.b64encode(gzip.compress(scripts()[PLOTLY], compresslevel=6, mtime=0)).decode()
    name = version("plotly")
    return f'<script type="application/gzip" data-maxent-plotly="{name}">{packed}</script>'


@cache
def loader() -> str:
    """The script with which a player's frame finds the library."""
    return f'window.plotlyVersion = "{version("plotly")}";\n{asset("js/host/notebook.js")}'


def carry() -> None:
    """Put the library in the running cell, and take it out of the one that it relieves."""
    from IPython import get_ipython
    from IPython.display import display

    shell: Any = get_ipython()
    if not hasattr(shell, "kernel"):  # A terminal draws nothing.
        return
    cell = shell.get_parent().get("metadata", {}).get("cellId") or shell.execution_count
    relieved = _carriers.get(cell)
    _carriers[cell] = display({"text/html": library()}, raw=True, display_id=True)
    if len(_carriers) > 2:
        relieved = _carriers.pop(list(_carriers)[1])
    if relieved and "google.colab" not in sys.modules:  # Its outputs cannot see each other.
        relieved.update({"text/html": ""}, raw=True)
