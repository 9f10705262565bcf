"""Reinelt's TSPLIB 95 format: symmetric and asymmetric instances, and tours."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Integers
from ..errors import InputError, check_limit
from ..numerals import parse_number
from ..tours.distances import MAX_CITIES, MAX_DISTANCE, check_distances
from .cities import MISSING_ROAD, TourInstance, numbered, parse_city_table
from .text import FilePath, checked_text, read_text


def read_tsplib(path: FilePath, *, decimal: str | None = None) -> TourInstance:
    """Read a `.tsp` or `.atsp` file, or a table of cities. See `parse_tsplib`.

    Parameters
    ----------
    path : str or Path
        Text in UTF-8, UTF-16 or Windows-1252, or an .xlsx workbook.
    decimal : {".", ","}, optional
        The decimal mark, which settles 1.400 and 1,400.

    Returns
    -------
    TourInstance

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("cities.csv").write_text("x,y\\n0,0\\n3,4")
    >>> mx.read_tsplib("cities.csv").distances
    array([[0., 5.], [5., 0.]])
    """
    return parse_tsplib(read_text(path), decimal=decimal)


def read_tsplib_tour(path: FilePath) -> Integers:
    """Read the first tour of a `.tour` file.

    Parameters
    ----------
    path : str or Path
        Text in UTF-8, UTF-16 or Windows-1252, or an .xlsx workbook.

    Returns
    -------
    ndarray of int
        The file's city k is k − 1.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("best.tour").write_text("TOUR_SECTION\\n1 3 2 -1")
    >>> mx.read_tsplib_tour("best.tour")
    array([0, 2, 1])
    """
    return parse_tsplib_tour(read_text(path))


def parse_tsplib(text: str, *, decimal: str | None = None) -> TourInstance:
    """The cities in a text.

    Parameters
    ----------
    text : str
        In TSPLIB format; or a table of x and y, of latitude and longitude, or of distances. The
        manual has the details, in docs/api/tours.md.
    decimal : {".", ","}, optional
        The decimal mark, which settles 1.400 and 1,400.

    Returns
    -------
    TourInstance

    Examples
    --------
    >>> head = "DIMENSION: 2\\nEDGE_WEIGHT_TYPE: EUC_2D\\nNODE_COORD_SECTION\\n"
    >>> mx.parse_tsplib(head + "1 0 0\\n2 3 4").distances
    array([[0., 5.], [5., 0.]])
    """
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark is a point or a comma.")
    if not _TSPLIB.search(checked_text(text)):
        return parse_city_table(text, decimal)
    file = _File(text, decimal)
    kind = file.word("TYPE", "ATSP")
    if kind not in ("TSP", "ATSP"):
        raise InputError(f"This file has TYPE {kind}. An instance has TYPE TSP or ATSP.")
    for name in ("FIXED_EDGES_SECTION", "EDGE_DATA_SECTION"):
        if name in file.sections:
            raise InputError(f"A {name} restricts the tours, which is not supported. Remove it.")
    size, rule = file.dimension(), file.word("EDGE_WEIGHT_TYPE")
    positions = None
    if rule == "EXPLICIT":
        distances = _explicit(file, size)
    elif rule in _RULES:
        columns = 3 if rule.endswith("3D") or rule.startswith("XRAY") else 2
        points = file.points("NODE_COORD_SECTION", size, columns)
        distances = _RULES[rule](points)
        positions = _degrees(points)[:, ::-1] if rule == "GEO" else points[:, :2]
    else:
        raise InputError(f"EDGE_WEIGHT_TYPE {rule} is not one of EXPLICIT, {', '.join(_RULES)}.")
    if "DISPLAY_DATA_SECTION" in file.sections:
        positions = file.points("DISPLAY_DATA_SECTION", size, 2)
    elif positions is None and "NODE_COORD_SECTION" in file.sections:
        columns = 3 if file.word("NODE_COORD_TYPE", "TWOD_COORDS") == "THREED_COORDS" else 2
        positions = file.points("NODE_COORD_SECTION", size, columns)[:, :2]
    distances = check_distances(distances)
    if kind == "TSP" and (distances != distances.T).any():
        row, column = np.argwhere(distances != distances.T)[0] + 1
        raise InputError(
            f"TYPE is TSP, but the distances from city {row} to {column} and back differ. "
            "Correct them, or write TYPE: ATSP."
        )
    tour = file.tour() if "TOUR_SECTION" in file.sections else None
    return TourInstance(file.fields.get("NAME", ""), distances, positions, numbered(size), tour)


def parse_tsplib_tour(text: str) -> Integers:
    """The first tour in the text of a `.tour` file.

    Parameters
    ----------
    text : str

    Returns
    -------
    ndarray of int
        The file's city k is k − 1.

    Examples
    --------
    >>> mx.parse_tsplib_tour("TOUR_SECTION\\n1 3 2 -1")
    array([0, 2, 1])
    """
    return _File(text).tour()


def is_tour_alone(text: str) -> bool:
    """Whether `text` holds a tour, and no cities for it to visit."""
    sections = {name.upper() for name in _TSPLIB.findall(text)}
    return "TOUR_SECTION" in sections and not sections & {
        "NODE_COORD_SECTION",
        "EDGE_WEIGHT_SECTION",
    }


_TSPLIB = re.compile(r"^[ \t\ufeff]*+([A-Z_]+_SECTION|DIMENSION|EDGE_WEIGHT_TYPE)\b", re.I | re.M)
_KEYWORD = re.compile(r"([A-Za-z_]+)\s*(:?)\s*(.*)")
_FIELDS = {"NAME", "TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE"}
_UNUSED_FIELDS = {"COMMENT", "CAPACITY", "EDGE_DATA_FORMAT", "DISPLAY_DATA_TYPE"}


class _File:
    """A file split into `KEYWORD: value` fields and sections of numbered lines."""

    def __init__(self, text: str, decimal: str | None = None) -> None:
        self.decimal = decimal
        self.fields: dict[str, str] = {}
        self.sections: dict[str, list[tuple[int, str]]] = {}
        lines: list[tuple[int, str]] = []  # A title above the first section is dropped.
        for number, line in enumerate(checked_text(text).splitlines(), start=1):
            match = _KEYWORD.match(line.strip())
            key, value = (match[1].upper(), match[3]) if match else ("", "")
            if key == "EOF":
                break
            if key in self.sections or self.fields.get(key, value) != value:
                raise InputError(f"Line {number}: {key} is given a second time.")
            if key.endswith("_SECTION"):
                lines = self.sections[key] = [(number, value)]
            elif key in _FIELDS:
                self.fields[key] = value
            elif key not in _UNUSED_FIELDS:
                lines.append((number, line))

    def word(self, key: str, default: str = "") -> str:
        words = self.fields.get(key, "").upper().split() or [default]
        if not words[0]:
            raise InputError(f"The file has no {key} line, which a TSPLIB file of its kind needs.")
        return words[0][:40]

    def dimension(self) -> int:
        word = self.word("DIMENSION")
        if not word.isdecimal() or int(word) < 1:
            raise InputError(f"DIMENSION must be the number of cities, not {word}.")
        check_limit("Cities", int(word), MAX_CITIES, "Use a smaller instance, or a part of it.")
        return int(word)

    def numbers(self, section: str, count: int | None = None, why: str = "") -> Floats:
        if section not in self.sections:
            raise InputError(f"The file has no {section}.")
        numbers: list[float] = []
        values: dict[str, float] = {}  # A table of distances repeats its numbers.
        for number, line in self.sections[section]:
            words = line.split()
            for word in words:
                if word not in values:
                    missing, where = MISSING_ROAD.fullmatch(word), f"Line {number}"
                    values[word] = np.inf if missing else parse_number(word, where, self.decimal)
            numbers += map(values.__getitem__, words)
        if count is not None and len(numbers) != count:
            raise InputError(f"{section} has {len(numbers):,} numbers, but {why} needs {count:,}.")
        return np.array(numbers)

    def tour(self) -> Integers:
        numbers = np.append(self.numbers("TOUR_SECTION"), -1)
        tour = numbers[: (numbers == -1).argmax()]
        size = self.dimension() if "DIMENSION" in self.fields else max(len(tour), 1)
        return _indices(tour, size, "TOUR_SECTION")

    def points(self, section: str, size: int, columns: int) -> Floats:
        why = f"DIMENSION {size}, with a number and {columns} coordinates for each city,"
        rows = self.numbers(section, size * (columns + 1), why).reshape(size, -1)
        if not (np.abs(rows) <= MAX_DISTANCE).all():
            raise InputError(f"{section} has a number that is not within ±{MAX_DISTANCE:g}.")
        return rows[_indices(rows[:, 0], size, section).argsort(), 1:]


def _indices(numbers: Floats, size: int, section: str) -> Integers:
    """Cities' numbers as row indices. Some programs count from 0."""
    first = 0 if 0 in numbers else 1
    if not np.array_equal(np.sort(numbers), np.arange(size) + first):
        raise InputError(f"{section} must list each of the cities 1 to {size} once.")
    return numbers.astype(np.intp) - first


