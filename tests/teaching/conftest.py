import pytest

from pages.shell.workspace import Workspace
from pages.teaching.course import Course
from tests.teaching.constructions import FIXTURES


@pytest.fixture
def lesson_text():
    return (FIXTURES / "lesson_v1.md").read_text(encoding="utf-8")


@pytest.fixture
def answers_text():
    return (FIXTURES / "answers_v1.json").read_text(encoding="utf-8")


@pytest.fixture
def course():
    return Course(Workspace())
