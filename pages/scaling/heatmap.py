"""A matrix as a grid of shaded cells."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.scaling.support import Obstacle

from ..common.display import charts
from ..common.display.motion import Positions, each
from ..common.display.palette import ALERT, FAINT, GREY, INK, PATH, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import literal, number

_MOST_WRITTEN = 7
_MOST_CELLS = 25


def entries_panel(
    entries: Floats, names: tuple[list[str], list[str]], obstacle: Obstacle | None
) -> Panel:
    """The given matrix, shaded by the logarithms of its entries, with any fault outlined."""
    logs = np.log(np.where(entries > 0, entries, np.nan))
    low, high = (np.nanmin(logs), np.nanmax(logs)) if entries.any() else (0, 0)
    shades = _pooled(np.nan_to_num((logs - low + 1) / (high - low + 1)), np.maximum)
    data = [_heatmap(0.75 * shades, _entry_texts(entries), len(entries), [FAINT, GREY])]
    if obstacle:
        data += _fault_marks(obstacle, len(entries))
    return Panel("The matrix A" + _blocks(len(entries)), data, _grid(names))


def _entry_texts(entries: Floats) -> list[list[str]] | None:
    """With as many digits as fit in a row of a narrow panel, if any do."""
    if len(entries) > _MOST_WRITTEN:
        return None
    for digits in (4, 2, 1):
        cells = [[number(entry, digits) for entry in row] for row in entries]
        texts = [[text.removeprefix("1×") for text in row] for row in cells]
        if max(len(text) for row in texts for text in row) * len(entries) <= 30:
            return texts
    return None


def shares_panel(
    title: str,
    matrices: Iterable[Floats],
    names: tuple[list[str], list[str]],
    colour: str,
    at: Positions = None,
) -> Panel:
    """A matrix whose rows sum to 1. With `at` there is one a step, above its column sums."""
    size = len(names[0])
    pooled = [_pooled(matrix, np.add) for matrix in matrices]
    # Where numbers are written, the shades stay pale enough for ink.
    full = pooled[-1].max() * (1.7 if size <= _MOST_WRITTEN else 1)
    shades = [np.minimum(cells / full, 1).round(3) for cells in pooled]
    texts = [_decimals(cells) for cells in pooled] if size <= _MOST_WRITTEN else None
    if at is None:
        title += _blocks(size)
        heatmap = _heatmap(shades[0], texts and texts[0], size, [FAINT, colour])
        return Panel(title, [heatmap], _grid(names))
    heatmap = _heatmap(each(shades, at), texts and each(texts, at), size, [FAINT, colour])
    layout, titles = _grid(names), each([f"{title}, step {k}{_blocks(size)}" for k in at])
    if texts:
        sums = [_decimals(cells.sum(axis=0, keepdims=True))[0] for cells in pooled]
        footer = charts.trace(
            [[-0.5, *range(size)], [size - 0.1] * (size + 1)],
            mode="text",
            text=each([["Σ", *row] for row in sums], at),
            textfont={"color": INK, "size": _type_size(size), "weight": 600},
            textposition=["middle left"] + ["middle center"] * size,
            cliponaxis=False,
        )
        layout["yaxis"]["range"] = [size + 0.3, -0.5]
        return Panel(titles, [heatmap, footer], layout)
    return Panel(titles, [heatmap], layout)


def difference_panel(title: str, change: Floats, names: tuple[list[str], list[str]]) -> Panel:
    texts = _decimals(change, "+") if len(change) <= _MOST_WRITTEN else None
    shades = 0.5 + 0.3 * change / max(abs(change).max(), 1e-3)
    heatmap = _heatmap(shades, texts, len(change), [PATH, FAINT, TARGET])
    return Panel(title, [heatmap], _grid(names))


def _decimals(matrix: Floats, sign: str = "") -> list[list[str]]:
    style = f"{sign}z.{3 if len(matrix.T) <= 5 else 2}f"
    return [[format(x, style).replace("-", "−") if x else "0" for x in row] for row in matrix]


def _block(size: int) -> int:
    """How many rows share a cell of the picture."""
    return math.ceil(size / _MOST_CELLS)


def _blocks(size: int) -> str:
    return f", in {_block(size)}×{_block(size)} blocks" * (_block(size) > 1)


def _pooled(matrix: Floats, combine: np.ufunc) -> Floats:
    starts = np.arange(0, len(matrix), _block(len(matrix)))
    return combine.reduceat(combine.reduceat(matrix, starts, axis=0), starts, axis=1)


def _type_size(size: int) -> int:
    return 16 if size <= 3 else 15 if size <= 4 else 13 if size <= 5 else 12


def _heatmap(shades: Any, texts: Any, size: int, colours: list[str]) -> Spec:
    block, gap = _block(size), 2 if size <= 12 else 0
    return {
        "type": "heatmap",
        "z": shades,
        **{"x0": (block - 1) / 2, "y0": (block - 1) / 2, "dx": block, "dy": block},
        **{"zmin": 0, "zmax": 1, "xgap": gap, "ygap": gap},
        "colorscale": [[k / (len(colours) - 1), colour] for k, colour in enumerate(colours)],
        "showscale": False,
        "hoverinfo": "skip",
        "textfont": {"size": _type_size(size), "color": INK},
        **({"text": texts, "texttemplate": "%{text}"} if texts else {}),
    }


def _grid(names: tuple[list[str], list[str]]) -> Spec:
    size = len(names[0])
    ticks = list(range(0, size, 1 if size <= 8 else math.ceil(size / 5)))
    down, across = (
        charts.axis(
            span=span,
            showgrid=False,
            tickvals=ticks,
            tickangle=0,
            ticks="",
            ticktext=[literal(side[i][:6] + "…" * (len(side[i]) > 6)) for i in ticks],
        )
        for side, span in zip(names, ([size - 0.5, -0.5], [-0.5, size - 0.5]), strict=True)
    )
    return {"xaxis": across | {"side": "top"}, "yaxis": down, "margin": {"r": 4}}


def _fault_marks(obstacle: Obstacle, size: int) -> list[Spec]:
    """Outlines around the rows and the columns, and a corner mark on each vanishing entry."""
    data, far = [], size - 0.53
    for indices, order, name, dash in (
        (obstacle.rows, slice(None), "rows", ""),
        (obstacle.columns, slice(None, None, -1), "their columns", "dot"),
    ):
        chosen = np.isin(np.arange(-1, size + 1), indices)
        runs = np.flatnonzero(np.diff(chosen)).reshape(-1, 2) - [0.47, 0.53]
        boxes = [[(-0.47, a), (far, a), (far, b), (-0.47, b), (-0.47, a)] for a, b in runs]
        if boxes:
            data.append(
                charts.line(charts.segments(np.array(boxes))[order], ALERT, name, dash=dash)
            )
    if len(obstacle.rows) == len(obstacle.columns) and size <= _MOST_CELLS:
        down, across = np.nonzero(obstacle.vanishing)
        data.append(charts.dots([across + 0.3, down - 0.2], ALERT, "vanishes", 7))
    return data
