"""What /ellipsoid, /distributions and /counting say must be true of the enumerated family."""

import math
import re
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

from pages.common.display.text import bound, exponential
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.counting.view import CountingScene
from pages.distributions.view import DistributionsScene
from pages.ellipsoid.view import EllipsoidScene
from tests.core.families import brute
from tests.core.fitting.instances import Instance
from tests.pages.checks import at_step, played, run_code, show_of

GRAPHS = [
    ("trees", brute.trees(nx.cycle_graph(3))),
    ("trees", brute.trees(nx.cycle_graph(4))),
    ("trees", brute.trees(nx.Graph(brute.DIAMOND))),
    ("perfect-matchings", brute.perfect_matchings(nx.cycle_graph(4))),
    ("perfect-matchings", brute.perfect_matchings(nx.complete_bipartite_graph(3, 3))),
    ("matchings", brute.matchings(nx.path_graph(4))),
    ("cycles", brute.cycles(nx.complete_graph(4))),
]
NUMBER = r"(−?[\d,]*\.?\d+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def read(text):
    return float(text.replace("×10", "e").translate(PLAIN))


def said(pattern, text):
    """The numbers at each # of the pattern, or none if the text does not say it."""
    found = re.search(re.escape(pattern).replace(r"\#", NUMBER), text)
    return [read(number) for number in found.groups()] if found else []


def drawing_of(edges, targets):
    count = 1 + max(map(max, edges))
    nodes = tuple(Node("abcdef"[v], v / count, v % 2) for v in range(count))
    return Drawing(nodes, tuple(Edge(e, 1, float(t)) for e, t in zip(edges, targets, strict=True)))


def drawn(seed):
    rng = np.random.default_rng(seed)
    name, (family, members) = GRAPHS[rng.integers(len(GRAPHS))]
    instance = Instance.random(rng, family, members)
    settings = {"drawing": drawing_of(family.elements, instance.target), "family": name}
    return instance, settings, lambda *options: options[rng.integers(len(options))]


def steps_of(scene, *parts):
    show = played(scene)
    assert show["panels"], show["notes"]
    wanted = {part: show[part] for part in ("sentence", "readouts", "notes")}
    wanted |= {part: show["panels"].get(part, {}).get("rows") for part in parts}
    return [at_step(wanted, step) for step in range(show["steps"])]


