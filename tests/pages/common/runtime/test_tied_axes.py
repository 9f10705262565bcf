"""On a symmetric graph, the last bits of a path chose version 1's axes, and so placed its start.

That release itself chose differently on different processors. So only the start's values, in any
order, are the same everywhere. Their order is checked where the arithmetic is that which saved
them, and there this guards every bit of `old_picture.py` and of the solver beneath it.
"""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest
import scipy
from scipy.linalg import lapack

from pages.common.runtime.formats import decode_scene
from pages.common.runtime.jobs import show_of

SAVED = Path(__file__).parent / "scenes" / "v1" / "ties.jsonl"
SAVED_WITH = ("2.4.6", "1.17.1", 3890482265)


def arithmetic():
    """The libraries' versions, and a checksum of how they round on this processor."""
    table = np.random.default_rng(0).random((24, 24))
    square = table.dot(table.T) + np.eye(24)
    results = np.exp(table), np.log(table), table.dot(table[0]), np.linalg.svd(table[:, :2])[1]
    results += np.linalg.inv(square), lapack.dpotrf(square)[0]
    return np.__version__, scipy.__version__, zlib.crc32(np.concatenate(results, axis=None))


@pytest.fixture(scope="module")
def starts():
    """As they are shown now, and as version 1 showed them."""
    rows = [json.loads(line) for line in SAVED.read_text(encoding="utf-8").splitlines()]
    return [
        (show_of(decode_scene(json.dumps(r["scene"]))).facts["start"], r["start"]) for r in rows
    ]


def test_the_start_is_the_same_up_to_a_symmetry(starts):
    for shown, saved in starts:
        assert sorted(shown) == pytest.approx(sorted(saved), abs=2e-6)


@pytest.mark.skipif(arithmetic() != SAVED_WITH, reason="This machine rounds differently.")
def test_with_the_same_arithmetic_the_start_is_the_same(starts):
    for shown, saved in starts:
        assert list(shown) == pytest.approx(saved, abs=2e-6)
