"""The marks that every figure is made of. Coordinates are a list of two or three columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from maxent_core.arrays import Floats

from .motion import Positions, each, upto
from .palette import GREY, INK, PAPER
from .show import Spec
from .text import literal

Columns = Sequence[Any] | Floats


def trace(columns: Columns, name: str = "", **style: Any) -> Spec:
    """A scatter trace in two or three dimensions. A `name` puts it in the panel's key."""
    return {
        "type": "scatter3d" if len(columns) == 3 else "scatter",
        **dict(zip("xyz", columns, strict=False)),
        "name": literal(name),
        "showlegend": bool(name),
        "hoverinfo": "skip",
        **style,
    }


def line(
    columns: Columns, colour: str, name: str = "", width: float = 2.5, dash: str = "", **style: Any
) -> Spec:
    # WebGL draws lines at about half the width that SVG does.
    pen = {"color": colour, "width": width * (2 if len(columns) == 3 else 1)}
    return trace(columns, name, mode="lines", line=pen | ({"dash": dash} if dash else {}), **style)


def dots(
    columns: Columns,
    colour: Any,
    name: str = "",
    size: float = 9,
    symbol: str = "circle",
    **style: Any,
) -> Spec:
    hollow = symbol.endswith("open")
    marker = {
        "color": colour,
        "size": size * (0.6 if len(columns) == 3 else 1),
        "symbol": symbol,
        "line": {"color": colour if hollow else PAPER, "width": 2 if hollow else 0},
    }
    return trace(columns, name, mode="markers", marker=marker, **style)


def rings(columns: Columns, colour: Any, name: str = "", size: float = 11, **style: Any) -> Spec:
    """Hollow rings: what lies beneath them shows through, even in greyscale."""
    return dots(columns, colour, name, size, "circle-open", **style)


def labels(columns: Columns, texts: Sequence[str], colour: str = INK) -> Spec:
    """Names beside fixed points. The player finds each a free place, or leaves it out."""
    exported: Spec = {"text": [literal(text) for text in texts], "textposition": "top center"}
    return trace(
        columns, mode="text", **exported, textfont={"color": colour}, meta={"tags": list(texts)}
    )


def so_far(points: Floats, at: Positions = None) -> list[Spec]:
    """The columns of `points` (one a row) up to the current step."""
    return [upto(column, at) for column in points.T]


def current(points: Floats, at: Positions = None) -> list[Spec]:
    """The columns of the current step's point."""
    return [each(column[:, None], at) for column in points.T]


def segments(ends: Floats) -> Floats:
    """The columns of many polylines (count × length × dimension) as one broken line."""
    gaps = np.full((len(ends), 1, ends.shape[2]), np.nan)
    return np.concatenate([ends, gaps], axis=1).reshape(-1, ends.shape[2]).T


def axis(title: str = "", span: Any = None, log: bool = False, **style: Any) -> Spec:
    """An axis. Give a fixed `span` to one whose data moves, or it will jump at every step."""
    spec: Spec = {"title": {"text": literal(title)}, "type": "log" if log else "linear"}
    if span is not None:
        spec["range"] = np.log10(span) if log else span
    return spec | style


def padded(values: Any, share: float = 0.06) -> list[float]:
    """A span that holds the finite `values` with a little room."""
    values = np.asarray(values, dtype=float)
    low, high = (bound(values[np.isfinite(values)]) for bound in (np.min, np.max))
    room = share * ((high - low) or abs(high) or 1.0)
    return [float(low - room), float(high + room)]


def cursor(xs: Any, at: Positions = None) -> Spec:
    """A vertical line at `xs[step]`, for a layout's `shapes`."""
    x = each(xs, at)
    pen = {"color": GREY, "width": 1.5, "dash": "dot"}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": pen}
