"""A dragged start is a point of the model, whatever picture shows it."""

from itertools import combinations

import pytest

from pages.common.display.view import view_of
from pages.common.runtime.formats import decode_scene, encode_scene, presets
from pages.common.scene.drawing import Drawing, File
from pages.common.scene.scene import Action
from tests.pages.checks import show_of

EDGE = presets("paths")["One edge"].drawing


def dragged(page, place, **settings):
    view = view_of(page)
    return view.act(view.scene(**settings), Action("start", point=place))


@pytest.mark.parametrize("picture", ["flat", "solid", "score"])
def test_a_start_is_the_same_in_every_picture(picture):
    scene = dragged("relaxations", (0.2, 0.7, 0.1), drawing=EDGE, picture="solid")
    assert show_of(scene.replace(picture=picture)).facts["start"] == pytest.approx([0.2, 0.7, 0.1])


def test_a_model_too_wide_for_assignments_keeps_its_start_as_moments():
    pairs = list(combinations(range(26), 2))
    scopes = " ".join(f"2 {u} {v}" for u, v in pairs)
    tables = "4 1 2 2 0 " + "4 1 2 2 4.1 " * (len(pairs) - 1)
    drawing = Drawing(file=File("m.uai", f"MARKOV 26 {'2 ' * 26}{len(pairs)} {scopes} {tables}"))
    axes = [["η", [2]], ["η", [3]]]
    scene = view_of("schedules").scene(drawing=drawing, view="twins", steps=1).replace(axes=axes)
    scene = view_of("schedules").act(scene, Action("start", point=(0.4, 0.6)))
    assert scene.start.moments
    facts = show_of(decode_scene(encode_scene(scene.replace(axes=())))).facts
    assert facts["start"][2:4] == pytest.approx([0.4, 0.6])
