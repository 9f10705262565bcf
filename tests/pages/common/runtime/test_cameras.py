import msgspec
import pytest

from maxent_core import InputError
from pages.common.display.motion import at_step
from pages.common.display.view import PAGES
from pages.common.runtime import solving
from pages.common.runtime.formats import decode_scene, decode_shared, encode_scene, link, presets
from pages.common.scene.scene import Camera
from pages.lessons.reading import parse_lesson
from tests.pages.checks import played

EDGE = presets("paths")["One edge"]
TURNED = EDGE.replace(cameras=[Camera("polytope", (0.3, -2, 1), (0, 0, -0.16))])


def test_a_file_a_link_and_a_lesson_keep_the_camera():
    address = link(TURNED, "http://localhost:8501")
    assert decode_scene(encode_scene(TURNED)) == decode_shared(address) == TURNED != EDGE
    lesson = parse_lesson(f"# Turned\nformat: 2\n\n## Look\nscene: {address}\n\nFrom here.\n")
    assert lesson.beats[0].scene.cameras == TURNED.cameras


def test_a_camera_is_no_part_of_the_question(monkeypatch):
    asked = []
    monkeypatch.setattr(solving, "ask", lambda job, scene, **_: asked.append(scene))
    for scene in EDGE, TURNED.replace(step=3):
        solving.solve(scene)
    assert asked[0] == asked[1]


@pytest.mark.parametrize(
    "cameras",
    [
        [{"panel": "polytope", "eye": [1, 1]}],
        [{"panel": "polytope", "eye": [1e9, 1, 1]}],
        [{"panel": "polytope", "eye": [0, 0, 2]}],
        [{"panel": "p" * 41, "eye": [1, 1, 1]}],
        [{"panel": "polytope", "eye": [1, 1, 1]}] * 9,
    ],
)
def test_a_camera_out_of_bounds_is_refused(cameras):
    with pytest.raises(InputError, match="cameras"):
        decode_scene(msgspec.json.encode(msgspec.to_builtins(EDGE) | {"cameras": cameras}))


@pytest.mark.parametrize("page", PAGES)
def test_solid_figures_use_only_what_can_be_saved_as_vectors(page):
    """assets/js/export/solid.js draws them itself. Teach it anything new before a page uses it."""
    panels = [panel for s in presets(page).values() for panel in played(s)["panels"].values()]
    for panel in (at_step(panel, 0) for panel in panels if "scene" in panel["layout"]):
        scene = panel["layout"]["scene"]
        assert scene.keys() == {"xaxis", "yaxis", "zaxis", "aspectmode", "aspectratio", "camera"}
        assert all(len(scene[f"{letter}axis"]["range"]) == 2 for letter in "xyz")
        for trace in panel["data"]:
            if "tags" not in trace.get("meta", {}):
                pen = trace.get("line") or trace.get("marker") or trace
                assert trace["type"] == "mesh3d" or trace["mode"] in ("lines", "markers")
                assert isinstance(pen["color"], str)
                assert pen.get("symbol", "circle").split("-")[0] in ("circle", "square", "diamond")
