"""What /paths and /relaxations say, mark and export, against enumeration and HiGHS."""

import re
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linprog

import maxent_core as mx
from pages.common.display.text import number
from pages.common.models.drawn import model_of
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import exported, solved
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.graphs import from_graph
from pages.common.scene.scene import Action
from pages.paths import view as paths
from pages.paths.settings import PathsScene
from pages.relaxations import view as relaxations
from pages.relaxations.settings import RelaxationsScene
from tests.core.graphical import cases
from tests.pages.checks import at_step, check_show, played, run_code, show_of


def drawn(nodes, edges, meaning="weights"):
    return Drawing(
        tuple(
            Node(name, 0.1 * i, 0, w)
            for i, (name, w) in enumerate(zip("edcba", nodes, strict=False))
        ),
        tuple(Edge(ends, weight) for ends, weight in edges.items()),
        meaning,
    )


def random_drawing(rng, seed):
    """Small integers tie often. Some models get a huge weight, and some forbidden entries."""
    size = int(rng.integers(3, 6))
    pairs = [pair for pair in combinations(range(size), 2) if rng.random() < 0.8]
    count = size + len(pairs)
    weights = rng.integers(-2, 3, count).astype(float) if seed % 4 else rng.normal(size=count)
    if seed % 3 == 0:
        weights[rng.integers(count)] = rng.choice([-1e8, -3e3, 3e3])
    nodes, edges = weights[:size].tolist(), dict(zip(pairs, weights[size:].tolist(), strict=True))
    if seed % 5 == 4:
        theta = {(v,): w for v, w in enumerate(nodes)} | edges
        theta = {feature: np.clip(w, -40, 40) for feature, w in theta.items()}
        model = mx.Model(theta, 0, [{0: 1, 1: 1}, {1: 0, 2: 1}])
        return Drawing(file=File("model.uai", mx.format_uai(model)))
    return drawn(nodes, edges, ["weights", "weights", "ising", "maxcut"][seed % 5])


def local_bound(model):
    """The pairwise linear program, written out afresh."""
    unit, rows, limits = np.eye(len(model.theta)), [], []
    for u, v in (feature for feature in model.features if len(feature) == 2):
        both = unit[model.features.index((u, v))]
        rows += [both - unit[u], both - unit[v], unit[u] + unit[v] - both]
        limits += [0, 0, 1]
        if {u: 1, v: 1} in model.forbidden:
            rows, limits = [*rows, both], [*limits, 0]
        if {u: 0, v: 1} in model.forbidden:
            rows, limits = [*rows, unit[v] - both], [*limits, 0]
    result = linprog(-model.theta, rows or None, limits or None, bounds=(0, 1))
    assert result.success
    return model.constant - result.fun


def realizable(model, moments):
    points = cases.vertices(model)
    rows = np.vstack([points.T, np.ones(len(points))])
    return linprog(np.zeros(len(points)), A_eq=rows, b_eq=[*moments, 1]).success


def check_answer(scene, show, last):
    """The sentence, the rings, the CSV and the Python hold one assignment. Returns its score."""
    drawing, model = scene.drawing, model_of(scene.drawing)
    names, values = show.tables["Assignment"].values()
    bits = [int(value == 1) for value in values]
    score, ones = model.score(dict(enumerate(bits))), np.flatnonzero(bits).tolist()
    assert names == (drawing.names or list(map(str, model.variables)))
    assert last["paint"]["ringed_nodes"] == (ones if drawing.nodes else [])
    assert f"assignment = {dict(zip(names, bits, strict=True))}" in show.code
    if said := re.search(r"nodes? (\w(?:, \w)*(?: and \w)?) (?:to 1|from)", last["sentence"]):
        assert re.split(", | and ", said[1]) == [names[v] for v in ones]
    elif re.search("every node|no edge", last["sentence"]):
        assert len(set(bits)) == 1
    else:
        assert re.search("stall|of the way", last["sentence"])
    return score


def check_claims(scene):
    show, model = show_of(scene), model_of(scene.drawing)
    last = at_step(played(scene), show.steps - 1)
    sentence, readouts, facts = last["sentence"], last["readouts"], show.facts
    scores = np.sort(cases.vertices(model) @ model.theta + model.constant)
    best, slack = scores[-1], 1e-6
    score = check_answer(scene, show, last)
    assert score == pytest.approx(best, abs=slack) and facts["upper_bound"] >= best - slack
    proved = facts["upper_bound"] < best + slack
    assert "roved optimal" not in sentence or proved
    assert not re.search("Not tight|only proves", sentence) or not proved
    assert ("proved optimum" in readouts or facts.get("proved", False)) == proved
    for label in readouts.keys() & {"true best", "proved optimum"}:
        assert readouts[label] in [number(score, digits) for digits in range(6, 18)]
    if re.search("not unique|tied vertices", sentence):
        assert scores[-2] > best - slack
    if "ends outside" in sentence:
        assert not realizable(model, facts["end"])
    if "at a vertex" in sentence:
        assert facts["end"].round() @ model.theta + model.constant > best - slack
    if "no cycle" in sentence and "end" in facts:
        cycle = mx.most_violated_cycle(model, facts["end"])
        assert not cycle or cycle.violation < 1e-5
    if facts.get("leaves_at"):
        assert scene.entropy != "exact"
    return show, model, sentence


