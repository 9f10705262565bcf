import pytest

from pages.common.runtime import jobs
from tests.pages import checks


@pytest.fixture
def monkeypatch(monkeypatch):
    """A test that patches the product neither reads nor leaves shared Shows."""
    for shared in "_example_show", "_recent_show":
        monkeypatch.setattr(checks, shared, jobs.show_of)
    return monkeypatch
