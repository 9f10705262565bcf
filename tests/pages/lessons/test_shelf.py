"""A folder of lessons, served with --lessons."""

import os

import pytest

from maxent_core.errors import InputError
from pages.common.runtime.workspace import LESSON, Workspace
from pages.lessons import outline
from pages.lessons.course import BUILT_IN, Course
from pages.lessons.links import follow, query_of
from pages.lessons.shelf import FOLDER_VARIABLE
from pages.lessons.slugs import slugs

LESSON_TEXT = """# {title}
format: 2

## Первый шаг
scene: paths, One edge
// a private remark

## Second step
set: steps = 5
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    for name in ("Week 10", "Week 2", "curve"):
        (tmp_path / f"{name}.md").write_text(LESSON_TEXT.format(title=name), encoding="utf-8")
    return tmp_path


def test_lessons_are_listed_in_order_and_a_faulty_file_stops_no_other(folder, capsys):
    (folder / "README.md").write_text("About this folder")
    (folder / ".#Week 2.md").write_text("an editor's copy")
    (folder / "z copy.md").write_bytes((folder / "Week 2.md").read_bytes())
    (folder / "broken.md").write_text("# Broken\n## One\nscene: paths\nreveal: {{secret_42}}")
    course = Course(Workspace())
    assert list(course.lessons) == ["my-curve", "week-2", "week-10", *BUILT_IN]
    assert 'href="?lesson=week-2"' in outline.card(course, "week-2", course.lessons["week-2"])
    assert "broken.md, z copy.md" in outline.faults(course)
    assert "secret_42" not in outline.faults(course)
    Course(Workspace())
    first, second = capsys.readouterr().err.splitlines()
    assert "broken.md, line 4: There is no fact “secret_42”" in first
    assert "z copy.md: Its title is that of" in second


def test_each_beat_has_an_address_and_the_tab_keeps_none_of_the_text(folder):
    course = Course(Workspace())
    follow(course, "week-2", "Первый шаг")
    assert query_of(course).startswith("?lesson=week-2&beat=%D0%BF")
    follow(course, "week-2", "second-step")
    assert query_of(course) == "?lesson=week-2&beat=second-step"
    course.save()
    assert "private" not in course.workspace.memory[LESSON]
    with pytest.raises(InputError, match="served here"):
        course.load(LESSON_TEXT.format(title="Week 2"))


def test_an_edit_is_picked_up_and_the_visitor_stays_at_the_beat(folder):
    course = Course(Workspace())
    course.go("week-2", 1)
    course.save()
    path = folder / "Week 2.md"
    edited = path.read_text("utf-8").replace("= 5", "= 7").replace("## Sec", "## New\n## Sec")
    path.write_text(edited, encoding="utf-8")
    os.utime(path, (1, 1))
    later = Course(course.workspace)
    assert (later.beat.title, later.workspace.scene(LESSON).steps) == ("Second step", 7)
    opening = later.workspace.openings[LESSON]
    assert Course(course.workspace).workspace.openings[LESSON] == opening
    path.unlink()
    assert Course(course.workspace).progress.lesson == ""


def test_titles_that_differ_get_addresses_that_differ():
    titles = ["Is λ unique?", "Is μ unique?", "Is unique 2", "熵", "?"]
    assert slugs(titles) == ["is-unique", "is-unique-2", "is-unique-2-2", "熵", "untitled"]


@pytest.mark.parametrize("lines", ["Points: 2", "vary: n = 3, 4\nset: steps = {{n}}"])
def test_homework_that_lacks_its_format_line_is_not_served_with_its_answer(folder, lines):
    text = f"# Quiz\n## One\nscene: paths\nask: Which?\n- [x] A\n- [ ] B\n{lines}"
    (path := folder / "quiz.md").write_text(text)
    assert "line 7: Put “format: 2”" in Course(Workspace()).shelf.faults[path]
    if lines.startswith("Points"):
        (course := Course(Workspace())).load(text)
        assert course.remarks[0].startswith("Line 7: Put “format: 2”")
        path.write_text(f"{text}\nformat: 1")
        assert "quiz" in Course(Workspace()).lessons
