"""A target dragged on the drawing keeps all the targets possible."""

import numpy as np
import pytest
from scipy.optimize import linprog

from pages.common.families.drawn import family_of
from pages.common.families.editing import act
from pages.common.families.targets import targets_of, typed_targets
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action

BLANK = type(next(iter(presets("distributions").values())))()
NODES = tuple(Node(name, 0.3 * k, 0.5) for k, name in enumerate("abcd"))


def scene_of(family, targets):
    edges = tuple(Edge(ends, 1, target) for ends, target in targets.items())
    return BLANK.replace(family=family, drawing=Drawing(NODES, edges))


def slid(scene, edge, value):
    return [e.target for e in act(scene, Action("slide", 0, (value,), (), (edge,))).drawing.edges]


def test_the_others_give_way_equally_and_a_bridge_stays_in_every_tree():
    scene = scene_of("trees", {(0, 1): 0.8, (0, 2): 0.7, (1, 2): 0.5, (2, 3): 1.0})
    assert slid(scene, 0, 0.6) == [0.6, 0.8, 0.6, 1]
    assert slid(scene, 3, 0.6) == [0.8, 0.7, 0.5, 1]


def test_targets_left_to_be_filled_in_stay_so():
    scene = scene_of("trees", {(0, 1): 0.8, (0, 2): None, (1, 2): None, (2, 3): None})
    assert slid(scene, 1, 0.5) == [0.8, 0.5, None, None]


def test_a_drag_mends_impossible_targets():
    scene = scene_of("trees", {(0, 1): 0.9, (0, 2): 0.9, (1, 2): 0.9, (2, 3): 1.0})
    assert slid(scene, 0, 0.8) == [0.8, 0.6, 0.6, 1]


@pytest.mark.parametrize("family", ["trees", "matchings", "independent-sets", "model"])
def test_after_any_drags_some_mixture_of_all_the_members_has_the_targets(family):
    rng = np.random.default_rng(7)
    drawing = generate("bipartite", 3) if family == "matchings" else generate("random", 5, 3)
    scene = BLANK.replace(family=family, drawing=drawing)
    drawn = family_of(scene)
    members = np.array(drawn.family.members, dtype=float)
    items = [("nodes", i, e) for i, e in enumerate(drawn.nodes) if e is not None]
    if scene.mode == "targets":
        items += [("edges", i, e) for i, e in enumerate(drawn.edges)]
    for _ in range(12):
        kind, index, element = items[rng.integers(len(items))]
        value = float(rng.choice([0.01, 0.99, rng.integers(1, 100) / 100]))
        scene = act(scene, Action("slide", point=(value,), **{kind: (index,)}))
        if np.ptp(members[:, element]):
            assert typed_targets(scene, drawn)[element] == pytest.approx(value, abs=0.011)
        # The greatest share that every member can have is positive only inside the polytope.
        count, values = len(members), targets_of(scene, drawn).values
        system = np.vstack([members.T, np.ones(count)])
        system = np.column_stack([system, system.sum(axis=1)])
        mixture = linprog(-np.eye(count + 1)[-1], A_eq=system, b_eq=[*values, 1])
        assert mixture.success and mixture.x[-1] > 1e-7