def _explicit(file: _File, size: int) -> Floats:
    layout = file.word("EDGE_WEIGHT_FORMAT")
    why = f"{layout} with DIMENSION {size}"
    if layout == "FULL_MATRIX":
        return file.numbers("EDGE_WEIGHT_SECTION", size * size, why).reshape(size, size)
    if not (match := re.fullmatch("(UPPER|LOWER)(_DIAG)?_(ROW|COL)", layout)):
        raise InputError(
            f"EDGE_WEIGHT_FORMAT {layout} is neither FULL_MATRIX nor a triangle such as UPPER_ROW."
        )
    # One triangle read by columns is the other read by rows.
    upper, skip = (match[1] == "UPPER") == (match[3] == "ROW"), 0 if match[2] else 1
    rows, columns = np.triu_indices(size, skip) if upper else np.tril_indices(size, -skip)
    table = np.zeros((size, size))
    table[rows, columns] = table[columns, rows] = file.numbers(
        "EDGE_WEIGHT_SECTION", len(rows), why
    )
    return table


def _nearest(values: Floats) -> Floats:
    """The format rounds halves up, where NumPy would round them to even."""
    return np.floor(values + 0.5)


def _rounded(metric: str) -> Callable[[Floats], Floats]:
    return lambda points: _nearest(cdist(points, points, metric))


