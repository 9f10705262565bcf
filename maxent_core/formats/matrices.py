"""Matrices of numbers, with or without a title and names for the rows and columns."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import AmbiguousError, InputError, check_limit
from ..numerals import is_number
from .tables import Row, Table, is_count, parse_table, plain_text
from .text import FilePath, read_text

MAX_MATRIX_SIDE = 2000

_BRACKETED = re.compile(r"\s*+(?:\w++\s*+=\s*+)?(?:[\w.]++\()?[\[{](.*)[\]}]\)?;?\s*+", re.DOTALL)


def read_matrix(path: FilePath, *, sheet: str | None = None, **options: Any) -> Floats:
    """Read a matrix from a file. See `parse_matrix`.

    Parameters
    ----------
    path : str or Path
        Text in UTF-8, UTF-16 or Windows-1252, or an .xlsx workbook.
    sheet : str, optional
        The name of the sheet, if a workbook has several.
    **options
        Those of `parse_matrix`.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> np.savetxt("matrix.txt", [[1, 2], [3, 4]])
    >>> mx.read_matrix("matrix.txt")
    array([[1., 2.], [3., 4.]])
    """
    return parse_matrix(read_text(path, sheet), **options)


def parse_matrix(
    text: str,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    comments: bool | None = None,
) -> Floats:
    """The numbers of a table, of a nested list or of `[1 2; 3 4]`.

    Parameters
    ----------
    text : str
        Names of rows and columns are dropped, and an empty cell is 0.
    header : bool, optional
        Whether a first row 0,1,2 numbers the columns. Above a square of decimals it is taken to,
        since pandas writes that.
    decimal : {".", ","}, optional
        The decimal mark, which settles 1.400 and 1,400.
    comments : bool, optional
        Whether a line that starts like #tag is a comment.

    Returns
    -------
    ndarray

    Raises
    ------
    AmbiguousError
        If the text has two readings.

    Examples
    --------
    >>> mx.parse_matrix(";x;y\\na;1;0,5\\nb;;4")
    array([[1. , 0.5], [0. , 4. ]])
    """
    text = without_brackets(plain_text(text))
    table = parse_table(text, "Rows", MAX_MATRIX_SIDE, decimal, comments is not False)
    for row in table.hidden:
        named = not is_number(row.cells[0].strip()[1:]) and all(map(is_number, row.cells[1:]))
        if named and comments is None:
            raise AmbiguousError(
                f"It is unclear whether {row} is a comment or a named row. Put a space after the "
                "mark of a comment, or quotation marks around a name.",
                "comments",
                [True, False],
            )
    if header is None:
        header = _has_numbered_columns(table)
    below = table.rows[table.top + 1 :]
    return find_grid(below if header and below else table.rows).values(table)


def _has_numbered_columns(table: Table) -> bool:
    """Whether the first row is the 0, 1, 2, … that pandas writes above a square matrix."""
    first, *body = table.rows[table.top :]
    if first.cells != [*map(str, range(len(body)))] or table.separator == " " or len(body) < 2:
        return False
    if any(is_count(cell) for row in body for cell in row.cells):
        raise AmbiguousError(
            f"It is unclear whether {first} numbers the columns or is a row. Remove it, or write "
            "its 0 as 0.0.",
            "header",
            [True, False],
        )
    return True


def without_brackets(text: str) -> str:
    """A matrix written for Python, MATLAB, Julia or Mathematica, with one row on each line."""
    match = _BRACKETED.fullmatch(text)
    if not match or re.search(r"[^-+−–%\d\s.,;/eE\[\]{}]", match[1]):
        return text
    nested = re.search(r"[\[{]", match[1])
    rows = re.split(r"[\]}]" if nested else r"[;\n]", match[1])
    return "\n".join(" ".join(re.sub(r"[\[{,]", " ", row).split()) for row in rows)


@dataclass(frozen=True)
class Grid:
    """A table taken apart into its cells of numbers and the names around them, if any."""

    body: list[Row]
    row_names: list[str]
    column_names: list[str]

    def values(self, table: Table) -> Floats:
        first = self.body[0]
        side = max(len(self.body), len(first.cells))
        check_limit("Rows or columns", side, MAX_MATRIX_SIDE, "Use a smaller matrix.")
        for row in self.body:
            if len(row.cells) != len(first.cells):
                raise InputError(
                    f"The rows differ in length: {first} has {len(first.cells)} "
                    f"and {row} has {len(row.cells)}."
                )
        known = table.numbers((row.line, row.filled) for row in self.body) | {"": 0.0}
        return np.array([[known[cell] for cell in row.cells] for row in self.body])


def find_grid(rows: list[Row]) -> Grid:
    """Where the numbers are. Names may be numbers too, if the corner shows it."""
    start = next((index for index, row in enumerate(rows) if _holds_numbers(row)), None)
    if start is None:
        raise InputError(f"There is no row of numbers. The text starts with {rows[0]}.")
    first, below = rows[start], rows[start + 1 : start + 2]
    if below and not is_number(first.filled[0]) and len(first.cells) < len(below[0].cells):
        start += 1  # A title such as "Homework 3".
    header, body = rows[start - 1].filled if start else [], rows[start:]
    if len(header) < len(body[0].cells) - 1 and _is_numbered_header(body[0], body[1:]):
        header, body, named_rows = body[0].filled, body[1:], True
    else:
        has_corner = len(body) == len(body[0].cells) - 1 <= len(header)
        named_rows = has_corner and len(header) > 1
        named_rows |= all(row.cells[0] and not is_number(row.cells[0]) for row in body)
    names = [row.cells[0] for row in body] if named_rows else []
    if names and names[-1].lower() in ("total", "sum"):
        raise InputError(f"Totals are not part of a matrix. Remove {body[-1]}.")
    skipped = 1 if named_rows else 0
    body = [Row(row.line, row.cells[skipped:]) for row in body]
    width = len(body[0].cells)
    return Grid(body, names, header[-width:] if 0 <= len(header) - width <= skipped else [])


def _holds_numbers(row: Row) -> bool:
    """Whether most of `row` is numbers, so that a typing error does not pass for a title."""
    first, *rest = row.filled
    return is_number(first) or sum(map(is_number, rest)) > len(rest) / 2


def _is_numbered_header(header: Row, body: list[Row]) -> bool:
    side = len(body)
    if side < 2 or any(len(row.cells) != side + 1 for row in body):
        return False
    corner, names = header.cells[:-side], header.cells[-side:]
    if len(corner) > 1 or any(map(is_number, corner)) or len({*names} - {""}) < side:
        return False
    row_names = [row.cells[0] for row in body]
    if names == row_names or not any(map(is_number, row_names)):
        return True
    if corner == [""] and all(map(is_count, names + row_names)) and all(all(r.cells) for r in body):
        raise InputError(
            f"The empty corner in {header} could be a 0 or sit above numbered rows. "
            "Type the 0, or remove the numbers of the rows and columns."
        )
    return False
