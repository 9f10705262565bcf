import contextlib
import gc
import random

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx

WEIGHTED = {("a", "b"): 0.5, ("b", "c"): -2.0, ("c", "d"): 1e-5}
NAMES = ["<b>x</b>", "=1+1", "$a$", "'); print(1)", "東京", "Αθήνα", "القاهرة", "007", "7", "NaN"]

GML = """Creator "x" graph [ directed 1
  node [ id 0 label "a" weight 2 graphics [ x 1.0 y -2 ] ] node [ id 1 label "b" ]
  node [ id 2 label "c" ] node [ id 3 label "d" ]
  edge [ source 0 target 1 value 0.5 ] edge [ source 1 target 2 weight -2 ]
  edge [ source 2 target 3 weight 1e-05 ] edge [ source 3 target 2 weight 1e-05 ] ]"""
GRAPHML = """<?xml version="1.0"?><graphml>
  <key id="k" for="edge" attr.name="Weight"><default>0.5</default></key>
  <key id="w" for="node" attr.name="weight"/><key id="x" attr.name="x"/><key id="y" attr.name="y"/>
  <graph edgedefault="undirected">
    <node id="a"><data key="w">2</data><data key="x">1</data><data key="y">-2</data></node>
    <node id="b"><graph><node id="c"/></graph></node><node id="d"/>
    <edge source="a" target="b"/>
    <edge source="b" target="c" directed="true"><data key="k">-2</data></edge>
    <edge source="c" target="d"><data key="k">1E-5</data></edge>
  </graph></graphml>"""
SPELLINGS = [
    "a b 0.5\nb c -2\nc d 1e-5",
    "# roads\n\n  a   b\t.5 # first\r\nb c −2\r\nc\td\t1E-05\r\n",
    "a b 0,5\nb c -2\nc d 0,00001\n",
    "a -- b 1/2\nb -- c -2\nc -> d 1e-5",
    "a b {'weight': 0.5}\nb c {'colour': 'red', 'weight': -2}\nc d {'weight': np.float64(1e-05)}",
    "a, b, 0.5\nb, c, -2\nc, d, 1e-5",
    "\ufeffsep=;\nVon;Nach;Gewicht\na;b;0,5\n;;\nb;c;-2\nc;d;0,00001\n",
    "Roads, by length;;\n;;\nSOURCE;TARGET;WEIGHT\na;b;0,5\nb;c;-2\nc;d;1,0E-05\n",
    ',,,\n,From,To,Cost,\n,a,b,"0,5",\n,b,c,-2,\n,c,d,1e-5,\n',
    "Id,Weight,Target,Source,Type\n1,0.5,b,a,Directed\n2,-2,c,b,Directed\n3,1e-5,d,c,Directed",
    "Our roads\nu|v|km\na|b|0.5\nb|c|-2\nc|d|1e-5",
    ",A,B,C,D\na,0,0.5,0,0\nb,0.5,0,-2,0\nc,0,-2,0,1e-5\nd,0,0,1e-5,0",
    "Roads\nnode;d;c;b;a\na;;;0,5;\nb;;-2;;\nc;1e-5;;;\nd;;;;",
    "\ta\tb\tc\td\na\t\t0.5\t\t\nb\t0.5\t\t-2\t\nc\t\t-2\t\t1e-5\nd\t\t\t1e-5\t\n",
    "a b c d\n0 0.5 0 0\n0.5 0 -2 0\n0 -2 0 1e-5\n0 0 1e-5 0",
    GML,
    GRAPHML,
]
NUMBERED = [
    "c five nodes\np edge 5 3\ne 1 2\ne 2 3\ne 03 4\n",
    "P COL 5 6\nE 1 2\nE 2 3\nE 3 4",
    "p tw 5 3\n1 2\n2 3\n3 4",
    "5 3 \n1 2 1\n2 3 -1\n3 4 1\n",
    "Max cut\n5,3,\n1,2,1\n2,3,-1\n3,4,1\n",
    "0 1 0 0 0\n1 0 1 0 0\n0 1 0 1 0\n0 0 1 0 0\n0 0 0 0 0",
    "[[0,1,0,0,0],[1,0,1,0,0],[0,1,0,1,0],[0,0,1,0,0],[0,0,0,0,0]]",
    "Person Friend\n1 2\n2 3\n3 4\n5",
]


