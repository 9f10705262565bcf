"""Typed subsets and targets: how they are read, and how they stay with their nodes."""

import json
import random

import msgspec
import pytest
from msgspec.structs import replace

from maxent_core import InputError
from pages.common.families.drawn import family_of
from pages.common.families.editing import act
from pages.common.families.notation import parse_sets, parse_targets, sets_text, target_line
from pages.common.families.targets import typed_targets
from pages.common.runtime.formats import decode_scene, encode_scene
from pages.common.runtime.workspace import Workspace
from pages.common.scene.drawing import Drawing, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import LASTING, Action
from pages.lessons.lesson import with_setting
from tests.pages.checks import show_of
from tests.pages.ellipsoid.test_view import scene_of

PATH = scene_of({"ab": None, "bc": None}, family="independent-sets")


def typed(scene):
    drawn = family_of(scene)
    pairs = zip(drawn.labels, typed_targets(scene, drawn), strict=True)
    return {label: value for label, value in pairs if value >= 0}


def renamed(drawing, **names):
    nodes = tuple(replace(node, name=names.get(node.name, node.name)) for node in drawing.nodes)
    return replace(drawing, nodes=nodes)


@pytest.mark.parametrize(
    "text",
    [
        "[1,2]\n[2,3]",
        "(1,2), (2, 3)",
        "[[1,2],[2,3]]",
        "[\n  [1, 2],\n  [2, 3],\n]",
        "{{1,2},{2,3}}",
        "[{'1', '2'}, {\"2\", \"3\"}]",
        "{1,2}{2,3}",
        "[1 2]; [2 3];",
        "1,2\r\n\r\n2\t3",
    ],
)
def test_subsets_in_any_brackets(text):
    assert parse_sets(text) == [["1", "2"], ["2", "3"]]


def test_the_empty_set():
    assert parse_sets("{}\n∅\n[[], (a,)]\nset()") == [[], [], [], ["a"], []]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1,2\n2 3", "never closed"),
        ("[1,2)", "closes no bracket"),
        ("[[[1]]]", "three deep"),
        ("[1,[2]]", "outside the sets"),
        ("[1 2; 2 3]", "inside a set"),
        ("x(1) x(2)", "in quotes"),
    ],
)
def test_doubtful_subsets_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_sets(text)


@pytest.mark.parametrize(
    "text",
    [
        "a: 0.4, c: 0.3",
        "a: 0.4 c: 0.3",
        "a=0,4; c=0,3;",
        "a:0.4,c:3/10",
        '{"a": 0.4, "c": 0.3}',
        "a: 40%,\n# b: 1\nc 0.3\na = .4",
    ],
)
def test_several_targets_on_a_line(text):
    assert typed(PATH.replace(targets=text)) == {"a": 0.4, "c": 0.3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A: 0.4", "meant to be “a”"),
        ("z: 0.4", "no such element. Its elements are a, b"),
        ("a 0.4 c 0.3", "a line of its own"),
        ("a: 0.4\na: 0.3", "two different targets"),
        ("a: 0.4 0.3", "not a number"),
        ("a", "Write it like"),
    ],
)
def test_a_target_that_cannot_be_used_is_refused(text, cause):
    show = show_of(PATH.replace(targets=text))
    assert cause in show.notes[0] and not show.panels


def test_the_offer_removes_only_the_unknown_targets():
    scene = PATH.replace(targets="a = 1/4\nz: 0.1, c: 0.3")
    assert act(scene, Action(*show_of(scene).offers)).targets == "a = 1/4\nc: 0.3"


def test_an_edges_target_may_be_listed_but_not_contradicted():
    assert typed(PATH.replace(family="model", targets="ab: 0.1")) == {"ab": 0.1}
    scene = scene_of({"ab": 0.2}, family="model", targets="ab: 0.1")
    assert "another under Settings" in show_of(scene).notes[0]


