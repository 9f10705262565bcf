"""A matrix as a grid of shaded cells."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.scaling.support import Obstacle

from ...common.display import charts
from ...common.display.motion import Positions, each
from ...common.display.palette import ALERT, FAINT, GREY, INK, PATH, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Axis, Layout, Trace
from ...common.display.text import literal, number, shortened
from ..text import Names
from .descent import METHOD_COLOURS

_MOST_WRITTEN = 7
_MOST_CELLS = 25


def entries_panel(entries: Floats, names: Names, obstacle: Obstacle | None) -> Panel:
    """The given matrix, shaded by the logarithms of its entries, with any fault outlined."""
    logs = np.log(np.where(entries > 0, entries, np.nan))
    low, high = (np.nanmin(logs), np.nanmax(logs)) if entries.any() else (0, 0)
    shades = _pooled(np.nan_to_num((logs - low + 1) / (high - low + 1)), np.maximum)
    data = [_heatmap(0.75 * shades, _entry_texts(entries), len(entries), [FAINT, GREY], "entries")]
    if obstacle:
        data += _fault_marks(obstacle, len(entries))
    return Panel("The matrix A" + _blocks(len(entries)), data, _grid(names), tab="Original")


def _entry_texts(entries: Floats) -> list[list[str]] | None:
    """With as many digits as fit in a row of a narrow panel, if any do."""
    if len(entries) > _MOST_WRITTEN:
        return None
    for digits, in_full in ((4, 1e7), (2, 1e7), (1, 1e7), (2, 1e4), (1, 1e4)):
        cells = [[number(entry, digits, in_full) for entry in row] for row in entries]
        texts = [[text.removeprefix("1×") for text in row] for row in cells]
        if max(len(text) for row in texts for text in row) * len(entries) <= 30:
            return texts
    return None


def scaled_panel(scaling: mx.Scaling, names: Names) -> Panel:
    title = "The limit of scaling, B" if scaling.obstacle else "The scaled matrix B"
    cells = _shares([scaling.scaled], PATH, "scaled cells")
    return Panel(title + _blocks(len(names[0])), [cells], _grid(names), tab="Scaled")


def marginals_panel(marginals: Floats, names: Names) -> Panel:
    cells = _shares([marginals], TARGET, "chances")
    return Panel("P, the chances in a random matching", [cells], _grid(names), tab="Chances")


def run_panel(method: str, run: mx.Scaling, names: Names, at: list[int]) -> Panel:
    """The run's matrix at step `at[step]`, above its column sums."""
    size, layout = len(names[0]), _grid(names)
    matrices = map(run.matrix_at, range(len(run.steps)))
    data = [_shares(matrices, METHOD_COLOURS[method], f"{method.lower()} cells", at)]
    if size <= _MOST_WRITTEN:
        sums = _decimals(np.array([run.matrix_at(k).sum(axis=0) for k in range(len(run.steps))]))
        footer = charts.trace(
            [[-0.5, *range(size)], [size - 0.1] * (size + 1)],
            role="column sums",
            mode="text",
            text=each([["sum", *row] for row in sums], at),
            textfont={"color": INK, "size": [12] + [_type_size(size)] * size, "weight": 600},
            textposition=["middle left"] + ["middle center"] * size,
            cliponaxis=False,
        )
        data.append(footer)
        layout["yaxis"]["range"] = [size + 0.3, -0.5]
        layout["margin"]["l"] = 30
    titles = [f"Rescaled by {method}, step {k}{_blocks(size)}" for k in at]
    return Panel(each(titles), data, layout, tab=method)


def _shares(matrices: Iterable[Floats], colour: str, role: str, at: Positions = None) -> Trace:
    """A matrix whose rows sum to 1, or with `at` one for each step."""
    sizes, pooled = zip(*((len(m), _pooled(m, np.add)) for m in matrices), strict=True)
    size, written = sizes[0], sizes[0] <= _MOST_WRITTEN
    # Where numbers are written, the shades stay pale enough for ink.
    full = pooled[-1].max() * (1.7 if written else 1)
    shades = [np.minimum(cells / full, 1).round(3) for cells in pooled]
    texts = [_decimals(cells) for cells in pooled] if written else None
    if at is None:
        return _heatmap(shades[0], texts and texts[0], size, [FAINT, colour], role)
    return _heatmap(each(shades, at), texts and each(texts, at), size, [FAINT, colour], role)