def weights(graph):
    return {tuple(sorted(edge)): weight for *edge, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("text", SPELLINGS)
def test_every_spelling_gives_the_same_graph(text):
    graph = mx.parse_graph(text)
    assert type(graph) is nx.Graph
    assert list(graph) == list("abcd")
    assert weights(graph) == WEIGHTED


@pytest.mark.parametrize("text", NUMBERED)
def test_numbered_formats_keep_a_node_without_edges(text):
    graph = mx.parse_graph(text)
    assert list(graph) == list("12345")
    assert set(weights(graph)) == {("1", "2"), ("2", "3"), ("3", "4")}


@pytest.mark.parametrize("text", [GML, GRAPHML])
def test_markup_gives_node_weights_and_positions(text):
    graph = mx.parse_graph(text)
    assert graph.nodes["a"] == {"weight": 2, "pos": (1, -2)}
    assert graph.nodes["b"] == {}
    assert any("Directions were dropped" in note for note in graph.graph["notes"])


def test_dimacs_gives_node_weights():
    assert mx.parse_graph("p edge 2 1\nn 2 7\ne 1 2").nodes(data="weight")["2"] == 7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2 5\n2 3 6\n1 3 7", {("1", "2"): 5, ("2", "3"): 6, ("1", "3"): 7}),
        ("u v w\n0 1 5\n1 2 6\n0 2 7", {("0", "1"): 5, ("1", "2"): 6, ("0", "2"): 7}),
        ("0 5 7\n5 0 6\n7 6 0", {("1", "2"): 5, ("2", "3"): 6, ("1", "3"): 7}),
        ("0 1 0\n1 0 1\n0 1 0", {("1", "2"): None, ("2", "3"): None}),
        ("1 2\n2 3", {("1", "2"): None, ("2", "3"): None}),
        ("0 1\n1 2", {("0", "1"): None, ("1", "2"): None}),
        ("0 4\n4 0", {("1", "2"): 4}),
        ("1 2", {("1", "2"): None}),
        ("1 2\n2 3 0.5\n1 3 2", {("1", "2"): None, ("2", "3"): 0.5, ("1", "3"): 2}),
        ("3 3\n1 2\n2 3\n1 3", {("1", "2"): None, ("2", "3"): None, ("1", "3"): None}),
        ("a b\nc d 2", {("a", "b"): None, ("c", "d"): 2}),
        ("Anna Bert\nCarl Dora 2", {("Anna", "Bert"): None, ("Carl", "Dora"): 2}),
        ("a 1 5\nb 2 6", {("1", "a"): 5, ("2", "b"): 6}),
        ("node1 node2\nnode2 node3", {("node1", "node2"): None, ("node2", "node3"): None}),
        (",0,1\n0,0,3\n1,3,0", {("0", "1"): 3}),
        (
            "New York,San José\nSan José,Room 1",
            {("New York", "San José"): None, ("Room 1", "San José"): None},
        ),
    ],
)
def test_small_tables_are_told_apart(text, expected):
    assert weights(mx.parse_graph(text)) == expected


def test_notes_say_what_was_changed():
    graph = mx.parse_graph("a -> b 1\nb -> a 3\nc -> c 1\nb -> c 0")
    assert weights(graph) == {("a", "b"): 2, ("b", "c"): 0}
    assert graph.graph["notes"] == [
        "The file is directed. Directions were dropped.",
        "Removed 1 self-loop.",
        "Kept one copy of 1 edge repeated in either direction.",
        "Took the mean of the differing weights of 1 edge.",
    ]
    assert mx.parse_graph("a b\nb c").graph["notes"] == []


