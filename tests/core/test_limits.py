"""Every stated limit is refused by name, under a cap on memory and time."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("resource")

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "api" / "limits.md").read_text(encoding="utf-8")
STATED = dict(re.findall(r"^\|[^|]*\| ([^|]+) \| ([\d,e+]+) \|[^|]*\|$", PAGE, re.MULTILINE))


@pytest.fixture(scope="module")
def outcomes():
    command = [sys.executable, "-m", "tests.core.refusals"]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Each thread reserves address space.
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=one_thread, timeout=300))


def test_the_page_and_the_attempts_list_the_same_limits(outcomes):
    assert list(outcomes) == list(STATED)


@pytest.mark.parametrize("what", STATED)
def test_input_past_a_limit_is_refused(outcomes, what):
    kind, message = outcomes[what]
    assert kind == "InputError"
    assert re.search(rf"(?<![\d,]){re.escape(STATED[what])}(?!,?\d)", message), message
