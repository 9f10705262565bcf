"""Which of a table's columns hold the ends of its edges, and which their weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..numerals import is_number, parse_number
from .tables import Row, Table, is_count

_END = r"(?:node|vertex|name|city|id)"
_SOURCE = re.compile(rf"{_END}?(?:source|src|from|origin|start|tail){_END}*|{_END}[1a]")
_TARGET = re.compile(rf"{_END}?(?:target|dst|to|dest(?:ination)?|end|head){_END}*|{_END}[2b]")
WEIGHT_NAME = re.compile(r"(?:edge)?weights?|w|value|cost|length|distance")
_INDEX = re.compile(r"|(?:edge|row)?(?:id|index|no|nr|number)|edge|row|key|unnamed0")
# How NumPy and pandas write a whole number in an array of floats.
_WHOLE_FLOAT = re.compile(r"\d{1,15}\.0++|\d(?:\.\d++)?[eE]\+0\d")
TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    """The index of the header row, if any, and the columns of source, target and perhaps weight."""

    header: int | None
    columns: Sequence[int]


def _keywords(header: Row) -> list[str]:
    return [re.sub(r"\(.*|[\W_]", "", cell.lower()) for cell in header.cells]


def named_layout(table: Table) -> Layout | None:
    """The columns under a header such as `Source,Target,Weight`, if there is one."""
    for index, header in enumerate(table.rows[:TITLE_ROWS]):
        names = _keywords(header)
        source, target, weight = (
            [column for column, name in enumerate(names) if role.fullmatch(name)]
            for role in (_SOURCE, _TARGET, WEIGHT_NAME)
        )
        body = table.rows[index + 1 :]
        if sum(map(bool, (source, target, weight))) < 2 or any(map(is_number, header.cells)):
            continue
        if not (source and target):
            if len(header.filled) == 2 and all(is_number(row.cell(weight[0])) for row in body):
                raise InputError(f"The header, {header}, needs both a source and a target.")
            continue
        ends = [source[0], target[0]]
        words = {header.cells[column] for column in ends}
        if any(words & {*row.cells} and row.cells != header.cells for row in table.rows):
            return None  # These are nodes, which happen to be called "start" or "node1".
        weight.sort(key=lambda column: "weight" not in names[column])
        if not weight and len(numeric := _numeric_columns(header, body, ends)) == 1:
            weight = numeric
        return Layout(index, ends + weight[:1])
    return None


def worded_layout(table: Table) -> Layout | None:
    """Under a header in any language: two columns of ends, and the only other one of numbers."""
    header, *body = table.rows[table.top :]
    if not (indexed := has_row_numbers(table)) and (layout := _indexed_layout(table)):
        return layout
    if not indexed and _keywords(header)[2:] in (["id"], ["edgeid"], ["index"]):
        return Layout(table.top, [0, 1])
    ends = [1, 2] if indexed else [0, 1]
    if len(header.cells) <= (2 if indexed else 3):
        return None
    if len(numeric := _numeric_columns(header, body, ends)) > 1:
        return None
    if not indexed and WEIGHT_NAME.fullmatch(_keywords(header)[0]) and numeric:
        raise InputError(
            f"The first column of {header} seems to hold weights. Choose the columns, or name them "
            "source, target and weight."
        )
    names = {row.cell(column) for row in body for column in ends}
    worded = not any(map(is_number, header.cells)) and names.isdisjoint(header.filled)
    return Layout(table.top, ends + numeric) if indexed or (worded and numeric) else None


def _indexed_layout(table: Table) -> Layout | None:
    """Columns like `edge,u,v,w`. In `id,parent,length` the first is an end instead."""
    header, *body = table.rows[table.top :]
    if len(header.cells) not in (3, 4) or any(map(is_number, header.cells)):
        return None
    name, *ends = _keywords(header)[:3]
    if WEIGHT_NAME.fullmatch(ends[1]) or ends[0].startswith("col"):
        return None
    numbers, sources, targets, last = ({row.cell(k) for row in body} for k in range(4))
    is_pair = _are_a_pair(*ends)
    are_ends = (is_pair or sources & targets) and all(
        _is_whole(end) for end in sources | targets if is_number(end)
    )
    is_index = _INDEX.fullmatch(name) and all(map(_is_whole, numbers))
    is_apart = len(header.cells) == 4 and not any(
        is_number(end) or end in numbers for end in sources | targets
    )
    if not (are_ends and len(numbers) == len(body) and (is_index or is_apart)):
        return None
    if any(map(is_number, last)):
        return Layout(table.top, [1, 2, 3])
    if not is_index:
        return None
    if is_pair or name.startswith(("edge", "row")) or not all(map(_is_whole, sources)):
        return Layout(table.top, [1, 2])
    if ends[0].startswith("parent"):
        return None
    raise InputError(
        f"The first column of {header} could number the edges or be one of their ends. Choose the "
        "columns, or name them source, target and weight."
    )


def _are_a_pair(first: str, second: str) -> bool:
    """Names like `u` and `v`, or `town1` and `town2`."""
    return bool(first) and second == first[:-1] + chr(ord(first[-1]) + 1)


def _is_whole(cell: str) -> bool:
    return is_count(cell) or bool(whole_number(cell))


def header_index(table: Table) -> int:
    """The row that names the columns, if any does."""
    named = named_layout(table)
    return table.top if named is None or named.header is None else named.header


def chosen_layout(table: Table, columns: Sequence[int | str], header: bool | None) -> Layout:
    """The columns that the user chose, by their names in the header or their positions from 0."""
    top = table.rows[index := header_index(table)]
    width = max(len(row.cells) for row in table.rows)
    positions: dict[int | str, int] = {name: column for column, name in enumerate(top.cells)}
    positions |= {column: column for column in range(width)}
    chosen = [positions[column] for column in columns if column in positions]
    if len({*chosen}) != len(columns) or len(columns) not in (2, 3):
        raise InputError(
            "Choose two different columns for the ends, and perhaps a third for the weight. "
            f"The table starts with {top}."
        )
    if header is None:
        by_name = any(isinstance(column, str) for column in columns)
        header = (
            by_name or heads_numbers(table) or bool(named_layout(table) or worded_layout(table))
        )
    return Layout(index if header else None, chosen)


def heads_numbers(table: Table) -> bool:
    """Whether the top row is words alone, one of them above a column of numbers."""
    header, *body = table.rows[header_index(table) :]
    return not any(map(is_number, header.cells)) and any(
        body and word and all(is_number(row.cell(column)) for row in body)
        for column, word in enumerate(header.cells)
    )


def restore_corner(table: Table, text: str) -> None:
    """R's `write.table` numbers the rows, and leaves no cell for the numbers in the header."""
    header, *body = table.rows[table.top :]
    if any(map(is_number, header.cells)) or any(
        len(row.cells) != len(header.filled) + 1 for row in body
    ):
        return
    lines = text.split("\n")
    is_quoted = all(re.match(r'"\d+"', lines[row.line - 1]) for row in body)
    counts_up = all(row.cells[0] == str(number) for number, row in enumerate(body, 1))
    # Two other words above three columns may be a title, or a header that omits the weight.
    is_header = len(header.cells) > 2 or header.cells in (["V1", "V2"], ["X1", "X2"])
    is_distinct = len({row.cells[0] for row in body}) == len(body) > 1
    if is_distinct and (is_quoted or (counts_up and is_header)) and header.cells == header.filled:
        header.cells.insert(0, "")