def test_spellings_of_a_name():
    graph = mx.parse_graph("Zoe\u0308 Anna\nZo\u00eb ANNA")
    assert list(graph) == ["Zoë", "Anna", "ANNA"]
    assert graph.graph["notes"] == ["Different spellings of “anna” are separate nodes."]


def test_names_stay_text_through_csv_and_graphml():
    graph = mx.parse_graph("\n".join(f"{u},{v},{len(u)}" for u, v in nx.utils.pairwise(NAMES)))
    assert list(graph) == NAMES
    graph.nodes["7"].update(weight=np.float64(0.1), pos=np.array([1 / 3, 2]))
    text = mx.format_graphml(graph)
    again = mx.parse_graph(text)
    assert list(again) == list(nx.parse_graphml(text)) == NAMES
    assert weights(again) == weights(graph)
    assert again.nodes["7"] == {"weight": 0.1, "pos": (1 / 3, 2)}


@pytest.mark.parametrize("seed", range(10))
def test_reads_what_networkx_writes(seed, tmp_path):
    graph = nx.relabel_nodes(nx.connected_watts_strogatz_graph(8, 4, 0.5, seed=seed), str)
    rng = np.random.default_rng(seed)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = float(rng.normal() * 10.0 ** rng.integers(-9, 9))
    for write in (nx.write_gml, nx.write_graphml, nx.write_edgelist, nx.write_weighted_edgelist):
        write(graph, tmp_path / "graph")
        assert weights(mx.read_graph(tmp_path / "graph")) == weights(graph)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n# nothing\n", "empty"),
        ("a b 1\nb c heavy", "Line 2: “heavy” is not a number"),
        ("a b 1\nb c nan", "not a number"),
        ("a b 1e999", "outside the range"),
        ("a b 1 2\nb c 1 2\nc d 1 2", "line 1 .* has more"),
        ("source,target,weight\na,b,0,5", "more cells in line 2"),
        ("target,weight\na,1\nb,2", "both a source and a target"),
        ("a,b,1\nTotal,,1", "line 2 .* lacks one"),
        ('a,b\n"c,d\ne,f', "Line 2: a quotation mark"),
        ('a,b,"1,234"\nb,c,7', "decimal or a number of thousands"),
        ("0 1 5\n2 0 3\n1 2 0", "matrix or an edge list"),
        ("3 2\n1 2\n1 3", "is an edge or counts"),
        ("4 3\n1 2 1\n2 3 1", "promises 3 edges"),
        ("4 2\n1 2 1\n2 5 1", "numbered 1 to 4"),
        ("p edge 1000000000000 1\ne 1 2", "Nodes: .* above the limit"),
        ("1000000000000 1\n1 2 1", "Nodes: .* above the limit"),
        ("p cnf 2 1\n1 2 0", "DIMACS graph"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nx,1,1,0", "same names"),
        ('<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>', "entities"),
        ("<graphml><graph>", "well-formed"),
        ('<graphml><graph><edge source="a" target="b"/></graph></graphml>', "does not list"),
        ("graph [" + " a [" * 5000, "GML file cannot be read"),
        ("digraph G {\n a -> b\n}", "DOT format"),
        ("PK\x03\x04", "not plain text"),
        ("a b\n" * 2_500_001, "File size"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.parse_graph(text)


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "trees", "noted"),
    [
        ("karate.gml", 34, 78, 5_090_996_323_019_136, ""),
        ("queen5_5.col", 25, 160, None, "160 edges repeated"),
        ("hartford_drug.edgelist", 212, 284, None, "repeated"),
        ("yed.graphml", 4, 3, 1, "1 self-loop"),
        ("cytoscape.graphml", 4, 3, 1, "directed"),
        ("grnsight.graphml", 21, None, 464, "self-loops"),
        ("g05_60.0", 60, 885, None, "numbers of nodes and edges"),
        ("G11.txt", 800, 1600, None, "numbers of nodes and edges"),
    ],
)
def test_public_files(public, name, nodes, edges, trees, noted):
    graph = mx.read_graph(public / "graphs" / name)
    assert len(graph) == nodes
    assert edges in (None, graph.number_of_edges())
    assert nx.number_connected_components(graph) == (9 if "hartford" in name else 1)
    assert noted in " ".join(graph.graph["notes"])
    if trees:
        assert nx.number_of_spanning_trees(graph) == pytest.approx(trees)


