"""Cities in a table: a row of coordinates for each, or a square of the distances between them."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Integers
from ..errors import InputError, check_limit, quoted
from ..numerals import is_number
from ..results import prints
from ..tours.distances import MAX_CITIES, MAX_DISTANCE, check_distances
from .tables import Row, Table, parse_table, plain_text

EARTH_RADIUS_KM = 6371.0088
MISSING_ROAD = re.compile(r"\+?(inf|infinity|∞)", re.IGNORECASE)

_ZERO = re.compile(r"0([.,]0*)?(e\+00)?")
_UNIT = re.compile(r"[(\[]?(k?m|mi|miles|deg|degrees|°)[)\]]?", re.IGNORECASE)
_AXES = ("x", "y", "z", "latitude", "longitude")
_HEADINGS = {
    **{axis: axis for axis in _AXES},
    "lat": "latitude",
    **dict.fromkeys(["lon", "lng", "long"], "longitude"),
    **dict.fromkeys(["name", "city", "town", "place", "label"], "name"),
}
_LAYOUTS = (
    "Head the columns name, x, y or name, latitude, longitude, or give a square table of "
    "distances with the same names above and beside it, or a TSPLIB file."
)


@prints("name names distances positions tour notes")
@dataclass(frozen=True)
class TourInstance:
    """The cities of a file. Row i is the file's city i + 1.

    Attributes
    ----------
    name : str
    distances : ndarray, shape (n, n)
        From row to column, with inf for a missing road.
    positions : ndarray, shape (n, 2), or None
        For drawing, if the file has them.
    names : tuple of str
    tour : ndarray or None
        The rows of a TOUR_SECTION, if the file has one.
    notes : tuple of str
        What was assumed or left out.

    Examples
    --------
    >>> mx.parse_tsplib("name,x,y\\nA,0,0\\nB,3,4").names
    ('A', 'B')
    """

    name: str
    distances: Floats
    positions: Floats | None
    names: tuple[str, ...] = ()
    tour: Integers | None = None
    notes: tuple[str, ...] = ()


def numbered(size: int) -> tuple[str, ...]:
    """The names of cities that have none."""
    return tuple(str(city) for city in range(1, size + 1))


def parse_city_table(text: str, decimal: str | None) -> TourInstance:
    """The cities in CSV or text. Lines above the table are taken for its title."""
    table = parse_table(plain_text(text), "Cities", MAX_CITIES, decimal)
    if square := _distances(table):
        return square
    rows = table.rows
    start = next((k for k, row in enumerate(rows) if sum(map(is_number, row.cells)) > 1), None)
    if start is None:
        raise InputError(f"There are no cities to read in {rows[-1]}. {_LAYOUTS}")
    for index in reversed(range(start)):
        roles = [_role(cell) for cell in rows[index].cells]
        if {*roles} >= {"x", "y"} or {*roles} >= {"latitude", "longitude"}:
            below = rows[index + 1]
            units = all(
                _UNIT.fullmatch(below.cell(k)) for k, role in enumerate(roles) if role in _AXES
            )
            return _coordinates(table, rows[index].cells, rows[index + (2 if units else 1) :])
    return _coordinates(table, *_implied_header(rows, start))


def _role(heading: str) -> str:
    """What a column headed "X", "x (km)" or "City name" holds."""
    words = re.findall(r"[^\W_]+", heading.lower())
    return _HEADINGS.get(words[0], "") if words else ""


def _implied_header(rows: list[Row], start: int) -> tuple[list[str], list[Row]]:
    """Without headings, a row is x y, or a name or the row's number and then x y."""
    width = len(rows[-1].filled)
    if width not in (2, 3):
        raise InputError(f"The cells in {rows[-1]} fit no table of cities. {_LAYOUTS}")
    if start and len(rows[start - 1].filled) >= 2 and len(rows[start - 1].cells) == width:
        raise InputError(f"The headings in {rows[start - 1]} name no coordinates. {_LAYOUTS}")
    body = rows[start:]
    firsts = [row.cells[0] for row in body]
    counting = firsts in ([str(k + first) for k in range(len(body))] for first in (0, 1))
    if width == 3 and all(map(is_number, firsts)) and not counting:
        raise InputError(
            f"The numbers in {body[0]} could be name, x, y or x, y, z. Say which in a first line."
        )
    return ["name", "x", "y"][-width:], body


