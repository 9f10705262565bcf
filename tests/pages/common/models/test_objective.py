"""Dragging the objective's arrow changes the drawing's weights."""

import numpy as np
import pytest
from msgspec.structs import replace

from pages.common.display.view import view_of
from pages.common.models.drawn import model_of
from pages.common.models.objective import with_theta_moved
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.scene import Action
from tests.pages.checks import show_of

NODES = tuple(Node(name, 0.3 * k, 0.5, 0.12345) for k, name in enumerate("abc"))
CHAIN = Drawing(NODES, (Edge((0, 1), -1), Edge((1, 2), 0.12345)))
EDGE = presets("paths")["One edge"].replace(picture="path")


def weights(drawing):
    return [node.weight for node in drawing.nodes] + [edge.weight for edge in drawing.edges]


@pytest.mark.parametrize(
    ("meaning", "change", "expected"),
    [
        ("weights", [0.5, 0, 0, 1, 0], [0.623, 0.12345, 0.12345, 0, 0.12345]),
        # J s s' with s = 2x − 1 is 4J x x' − 2J x − 2J x' and a constant.
        ("ising", [-2, -2, 0, 4, 0], [0.12345, 0.12345, 0.12345, 0, 0.12345]),
        # A cut edge scores x + x' − 2 x x', and nodes have no weights of their own.
        ("maxcut", [3, 3, 0, -6, 0], [0.12345, 0.12345, 0.12345, 2, 0.12345]),
    ],
)
def test_only_the_weights_that_must_move_do(meaning, change, expected):
    drawing = replace(CHAIN, meaning=meaning)
    assert model_of(drawing).features == [(0,), (1,), (2,), (0, 1), (1, 2)]
    assert weights(with_theta_moved(drawing, np.array(change, float))) == expected


@pytest.mark.parametrize("page", ["paths", "relaxations"])
def test_the_arrow_is_proportional_to_the_weights(page):
    scene = view_of(page).scene(drawing=EDGE.drawing)
    panel = show_of(scene).panels["polytope"]
    (head,) = (np.array(h.point) for h in panel.handles if h.name == "objective")
    tail = np.array([1, 0, 0])  # the best corner for the weights 1, 0.5 and −2
    scale = (head - tail)[0]
    assert head - tail == pytest.approx(scale * np.array([1, 0.5, -2]))
    drag = Action("objective", point=tuple(tail + scale * np.array([-1, 2, 0.25])))
    assert weights(view_of(page).act(scene, drag).drawing) == [-1, 2, 0.25]


def test_the_tip_of_the_ray_in_weight_space_is_theta_over_alpha():
    scene = EDGE.replace(beta="2")
    (handle,) = show_of(scene).panels["weights"].handles
    assert handle.point["$each"][0] is None
    assert handle.point["$each"][4] == pytest.approx([2, -4])
    dragged = view_of("paths").act(scene, Action("ray", 4, (3.0, 1.0)))
    assert weights(dragged.drawing) == [1.5, 0.5, 0.5]
