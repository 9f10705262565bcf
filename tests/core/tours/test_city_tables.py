import numpy as np
import pytest

import maxent_core as mx

CITIES = "name,x,y\nA,0,0\nB,3,0\nC,3,4\nD,0,4\n"
RECTANGLE = [[0, 3, 5, 4], [3, 0, 4, 5], [5, 4, 0, 3], [4, 5, 3, 0]]
WITH_TOUR = """NAME: t
TYPE: TSP
DIMENSION: 3
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 0
3 3 4
TOUR_SECTION
1 2 3 -1
EOF
"""


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (CITIES, "ABCD"),
        (CITIES.replace(",", ";").replace("3", "3,0"), "ABCD"),
        ("My cities, 2024\n\n" + CITIES.upper().replace(",", "\t"), "ABCD"),
        (CITIES.removeprefix("name,x,y\n").replace(",", " "), "ABCD"),
        (",Y (km),Stadt,X (km)\n0,0,A,0\n1,0,B,3\n2,4,C,3\n3,4,D,0", "ABCD"),
        ("id,x,y\n9,0,0\n8,3,0\n7,3,4\n6,0,4", "9876"),
        (CITIES.replace("y\n", "y\n,km,km\n"), "ABCD"),
        (",a,b,c,d\nA,0,3,5,4\nB,3,0,4,5\nC,5,4,0,3\nD,4,5,3,0", "ABCD"),
        ("x,y\n0,0\n3,0\n3,4\n0,4", "1234"),
        ("0 0\n3 0\n3 4\n0 4", "1234"),
        ("0 0 0\n1 3 0\n2 3 4\n3 0 4", "0123"),
        ("0,3,5,4\n3,0,4,5\n5,4,0,3\n4,5,3,0", "1234"),
        (",x,y,C,D\nx,0,3,5,4\ny,3,0,4,5\nC,5,4,0,3\nD,4,5,3,0", "xyCD"),
        ("km,A,B,C,D\nA,-\nB,3,-\nC,5,4,-\nD,4,5,3,-", "ABCD"),
    ],
)
def test_tables_of_one_rectangle(text, names):
    instance = mx.parse_tsplib(text)
    assert instance.distances.tolist() == RECTANGLE and instance.names == tuple(names)
    assert mx.round_tour(instance.distances).length == 14


def test_latitudes_and_longitudes_give_great_circles():
    instance = mx.parse_tsplib("city,lat,lon,people\nPole,90,0,0\nGulf,0,0,0\nAndes,0,-90,7")
    assert instance.distances[np.triu_indices(3, 1)] == pytest.approx(10007.56, abs=0.01)
    assert "people" in instance.notes[0] and "great circles" in instance.notes[1]


def test_missing_roads():
    instance = mx.parse_tsplib(",A,B,C\nA,0,1,\nB,inf,0,2\nC,3,∞,0")
    assert instance.distances.tolist() == [[0, 1, np.inf], [np.inf, 0, 2], [3, np.inf, 0]]
    assert instance.notes == ("Empty cells are missing roads.",)


def test_an_instance_may_bring_its_tour():
    instance = mx.parse_tsplib(WITH_TOUR)
    assert instance.names == ("1", "2", "3")
    assert mx.tour_length(instance.distances, instance.tour) == 12


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CITIES.replace("B,3,0", "B,3"), "line 3"),
        (CITIES.replace("B,3,0", "B,3,5,0"), "line 3"),
        (CITIES.replace("B,3", "B,three"), "Line 3: “three”"),
        (CITIES.replace("B", "A"), "2 cities are called “A”"),
        (CITIES.replace("x,y", "Breite,Länge"), "name no coordinates"),
        ("5 0 0\n2 3 0\n7 3 4\n1 1 1", "name, x, y or x, y, z"),
        ("lat,lon\n91,0\n0,0", "latitude in line 2"),
        ("x,x,y\n1,2,3", "More than one column"),
        (CITIES + "Total,6,8", "is a total"),
        (CITIES.replace("A,0,0", "A,n/a,0"), "Line 2"),
        (CITIES.replace("A,0,0", "A,0"), "line 2"),
        (CITIES.replace("A,0,0", "A,?,?"), "Line 2"),
        ("name,x,y", "no cities"),
        ("x,y\n" + "1,2\n" * 1101, "limit"),
    ],
)
def test_bad_tables_name_their_cause(text, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.parse_tsplib(text)