def difference_panel(change: Floats, names: Names) -> Panel:
    texts = _decimals(change, "+") if len(change) <= _MOST_WRITTEN else None
    shades = 0.5 + 0.3 * change / max(abs(change).max(), 1e-3)
    cells = _heatmap(shades, texts, len(change), [PATH, FAINT, TARGET], "differences")
    return Panel("P − B", [cells], _grid(names), tab="P − B")


def _decimals(matrix: Floats, sign: str = "") -> list[list[str]]:
    style = f"{sign}z.{3 if len(matrix.T) <= 5 else 2}f"
    return [[format(x, style).replace("-", "−") if x else "0" for x in row] for row in matrix]


def _block(size: int) -> int:
    """How many rows share a cell of the picture."""
    return math.ceil(size / _MOST_CELLS)


def _blocks(size: int) -> str:
    return f", in {_block(size)}×{_block(size)} blocks" if _block(size) > 1 else ""


def _pooled(matrix: Floats, combine: np.ufunc) -> Floats:
    starts = np.arange(0, len(matrix), _block(len(matrix)))
    return combine.reduceat(combine.reduceat(matrix, starts, axis=0), starts, axis=1)


def _type_size(size: int) -> int:
    return 16 if size <= 3 else 15 if size <= 4 else 13 if size <= 5 else 12


def _heatmap(shades: Any, texts: Any, size: int, colours: list[str], role: str) -> Trace:
    block, gap = _block(size), 2 if size <= 12 else 0
    return charts.trace(
        [],
        role=role,
        type="heatmap",
        z=shades,
        x0=(block - 1) / 2,
        y0=(block - 1) / 2,
        dx=block,
        dy=block,
        zmin=0,
        zmax=1,
        xgap=gap,
        ygap=gap,
        colorscale=[[k / (len(colours) - 1), colour] for k, colour in enumerate(colours)],
        showscale=False,
        textfont={"size": _type_size(size), "color": INK},
        **({"text": texts, "texttemplate": "%{text}"} if texts else {}),
    )


def _grid(names: Names) -> Layout:
    size = len(names[0])
    ticks = list(range(0, size, 1 if size <= 8 else math.ceil(size / 5)))

    def axis(labels: list[str], span: list[float], **style: str) -> Axis:
        texts = [literal(name) for name in shortened([labels[i] for i in ticks], 7)]
        marks: dict[str, Any] = {"tickvals": ticks, "ticktext": texts, "tickangle": 0, "ticks": ""}
        return charts.axis("", span, False, showgrid=False, **marks, **style)

    return {
        "xaxis": axis(names[1], [-0.5, size - 0.5], side="top"),
        "yaxis": axis(names[0], [size - 0.5, -0.5]),
        "margin": {"r": 4},
    }


def _fault_marks(obstacle: Obstacle, size: int) -> list[Trace]:
    """Outlines around the rows and the columns, and a corner mark on each vanishing entry."""
    data, far = [], size - 0.53
    for indices, order, name, role, dash in (
        (obstacle.rows, slice(None), "rows", "rows", ""),
        (obstacle.columns, slice(None, None, -1), "their columns", "columns", "dot"),
    ):
        chosen = np.isin(np.arange(-1, size + 1), indices)
        runs = np.flatnonzero(np.diff(chosen)).reshape(-1, 2) - [0.47, 0.53]
        boxes = [[(-0.47, a), (far, a), (far, b), (-0.47, b), (-0.47, a)] for a, b in runs]
        if boxes:
            outlines = charts.segments(np.array(boxes))[order]
            data.append(charts.line(outlines, ALERT, name, dash=dash, role=role))
    if len(obstacle.rows) == len(obstacle.columns) and size <= _MOST_CELLS:
        rows, columns = np.nonzero(obstacle.vanishing)
        data.append(
            charts.dots([columns + 0.3, rows - 0.2], ALERT, "vanishes", 7, role="vanishing")
        )
    return data
