"""A picture as rows of text, a character a pixel, and its reading as two to four labels.

A character is one of 13 shades, from "0" (light) to "c" (dark). Each label stands for the shades
nearest its own, so one picture serves any number of labels, and changing that loses nothing.
"""

from collections.abc import Sequence

import numpy as np

from maxent_core.arrays import Integers
from maxent_core.errors import InputError, check_limit

SHADES = "0123456789abc"
DARKEST = len(SHADES) - 1
MAX_SIDE = {2: 64, 3: 40, 4: 32}  # by the number of labels

# The same in both themes, as a picture should be.
_CREAM, _YELLOW, _BLUE, _BLACK = "#fbf7ec", "#f2bd45", "#3f8fd2", "#1b2233"
COLOURS = {2: (_CREAM, _BLACK), 3: (_CREAM, _BLUE, _BLACK), 4: (_CREAM, _YELLOW, _BLUE, _BLACK)}
COLOUR_NAMES = {_CREAM: "White", _YELLOW: "Yellow", _BLUE: "Blue", _BLACK: "Black"}

Rows = tuple[str, ...]


def check_rows(rows: Sequence[str]) -> None:
    if not rows or not rows[0] or len(set(map(len, rows))) > 1:
        raise InputError("A picture needs one or more rows of pixels, all of the same length.")
    check_limit("Pixels along a side", max(len(rows), len(rows[0])), MAX_SIDE[2], "Shrink it.")
    if not set("".join(rows)) <= set(SHADES):
        raise InputError(f"Each pixel of a picture is one of the characters {SHADES}.")


def blank(side: int) -> Rows:
    return (SHADES[0] * side,) * side


def rows_of(shades: Integers) -> Rows:
    return tuple("".join(SHADES[shade] for shade in row) for row in shades.tolist())


def label_of_shade(labels: int) -> Integers:
    """The nearest label to each shade, or the darker of two."""
    return (np.arange(DARKEST + 1) * (labels - 1) + DARKEST // 2) // DARKEST


def fitted(height: int, width: int, labels: int) -> tuple[int, int]:
    """The size of a picture once it is within the limit for this many labels."""
    scale = min(1, MAX_SIDE[labels] / max(height, width))
    return max(1, round(height * scale)), max(1, round(width * scale))


def labelled(rows: Rows, labels: int) -> Integers:
    """Each pixel's label. Too large a picture is sampled at the centres of larger pixels."""
    shades = np.array([[SHADES.index(pixel) for pixel in row] for row in rows])
    sides = zip(shades.shape, fitted(len(rows), len(rows[0]), labels), strict=True)
    centres = [(2 * np.arange(new) + 1) * old // (2 * new) for old, new in sides]
    return label_of_shade(labels)[shades[np.ix_(*centres)]]


def brushes(labels: int) -> list[dict[str, str]]:
    """For the painter: each label's colour, the shade that it paints, and all that it shows."""
    owners = label_of_shade(labels)
    return [
        {
            "name": COLOUR_NAMES[colour],
            "colour": colour,
            "shade": SHADES[label * DARKEST // (labels - 1)],
            "shades": "".join(SHADES[shade] for shade in np.flatnonzero(owners == label)),
        }
        for label, colour in enumerate(COLOURS[labels])
    ]