@pytest.mark.parametrize("parse", [mx.parse_graph, mx.parse_matrix])
def test_only_input_errors_come_out_of_damaged_files(parse):
    rng = random.Random(0)
    pieces = [
        *' \t\n,;"#[]{}<>-./0123e²٣',
        "9" * 5000,
        "p edge 2 1\n",
        "graph [",
        "1e999",
        "/0",
        "",
    ]
    accepted = 0
    for _ in range(4000):
        text = rng.choice(SPELLINGS + NUMBERED)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 2, 9, 99]) :]
        with contextlib.suppress(mx.InputError):
            result = parse(text)
            if parse is mx.parse_graph:
                assert len(mx.parse_graph(mx.format_graphml(result))) == len(result)
            else:
                assert result.ndim == 2 and result.size and np.isfinite(result).all()
            accepted += 1
    assert accepted > 100


def test_garbage_is_collected_again_after_a_graph_or_a_refusal():
    mx.parse_graph("a b")
    with pytest.raises(mx.InputError):
        mx.parse_graph("")
    assert gc.isenabled()


@pytest.mark.parametrize("count", [3, 4, 5])
@pytest.mark.parametrize("header", ["edge,u,v,w", "ID,Von,Nach,km"])
def test_a_named_column_of_row_numbers_is_left_out(header, count):
    edges = [("1", "2", 5.0), ("2", "3", -1.0), ("1", "3", 2.0), ("3", "4", 1.0), ("4", "5", 7.0)]
    rows = [f"{k},{u},{v},{w}" for k, (u, v, w) in enumerate(edges[:count], 1)]
    graph = mx.parse_graph("\n".join([header, *rows]))
    assert sorted(graph.edges(data="weight")) == sorted(edges[:count])
    assert any("Columns left out" in note for note in graph.graph["notes"])


def test_a_first_column_is_neither_taken_for_an_index_nor_for_an_end_on_a_guess():
    def edges(text):
        return list(mx.parse_graph(text).edges(data="weight"))

    assert edges("id,parent,len,label\n1,3,3,x\n2,3,1,y") == [("1", "3", 3), ("3", "2", 1)]
    assert edges("edge,u,v\n1.0,1.0,2.0\n2.0,2.0,3.0") == [("1", "2", None), ("2", "3", None)]
    assert edges("row,col,val\n0,1,2\n1,2,3") == [("0", "1", 2), ("1", "2", 3)]
    assert edges("id,u,v\n1,1,2\n2,2,3") == [("1", "2", None), ("2", "3", None)]
    assert edges("game,home,away,goals\nG1,a,b,3\nG2,b,c,1") == [("a", "b", 3), ("b", "c", 1)]
    assert edges("Nr;Von;Nach;km\n1;a;b;5\n2;b;c;6") == [("a", "b", 5), ("b", "c", 6)]
    with pytest.raises(mx.InputError, match="Line 3: “n/a” is not a number"):
        edges("id,u,v,w\n1,1,2,5\n2,2,3,n/a")
    with pytest.raises(mx.InputError, match="seems to hold weights"):
        edges("w,v,u,edge\n0.5,2,1,1\n2,3,2,2")


def test_a_first_edge_that_may_be_a_header_is_pointed_out():
    body = "Köln,Oslo\nOslo,Rom\n"
    (note,) = mx.parse_graph(f"Person,Friend\n{body}").graph["notes"]
    assert "line 1" in note and "header" in note
    assert list(mx.parse_graph(f"Person,Friend\n{body}", header=True)) == ["Köln", "Oslo", "Rom"]
    for text in f"Bern,Köln\n{body}", "a,b\nc,d\ne,f":
        assert mx.parse_graph(text).graph["notes"] == []
