"""Figure 1, against distributions that are written out state by state."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import entr, rel_entr, softmax

import maxent_core as mx
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.graphs import generate
from pages.paths.settings import PathsScene
from pages.paths.slices import Tables, divergences, entropies, slices, weights_of
from tests.pages.checks import at_step, check_show, played, show_of

OPENING = presets("paths")["Why the two methods meet"]


def random_model(seed):
    rng = np.random.default_rng(seed)
    size = 2 + seed % 4
    groups = [(v,) for v in range(size)] + list(combinations(range(size), 2))
    groups = [group for group in groups if len(group) == 1 or rng.random() < 0.7]
    groups += [(0, 1, 2)] if seed % 6 == 5 else []
    weights = rng.integers(-2, 3, len(groups)) if seed % 3 == 0 else rng.normal(size=len(groups))
    forbidden = [{0: 1, 1: 1}] if seed % 5 == 2 else []
    return mx.Model(dict(zip(groups, weights.tolist(), strict=True)), forbidden=forbidden)


class Enumerated:
    """Reads a point's tables as a joint distribution, or as one for each feature."""

    def __init__(self, model, path):
        states = np.array(list(product((0, 1), repeat=len(model.variables))))
        barred = [np.all([states[:, v] == s for v, s in f.items()], 0) for f in model.forbidden]
        self.states = states[~np.any([*barred, states[:, 0] < 0], axis=0)]
        self.features = np.array([self.states[:, list(f)].all(axis=1) for f in model.features]).T
        self.model, self.exact, tables = model, path.entropy.exact, Tables(path)
        blank = len(model.theta) - len(model.variables)
        certain = np.pad(200.0 * self.states - 100, [(0, 0), (0, blank)])
        self.holds = tables.of(replace(path, parameters=path.entropy.share(certain))).round()
        self.signs = tables.signs

    def read(self, tables):
        """The distributions, and the score."""
        tables = np.maximum(tables, 1e-150)
        if self.exact:
            joint = np.exp(self.holds @ (self.signs * np.log(tables)))
            assert joint @ self.holds == pytest.approx(tables, abs=1e-7)
            return joint, joint @ self.features @ self.model.theta
        signed = np.linalg.lstsq(self.holds.T, tables)[0]  # Locally consistent, but maybe negative.
        assert signed @ self.holds == pytest.approx(tables, abs=1e-5)
        parts = [
            np.bincount(self.states[:, list(f)] @ 2 ** np.arange(len(f)), signed)
            for f in self.model.features
        ]
        return np.concatenate(parts).clip(1e-150), signed @ self.features @ self.model.theta


@pytest.mark.parametrize("make", [mx.exact_entropy, mx.edgewise_entropy])
@pytest.mark.parametrize("seed", range(10))
def test_both_outlines_are_level_sets_that_touch_the_plane_at_the_iterate(seed, make):
    model = random_model(seed)
    entropy, betas = make(model), [20, 2, 1, 0.5, 0.5]
    path = mx.proximal_path(model, entropy, betas)
    cuts = slices(model, path, path).steps
    assert all(cuts)
    truth = Enumerated(model, path)
    for k, cut in enumerate(cuts):

        def read(point, cut=cut):
            return truth.read(cut.frame[0] + (point - cut.previous) @ cut.frame[1:])

        (before, _), (now, score) = read(cut.previous), read(cut.current)
        if entropy.exact:
            assert now == pytest.approx(softmax(truth.features @ model.theta / path.alphas[k]))
        level, radius = entr(now).sum(), rel_entr(now, before).sum()
        assert (score, level, radius) == pytest.approx(
            (path.values[k], entropies(path)[k + 1], divergences(path, entropies(path))[k]),
            abs=1e-7,
        )
        size = np.ptp(cut.view, axis=0)
        for outline, excess in (
            (cut.ball, lambda p, before=before, radius=radius: rel_entr(p, before).sum() - radius),
            (cut.level_set, lambda p, level=level: level - entr(p).sum()),
        ):
            # It begins at the iterate, and nothing in it scores more.
            assert abs(outline[0] - cut.current) / size == pytest.approx([0, 0], abs=1e-4)
            assert (outline[:, 1].max() - score) / size[1] < 1e-4
            for point in outline[::3]:
                inside, height = read(cut.previous + 0.998 * (point - cut.previous))
                assert excess(inside) < 1e-9
                assert height == pytest.approx(0.002 * cut.previous[1] + 0.998 * point[1], abs=1e-5)
                beyond = cut.previous + 1.002 * (point - cut.previous)
                tables = cut.frame[0] + (beyond - cut.previous) @ cut.frame[1:]
                if tables.min() > 0 and (cut.view[0] < point).all() and (point < cut.view[1]).all():
                    assert excess(read(beyond)[0]) > -1e-9
        for corner in cut.polytope:
            tables = cut.frame[0] + (corner - cut.previous) @ cut.frame[1:]
            assert tables.min() == pytest.approx(0, abs=1e-6)
    assert weights_of(path)[1:] == pytest.approx(np.outer(1 / path.alphas, model.theta))


