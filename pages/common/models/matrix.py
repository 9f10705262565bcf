"""A matrix as a drawing: rows on the left, columns on the right, and an edge for each entry."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.errors import check_limit
from maxent_core.scaling.support import Obstacle

from ..display.motion import each
from ..display.show import Paint
from ..display.text import number
from ..scene.drawing import MAX_NODES, Drawing, Edge, File, Node

MAX_ROWS = MAX_NODES // 2
MAX_GENERATED_ROWS = 200
_MOST_DRAWN_ENTRIES = 150

Kind = Literal["uniform", "random", "sparse", "regular", "kernel"]


@dataclass(frozen=True)
class DrawnMatrix:
    """`rows` and `columns` are nodes, from the top down. `cells` has each edge's row and column."""

    drawing: Drawing
    entries: Floats
    rows: list[int]
    columns: list[int]
    cells: tuple[Integers, Integers]

    @property
    def names(self) -> tuple[list[str], list[str]]:
        names = self.drawing.names
        return [names[node] for node in self.rows], [names[node] for node in self.columns]

    def paint(
        self, matrices: Iterable[Floats], legend: str, obstacle: Obstacle | None = None
    ) -> Paint:
        """Shade the edges by one matrix, or by one a step, and mark what is at fault."""
        shades = [matrix[self.cells].round(4) for matrix in matrices]
        rows, columns = (obstacle.rows, obstacle.columns) if obstacle else ((), ())
        has_limit = obstacle and len(rows) == len(columns)
        return Paint(
            edges=each(shades) if len(shades) > 1 else shades[0] if shades else None,
            marked_nodes=[self.rows[i] for i in rows] + [self.columns[j] for j in columns],
            marked_edges=np.flatnonzero(obstacle.vanishing[self.cells])
            if obstacle and has_limit
            else (),
            legend=legend,
        )


def matrix_of(drawing: Drawing) -> DrawnMatrix:
    """The matrix, of any shape, that the drawing or its file stands for."""
    order = sorted(range(len(drawing.nodes)), key=lambda node: drawing.nodes[node].y)
    rows = [node for node in order if drawing.nodes[node].x < 0.5]
    columns = [node for node in order if drawing.nodes[node].x >= 0.5]
    place = {node: index for side in (rows, columns) for index, node in enumerate(side)}
    pairs = [sorted(edge.nodes, key=lambda node: drawing.nodes[node].x) for edge in drawing.edges]
    if any([drawing.nodes[node].x < 0.5 for node in pair] != [True, False] for pair in pairs):
        raise mx.InputError("Every edge must join a row on the left to a column on the right.")
    cells = np.array([[place[node] for node in pair] for pair in pairs], int).reshape(-1, 2).T
    entries = np.zeros((len(rows), len(columns)))
    entries[cells[0], cells[1]] = [edge.weight for edge in drawing.edges]
    if drawing.file:
        entries = mx.parse_matrix(drawing.file.text)
        if entries.shape != (len(rows), len(columns)):
            raise mx.InputError("The drawing does not fit its file. Open the file again.")
    return DrawnMatrix(drawing, entries, rows, columns, (cells[0], cells[1]))


def drawing_of(entries: Floats, before: Drawing | None = None, name: str = "matrix") -> Drawing:
    """Keeps the nodes of `before` if they fit. Too many entries to draw are kept as a file."""
    height, width = entries.shape
    check_limit("Rows or columns", max(height, width), MAX_ROWS, "Use maxent_core from Python.")
    if (entries < 0).any():
        row, column = np.argwhere(entries < 0)[0]
        raise mx.InputError(
            f"The entry in row {row + 1}, column {column + 1} is {number(entries[row, column])}. "
            "Entries must not be negative."
        )
    nodes = [
        Node(f"{letter}{index + 1}", x, round((index + 0.25) / (count - 0.5), 4), 0)
        for letter, x, count in (("r", 0, height), ("c", 1, width))
        for index in range(count)
    ]
    if before and (old := matrix_of(Drawing(before.nodes))).entries.shape == entries.shape:
        nodes = [before.nodes[node] for node in old.rows + old.columns]
    drawn, file = entries > 0, None
    if drawn.sum() > _MOST_DRAWN_ENTRIES:
        drawn &= np.arange(width) == entries.argmax(axis=1)[:, None]
        file = File(name, format_matrix(entries, aligned=False))
    edges = [Edge((i, height + j), float(entries[i, j])) for i, j in np.argwhere(drawn).tolist()]
    return Drawing(tuple(nodes), tuple(edges), file=file)


def parse_entries(text: str, **options: Any) -> Floats:
    """`mx.parse_matrix`, and `1 2; 3 4`, where a semicolon ends a row and not a cell."""
    rows = [row.replace(",", " ").split() for row in re.split(r"[;\n]", text) if row.strip()]
    # Cells between semicolons never make a square, even when their decimal commas split them.
    square = all(len(row) == len(rows) for row in rows)
    if ";" in text and not re.search(r"[\[{]", text) and (square or "\n" not in text.strip()):
        text = "\n".join(map(" ".join, rows))
    return mx.parse_matrix(text, **options)


def format_matrix(entries: Floats, aligned: bool = True) -> str:
    cells = [[repr(entry).removesuffix(".0") for entry in row] for row in entries.tolist()]
    if not aligned:
        return "\n".join(map(" ".join, cells))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)


def generate(kind: Kind, size: int, seed: int) -> Floats:
    """Each kind has a perfect matching."""
    rng = np.random.default_rng(seed)
    digits = rng.integers(1, 10, (size, size)).astype(float)
    shuffled = np.eye(size)[rng.permutation(size)]
    if kind == "sparse":
        return digits * np.maximum(shuffled, rng.random((size, size)) < 2 / size)
    if kind == "regular":
        shifts = rng.permutation(size)[:3]
        return np.sum([np.roll(shuffled, shift, axis=1) for shift in shifts], axis=0)
    if kind == "kernel":
        sources, targets = np.sort(rng.random((2, size)))
        kernel = np.exp(-((sources[:, None] - targets) ** 2) / 0.01)
        return np.array([[float(f"{entry:.2g}") for entry in row] for row in kernel])
    return digits if kind == "random" else np.ones((size, size))
