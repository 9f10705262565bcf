"""Tables as people save them give the same numbers, or a message that names the fault."""

import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from maxent_core import InputError
from maxent_core.formats.text import decode
from pages.common.iterates.table import Columns, iterates_of, parse_iterates

NAMES = ["a", "b", "ab"]
COLUMNS = Columns("η", NAMES)
ROWS = np.array([[0.5, 0.5, 0.25], [0.56, 0.38, 0.1], [0.7, 0.26, 0.035], [0.9, 0.1, 0.0]])
FRAME = pd.DataFrame(ROWS, columns=NAMES)


def saved(rows, **options):
    np.savetxt(out := io.StringIO(), rows, **options)
    return out.getvalue()


def workbook():
    book, out = Workbook(), io.BytesIO()
    for row in [["Homework 3"], [], ["step", "ab", "a", "b"]]:
        book.active.append(row)
    for step, (a, b, ab) in enumerate(ROWS.tolist()):
        book.active.append([step, ab, a, b])
    book.save(out)
    return decode(out.getvalue())


FORMS = {
    "savetxt": saved(ROWS),
    "savetxt, steps": saved(np.column_stack([range(4), ROWS]), delimiter=","),
    "savetxt, header": saved(ROWS[:, ::-1], header="ab b a"),
    "savetxt, header with commas": saved(ROWS[:, ::-1], header="ab,b,a", delimiter=","),
    "savetxt, remark": saved(ROWS, header="iterates of a small model"),
    "pandas": FRAME.to_csv(),
    "pandas, no names": pd.DataFrame(ROWS).to_csv(),
    "pandas, no names or index": pd.DataFrame(ROWS).to_csv(index=False),
    "pandas, printed": str(FRAME[["b", "ab", "a"]]),
    "pandas, printed with no names": str(pd.DataFrame(ROWS)),
    "pandas, more columns": FRAME.assign(k=range(4), alpha=np.inf, note="ok").to_csv(),
    "other names": FRAME.set_axis(["x1", "x2", "x12"], axis=1).rename_axis("iter").to_csv(),
    "spellings": FRAME[["ab", "b", "a"]].set_axis(["eta_ba", "B", "η(a)"], axis=1).to_csv(),
    "tuples": FRAME[["ab", "b", "a"]].set_axis(["('a', 'b')", "('b',)", "('a',)"], axis=1).to_csv(),
    "German Excel": FRAME.to_csv(sep=";", decimal=",", lineterminator="\r\n"),
    "cells from Excel": FRAME.to_csv(sep="\t", index=False),
    "workbook": workbook(),
    "MATLAB": "eta =\n\n" + saved(ROWS, fmt="%10.4f"),
    "mat2str": "[" + saved(ROWS, fmt="%g", newline=";")[:-1] + "]",
    "list": str(ROWS.tolist()),
    "array": str(ROWS),
    "repr": repr(ROWS),
    "list of arrays": str(list(ROWS)),
    "list of NumPy's floats": str([list(row) for row in ROWS]),
    "list of tuples": str([tuple(row) for row in ROWS.tolist()]),
    "row by row": "\n".join(map(str, ROWS)),
    "with k": "\n".join(f"{k} {row}" for k, row in enumerate(ROWS)),
    "header with another separator": "ab;b;a\n" + saved(ROWS[:, ::-1], fmt="%g"),
    "header above tuples": "k,ab,b,a\n"
    + "\n".join(f"{k}: {tuple(row[::-1])}" for k, row in enumerate(ROWS.tolist())),
    "with words": "\n".join(f"step {k}: {row}" for k, row in enumerate(ROWS.tolist())),
}
FORMS |= {
    form: "\n".join(form.format(k, *row) for k, row in enumerate(ROWS)).replace(".", mark)
    for mark, forms in {
        ".": ["k={}: ({}, {}, {})", "Step {}: {}, {}, {}", "step {} {} {} {}", "({1},{2},{3}),"],
        ",": ["{}: {}; {}; {}", "η_{} = ({}, {}, {})", "{}) {} {} {}", "{}, [{}; {}; {}]"],
    }.items()
    for form in forms
}
FORMS |= {
    f"the form's header, {mark!r} and {point!r}": "step,eta(ab),eta(b),eta(a)\n"
    + FRAME[NAMES[::-1]].to_csv(sep=mark, decimal=point, header=False)
    for mark in "; \t"
    for point in ".,"
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_is_read_as_it_was_saved(form):
    found = parse_iterates(FORMS[form], COLUMNS)
    assert np.array_equal(found.values, ROWS)
    assert found.steps is None or found.steps.tolist() == [0, 1, 2, 3]


def test_arrays_and_frames_are_read_too():
    for mine in ROWS, ROWS.tolist(), FRAME[["ab", "a", "b"]]:
        assert np.array_equal(iterates_of(mine, COLUMNS).values, ROWS)


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["1", "2", "3"], "3,1,2\n0.3,0.1,0.2"),
        (["k", "g", "kg"], "step,g,eta(kg),eta(k),eta(g)\n1,9,0.3,0.1,0.2"),
        (["a=1", "a=1,b=2", "a=2,b=1"], "eta(a=2,b=1),eta(a=1),eta(a=1,b=2)\n0.3,0.1,0.2"),
        (["a=1", "a=1,b=2", "a=2,b=1"], "a=2,b=1\ta=1\ta=1,b=2\n0.3\t0.1\t0.2"),
    ],
)
def test_names_may_be_numbers_or_states_or_those_of_other_columns(names, text):
    assert parse_iterates(text, Columns("η", names)).values.tolist() == [[0.1, 0.2, 0.3]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (saved(ROWS[:, :2]), "4 rows of 2 numbers. Each row must be one step, with 3 numbers: η"),
        (saved(np.column_stack([range(4), ROWS[:, :2]])), "2 numbers, besides the step"),
        (saved(ROWS.T), "transpose"),
        (saved(ROWS.reshape(1, -1)), "each step on a line of its own"),
        (FRAME[["a", "b"]].to_csv(), r"no column for η\(ab\)"),
        ("0.5 0.5 0.25\n0.5 0.5", "differ in length"),
        ("a,b,ab\n0.5,,0.2", r"Line 2: η\(b\) is missing"),
        ("0.5 0.5 0.25\nnan nan nan", r"Line 2: η\(a\) is “nan”"),
        ("0.5 0.5 0.25\n1e200 0 0", "Line 2: the iterates have blown up"),
        ("step a b ab\n1 .5 .5 .2\n1 .5 .5 .2", "Line 3: the steps must be whole numbers"),
        (str(np.zeros((900, 3))), "shortened"),
        ("1.0e+03 *\n0.1 0.2 0.3", "scaled"),
        ("hello", "no row of numbers"),
    ],
)
def test_a_fault_is_named(text, words):
    with pytest.raises(InputError, match=words):
        parse_iterates(text, COLUMNS)


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (NAMES, "step,a,b,ab\n1,0,62,0,55,0,3"),
        (NAMES, "step,a,b,ab\n0,0,0,0\n1,0,62,-1,1"),
        (NAMES, "0,62, 0,55, 0,3\n0,7, 0,5, 0,25"),
        (["a", "b"], "a,b\n0,62,1\n1,5,2"),
        (["a"], "step,a\n1,0,62\n2,1,5"),
        (["a"], "0,62\n1,5"),
    ],
)
def test_decimal_commas_between_commas_are_named_and_never_misread(names, text):
    with pytest.raises(InputError, match="commas seem to be both decimal marks and separators"):
        parse_iterates(text, Columns("λ", names))


@pytest.mark.parametrize(
    ("text", "halves"),
    [
        ("0.56 0.383 0.1", [5e-3, 5e-4, 5e-3]),
        ("0.5 0.123456 0", [5e-7, 5e-7, 5e-7]),
        ("123.4 1.234e-2 -5.678", [5e-2, 5e-6, 5e-4]),
        ("56.2% 1/3 0,125", [5e-4, 5e-4, 5e-4]),
    ],
)
def test_the_allowance_is_half_a_unit_in_the_last_place(text, halves):
    assert np.allclose(parse_iterates(text, COLUMNS).rounding[0], halves, rtol=1e-9, atol=0)


def test_a_header_of_numbered_nodes_is_not_taken_for_a_labelled_row():
    found = parse_iterates("Week 3: 2027\nstep 2 1\n1 0.2 0.1\n5 0.4 0.3", Columns("λ", "12"))
    assert (found.values.tolist(), found.steps.tolist()) == ([[0.1, 0.2], [0.3, 0.4]], [1, 5])
