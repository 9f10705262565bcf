"""All that the two views of the rivals say, against enumeration and an LP of the test's own."""

import math
import random
import re
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, Edge
from pages.common.scene.graphs import generate
from pages.common.scene.tables import factors_of
from tests.pages.checks import check_show, run_code, show_of
from tests.pages.common.models.drawings import allowed_scores, random_drawing, score

EXAMPLES = presets("schedules")
RACE, TIE = EXAMPLES["A rival wins on a square"], EXAMPLES["Two paths, two ends of a tie"]


def lp_value(drawing):
    """Over a table of chances for each node and edge, which agree wherever two overlap."""
    factors = factors_of(drawing)
    cells = [(s, x) for s, table in factors.items() for x in product(*map(range, table.shape))]
    scores = np.array([factors[s][x] for s, x in cells])
    for k, (scope, x) in enumerate(cells):
        if len(scope) == 1 and drawing.nodes[scope[0]].fixed not in (None, x[0]):
            scores[k] = -np.inf

    def chance(scope, states):
        return np.array(
            [s == scope and all(x[s.index(v)] == k for v, k in states.items()) for s, x in cells],
            float,
        )

    rows = [chance(scope, {}) for scope in factors]
    for first, second in combinations(factors, 2):
        shared = list(set(first) & set(second))
        for x in product(*(range(drawing.nodes[v].states) for v in shared)):
            states = dict(zip(shared, x, strict=True))
            rows.append(chance(first, states) - chance(second, states))
    totals, allowed = np.arange(len(rows)) < len(factors), np.isfinite(scores)
    return -linprog(-scores[allowed], A_eq=np.array(rows)[:, allowed], b_eq=1.0 * totals).fun


def drawings(seed, count):
    rng = random.Random(seed)
    known = [scene.drawing for scene in EXAMPLES.values() if scene.view in ("rivals", "ends")]
    return known + [d for _ in range(count) if allowed_scores(d := random_drawing(rng))]


def test_every_claim_of_the_race_holds():
    verdicts = set()
    for drawing in drawings(14, 20):
        scene, value = RACE.replace(drawing=drawing), lp_value(drawing)
        show, said = show_of(scene), check_show(scene, validate=False)["sentence"]
        table, costs, best = {k: np.array(v) for k, v in show.table.items()}, {}, {}
        assert show.facts["lp_value"] == pytest.approx(value, abs=1e-7)
        for name in show.facts["methods"]:
            sweeps, bounds, scores = (table[k][table["method"] == name] for k in list(table)[1:])
            assert (np.diff(bounds) <= 0).all() and bounds[-1] >= value - 1e-7
            costs[name] = min(sweeps[bounds - value <= scene.gap], default=math.inf)
            best[name] = scores[-1]
            if scores[-1] > -math.inf:
                states = show.tables["Best assignments"][name]
                assert score(drawing, states) == pytest.approx(scores[-1])
        own, *others = costs.values()
        verdict = ["A tie", "A rival wins", "Entropy wins"][int(np.sign(own - min(others)))]
        assert said.startswith(verdict) and f" in {min(costs.values()):,} sweep" in said
        assert "stuck" not in said or costs["MPLP"] == math.inf
        own, *others = best.values()
        assert ("Best score so far" in said) == (own != pytest.approx(max(others)))
        assert (", by the schedule" in said) == (own > max(others) + 1e-9)
        verdicts |= {verdict, *re.findall("stuck|Best score so far", said)}
    assert verdicts >= {"A rival wins", "Entropy wins", "stuck", "Best score so far"}


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("A rival wins on a square", "A rival wins: MPLP"),
        ("Entropy wins on a long chain", "Entropy wins"),
        ("MPLP sticks above the LP value", "MPLP is stuck 0.245 above"),
    ],
)
def test_a_race_shows_what_its_title_says_and_its_python_agrees(title, words):
    scene = EXAMPLES[title]
    assert words in check_show(scene)["sentence"] and not show_of(scene).notes
    bounds = [trace.bounds.min() for trace in run_code(scene)["traces"]]
    assert bounds == pytest.approx(show_of(scene).facts["last_bounds"])


def test_no_winner_is_named_before_it_arrives():
    show = show_of(EXAMPLES["Entropy wins on a long chain"])
    for counter, said in zip(show.counter["$each"], show.sentence["$each"], strict=True):
        assert ("wins" in said) == (int(counter.split()[0]) >= show.facts["sweeps_to_gap"][0])


def test_a_run_that_is_cut_short_says_so():
    scene = EXAMPLES["MPLP sticks above the LP value"]
    assert "not truly beaten: entropy" in check_show(scene.replace(steps=2))["notes"][0]
    assert "not solved in full" in check_show(scene.replace(cap=1))["notes"][0]


def test_a_tie_is_claimed_only_of_two_different_optimal_points():
    kinds = set()
    for drawing in drawings(15, 20):
        scene = TIE.replace(drawing=drawing)
        said, show = check_show(scene, validate=False)["sentence"], show_of(scene)
        distance = abs(show.facts["entropy_end"] - show.facts["central_end"]).max()
        ends = [show.table[f"{path} score"][-1] for path in ("entropy", "central")]
        assert ends == pytest.approx([lp_value(drawing)] * 2, abs=2e-3)
        assert ("same point" in said) == (distance <= 1e-3)
        assert ("ties for the best" in said) == (distance > 1e-3)
        kinds.add("same point" in said)
    assert kinds == {True, False}


def test_the_tied_face_is_drawn_and_a_near_tie_is_no_tie():
    shown = check_show(TIE)
    face = next(t for t in shown["panels"]["face"]["data"] if t["meta"]["role"] == "face")
    assert (face["x"], face["y"]) == (pytest.approx([0, 1]), pytest.approx([3, 3]))
    assert "η(bc) = 0.36 and the central path 0.427" in shown["sentence"]
    assert run_code(TIE)["central"].moments[-1] == pytest.approx(show_of(TIE).facts["central_end"])
    near = {"nodes": [["a", 0, 0, 1 + 1e-6], ["b", 1, 1, 1]], "edges": [[[0, 1], -2]]}
    assert "still apart" in check_show(TIE.replace(drawing=near))["sentence"]


@pytest.mark.parametrize("scene", [RACE, TIE])
def test_a_huge_model_is_refused(scene):
    shown = check_show(scene.replace(drawing=generate("complete", 60, 0, True, "ising")))
    assert not shown["panels"] and "from Python" in shown["notes"][0]
    assert "up to 1,000 edges, and this model counts as 1,770." in shown["notes"][0]
    large = Drawing(generate("path", 8).nodes, (Edge(tuple(range(8))),))
    assert "counts as 4,096" in check_show(scene.replace(drawing=large))["notes"][0]
