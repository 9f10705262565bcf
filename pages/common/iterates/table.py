"""A table of iterates: which columns are the coordinates, and how finely they were typed."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from maxent_core.arrays import Floats, Integers
from maxent_core.errors import InputError, check_limit, counted, quoted
from maxent_core.formats.matrices import without_brackets
from maxent_core.formats.tables import Row, Table, parse_table, plain_text
from maxent_core.numerals import is_number

from ..display.exercise import Exercise
from .digits import rounding

MAX_CHARACTERS = 500_000
MAX_ROWS = 5_000

_LARGEST = 1e100
_WORDS = {"η": "eta", "λ": "lambda"}
_SYMBOL = re.compile(r"(?i)^(?:eta|η|mu|lambda|lam|λ|z)(?=[\W_])")
_STEP = re.compile(r"(?i)steps?|k|i|t|iter(ations?|ates?)?|cuts?(_before)?")
_ASIDE = re.compile(r"(?i)|alpha|α|beta|β|g|score|index|unnamed: 0")
_CALLS = re.compile(r"\b(?:np\.|numpy\.)?(?:array|float\d\d|tensor)\(([^()]*)\)")
_ABRIDGED = re.compile(r"(?m)(?:^|[\s,])(?:\.\.\.|…)(?:$|[\s,])|^\s*Columns? \d|e[-+]\d+ \*$")
_HEADING = re.compile(r"(?:\([^()]*+\)|[^\s,;|])++")
_DRESSED = re.compile(
    r"(?m)^ *+(?:([^\W\d]*+)[ =]*+(\d++)(?:( *+[:=)])|,?(?= *+[(\[])|(?= )) *+)?"
    r"([(\[]?)([^][()\n]++)[)\]]?[,;]? *+$"
)
_WHOLE = re.compile(r"[-+−]?\d*(e[-+]?\d+)?", re.IGNORECASE)
_NOT_FINITE = re.compile(r"(?i)[-+]?(nan|inf(inity)?)")


@dataclass(frozen=True)
class Columns:
    """The coordinates of an iterate: a symbol, η or λ, and what each coordinate belongs to."""

    symbol: str
    names: Sequence[str]

    @property
    def headings(self) -> list[str]:
        return [f"{_WORDS[self.symbol]}({name})" for name in self.names]

    def label(self, column: int) -> str:
        return f"{self.symbol}({self.names[column]})"

    def listed(self, columns: Sequence[int] | None = None) -> str:
        columns = range(len(self.names)) if columns is None else columns
        return ", ".join([*map(self.label, columns[:6]), *(["…"] if columns[6:] else [])])

    def found_in(self, cells: Sequence[str]) -> dict[int, int]:
        """For each coordinate that a header names, its cell. An edge's ends have no order."""
        found: dict[int, int] = {}
        keys = list(map(_key, self.names))
        repeats = Counter(keys)
        loose = {key: column for column, key in enumerate(keys) if repeats[key] == 1}
        spellings: list[tuple[Sequence[Any], dict[Any, int]]] = [
            (cells, {heading: column for column, heading in enumerate(self.headings)}),
            (cells, {name: column for column, name in enumerate(self.names)}),
            ([_SYMBOL.match(cell) and _key(_SYMBOL.sub("", cell)) for cell in cells], loose),
            (list(map(_key, cells)), loose),
        ]
        for written, known in spellings:
            used = set(found.values())
            for place, cell in enumerate(written):
                if cell in known and place not in used:
                    found.setdefault(known[cell], place)
        return found


@dataclass(frozen=True)
class Iterates:
    """A row for each iterate. `steps` is None unless the table numbers its rows."""

    values: Floats
    rounding: Floats  # how far each value may be from the number that it stands for
    steps: Integers | None = None


def columns_of(exercise: Exercise) -> Columns:
    return Columns(exercise.symbol, exercise.names)


def check_length(text: str) -> None:
    """A table that is kept in a scene must be small enough to travel with it."""
    check_limit("Characters in a table", len(text), MAX_CHARACTERS, "Keep fewer steps or digits.")


def has_headings(text: str) -> bool:
    """Whether the text begins as the blank form and the page's own CSV do."""
    return bool(re.search(r"(?<!\w)(eta|lambda)\(.+\)", text[:300].partition("\n")[0]))


def iterates_of(mine: Any, columns: Columns) -> Iterates:
    """From a table's text, a pandas frame, or rows of numbers."""
    if hasattr(mine, "to_csv"):
        mine = mine.to_csv()
    if not isinstance(mine, str):
        try:
            mine = "\n".join(" ".join(map(repr, np.ravel(r).astype(float).tolist())) for r in mine)
        except (TypeError, ValueError) as error:
            raise InputError("Give the iterates as rows of numbers, one for each step.") from error
    return parse_iterates(mine, columns)


