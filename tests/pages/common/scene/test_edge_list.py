import contextlib
import random

import pytest

from maxent_core import InputError
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.edge_list import format_edge_list, parse_edge_list

NAMES = [
    "<b>x</b>",
    "=1+1",
    "$a$",
    "'); print(1)",
    'say "hi"',
    "a: b, c # d",
    "東京",
    "7",
    "1,5",
    "well-known",
]
AWKWARD = Drawing(
    tuple(Node(name, i / 9, 0.5, i - 2.5) for i, name in enumerate(NAMES)),
    (Edge((0, 1), 1e-7, 0.25), Edge((7, 8), 10.0), Edge((4, 5, 6), -100.0, 1.0)),
)


def listed(text):
    return format_edge_list(parse_edge_list(text, Drawing(), "weights"), "weights").splitlines()


@pytest.mark.parametrize("mode", ["weights", "targets", "plain"])
def test_any_drawing_round_trips(mode):
    assert parse_edge_list(format_edge_list(AWKWARD, mode), AWKWARD, mode) == AWKWARD


@pytest.mark.parametrize(
    "text",
    [
        "a b: -0.5",
        "a b -0.5",
        "a-b -0.5",
        "a -> b: -0.5",
        "a – b: -0.5",
        "a b: –0.5",
        "a b: - 0.5",
        "a b –0.5",
        "a b -0,5 # note",
        "a b = -50%",
        "a,b,-0.5",
        "a;b;-0,5",
        "a\tb\t−1/2\r\n",
        "\n# title\n a, b : -5e-1 # note",
    ],
)
def test_ways_of_typing_one_edge(text):
    assert listed(text) == ["a: 1", "b: 1", "a b: -0.5"]


def test_two_numbers_are_an_edge_and_a_name_with_a_number_is_a_weight():
    assert listed("1 2\nc 3\n1: 4") == ["1: 4", "2: 1", "c: 3", "1 2: -1"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a b\nb a", "repeats line 1"),
        ("a a", "different"),
        ("a b - 2", "Put a colon"),
        ("a b-2", "Put a colon"),
        ("a,b,0,5", "Put a colon"),
        ("a b 0.5x", "Put a colon"),
        ("a b 1,400", "thousands"),
        ("a b 1e999", "range"),
        ("a: 1 2", "one number"),
        ('"a b', "not closed"),
    ],
)
def test_a_bad_line_is_named(text, reason):
    with pytest.raises(InputError, match=f"Line .*{reason}"):
        listed(text)


def test_a_node_has_no_target():
    with pytest.raises(InputError, match="Only an edge"):
        parse_edge_list("a: 0.5", Drawing(), "targets")


def test_fuzzed_text_gives_a_drawing_or_an_input_error():
    rng, parsed = random.Random(1), 0
    pieces = [
        "a",
        "b",
        "1",
        "0",
        " ",
        " ",
        ",",
        ";",
        ":",
        '"',
        "#",
        "\n",
        "-",
        "/",
        "e9",
        "nan",
        "\0",
        "é",
    ]
    for _ in range(1500):
        with contextlib.suppress(InputError):
            drawing = parse_edge_list("".join(rng.choices(pieces, k=9)), Drawing(), "weights")
            assert (
                parse_edge_list(format_edge_list(drawing, "weights"), drawing, "weights") == drawing
            )
            parsed += 1
    assert parsed > 200
