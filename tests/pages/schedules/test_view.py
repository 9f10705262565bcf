import itertools

import msgspec
import numpy as np
import pytest
from scipy.optimize import linprog

from pages.common.runtime.formats import presets
from pages.common.runtime.migration import from_version_1
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from pages.schedules.settings import KINDS
from pages.schedules.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code, show_of

EXAMPLES = presets("schedules")
EDGE = EXAMPLES["Not any β will do: 2ᵏ stalls"]
GRID = EXAMPLES["Ranked by inner work"]
VIEWS = ["race", "work", "twins", "fan"]
STATES = np.array([(a, b, a * b) for a, b in itertools.product([0, 1], repeat=2)])


def gibbs(theta):
    weights = np.exp(STATES @ theta - (STATES @ theta).max())
    return weights @ STATES / weights.sum()


def facts(scene, **changes):
    return show_of(scene.replace(**changes)).facts


@pytest.mark.parametrize(
    "title", [t for t in EXAMPLES if EXAMPLES[t].view not in ("rivals", "ends")]
)
def test_every_example_is_drawn_and_its_code_gives_its_numbers(title):
    scene = EXAMPLES[title]
    assert check_show(scene)["panels"]
    shown, made = facts(scene), run_code(scene)
    if scene.view == "twins":
        assert made["distances"] == pytest.approx(shown["distances"][1:], abs=1e-12)
    elif scene.view == "projections":
        assert made["marginals"][-1] == pytest.approx(shown["solution"], abs=1e-4)
    elif scene.view == "fan":
        assert np.array(made["ends"])[:, :2] == pytest.approx(shown["ends"], abs=1e-4)
    else:
        assert [gaps[-1] for gaps in made["gaps"]] == pytest.approx(shown["last_gaps"], abs=1e-9)


def test_doubling_beta_stalls_at_temperature_one():
    found = facts(EDGE)
    assert found["stalls_at"] == [pytest.approx(1), None]
    assert found["end"] == pytest.approx(gibbs(np.array([1, 0.5, -2])), abs=1e-4)
    assert "“β = 2^k” stalls at α = 1," in check_show(EDGE)["sentence"]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("beta = k^2", 6 / np.pi**2),
        ("α = 0.5 + 1/k", 0.5),
        ("β = k", None),
        ("α = 1/ln(k+1)", None),
    ],
)
def test_a_stall_is_judged_by_the_limit_and_not_by_the_steps_shown(text, limit):
    assert facts(EDGE, schedules=text)["stalls_at"] == [limit and pytest.approx(limit, rel=1e-4)]


def ranking(scene, **changes):
    return check_show(scene.replace(view="work", **changes), validate=False)["panels"]["ranking"][
        "rows"
    ]


@pytest.mark.parametrize("text", ["β = k^3/(k^2+1)", "β = 1e3 + k", "α = 1, 0.99, 0.98, 0.97"])
def test_a_schedule_that_only_ran_out_of_steps_does_not_stall(text):
    last = check_show(EDGE.replace(schedules=text))
    assert "stall" not in last["sentence"] and not last["notes"]
    assert ranking(EDGE, schedules=text)[1][3].startswith("not reached in")


def test_a_stall_is_blamed_only_if_the_gap_lies_beyond_it():
    rows = ranking(EDGE, schedules="β = k^1.01; β = k^2")
    assert [row[3] for row in rows[1:]] == ["not reached in 16 steps", "stalls at α = 0.608"]


def test_an_undecided_stall_is_said_to_be_so():
    scene = EDGE.replace(schedules="β = (k+1)^2 - k^2")
    assert facts(scene)["stalls"] == [None]
    assert "could not be decided" in check_show(scene)["notes"][0]


def test_different_schedules_never_share_a_name():
    head = "α = " + "1, " * 30
    texts = ["β = k·log(k+1)^1.5", "β = k·log(k+1)^1.6", *(f"{head}{x}{', 1' * 9}" for x in (2, 3))]
    scene = EDGE.replace(schedules="; ".join(texts))
    assert list(dict.fromkeys(show_of(scene).table["schedule"])) == texts
    names = {row[1] for row in ranking(scene)[1:]}
    assert len(names) == 4 and names > set(texts[:2])
    data = check_show(scene.replace(view="work"))["panels"]["work"]["data"]
    key = [trace["name"] for trace in data if trace["showlegend"]]
    assert key[:2] == texts[:2] and len(set(key)) == 4 and max(map(len, key)) <= 25


def test_equal_work_gets_equal_rank():
    rows = ranking(EDGE, schedules="β = 1; α = 1/k; β = 0.1; β = 1.5")
    assert [row[0] for row in rows[1:]] == ["1", "2", "2", "4"]


