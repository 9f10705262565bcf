"""The built-in lessons fit their pages, keep their secrets, and call the right answers right."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from pages.common.display.motion import each, upto
from pages.common.runtime.solving import solve
from pages.lessons.checking import rehearse, verdict
from pages.lessons.course import BUILT_IN
from pages.lessons.facts import Facts, written
from pages.lessons.figure import _frozen, first_step, played, revealed, staged
from pages.lessons.names import role_of
from pages.lessons.reading import parse_lesson
from tests.pages.checks import at_step
from tests.pages.lessons.constructions import ACCEPTED, REJECTED, UNDECIDED, built_in


def figure(beat, asking, scene=None):
    scene = scene or beat.scene
    return json.loads(staged(beat, scene, asking, solve(scene).played))


def drawn(show, step=0):
    """The panels and roles that have something on screen."""
    found = set()
    for name, panel in at_step(show["panels"], step).items():
        traces = [t for t in panel["data"] if any(x is not None for x in t.get("x", [0]))]
        found |= {role_of(trace) for trace in traces}
        found |= {name} if traces or panel["rows"] else set()
    return found


def beats_of(name):
    return {beat.title: beat for beat in built_in(name).beats}


def facts_of(name):
    return {title: Facts(revealed(beat)) for title, beat in beats_of(name).items()}


LECTURE_BEATS = {title: beat for name in BUILT_IN[:4] for title, beat in beats_of(name).items()}
# For each beat: the marks or panels that show its answer, and what its explanation must say.
ANSWERS = {
    "One edge, four corners": ("iterates", "at (0.5, 0.5, 0.25)"),
    "Which corner wins?": ("plane, objective, iterates", "η = (1, 0, 0)"),
    "The way there": ("path, marginals", "At α = 1 it is … η = (0.5566, 0.3775, 0.1015)"),
    "Another algorithm": ("iterates", "α = 1/k: 1, 0.5, 0.333"),
    "Why they meet": ("ball, iterates", "H = 1.159 and D = 0.055"),
    "The steps add up": ("", "at α = 0.5"),
    "Will any β do?": ("stall, lanes", "stalls at α = 1,"),
    "Move the start": ("uniform start", "the same corner, (1, 0, 0)"),
    "A tie": ("exact, objective", "ends at (0.5, 0.5, 0.0)"),
    "A cheaper entropy": ("edgewise, departure", "α = 1.443 … gives 3, while … scores 2"),
    "Close the gap": ("block", "from 3 to 2, and the gap is 0."),
    "Which distribution?": ("entropies", "maximum-entropy principle"),
    "A price for each edge": ("dual, optimum", "falls from 2.079"),
    "Targets as weights": ("marginals", "(0.610, 0.748, 0.642)"),
    "Is λ unique?": ("", "largest change is 0. … 3 weights … 2 dimensions"),
    "Hunt the lion": ("optimum, gradient, cut", "(0.667, 0.667, 0.667) … (−0.133, −0.033, 0.167)"),
    "Does the area halve?": ("next", "leaves 0.770 … = 0.779"),
    "Does g always fall?": ("bounds", "the entropy, 1.0297"),
    "Toward a facet": ("norm", "from 0.24 to 6×10⁻⁵ … 50,166 … from 0.65 to 7.53"),
    "Equal targets": ("marginals", "ac needs 1.5 times"),
    "From trees to matchings": ("estimates", "Markov chain"),
    "Count by optimizing": ("bracket, peak", "Between 2.079 … ln 8, and there are 8 trees"),
    "The subtour LP": ("", "to 553.0"),
    "Fractions as marginals": ("tree", "cost 539.2"),
    "Odd cities": ("odd, samples", "line at 18"),
    "The price of repair": ("matching", "Christofides' costs 185"),
    "Against Christofides": ("lengths, samples", "no tour is below 553.0"),
    "Scaling a matrix": ("gaps, landscape", "Here it is 584.9"),
    "Capacity and permanent": ("sandwich", "is 295 … 130.0 … 584.9"),
    "Gurvits' chain": ("", "(0.444, 0.500, 1.000) … 0.2222"),
    "There and back": ("weights", "(0.5566, 0.3775, 0.1015) … (1.000, 0.500, −2.000)"),
    "Independent nodes": ("mean field", "α = 1 it gives 3.282, and the truth is 4.170"),
    "The shape of independence": ("products, mean field", "A saddle"),
    "Cooling mean field": ("mean field", "where the truth is 0.50"),
    "What does that cost?": ("values", "it gives 9.494 for 10.187"),
    "A mixture of trees": ("values, trees, bracket", "3.282 ≤ 4.170 ≤ 4.994"),
    "Messages on a tree": ("values, propagation", "gives 4.2578, and ln Z is 4.2578"),
    "Messages round loops": ("values, propagation", "too high when cold"),
    "Can the beliefs be believed?": ("propagation, relaxed polytope", "from α = 1.33"),
    "Four who disagree": ("values, unsettled", "From α = 1.78 down"),
    "Half steps": ("", "but ln Z is 4.038"),
    "At temperature zero": ("mplp", "sticks at 8.245, above the LP value of 8."),
    "Friends or rivals?": ("path, objective", "(1, 1)"),
}


@pytest.mark.parametrize("name", [*BUILT_IN[:5], "example"])
def test_every_name_in_a_lesson_is_on_its_page(name):
    lesson = built_in(name)
    rehearse(lesson)
    assert all(played(beat.scene)["panels"] for beat in lesson.beats)


def test_the_guides_example_loads(course):
    guide = (Path(__file__).parents[3] / "docs/teaching.md").read_text(encoding="utf-8")
    key = course.load(re.search(r"```text\n(.*?)```", guide, re.DOTALL)[1])
    assert [bool(beat.checks) for beat in course.lessons[key].beats] == [False, True]


@pytest.mark.parametrize(
    "beat", [*LECTURE_BEATS.values(), built_in("example").beats[0]], ids=ANSWERS
)
def test_the_answer_is_withheld_until_the_prediction_and_then_shown(beat):
    marks, words = ANSWERS[beat.title]
    marks = set(filter(None, marks.split(", ")))
    show = figure(beat, asking=True)
    assert drawn(show) and not drawn(show) & {*marks, *beat["hide"].items, *beat["omit"].items}
    assert next(iter(show["panels"])) in drawn(show)  # which is all that a phone shows
    assert show["steps"] == 1
    assert not any(show[part] for part in ("sentence", "readouts", "notes", "offers"))
    assert list(show["paint"]) == ["targets"]
    assert not any(panel["handles"] for panel in show["panels"].values())

    scene = revealed(beat)
    show = figure(beat, False, scene)
    assert drawn(show, first_step(scene, show)) >= marks
    explanation = Facts(scene).fill(beat["reveal"])
    assert [part for part in words.split(" … ") if part not in explanation] == []


def test_the_path_is_met_before_any_proximal_ring():
    beat = LECTURE_BEATS["The way there"]
    show = figure(beat, asking=False)
    assert list(show["panels"]) == ["polytope", "marginals"]
    assert "circle-open" not in json.dumps(show)


def test_no_caption_tells_which_is_the_floor():
    beat = LECTURE_BEATS["A price for each edge"]
    assert ["floor" in json.dumps(figure(beat, asking)) for asking in (True, False)] == [
        False,
        True,
    ]
    old = parse_lesson("# L\n## B\nscene: distributions, Primal meets dual").beats[0]
    assert "floor" not in json.dumps(figure(old, asking=True))


def test_no_beat_prints_the_weights_that_the_lion_hunt_asks_about():
    beats = list(beats_of("counting").values())
    hunt = beats.index(LECTURE_BEATS["Hunt the lion"])
    assert all(beat.scene.drawing != beats[hunt].scene.drawing for beat in beats[:hunt])


def test_a_panel_in_the_pages_own_layout_is_covered():
    beat = parse_lesson("# L\n## B\nscene: paths\nhide: marginals").beats[0]
    panel = figure(beat, asking=True)["panels"]["marginals"]
    assert not panel["data"] and "Covered" in panel["message"]


def test_the_prose_is_true_of_the_numbers():
    curve, counting, applications = map(facts_of, BUILT_IN[:3])
    assert curve["Another algorithm"]["largest_distance"] < 1e-9
    assert curve["A cheaper entropy"]["leaves_at"] == pytest.approx(1 / math.log(2), abs=5e-4)
    level = curve["Which corner wins?"]
    assert 0.5 < level[f"scores[{level.scene.step}]"] < 1  # Above the second best corner.
    first, second = counting["Which distribution?"], counting["A price for each edge"]
    assert max(first["rival_entropies"]) < first["entropy"] < math.log(8)
    assert min(second["duals"]) == pytest.approx(max(second["primals"]))
    assert second["duals[-1]"] == pytest.approx(second["entropy"])
    naive, hunt = counting["Targets as weights"], counting["Hunt the lion"]
    assert np.ptp(naive["marginals"]) < np.ptp(naive["targets"])
    assert hunt["log_weights[0]"] > 0 > hunt["log_weights[2]"]
    growth = np.diff(counting["Toward a facet"]["norms"])
    assert growth == pytest.approx(growth[-1], rel=0.1)  # Each halving of η adds the same.
    count = counting["Count by optimizing"]
    assert count["lower"] <= math.log(8) <= count["upper"]
    tour = applications["The subtour LP"]
    steps = [(b.scene.step, revealed(b).step) for b in built_in("applications").beats[:5]]
    stages = [[tour["stages"][min(s, len(tour["stages"]) - 1)] for s in pair] for pair in steps]
    assert stages[:4] == [
        ["cuts", "lp"],
        ["lp", "tree"],
        ["christofides", "best"],
        ["odd", "matching"],
    ]
    assert stages[4][0] == "christofides"
    assert tour["mean_odd"] < tour["christofides_odd"] / 2
    saved = tour["christofides_matching"] - tour["mean_matching"]
    assert saved > tour["mean_tree"] - tour["christofides_tree"] > 0
    assert tour["share_below_christofides"] > 0.5
    ones = applications["Gurvits' chain"]
    assert math.prod(ones["factors"]) == pytest.approx(ones["permanent"] / ones["capacity"])
    assert ones["permanent"] == pytest.approx(6)


def test_the_prose_on_variational_inference_is_true_of_the_numbers():
    facts = facts_of("variational")

    def errors(title, method):
        return np.subtract(facts[title][method], facts[title]["log_z"])

    edge = facts["The shape of independence"]
    product, true = edge["marginals[mean_field][22]"], edge["marginals[exact][22]"]
    assert edge["alphas[22]"] == 1
    assert product[2] == pytest.approx(product[0] * product[1]) and true[2] > true[0] * true[1]
    cold = facts["Cooling mean field"]
    assert abs(cold["marginals[mean_field][-1][0]"] - 0.5) > 0.49
    assert 1.8 < cold["symmetry_breaks_by"] < 2
    assert errors("What does that cost?", "lower")[-1] == pytest.approx(-math.log(2), abs=1e-4)
    assert abs(errors("Messages on a tree", "bethe")).max() < 1e-6
    loops = errors("Messages round loops", "bethe")
    assert loops[:25].max() < 0 and loops[-1] > 0.1
    assert facts["Can the beliefs be believed?"]["unsettled_by"] is None
    swinging = facts["Four who disagree"]
    assert set(swinging["bethe"][swinging["alphas"].index(swinging["unsettled_by"]) :]) == {None}
    assert abs(errors("Half steps", "bethe")[24]) > 0.1


@pytest.mark.parametrize(("index", "changes"), ACCEPTED)
def test_any_right_construction_is_accepted(index, changes):
    beat = built_in("challenges").beats[index]
    found = verdict(beat, beat.scene.replace(**changes))
    assert found.solved, found.words


@pytest.mark.parametrize(("index", "changes", "hint"), REJECTED)
def test_a_wrong_one_is_told_what_is_missing(index, changes, hint):
    beat = built_in("challenges").beats[index]
    found = verdict(beat, beat.scene.replace(**changes))
    assert found.solved is False
    assert hint in found.words


@pytest.mark.parametrize(("index", "changes", "reason"), UNDECIDED)
def test_an_undecided_one_is_not_marked(index, changes, reason):
    beat = built_in("challenges").beats[index]
    found = verdict(beat, beat.scene.replace(**changes))
    assert found.solved is None and reason in found.words


def test_no_challenge_opens_solved_or_yields_to_another_setting():
    beats = built_in("challenges").beats
    assert not any(verdict(beat, beat.scene).solved for beat in beats)
    assert not verdict(beats[3], beats[3].scene.replace(family="matchings")).solved
    assert "needs a scene" in verdict(beats[0], beats[4].scene).words


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (2000, None, "2,000"),
        (-1e-12, None, "0"),
        (0.7698, "3", "0.770"),
        (6.5e-6, "e", "6.5×10⁻⁶"),
        (0.78, "%", "78%"),
        ([1.0, -2.5, True, None], None, "(1, −2.5, yes, none)"),
        (math.inf, "2", "∞"),
        (math.nan, None, "none"),
    ],
)
def test_numbers_are_written_for_people(value, style, text):
    assert written(value, style) == text


def test_a_prediction_sends_its_own_step_and_no_other():
    whole = {
        "held": [each(["early", each(["a", "b", "shown"]), "late"], [0, 0, 1, 2])],
        "trail": upto([1, 2, 3, 99]),
        "ball": {"$affine": [[1], [2]], "rows": [[99, 0], [99, 0], [5, 2], [99, 0]], "at": None},
    }
    sent = _frozen(whole, 2)
    assert at_step(sent, 0) == {"held": ["shown"], "trail": [1, 2, 3], "ball": [7, 9]}
    assert not re.search('early|late|"b"|99', json.dumps(sent))