def _coordinates(table: Table, header: list[str], body: list[Row]) -> TourInstance:
    check_limit("Cities", len(body), MAX_CITIES, "Use a part of the file.")
    roles = [_role(heading) for heading in header]
    on_earth = "latitude" in roles and "longitude" in roles
    axes = ["longitude", "latitude"] if on_earth else [axis for axis in "xyz" if axis in roles]
    for axis in axes:
        if roles.count(axis) > 1:
            raise InputError(f"More than one column is headed {axis}. Keep one.")
    used = [roles.index(axis) for axis in axes]
    for row in body:
        if any(row.cells[len(header) :]) or not all(row.cell(column) for column in used):
            raise InputError(f"The cells in {row} do not fit the columns {', '.join(header)}.")
    values = table.numbers((row.line, [row.cells[column] for column in used]) for row in body)
    points = np.array([[values[row.cells[column]] for column in used] for row in body])
    limits = np.array([360, 90]) if on_earth else MAX_DISTANCE
    if (beyond := abs(points) > limits).any():
        city, axis_index = np.argwhere(beyond)[0]
        raise InputError(f"The {axes[axis_index]} in {body[city]} is out of range.")

    names = numbered(len(body))
    if (column := _name_column(roles, used, body)) is not None:
        names = _distinct([row.cell(column) or names[k] for k, row in enumerate(body)])
        used.append(column)
    if names[-1].lower() in ("total", "sum"):
        raise InputError(f"The last row, {body[-1]}, is a total and not a city. Remove it.")
    unused = [quoted(cell) for k, cell in enumerate(header) if cell and k not in used]
    notes = [f"Columns not used: {', '.join(unused)}."] if unused else []
    if not on_earth:
        distances = check_distances(cdist(points, points))
        return TourInstance("", distances, points[:, :2], names, notes=tuple(notes))
    notes.append("Distances are kilometres along great circles.")
    positions = points * [math.cos(math.radians(points[:, 1].mean())), 1]
    return TourInstance("", _great_circles(points), positions, names, notes=tuple(notes))


def _name_column(roles: list[str], axes: list[int], body: list[Row]) -> int | None:
    """The column headed as names, or else the first of words, or else one before the axes."""
    if "name" in roles:
        return roles.index("name")
    for column in range(len(roles)):
        cells = [row.cell(column) for row in body]
        if column not in axes and len(set(cells)) == len(body) and not all(map(is_number, cells)):
            return column
    labels = {row.cell(0) for row in body}
    return 0 if 0 not in axes and len(labels) == len(body) else None


def _distinct(names: list[str]) -> tuple[str, ...]:
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} cities are called {quoted(name)}. Give each its own name.")
    return tuple(names)


def _great_circles(degrees: Floats) -> Floats:
    longitude, latitude = np.radians(degrees).T
    ring = np.cos(latitude)
    points = np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(cdist(points, points) / 2, 1))


def _distances(table: Table) -> TourInstance | None:
    """A bare square with a diagonal of zeros, or one with the same names above and beside it."""
    rows, width = table.rows, max(len(row.cells) for row in table.rows[-2:])
    if not 2 < width <= len(rows):
        return None
    body, names = rows[-width:], [row.cells[0] for row in rows[1 - width :]]
    headed = any(len(row.filled) == width for row in rows[:-width])
    if not headed and all(_ZERO.fullmatch(row.cell(k)) for k, row in enumerate(body)):
        names = list(numbered(width))
    elif list(map(str.lower, body[0].filled[1 - width :])) == list(map(str.lower, names)):
        body = body[1:]
    else:
        return None
    cells = [[row.cell(column) for column in range(width - len(body), width)] for row in body]
    for k, row in enumerate(cells):
        row[k] = "0"
    values = table.numbers(
        (row.line, [cell for cell in line if cell and not MISSING_ROAD.fullmatch(cell)])
        for row, line in zip(body, cells, strict=True)
    )
    distances = np.array([[values.get(cell, np.inf) for cell in line] for line in cells])
    empty, notes = np.array(cells) == "", []
    if any(empty[side].all() for side in (np.tri(len(cells), k=-1) > 0, np.tri(len(cells)) == 0)):
        distances = np.minimum(distances, distances.T)
        empty &= empty.T
        notes.append("Only one triangle is filled, so each distance holds both ways.")
    if empty.any():
        notes.append("Empty cells are missing roads.")
    return TourInstance("", check_distances(distances), None, _distinct(names), notes=tuple(notes))
