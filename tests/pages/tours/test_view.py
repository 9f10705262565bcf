import re

import networkx as nx
import numpy as np
import pytest
from msgspec.structs import replace

import maxent_core as mx
from pages.common.models.opening import CorrectedFile
from pages.common.runtime.formats import decode_scene, encode_scene, link, presets
from pages.common.scene.drawing import Drawing, File, Node
from pages.common.scene.scene import Action
from pages.tours.cities import generate_cities, instance_of, load_cities
from pages.tours.guide import guide
from pages.tours.settings import ToursScene
from pages.tours.view import act, show
from tests.core.tours.instances import PUBLISHED, arbitrary, awkward, shortest_tour, with_roads
from tests.core.tours.test_city_tables import WITH_TOUR
from tests.pages.checks import at_step, check_show, played, run_code

PRESETS = presets("tours")
TOUR = File("four.tour", "TOUR_SECTION\n1 3 2 4\n-1")


def drawn(*points, **settings):
    nodes = tuple(Node(str(k + 1), x, y) for k, (x, y) in enumerate(points))
    return ToursScene(drawing=Drawing(nodes), **settings)


def matrix_file(table):
    numbers = " ".join(map(str, np.ravel(table)))
    head = f"DIMENSION: {len(table)}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX"
    return File("table.atsp", f"{head}\nEDGE_WEIGHT_SECTION\n{numbers}")


def opened(*files, **settings):
    return load_cities(ToursScene(**settings), files)[0]


SQUARE = drawn((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))


@pytest.mark.parametrize("title", PRESETS)
def test_presets_are_fractional_and_their_python_gives_their_numbers(title):
    scene = PRESETS[title]
    assert check_show(scene)["notes"] == []
    facts, found = show(scene).facts, run_code(scene)["found"]
    assert facts["fractional_edges"] > 0 and link(scene, "http://localhost:8501")
    assert (found.lower_bound, found.length) == (facts["lower_bound"], facts["improved_length"])
    assert found.directed == (scene.travel == "whirlwind")


def test_the_first_example_shows_why_sampling_wins():
    facts = show(PRESETS["Forty cities"]).facts
    assert facts["first_bound"] < facts["lower_bound"] < facts["best_length"]
    assert facts["best_length"] < facts["mean_length"] < facts["christofides_length"]
    assert facts["christofides_tree"] < facts["mean_tree"] < facts["lower_bound"]
    assert facts["mean_odd"] < facts["christofides_odd"] / 2
    assert facts["mean_matching"] < facts["christofides_matching"] / 2
    order = ["cuts", "lp", "fit", "tree", "odd", "matching", "shortcut", "tour"]
    assert list(dict.fromkeys(facts["stages"]))[: len(order)] == order


def test_the_map_draws_the_lengths_that_the_core_found():
    scene = PRESETS["Forty cities"].replace(followed=7, picture="results")
    stages, movie = show(scene).facts["stages"], played(scene)
    found = run_code(scene)["found"]

    def measured(stage, name):
        traces = at_step(movie, stages.index(stage))["panels"]["map"]["data"]
        trace = next(trace for trace in traces if trace["name"] == name)
        return np.nansum(np.hypot(*np.diff(np.array([trace["x"], trace["y"]], dtype=float))))

    assert measured("tree", "tree") == pytest.approx(found.samples[6].tree_length)
    assert measured("tour", "tour") == pytest.approx(found.samples[6].length)
    assert measured("best", "tour") == pytest.approx(found.best_sample.length)
    assert measured("improved", "tour") == pytest.approx(found.length)
    assert measured("lp", "road used in full") < found.lower_bound
    for name in "lengths", "odd":
        assert sum(at_step(movie, len(stages) - 1)["panels"][name]["data"][1]["y"]) == 1000
        assert sum(at_step(movie, 0)["panels"][name]["data"][1]["y"]) == 0


def test_an_integral_lp_says_so_and_can_be_grown_out_of():
    last = check_show(SQUARE)
    assert "integral" in last["notes"][0] and last["readouts"]["best tour"] == "320"
    grown = act(SQUARE, Action(next(iter(last["offers"]))))
    assert grown.drawing.nodes[:4] == SQUARE.drawing.nodes
    assert not show(grown).facts["integral"]


@pytest.mark.parametrize("travel", ["straight", "whirlwind"])
@pytest.mark.parametrize(
    "points",
    [
        [],
        [(0.5, 0.5)],
        [(0, 0), (1, 1)],
        [(0.5, 0.5)] * 4,
        [(k / 9, 0.5) for k in range(10)],
        [(-4, -4), (5, 5), (5, -4), (5, -4)],
    ],
)
def test_half_drawn_and_degenerate_maps(points, travel):
    last = check_show(drawn(*points, travel=travel))
    assert bool(last["panels"]) == (len(points) > 1)
    assert not any("triangle" in note for note in last["notes"])


