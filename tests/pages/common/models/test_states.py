"""Johnson's pages on drawings with states, rules and fixed nodes, against enumeration."""

import json
import math
import random
import re
from dataclasses import asdict

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import linprog

import maxent_core as mx
from pages.common.display.typeset import explanations
from pages.common.display.view import view_of
from pages.common.models import space as model_space
from pages.common.models.backdrop import backdrop
from pages.common.models.drawn import model_of
from pages.common.models.space import axis_choices, choose_space
from pages.common.models.uai import load_model
from pages.common.runtime.formats import decode_scene, encode_scene, first_example, presets
from pages.common.runtime.jobs import show_of
from pages.common.scene.drawing import Drawing, File
from pages.common.scene.edge_list import format_edge_list, parse_edge_list
from pages.common.scene.scene import Action
from pages.paths.settings import PathsScene
from pages.relaxations.settings import RelaxationsScene
from pages.schedules.settings import SchedulesScene
from tests.pages.checks import at_step, check_show, played, run_code
from tests.pages.common.models.drawings import allowed_scores, random_drawing

SEEDS = range(24)


def typed(text):
    return parse_edge_list(text.replace("|", "\n"), Drawing(), "weights")


def solvable(seed):
    rng = random.Random(seed)
    while not (scores := allowed_scores(drawing := random_drawing(rng))):
        pass
    return rng, drawing, scores


def vertices(model, scores):
    return np.array([model.vertex(np.array(x)) for x in scores])


def realizable(points, moments):
    rows = np.vstack([points.T, np.ones(len(points))])
    return linprog(np.zeros(len(points)), A_eq=rows, b_eq=[*moments, 1]).success


def check_claims(scene, scores):
    show, model, drawing = show_of(scene), model_of(scene.drawing), scene.drawing
    assert show.panels, show.notes
    last, best = at_step(played(scene), show.steps - 1), max(scores.values())
    sentence, paint = last["sentence"], last["paint"]
    names, values = show.tables["Assignment"].values()
    x = tuple(max(value, 0) for value in values)
    assert names == drawing.names and scores[x] == pytest.approx(best)
    assert f"assignment = {dict(zip(names, x, strict=True))}" in show.code
    proved = show.facts["upper_bound"] < best + 1e-6
    assert show.facts["upper_bound"] > best - 1e-6 and ("roved optimal" in sentence) == proved
    if max(model.sizes) > 2:
        assert paint["states"] == list(x) and not paint["ringed_nodes"]
        assert ", ".join(f"{n} = {s}" for n, s in zip(names, x, strict=True)) in sentence
        assert np.sum(paint["shares"], axis=1) == pytest.approx(1, abs=1e-3)
        check_wording(scene)
    else:
        assert paint["ringed_nodes"] == np.flatnonzero(x).tolist()
    if re.search("not unique|tied vertices", sentence):
        assert sorted(scores.values())[-2] > best - 1e-6
    if "ends outside" in sentence:
        assert not realizable(vertices(model, scores), show.facts["end"])
    if "at a vertex" in sentence:
        assert abs(vertices(model, scores) - show.facts["end"]).max(axis=1).min() < 2e-3
    return show