def has_row_numbers(table: Table) -> bool:
    """Whether the first column is the index that pandas and R write, under an empty corner."""
    header, *body = table.rows[table.top :]
    if header.cells[1:] != header.filled:
        return False
    numbers = {row.cells[0] for row in body}
    return (
        len(numbers) == len(body) > 0
        and all(map(_is_whole, numbers))
        and numbers != {*header.filled}
    )


def _numeric_columns(header: Row, body: list[Row], ends: list[int]) -> list[int]:
    """The columns of numbers that are neither the ends nor the rows' numbers."""
    body = [row for row in body if row.cells != header.cells]
    return [
        column
        for column, name in enumerate(_keywords(header))
        if column not in ends
        and not (_INDEX.fullmatch(name) and all(is_count(row.cell(column)) for row in body))
        and (column > 0 or header.cells[0])
        and any(is_number(row.cell(column)) for row in body)
        and all(is_number(row.cell(column)) for row in body if row.cell(column))
    ]


def check_columns_are_named(table: Table) -> None:
    """Two words above three columns of numbers leave open which column is the odd one."""
    top, *body = table.rows[table.top :]
    worded = len(top.cells) == 3 and len(top.filled) == 2 and not any(map(is_number, top.cells))
    if worded and body and len(body[-1].filled) == 3 and all(map(is_number, body[-1].cells)):
        raise InputError(
            f"Column {top.cells.index('') + 1} has no name in {top}, so it could hold weights or "
            "number the rows. Choose the columns, or name them source, target and weight."
        )


def whole_number(cell: str) -> str | None:
    """The "3" of "3.0" or "3.000e+00"."""
    if _WHOLE_FLOAT.fullmatch(cell) and (value := parse_number(cell)) % 1 == 0:
        return f"{value:.0f}"
    return None