def test_random_maps_and_tables_never_break_the_page():
    rng = np.random.default_rng(0)
    for seed in range(60):
        size = int(rng.integers(2, 40))
        settings = {"samples": int(rng.choice([1, 2, 30])), "followed": 5, "seed": seed}
        if seed % 2:
            scene = opened(matrix_file(arbitrary(size, seed, seed % 4 == 1, top=9)), **settings)
        else:
            cities = generate_cities(("uniform", "clusters", "grid")[seed % 3], size, seed)
            travel = "whirlwind" if seed % 4 else "straight"
            scene = ToursScene(drawing=cities, travel=travel, **settings)
        assert check_show(scene, validate=False)["panels"]


def test_public_files_open_with_their_bounds(public):
    for name, (optimum, bound) in PUBLISHED.items():
        paths = (public / "tsplib").glob(name.split(".")[0] + ".*")
        files = [File(path.name, path.read_text()) for path in paths]
        scene = decode_scene(encode_scene(opened(*files, samples=20)))
        readouts = check_show(scene, validate=False)["readouts"]
        assert float(readouts["LP bound"]) == bound
        assert len(files) == 1 or float(readouts["file's tour"]) == optimum


def test_a_file_that_breaks_the_triangle_inequality_gets_no_guarantee():
    table = arbitrary(30, 3, directed=False)
    scene = opened(matrix_file(table), samples=10)
    result = show(scene)
    assert "triangle inequality fails" in result.notes[-1]
    assert "3/2" not in str(result.sentence)
    assert "3/2" in str(show(PRESETS["Two triangles"]).sentence)
    assert result.panels["map"].kind == "shadow"
    assert (run_code(scene)["distances"] == table).all()


def test_a_tour_joins_the_open_instance_or_is_refused():
    scene = load_cities(opened(matrix_file(np.arange(16).reshape(4, 4))), [TOUR])[0]
    assert check_show(scene)["readouts"]["file's tour"] == str(2 + 9 + 7 + 12)
    with pytest.raises(mx.InputError, match="Open one"):
        load_cities(SQUARE, [TOUR])
    with pytest.raises(mx.InputError, match="has 3 cities"):
        opened(matrix_file(np.ones((3, 3))), TOUR)
    with pytest.raises(mx.InputError, match="file's cities"):
        instance_of(replace(scene.drawing, nodes=scene.drawing.nodes[:3]), "straight")


def test_names_stay_text():
    nodes = (Node("<b>x</b>", 0.2, 0.2), Node("'); print(1)", 0.8, 0.2), Node("$a$", 0.5, 0.9))
    scene = ToursScene(drawing=Drawing(nodes))
    traces = check_show(scene)["panels"]["map"]["data"]
    assert "<b>" not in str([(trace.get("text"), trace.get("hovertext")) for trace in traces])
    assert run_code(scene)["names"] == [node.name for node in nodes]


def test_the_sentence_counts_the_cuts_that_are_shaded_and_those_that_are_not():
    scene = PRESETS["Forty cities"]
    shown, rounds = played(scene), run_code(scene)["found"].rounds
    for step, solved in enumerate(rounds[:-1]):
        now = at_step(shown, step)
        shade = next(t for t in now["panels"]["map"]["data"] if t["meta"]["role"] == "cut")
        ends = list(zip(shade["x"], shade["y"], strict=True))
        pieces = nx.number_connected_components(nx.Graph(zip(ends[::3], ends[1::3], strict=True)))
        shaded, more = re.search(r"the (\d+) shaded cuts?(?:, and (\d+))?", now["sentence"]).groups(
            0
        )
        assert (int(shaded), int(shaded) + int(more)) == (pieces, len(solved.cuts))


@pytest.mark.parametrize(("travel", "degree"), [("straight", 2), ("whirlwind", 1)])
def test_the_formula_has_the_degrees(travel, degree):
    assert f"(v)) = {degree}" in show(SQUARE.replace(travel=travel)).formula


def test_named_cities_are_in_one_order_on_screen_in_the_csv_and_in_python(capsys):
    scene = opened(File("cities.csv", "name,x,y\nKöln,0,0\nC,3,4\nB,3,0\nD,0,4"))
    shown = show(scene)
    order = shown.table["best_tour_city"]
    assert order in (["Köln", "B", "C", "D"], ["Köln", "D", "C", "B"])
    assert shown.panels["order"].message == " → ".join([*order, "Köln"])
    assert shown.readouts["best tour"] == "14" and sum(shown.table["distance_to_next"]) == 14
    exec(shown.code, {})
    assert f"best tour: 14.0 {order}" in capsys.readouterr().out


