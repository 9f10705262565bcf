"""Models in the UAI competition format, and its evidence files."""

import math
import re
from collections import defaultdict
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import InputError, check_limit
from ..graphical.model import (
    MAX_FEATURES,
    MAX_FORBIDDEN,
    MAX_VARIABLES,
    Model,
    check_hyperedge,
    checked,
)
from ..graphical.states import Scope, coefficients, subsets
from .text import FilePath, checked_text, read_text

_HEADER = re.compile(
    r"^[ \t]*(MARKOV|BAYES)(?=[ \t]*(?:[\r\n\d#]|$))", re.IGNORECASE | re.MULTILINE
)
_COMMENTS = re.compile(r"#.*|^[ \t]*+c(?!\S).*", re.MULTILINE)
_START = re.compile(r"(?m)\A\s*+(?:MARKOV|BAYES)[ \t]*+$|^[ \t]*+(?i:MARKOV|BAYES)(?:\s++\d++){5}")
_WIDE = Context(prec=17, Emax=MAX_EMAX, Emin=MIN_EMIN)


def is_uai(text: str) -> bool:
    """Whether `text` starts as a UAI model does, and not as a list with a node named Markov."""
    return _START.search(_COMMENTS.sub("", checked_text(text[:100_000]))) is not None


def read_uai(path: FilePath, evidence: FilePath | None = None) -> Model:
    """The binary model in a MARKOV or BAYES file, with the evidence in another file applied."""
    return parse_uai(read_text(path), None if evidence is None else read_text(evidence))


def parse_uai(text: str, evidence_text: str | None = None) -> Model:
    """The model in the text of a UAI file. Zero entries and evidence become forbidden states."""
    if not (header := _HEADER.search(text := checked_text(text))):
        raise InputError("A UAI file starts with the word MARKOV or BAYES.")
    words = _Words(text[header.end() :], "The UAI file")
    count = words.integer("the number of variables")
    check_limit("Variables", count, MAX_VARIABLES, "Use a smaller model.")
    constants = _read_constants(words, count)
    factors = words.integer("the number of factors")
    check_limit("Factors", factors, 2 * MAX_FEATURES, "Use a smaller model.")
    scopes = [_read_scope(words, factor, count) for factor in range(factors)]
    theta: dict[Scope, float] = defaultdict(float, {(v,): 0.0 for v in range(count)})
    observed = _read_evidence(evidence_text, count)
    if wrong := [v for v in constants if observed.setdefault(v, 0)]:
        raise InputError(f"The evidence gives variable {wrong[0]} the value 1. It has one state.")
    forbidden = [{v: 1 - value} for v, value in observed.items()]
    for factor, listed in enumerate(scopes):
        scope = tuple(v for v in listed if v not in constants)
        logs = _read_table(words, factor, len(scope))
        scope = scope[::-1]  # In a file the last variable changes fastest.
        zeros = np.isinf(logs)
        if zeros.all():
            raise InputError(f"Factor {factor} is all zeros, so it forbids every assignment.")
        if zeros.any():
            states_out = np.flatnonzero(zeros).tolist()
            forbidden += [{v: s >> bit & 1 for bit, v in enumerate(scope)} for s in states_out]
            check_limit("Zero entries", len(forbidden), MAX_FORBIDDEN, "Use a smaller model.")
            logs[zeros] = logs[~zeros].mean()  # Never scored; this keeps θ small.
        for part, weight in zip(subsets(scope), coefficients(logs).tolist(), strict=True):
            theta[tuple(sorted(part))] += weight
        check_limit("Features", len(theta) - 1, MAX_FEATURES, "Use a smaller model.")
    if words.left:
        raise InputError(f"The UAI file goes on after its {factors} tables. Check that count.")
    return Model(theta, forbidden=forbidden)


def format_uai(model: Model) -> str:
    """The model as a MARKOV file, with its variables numbered in order."""
    hyperedges = set(checked(model).hyperedges)
    factors = [
        (scope, ["1"] * ((1 << len(scope)) - 1) + [_exponential(weight)])
        for scope, weight in zip(model.scopes, model.theta.tolist(), strict=True)
        if weight or scope in hyperedges
    ]
    factors += [(s[::-1], [str(int(a)) for a in table]) for s, table in model.allowed.items()]
    if model.constant:
        factors.append(((0,), [_exponential(model.constant)] * 2))
    count = len(model.variables)
    lines = ["MARKOV", str(count), " ".join(["2"] * count), str(len(factors))]
    lines += [" ".join(map(str, (len(scope), *scope))) for scope, _ in factors]
    lines += [f"\n{len(table)}\n{' '.join(table)}" for _, table in factors]
    return "\n".join(lines) + "\n"


