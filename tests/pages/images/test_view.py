"""The images page, against a minimum cut and enumeration."""

import base64
import io
import itertools
import re

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageColor

from maxent_core import InputError
from pages.common.display.steady import holding
from pages.common.runtime.formats import decode_link, link, presets
from pages.common.runtime.jobs import show_of
from pages.common.runtime.workspace import Workspace
from pages.common.scene.scene import Action
from pages.images.picture import COLOURS, blank, brushes, labelled, rows_of
from pages.images.settings import ImagesScene
from pages.images.view import act
from pages.lessons.checking import verdict
from pages.lessons.reading import parse_lesson
from tests.pages.checks import at_step, check_show, played, run_code

EXAMPLES = presets("images")


def random_scene(seed, shape, labels, **settings):
    rng = np.random.default_rng(seed)
    blocks = rng.integers(0, 13, (shape[0] // 4 + 1, shape[1] // 4 + 1))
    pixels = rows_of(np.kron(blocks, np.ones((4, 4), int))[: shape[0], : shape[1]])
    return ImagesScene(pixels=pixels, labels=labels, seed=seed, **settings)


def grids(scene):
    """The facts, and the original, noisy and cleaned pictures."""
    show = show_of(scene)
    table = show.tables["Pixels"]
    shape = table["row"][-1] + 1, -1
    return show.facts, *(table[name].reshape(shape) for name in ("original", "noisy", "cleaned"))


def score(x, noisy, smoothing):
    agreeing = sum((np.diff(x, axis=axis) == 0).sum(axis=(-2, -1)) for axis in (-2, -1))
    return (x == noisy).sum(axis=(-2, -1)) + smoothing * agreeing


def best_by_minimum_cut(noisy, smoothing):
    """In hundredths, so that the flow is exact."""
    network = nx.grid_2d_graph(*noisy.shape).to_directed()
    nx.set_edge_attributes(network, round(100 * smoothing), "capacity")
    network.add_nodes_from("st")
    for pixel, label in np.ndenumerate(noisy):
        network.add_edge(*(("s", pixel) if label else (pixel, "t")), capacity=100)
    return score(0 * noisy, 0, smoothing) - nx.minimum_cut_value(network, "s", "t") / 100


@pytest.mark.parametrize(("seed", "smoothing"), [*enumerate([0, 0.25, 0.5, 0.57, 0.7, 1, 1.5, 3])])
def test_two_labels_agree_with_a_minimum_cut(seed, smoothing):
    scene = random_scene(seed, (13 + seed, 22), 2, noise=0.1 + seed / 20, smoothing=smoothing)
    facts, _, noisy, cleaned = grids(scene)
    best = best_by_minimum_cut(noisy, smoothing)
    assert facts["optimal"]
    assert [score(cleaned, noisy, smoothing), facts["score"]] == pytest.approx([best] * 2, abs=1e-8)
    assert show_of(scene).table["upper_bound"].min() >= best - 1e-9


@pytest.mark.parametrize(("labels", "shape"), [(3, (3, 3)), (4, (2, 4)), (4, (1, 1)), (3, (1, 5))])
def test_many_labels_agree_with_enumeration(labels, shape):
    every = np.array(list(itertools.product(range(labels), repeat=shape[0] * shape[1])))
    for seed, smoothing in enumerate([0.3, 0.5, 0.7, 1.0, 2.0]):
        scene = random_scene(seed, shape, labels, noise=0.5, smoothing=smoothing)
        facts, _, noisy, cleaned = grids(scene)
        best = score(every.reshape(-1, *shape), noisy, smoothing).max()
        assert score(cleaned, noisy, smoothing) == pytest.approx(best)
        assert facts["optimal"] == (facts["upper_bound"] < best + 1e-6)
        assert show_of(scene).table["upper_bound"].min() >= best - 1e-9


def drawn(panel):
    sources = [trace["source"].split(",")[1] for trace in panel["data"] if "source" in trace]
    return [np.array(Image.open(io.BytesIO(base64.b64decode(text))), int) for text in sources]


def numbers(text):
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


@pytest.mark.parametrize("labels", [2, 3, 4])
def test_every_step_says_what_its_pictures_show(labels):
    scene = random_scene(labels, (9, 14), labels, noise=0.2, smoothing=0.64)
    (facts, original, noisy, _), show = grids(scene), played(scene)
    script = run_code(scene)
    assert (script["noisy"] == noisy).all() and script["best"].optimal
    assert script["best"].value == pytest.approx(facts["score"])
    path, changed = script["path"], (noisy != original).sum()
    marginals = np.stack([path.marginal(pixel) for pixel in script["grid"]], axis=1)
    colours = np.array([ImageColor.getrgb(colour) for colour in COLOURS[labels]])
    for step, chances in enumerate(marginals.reshape(-1, 9, 14, labels)):
        now = at_step(show, step)
        pictures, mixed = now["panels"]["pictures"], now["panels"]["marginals"]
        before, after = drawn(pictures)
        cleaned = (after[:, :, None] == colours).all(axis=-1).argmax(axis=-1)
        assert (before == colours[noisy]).all() and (after == colours[cleaned]).all()
        assert abs(drawn(mixed)[0] - chances @ colours).max() < 0.51
        wrong, undecided = (cleaned != original).sum(), (chances.max(axis=-1) < 0.9).sum()
        captions = [
            a["text"] for panel in (pictures, mixed) for a in panel["layout"]["annotations"]
        ]
        alpha = pytest.approx(path.alphas[step], rel=0.05)
        assert numbers(" ".join(captions)) == [changed, wrong, undecided, alpha]
        points, limit = score(cleaned, noisy, 0.64), float(now["readouts"]["upper bound"])
        assert float(now["readouts"]["score"]) == pytest.approx(points)
        assert float(now["readouts"]["original's score"]) == pytest.approx(
            score(original, noisy, 0.64)
        )
        ends = [trace["y"][-1] for trace in now["panels"]["bound"]["data"]]
        assert ends == pytest.approx([limit, limit, points, points], abs=0.011)
        assert limit >= facts["score"] - 1e-9
        if step < show["steps"] - 1:
            likeliest = np.take_along_axis(chances, cleaned[..., None], -1)[..., 0]
            assert likeliest == pytest.approx(chances.max(axis=-1), abs=1e-5)
            *counts, gap = numbers(now["sentence"])
            assert counts == [alpha, undecided, wrong] and gap >= facts["score"] - points - 1e-9
            assert "optimal" not in now["sentence"]
    assert numbers(now["sentence"]) == [changed, 126, wrong]
    assert "proves it optimal" in now["sentence"]
    assert ("original scores less" in now["sentence"]) == (
        score(original, noisy, 0.64) < points - 1e-6
    )


def test_optimal_is_not_said_without_a_proof():
    gap = EXAMPLES["A gap that stays open"]
    now, facts = check_show(gap), show_of(gap).facts
    assert "optimal" not in now["sentence"] and not facts["optimal"]
    assert numbers(now["sentence"])[-1] >= facts["upper_bound"] - facts["score"] > 0.4
    with holding({}):
        assert "optimal" not in check_show(EXAMPLES["A cat"])["sentence"]
    assert check_show(ImagesScene(pixels=blank(4), noise=0))["sentence"].endswith("optimal.")


@pytest.mark.parametrize("title", ["A cat", "A boat, in three colours", "A house, in four colours"])
def test_an_example_is_mostly_cleaned(title):
    facts = show_of(EXAMPLES[title]).facts
    assert facts["optimal"] and facts["wrong"] < facts["changed"] / 4
    assert facts["changed"] / facts["pixels"] == pytest.approx(EXAMPLES[title].noise, abs=0.03)


def test_specks_stay_put_as_the_picture_is_painted_and_the_noise_grows():
    scenes = random_scene(1, (12, 12), 3, noise=0.1), random_scene(2, (12, 12), 3, noise=0.3)
    few, many = (np.not_equal(*grids(scene.replace(seed=0))[1:3]) for scene in scenes)
    assert 0 < few.sum() < many.sum() and many[few].all()


@pytest.mark.parametrize("labels", [2, 3, 4])
def test_the_painter_and_the_solver_read_each_shade_alike(labels):
    for label, brush in enumerate(brushes(labels)):
        assert set(labelled((brush["shade"] + brush["shades"],), labels).flat) == {label}
    assert "".join(brush["shades"] for brush in brushes(labels)) == "0123456789abc"


def test_other_numbers_of_labels_lose_nothing_and_a_shrunk_copy_says_so():
    workspace, scene = Workspace(), random_scene(0, (64, 8), 2)
    workspace.open("images", scene)
    for labels, size in (4, "4×32"), (3, "5×40"):
        workspace.change("images", workspace.scene("images").replace(labels=labels))
        assert f"shrunk to {size}" in check_show(workspace.scene("images"))["notes"][0]
    workspace = Workspace.unpacked(workspace.packed())
    assert workspace.scene("images").replace(labels=2) == scene
    assert not show_of(scene).notes and "graph" not in workspace.drafts


def test_the_largest_pictures_of_pure_noise_fit_in_a_link():
    rng = np.random.default_rng(0)
    for labels, side in (2, 64), (3, 40), (4, 32):
        shades = rng.integers(0, labels, (side, side)) * 12 // (labels - 1)
        scene = ImagesScene(pixels=rows_of(shades), labels=labels)
        assert decode_link(link(scene, "http://localhost:8501").split("=")[1]) == scene


@pytest.mark.parametrize("pixels", [(), ("",), ("00", "0"), ("0x",), ("0" * 65,), ("0",) * 65])
def test_a_scene_with_a_broken_picture_is_refused(pixels):
    with pytest.raises(InputError, match="ixel"):
        ImagesScene().replace(pixels=pixels)


def test_a_drag_changes_only_a_slider_within_its_range():
    scene = ImagesScene()
    assert act(scene, Action("smoothing", point=(1.25,))) == scene.replace(smoothing=1.25)
    assert act(scene, Action("noise", point=(9,))) == scene.replace(noise=0.5)
    assert act(scene, Action("seed", point=(9,))) == scene


def test_a_lesson_marks_the_students_picture_under_its_own_settings():
    (beat,) = parse_lesson(
        "# L\nformat: 2\n## B\nscene: images, Thin lines are lost\nset: noise = 0\n"
        "show: editor, pictures\nomit: noisy picture\nPaint what survives.\ncheck: wrong = 0\n"
        "hint: {{wrong}} are lost.\nreveal: All {{pixels}} survive."
    ).beats
    assert not verdict(beat, beat.scene.replace(smoothing=0)).solved
    assert verdict(beat, beat.scene.replace(pixels=blank(3))).words == "All 9 survive."


def test_cleaning_a_picture_that_came_noisy_is_not_called_wrong():
    speck = ImagesScene(pixels=("0" * 8,) * 4 + ("000c0000",) + ("0" * 8,) * 3, noise=0)
    shown = show_of(speck)
    assert "changes 1 of 64 pixels" in shown.sentence["$each"][-1]
    assert "wrong" not in str([shown.sentence, shown.panels["pictures"].layout])
