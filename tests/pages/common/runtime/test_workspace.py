import math

import msgspec
import pytest

from maxent_core import InputError
from pages.common.display.view import view_of
from pages.common.models.drawn import model_of
from pages.common.runtime.formats import presets
from pages.common.runtime.workspace import Draft, Workspace
from pages.common.scene.drawing import File
from pages.common.scene.graphs import generate

CYCLE, GRID = generate("cycle", 5), generate("grid", 3)


def first(page):
    return next(iter(presets(page).values()))


def edit(workspace, drawing, revision, epoch=None):
    draft = Draft(drawing, epoch or workspace.draft("paths").epoch, revision)
    workspace.edit("paths", msgspec.to_builtins(draft))


def test_pages_keep_their_examples_until_something_is_drawn():
    workspace = Workspace()
    workspace.change("paths", first("paths").replace(steps=5))
    assert workspace.scene("ellipsoid") == first("ellipsoid")
    edit(workspace, CYCLE, 1)
    assert workspace.scene("ellipsoid") == first("ellipsoid").replace(drawing=CYCLE)
    assert workspace.scene("paths").steps == 5
    assert workspace.scene("tours") == first("tours")


def test_the_family_travels_with_the_drawing():
    workspace = Workspace()
    matchings = presets("ellipsoid")["Perfect matchings of K₃,₃"]
    workspace.open("ellipsoid", matchings)
    assert workspace.scene("counting").family == "perfect-matchings"
    workspace.change("counting", workspace.scene("counting").replace(family="trees"))
    assert workspace.scene("ellipsoid") == matchings.replace(family="trees")


def test_blocks_go_with_their_drawing():
    workspace = Workspace()
    blocked = presets("relaxations")["A block closes the gap"]
    workspace.open("relaxations", blocked)
    workspace.change("paths", workspace.scene("paths").replace(axes=[["η", [0]], ["η", [1]]]))
    assert workspace.scene("relaxations") == blocked
    workspace.open("paths", first("paths").with_drawing(GRID))
    assert workspace.scene("relaxations").blocks == ()


def test_the_family_outlasts_a_drawing_opened_on_a_page_without_one():
    workspace = Workspace()
    workspace.change("counting", workspace.scene("counting").replace(family="matchings"))
    workspace.open("paths", first("paths").with_drawing(GRID))
    assert workspace.scene("counting").family == "matchings"


def test_max_cut_outlasts_a_uai_file():
    load, scene = view_of("paths").load, presets("paths")["Five-cycle, max-cut"]
    scene, _ = load(scene, [File("m.uai", "MARKOV 2 2 2 1 2 0 1 4 1 5 3 3")])
    assert model_of(scene.drawing).theta[1] == pytest.approx(math.log(5))
    scene, _ = load(scene, [File("g.csv", "a,b,2\nb,c,3")])
    assert scene.drawing.meaning == "maxcut"


def test_late_and_outdated_edits_are_dropped():
    workspace = Workspace()
    old = workspace.draft("paths").epoch
    edit(workspace, CYCLE, 2)
    edit(workspace, GRID, 1)
    assert workspace.scene("paths").drawing == CYCLE
    workspace.open("paths", first("paths"))
    edit(workspace, GRID, 3, old)
    assert workspace.scene("paths") == first("paths")


def test_a_bad_edit_is_undone_in_the_browser_too():
    workspace = Workspace()
    before = workspace.draft("paths")
    with pytest.raises(InputError, match="control character"):
        workspace.edit("paths", {"drawing": {"nodes": [["a\n", 0, 0]]}, "epoch": before.epoch})
    assert workspace.draft("paths").drawing == before.drawing
    assert workspace.draft("paths").epoch != before.epoch


def test_a_workspace_survives_packing():
    workspace = Workspace(memory={"beat": "3"})
    workspace.open("paths", first("paths").replace(drawing=GRID, entropy="edgewise"))
    assert Workspace.unpacked(workspace.packed()) == workspace