def check_wording(scene):
    said = json.dumps([played(scene), asdict(explanations(scene))], ensure_ascii=False)
    assert not re.search("0/1|node is 0 or 1|a 0 or a 1|0s and 1s|being 1|Blue:|Indicator", said)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_paths_page(seed):
    rng, drawing, scores = solvable(seed)
    scene = PathsScene(drawing=drawing, entropy=["exact", "edgewise"][seed % 2], steps=8)
    show = check_claims(scene, scores)
    assert show.notes or show.facts["largest_distance"] < 1e-5
    assert check_show(scene.replace(picture="why"), validate=False)["panels"]
    assert run_code(scene)["score"] == pytest.approx(max(scores.values()))
    if scene.entropy == "exact" and max(node.states for node in drawing.nodes) > 2:
        step = rng.randint(1, 8)
        weights = np.array(list(scores.values())) / show.facts["alphas"][step]
        chances = np.exp(weights - weights.max()) / np.exp(weights - weights.max()).sum()
        shares = at_step(played(scene), step)["paint"]["shares"]
        for node, states in zip(shares, np.transpose(list(scores)), strict=True):
            assert node == pytest.approx(np.bincount(states, chances, len(node)), abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_relaxations_page(seed):
    rng, drawing, scores = solvable(seed + 100)
    entropy = rng.choice(["exact", "edgewise", "block"])
    picture = rng.choice(["flat", "solid", "score"])
    scene = RelaxationsScene(drawing=drawing, entropy=entropy, picture=picture)
    assert check_claims(scene, scores).facts["bounds"]["exact"] == pytest.approx(
        max(scores.values())
    )
    bounds = check_claims(scene.replace(view="tightening"), scores).facts["bounds"]
    assert (np.diff(bounds) < 1e-7).all()
    moved = view_of("relaxations").act(scene, Action("start", point=(rng.random(), rng.random())))
    show = check_claims(moved, scores)
    if moved.start.parts and not any("start is not used" in note for note in show.notes):
        assert realizable(vertices(model_of(drawing), scores), show.facts["start"])


@pytest.mark.parametrize("seed", SEEDS)
def test_every_view_of_schedules(seed):
    rng, drawing, scores = solvable(seed + 200)
    view = ["race", "work", "twins", "projections", "fan"][seed % 5]
    scene = SchedulesScene(drawing=drawing, view=view, entropy=rng.choice(["exact", "edgewise"]))
    scene = scene.replace(moved=rng.choice(["neither", "both", "proximal"]))
    if view == "twins":
        scene = view_of("schedules").act(scene, Action("start", point=(rng.random(), rng.random())))
    shown = check_show(scene, validate=False)
    assert shown["panels"] or (view == "projections" and not drawing.edges), shown["notes"]
    if shown["panels"]:
        made = run_code(scene)["model"]
        assert {x: made.score(dict(enumerate(x))) for x in scores} == pytest.approx(scores)
    if max(node.states for node in drawing.nodes) > 2:
        check_wording(scene)


@pytest.mark.parametrize(
    "text",
    [
        "a: [-1 -1]|b: 0|a b: must differ",
        "a: 3 states|b: 3 states|c: 3 states|a b: must differ|b c: must differ|a c: must differ",
        "a: [0 1]|b: [0 1]|a b: must differ",
    ],
)
def test_rules_under_which_every_assignment_ties(text):
    scores = allowed_scores(drawing := typed(text))
    check_claims(RelaxationsScene(drawing=drawing), scores)
    check_claims(PathsScene(drawing=drawing, entropy="edgewise"), scores)


def holds(text, values):
    """Whether "a = 1" or "a≠b" is true of these nodes' values."""
    left, sign, right = re.fullmatch(r"(\w+) ?([=≠]) ?(\w+)", text).groups()
    return (values[left] == (values[right] if right in values else int(right))) == (sign == "=")


def coordinate(title, values):
    """An axis's value at an assignment, read from its title alone."""
    total = 0
    for sign, kind, inside in re.findall(r"(−?) ?([ηP])\((.*?)\)", title):
        if kind == "P":
            value = sum(holds(part, values) for part in inside.split(" xor ")) == 1
        else:
            parts = inside.split(",") if "=" in inside else [f"{name}=1" for name in inside]
            value = all(holds(part, values) for part in parts)
        total += -value if sign else value
    return total


@pytest.mark.parametrize("seed", SEEDS)
def test_axes_and_corners_are_what_their_labels_say(seed):
    rng, drawing, scores = solvable(seed + 300)
    model, named = model_of(drawing), [dict(zip(drawing.names, x, strict=True)) for x in scores]
    choices = list(axis_choices(drawing, model))
    points, picked = vertices(model, scores), rng.sample(choices, min(2, len(choices)))
    scenery = backdrop(drawing, model, points, picked, None, "flat", False)
    space = scenery.space
    places = np.array([[coordinate(title, x) for title in space.titles] for x in named])
    assert space.of(points) == pytest.approx(places)
    names = [drawing.names[v] for v in space.variables]
    labels = [trace for trace in scenery.panel("", [], places).data if "text" in trace]
    for text, *corner in zip(
        *(labels[0][k] for k in ("text", "x", "y")) if labels else (), strict=True
    ):
        here = [x for x, place in zip(named, places, strict=True) if np.allclose(place, corner)]
        spelt = {"".join(str(x[name]) for name in names) for x in here}
        if "=" in text or "≠" in text:
            assert here == [x for x in named if all(holds(c, x) for c in text.split(", "))]
        elif more := re.fullmatch(r"(\d+) and (\d+) more", text):
            assert more[1] in spelt and len(spelt) == 1 + int(more[2])
        else:
            assert spelt == set(text.split(" or "))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_large_models_shortcut_draws_the_same_relaxed_polytope(seed, monkeypatch):
    _, drawing, scores = solvable(seed + 500)
    model = model_of(drawing)
    space = choose_space(drawing, model, vertices(model, scores), dimension=2)
    whole = model_space.entropy_projection(space, mx.edgewise_entropy(model)).corners
    monkeypatch.setattr(model_space, "_MOST_FEATURES_PROJECTED_WHOLE", 0)
    part = model_space.polytope_projection(space, model, exact=False).corners
    assert sorted(part.round(6).tolist()) == sorted(whole.round(6).tolist())


def test_the_axes_of_a_violated_cycle_show_its_inequality():
    through_zero = 0
    for states in (0, 1), (0, 2), (1, 2):
        scores = " ".join("1" if state in states else "-9" for state in range(3))
        nodes = f"a: [{scores}]|b: [{scores}]|c: [{scores}]"
        drawing = typed(f"{nodes}|a b: potts -5|b c: potts -5|a c: potts -5")
        model, every = model_of(drawing), allowed_scores(drawing)
        cycle = mx.most_violated_cycle(model, mx.edgewise_entropy(model).maximize([model.theta])[0])
        through_zero += any(term.state == 0 for term in cycle.cycle)
        space = choose_space(drawing, model, None, (), cycle)
        named = [dict(zip("abc", x, strict=True)) for x in every]
        places = np.array([[coordinate(title, x) for title in space.titles] for x in named])
        assert space.of(vertices(model, every)) == pytest.approx(places)
        flat = choose_space(drawing, model, None, (), cycle, 2).axes
        assert np.linalg.lstsq(flat.T, cycle.normal)[0] @ flat == pytest.approx(cycle.normal)
    assert through_zero


def test_contradictory_rules_are_named_and_no_others():
    contradictions = 0
    for seed in range(250):
        drawing = random_drawing(random.Random(seed), 5)
        if allowed_scores(drawing):
            continue
        contradictions += 1
        scene = [PathsScene, RelaxationsScene, SchedulesScene][seed % 3](drawing=drawing)
        hint = show_of(scene)
        assert not hint.panels and hint.notes[0].startswith("No assignment obeys")
        edges = [drawing.edges[i] for i in hint.paint.marked_edges]
        nodes = tuple(
            node
            if i in hint.paint.marked_nodes
            else replace(node, fixed=None, scores=(0,) * node.states)
            for i, node in enumerate(drawing.nodes)
        )
        assert not allowed_scores(Drawing(nodes, tuple(edges)))
        for edge in edges:
            assert allowed_scores(Drawing(nodes, tuple(e for e in edges if e is not edge)))
    assert contradictions > 10
    odd = typed("a b: must differ|b c: must differ|c d: not both|a c: must differ")
    (note,) = show_of(PathsScene(drawing=odd, entropy="edgewise")).notes
    assert "“must differ” on ab; “must differ” on bc; “must differ” on ac." in note


@pytest.mark.parametrize("seed", SEEDS)
def test_text_scenes_and_uai_files_keep_every_number(seed):
    _, drawing, scores = solvable(seed + 400)
    text, scene = format_edge_list(drawing, "weights"), PathsScene(drawing=drawing)
    assert parse_edge_list(text, drawing, "weights") == drawing
    retyped = parse_edge_list(text, Drawing(meaning=drawing.meaning), "weights")
    assert allowed_scores(retyped) == scores and format_edge_list(retyped, "weights") == text
    for mode in "plain", "targets":  # as on Singh's pages, with each edge's ends turned round
        lines = format_edge_list(drawing, mode).splitlines()
        turned = "\n".join(" ".join(line[:-1].split()[::-1]) + ":" for line in lines)
        assert allowed_scores(parse_edge_list(turned, drawing, mode)) == scores
    assert decode_scene(encode_scene(scene)) == scene
    opened = load_model(scene, [File("model.uai", mx.format_uai(model_of(drawing)))])[0].drawing
    assert not opened.file and opened.meaning == drawing.meaning
    assert allowed_scores(opened) == pytest.approx(scores, abs=1e-12)


def test_a_small_uai_file_is_a_drawing_and_its_evidence_fixes_nodes():
    model = File("a.uai", "BAYES 2  2 3  3  1 0  2 0 1  0  2 .3 .7  6 .5 .5 0 .2 .3 .5  1 2")
    scene = load_model(PathsScene(), [model])[0]
    assert scene.drawing.edges[0].table[1:3] == (pytest.approx(math.log(0.5)), None)
    seen = load_model(scene, [File("a.evid", "1 1 1")])[0]
    assert seen.drawing == load_model(PathsScene(), [model, File("a.evid", "1 1 1")])[0].drawing
    assert [node.fixed for node in seen.drawing.nodes] == [None, 1]
    assert float(show_of(seen).readouts["ln Z"].replace("−", "-")) == pytest.approx(math.log(0.72))
    large = mx.Model.from_factors({(v, v + 1): np.eye(10) for v in range(3)})
    locked = load_model(PathsScene(steps=3), [File("b.uai", mx.format_uai(large))])[0]
    assert locked.drawing.file and len(check_show(locked)["paint"]["shares"][0]) == 10
    assert not re.search(r": \S", format_edge_list(locked.drawing, "weights"))


@pytest.mark.parametrize(
    "text",
    [
        "a: [0, 1, 0.5], fixed to 2|b: 2 States|a b: [[0, 1], [2, -inf], [3, 4]]|b c: Not  Both",
        "a [0,1,0.5] fixed 2|b 2 states|a b [0,1; 2,x; 3,4]|b c not both",
        "a: [0; 1; 0,5] fixed=2 # seen|b: [0 0]|a-b: [0 1 2 × 3 4]|b, c: at most one;",
    ],
)
def test_other_ways_to_type_the_same_model(text):
    clean = "a: [0 1 0.5] fixed 2\nb: 2 states\nc: 1\na b: [0 1; 2 x; 3 4]\nb c: not both"
    assert format_edge_list(typed(text), "weights") == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 9 states", "States of a drawn node"),
        ("a: [1]", "at least two states"),
        ("a: 3 states fixed 3", "its states are 0 to 2"),
        ("a: 3 states|a b: [0 1 2; 3 4 5]", "3 rows of 2"),
        ("a: 8 states|b: 8 states|c: 8 states|d: 3 states|a b c d: potts 1", "Joint states"),
        ("a b: [0 1; 2 y]", "not a number"),
        ("a b: [0 1;|2 3]", "Close the bracket"),
        ("a b c: not both", "at most one"),
        ("a != b", "must differ"),
        ("a b: differ", "must differ"),
    ],
)
def test_a_bad_line_is_refused_by_its_cause(text, cause):
    with pytest.raises(mx.InputError, match=f"^Line .*{cause}"):
        typed(text)


