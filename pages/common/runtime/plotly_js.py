"""Plotly's script from its wheel, less the maps and the other kinds of trace that no page draws.

The script is a list of modules that run when first called, and the last one registers the traces.
So a module can go if no chain of calls leads to it from the traces that are kept.
"""

import re
from functools import cache
from importlib import resources

TRACES = {"scatter", "bar", "heatmap", "contour", "image", "scatter3d", "mesh3d"}
# The patterns are for this build. Any other is served whole, and a test says so.
_BUILD = "plotly.js v4.4.0"
_MODULE = re.compile(r"(?<=\}\);)(?=var [\w$]+=K\()")
_DEFINED = re.compile(r"[ ,]([\w$]+)=(?:K|La)\(")
_CALLED = re.compile(r"(?<![\w$.])([\w$]+)\(\)")
_REGISTERED = re.compile(r"(?<=\.register\(\[)[^\]]*")


@cache
def plotly_js() -> bytes:
    path = resources.files("plotly") / "package_data" / "plotly.min.js"
    whole = path.read_text(encoding="utf-8")
    return (_trimmed(whole) if _BUILD in whole[:100] else whole).encode()


def _trimmed(script: str) -> str:
    modules = _MODULE.split(script)
    place = {name: i for i, module in enumerate(modules) for name in _DEFINED.findall(module)}

    def called_by(index: int) -> list[int]:
        return [place[name] for name in _CALLED.findall(modules[index]) if name in place]

    def is_drawn(call: str) -> bool:
        """A registered module only passes on the trace's own, which has its name."""
        own = called_by(place[call.removesuffix("()")])[0]
        return any(f'name:"{trace}"' in modules[own] for trace in TRACES)

    modules[-1] = _REGISTERED.sub(
        lambda calls: ",".join(filter(is_drawn, calls[0].split(","))), modules[-1], count=1
    )
    kept, wanted = {0}, [len(modules) - 1]
    while wanted:
        if (index := wanted.pop()) not in kept:
            kept.add(index)
            wanted += called_by(index)
    return "".join(modules[index] for index in sorted(kept))