def test_the_results_name_forty_cities_on_the_map():
    scene = PRESETS["Forty cities"].replace(picture="results", samples=5)
    assert show(scene).panels["map"].data[-1]["meta"]["tags"] == scene.drawing.names


def test_an_instance_with_its_own_tour_opens():
    scene, remark = load_cities(ToursScene(), [File("t.tsp", WITH_TOUR)])
    assert remark == "Read 3 cities and a tour."
    assert check_show(scene)["readouts"]["file's tour"] == "12"


def test_every_claim_on_the_page_holds_against_enumeration():
    tables = [awkward(seed) for seed in range(70)] + [with_roads(nx.petersen_graph(), 0)]
    endings = set()
    for table in tables:
        scene = opened(matrix_file(table), samples=4)
        last, shown = check_show(scene, validate=False), show(scene)
        facts = shown.facts
        optimum = shortest_tour(table) if len(table) < 10 else np.inf
        told = " ".join([*shown.sentence["$each"], *last["notes"]])
        assert not re.search(r"\b(nan|inf|None)\b", told)
        assert ("No tour exists" in told) == (optimum == np.inf)
        words = last["panels"]["order"]["message"].split()
        assert ("(no" in words) == (optimum == np.inf)
        if optimum < np.inf:
            listed = mx.tour_length(table, [int(name) - 1 for name in words[:-1:2]])
            assert listed == facts["improved_length"] <= facts["best_length"]
            assert ("is optimal" in last["sentence"]) != ("unknown" in last["sentence"])
            if "optimal" in told:
                assert listed == pytest.approx(optimum, rel=4e-14, abs=0)
            if "is optimal;" in told:
                assert facts["best_length"] == listed
        if "3/2 of the bound" in told:
            assert (table[:, :, None] + table >= table[:, None] * (1 - 1e-12)).all()
            assert (table == table.T).all()
        endings.add(last["panels"]["map"]["title"])
    assert endings == {"An optimal tour", "The best tour found", "No tour exists"}


def test_an_unknown_tour_is_not_called_impossible(monkeypatch):
    monkeypatch.setattr("maxent_core.tours.roads.MAX_PROGRAMS", 0)
    shown = show(opened(matrix_file(with_roads(nx.petersen_graph(), 0)), samples=3))
    assert "unknown" in shown.notes[0] and "No tour exists" not in str(shown.sentence)
    assert shown.readouts["best tour"] == "none found"


@pytest.mark.parametrize("title", ["Forty cities", "Two triangles", "Asymmetric: a whirlwind"])
def test_the_page_opens_on_the_fractional_lp_and_ticks_off_the_method(title):
    scene = PRESETS[title].replace(samples=20)
    movie, found = played(scene), run_code(scene)["found"]
    opening, last = at_step(movie, movie["start"]), at_step(movie, movie["steps"] - 1)
    drawn = {t["name"] for t in opening["panels"]["map"]["data"] if t["name"] and t["x"]}
    assert drawn == {"city", "road used in full", "road used in part"}
    assert [row[0] for row in opening["panels"]["method"]["rows"][1:3]] == ["▶", "2"]
    sample = found.samples[0]
    lengths = [found.lower_bound, sample.tree_length, sample.tree_length + sample.added_length]
    lengths += [sample.length, found.christofides.length, found.best_sample.length, found.length]
    written = [float(row[2]) for row in last["panels"]["method"]["rows"][1:] if row[2]]
    assert written == pytest.approx(lengths, rel=1e-4)


@pytest.mark.parametrize(("decimal", "length"), [(",", 12_000), (".", 12)])
def test_the_chosen_decimal_mark_stays_with_the_file(decimal, length):
    text = "name;x;y\nA;0;0\nB;3.000;0\nC;3.000;4.000"
    with pytest.raises(mx.AmbiguousError):
        load_cities(ToursScene(), [File("t.csv", text)])
    file = CorrectedFile("t.csv", text, options={"decimal": decimal})
    scene, _ = load_cities(ToursScene(), [file])
    scene, _ = load_cities(scene, [File("t.tour", "TOUR_SECTION\n1 3 2 -1")])
    distances = run_code(decode_scene(encode_scene(scene)))["distances"]
    assert mx.tour_length(distances, [0, 1, 2]) == length


def test_a_detour_tells_its_cities_from_its_lengths():
    scene = opened(matrix_file([[0, 1, 9], [1, 0, 1], [9, 1, 0]]), picture="results")
    assert "from city 1 to city 3 is 9, but only 2 through city 2." in show(scene).notes[-1]
    assert "Drag" not in guide(scene).suggestion
