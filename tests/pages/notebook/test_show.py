import doctest
import html
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import maxent_core as mx
import pages as lab
from pages.common.display.motion import at_step
from pages.common.display.view import PAGES
from pages.common.families.drawn import family_of
from pages.common.families.targets import targets_of
from pages.common.models.drawn import model_of
from pages.common.runtime import formats, jobs
from pages.tours.cities import instance_of
from tests.pages.checks import played
from tests.pages.notebook.subjects import (
    CITIES,
    RAIN,
    SUBJECTS,
    TARGETS,
    TREES,
    TRIANGLE,
    ellipsoid,
    proximal,
    tour,
)

ROOT = Path(__file__).parents[3]
HOSTILE = "</script><b onload='x'>&\"$a$"


@cache
def shown(name):
    subject = SUBJECTS[name]()
    return subject, lab.show(subject)


def trace_named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def scene_of(x, **options):
    return formats.decode_shared(lab.link(x, **options))


@pytest.mark.parametrize("name", SUBJECTS)
def test_each_kind_has_valid_figures_words_and_a_formula(name):
    player = shown(name)[1]
    for step in {0, player.steps - 1}:
        now = at_step(player._played, step)
        assert set(" ".join(now["areas"]).split()) == set(player.panels)
        words = json.dumps([now["sentence"], now["readouts"], now["notes"]])
        assert now["sentence"] and not re.search(r"\b(nan|inf|None)\b", words)
    figures = [player.figure(panel) for panel in player.panels]
    assert figures[0].data and all(figure.layout.title.text for figure in figures)
    formula = re.search(r'<div class="formula".*?</div>', player._page("loader"), re.DOTALL)[0]
    assert "<math" in formula and "\\" not in re.sub("<[^>]*>", "", formula)


def test_a_path_is_drawn_as_given_though_it_is_wrong():
    path = proximal(
        TRIANGLE.with_theta([3, -1, 2, -4, 1, -2]),
        mx.edgewise_entropy,
        max_work=1,
        solver="scaling",
    )
    player = lab.show(path)
    assert not path.converged and "Approximate" in player.notes[0]
    assert "from the path" in player.sentence(3)
    for step, moments in enumerate(path.moments_from_start):
        assert trace_named(player.figure("marginals", step), "proximal").y == pytest.approx(moments)


def test_a_path_has_its_own_weights_whatever_its_entropy_was_made_for():
    other = RAIN.with_theta(-RAIN.theta)
    player = lab.show(mx.proximal_path(other, mx.exact_entropy(RAIN), [1, 0.1]))
    assert "only node wet to 1 scores 0.5" in player.sentence()


def test_a_regularized_path_says_nothing_of_proximal_steps():
    player = shown("regularized path")[1]
    assert "proximal" not in json.dumps(player._played) and "beta" not in player._solved.formula
    assert "α = 3 " in player.sentence(2)


def test_another_start_is_on_its_own_curve_and_in_the_formula():
    player = shown("another start")[1]
    assert "lands on the path" in player.sentence(1) and "uniform" not in player.sentence(0)
    assert r"D(\eta, \eta_0)" in player._solved.formula


def test_a_fit_is_drawn_step_by_step_and_says_if_it_fell_short():
    fit = mx.max_entropy(TREES, TARGETS, max_steps=1)
    player = lab.show(fit)
    assert player.steps == 2 and "approximate" in player.notes[0]
    for step in 0, 1:
        bars = trace_named(player.figure("marginals", step), "marginals")
        assert bars.y == pytest.approx(fit.steps[step].marginals)
    assert player.figure("weights").data[0].y == pytest.approx(fit.weights)


def test_other_results_report_their_own_numbers():
    fit, player = shown("noisy ellipsoid")
    assert f"After {fit.iterations} cuts" in player.sentence()
    found, player = shown("tour")
    assert "30 random trees" in player.sentence() and f"{found.length:.4f}" in player.sentence()
    scaling, player = shown("unfinished scaling")
    assert player.steps == len(scaling.steps) and "has not converged" in player.sentence()
    assert "can only be 8" in shown("count")[1].sentence()
    assert "at least 8 and at most 8" in shown("count of an oracle")[1].sentence()
    assert "outside the marginal polytope" in shown("propagation")[1].sentence()
    assert "outside" not in shown("mean field")[1].sentence()


@pytest.mark.parametrize("page", PAGES)
def test_a_link_and_a_scene_file_show_what_the_page_does(page, tmp_path):
    scene = next(iter(formats.presets(page).values()))
    file = tmp_path / "scene.json"
    file.write_bytes(formats.encode_scene(scene))
    player = lab.show(formats.link(scene, "https://example.org") or file)
    assert player.sentence(0) == at_step(played(scene)["sentence"], 0)
    formula = re.search(r'<div class="formula".*?</div>', player._page("loader"), re.DOTALL)[0]
    assert "<math" in formula and not re.search(r"\\|>&<", formula.split(">", 1)[1])


