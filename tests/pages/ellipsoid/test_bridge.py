import math

import pytest

import maxent_core as mx
from pages.common.families.bridge import bridge
from pages.common.models.drawn import model_of
from pages.common.runtime.formats import decode_scene, encode_scene, presets
from pages.common.scene.drawing import Drawing, File
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from pages.ellipsoid.view import act
from pages.paths import view as paths
from tests.pages.checks import check_show, show_of

PATHS = presets("paths")
EDGE = PATHS["One edge"].drawing


def sent(drawing, alpha, entropy_of=mx.exact_entropy, start=None):
    model = model_of(drawing)
    entropy = entropy_of(model)
    moments = mx.regularized_path(model, entropy, [alpha], start=start).moments[0]
    return decode_scene(encode_scene(bridge(drawing, model, entropy, alpha, moments)))


def test_the_weights_of_the_first_lesson_come_back():
    scene = sent(EDGE, 0.5)
    assert show_of(scene).facts["log_weights"] == pytest.approx([2, 1, -4], abs=2e-4)
    last = check_show(scene)
    assert "recover the weights θ/α" in last["sentence"] and not last["notes"]
    assert [row[2] for row in last["panels"]["weights"]["rows"][1:]] == ["2", "1", "−4"]


@pytest.mark.parametrize(
    "title", ["Frustrated triangle", "Five-cycle, max-cut", "Overlapping hyperedges"]
)
def test_any_small_model_comes_back(title):
    drawing = PATHS[title].drawing
    found = show_of(sent(drawing, 2)).facts
    assert found["log_weights"] == pytest.approx(model_of(drawing).theta / 2, abs=1e-3)


@pytest.mark.parametrize("alpha", [0.05, 0.025, 1e-4])
def test_near_the_boundary_the_page_says_why_and_offers_a_warmer_point(alpha):
    scene = sent(EDGE, alpha)
    last = check_show(scene)
    assert "too near the boundary" in last["notes"][0]
    assert last["offers"] == {"warm": "Try α = 1"}
    assert show_of(act(scene, Action("warm"))).facts["recovery_error"] < 1e-4


@pytest.mark.parametrize("digits", [1, 4])
def test_a_coarse_tolerance_is_not_blamed_on_the_boundary(digits):
    assert "stopped short" in show_of(sent(EDGE, 1).replace(digits=digits)).notes[0]


def test_forbidden_states_are_named():
    drawing = Drawing(file=File("m.uai", "MARKOV 2 2 2 1 2 0 1 4 0 5 3 3"))
    assert "forbids some states" in check_show(sent(drawing, 1))["notes"][0]


def test_moving_the_target_ends_the_comparison():
    moved = act(sent(EDGE, 1), Action("target", point=(0.1, 0, 0)))
    assert show_of(moved).facts["expected"] is None


def test_the_page_refuses_before_it_solves(monkeypatch):
    monkeypatch.setattr(paths, "_run_of", None)
    scene = PATHS["One edge"]
    for refused, why in [
        (scene.replace(entropy="edgewise"), "relaxed entropy"),
        (scene.with_drawing(generate("grid", 30)), "limit of 10"),
    ]:
        with pytest.raises(mx.InputError, match=why):
            paths.act(refused, Action("bridge", 3))


def test_refusals_say_why():
    with pytest.raises(mx.InputError, match="relaxed entropy"):
        sent(EDGE, 1, mx.edgewise_entropy)
    with pytest.raises(mx.InputError, match="did not start from the uniform"):
        sent(EDGE, 1, start=[0.7, 0.4, 0.3])
    with pytest.raises(mx.InputError, match="limit of 10"):
        sent(generate("grid", 4), 1)
    model = model_of(EDGE)
    with pytest.raises(mx.InputError, match="Take a step"):
        bridge(EDGE, model, mx.exact_entropy(model), math.inf, [0.5, 0.5, 0.25])