def test_singhs_pages_use_the_graph_or_the_rules_or_say_why_not():
    independent = presets("paths")["Weighted independent set"].drawing
    colouring = presets("paths")["Map colouring"].drawing
    for page in "ellipsoid", "distributions", "counting":
        scene = view_of(page).scene()
        assert show_of(scene.replace(drawing=colouring, family="trees")).panels
        assert "has 3 states" in show_of(scene.replace(drawing=colouring, family="model")).notes[0]
        assert check_show(scene.replace(drawing=independent, family="model"))["panels"]
    assert "bridge" not in show_of(PathsScene(drawing=colouring)).offers
    sent = view_of("paths").act(PathsScene(drawing=independent), Action("bridge", 3))
    assert show_of(sent).panels


def test_the_objective_turns_the_scores_of_a_three_state_node():
    scene = presets("paths")["One node, three states"]
    x, y = show_of(scene).panels["polytope"].handles[0].point
    turned = view_of("paths").act(scene, Action("objective", point=(x - 0.1, y + 0.1)))
    assert show_of(scene).facts["best_assignment"] == [1]
    assert show_of(turned).facts["best_assignment"] == [2]


def test_no_picture_magnifies_rounding_or_spends_an_axis_on_what_a_rule_fixes():
    rules = (
        "a: 3 states\nb: 3 states\nc: 3 states\na b: must differ\nb c: potts 0.7\na c: potts -0.1"
    )
    drawing = parse_edge_list(rules, Drawing(), "weights")
    check_show(first_example("paths").with_drawing(drawing).replace(picture="path"), False)
    check_show(first_example("relaxations").with_drawing(drawing).replace(view="tightening"), False)
    race = check_show(first_example("schedules").with_drawing(drawing), False)
    layout = race["panels"]["path"]["layout"]
    assert {layout[f"{x}axis"]["title"]["text"] for x in "xy"} == {"P(a ≠ c)", "P(b ≠ c)"}
