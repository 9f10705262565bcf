"""Small copies of the drawing, each showing one member of a family."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from maxent_core.arrays import Booleans, Floats

from ...common.display import charts
from ...common.display.motion import each
from ...common.display.palette import FAINT, GREY, INK, MUTED, PATH
from ...common.display.show import Paint, Panel
from ...common.display.specs import Layout, Trace
from ...common.display.text import literal, number
from ...common.families.drawn import Drawn
from ...common.scene.drawing import Drawing
from ..compute import Rivals, Sampled, Weighted
from ..fitted import Fitted, how_many

_MOST_MARKS = 400  # nodes or edges, in all the cells together
_MOST_ROWS = 16
_MOST_NAMED = 4  # nodes, in the first cell
_PITCH = np.array([1.4, 1.8])  # of the cells; a copy is at most 1 wide and 1 high
_ASPECT = 1.5  # A grid of this shape fills a phone's panel as well as a projector's.


def room_for(drawn: Drawn) -> int:
    """How many members stay legible."""
    if not _is_pictured(drawn):
        return _MOST_ROWS
    most = 16 if len(drawn.drawing.nodes) <= 5 else 8
    return min(most, _MOST_MARKS // _size(drawn.drawing)) or 1


def members_panel(drawn: Drawn, fitted: Fitted, given: Weighted) -> Panel:
    some = "All" if fitted.is_all(given.members) else f"{len(given.members)} of the"
    title = f"{some} {how_many(fitted.family)}, and the chance of each"
    return _with_chances(title, drawn, given.members, given.probabilities[None])


def mixture_panel(drawn: Drawn, fitted: Fitted, rivals: Rivals) -> Panel:
    likeliest = np.argsort(-rivals.mixtures[[0, -1]].sum(axis=0).round(9), kind="stable")
    shown = likeliest[: room_for(drawn)]
    members, noun = rivals.members[shown], fitted.family.noun
    which = f"each {noun}" if fitted.is_all(members) else f"{len(shown)} of the {noun}s"
    chances = rivals.mixtures[:, shown].round(15)
    return _with_chances(f"The chance of {which}", drawn, members, chances)


def latest_panel(drawn: Drawn, run: Sampled) -> Panel:
    cells = min(room_for(drawn), 6, max(100 // len(drawn.drawing.nodes or drawn.labels), 1))
    latest = np.maximum(run.sizes, cells)[:, None] + np.arange(-cells, 0)
    seen = latest < run.sizes[:, None]
    captions = np.where(seen, [[f"no. {k + 1:,}" for k in row] for row in latest], "").tolist()
    return _gallery("The latest samples", drawn, run.samples[latest] & seen[..., None], captions)


def _with_chances(title: str, drawn: Drawn, members: Booleans, chances: Floats) -> Panel:
    captions = [
        ["0" if p < 1e-300 else number(p, 3 if p > 1e-4 else 2) for p in row] for row in chances
    ]
    return _gallery(title, drawn, members[None], captions, chances / (chances.max() or 1))


def _gallery(
    title: str,
    drawn: Drawn,
    members: Booleans,
    captions: Sequence[Sequence[str]],
    shares: Floats | None = None,
) -> Panel:
    """`members`, `captions` and `shares` (bars from 0 to 1) go by step and then by cell.

    Each may have one entry for all steps. A family that is not on the drawing gets a table.
    """
    tab = f"{drawn.family.noun.split()[-1].capitalize()}s"
    if not _is_pictured(drawn):
        head = [drawn.family.noun, "" if shares is None else "probability"]
        frames = np.broadcast_to(members, (len(captions), *members.shape[1:]))
        tables = [
            [head, *([drawn.member(m), c] for m, c in zip(*frame, strict=True) if c)]
            for frame in zip(frames, captions, strict=True)
        ]
        return Panel(title, rows=each(tables), tab=tab)
    # Items that stand for no element look up an added column, which no member has.
    padded = np.pad(members, ((0, 0), (0, 0), (0, 1)))
    nodes, edges = (
        padded[..., [-1 if column is None else column for column in columns]]
        for columns in (drawn.nodes, drawn.edges)
    )
    centres = _cells(members.shape[1])
    data = _copies(drawn.drawing, centres, nodes, edges)
    if shares is not None:
        data += _bars(centres, shares)
    below = centres - (0, 0.8 if shares is None else 0.96)
    data.append(charts.trace(below.T, role="captions", mode="text", text=_moving(captions)))
    if len(members) == 1:
        paints = [Paint(nodes=1 * n, edges=1 * e) for n, e in zip(nodes[0], edges[0], strict=True)]
        pointer: dict[str, Any] = {"opacity": 0, "hoverinfo": "none", "meta": {"paints": paints}}
        data.append(charts.dots(centres.T, GREY, size=60, role="graph", **pointer))
    (left, bottom), (right, top) = centres.min(axis=0), centres.max(axis=0)
    layout: Layout = {
        "xaxis": charts.axis("", [left - 0.75, right + 0.68], visible=False),
        "yaxis": charts.axis("", [bottom - 1.15, top + 0.75], visible=False, scaleanchor="x"),
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    }
    return Panel(title, data, layout, tab=tab)


def _copies(drawing: Drawing, centres: Floats, nodes: Booleans, edges: Booleans) -> list[Trace]:
    places = np.array([(node.x, -node.y) for node in drawing.nodes])
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    places = (centres[:, None] + places / (np.ptp(places, axis=0).max() or 1)).round(2)
    wires = places[:, np.array([edge.nodes[:2] for edge in drawing.edges], int).reshape(-1, 2)]
    bold = 4 if _size(drawing) <= 9 else 2.8 if _size(drawing) <= 40 else 1.5
    used_wires = _columns([charts.segments(wires[used]) for used in edges])
    used_places = _columns([places[used].T for used in nodes])
    every_wire = charts.segments(wires.reshape(-1, 2, 2))
    data = [
        charts.line(every_wire, GREY, width=1, opacity=0.55, role="graph"),
        charts.line(used_wires, PATH, width=bold, role="members"),
        charts.dots(places.reshape(-1, 2).T, MUTED, size=1.6 * bold, role="nodes"),
        charts.dots(used_places, PATH, size=3.4 * bold, role="members"),
    ]
    if len(drawing.nodes) <= _MOST_NAMED and max(map(len, drawing.names)) <= 2:
        outward = places[0] - centres[0]
        outward /= np.linalg.norm(outward, axis=1, keepdims=True).clip(0.1)
        names = list(map(literal, drawing.names))
        data.append(
            charts.trace((places[0] + 0.15 * outward).T, role="nodes", mode="text", text=names)
        )
    return data


def _bars(centres: Floats, shares: Floats) -> list[Trace]:
    track = charts.segments(centres[:, None] + [(-0.5, -0.76), (0.5, -0.76)]).round(2)
    ends = [(track[0] - np.outer(1 - row, (0, 1, 0)).ravel()).round(3) for row in shares]
    return [
        charts.line(track, FAINT, width=5, role="tracks"),
        charts.line([_moving(ends), track[1]], INK, width=5, role="chances"),
    ]


def _is_pictured(drawn: Drawn) -> bool:
    return {*drawn.nodes, *drawn.edges} >= set(range(len(drawn.labels)))


def _size(drawing: Drawing) -> int:
    return max(len(drawing.edges), len(drawing.nodes), 1)


def _cells(count: int) -> Floats:
    """The centres of the grid that draws `count` cells largest."""
    columns = min(
        range(1, count + 1), key=lambda n: max(n * _PITCH[0] / _ASPECT, -(-count // n) * _PITCH[1])
    )
    row, column = np.divmod(np.arange(count), columns)
    return np.column_stack([column, -row]) * _PITCH


def _moving(frames: Sequence[Any]) -> Any:
    return frames[0] if len(frames) == 1 else each(frames)


def _columns(frames: Sequence[Floats]) -> list[Any]:
    return [_moving([frame[k] for frame in frames]) for k in range(2)]
