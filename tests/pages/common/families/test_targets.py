"""What Singh's pages share: filling in, typing and repairing targets, and opening a model."""

import math
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import linprog, minimize

import maxent_core as mx
from pages.common.display.view import view_of
from pages.common.families.drawn import family_of
from pages.common.families.editing import with_family
from pages.common.families.picture import frame_of, outline_of
from pages.common.families.targets import typed_targets
from pages.common.scene.drawing import File
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from tests.pages.checks import check_show, run_code, show_of
from tests.pages.ellipsoid.test_view import PRESETS, TRIANGLE, act, facts, scene_of

PAGES = ["ellipsoid", "distributions", "counting"]


def typing(scene, edge, target):
    edges = list(scene.drawing.edges)
    edges[edge] = replace(edges[edge], target=target)
    return scene.replace(drawing=replace(scene.drawing, edges=tuple(edges), typed=edge))


def on_node(scene, node, *value):
    return act(scene, Action("target", nodes=(node,), point=value))


def test_the_first_offer_keeps_the_number_just_typed():
    scene = typing(TRIANGLE, 0, 0.9)
    refusal = show_of(scene)
    assert next(iter(refusal.offers.items())) == ("keep", "Keep ab = 0.9 and adjust the others")
    assert "ab 0.9 → 0.8667" in refusal.notes[0]
    assert facts(act(scene, Action("keep")))["targets"] == pytest.approx([0.9, 0.65, 0.45])
    assert "keep" not in show_of(typing(TRIANGLE, 0, 1.2)).offers
    assert "keep" not in show_of(typing(scene_of({"ab": 1, "bc": 1}), 0, 0.5)).offers


@pytest.mark.parametrize("title", ["A square with a diagonal", "Perfect matchings of K₃,₃"])
@pytest.mark.parametrize(("edge", "target"), [(0, 0.12345), (3, 0.95), (4, 1)])
def test_keeping_moves_the_others_as_little_as_it_can(title, edge, target):
    scene = typing(PRESETS[title], edge, target)
    drawn, kept = family_of(scene), act(scene, Action("keep"))
    typed, members = typed_targets(scene, drawn), drawn.family.members * 1.0
    rows = np.array([np.ones(len(members)), members[:, drawn.edges[edge]]])
    best = minimize(
        lambda mix: np.square(mix @ members - typed).sum(),
        np.full(len(members), 1 / len(members)),
        bounds=[(0, 1)] * len(members),
        constraints={"type": "eq", "fun": lambda mix: rows @ mix - [1, target]},
        tol=1e-12,
    )
    assert kept.drawing.edges[edge].target == target
    assert typed_targets(kept, drawn) == pytest.approx(best.x @ members, abs=3e-3)
    assert check_show(kept, validate=False)["panels"]


def test_a_repair_leaves_missing_targets_to_be_filled_in():
    scene = typing(scene_of({"ab": 0.2, "ac": 0.6, "bc": None}), 0, 0.2)
    repaired = act(scene, Action("keep"))
    assert [edge.target for edge in repaired.drawing.edges] == [0.2, 0.8, None]


@pytest.mark.parametrize("family", ["independent-sets", "model", "sets"])
def test_a_nodes_target_is_shown_typed_and_erased(family):
    scene = scene_of({"ab": None, "bc": None}, family=family)
    assert check_show(scene)["paint"]["node_targets"] == pytest.approx(
        facts(scene)["targets"][:3], abs=1e-4
    )
    typed = on_node(scene, 1, 0.25)
    assert facts(typed)["targets"][1] == pytest.approx(0.25)
    assert show_of(typed).paint.node_targets[1] == 0.25
    assert on_node(typed, 1) == scene
    with pytest.raises(mx.InputError, match="between 0 and 1"):
        on_node(scene, 1, 25)


def test_an_impossible_target_of_a_node_stays_on_show_and_can_be_kept():
    scene = on_node(on_node(PRESETS["Independent sets of an edge"], 1, 0.5), 0, 0.7)
    assert show_of(scene).paint.node_targets.tolist() == [0.7, 0.5]
    assert facts(act(scene, Action("keep")))["targets"] == pytest.approx([0.7, 0.3])