@pytest.mark.parametrize(
    ("text", "alphas"),
    [
        *(("0,5", [0.5]), ("4,2,1", [4, 2, 1]), ("2, 1", [2, 1]), ("1,5, 0,25", [1.5, 0.25])),
        *(("2,5 1", [2.5, 1]), ("[2,1]", [2, 1]), ("0,5^k", [0.5]), ("max(1,5)/k", [5])),
    ],
)
def test_commas_with_one_meaning(text, alphas):
    assert show_of(EDGE.replace(schedules=f"α = {text}", steps=1)).table["alpha"][1:] == alphas


@pytest.mark.parametrize(
    ("text", "alphas"),
    [
        *(("a = 2,1; a=3,5", [2.1, np.inf, 3.5]), ("α = 4,2, 1", [4, 2, 1])),
        *(("α = 1,5e-1", [1, 0.5]), ("α = 1,125 1", [1.125, 1])),
    ],
)
def test_version_1_keeps_its_reading_of_commas(text, alphas):
    saved = msgspec.to_builtins(EDGE) | {"start": [0.8, 0.85], "schedules": text, "steps": 1}
    assert show_of(from_version_1(saved)).table["alpha"][1:] == alphas
    assert from_version_1({"page": "paths", "beta": "2,1"}).beta == "2.1"


@pytest.mark.parametrize("seed", range(18))
def test_every_claim_of_a_show(seed):
    rng = np.random.default_rng(seed)
    size, exact = int(rng.integers(2, 6)), seed % 3 == 0
    pairs = [p for p in itertools.combinations(range(size), 2) if p == (0, 1) or rng.random() < 0.7]
    scales = rng.choice([1e-3, 30] if seed % 2 else [1], size + len(pairs))
    theta = (rng.integers(-2, 3, len(scales)) * scales).tolist()
    nodes = tuple(Node(f"n{v}", v / size, v % 2, theta[v]) for v in range(size))
    drawing = Drawing(nodes, tuple(map(Edge, pairs, theta[size:])))
    theta = np.array(theta)
    scene = EDGE.replace(
        drawing=drawing,
        schedules="β = 0.7^k; α = 1/k^2; β = 2^k; α = 0.5^k; β = k^3/(k^2+1)",
        steps=120,
        entropy="exact" if exact else "edgewise",
        gap=1e-6,
        view="work",
    )
    states = itertools.product([0, 1], repeat=size)
    best = max(theta @ [*x, *(x[u] * x[v] for u, v in pairs)] for x in states)
    if not exact:
        unit = np.eye(len(theta))
        edges = [(unit[u], unit[v], unit[size + k]) for k, (u, v) in enumerate(pairs)]
        rows = [row for u, v, uv in edges for row in (uv - u, uv - v, u + v - uv)]
        best = -linprog(-theta, rows, [0, 0, 1] * len(pairs), bounds=(0, 1)).fun
    show = show_of(scene)
    found, table = show.facts, {name: np.array(column) for name, column in show.table.items()}
    assert not show.notes and found["lp_value"] == pytest.approx(best, abs=1e-9)
    assert found["stalls"] == [False, False, True, False, False]
    assert theta @ found["end"] == pytest.approx(best, abs=1e-8)
    costs = []
    for name in found["schedules"]:
        gaps, work = (table[column][table["schedule"] == name] for column in ("gap", "work"))
        assert np.diff(gaps).max() < 1e-8
        costs.append(work[gaps <= 1e-6][0] if gaps.min() <= 1e-6 else None)
    assert found["work_to_gap"] == costs and None not in (costs[0], costs[3])
    reached = sorted(cost for cost in costs if cost is not None)
    assert found["ranks"] == [None if c is None else reached.index(c) + 1 for c in costs]
    twins = played(scene.replace(view="twins", moved="both" if seed % 4 == 1 else "neither"))
    assert not twins["notes"]
    assert all(at_step(twins["sentence"], k).endswith("coincide.") for k in range(1, 121))


def test_a_gap_once_reached_is_ranked_however_cold_it_gets():
    nodes = (Node("a", 0, 0, 1), Node("b", 1, 1, 1))
    scene = EDGE.replace(drawing=Drawing(nodes, (Edge((0, 1), -2),)), entropy="edgewise", steps=120)
    rows = ranking(scene, schedules="β = 1; β = 0.7^k", gap=1e-8)
    assert {row[1]: row[4] for row in rows[1:]} == {"β = 1": "19", "β = 0.7^k": "6"}


def test_constant_beta_and_harmonic_alpha_fall_on_the_same_places():
    last = check_show(EXAMPLES["β = 1 is α = 1/k"])
    _, _, proximal, _, regularized = last["panels"]["lanes"]["data"]
    assert proximal["x"] == regularized["x"] == sorted(proximal["x"])
    assert "are level at α = 0.0833" in last["sentence"]


