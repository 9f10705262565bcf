import networkx as nx
import pytest
from scipy.spatial.distance import pdist

import maxent_core as mx
from pages.common.models.drawn import model_of
from pages.common.models.graphs import load_graph
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, File
from pages.common.scene.graphs import generate, to_graph

SCENE = presets("paths")["One edge"]


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("path", nx.path_graph(4)),
        ("cycle", nx.cycle_graph(4)),
        ("grid", nx.grid_2d_graph(4, 4)),
        ("complete", nx.complete_graph(4)),
        ("bipartite", nx.complete_bipartite_graph(4, 4)),
    ],
)
def test_generated_shapes(shape, expected):
    assert nx.is_isomorphic(to_graph(generate(shape, 4)), expected)
    assert len(generate(shape, 1).edges) == (shape == "bipartite")


def test_a_random_graph_is_connected_and_follows_its_seed():
    assert generate("random", 9, 1) == generate("random", 9, 1) != generate("random", 9, 2)
    assert all(nx.is_connected(to_graph(generate("random", n, n))) for n in range(1, 12))


def test_too_large_a_graph_is_refused_before_it_is_built():
    with pytest.raises(mx.InputError, match="limit"):
        generate("grid", 1000)


@pytest.mark.parametrize(("meaning", "score"), [("weights", 2), ("maxcut", 3), ("ising", -1)])
def test_a_file_becomes_a_model_in_three_ways(meaning, score):
    scene, _ = load_graph(
        SCENE.replace(drawing=Drawing(meaning=meaning)), [File("g", "z y 2\ny x 3")]
    )
    assert scene.drawing.names == ["z", "y", "x"]
    assert model_of(scene.drawing).score({0: 1, 1: 1, 2: 0}) == pytest.approx(score)


def test_every_public_graph_can_be_drawn(public):
    for path in (public / "graphs").iterdir():
        scene, remark = load_graph(SCENE, [File(path.name, path.read_text())])
        assert nx.utils.edges_equal(to_graph(scene.drawing).edges, mx.read_graph(path).edges)
        assert remark.startswith(f"Read {len(scene.drawing.nodes):,} nodes")


@pytest.mark.parametrize(("size", "room"), [(8, 0.18), (20, 0.13), (50, 0.08)])
def test_nodes_that_are_laid_out_do_not_cover_each_other(size, room):
    for seed in range(4):
        places = [(node.x, node.y) for node in generate("random", size, seed).nodes]
        assert pdist(places).min() > room
