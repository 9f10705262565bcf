"""Files as people and their programs save them, and the options that correct a reading."""

import contextlib
import io
import itertools
import math
import random
from pathlib import Path

import networkx as nx
import openpyxl
import pytest

import maxent_core as mx
from maxent_core.formats.graphs import FORMATS
from maxent_core.formats.text import decode

INPUTS = Path(__file__).parents[2] / "inputs"


def edges(graph):
    listed = (
        "-".join(sorted(ends)) + ("" if weight is None else f":{weight:g}")
        for *ends, weight in graph.edges(data="weight")
    )
    return " ".join(sorted(listed))


def scores(model):
    states = itertools.product((0, 1), repeat=len(model.variables))
    return [model.score(dict(zip(model.variables, x, strict=True))) for x in states]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pandas_u_v_with_index.csv", "0-1 0-2 0-3 1-2 2-3"),
        ("pandas_unweighted_edgelist_with_index.csv", "0-1 0-4 1-2 2-3 3-4"),
        ("r_write_csv_unweighted_edges.csv", "a-b a-d b-c c-d"),
        ("remark_column.csv", "A-B:0.5 B-C:1.5"),
        ("excel_csv_cp1252.csv", "Bonn-Köln:1.5 Bonn-Ulm:2"),
        ("excel_unicode_text.txt", "Köln-b:1"),
        ("graphml_latin1.graphml", "Köln-b"),
        ("edges.xlsx", "a-b:1"),
        ("numpy_savetxt_edges.txt", "0-1:0.5 0-3:1 1-2:2 2-3:1"),
        ("graphml_edge_cost.graphml", "a-b:-2.5 b-c:7"),
        ("yed_weights_as_edge_labels.graphml", "a-b:-2.5"),
        ("cycle4.adjlist", "0-1 0-3 1-2 2-3"),
        ("pajek_with_leading_comment.net", "a-b:1 b-c:2"),
        ("networkx.gexf", "a-b:1.5 a-c:0.25 b-c:-2 c-d:3"),
        ("metis_cycle4.graph", "1-2 1-4 2-3 3-4"),
        ("biqmac_qubo_sparse.txt", "1-2:3 2-3:-2"),
        ("small.qubo", "0-1:3 1-2:-2"),
        ("node_named_markov.csv", "Chebyshev-Lyapunov Chebyshev-Markov Markov-Voronoy"),
        ("edge_list_with_markov_comment.txt", "a-b:1 b-c:-2"),
    ],
)
def test_graph_files(name, expected):
    graph = mx.read_graph(INPUTS / name)
    assert edges(graph) == expected
    assert not list(nx.isolates(graph))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("excel_german_thousands.csv", "Line 2: “1.400” .* thousands. Write 1.4 or 1400"),
        ("dot_with_leading_comment.dot", "DOT format"),
        ("ising_fields.txt", "line 6 .* Ising"),
        ("cities.csv", "coordinates"),
        ("tsplib_with_tour_section.tsp", "TSPLIB"),
        ("uai_cardinality_one.uai", "UAI"),
    ],
)
def test_files_refused_by_their_cause(name, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.read_graph(INPUTS / name)


def test_linear_terms_are_kept():
    for name, best in [("ising.coo", 4.75), ("ising_fields.txt", 3.9)]:
        graph = mx.read_graph(INPUTS / name, "ising" if "fields" in name else None)
        assert max(scores(mx.ising_model(graph))) == pytest.approx(best)
    for name in ("small.qubo", "biqmac_qubo_sparse.txt"):
        assert [w for _, w in mx.read_graph(INPUTS / name).nodes("weight")] == [-4, 5, 1]
    assert edges(mx.parse_graph("# vartype=BINARY\n0 1 2\n1 0 3")) == "0-1:5"


@pytest.mark.parametrize(
    ("name", "total"), [("uai_c_comment_between_tables.uai", 5.8), ("uai_cardinality_one.uai", 1)]
)
def test_uai_files(name, total):
    assert sum(map(math.exp, scores(mx.read_uai(INPUTS / name)))) == pytest.approx(total)


def test_matrix_files():
    matrix = mx.read_matrix(INPUTS / "pandas_matrix_index_false.csv")
    assert matrix.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9.5]]
    assert mx.read_matrix(INPUTS / "mathematica_matrix.txt").tolist() == [[1, 2], [3, 4]]
    for text in ["10%\t1 200\n3\t4", "10%;1 200\n3;4", "10%,1 200\n3,4", '0.1,"1,200.0"\n3,4']:
        assert mx.parse_matrix(text).tolist() == [[0.1, 1200], [3, 4]]


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("0,1\n1,2\n3,4", "header", [[[1, 2], [3, 4]], [[0, 1], [1, 2], [3, 4]]]),
        ("#tag\t1\t2\nb\t3\t4", "comments", [[[3, 4]], [[1, 2], [3, 4]]]),
        ("1.400;2", "decimal", [[[1.4, 2]], [[1400, 2]]]),
    ],
)
def test_an_ambiguous_matrix_names_the_option_that_decides(text, option, readings):
    with pytest.raises(mx.AmbiguousError) as caught:
        mx.parse_matrix(text)
    assert caught.value.option == option
    assert [mx.parse_matrix(text, **{option: c}).tolist() for c in caught.value.choices] == readings


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Von;Nach;km\na;b;1.400", {"decimal": ","}, "a-b:1400"),
        ("Von,Nach\na,b", {"header": True}, "a-b"),
        ("km,h,A,B\n5,1,a,b\n7,2,b,c", {"columns": ["A", "B", "h"]}, "a-b:1 b-c:2"),
        ("a b 1 2\nb c 3 4", {"columns": [0, 1, 3]}, "a-b:2 b-c:4"),
        ("0 1 5\n2 0 3\n1 2 0", {"format": "edges"}, "0-1:5 0-2:3 1-2:0"),
        ("0 1 5\n2 0 3\n1 2 0", {"format": "matrix"}, "1-2:1.5 1-3:3 2-3:2.5"),
        ("3 2\n1 2\n1 3", {"format": "counted"}, "1-2 1-3"),
        ("3 2 1\n2 5 3 7\n1 5\n1 7", {"format": "metis"}, "1-2:5 1-3:7"),
        ("#tag\tb\t1\nb\tc\t2", {"comments": False}, "#tag-b:1 b-c:2"),
        ("*Vertices 3\n*Arcs\n1 2 4\n*Edgeslist\n3 1 2", {}, "1-2:4 1-3 2-3"),
        ("0,1,2\na,b,5\nb,c,6", {}, "a-b:5 b-c:6"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0", {}, "0-1 1-2"),
        (",0,1,2\n0,a,b,5\n1,b,c,6", {}, "a-b:5 b-c:6"),
        (",u,v,km\n0,1,2,5\n1,2,3,6\n2,1,3,7", {}, "1-2:5 1-3:7 2-3:6"),
        ('"","a","b","c"\n"1",0,2,0\n"2",2,0,3\n"3",0,3,0', {}, "a-b:2 b-c:3"),
        (",u,v\n0.0,0.0,1.0\n1.0,1.0,2.0\n2.0,2.0,3.0", {}, "0-1 1-2 2-3"),
        ("1E+00 2\n2E+00 3\n3E+00 1", {}, "1-2 1-3 2-3"),
        ("Id,Source,Target\n1,a,b\n2,b,c", {}, "a-b b-c"),
    ],
)
def test_readings(text, options, expected):
    assert edges(mx.parse_graph(text, **options)) == expected