def test_any_name_can_be_written_and_read():
    rng = random.Random(0)
    for _ in range(2000):
        name = (
            "".join(rng.choices("ab1 ,;:=#\"'“”{}[]()∅.", k=rng.randint(1, 5))).strip() or "set()"
        )
        assert parse_sets(sets_text([[name, "z"], [name]])) == [[name, "z"], [name]]
        assert parse_targets(target_line(name, 0.5)) == {name: 0.5}


def edited(scene, drawing):
    """As the editor sends it: a new drawing, with the settings as they were."""
    return scene.with_drawing(drawing, scene.drawing_settings())


def test_targets_follow_renames_and_go_with_their_node():
    scene = PATH.replace(targets="a: 1/4\nc: 0.5")
    swapped = edited(scene, renamed(scene.drawing, a="c", c="New York: east"))
    assert typed(swapped) == {"c": 0.25, "New York: east": 0.5}
    assert decode_scene(encode_scene(swapped)) == swapped
    shorter = replace(scene.drawing, nodes=scene.drawing.nodes[:2], edges=scene.drawing.edges[:1])
    assert edited(scene, shorter).targets == "a: 1/4"
    again = replace(shorter, nodes=(*shorter.nodes, Node("c", 0, 0)))
    assert typed(edited(scene, again)) == {"a": 0.25}


def test_the_target_of_part_of_a_hyperedge_follows_too():
    scene = scene_of({"abc": None}, family="model", targets="ab: 0.2")
    assert typed(edited(scene, renamed(scene.drawing, a="up"))) == {"up–b": 0.2}
    assert typed(edited(scene, renamed(scene.drawing, c="ab"))) == {"ab′": 0.2}
    assert edited(scene, replace(scene.drawing, edges=())).targets == ""


def test_subsets_follow_renames_and_stay_the_same_family():
    scene = PATH.replace(family="sets", sets="[a, x], [b, ba], [x]", targets="x: 0.6")
    changed = edited(scene, renamed(scene.drawing, a="x", b="b 2"))
    assert changed.sets == '[x, x′], ["b 2", "b 2–x"], [x′]'
    assert typed(changed) == {"x′": 0.6}
    before, after = family_of(scene), family_of(changed)
    assert (after.nodes, after.edges) == (before.nodes, before.edges)
    assert scene.with_drawing(renamed(generate("cycle", 4), a="z")).sets == scene.sets


def test_subsets_typed_before_their_nodes_follow_a_rename_and_outlast_the_node():
    workspace = Workspace()
    workspace.open("ellipsoid", PATH.replace(family="sets", sets="a b\nb c"))

    def edit(drawing, kept=lambda scope: True):
        draft = workspace.draft("ellipsoid")
        settings = {scope: value for scope, value in draft.settings.items() if kept(scope)}
        sent = replace(draft, drawing=drawing, revision=draft.revision + 1, settings=settings)
        workspace.edit("ellipsoid", msgspec.to_builtins(sent))
        return workspace.scene("ellipsoid").sets

    edit(Drawing(), lambda scope: scope == LASTING)  # Clear
    edit(PATH.drawing)
    changed = renamed(PATH.drawing, c="tip")
    assert edit(changed) == "a b\nb tip"
    assert edit(replace(changed, nodes=changed.nodes[:2], edges=changed.edges[:1])) == "a b\nb tip"


def test_the_remedy_travels_with_the_targets():
    workspace = Workspace()
    workspace.open("ellipsoid", PATH.replace(targets="a: 1", boundary="pull", pull=0.1))
    there = workspace.scene("distributions")
    assert (there.targets, there.boundary, there.pull) == ("a: 1", "pull", 0.1)


def version_1(**settings):
    return decode_scene(json.dumps({"page": "ellipsoid", "version": 1} | settings))


def test_version_1_text_means_what_it_meant():
    text = "[1: 0.9\n[1: 0,5\ngone: 1\n2]: 0.1, 3]: 0.2"
    scene = version_1(family="sets", sets="[1,2]\n[2,3]", targets=text)
    assert family_of(scene).labels == ["[1", "2]", "[2", "3]"]
    assert typed(scene) == {"[1": 0.5} and "# gone: 1" in scene.targets
    assert typed(with_setting(scene, "sets = gone; gone here")) == {"gone": 1}