@pytest.mark.parametrize("seed", range(60))
def test_every_claim_of_the_ellipsoid_page(seed):
    instance, settings, pick = drawn(seed)
    truth, norm = instance.entropy, float(np.linalg.norm(instance.solution))
    scene = EllipsoidScene(
        **settings,
        cuts=pick("central", "deep"),
        goal=pick("minimize", "hunt"),
        level=round(float(truth) + pick(0.3, 0.02, 1e-3, -1e-3, -0.3), 7),
        oracle=pick("exact", "exact", "counts", "noisy"),
        digits=pick(1, 3, 7),
        radius=pick(0, 0, 0.2, 0.9 * norm, 1.1 * norm, 1e6),
        shift=pick(0.0, 0.0, 2.0),
        weights=True,
    )
    steps, facts = steps_of(scene, "weights"), show_of(scene).facts
    if not facts["dimension"]:
        assert len(instance.used) == 1 and "entropy is 0" in steps[0]["sentence"]
        return
    opening, verdict = steps[0]["sentence"], steps[-1]["sentence"]
    assert ("holds λ*" if norm <= facts["radius"] else "misses λ*") in opening
    assert ("on the face" in opening) == instance.on_face
    assert ("not certified" in " ".join(steps[0]["notes"])) == (norm > facts["radius"])
    table = show_of(scene).table
    weights = np.array([table[f"lambda({label})"] for label in facts["labels"]]).T
    for step, point in zip(steps[1:], weights, strict=True):
        lower, upper = (step["readouts"][name] for name in ("no cost is below", "best cost so far"))
        assert truth - 1e-13 <= read(upper)
        assert lower == "not certified" or read(lower) <= truth + 1e-13
        for value in said("g(z) = #", step["sentence"]):
            assert value == pytest.approx(instance.dual(point), rel=6e-4, abs=1e-7)
        if scene.oracle != "noisy" and step["readouts"]["cost of this guess"] != "–":
            gap = read(upper) - (0 if lower == "not certified" else read(lower))
            digit = min(1e-3, max(gap, 10.0 ** -max(scene.digits, 4)))
            shown = read(step["readouts"]["cost of this guess"])
            assert shown == pytest.approx(instance.dual(point), rel=digit, abs=digit)
        errors = abs(instance.marginals(point) - instance.target)
        for within in said("is within #", step["sentence"]) + said("to within #", step["sentence"]):
            assert errors.max() <= within + 1e-9
        if uses := re.search(r"uses edge (\w+) (\S+)% of the time, where (\S+)%", step["sentence"]):
            e = facts["labels"].index(uses[1])
            true = 100 * instance.marginals(point)[e], 100 * instance.target[e]
            assert (float(uses[2]), float(uses[3])) == pytest.approx(true, abs=0.051)
            assert errors[e] == pytest.approx(errors.max(), abs=1e-7)
        if "no lion here" in step["sentence"]:
            assert instance.dual(point) > scene.level
        shares = re.search(r"has (\S+) of the \w+; at most (\S+) is promised", step["sentence"])
        assert not shares or float(shares[1]) <= float(shares[2])
        shown = np.array([[read(row[1]), read(row[3])] for row in step["weights"][1:]])
        assert_allclose(instance.marginals(shown[:, 0]), shown[:, 1], atol=2e-4)
    for low, high in filter(None, [said("between # and #", verdict)]):
        assert (
            low <= truth + 1e-13 and truth - 1e-13 <= high <= low + 1.3 * 10.0**-scene.digits + 2e-4
        )
    assert all(low <= truth + 1e-13 for low in said("at least #", verdict))
    assert all(truth - 1e-13 <= high for high in said("at most #", verdict))
    if "lion is found" in verdict:
        assert instance.dual(weights[-1]) <= scene.level + 1e-9
    if "No λ has g ≤ τ" in verdict:
        assert truth > scene.level
    if "no λ has g < τ − ε" in verdict:
        assert truth >= scene.level - 10.0**-scene.digits
    if "the same size" in " ".join(steps[0]["notes"]):
        assert not np.ptp(instance.members.sum(axis=1))


