"""Open sends each file to a page that reads it as the core does."""

import itertools
from pathlib import Path

import pytest

import maxent_core as mx
from maxent_core.errors import AmbiguousError
from maxent_core.formats.text import read_text
from pages.common.display.view import view_of
from pages.common.models.drawn import model_of
from pages.common.models.opening import CorrectedFile, page_for
from pages.common.runtime.formats import decode_shared
from pages.common.scene.drawing import File
from pages.common.scene.edge_list import format_edge_list

INPUTS = Path(__file__).parents[3] / "inputs"
REFUSED = ["dot_with_leading_comment.dot", "excel_german_thousands.csv", "ising_fields.txt"]
CITIES = ["cities.csv", "tsplib_with_tour_section.tsp"]
MODELS = ["uai_c_comment_between_tables.uai", "uai_cardinality_one.uai"]
GRAPHS = sorted({path.name for path in INPUTS.iterdir()} - {*REFUSED, *CITIES, *MODELS})


def opened(name, page="paths", **options):
    file = CorrectedFile(name, read_text(INPUTS / name), options=options)
    assert decode_shared(file.text) is None
    view = view_of(page_for(file, page))
    return view.load(view.scene(), [file])[0]


@pytest.mark.parametrize("name", GRAPHS)
def test_the_drawing_is_the_graph_that_the_core_reads(name):
    drawing, graph = opened(name).drawing, mx.read_graph(INPUTS / name)
    sign = -1 if name.endswith(".qubo") else 1
    assert drawing.names == list(graph)
    assert [(*(drawing.names[end] for end in e.nodes), sign * e.weight) for e in drawing.edges] == (
        list(graph.edges(data="weight", default=1))
    )


@pytest.mark.parametrize(
    ("name", "options", "best"),
    [
        ("ising.coo", {}, 4.75),
        ("ising_fields.txt", {"format": "ising"}, 3.9),
        ("small.qubo", {}, 4),
    ],
)
def test_a_model_keeps_its_linear_terms(name, options, best):
    model = model_of(opened(name, **options).drawing)
    states = itertools.product((0, 1), repeat=len(model.variables))
    assert max(model.score(dict(enumerate(x))) for x in states) == pytest.approx(best)


@pytest.mark.parametrize("name", ["mathematica_matrix.txt", "pandas_matrix_index_false.csv"])
def test_a_matrix_opens_on_the_scaling_page(name):
    weights = [edge.weight for edge in opened(name, "scaling").drawing.edges]
    assert weights == mx.read_matrix(INPUTS / name).ravel().tolist()


def test_pasted_text_finds_its_page():
    def page(name, current):
        return page_for(File("pasted text", read_text(INPUTS / name)), current)

    assert {page(name, "paths") for name in CITIES} == {"tours"}
    assert {page(name, "scaling") for name in [*MODELS, "networkx.gexf"]} == {"paths"}
    assert page("remark_column.csv", "counting") == "counting"


@pytest.mark.parametrize("name", MODELS)
def test_edges_shows_a_uai_files_own_numbers_or_none(name):
    drawing, model = opened(name).drawing, mx.read_uai(INPUTS / name)
    assert model_of(drawing).theta == pytest.approx(model.theta)
    assert model_of(drawing).constant == pytest.approx(model.constant)
    lines = format_edge_list(drawing, "weights").splitlines()
    assert {line.endswith(":") for line in lines} == {bool(drawing.file)}


def test_parallel_edges_are_merged_only_as_the_user_says():
    view, text = view_of("counting"), "a b 1\na b 3\nb c 1"
    with pytest.raises(AmbiguousError, match="between “a” and “b”") as caught:
        view.load(view.scene(), [File("g", text)])
    files = [CorrectedFile("g", text, options={"parallel": c}) for c in caught.value.choices]
    assert [view.load(view.scene(), [f])[0].drawing.edges[0].weight for f in files] == [4, 2]
