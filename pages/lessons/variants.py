"""A beat's `vary:` lines, and which of their numbers a student's ID picks."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import product

from maxent_core.errors import InputError, check_limit, quoted
from maxent_core.numerals import is_number, parse_number

MAX_VARIANTS = 36

Values = Mapping[str, str]  # by name, as they were typed

_NAME = re.compile(r"[a-zA-Z_]\w{0,19}", re.ASCII)
_WORD = re.compile(r"[a-zA-Z][-\w]{0,29}")
_GROUP = re.compile(r"\(([^()]*)\)")
_FORM = "Write “vary: w = 1, 2, 3”, or “vary: p, q = (0.2, 0.8), (0.3, 0.7)” to vary two together."


def bare_id(student_id: str) -> str:
    """Without spaces and invisible characters, and with plain digits for wide ones."""
    letters = unicodedata.normalize("NFKC", student_id)
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] not in "ZC")


def normal_id(student_id: str) -> str:
    return bare_id(unicodedata.normalize("NFKC", student_id).lower())


def pick(student_id: str, seed: str, count: int) -> int:
    """One of `count`. Published sites repeat this, and old files rely on it: it must not change."""
    state = 1
    for byte in f"{normal_id(student_id)}\n{seed}\n".encode():
        state = (state ^ byte) * 0x9E3779B1 & 0xFFFFFFFF
        state ^= state >> 15
    return state % count


def parse_options(line: str) -> list[Values]:
    """What one `vary:` line offers."""
    left, equals, right = line.partition("=")
    names = left.replace(",", " ").split()
    if not equals or not names or not all(map(_NAME.fullmatch, names)):
        raise InputError(_FORM)
    if re.search(r"\d,\d", right):
        raise InputError("Write decimals with a point, and put a space after each comma.")
    rows = _GROUP.findall(right) if names[1:] else _cells(right)
    if not rows or (names[1:] and _cells(_GROUP.sub(" ", right))):
        raise InputError(_FORM)
    options: list[Values] = []
    for cells in map(_cells, rows):
        if len(cells) != len(set(names)) or len(cells) != len(names):
            raise InputError(_FORM)
        for cell in cells:
            if not is_number(cell) and not _WORD.fullmatch(cell):
                raise InputError(f"{quoted(cell)} is neither a number nor one word. {_FORM}")
        options.append(dict(zip(names, cells, strict=True)))
    return options


def _cells(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def combined(lines: Sequence[Sequence[Values]]) -> list[Values]:
    """Each way to take one option from every line."""
    names = [name for options in lines for name in options[0]]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"“{twice[0]}” is varied twice.")
    check_limit("Variants of a beat", math.prod(map(len, lines)), MAX_VARIANTS, "List fewer.")
    return [{k: v for option in taken for k, v in option.items()} for taken in product(*lines)]


def plain(value: str) -> str:
    """As a scene or a setting reads it: 1/4 is 0.25."""
    return repr(parse_number(value)).removesuffix(".0") if is_number(value) else value
