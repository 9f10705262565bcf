"""Tables whose first column, or whose shape, could be taken for something else."""

import itertools
import random

import pytest

import maxent_core as mx


def some_edges(count, seed):
    rng = random.Random(seed)
    pairs = rng.sample(list(itertools.combinations("123456", 2)), count)
    return [(u, v, rng.choice([0.5, 1.0, 2.0, 3.0, 7.0])) for u, v in pairs]


def read(rows, separator=",", **options):
    text = "\n".join(separator.join(map(str, row)) for row in rows)
    return {
        (*sorted((u, v)), w) for u, v, w in mx.parse_graph(text, **options).edges(data="weight")
    }


def unweighted(edges):
    return {(u, v, None) for u, v, _ in edges}


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize(
    ("header", "quote"),
    [("from to weight", '"'), ("from to", '"'), ("u v w", '"'), ("u v w", ""), ("V1 V2", "")],
)
def test_tables_as_r_writes_them(header, quote, separator):
    names = [f"{quote}{name}{quote}" for name in header.split()]
    for count, seed in itertools.product(range(2, 7), range(8)):
        edges = some_edges(count, seed)
        body = [(f"{quote}{k}{quote}", *edge[: len(names)]) for k, edge in enumerate(edges, 1)]
        assert read([names, *body], separator) == ({*edges} if names[2:] else unweighted(edges))


def test_a_matrix_as_r_writes_it():
    text = '"V1" "V2" "V3" "V4"\n"1" 0 1 0 0\n"2" 1 0 2 0\n"3" 0 2 0 3\n"4" 0 0 3 0'
    expected = [("V1", "V2", 1), ("V2", "V3", 2), ("V3", "V4", 3)]
    assert list(mx.parse_graph(text).edges(data="weight")) == expected


def test_a_title_above_a_cycle_is_no_header_of_r():
    cycle = [(1, 2, 3), (2, 3, 4), (3, 1, 5)]
    assert read([("My", "graph"), *cycle], " ") == {("1", "2", 3), ("2", "3", 4), ("1", "3", 5)}


@pytest.mark.parametrize("header", ["id,a,b", "no,i,j", "Nr,Stadt 1,Stadt 2"])
def test_a_pair_of_names_after_an_index_are_the_ends(header):
    for count, seed in itertools.product(range(2, 7), range(8)):
        edges = some_edges(count, seed)
        body = [(k, u, v) for k, (u, v, _) in enumerate(edges, 1)]
        assert read([[header], *body]) == unweighted(edges)


def test_an_index_after_the_ends_is_no_weight():
    assert read([["a,b,ID"], (1, 2, 1), (2, 3, 2)]) == {("1", "2", None), ("2", "3", None)}


def test_an_index_that_may_be_an_end_is_asked_about():
    rows = [["id,von,nach"], (1, 2, 3), (2, 3, 4), (3, 4, 2)]
    with pytest.raises(mx.InputError, match="could number the edges or be one of their ends"):
        read(rows)
    assert read(rows, columns=[1, 2]) == {("2", "3", None), ("3", "4", None), ("2", "4", None)}
    by_id = {("1", "2", 3), ("2", "3", 4), ("3", "4", 2)}
    assert read(rows, columns=[0, 1, 2]) == read([["id,parent,depth"], *rows[1:]]) == by_id


@pytest.mark.parametrize("seed", range(8))
def test_as_many_edges_as_columns_are_not_taken_for_a_matrix(seed):
    edges = some_edges(4, seed)
    rows = [["u,v,w,cap"], *((*edge, 9) for edge in edges)]
    with pytest.raises(mx.AmbiguousError, match="adjacency matrix or an edge list"):
        read(rows)
    assert read(rows, columns=[0, 1, 2]) == {*edges}
    assert read(rows, columns=[0, 1]) == unweighted(edges)
    assert len(read(rows, format="matrix")) == 6


def test_chosen_columns_answer_a_doubt_about_the_first():
    rows = [["w,v,u,edge"], (0.5, 2, 1, 1), (2, 3, 2, 2)]
    assert read(rows, columns=[2, 1, 0]) == {("1", "2", 0.5), ("2", "3", 2)}