def test_an_unnamed_column_is_not_taken_for_weights():
    with pytest.raises(mx.InputError, match="Column 3 has no name"):
        mx.parse_graph("u,v,\n0,1,0\n1,2,1\n2,3,2\n3,0,3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("u,v,km\na,b,1\nb,c,NA", "Line 3: “NA”"), ("a b 1\nb c 2 extra", "line 2 .* has more")],
)
def test_a_refusal_names_the_line_at_fault(text, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.parse_graph(text)


@pytest.mark.parametrize("write", [nx.generate_graphml, nx.generate_gml, nx.generate_gexf])
def test_the_attribute_that_holds_the_weights_can_be_chosen(write):
    text = "\n".join(write(nx.Graph([("a", "b", {"weight": 2, "Toll": 3})])))
    read = [edges(mx.parse_graph(text, weight=name)) for name in (None, "Toll", "")]
    assert read == ["a-b:2", "a-b:3", "a-b"]
    assert "left out: “weight”" in mx.parse_graph(text, weight="toll").graph["notes"][-1]
    with pytest.raises(mx.InputError, match="No edge has a number named “km”"):
        mx.parse_graph(text, weight="km")
    with pytest.raises(mx.InputError, match="A table has `columns`"):
        mx.parse_graph("a b 1", weight="toll")


def test_what_is_left_out_is_noted():
    assert "line 1 (“#tag b 1”)" in mx.parse_graph("#tag\tb\t1\nb\tc\t2").graph["notes"][0]
    gml = "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 toll 3 ] ]"
    assert mx.parse_graph(gml).graph["notes"] == ["Numbers on the edges left out: “toll”."]


@pytest.mark.parametrize(
    "write",
    [
        nx.write_edgelist,
        nx.write_adjlist,
        nx.write_gml,
        nx.write_graphml,
        nx.write_gexf,
        nx.write_pajek,
    ],
)
def test_a_triangle_with_an_edge_doubled_has_five_spanning_trees(write, tmp_path):
    path = tmp_path / f"graph.{write.__name__.removeprefix('write_')}"
    write(nx.MultiGraph(["ab", "ab", "bc", "ca"]), path)
    graph = mx.read_graph(path)
    assert nx.number_of_spanning_trees(graph) == pytest.approx(5)
    assert mx.parse_graph(mx.format_graphml(graph)).number_of_edges() == 4


def test_parallel_edges_on_request():
    readings = [edges(mx.parse_graph("a b 1\nb a 3", parallel=p)) for p in ("keep", "sum", "mean")]
    assert readings == ["a-b:1 a-b:3", "a-b:4", "a-b:2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_texts_keep_their_letters(encoding):
    rng = random.Random(0)
    names = ["Zoë", "São Paulo", "Århus", "é", "½", "–2", "a", "−1", "θ", "x→y", "東京"]
    names = [name for name in names if name.encode(encoding, "replace").decode(encoding) == name]
    for _ in range(100):
        text = rng.choice(" ,;\t").join(rng.choices(names, k=3))
        assert decode(text.encode(encoding)) == text


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_workbooks():
    roads = [["Roads"], [], ["From", "To", "km"], ["#1", "New York", 1.234], [7, "a;b", 1400]]
    assert edges(mx.parse_graph(decode(workbook(roads=roads)))) == "#1-New York:1.234 7-a;b:1400"
    both = workbook(roads=roads, matrix=[[1, None], [0.5, 2]])
    assert mx.parse_matrix(decode(both, "matrix")).tolist() == [[1, 0], [0.5, 2]]
    with pytest.raises(mx.AmbiguousError, match="“roads”, “matrix”"):
        decode(both)
    with pytest.raises(mx.InputError, match=r"readable \.xlsx"):
        decode(both[:500])


def test_any_file_under_any_options_gives_a_graph_or_an_input_error():
    rng, accepted = random.Random(0), 0
    texts = [decode(path.read_bytes()) for path in sorted(INPUTS.iterdir())]
    choices = {
        "format": list(FORMATS),
        "columns": [[0, 1], [2, 0, 1], ["Source", "Target"]],
        "header": [True, False],
        "decimal": ".,",
        "comments": [False],
        "parallel": ["keep", "sum", "mean"],
    }
    for _ in range(2000):
        text = rng.choice(texts)
        for _ in range(rng.randint(0, 2)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(' \n,;"#*0²x') + text[at + rng.choice([0, 1, 9, 999]) :]
        options = {name: rng.choice(c) for name, c in choices.items() if rng.random() < 0.3}
        with contextlib.suppress(mx.InputError):
            graph = mx.parse_graph(text, **options)
            assert len(mx.parse_graph(mx.format_graphml(graph)).edges) == len(graph.edges)
            accepted += 1
    assert accepted > 300