@pytest.mark.parametrize("seed", range(12))
def test_a_link_holds_the_same_model(seed):
    rng, graph = np.random.default_rng(seed), nx.gnm_random_graph(4, 4, seed=seed)
    for *_, fields in [*graph.edges(data=True), *graph.nodes(data=True)]:
        fields["weight"] = rng.normal()
    tables = {("q", "p"): rng.normal(size=(3, 2)), ("p",): [0, -np.inf], ("r",): [1, 2]}
    model = [
        mx.ising_model(graph, field="weight"),
        mx.max_cut_model(graph),
        mx.Model({(0, 1, 2): rng.normal(), (1, 2): rng.normal(), (3,): 0.0}),
        mx.Model.from_factors(tables),
    ][seed % 4]
    drawing = scene_of(model).drawing
    assert drawing.meaning == ["ising", "maxcut", "weights", "weights"][seed % 4]
    assert drawing.names == list(map(str, model.variables))
    for states in np.ndindex(*model.sizes):
        score = model.score(dict(zip(model.variables, states, strict=True)))
        assert model_of(drawing).score(dict(enumerate(states))) == pytest.approx(score)


def test_a_link_repeats_a_path():
    path = mx.regularized_path(TRIANGLE, mx.edgewise_entropy(TRIANGLE), np.geomspace(5, 0.1, 60))
    facts = jobs.show_of(scene_of(path)).facts
    assert facts["moments"] == pytest.approx(path.moments_from_start, abs=1e-5)


@pytest.mark.parametrize(
    "name",
    ["matchings", "independent sets", "configurations", "subsets", "parallel edges", "trees"],
)
def test_a_link_repeats_a_fit(name):
    family = SUBJECTS[name]()
    fit = mx.max_entropy(family, family.marginals(np.sin(1 + np.arange(len(family.elements)))))
    scene = scene_of(fit)
    assert targets_of(scene, family_of(scene)).fit().entropy == pytest.approx(fit.entropy)


@pytest.mark.parametrize("name", ["mplp", "subgradient", "mean field", "propagation"])
def test_a_trace_s_link_opens_the_view_of_its_method(name):
    trace = shown(name)[0]
    panels = json.dumps(lab.show(lab.link(trace))._played["panels"])
    assert trace.method.lower().split()[-1] in panels.lower()


def test_a_figure_s_key_has_only_what_is_drawn():
    player = shown("ellipsoid")[1]
    cutting, ended = (trace_named(player.figure("dual", step), "cut") for step in (2, -1))
    assert cutting.showlegend and not ended.showlegend


def test_a_tour_goes_to_the_app_by_its_cities_or_as_a_file(tmp_path):
    cities = (100 * CITIES[:12]).round()
    found, named = tour(cities), {f"town, {k}": point for k, point in enumerate(cities)}
    drawing = scene_of(found, positions=named).drawing
    assert drawing.names == list(named)
    assert instance_of(drawing, "straight").distances == pytest.approx(found.distances)
    found, player = shown("tour")
    with pytest.raises(mx.InputError, match=r"too large for a link.*scene\.json"):
        lab.link(player)
    player.save(tmp_path / "scene.json")
    assert lab.show(str(tmp_path / "scene.json")).sentence() == player.sentence()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("another start", "another start"),
        ("tree entropy", "tree entropy"),
        ("regularized path", "only fall"),
        ("fit of an oracle", "counting function"),
        ("count of an oracle", "counting function"),
        ("noisy ellipsoid", "random errors"),
    ],
)
def test_a_link_that_cannot_be_says_why(name, reason):
    with pytest.raises(mx.InputError, match=reason):
        lab.link(shown(name)[0])


def _centres(fit):
    return np.array([fit.basis @ step.query for step in fit.steps[:8]])