@pytest.mark.parametrize("seed", range(25))
def test_every_claim_of_the_distributions_page(seed):
    instance, settings, pick = drawn(seed)
    scene, truth = DistributionsScene(**settings), instance.entropy
    (now,), table = steps_of(scene), show_of(scene).table
    assert "meet every target" in now["sentence"]
    assert ("on a face" in now["sentence"]) == instance.on_face
    assert f" {len(instance.used)} " in now["sentence"]
    assert_allclose(instance.marginals(np.log(table["gamma"])), instance.target, atol=1e-8)
    assert read(now["readouts"]["entropy"]) == pytest.approx(truth, rel=1e-5, abs=1e-8)
    shifted = steps_of(scene.replace(shift=pick(-5.0, 0.25)))[0]["sentence"]
    assert ("no probability changes" in shifted) == (not np.ptp(instance.members.sum(axis=1)))

    rivals = steps_of(scene.replace(view="entropy"))
    simplex = np.linalg.matrix_rank(instance.used - instance.used[0]) == len(instance.used) - 1
    assert rivals[0]["sentence"].startswith("No other distribution") == simplex
    heights = show_of(scene.replace(view="entropy")).facts["mixture_entropies"]
    assert heights.max() <= truth + 1e-8 and heights[-1] == pytest.approx(truth, abs=1e-8)

    duality = steps_of(scene.replace(view="duality"))
    for step in duality[:-1]:
        dual, primal = (read(step["readouts"][name]) for name in ("g(λ)", "H(q)"))
        assert primal <= truth + 1e-4 and truth - 1e-4 <= dual
        quoted = [
            *said("entropy, here #", step["sentence"]),
            *said("floor, here #", step["sentence"]),
        ]
        assert quoted == pytest.approx([dual, primal], rel=6e-4)
    assert said("meet at #", duality[-1]["sentence"]) == pytest.approx([truth], rel=5e-4, abs=1e-8)
    assert read(duality[-1]["readouts"]["g(λ)"]) == pytest.approx(truth, rel=5e-5, abs=1e-8)
    assert ("so is KL(p ‖ p*)" in " ".join(duality[0]["notes"])) == instance.on_face

    walk = steps_of(scene.replace(view="boundary"))
    assert ("λ* is infinite" in " ".join(walk[0]["notes"])) == instance.on_face
    for step in walk:
        most, norm = said("‖λ*‖ ≤ #; in fact ‖λ*‖ = #", step["sentence"])
        assert norm <= most
    if not instance.on_face:
        norm = np.linalg.norm(instance.solution)
        assert read(walk[0]["readouts"]["‖λ*‖"]) == pytest.approx(norm, rel=2e-3, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_every_claim_of_the_counting_page(seed):
    instance, settings, pick = drawn(seed)
    start, members = pick("outside", "inside", "middle"), instance.members
    scene = CountingScene(**settings, start=start, digits=pick(1, 2, 8), seed=seed)
    steps = steps_of(scene)
    for step in steps:
        lower, upper = (read(step["readouts"][f"ln |M| {sign}"]) for sign in "≥≤")
        assert lower <= math.log(len(members)) <= upper
        assert read(step["readouts"]["true count"]) == len(members)
        counts = said("between # and #", step["sentence"]) or said("only be #", step["sentence"])
        assert step["sentence"].startswith("Point") or counts[0] <= len(members) <= counts[-1]
    table = show_of(scene).table
    queries = np.array([column for name, column in table.items() if name.startswith("theta")]).T
    for step, query in zip(steps[1:-1][:12], queries, strict=False):
        assert ("outside the polytope" in step["sentence"]) != brute.contains(members, query)
        for entropy in said("has height #", step["sentence"]):
            assert entropy == pytest.approx(brute.max_entropy(members, query), rel=5e-4, abs=1e-5)


def test_a_lion_in_a_ball_that_misses_the_optimum():
    drawing = drawing_of(brute.TRIANGLE, [0.8, 0.7, 0.5])
    steps = steps_of(EllipsoidScene(drawing=drawing, goal="hunt", level=1.07, radius=0.2))
    assert "misses λ*" in steps[0]["sentence"] and "lion is found" in steps[-1]["sentence"]
    assert {step["readouts"]["no cost is below"] for step in steps} == {"not certified"}


def test_too_little_volume_leaves_a_small_lion_open():
    drawing = drawing_of(brute.TRIANGLE, [0.8, 0.7, 0.5])  # The minimum is 1.029653.
    scene = EllipsoidScene(drawing=drawing, goal="hunt", level=1.029654, digits=1)
    assert steps_of(scene)[-1]["sentence"].endswith("Whether one has g ≤ τ is left open.")


@pytest.mark.parametrize("oracle", ["exact", "counts"])
def test_the_copied_weights_of_a_face_give_its_marginals(oracle):
    targets = [1, 0.8, 0.7, 0.5]
    scene = EllipsoidScene(drawing=drawing_of([(0, 1), (0, 3), (1, 2), (2, 3)], targets))
    copied = run_code(scene.replace(oracle=oracle))
    assert_allclose(copied["family"].marginals(copied["log_weights"]), targets, atol=1e-3)


def test_a_rival_of_nearly_the_same_entropy_is_still_a_rival():
    edges = list(combinations(range(4), 2))
    targets = np.array([1, 1, 1, 0, 0, 0]) * (1 - 2e-9) + 1e-9
    scene = DistributionsScene(drawing=drawing_of(edges, targets), view="entropy")
    assert steps_of(scene)[0]["sentence"].startswith("Rival 1")


def test_numbers_that_rounding_would_misstate():
    assert [bound(1.0296530, 3, upper) for upper in (False, True)] == ["1.029", "1.030"]
    assert (bound(1e-12, 6, True), bound(0, 6, False)) == ("0.000001", "0")
    assert (exponential(-24), exponential(12345.678)) == ("3.775×10⁻¹¹", "exp(12345.678)")