def parse_iterates(text: str, columns: Columns) -> Iterates:
    table = parse_table(_as_table(text, columns), "Rows", MAX_ROWS)
    check_limit("Rows", len(table.rows), MAX_ROWS, "Keep the first steps only.")
    header, body = _header_and_body(table, columns)
    places, step_place = _places(header, body, columns)
    body = [row for row in body if any(row.cell(place) for place in places)]
    if not body:
        raise InputError(f"The form is still blank. Fill in {columns.listed()} for some steps.")
    cells = [[row.cell(place) for place in places] for row in body]
    for row, own in zip(body, cells, strict=True):
        for column, cell in enumerate(own):
            if not is_number(cell):
                fault = f"is {quoted(cell)}, not a finite number" if cell else "is missing"
                raise InputError(f"Line {row.line}: {columns.label(column)} {fault}.")
    known = table.numbers((row.line, own) for row, own in zip(body, cells, strict=True))
    values = np.array([[known[cell] for cell in own] for own in cells])
    if abs(values).max() > _LARGEST:
        line = body[int((abs(values) > _LARGEST).any(axis=1).argmax())].line
        raise InputError(f"Line {line}: the iterates have blown up. Keep the lines before it.")
    steps = None if step_place is None else _steps(body, step_place, named=bool(header))
    return Iterates(values, rounding(cells, values), steps)


