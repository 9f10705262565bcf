"""Answers to the challenges, by the challenge's position: accepted, rejected and undecided."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import brentq

from pages.common.models.matrix import drawing_of
from pages.common.runtime.assets import asset
from pages.common.scene.drawing import Drawing
from pages.common.scene.edge_list import parse_edge_list
from pages.lessons.reading import parse_lesson

FIXTURES = Path(__file__).parent / "fixtures"


def records(name):
    return [json.loads(line) for line in (FIXTURES / name).read_text("utf-8").splitlines()]


def built_in(name):
    return parse_lesson(asset(f"lessons/{name}.md"))


def model(text):
    return {"drawing": parse_edge_list(text.replace(";", "\n"), Drawing(), "weights")}


def targets(text):
    return {"drawing": parse_edge_list(text.replace(";", "\n"), Drawing(), "targets")}


def matrix(rows):
    return {"drawing": drawing_of(np.array(rows, dtype=float))}


def with_permanent(value):
    """Between the uniform matrix and the identity, the permanent is 2/9 + t²/3 + 4t³/9."""
    t = brentq(lambda t: 2 / 9 + t**2 / 3 + 4 * t**3 / 9 - value, 0, 1, xtol=1e-16)
    return matrix((1 - t) / 3 + t * np.eye(3))


# Its best state is plain, but no junction tree of it is narrow.
WIDE = model(";".join(f"n{i} n{j}: 1" for i in range(26) for j in range(i)))
TRIANGLE = model("a: 2; b: 2; c: 2; a b: -2; b c: -2; a c: -2")
ACCEPTED = [
    (0, TRIANGLE),
    (0, model("a: 1; b: 1; c: 1; d: 1; e: 1; a b: -1; b c: -1; c d: -1; d e: -1; a e: -1")),
    (1, {"schedules": "beta = 2^k"}),
    (1, {"schedules": "beta = k^2"}),
    (1, {"schedules": "beta = k^1.01"}),
    (1, {"schedules": "beta = k*log(k+1)^1.5"}),
    (1, {"schedules": "beta = 1; alpha = 0.5 + 1/k"}),
    (2, model("a: 0; b: 0; a b: -1")),
    (2, model("a: 0; b: 0; c: 0; a b: -3; b c: -1")),
    (3, targets("a b: 0.8; b c: 0.8; a c: 0.8; a d: 0.3; c d: 0.3")),
    (3, targets("a b: 0.75; b c: 0.75; a c: 0.75; c d: 0.75")),
    (2, model("a: 0; b: 0; a b: -1.23456789")),
    (3, targets("a b: 0.7; a c: 0.61; b c: 0.7; a d: 0.5; c d: 0.49")),
    (3, targets("a b: 0.7; a c: 0.6000001; b c: 0.7; a d: 0.5; c d: 0.4999999")),
    (4, matrix(np.full((3, 3), 1 / 3))),
    (4, matrix([[0.4, 0.3, 0.3], [0.3, 0.4, 0.3], [0.3, 0.3, 0.4]])),
    (4, with_permanent(0.23 - 1e-9)),
]
REJECTED = [
    (0, model("a b: -2; b c: -2"), "no cycle"),
    (0, model("a: 1; b: 1; c: 1; a b: 2; b c: 2; a c: 2"), "both score 9"),
    (0, {"drawing": Drawing()}, "no cycle"),
    (1, {"schedules": "beta = 1"}, "still cooling"),
    (1, {"schedules": "beta = k"}, "still cooling"),
    (1, {"schedules": "alpha = 1/k^0.1"}, "still cooling"),
    (1, {"schedules": "beta = k*log(k+1)*log(log(k+3))"}, "still cooling"),
    (1, {"schedules": "beta = k^3/(k^2+1)"}, "still cooling"),
    (1, {"schedules": "nonsense"}, "Begin each schedule"),
    (2, TRIANGLE, "a gap of 1"),
    (2, model("a: 1; b: 1; a b: -2"), "same point"),
    (2, model("a: 0.00001; b: -0.00001; a b: -1"), "same point"),
    (3, targets("a b: 0.7; a c: 0.6; b c: 0.7; a d: 0.5; c d: 0.5"), "some distribution"),
    (3, targets("a b: 0.6666666667; a c: 0.6666666667; b c: 0.6666666667"), "some distribution"),
    (2, model("a: 1e-7; b: 1e-7; c: 1e-7; a b: -1e-7; b c: -1e-7; a c: -1e-7"), "a gap of"),
    (2, {"drawing": Drawing()}, "empty"),
    (3, targets("a b: 0.8; b c: 0.7; a c: 0.5"), "some distribution"),
    (3, targets("a b: 0.9; b c: 0.9; a c: 0.9"), "sum to 2.7"),
    (3, targets("a b: 1.5; b c: 0.25; a c: 0.25"), "between 0 and 1"),
    (3, targets("a b: 1; b c: 1; a c"), "every edge"),
    (3, targets("a b: 1; b c: 1; a c: 1; d"), "connect"),
    (4, matrix(np.eye(3)), "permanent is 1"),
    (4, matrix(np.full((3, 3), 0.3)), "off by 0.1"),
    (4, matrix(np.full((4, 4), 0.25)), "3×3"),
    (4, with_permanent(0.23), "permanent is 0.23"),
    (4, with_permanent(0.23 - 1e-14), "permanent is 0.23"),  # as rounding may leave it
]
UNDECIDED = [
    (1, {"schedules": "beta = (k+1)^2 - k^2"}, "neither proved right nor wrong"),
    (1, {"schedules": "beta = 1; beta = 2, 4, 8, 16, 32, 64"}, "neither proved right nor wrong"),
    (2, model("a: 2; b: 0.000002; a b: 0"), "cannot tell"),
    (2, model("a: 0; b: 0; c: -2; a b: 0.000001; a c: -1; b c: 1"), "cannot tell"),
    (2, model("a: 0; b: 0; c: 0.0000001; a b: -1"), "cannot tell"),
    (2, WIDE, "could not follow both paths"),
]