def write_uai(model: Model, path: FilePath) -> None:
    """Save `format_uai(model)`."""
    Path(path).write_text(format_uai(model), encoding="utf-8")


def _exponential(weight: float) -> str:
    """e^weight, written out even where no float could hold it."""
    return repr(math.exp(weight)) if abs(weight) < 700 else f"{_WIDE.exp(Decimal(weight)):e}"


class _Words:
    """The words of a file, without `#` comments and `c` lines, to be taken in order."""

    def __init__(self, text: str, source: str) -> None:
        self.left = _COMMENTS.sub("", text).split()[::-1]
        self.source = source

    def take(self, what: str) -> str:
        if not self.left:
            raise InputError(f"{self.source} ends before {what}.")
        return self.left.pop()

    def integer(self, what: str) -> int:
        if not re.fullmatch(r"\+?[0-9]{1,15}(\.0*)?", word := self.take(what)):
            raise InputError(f"{self.source} has {word[:30]!r} for {what}: not a whole number.")
        return int(float(word))


def _read_constants(words: _Words, count: int) -> set[int]:
    """The variables with one state, which become binary ones held at 0."""
    states = [words.integer(f"the number of states of variable {v}") for v in range(count)]
    for variable, number in enumerate(states):
        if number not in (1, 2):
            raise InputError(
                f"Variable {variable} has {number} states, but only binary models are supported."
            )
    return {variable for variable, number in enumerate(states) if number == 1}


def _read_scope(words: _Words, factor: int, count: int) -> Scope:
    size = words.integer(f"the size of factor {factor}")
    check_hyperedge(size)
    scope = tuple(words.integer(f"a variable of factor {factor}") for _ in range(size))
    if max(scope, default=-1) >= count:
        raise InputError(
            f"Factor {factor} has variable {max(scope)}, but they are 0 to {count - 1}."
        )
    if len(set(scope)) < size:
        raise InputError(f"Factor {factor} lists a variable twice.")
    return scope


def _read_table(words: _Words, factor: int, size: int) -> Floats:
    """The logarithms of a factor's entries, which may be beyond the range of floats."""
    if (length := words.integer(f"the length of table {factor}")) != 1 << size:
        raise InputError(f"Table {factor} has {length} entries, but its factor needs {1 << size}.")
    entries = (words.take(f"the end of table {factor}") for _ in range(length))
    return np.array([_logarithm(word, factor) for word in entries])


def _logarithm(word: str, factor: int) -> float:
    with suppress(ValueError, ArithmeticError):
        if 1e-300 < (value := float(word)) < 1e300:
            return math.log(value)
        if (wide := _WIDE.create_decimal(word)).is_finite() and wide >= 0:
            return float(_WIDE.ln(wide))
    if word.startswith("-"):
        raise InputError(f"Table {factor} has the negative entry {word[:30]}. Is it a logarithm?")
    raise InputError(f"Table {factor} has {word[:30]!r}: not a number such as 0.5 or 1e-3.")


def _read_evidence(text: str | None, count: int) -> dict[int, int]:
    """A count and then pairs of a variable and its value, perhaps after a count of one sample."""
    words = _Words("" if text is None else checked_text(text), "The evidence")
    numbers = [words.integer("a count, variable or value") for _ in range(len(words.left))]
    if len(numbers) % 2 == 0 and numbers[:1] == [1]:
        del numbers[0]
    if numbers and len(numbers) != 1 + 2 * numbers[0]:
        raise InputError(
            "The evidence must be one sample: the number of observed variables, then each of "
            f"them with its value. It announces {numbers[0]} but {len(numbers) - 1} numbers follow."
        )
    observed: dict[int, int] = {}
    for variable, value in zip(numbers[1::2], numbers[2::2], strict=True):
        if variable >= count:
            raise InputError(
                f"The evidence has variable {variable}, but they are 0 to {count - 1}."
            )
        if value > 1:
            raise InputError(
                f"The evidence gives variable {variable} the value {value}, not 0 or 1."
            )
        if observed.setdefault(variable, value) != value:
            raise InputError(f"The evidence gives variable {variable} both values.")
    return observed
