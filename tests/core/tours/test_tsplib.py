import contextlib
import random

import pytest

import maxent_core as mx
from tests.core.tours.instances import PUBLISHED

TABLE = [[0, 2, 3, 7], [2, 0, 5, 11], [3, 5, 0, 13], [7, 11, 13, 0]]


def explicit(layout, numbers, kind="TSP"):
    return (
        f"NAME: four\nTYPE: {kind}\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        f"EDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{numbers}\nEOF\n"
    )


def coordinates(rule, *points):
    lines = "".join(f"{city} {point}\n" for city, point in enumerate(points, start=1))
    return (
        f"TYPE: TSP\nDIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: {rule}\n"
        f"NODE_COORD_SECTION\n{lines}EOF\n"
    )


TRIANGLE = coordinates("EUC_2D", "0 0", "3 0", "3 4")
TOUR = "TYPE: TOUR\nDIMENSION: 3\nTOUR_SECTION\n1\n3 2\n-1\nEOF\n"


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ("FULL_MATRIX", "9999 2 3 7 2 9999 5 11\n3 5 9999 13 7 11 13 9999"),
        ("UPPER_ROW", "2 3 7 5 11 13"),
        ("LOWER_ROW", "2 3 5 7 11 13"),
        ("UPPER_COL", "2 3 5 7 11 13"),
        ("LOWER_COL", "2 3 7 5 11 13"),
        ("UPPER_DIAG_ROW", "0 2 3 7 0 5 11 0 13 0"),
        ("LOWER_DIAG_ROW", "0 2 0 3 5 0 7 11 13 0"),
        ("UPPER_DIAG_COL", "0 2 0 3 5 0 7 11 13 0"),
        ("LOWER_DIAG_COL", "0 2 3 7 0 5 11 0 13 0"),
    ],
)
def test_every_layout(layout, numbers):
    instance = mx.parse_tsplib(explicit(layout, numbers))
    assert (instance.name, instance.distances.tolist(), instance.positions) == ("four", TABLE, None)


@pytest.mark.parametrize(
    ("rule", "start", "end", "distance"),
    [
        ("EUC_2D", "0 0", "1.5 2", 3),
        ("EUC_2D", "0 0", "1 1", 1),
        ("EUC_3D", "0 0 0", "2 3 6", 7),
        ("CEIL_2D", "0 0", "1 1", 2),
        ("CEIL_2D", "0 0", "3 4", 5),
        ("MAN_2D", "0 0", "1.3 -1.3", 3),
        ("MAN_3D", "0 0 0", "1 2 -3", 6),
        ("MAX_2D", "0 0", "1 -2.5", 3),
        ("MAX_3D", "0 0 0", "1 2 -4", 4),
        ("ATT", "0 0", "10 0", 4),
        ("ATT", "0 0", "30 10", 10),
        ("GEO", "0 0", "0 0.50", 93),
        ("GEO", "0 0", "0 -0.50", 93),
        ("XRAY1", "5 0 0", "355 3 4", 1000),
        ("XRAY2", "5 0 0", "355 15 4", 1000),
    ],
)
def test_every_distance_rule(rule, start, end, distance):
    distances = mx.parse_tsplib(coordinates(rule, start, end)).distances
    assert distances.tolist() == [[0, distance], [distance, 0]]


def test_asymmetric_rows_are_the_cities_left():
    text = explicit("FULL_MATRIX", " ".join(map(str, range(16))), "ATSP")
    assert mx.parse_tsplib(text).distances[[0, 1], [1, 0]].tolist() == [1, 4]


def test_positions_for_drawing():
    shown = explicit("UPPER_ROW", "2 3 7 5 11 13\nDISPLAY_DATA_SECTION\n1 0 0\n2 1 0\n4 0 2\n3 1 2")
    assert mx.parse_tsplib(shown).positions.tolist() == [[0, 0], [1, 0], [1, 2], [0, 2]]
    north_east = mx.parse_tsplib(coordinates("GEO", "50.30 8.15")).positions
    assert north_east[0] == pytest.approx([8.25, 50.5])


