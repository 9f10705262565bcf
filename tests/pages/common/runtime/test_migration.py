"""What was saved in version 1 opens with the numbers that it had there.

The fixtures hold seeded random scenes, and the facts that the release which saved them showed.
They are never regenerated. Scenes that it showed differently on different processors are left out.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from maxent_core import InputError
from pages.common.display.view import PAGES
from pages.common.runtime.formats import decode_link, decode_scene, encode_scene, presets, unpack
from pages.common.runtime.jobs import show_of
from pages.common.runtime.workspace import Workspace
from pages.lessons.answers import Answer
from pages.lessons.figure import revealed
from pages.lessons.marks import mark
from pages.lessons.reading import parse_lesson

SAVED = Path(__file__).parent / "scenes" / "v1"


def rows(name):
    return [json.loads(line) for line in (SAVED / name).read_text(encoding="utf-8").splitlines()]


def assert_shows(scene, expected):
    facts = show_of(scene).facts
    for name, value in expected.items():
        found = facts[name] if isinstance(value, dict) else np.asarray(facts[name])
        tolerance = 1e-4 if name == "end" else 1e-6
        assert found == pytest.approx(value, rel=tolerance, abs=tolerance), name


@pytest.mark.parametrize("row", rows("numbers.jsonl"), ids=lambda row: row["link"][-8:])
def test_a_link_and_its_file_open_with_the_same_numbers(row):
    scene = decode_link(row["link"])
    assert decode_scene(unpack(row["link"], 10**6)) == scene
    assert decode_scene(encode_scene(scene)) == scene
    assert_shows(scene, row["facts"])


def test_the_fixtures_cover_every_page():
    saved = [json.loads(unpack(row["link"], 10**6)) for row in rows("numbers.jsonl")]
    assert {(scene["page"], scene["version"]) for scene in saved} == {
        (p, 1) for p in PAGES if p != "images"
    }


@pytest.mark.parametrize("row", rows("workspaces.jsonl"), ids=lambda row: row["packed"][-8:])
def test_a_kept_workspace_opens_with_the_same_numbers(row):
    workspace = Workspace.unpacked(row["packed"])
    assert Workspace.unpacked(workspace.packed()) == workspace
    for page, facts in row["facts"].items():
        assert_shows(workspace.scene(page), facts)


def test_a_lesson_sets_by_name_what_it_did():
    lesson = parse_lesson((SAVED / "lesson.md").read_text(encoding="utf-8"))
    for beat, (before, after) in zip(lesson.beats, rows("lesson.jsonl"), strict=True):
        assert_shows(beat.scene, before)
        assert_shows(revealed(beat), after)


def version_1(names, **settings):
    """A frustrated triangle on the last three of `names`."""
    a, b, c = range(len(names))[-3:]
    edges = [[[a, b], -2], [[b, c], -2], [[a, c], -2]]
    drawing = {"nodes": [[name, 0, 0, 2] for name in names], "edges": edges}
    return json.dumps({"page": "relaxations", "version": 1, "drawing": drawing} | settings)


def test_a_challenges_block_finds_its_nodes_in_an_answer_that_deleted_another():
    scene = version_1("zabc", entropy="block", blocks=[[["a", "b", "c"]]])
    lesson = parse_lesson(f"# L\n## B\nscene: {scene}\ncheck: upper_bound < 2.5\nhint: No.")
    marked = mark(lesson.beats[0], Answer(scene=version_1("abc").encode()))
    assert marked.right
    assert [block.nodes for block in marked.scene.blocks] == [tuple(marked.scene.drawing.ids)]


@pytest.mark.parametrize(
    "setting",
    [{"blocks": [[[0, 1]]]}, {"trees": 3}, {"axes": [None]}, {"start": [1, 2, 3, 4]}],
    ids=str,
)
def test_a_bad_version_1_setting_is_refused_by_name(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        decode_scene(version_1("abc", **setting))


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ({"nodes": [0], "parts": [[0.5, [1, 1]]]}, "one state to each"),
        ({"nodes": [0], "parts": [[0.5, [1]], [0.5, [0]]]}, "less than 1"),
    ],
)
def test_a_start_that_is_no_distribution_is_refused(start, reason):
    scene = json.loads(encode_scene(next(iter(presets("relaxations").values()))))
    with pytest.raises(InputError, match=reason):
        decode_scene(json.dumps(scene | {"start": start}))
