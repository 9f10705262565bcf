"""All that the view of bounds on ln Z says and draws, against enumeration and HiGHS."""

import random
import re

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import logsumexp, softmax

from pages.common.models.drawn import model_of
from pages.common.runtime.formats import presets
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from pages.relaxations.settings import METHODS
from pages.relaxations.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code, show_of
from tests.pages.common.models.drawings import allowed_scores, random_drawing

EXAMPLES = {t: scene for t, scene in presets("relaxations").items() if scene.view == "bounds"}
SCENE = EXAMPLES["Bounds on ln Z"].replace(methods=tuple(METHODS), lens="automatic")


def quoted(pattern, sentence):
    found = re.search(pattern.replace("#", r"(−?[\d,]+(?:\.\d+)?)"), sentence)
    return found and float(found[1].replace("−", "-").replace(",", ""))


def moments_of(table, method):
    return np.column_stack([table[name] for name in table if name.startswith(f"{method} eta")])


def claims_checked(scene):
    """Returns the kinds of claim that the Show made."""
    scores, model, made = allowed_scores(scene.drawing), model_of(scene.drawing), set()
    vertices, values = model.vertex(np.array(list(scores))), np.array(list(scores.values()))
    table, sentences = show_of(scene).table, show_of(scene).sentence["$each"]
    for step, (alpha, said) in enumerate(zip(table["alpha"], sentences, strict=True)):
        log_z, chances = logsumexp(values / alpha), softmax(values / alpha)
        assert table["exact ln Z"][step] == pytest.approx(log_z, abs=1e-8)
        assert quoted(r"is # \(blue", said) == pytest.approx(log_z, abs=0.051)
        assert moments_of(table, "exact")[step] == pytest.approx(chances @ vertices, abs=1e-8)
        assert quoted("at least #", said) <= table["mean field ln Z"][step] <= log_z + 1e-9
        assert quoted("at most #", said) >= table["trees ln Z"][step] >= log_z - 1e-9
        guess = table["propagation ln Z"][step]
        assert (guess is None) == ("has not settled" in said) != table["propagation settled"][step]
        if "outside the polytope" in said and step % 4 == 0:
            mixes = np.vstack([vertices.T, np.ones(len(values))])
            target = np.append(moments_of(table, "propagation")[step], 1)
            assert linprog(0 * values, A_eq=mixes, b_eq=target).status == 2
        if side := re.search(r"one state of (\w+) gets", said):
            states = np.array(list(scores))[:, scene.drawing.names.index(side[1])]
            second, first = np.sort(np.bincount(states, chances))[-2:]
            assert first == pytest.approx(second)
            assert first == pytest.approx(quoted("truth is #", said), abs=1e-3)
        assert "too high" not in said or guess > log_z
        assert "too low" not in said or guess < log_z
        assert "is right" not in said or abs(guess - log_z) <= 1e-4
        made |= set(re.findall("not settled|outside|picked|too high|too low|is right", said))
    return made


def test_every_claim_holds_on_the_examples_and_on_random_models():
    rng = random.Random(14)
    drawings = [scene.drawing for scene in EXAMPLES.values()]
    drawings += [d for _ in range(25) if allowed_scores(d := random_drawing(rng))]
    made = set()
    for drawing in drawings:
        check_show(scene := SCENE.replace(drawing=drawing), validate=False)
        made |= claims_checked(scene)
    assert len(made) == 6


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Bounds on ln Z", "at least 3.282 by mean field (orange) and at most 4.995"),
        ("Mean field breaks symmetry", "gets chance 0.979, where the truth is 0.5."),
        ("Bethe's guess is no bound", "too low"),
        ("Propagation leaves the polytope", "settles outside the polytope"),
        ("Propagation fails to settle", "not settled after 200 sweeps"),
    ],
)
def test_an_example_opens_on_what_its_title_says_and_its_python_agrees(title, words):
    scene = EXAMPLES[title]
    show, ran = show_of(scene), run_code(scene)
    check_show(scene)
    assert words in show.sentence["$each"][show.start] and not show.notes
    assert ran["exact"].objectives / ran["alphas"] == pytest.approx(show.table["exact ln Z"])
    if "propagation" in scene.methods:
        assert ran["propagation"].moments == pytest.approx(moments_of(show.table, "propagation"))
    else:
        assert ran["bounds"].lower == pytest.approx(show.table["mean field ln Z"])


def test_mean_field_is_drawn_on_the_surface_of_products_and_the_truth_off_it():
    data = at_step(played(EXAMPLES["Mean field breaks symmetry"]), 0)["panels"]["polytope"]["data"]
    for role, off in ("products", 0), ("mean field", 0), ("exact", 0.25):
        trace = next(trace for trace in data if trace["meta"]["role"] == role)
        x, y, z = (np.array(trace[axis], float) for axis in "xyz")
        assert len(x) > 30 and np.nanmax(abs(z - x * y)) == pytest.approx(off, abs=1e-3)


def test_unsettled_messages_are_marked_and_damping_is_offered():
    scene = EXAMPLES["Propagation fails to settle"]
    keys = [t["name"] for panel in show_of(scene).panels.values() for t in panel.data]
    assert {"did not settle", "its last swing"} <= set(keys) and "damp" in show_of(scene).offers
    damped = show_of(VIEW.act(scene, Action("damp")))
    assert None not in damped.facts["bethe"] and not damped.offers


def test_a_wide_graph_keeps_its_bounds_and_a_huge_one_is_refused():
    wide = SCENE.replace(drawing=generate("complete", 22, 0, True, "ising"), errors=True)
    shown = check_show(wide)
    assert "too wide" in shown["notes"][0] and "in truth" not in shown["sentence"]
    assert shown["panels"]["values"]["title"] == "Each value minus the lower bound"
    huge = check_show(SCENE.replace(drawing=generate("complete", 80, 0, True, "ising")))
    assert not huge["panels"] and "log_partition_bounds" in huge["notes"][0]
