import numpy as np
import pytest

import maxent_core as mx


@pytest.mark.parametrize(
    "text",
    [
        "1 0.5 0\n2 3 4\n1e-300 6 7",
        "\r\n# comment\r\n 1\t1/2  0\r\n\r\n2 3 4\r\n1E-300 6 7.\r\n",
        "```\n1,0.5,0\n2,3,4\n1e-300,6,7\n```",
        "1,0.5,\n2,3,4\n1e-300,6,7",
        "1;0,5;0\n2;3;4\n1e-300;6;7",
        "1 0,5 0\n2 3 4\n1e-300 6 7",
        "Homework 3\n1 .5 0\n2 3 4\n1e-300 6 7",
        "Table 2, revised;;;\n;x;y;z\na;1;0,5;0\nb;2;3;4\nc;1e-300;6;7",
        "x,y,z\n1,0.5,0\n2,3,4\n1e-300,6,7",
        "a 1 0.5 0\nb 2 3 4\nc 1e-300 6 7",
        ",0,1,2\n0,1,0.5,0\n1,2,3,4\n2,1e-300,6,7",
        "   0 1 2\n0 1 0.5 0\n1 2 3 4\n2 1e-300 6 7",
        "year,2020,2021,2022\na,1,0.5,0\nb,2,3,4\nc,1e-300,6,7",
        '"","V1","V2","V3"\n"1",1,0.5,0\n"2",2,3,4\n"3",1e-300,6,7',
        "[[1,0.5,0],[2,3,4],[1e-300,6,7]]",
        "np.array([[1, 0.5, 0],\n [2, 3,\n 4],\n [1e-300, 6, 7]])",
        "[[1. 0.5 0.]\n [2. 3. 4.]\n [1.e-300 6. 7.]]",
        "A = [1 1/2 0; 2 3 4; 1e-300 6 7];",
        "{{1, 1/2, 0}, {2, 3, 4}, {1e-300, 6, 7}}",
    ],
)
def test_every_spelling_gives_the_same_matrix(text):
    assert mx.parse_matrix(text).tolist() == [[1, 0.5, 0], [2, 3, 4], [1e-300, 6, 7]]


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1), (2, 3), (3, 2), (150, 150)])
@pytest.mark.parametrize("delimiter", " ,;\t")
def test_reads_what_numpy_writes(shape, delimiter, tmp_path):
    matrix = np.random.default_rng(0).lognormal(0, 50, shape)
    np.savetxt(tmp_path / "matrix", matrix, delimiter=delimiter)
    assert np.array_equal(mx.read_matrix(tmp_path / "matrix"), matrix)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b\nc d", "no row of numbers"),
        ("1 2\n3 4 5\n6 7 8", "line 1 .* has 2 and line 2 .* has 3"),
        ("x 2 3\n4 5 6\n7 8 9", "Line 1: “x” is not a number"),
        ("1 x 3\n4 5 6\n7 8 9", "Line 1: “x” is not a number"),
        ("#DIV/0!,2\n3,4", "“#DIV/0!” is not a number"),
        (",2,7\n4,5,6\n1,8,9", "empty corner"),
        ("a,1,2\nb,3,4\nTotal,4,6", "Totals"),
        ("1 1e-400\n1 1", "outside the range"),
        ("1 1/0\n1 1", "outside the range"),
        ("1.234;0,5\n1;1", "decimal or a number of thousands"),
        ("1\n" * 2001, "above the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.parse_matrix(text)