@pytest.mark.parametrize(
    "scene",
    [
        TRIANGLE.replace(family="model"),
        scene_of({"ab": None, "bc": None}, family="model", targets="a: 0.5268\nb: 0.41702"),
        scene_of({"ab": None, "bc": None}, family="model", targets="a: 0.9\nb: 0.1"),
        scene_of({"ab": 0.1, "ac": None, "ad": None, "bc": None, "cd": 0.9}),
        scene_of({"ab": 0.9, "ac": None, "bc": None, "cd": None}, family="matchings"),
    ],
)
def test_filled_in_targets_are_well_inside(scene):
    """The rarest member is nearly as likely as it can be made with the typed targets."""
    drawn = family_of(scene)
    typed, members = typed_targets(scene, drawn), drawn.family.members * 1.0
    rows = np.vstack([np.ones(len(members)), members.T[~np.isnan(typed)]])
    most = -linprog(
        np.append(np.zeros(len(members)), -1),
        A_eq=np.column_stack([rows, rows.sum(axis=1)]),
        b_eq=np.append(1, typed[~np.isnan(typed)]),
    ).fun
    fit = mx.max_entropy(drawn.family, facts(scene)["targets"])
    assert drawn.family.probabilities(fit.log_weights).min() >= most / 30 - 1e-12


@pytest.mark.parametrize(
    ("family", "shape"),
    [
        *product(
            ["model", "matchings", "independent-sets", "trees", "perfect-matchings", "cycles"],
            [("bipartite", 2), ("bipartite", 3)],
        ),
        ("model", ("cycle", 3)),
        ("trees", ("complete", 4)),
    ],
)
def test_a_corner_of_a_shadow_is_one_member(family, shape):
    drawn = family_of(TRIANGLE.replace(drawing=generate(*shape), family=family))
    body = drawn.family.polytope
    frame = frame_of(body.basis)
    places = (drawn.family.members - body.centre) @ frame
    for corner in outline_of(drawn, frame)[0].corners:
        assert (np.linalg.norm(places - corner, axis=1) < 0.02).sum() == 1


def test_a_models_corners_are_labelled_by_their_states():
    drawn = family_of(scene_of({"ab": None}, family="model"))
    outline, texts, _ = outline_of(drawn, frame_of(drawn.family.polytope.basis))
    assert dict(zip(texts, outline.sources.tolist(), strict=True)) == {
        f"{a}{b}": [a, b, a * b] for a in (0, 1) for b in (0, 1)
    }


@pytest.mark.parametrize("page", PAGES)
def test_a_uai_file_opens_as_a_graphical_model(page):
    view = view_of(page)
    scene, _ = view.load(view.scene(), [File("m.uai", "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4")])
    found = show_of(scene).facts
    assert scene.family == "model" and check_show(scene)["panels"] and run_code(scene)
    if page == "counting":
        assert found["count"] == 4
    else:
        assert found["targets"] == pytest.approx([0.7, 0.6, 0.4])
        entropy = -sum(p * math.log(p) for p in (0.1, 0.2, 0.3, 0.4))
        assert found["entropy"] == pytest.approx(entropy, abs=1e-6)
    assert "Ising" not in view.load(view.scene(), [File("g.csv", "a,b\nb,c")])[1]


@pytest.mark.parametrize("page", PAGES)
def test_a_hyperedge_is_marked_and_offered_a_family_that_takes_it(page):
    view = view_of(page)
    scene = view.scene(drawing=scene_of({"ab": None, "abc": None}).drawing)
    hint = show_of(scene)
    assert hint.paint.marked_edges == [1] and "Delete" not in hint.notes[0]
    assert check_show(view.act(scene, Action(*hint.offers)), validate=False)["panels"]


@pytest.mark.parametrize("page", PAGES)
def test_a_wide_model_is_refused(page):
    scene = view_of(page).scene(drawing=generate("complete", 17), family="model")
    assert "junction tree" in show_of(scene).notes[0]


def test_another_family_drops_only_the_targets_that_it_cannot_have():
    assert check_show(with_family(TRIANGLE, "matchings"), validate=False)["panels"]
    for family in "model", "independent-sets", "perfect-matchings":
        assert with_family(TRIANGLE, family).drawing == TRIANGLE.drawing


def test_another_family_keeps_the_targets_of_nodes_for_later():
    scene = PRESETS["Independent sets of an edge"]
    assert check_show(with_family(scene, "trees"), validate=False)["panels"]
    assert with_family(with_family(scene, "trees"), "independent-sets") == scene