@pytest.mark.parametrize(
    ("name", "rows_of", "panel"),
    [
        ("proximal path", lambda path: path.moments_from_start, "polytope"),
        ("regularized path", lambda path: path.moments_from_start, "polytope"),
        ("mean field", lambda trace: trace.moments_from_start, "polytope"),
        ("fit", lambda fit: np.array([step.log_weights for step in fit.steps]), "marginals"),
        ("ellipsoid", _centres, "dual"),
        ("ellipsoid of an oracle", _centres, "marginals"),
    ],
)
def test_mine_is_laid_over_the_reference_and_its_first_fault_named(name, rows_of, panel):
    result = shown(name)[0]
    right = rows_of(result)
    wrong = right.copy()
    wrong[2, 0] += 0.05
    agreeing, differing = (lab.show(result, mine=rows) for rows in (right, wrong))
    assert "differ" not in agreeing.sentence() and "tep 2" in differing.sentence()
    assert set(" ".join(differing._played["areas"]).split()) == set(differing.panels)
    assert trace_named(differing.figure(panel, 2), "your iterates").x
    assert trace_named(differing.figure("difference"), "differs").x == (2,)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lab.show(3), "cannot be shown"),
        (lambda: lab.show("http://localhost:8501/paths"), "neither a link"),
        (lambda: lab.show("http://localhost:8501/paths?scene=abc"), "damaged|cut short"),
        (lambda: lab.show(proximal(), steps=3), "no setting.*picture"),
        (lambda: lab.show(RAIN, entropy="bethe"), "cannot be used"),
        (lambda: lab.show(RAIN, positions={"rain": (0, 0)}), "no position for"),
        (lambda: lab.show(proximal(), mine=[[0.5, 0.5]]), "2"),
        (lambda: lab.show(TREES, mine=[[0.0] * 5]), "laid over"),
        (lambda: lab.show(ellipsoid(), view="samples"), "no setting"),
        (lambda: shown("model")[1].figure("map"), "polytope, marginals"),
        (lambda: shown("model")[1].figure(step=25), "0 to 24"),
        (lambda: shown("model")[1].save("figure.png"), r"\.html"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(mx.InputError, match=words):
        call()


def test_a_model_too_large_to_draw_says_how_it_is_numbered():
    model = mx.Model({(f"v{k}",): 1.0 for k in range(1001)})
    assert "places in model.variables" in lab.show(model, steps=2).notes[0]


def test_a_frame_s_labels_name_cities_rows_and_columns():
    names = ["Oslo", "Rome", "Bern"]
    frame = pd.DataFrame([[1, 2, 3], [2, 1, 4], [3, 4, 1]], index=names, columns=names)
    assert scene_of(mx.round_tour(frame)).drawing.names == names
    assert lab.show(mx.scale_matrix(frame)).figure("matrix").layout.yaxis.ticktext == tuple(names)


@pytest.mark.parametrize("name", ["proximal path", "mean field"])
def test_mine_may_be_a_result_s_own_frame(name):
    result = shown(name)[0]
    for mine in result, result.to_frame():
        assert "agree with the reference at steps 1 to" in lab.show(result, mine=mine).sentence()


@pytest.mark.parametrize("seed", range(8))
def test_a_model_with_forbidden_entries_opens_as_a_drawing(seed):
    tables = np.random.default_rng(seed).normal(size=(2, 3, 3))
    tables[seed % 2, seed % 3, seed // 3] = -np.inf
    model = mx.Model.from_factors({("a", "b"): tables[0], ("b", "c"): tables[1]})
    drawing = scene_of(model).drawing
    assert drawing.file is None
    for a, b, c in np.ndindex(3, 3, 3):
        score = model_of(drawing).score({0: a, 1: b, 2: c})
        assert score == pytest.approx(tables[0, a, b] + tables[1, b, c])


@pytest.mark.parametrize("table", [[[1]], [[1, 2]], [[1, 2, 3]]])
def test_a_variable_with_one_state_is_shown_and_linked(table):
    model = mx.Model.from_factors({("a", "b"): table})
    for player in lab.show(model), lab.show(lab.link(model)):
        assert f"scores {np.max(table)}," in player.sentence()


def test_users_text_stays_text():
    player = lab.show(mx.Model({(HOSTILE,): 1.0, ("b\n",): 1.0, (HOSTILE, "b\n"): -3.0}))
    frame = player._frame()
    page = html.unescape(re.search(r"srcdoc='([^']*)'></iframe>", frame)[1])
    assert "<b onload" not in frame and "<b onload" not in page
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert data["drawing"]["nodes"][0][0] == HOSTILE
    assert "<b " not in json.dumps(player.figure("weights").to_dict()["layout"])


def test_html_is_complete_in_itself_and_a_frame_is_small(tmp_path):
    player = shown("proximal path")[1]
    player.save(tmp_path / "figure.html")
    assert "plotly.js v" in (tmp_path / "figure.html").read_text(encoding="utf-8")
    assert len(player._frame()) < 400_000 and 1e6 < len(player._repr_html_()) < 2.5e6


def test_importing_loads_nothing_and_showing_loads_no_streamlit():
    code = """import sys, pages
assert not {"numpy", "pages.notebook"} & set(sys.modules)
import maxent_core as mx
pages.show(mx.Model({(0,): 1.0}))._repr_html_()
assert not {"streamlit", "IPython"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize("name", ["", *lab.__all__])
def test_docstrings_have_examples_that_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "maxent_lab", lab)
    names, runner = {"mx": mx, "nx": nx, "lab": lab}, doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(getattr(lab, name, lab), name or "lab", globs=names):
        runner.run(test)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize(
    "file", sorted((ROOT / "docs/notebooks").glob("*.ipynb")), ids=lambda f: f.stem
)
def test_an_example_notebook_has_no_outputs_and_runs(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "maxent_lab", lab)
    cells = json.loads(file.read_text(encoding="utf-8"))["cells"]
    cells = [cell for cell in cells if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] or cell["execution_count"] for cell in cells)
    code = "\n".join("".join(cell["source"]) for cell in cells)
    assert "assert " in code and "lab.show(" in code
    exec(compile(code, file.name, "exec"), {})
