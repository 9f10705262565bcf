"""Delimited tables, as people type them and as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError, check_limit, quoted
from ..numerals import ambiguous_number, doubtful_mark, is_number, parse_number
from ..progress import report
from .text import checked_text

# Not allowed in XML either, so whatever is read can be written as GraphML.
NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# Comments and empty lines, but not a spreadsheet's error such as #DIV/0!.
_SKIPPED = re.compile(r"\s*+(?:#(?![A-Z/0]++!|N/A|NAME\?)|%|//|```|sep=|$)")
_FILLED = re.compile(r"^[^\w\n#%/]*+\w", re.MULTILINE)
_HEADINGS = 1000
_OTHER_FORMATS = re.compile(
    r"(?P<MatrixMarket>%%MatrixMarket)|(?P<JSON>\[?\s*+\{\s*+\")"
    r"|(?:(?:#|//).*+\s*+|/\*(?s:.*?)\*/\s*+)*+(?P<DOT>(?:strict )?(?:di)?graph\b[^\n{]*+\s*+\{)",
    re.IGNORECASE,
)
_DECLARED_SEPARATOR = re.compile(r"sep=([\t;|,])$", re.MULTILINE)
# A comment mark with no space after it may be the start of a name, such as #tag.
_MAYBE_NAME = re.compile(r"\s*+[#%]\w")


@dataclass(slots=True)
class Row:
    """The cells on one `line` of the file."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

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


def is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 30


@dataclass(frozen=True)
class Table:
    """The rows of a table, without comments, empty rows and empty margins.

    `hidden` are the comments that have the shape of a row. `decimal` is the mark, if it is known.
    """

    rows: list[Row]
    separator: str
    decimal: str | None = None
    hidden: Sequence[Row] = ()

    @cached_property
    def top(self) -> int:
        """The index of the first row below any title."""
        widths = [len(row.cells) - row.cells.count("") for row in self.rows]
        least = max(min(2, max(widths)), min(widths[len(widths) // 2 :]) - 1)
        return next(index for index, width in enumerate(widths) if width >= least)

    def numbers(self, cells_by_line: Iterable[tuple[int, list[str]]]) -> dict[str, float]:
        """The value of each distinct cell. Refuses marks that might group thousands."""
        lines: dict[str, int] = {}
        for line, cells in cells_by_line:
            for cell in cells:
                lines.setdefault(cell, line)
        decimal = self.decimal or self._decimal_mark(lines)
        return {cell: parse_number(cell, f"Line {line}", decimal) for cell, line in lines.items()}

    def _decimal_mark(self, lines: dict[str, int]) -> str:
        """What the mark of a number such as 1.400 is, going by the other numbers."""
        doubtful = {cell: mark for cell in lines if (mark := doubtful_mark(cell))}
        others = "".join(cell for cell in lines if cell not in doubtful)
        certain = {mark for mark in ".," if mark in others}
        # Spreadsheets separate by semicolons where the decimal mark is a comma.
        marks = certain or {"," if self.separator == ";" else "."}
        for cell, mark in doubtful.items():
            if marks != {mark}:
                raise ambiguous_number(cell, f"Line {lines[cell]}")
        return min(marks)


def parse_table(
    text: str, rows_are: str, limit: int, decimal: str | None = None, comments: bool = True
) -> Table:
    """Split `text` at tabs, semicolons, bars, commas or spaces, whichever it uses.

    Without `comments`, a line that starts like `#tag` is a row.
    """
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark is “.” or “,”.")
    if (filled := len(_FILLED.findall(text))) > limit + _HEADINGS:  # Splitting would take long.
        check_limit(rows_are, filled, limit, "Use a part of the file.")
    lines, skipped = text.split("\n"), {}
    for index, line in enumerate(lines):
        if _SKIPPED.match(line) and (comments or not _MAYBE_NAME.match(line)):
            skipped[index + 1], lines[index] = line, ""
    declared = _DECLARED_SEPARATOR.match(text)
    separator = declared[1] if declared else _separator([line for line in lines if line])
    if separator == " ":
        lines = [" ".join(line.split()).partition(" # ")[0] for line in lines]
    rows = [row for row in _split(lines, separator) if any(row.cells)]
    if not rows:
        raise InputError("There is nothing to read: the text is empty or holds only comments.")
    widths = {len(row.cells) for row in rows} - {1}
    marked = (
        Row(number, line.split(separator.strip(" ") or None))
        for number, line in skipped.items()
        if _MAYBE_NAME.match(line)
    )
    hidden = [row for row in marked if len(row.cells) in widths]
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    left, right = min(used), max(used) + 1
    for row in rows:
        del row.cells[right:], row.cells[:left]
    return Table(rows, separator, decimal, hidden)


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n"):
                raise InputError(f"Line {start}: a quotation mark is never closed.")
            if start % 10_000 == 0:
                report("Reading the file", start / len(lines))
            yield Row(start, [*map(str.strip, cells)])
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
        regular = len({line.count("\t") for line in marked}) == 1
        cells = [
            cell.split()
            for line in marked
            for cell in line.split("\t")
            if not (regular and is_number(cell))  # such as 1 200
        ]
        if any("\t" not in line and " " in line.strip() for line in below) or any(
            len(words) > 1 and all(map(is_number, words)) for words in cells
        ):
            return " "
    return best