@pytest.mark.parametrize(
    "text", ["β = 2; α = 1, 0.5", "BETA=2\nAlpha: 1 1/2;", "b_k = 2, a = [1; 0,5]", "β=2 α=1,.5"]
)
def test_schedules_are_read_as_people_type_them(text):
    table = show_of(EDGE.replace(schedules=text, steps=2)).table
    assert table["alpha"] == [np.inf, 2, 1, np.inf, 1, 0.5]
    assert table["beta"] == [None, 2, 2, None, 1, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Begin each schedule"),
        ("1/k", "Begin each schedule"),
        ("alpha = 2,1", "Write “2.1” or “2, 1”"),
        ("alpha = 1,000 500", "Write 1 or 1000"),
        ("alpha = 1,000/k", "Write 1 or 1000"),
        ("beta = 2,5, 1,5", "could mark decimals or part a list"),
        ("β = 1;" * 7, "limit of 6"),
        ("β = 1; α = 3 - k", "In “α = 3 - k”: α must be positive"),
        ("β = __import__('os')", "cannot be read"),
        ("α = " + "1, " * 201, "limit of 200"),
    ],
)
def test_a_bad_schedule_gets_a_hint(text, cause):
    last = check_show(EDGE.replace(schedules=text))
    assert not last["panels"]
    assert cause in last["notes"][0]


@pytest.mark.parametrize("view", ["race", "work"])
@pytest.mark.parametrize("text", [*itertools.chain(*KINDS.values()), "α = k", "β = 1e-200*k"])
def test_every_kind_of_schedule_is_drawn(view, text):
    assert check_show(EDGE.replace(view=view, schedules=text), validate=False)["panels"]


def test_a_reheated_schedule_has_no_twin():
    scene = EXAMPLES["Reheating has no proximal twin"]
    assert facts(scene)["has_twin"] == [False, True]
    for view in "race", "twins":
        assert "no proximal twin" in check_show(scene.replace(view=view))["notes"][0]


def test_the_ranking_counts_the_work_up_to_the_gap():
    found, made = facts(GRID), run_code(GRID)
    costs = [
        work[gaps <= GRID.gap][0] if gaps[-1] <= GRID.gap else None
        for gaps, work in zip(made["gaps"], made["work"], strict=True)
    ]
    assert found["work_to_gap"] == costs
    by_label = dict(zip(found["schedules"], costs, strict=True))
    assert [by_label[label] for label in found["ranking"]] == [*sorted(costs[:-1]), None]
    assert facts(GRID, guess="cold")["work_to_gap"][0] > 2 * costs[0]


def test_the_methods_part_only_when_a_hypothesis_is_broken():
    inexact, moved = EXAMPLES["Inexact inner solves"], EXAMPLES["A start for one method only"]
    assert facts(inexact)["largest_distance"] > 0.1
    assert "stop after 1 sweep" in check_show(inexact)["sentence"]
    assert facts(inexact, cap=0, solver="newton")["largest_distance"] < 1e-9
    assert facts(moved)["largest_distance"] > 0.1
    assert "only the proximal method" in check_show(moved)["sentence"]
    for who, entropy in itertools.product(["neither", "both"], ["exact", "edgewise"]):
        assert facts(moved, moved=who, entropy=entropy)["largest_distance"] < 1e-9


def test_with_the_exact_entropy_the_methods_are_one_sum_and_no_distance_is_reported():
    scene = EDGE.replace(view="twins", schedules="β = 2", steps=6)
    last = check_show(scene)
    assert "the same sum: by step 6, each has added 3 times θ" in last["sentence"]
    assert "distance" not in last["readouts"] and "distance" not in last["panels"]
    assert [trace["y"][-1] for trace in last["panels"]["sum"]["data"]] == pytest.approx([3, 3])
    assert "distance" in check_show(scene.replace(entropy="edgewise"))["readouts"]


def test_a_bar_is_as_long_as_the_share_of_the_path_behind_its_schedule():
    theta, last = np.array([1, 0.5, -2]), check_show(EDGE)
    curve = np.array([gibbs(t * theta) for t in np.linspace(0, 40, 2001)])
    lengths = np.linalg.norm(np.diff(curve, axis=0), axis=1).cumsum()
    bars = [t["x"] for t in last["panels"]["lanes"]["data"][1:] if t["mode"] == "lines"]
    # After 16 steps, 1/α is all but 1 for β = 2^k, and 16 for β = 1.
    assert [bar[1] for bar in bars] == pytest.approx(lengths[[49, 799]] / lengths[-1], abs=2e-3)
    flags = last["panels"]["path"]["layout"]["annotations"][::-1]
    places = np.array([(flag["x"], flag["y"]) for flag in flags])
    assert places == pytest.approx(curve[[50, 800], :2], abs=1e-4)


