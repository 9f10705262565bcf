"""The marks that every figure is made of. Coordinates are a list of two or three columns."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from maxent_core.arrays import Floats

from .motion import Each, Positions, Upto, each, upto
from .palette import GREY, INK, PAPER
from .specs import Axis, Pen, Shape, Trace
from .text import literal

Columns = Sequence[Any] | Floats


def trace(columns: Columns, name: str = "", role: str = "", **style: Any) -> Trace:
    """A scatter trace in two or three dimensions. A `name` puts it in the panel's key.

    Its `role` says in a word or two what it is, such as "path". Every builder here takes one.
    """
    spec = {
        "type": "scatter3d" if len(columns) == 3 else "scatter",
        **dict(zip("xyz", columns, strict=False)),
        "name": literal(name),
        "showlegend": bool(name),
        "hoverinfo": "skip",
        **style,
    }
    return with_role(role, cast(Trace, spec))[0] if role else cast(Trace, spec)


def with_role(role: str, *traces: Trace) -> list[Trace]:
    """The `traces` as parts of one thing, which a lesson hides or shows as a whole."""
    return [{**part, "meta": {**part.get("meta", {}), "role": role}} for part in traces]


def line(
    columns: Columns, colour: str, name: str = "", width: float = 2.5, dash: str = "", **style: Any
) -> Trace:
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
) -> Trace:
    hollow = symbol.endswith("open")
    marker = {
        "color": colour,
        "size": size * (0.6 if len(columns) == 3 else 1),
        "symbol": symbol,
        "line": {"color": colour if hollow else PAPER, "width": 2 if hollow else 0},
    }
    return trace(columns, name, mode="markers", marker=marker, **style)


def rings(columns: Columns, colour: Any, name: str = "", size: float = 11, **style: Any) -> Trace:
    """Hollow rings: what lies beneath them shows through, even in greyscale."""
    return dots(columns, colour, name, size, "circle-open", **style)


def labels(columns: Columns, texts: Sequence[str], colour: str = INK, role: str = "") -> Trace:
    """Names beside fixed points. The player finds each a free place, or leaves it out."""
    return trace(
        columns,
        role=role,
        mode="text",
        text=[literal(text) for text in texts],
        textposition="top center",
        textfont={"color": colour},
        meta={"tags": list(texts)},
    )


def so_far(points: Floats, at: Positions = None) -> list[Upto]:
    """The columns of `points` (one a row) up to the current step."""
    return [upto(column, at) for column in points.T]


def current(points: Floats, at: Positions = None) -> list[Each]:
    """The columns of the current step's point."""
    return [each(column[:, None], at) for column in points.T]


def segments(ends: Floats) -> Floats:
    """The columns of many polylines (count × length × dimension) as one broken line."""
    gaps = np.full((len(ends), 1, ends.shape[2]), np.nan)
    return np.concatenate([ends, gaps], axis=1).reshape(-1, ends.shape[2]).T


def axis(title: str = "", span: Any = None, log: bool = False, **style: Any) -> Axis:
    """An axis. Give a fixed `span` to one whose data moves, or it will jump at every step."""
    spec: Axis = {"title": {"text": literal(title)}, "type": "log" if log else "linear"}
    if span is not None:
        spec["range"] = np.log10(span) if log else span
    return cast(Axis, {**spec, **style})


def padded(values: Any, share: float = 0.06) -> list[float]:
    """A span that holds the finite `values` with a little room. It never magnifies rounding."""
    values = np.asarray(values, dtype=float)
    low, high = (bound(values[np.isfinite(values)]) for bound in (np.min, np.max))
    is_level = high - low <= 1e-8 * abs(high)
    room = share * ((abs(high) or 1.0) if is_level else high - low)
    return [float(low - room), float(high + room)]


def cursor(xs: Any, at: Positions = None) -> Shape:
    """A vertical line at `xs[step]`, for a layout's `shapes`."""
    x = each(xs, at)
    pen: Pen = {"color": GREY, "width": 1.5, "dash": "dot"}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": pen}