def _key(name: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+(?:=\d+)?", name.casefold())
    return tuple(sorted(words[0] if len(words) == 1 and words[0].isalpha() else words))


def _as_table(text: str, columns: Columns) -> str:
    """Without the wrapping that programs print, and with a header that savetxt made a comment."""
    text = plain_text(text)
    if _ABRIDGED.search(text):
        raise InputError(
            "This printout is shortened, scaled or split into blocks. Save the whole table, with "
            "np.savetxt, to_csv or writematrix."
        )

    def uncommented(line: re.Match[str]) -> str:
        cells = _HEADING.findall(line[1])
        is_header = len(columns.found_in(cells)) == len(columns.names) > len(cells) / 2 - 1
        return line[1] if is_header else line[0]

    text = re.sub(r"(?m)^[#%] *+(.*)$", uncommented, text, count=20)
    text = re.sub(r'(?<![\w"])(eta\([^()"\n,]*+,[^()"\n]*+\))', r'"\1"', text)
    text = _CALLS.sub(r"\1", _CALLS.sub(r"\1", text))
    if text.lstrip().startswith("[("):  # a list of tuples
        text = text.replace("(", "[").replace(")", "]")
    text = _DRESSED.sub(lambda row: _undressed(row, columns), without_brackets(text))
    return _with_one_separator(text, columns)


def _with_one_separator(text: str, columns: Columns) -> str:
    """The form's header has commas, and rows that are pasted under it may have anything."""
    lines = text.split("\n", 70)
    for index, line in enumerate(lines[:20]):
        cells = [cell.strip() for cell in next(csv.reader([line[:100_000]]), [])]
        if cells[1:] and _names_all(Row(index, cells), columns):
            with suppress(InputError):  # There are no rows.
                mark = parse_table("\n".join(lines[index + 1 : 70]), "Rows", MAX_ROWS).separator
                lines[index] = mark.join(f'"{cell}"' for cell in cells) if mark != "," else line
            break
    return "\n".join(lines)


def _undressed(row: re.Match[str], columns: Columns) -> str:
    """A row as a person or print(k, x) writes it, such as “k=1: (0.5, 0.4)”, as bare numbers."""
    word, step, mark, bracket, listed = row.groups("")
    if not (word or mark or bracket):
        return row[0]
    # Beside a point, a comma is no decimal mark.
    has_commas = "." in listed or not re.search(r"[;\s]", listed.strip())
    cells = re.sub(r"[;,]" if has_commas else r";|,(?!\d)", " ", listed).split()
    is_row = len(cells) >= len(columns.names) and all(map(_is_numeral, cells))
    is_header = not bracket and not mark and {step, *cells} >= set(columns.names)
    return " ".join([step, *cells]).strip() if is_row and not is_header else row[0]


def _is_numeral(cell: str) -> bool:
    return is_number(cell) or bool(_NOT_FINITE.fullmatch(cell))


def _header_and_body(table: Table, columns: Columns) -> tuple[list[str], list[Row]]:
    """The header has a cell above each of the body's, or is empty."""
    rows, size = table.rows, len(columns.names)
    named = (k for k, row in enumerate(rows[:20]) if _names_all(row, columns))
    start = next(named, -1) + 1 or next((k for k, r in enumerate(rows) if _is_data(r)), len(rows))
    body = rows[start:]
    if not body:
        raise InputError(f"There is no row of numbers. The text starts with {rows[0]}.")
    header = rows[start - 1].cells if start else []
    if len(header) == 1:  # Its separator may not be that of the rows.
        cells = _HEADING.findall(header[0])
        header = cells if len(columns.found_in(cells)) == size >= len(cells) - 1 else header
    counts = body[0].filled == [*map(str, range(len(body[0].filled)))]
    if counts and body[1:] and (len(body[0].filled) >= max(size, 2) or not body[0].cells[0]):
        header, body = [], body[1:]  # pandas numbers the columns that have no names.
    if table.separator == ",":
        _check_commas(body, max(len(header), size))
    width = max(len(row.cells) for row in body)
    # Printed by pandas or saved by R, the index has no heading.
    if len(header) == width - 1 and width > size:
        header = ["", *header]
    is_header = len(header) >= width and len([*filter(None, header)]) >= min(size, 2)
    return header if is_header else [], body


def _check_commas(body: list[Row], width: int) -> None:
    """Too many whole numbers may be decimals that were split at their commas."""
    long = next((row for row in body if len(row.filled) > width), None)
    if long and all(_WHOLE.fullmatch(cell) for row in body for cell in row.cells):
        raise InputError(
            f"Line {long.line}: commas seem to be both decimal marks and separators. Write "
            "decimals with a point, as in 0.5, or put semicolons between the numbers."
        )


def _names_all(row: Row, columns: Columns) -> bool:
    if all(map(is_number, row.filled)):
        return len(row.filled) > 1 and sorted(row.filled) == sorted(columns.names)
    return len(columns.found_in(row.cells)) == len(columns.names) > len(row.filled) / 9 - 1


def _is_data(row: Row) -> bool:
    return sum(map(_is_numeral, row.filled)) > len(row.filled) / 2


def _places(header: list[str], body: list[Row], columns: Columns) -> tuple[list[int], int | None]:
    """The cell of each coordinate, and that of the step."""
    size, found = len(columns.names), columns.found_in(header)
    others = [place for place in range(len(header)) if place not in found.values()]
    step = next((place for place in others if _STEP.fullmatch(header[place])), None)
    if len(found) == size:
        return [found[column] for column in range(size)], step
    if any(
        not _ASIDE.fullmatch(header[p]) and not _STEP.fullmatch(header[p]) for p in found.values()
    ):
        missing = [column for column in range(size) if column not in found]
        raise InputError(
            f"The header has no column for {columns.listed(missing)}. "
            f"This problem needs {counted(size, 'column')}: {columns.listed()}."
        )
    first = body[0]
    for row in body:
        if len(row.cells) != len(first.cells):
            raise InputError(
                f"The rows differ in length: {first} has {len(first.cells)} "
                f"and {row} has {len(row.cells)}."
            )
    places = [
        place
        for place in range(len(first.cells))
        if place != step and not (header and _ASIDE.fullmatch(header[place]))
    ]
    while places and _numbers_rows(body, places[0], spare=len(places) > size):
        index = places.pop(0)
        if not header:
            step = index
    if len(places) != size:
        raise _wrong_shape(len(body), len(places), len(places) < len(first.cells), columns)
    return places, step


def _numbers_rows(body: list[Row], place: int, spare: bool) -> bool:
    """Whether a column counts the steps. Unless it is `spare`, it must do so beyond doubt."""
    counts = [_count(row.cell(place)) for row in body]
    if not spare:
        return (
            len(body) > 3 and counts[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(counts))
        )
    return min(counts) >= 0 and all(a < b for a, b in pairwise(counts))


def _count(cell: str) -> int:
    """The whole number in a cell, which savetxt writes as 1.000e+00, or else −1."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return -1
    return int(value) if value.is_integer() and 0 <= value < 1e9 else -1


def _steps(body: list[Row], place: int, named: bool) -> Integers | None:
    """A column with no heading that counts from 0 or 1 may be an index, and so says nothing."""
    counts = [_count(row.cell(place)) for row in body]
    for row, before, count in zip(body, [-1, *counts], counts, strict=False):
        if count <= before:
            raise InputError(
                f"Line {row.line}: the steps must be whole numbers that rise, and "
                f"{quoted(row.cell(place))} is not the next."
            )
    is_index = counts[0] <= 1 and counts[-1] - counts[0] == len(counts) - 1
    return None if is_index and not named else np.array(counts)


def _wrong_shape(rows: int, width: int, has_steps: bool, columns: Columns) -> InputError:
    size = len(columns.names)
    besides = ", besides the step" if has_steps else ""
    advice = "A header lets other columns be skipped." if width > size else ""
    if rows > 1 and rows in (size, size + 1) and width > size:
        advice = "If each of your columns is a step, transpose the table."
    elif rows == 1 and width > size:
        advice = "Put each step on a line of its own."
    return InputError(
        f"Your table has {counted(rows, 'row')} of {counted(width, 'number')}{besides}. Each row "
        f"must be one step, with {counted(size, 'number')}: {columns.listed()}. {advice}".strip()
    )