def test_dragging_moves_the_proximal_start():
    scene = VIEW.act(EDGE.replace(view="twins"), Action("start", point=(0.3, 0.9)))
    assert scene.moved == "proximal"
    assert facts(scene)["start"][:2] == pytest.approx([0.3, 0.9])


def test_each_path_of_the_fan_ends_at_the_best_assignment_for_its_objective():
    found = facts(EXAMPLES["A fan of paths"])
    turned = (2.2 + 1.1j) * np.exp(1j * np.radians(found["degrees"]))
    best = [STATES[(STATES @ [z.real, z.imag, -1.2]).argmax(), :2] for z in turned]
    assert found["ends"] == pytest.approx(np.array(best))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "drawing",
    [
        Drawing((Node("<b>x</b>", 0, 0),)),
        Drawing((Node("a", 0, 0, 0), Node("b", 1, 1, 0)), (Edge((0, 1), 0),)),
        Drawing(generate("path", 4).nodes, (Edge((0, 1, 2)),)),
        Drawing(file=File("parity.uai", "MARKOV 3 2 2 2 1 3 0 1 2 8 0 1 2 0 3 0 0 1")),
        generate("grid", 4, meaning="ising"),
    ],
)
def test_any_drawing_gets_a_picture(view, drawing):
    scene = GRID.replace(view=view, drawing=drawing, moved="both", steps=4)
    assert check_show(scene, validate=False)["panels"]


def test_a_long_run_on_a_large_drawing_is_shaded_at_fewer_steps_and_says_so():
    scene = GRID.replace(drawing=generate("grid", 10), schedules="β = 20", steps=200)
    paint = check_show(scene, validate=False)["paint"]
    assert "Shaded every 3 steps" in paint["legend"]
    assert paint["nodes"] == pytest.approx(facts(scene)["end"][:100], abs=1e-4)


def test_what_is_too_large_is_refused_by_name():
    wide = GRID.replace(drawing=generate("complete", 30), entropy="exact")
    assert "Use a relaxed entropy" in check_show(wide)["notes"][0]
    long = GRID.replace(drawing=generate("grid", 31), steps=200, guess="cold")
    long = long.replace(schedules="; ".join(f"β = {n}" for n in range(1, 7)))
    assert "Use fewer steps" in check_show(long)["notes"][0]


@pytest.mark.parametrize("view", VIEWS)
def test_a_refused_entropy_offers_the_other_only_where_that_works(view):
    def with_edges(nodes, edges, entropy):
        drawing = Drawing(generate("path", nodes).nodes, tuple(Edge(tuple(x)) for x in edges))
        return EDGE.replace(drawing=drawing, entropy=entropy, view=view)

    tens = [range(k, k + 10) for k in range(0, 45, 9)]
    clique = list(itertools.combinations(range(26), 2))
    for scene, other in [
        (with_edges(46, tens, "edgewise"), "exact"),
        (with_edges(26, clique, "exact"), "edgewise"),
    ]:
        refused = show_of(scene)
        assert not refused.panels and list(refused.offers) == [other]
        assert show_of(VIEW.act(scene, Action(other))).panels
    neither = show_of(with_edges(46, tens + clique, "edgewise"))
    assert "too many nodes or states" in neither.notes[0] and not neither.offers


def test_no_schedule_has_the_colour_of_another_or_of_a_stall():
    scene = EDGE.replace(schedules="; ".join(f"β = {n}^k" for n in range(1, 7)), view="race")
    traces = [trace for panel in show_of(scene).panels.values() for trace in panel.data]
    colours = {
        t["meta"]["role"]: t["marker"]["color"] for t in traces if "marker" in t and "meta" in t
    }
    assert len({colours[role] for role in ["stall", *(f"schedule {n}" for n in range(1, 7))]}) == 7


@pytest.mark.parametrize(
    ("node", "edge", "entropy", "words"),
    [
        (2, -2, "edgewise", "an impossible, relaxed optimum"),  # It scores 3, and the best is 2.
        (2, -2, "exact", "the best score"),
        (2, 1, "edgewise", "the best score"),
        (-1, 1, "edgewise", "to the relaxed optimum"),
        (0, 0, "exact", "The path is a single point"),
    ],
)
def test_the_race_says_where_its_path_really_ends(node, edge, entropy, words):
    nodes = tuple(Node(name, k / 2, k % 2, node) for k, name in enumerate("abc"))
    edges = tuple(Edge(pair, edge) for pair in itertools.combinations(range(3), 2))
    scene = EDGE.with_drawing(Drawing(nodes, edges)).replace(view="race", entropy=entropy)
    assert words in check_show(scene)["sentence"]
