import pytest

from maxent_core import InputError
from maxent_core.numerals import is_number, parse_number


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (-2, ["-2", "−2", "–2", "—2", "- 2", "– 2", " -2. ", "-4/2", "-200%", "-20e–1"]),
        (0.1, ["0.1", "0,1", ".1", "+1E-1", "1/10", "10%", "10 %", "0,100"]),
        (1200, ["1200", "1 200", "1\u00a0200", "1\u202f200,0", "1'200", "1,200.0", "1.200,00"]),
        (1234567, ["1,234,567", "1.234.567", "1 234 567"]),
        (1.4, ["1.400", "1,4", "1,4000"]),
    ],
)
def test_spellings_of_a_number(value, spellings):
    assert all(map(is_number, spellings))
    assert {parse_number(text) for text in spellings} == {value}


def test_a_known_decimal_mark_settles_thousands():
    assert [parse_number("1.400", decimal=mark) for mark in ".,"] == [1.4, 1400]
    assert [parse_number("1,400", decimal=mark) for mark in ".,"] == [1400, 1.4]
    with pytest.raises(InputError, match="Line 3: “1,400” could be a decimal or a number of th"):
        parse_number("1,400", "Line 3")


@pytest.mark.parametrize("text", ["", "nan", "inf", "1 2", "1 20", "1,2,3", "1_0", "--2", "1/2%"])
def test_what_is_no_number(text):
    assert not is_number(text)
    with pytest.raises(InputError, match="is not a number"):
        parse_number(text)
