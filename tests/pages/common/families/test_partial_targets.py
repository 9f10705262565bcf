"""With only some targets typed, refusals and repairs are about those alone."""

import re

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import linprog

import maxent_core as mx
from pages.common.families.drawn import family_of
from pages.common.families.editing import act
from pages.common.families.targets import targets_of, typed_last, typed_targets, with_targets
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from tests.pages.checks import show_of
from tests.pages.ellipsoid.test_view import TRIANGLE, scene_of

HOUSE = {"ab": 0.9, "ac": 0.9, "bc": 0.9, "bd": None, "ce": None, "de": None}


def test_the_refusal_names_the_triangle_and_the_repair_moves_only_it():
    scene = scene_of(HOUSE | {"de": 0.71234})
    refusal = show_of(scene)
    assert re.search(r"among a, b.* c must be at most 2, but is 2\.7\.", refusal.notes[0])
    assert (refusal.paint.marked_nodes, refusal.paint.marked_edges) == ([0, 1, 2], [0, 1, 2])
    targets = [edge.target for edge in act(scene, Action("nearest")).drawing.edges]
    assert targets == [*[pytest.approx(2 / 3)] * 3, None, None, 0.71234]


def test_rounding_is_undone_only_where_it_is_at_fault():
    scene = scene_of(HOUSE | dict.fromkeys(["ab", "ac", "bc"], 0.67) | {"de": 0.4})
    values = targets_of(scene, family_of(scene)).values
    assert values[:3].sum() == pytest.approx(2)
    assert values[-1] == pytest.approx(0.4, abs=1e-10)


@pytest.mark.parametrize(
    ("family", "edges", "words"),
    [
        ("trees", HOUSE, "must be at most 2, but is 2.7"),
        ("trees", {"ab": 0.2, "ac": 0.3, "bc": None}, "P(a–b) + P(a–c) must be at least 1, but"),
        ("trees", {"ab": None, "ac": None, "bc": None, "cd": 0.5}, "in every spanning tree"),
        ("matchings", HOUSE | {"ab": 0.5, "ac": 0.4, "bc": 0.4}, "at most 1, but is 1.3"),
        (
            "perfect-matchings",
            {"ab": 0.9, "bc": None, "cd": 0.5, "ad": None},
            "P(a–b) − P(c–d) must be exactly 0, but is 0.4",
        ),
    ],
)
def test_the_words_of_a_refusal(family, edges, words):
    assert words in show_of(scene_of(edges, family=family)).notes[0]


def best(members, direction, targets):
    """The most that a mixture which meets `targets` scores, or None if there is none."""
    given = ~np.isnan(targets)
    rows = np.vstack([np.ones(len(members)), members.T[given]])
    found = linprog(-members @ direction, A_eq=rows, b_eq=np.append(1, targets[given]))
    return -found.fun if found.status == 0 else None


def check_nearest(members, typed, repaired, held):
    """`repaired` is possible, and no mixture that meets `held` lies much beyond it."""
    assert best(members, np.zeros(len(typed)), repaired) is not None
    assert np.array_equal(np.isnan(typed), np.isnan(repaired))
    miss = np.nan_to_num(typed - repaired)
    assert best(members, miss, held) <= miss @ np.nan_to_num(repaired) + 5e-3


@pytest.mark.parametrize(
    ("family", "shape"),
    [
        ("trees", ("complete", 5)),
        ("trees", ("grid", 3)),
        ("perfect-matchings", ("bipartite", 4)),
        ("matchings", ("complete", 5)),
        ("independent-sets", ("cycle", 7)),
        ("cycles", ("complete", 5)),
        ("model", ("cycle", 4)),
        ("sets", ("cycle", 3)),
    ],
)
def test_refusals_and_repairs_agree_with_a_linear_program(family, shape):
    rng, refused = np.random.default_rng(0), 0
    sets = "a b c; a d; b d e; c e; a b e f; f; c d f"
    blank = TRIANGLE.replace(drawing=generate(*shape), family=family, sets=sets)
    drawn = family_of(blank)
    members, size = drawn.family.members * 1.0, len(drawn.labels)
    nothing = np.full(size, np.nan)
    for _ in range(14):
        typed, given = nothing.copy(), rng.permutation(size)[: rng.integers(2, size)]
        typed[given] = rng.choice([0, 0.1, 0.2, 0.5, 0.7, 0.9, 1, 0.3125], len(given))
        scene = with_targets(blank, drawn, typed)
        if scene.mode == "targets":
            carrying = [i for i, e in enumerate(drawn.edges) if e in given]
            scene = scene.replace(drawing=replace(scene.drawing, typed=max(carrying, default=None)))
        if best(members, np.zeros(size), typed) is not None:
            assert targets_of(scene, drawn).values[given] == pytest.approx(typed[given], abs=1e-9)
            continue
        refused += 1
        with pytest.raises(mx.OutsideError) as caught:
            targets_of(scene, drawn)
        broken, nearest = caught.value.inequality, caught.value.nearest
        assert not broken.normal[np.isnan(typed)].any()
        assert np.array_equal(broken.normal, broken.normal.round())
        assert (members @ broken.normal).max() == broken.bound < broken.value
        assert broken.value == pytest.approx(broken.normal[given] @ typed[given])
        miss = np.nan_to_num(typed - nearest)
        assert (members @ miss).max() == pytest.approx(miss @ nearest, abs=1e-10)
        repaired = typed_targets(act(scene, Action("nearest")), drawn)
        check_nearest(members, typed, repaired, nothing)
        innocent = given[abs(miss[given]) < 1e-9]
        assert np.array_equal(repaired[innocent], typed[innocent])
        last, kept = typed_last(scene, drawn), typed_targets(act(scene, Action("keep")), drawn)
        assert kept[last] == typed[last]
        check_nearest(members, typed, kept, np.where(np.arange(size) == last, typed, np.nan))
    assert refused >= 3
