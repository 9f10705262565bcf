"""Small copies of the drawing, each showing one member of a family."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from maxent_core.arrays import Booleans, Floats

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import FAINT, GREY, MUTED, PATH, TARGET
from ..common.display.show import Paint, Panel
from ..common.scene.drawing import Drawing

_MOST_MARKS = 400  # nodes or edges, in all the cells together
_PITCH = np.array([1.4, 1.75])  # of the cells; a copy is at most 1 wide and 1 high


def room_for(drawing: Drawing) -> int:
    """How many copies of the drawing stay legible."""
    return min(16 if len(drawing.nodes) <= 5 else 8, _MOST_MARKS // _size(drawing)) or 1


def _size(drawing: Drawing) -> int:
    return max(len(drawing.edges), len(drawing.nodes), 1)


def gallery_panel(
    title: str,
    drawing: Drawing,
    nodes: Booleans,
    edges: Booleans,
    captions: Sequence[Sequence[str]],
    shares: Floats | None,
    aspect: float,
) -> Panel:
    """`nodes` and `edges` are those in each member, by step and then by cell.

    They, `captions` and `shares` (bars from 0 to 1) may each have one entry for all steps.
    `aspect` is the panel's width over its height.
    """
    centres = _cells(nodes.shape[1], aspect)
    places = np.array([(node.x, -node.y) for node in drawing.nodes])
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    places = (centres[:, None] + places / (np.ptp(places, axis=0).max() or 1)).round(2)
    wires = places[:, np.array([edge.nodes[:2] for edge in drawing.edges], int).reshape(-1, 2)]
    bold = 4 if _size(drawing) <= 9 else 2.8 if _size(drawing) <= 40 else 1.5
    data = [
        charts.line(charts.segments(wires.reshape(-1, 2, 2)), GREY, width=1, opacity=0.55),
        charts.line(_columns([charts.segments(wires[used]) for used in edges]), PATH, width=bold),
        charts.dots(places.reshape(-1, 2).T, MUTED, size=1.6 * bold),
        charts.dots(_columns([places[used].T for used in nodes]), PATH, size=3.4 * bold),
    ]
    if shares is not None:
        track = charts.segments(centres[:, None] + [(-0.5, -0.68), (0.5, -0.68)]).round(2)
        bars = [(track[0] - np.outer(1 - row, (0, 1, 0)).ravel()).round(3) for row in shares]
        data.append(charts.line(track, FAINT, width=5))
        data.append(charts.line([_moving(bars), track[1]], TARGET, width=5))
    below = centres - (0, 0.75 if shares is None else 0.9)
    data.append(charts.trace(below.T, mode="text", text=_moving(captions)))
    if len(nodes) == 1:
        paints = [Paint(nodes=1 * n, edges=1 * e) for n, e in zip(nodes[0], edges[0], strict=True)]
        hover: dict[str, Any] = {"hoverinfo": "none", "meta": {"paints": paints}}
        data.append(charts.dots(centres.T, GREY, size=60, opacity=0, **hover))
    (left, bottom), (right, top) = centres.min(axis=0), centres.max(axis=0)
    layout = {
        "xaxis": charts.axis("", [left - 0.68, right + 0.68], visible=False),
        "yaxis": charts.axis("", [bottom - 1.1, top + 0.62], visible=False, scaleanchor="x"),
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    }
    return Panel(title, data, layout)


def _cells(count: int, aspect: float) -> Floats:
    """The centres of the grid that draws `count` cells largest."""
    across = min(
        range(1, count + 1), key=lambda n: max(n * _PITCH[0] / aspect, -(-count // n) * _PITCH[1])
    )
    row, column = np.divmod(np.arange(count), across)
    return np.column_stack([column, -row]) * _PITCH


def _moving(frames: Sequence[Any]) -> Any:
    return frames[0] if len(frames) == 1 else each(frames)


def _columns(frames: Sequence[Floats]) -> list[Any]:
    return [_moving([frame[k] for frame in frames]) for k in range(2)]