def _degrees(points: Floats) -> Floats:
    """GEO coordinates are written as degrees.minutes."""
    whole = np.trunc(points)
    return whole + 5 * (points - whole) / 3


def _geographical(points: Floats) -> Floats:
    """Kilometres on a sphere. Published lengths depend on this short π and this radius."""
    latitude, longitude = (3.141592 * _degrees(points) / 180).T
    meridians = np.cos(longitude[:, None] - longitude)
    apart, together = np.cos(latitude[:, None] - latitude), np.cos(latitude[:, None] + latitude)
    cosine = ((1 + meridians) * apart - (1 - meridians) * together) / 2
    return np.floor(6378.388 * np.arccos(cosine.clip(-1, 1)) + 1)


def _crystallographic(*speeds: float) -> Callable[[Floats], Floats]:
    """The time that the slowest of three motors needs. The first turns through a full circle."""

    def rule(points: Floats) -> Floats:
        turns = np.abs(points[:, None] - points)
        turns[..., 0] = np.minimum(turns[..., 0], np.abs(turns[..., 0] - 360))
        return _nearest(100 * (turns / speeds).max(axis=2))

    return rule


_RULES: dict[str, Callable[[Floats], Floats]] = {
    **dict.fromkeys(["EUC_2D", "EUC_3D"], _rounded("euclidean")),
    **dict.fromkeys(["MAN_2D", "MAN_3D"], _rounded("cityblock")),
    **dict.fromkeys(["MAX_2D", "MAX_3D"], _rounded("chebyshev")),
    "CEIL_2D": lambda points: np.ceil(cdist(points, points)),
    "ATT": lambda points: np.ceil(np.sqrt(cdist(points, points, "sqeuclidean") / 10)),
    "GEO": _geographical,
    "XRAY1": _crystallographic(1, 1, 1),
    "XRAY2": _crystallographic(1.25, 1.5, 1.15),
}
