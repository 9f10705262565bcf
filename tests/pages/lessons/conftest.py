import pytest

from pages.common.runtime.workspace import Workspace
from pages.lessons.course import Course
from tests.pages.lessons.constructions import FIXTURES


@pytest.fixture
def lesson_text():
    return (FIXTURES / "lesson_v1.md").read_text(encoding="utf-8")


@pytest.fixture
def answers_text():
    return (FIXTURES / "answers_v1.json").read_text(encoding="utf-8")


@pytest.fixture
def course():
    return Course(Workspace())
