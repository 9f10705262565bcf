"""Solves a scene once for all the questions that a test asks about it."""

from functools import lru_cache

import pytest

from pages.common.runtime import jobs
from tests.pages import checks

show_of = lru_cache(maxsize=48)(jobs.show_of)


@pytest.fixture(autouse=True)
def shared_shows(monkeypatch):
    monkeypatch.setattr(checks, "show_of", show_of)