@pytest.mark.parametrize("seed", range(15))
def test_every_claim_of_the_paths_page(seed):
    rng = np.random.default_rng(seed)
    beta, steps = [("", 24), ("0.7^k", 120), ("", 3), ("1/k", 60)][rng.integers(4)]
    entropy = ["exact", "edgewise"][seed % 2]
    scene = PathsScene(drawing=random_drawing(rng, seed), entropy=entropy, beta=beta, steps=steps)
    show, model, sentence = check_claims(scene)
    assert check_show(scene.replace(picture="why"), validate=False)["sentence"] == sentence
    bound = local_bound(model) if entropy == "edgewise" else cases.best_score(model)
    assert show.facts["upper_bound"] == pytest.approx(bound, abs=1e-6)
    assert show.notes or show.facts["largest_distance"] < 1e-5
    assert "stall" not in sentence
    if leaves_at := show.facts["leaves_at"]:
        alphas = [0.97 * leaves_at]
        outside = mx.regularized_path(model, mx.edgewise_entropy(model), alphas).moments[0]
        assert mx.most_violated_cycle(model, outside)


@pytest.mark.parametrize("seed", range(20))
def test_every_claim_of_the_relaxations_page(seed):
    rng = np.random.default_rng(seed)
    entropy = ["exact", "edgewise", "block", "tree"][rng.integers(4)]
    scene = RelaxationsScene(drawing=random_drawing(rng, seed), entropy=entropy, picture="flat")
    show, model, sentence = check_claims(scene)
    best, bound = cases.best_score(model), local_bound(model)
    expected = {"exact": best, "edgewise": bound, "block": bound, "tree": bound}
    assert show.facts["bounds"] == pytest.approx(expected, abs=1e-6)
    if "cut off" not in sentence:
        end = show.facts["end"] @ model.theta + model.constant
        assert end == pytest.approx(expected[entropy], abs=1e-2)
    bounds = check_claims(scene.replace(view="tightening"))[0].facts["bounds"]
    assert (bounds[0], bounds[-1]) == pytest.approx((bound, best), abs=1e-6)


@pytest.mark.parametrize("entropy", ["exact", "edgewise"])
def test_a_tie_of_the_relaxation_alone_is_not_a_tie_of_assignments(entropy):
    drawing = drawn([2.0, 1.0, 1.0], dict.fromkeys([(0, 1), (0, 2), (1, 2)], -3.0))
    _, model, sentence = check_claims(RelaxationsScene(drawing=drawing, entropy=entropy))
    scores = sorted(model.score(dict(enumerate(x))) for x in product((0, 1), repeat=3))
    assert scores[-2:] == [1, 2] and local_bound(model) == pytest.approx(2)
    assert {"exact": "but end apart", "edgewise": "ends outside"}[entropy] in sentence
    real = presets("relaxations")["The barrier can move the end"]
    assert "The optimum is not unique" in check_show(real)["sentence"]


def test_a_huge_penalty_hides_neither_the_end_of_the_path_nor_its_score():
    drawing = drawn([-1e9, 0.5, 0.25], {(1, 2): -3.0, (0, 1): 1.0})
    for scene in PathsScene(drawing=drawing), RelaxationsScene(drawing=drawing):
        assert show_of(scene).facts["end"][:3] == pytest.approx([0, 1, 0], abs=0.01)
        assert "only node d to 1 scores 0.5" in check_show(scene)["sentence"]
    assert check_show(scene)["readouts"]["score θ·η"] == "0.5"


def test_after_tightening_the_edgewise_path_is_offered_the_blocks():
    triangle = presets("relaxations")["A frustrated triangle"]
    scene = relaxations.VIEW.act(triangle, Action("tighten")).replace(entropy="edgewise")
    for beside in (), ("block",):
        (offer,) = show_of(scene.replace(beside=beside)).offers
        followed = relaxations.VIEW.act(scene.replace(beside=beside), Action(offer))
        assert followed.blocks == scene.blocks and show_of(followed).facts["proved"]


def test_advice_never_leads_to_another_refusal():
    theta = dict.fromkeys([tuple(range(9 * k, 9 * k + 9)) for k in range(3)], 1.0)
    thin = Drawing(file=File("thin.uai", mx.format_uai(mx.Model(theta))))
    model = mx.Model(theta | dict.fromkeys(combinations(range(27), 2), 1.0))
    wide = Drawing(file=File("wide.uai", mx.format_uai(model)))
    for entropy in "exact", "edgewise":
        hint = show_of(PathsScene(drawing=wide, entropy=entropy))
        assert not hint.offers and "Tightening" in hint.notes[0] and "Use " not in hint.notes[0]
    for view, scene in [
        (paths.VIEW, PathsScene(drawing=thin, entropy="edgewise", steps=2)),
        (relaxations.VIEW, RelaxationsScene(drawing=wide)),
    ]:
        (offer,) = show_of(scene).offers
        assert show_of(view.act(scene, Action(offer))).panels
    with pytest.raises(mx.InputError, match="The block entropy"):
        mx.edgewise_entropy(model)
    assert mx.block_entropy(model, []).regions


@pytest.mark.parametrize("scene", [PathsScene(steps=3), RelaxationsScene(view="tightening")])
def test_a_large_cut_is_ringed_and_exported_by_name(scene):
    graph = nx.relabel_nodes(nx.cycle_graph(41), lambda v: f"city {(7 * v) % 41}")
    scene = scene.replace(drawing=from_graph(graph, "maxcut"))
    show, last, made = show_of(scene), check_show(scene), run_code(scene)
    side = {scene.drawing.names[v] for v in last["paint"]["ringed_nodes"]}
    assert nx.cut_size(graph, side) == made["score"] == 40
    assert f"the {len(side)} ringed nodes" in last["sentence"]
    head, *rows = exported(show).tables["Assignment"].splitlines()
    assert head.endswith("node,side") and len(rows) == 41
    assert {row[:-2] for row in rows if row.endswith(",1")} == side
    assert {name for name, bit in made["assignment"].items() if bit} == side
    assert "Assignment" not in solved(show).played
