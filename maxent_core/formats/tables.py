"""Delimited tables, as people type them and as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import InputError, check_limit
from ..progress import report
from .text import checked_text

# Not allowed in XML either, so whatever is read can be written as GraphML.
NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_DECIMAL = r"(?:\d++(?:[.,]\d++|\.)?|\.\d++)"
_NUMBER = re.compile(rf"[-+−]?{_DECIMAL}(?:[eE][-+−]?\d++)?(?:/{_DECIMAL})?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
# Comments and empty lines, but not a spreadsheet's error such as #DIV/0!.
_SKIPPED = re.compile(r"\s*+(?:#(?![A-Z/0]++!|N/A|NAME\?)|%|//|```|sep=|$)")
_FILLED = re.compile(r"^[^\w\n#%/]*+\w", re.MULTILINE)
_HEADINGS = 1000
_OTHER_FORMATS = re.compile(
    r"(?P<MatrixMarket>%%MatrixMarket)|(?P<Pajek>\*(?:vertices|network))|(?P<JSON>\[?\s*+\{\s*+\")"
    r"|(?P<DOT>(?:strict )?(?:di)?graph\b[^\n{]*+\s*+\{)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Row:
    """The cells on one `line` of the file."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def __str__(self) -> str:
        return f"line {self.line} ({quoted(' '.join(self.filled))})"


def plain_text(text: str) -> str:
    """`text` with Unix line ends, unless it is too long, binary or in a format not read here."""
    text = checked_text(text)
    if NOT_TEXT.search(text):
        raise InputError("This is not plain text. Save it as CSV or text, in UTF-8.")
    if other := _OTHER_FORMATS.match(text.lstrip()):
        raise InputError(f"The {other.lastgroup} format is not read here. Export it as CSV.")
    return text


def quoted(text: str) -> str:
    """Part of a file, short enough for a message."""
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 30


def number(cell: str, where: str) -> float:
    """The value of `1.5`, `1,5`, `15e-1` or `3/2`."""
    if not is_number(cell):
        raise InputError(f"{where}: {quoted(cell)} is not a number such as 2, 0.5, 1e-3 or 1/3.")
    top, _, bottom = cell.replace(",", ".").replace("−", "-").partition("/")
    divisor = float(bottom or 1)
    value = float(top) / divisor if divisor else math.inf
    if not math.isfinite(value) or (value == 0 and float(top.lower().partition("e")[0]) != 0):
        raise InputError(f"{where}: {quoted(cell)} is outside the range from 1e-323 to 1e308.")
    return value


@dataclass(frozen=True)
class Table:
    """The rows of a table, without comments, empty rows and empty margins."""

    rows: list[Row]
    separator: str

    def numbers(self, cells_by_line: Iterable[tuple[int, list[str]]]) -> dict[str, float]:
        """The value of each distinct cell. Refuses marks that might group thousands."""
        lines: dict[str, int] = {}
        for line, cells in cells_by_line:
            lines.update((cell, line) for cell in cells if cell not in lines)
        values = {cell: number(cell, f"Line {line}") for cell, line in lines.items()}
        commas = [cell for cell in values if "," in cell]
        points = [cell for cell in values if "." in cell]
        doubtful = [cell for cell in commas if _THOUSANDS.fullmatch(cell)]
        if commas and points:
            doubtful += [cell for cell in points if _THOUSANDS.fullmatch(cell.replace(".", ","))]
        elif self.separator == ";" or doubtful != commas:
            return values
        if doubtful:
            raise InputError(
                f"Line {lines[doubtful[0]]}: {quoted(doubtful[0])} could be a decimal or a number "
                "of thousands. Write decimals with a point and thousands with no separator."
            )
        return values


def parse_table(text: str, rows_are: str, limit: int) -> Table:
    """Split `text` at tabs, semicolons, bars, commas or spaces, whichever it uses."""
    if (filled := len(_FILLED.findall(text))) > limit + _HEADINGS:  # Splitting would take long.
        check_limit(rows_are, filled, limit, "Use a part of the file.")
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if _SKIPPED.match(line):
            lines[index] = ""
    separator = _separator([line for line in lines if line])
    if separator == " ":
        lines = [" ".join(line.split()).partition(" # ")[0] for line in lines]
    rows = [row for row in _split(lines, separator) if any(row.cells)]
    if not rows:
        raise InputError("There is nothing to read: the text is empty or holds only comments.")
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    left, right = min(used), max(used) + 1
    for row in rows:
        del row.cells[right:], row.cells[:left]
    return Table(rows, separator)


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n"):
                raise InputError(f"Line {start}: a quotation mark is never closed.")
            if start % 10_000 == 0:
                report("Reading the file", start / len(lines))
            yield Row(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {start} cannot be split into cells: {error}.") from error


def _separator(lines: list[str]) -> str:
    """The mark found on most of the last lines, since a title can hold anything."""
    sample = [re.sub(r'"[^"]*+"', "_", line[:2000]).partition(" # ")[0] for line in lines[-50:]]
    best = max("\t;|,", key=lambda mark: sum(mark in line for line in sample))
    marked = [line for line in sample if best in line]
    if not marked or (best not in sample[-1] and 2 * len(marked) < len(sample)):
        return " "
    if best == ",":  # In "a b 0,5" the comma is a decimal mark.
        words = [line.split() for line in marked]
        if all(len(row) > 1 and all(is_number(w) for w in row if "," in w) for row in words):
            return " "
    if best == "\t":  # Typed by hand, tabs and spaces get mixed.
        below = sample[sample.index(marked[0]) :]
        cells = [cell.split() for line in marked for cell in line.split("\t")]
        if any("\t" not in line and " " in line.strip() for line in below) or any(
            len(words) > 1 and all(map(is_number, words)) for words in cells
        ):
            return " "
    return best
