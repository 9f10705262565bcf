"""A sheet of an Excel workbook as tab-separated text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable

from ..errors import AmbiguousError, InputError, check_limit, quoted

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 5_000_000


def sheet_text(data: bytes, sheet: str | None) -> str:
    """The sheet of that name, or the only one that has anything in it."""
    try:
        sheets = _filled_sheets(data)
    except InputError:
        raise
    except Exception as error:  # A damaged archive surfaces as any type of error.
        raise InputError(
            "This is neither text nor a readable .xlsx workbook. Save it as .xlsx or CSV."
        ) from error
    if sheet is None and len(sheets) < 2:
        return "".join(sheets.values())
    if sheet not in sheets:
        names = ", ".join(map(quoted, sheets))
        raise AmbiguousError(f"Choose one of the workbook's sheets: {names}.", "sheet", [*sheets])
    return sheets[sheet]


def _filled_sheets(data: bytes) -> dict[str, str]:
    import openpyxl  # Slow to import, and seldom needed.

    unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    check_limit("Bytes in the unpacked workbook", unpacked, MAX_UNPACKED_BYTES, "Use a part of it.")
    sheets = {}
    with warnings.catch_warnings(action="ignore"):  # They are about styles.
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            sheet.reset_dimensions()  # Some programs misstate them.
            sheets[sheet.title] = _tab_separated(sheet.iter_rows(values_only=True))
    return {name: text for name, text in sheets.items() if text.strip()}


def _tab_separated(rows: Iterable[tuple[object, ...]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    lines: list[tuple[object, ...]] = []
    width = 0
    for row in rows:
        width = max(width, len(row))
        cells = width * (len(lines) + 1)
        check_limit("Cells in a sheet (at least)", cells, MAX_CELLS, "Use a part of it.")
        lines.append(row if any(cell is not None for cell in row) else ())
    writer.writerows((*row, *[None] * (width - len(row))) if row else () for row in lines)
    return text.getvalue()