@pytest.mark.parametrize(
    "text",
    [
        TRIANGLE.replace("EOF\n", ""),
        TRIANGLE.replace("\nEOF\n", ""),
        TRIANGLE + "anything after the end",
        TRIANGLE.lower(),
        TRIANGLE.replace("\n", " \r\n\r\n"),
        TRIANGLE.replace(" ", "\t"),
        TRIANGLE.replace(": ", " : "),
        TRIANGLE.replace(": ", " "),
        TRIANGLE.replace("SECTION", "SECTION:"),
        TRIANGLE.replace("TSP", "TSP (a remark)"),
        TRIANGLE.replace("3 3 4", "3 3.0e+00 .4E1"),
        TRIANGLE.replace("1 0 0\n2 3 0", "2 3 0\n1 0 0"),
        TRIANGLE.replace("1 0 0\n2 3 0\n3", "0 0 0\n1 3 0\n2"),
        "My three cities\nCOMMENT: a\nCOMMENT: EOF\n" + TRIANGLE,
        "\ufeff" + TRIANGLE,
    ],
)
def test_loose_files_read_like_clean_ones(text):
    assert mx.parse_tsplib(text).distances.tolist() == [[0, 3, 5], [3, 0, 4], [5, 4, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to read"),
        (TRIANGLE.replace("DIMENSION: 3", ""), "no DIMENSION"),
        (TOUR, "TYPE TOUR"),
        (TRIANGLE.replace("TSP", "CVRP"), "TYPE CVRP"),
        (TRIANGLE.replace("N: 3", "N: 4"), "9 numbers, but DIMENSION 4"),
        (TRIANGLE.replace("N: 3", "N: three"), "number of cities"),
        (TRIANGLE.replace("N: 3", "N: 85900"), "limit"),
        ("DIMENSION: 4\n" + TRIANGLE, "second time"),
        (TRIANGLE.replace("EUC_2D", "SPECIAL"), "SPECIAL is not one of"),
        (TRIANGLE.replace("3 3 4", "2 3 4"), "1 to 3 once"),
        (TRIANGLE.replace("3 3 4", "3 3,500 4"), "Line 7: “3,500”"),
        (TRIANGLE.replace("3 3 4", "3 inf 4"), "not within"),
        (TRIANGLE.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "FIXED_EDGES_SECTION"),
        (explicit("UPPER_ROW", "0 2 3 7 0 5 11 0 13 0"), "10 numbers, but UPPER_ROW"),
        (explicit("UPPER_ROW", "2 3 7 5 11 -13"), "row 3, column 4"),
        (explicit("SIDEWAYS", "1"), "SIDEWAYS"),
        (explicit("FULL_MATRIX", " ".join(map(str, range(16)))), "city 1 to 2 and back"),
    ],
)
def test_bad_files_name_their_cause(text, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.parse_tsplib(text)


def test_tours():
    for text in (TOUR, TOUR.replace("-1\nEOF\n", ""), TOUR.replace("-1", "-1\n1 2 3 -1 -1")):
        assert mx.parse_tsplib_tour(text).tolist() == [0, 2, 1]
    with pytest.raises(mx.InputError, match="1 to 3 once"):
        mx.parse_tsplib_tour(TOUR.replace("3 2", "2"))


def test_published_tours_measure_their_optimum(public):
    tours = list((public / "tsplib").glob("*.opt.tour"))
    assert len(tours) == 10
    for path in tours:
        name = path.name.replace("opt.tour", "tsp")
        distances = mx.read_tsplib(path.with_name(name)).distances
        assert mx.tour_length(distances, mx.read_tsplib_tour(path)) == PUBLISHED[name][0]


def test_damaged_files_raise_only_input_errors():
    rng = random.Random(0)
    seeds = [TRIANGLE, TOUR, explicit("UPPER_ROW", "2 3 7 5 11 13")]
    seeds += [coordinates("GEO", "1 2", "3 4"), coordinates("XRAY2", "1 2 3", "4 5 6")]
    words = [word for seed in seeds for word in seed.replace("\n", " \n ").split(" ")]
    words += ["", "nan", "inf", "-1", "1e308", "1e99", "²", "٣", "\0", "9" * 5000, ":"]
    read = 0
    for _ in range(4000):
        parts = rng.choice(seeds).replace("\n", " \n ").split(" ")
        for _ in range(rng.randint(1, 3)):
            parts[rng.randrange(len(parts))] = rng.choice(words)
        with contextlib.suppress(mx.InputError):
            mx.parse_tsplib_tour(" ".join(parts))
        with contextlib.suppress(mx.InputError):
            assert (mx.parse_tsplib(" ".join(parts)).distances >= 0).all()
            read += 1
    assert 50 < read < 3950