def drawn(panel, role):
    traces = [t for t in panel["data"] if t["meta"]["role"] == role and t["x"]]
    return np.array([traces[-1]["x"], traces[-1]["y"]]).T


def test_the_page_opens_on_the_whole_slice_with_the_path_in_it():
    check_show(OPENING)
    now = at_step(played(OPENING), OPENING.step)
    panel, chances = now["panels"]["slice"], softmax(np.array([0, -1, -1, 1]) / 1.25)
    assert (panel["kind"], "zoom" in panel["title"]) == ("slice", False)
    assert np.unique(drawn(panel, "polytope")[:, 1]) == pytest.approx([-1, 0, 1])
    assert drawn(panel, "path")[[0, -1], 1] == pytest.approx([-0.25, 1], abs=1e-3)
    assert drawn(panel, "plane")[:, 1] == pytest.approx(chances @ [0, -1, -1, 1], abs=1e-4)
    assert now["readouts"]["entropy H"] == f"{entr(chances).sum():.4g}"
    before = softmax(np.array([0, -1, -1, 1]) / 2.5)
    assert now["readouts"]["step size D"] == f"{rel_entr(chances, before).sum():.4g}"
    assert "by construction" in now["readouts"]["distance"] and "same point" in now["sentence"]
    steps = drawn(now["panels"]["weights"], "steps")
    assert np.diff(steps, axis=0) == pytest.approx(np.array([[-0.4, 1.2]] * 2))


@pytest.mark.parametrize("entropy", ["exact", "edgewise"])
@pytest.mark.parametrize(
    "drawing",
    [
        presets("paths")["One edge"].drawing,
        presets("paths")["Five-cycle, max-cut"].drawing,
        Drawing((Node("a", 0, 0, 1.0), Node("b", 1, 1, 2.0)), (Edge((1, 0), -1e8),)),
        generate("grid", 3),
    ],
)
def test_cold_steps_stay_in_view_or_say_that_they_are_too_fine(drawing, entropy):
    scene = PathsScene(drawing=drawing, entropy=entropy, picture="why", beta="0.6^k", steps=14)
    show, radii = played(scene), show_of(scene).facts["divergences"]
    for step in range(1, 15):
        panel = at_step(show["panels"]["slice"], step)
        if "Too fine" in panel["title"]:
            assert radii[step] < 1e-7
            continue
        low, high = np.array([panel["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]).T
        ball, level_set, point = (
            (drawn(panel, role) - low) / (high - low) for role in ("ball", "level set", "iterates")
        )
        assert ball.min() > 0 and ball.max() < 1 and np.ptp(ball, axis=0).min() > 0.14
        assert [ball[:, 1].max(), level_set[:, 1].max()] == pytest.approx(
            [point[0, 1]] * 2, abs=2e-3
        )


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        (Drawing((Node("a", 0, 0, 1.0),)), "only a line"),
        (Drawing((Node("a", 0, 0, 0.0), Node("b", 1, 1, 0.0))), "barely move"),
    ],
)
def test_it_says_why_there_is_no_slice(drawing, reason):
    panels = check_show(PathsScene(drawing=drawing, picture="why"))["panels"]
    assert reason in panels["slice"]["message"]


def test_far_past_the_end_of_a_tie_h_and_d_stay_put():
    model = mx.Model({(0,): 0.3, (1,): 0.1, (2,): 0.2, (0, 1): -9.0, (0, 2): -9.0, (1, 2): 0.0})
    path = mx.proximal_path(model, mx.exact_entropy(model), 0.7 ** np.arange(140))
    assert entropies(path)[40:] == pytest.approx(np.log(2))
    assert divergences(path, entropies(path))[40:].max() < 1e-9
