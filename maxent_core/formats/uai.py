"""Models in the UAI competition format, and its evidence files."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import InputError, check_limit
from ..graphical.factors import check_hyperedge, check_shape
from ..graphical.model import Model, checked
from ..graphical.states import Scope, Shape, at
from ..graphical.structure import MAX_FEATURES, MAX_VARIABLES, SMALLER_MODEL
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
    """The model in a UAI file, MARKOV or BAYES, with any numbers of states.

    Parameters
    ----------
    path : str or Path
    evidence : str or Path, optional
        An evidence file to apply.

    Returns
    -------
    Model
        As from `parse_uai`.

    Examples
    --------
    >>> mx.write_uai(mx.potts_model(nx.path_graph(2), states=4), "potts.uai")
    >>> mx.read_uai("potts.uai").states
    {0: 4, 1: 4}
    """
    return parse_uai(read_text(path), None if evidence is None else read_text(evidence))


def parse_uai(text: str, evidence_text: str | None = None) -> Model:
    """The model in the text of a UAI file. Its score is the logarithm of the tables' product.

    Parameters
    ----------
    text : str
        MARKOV or BAYES, the variables' numbers of states, the factors' scopes, and their tables.
    evidence_text : str, optional
        A count, and then each observed variable with its state.

    Returns
    -------
    Model
        Its variables are 0, 1, …. Zero entries and evidence become forbidden states.

    Examples
    --------
    >>> text = "BAYES 2  2 2  2  1 0  2 0 1  2 0.3 0.7  4 0.9 0.1 0.2 0.8"
    >>> seen = mx.parse_uai(text, "1  1 1")  # One observation: variable 1 is 1.
    >>> print(np.exp(mx.log_partition(seen)).round(9))
    0.59
    """
    sizes, factors = parse_tables(text)
    return Model.from_factors(factors).given(parse_evidence(evidence_text, sizes))


def parse_tables(text: str) -> tuple[list[int], list[tuple[Scope, Floats]]]:
    """The numbers of states; and zeros for each variable, then the logarithms of each table."""
    if not (header := _HEADER.search(text := checked_text(text))):
        raise InputError("A UAI file starts with the word MARKOV or BAYES.")
    words = _Words(text[header.end() :], "The UAI file")
    count = words.integer("the number of variables")
    check_limit("Variables", count, MAX_VARIABLES, SMALLER_MODEL)
    sizes = [_read_size(words, variable) for variable in range(count)]
    number = words.integer("the number of factors")
    check_limit("Factors", number, 2 * MAX_FEATURES, SMALLER_MODEL)
    scopes = [_read_scope(words, factor, count) for factor in range(number)]
    factors = [((variable,), np.zeros(size)) for variable, size in enumerate(sizes)]
    tables = [(scope, _read_table(words, i, at(sizes, scope))) for i, scope in enumerate(scopes)]
    if words.left:
        raise InputError(f"The UAI file goes on after its {number} tables. Check that count.")
    return sizes, [*factors, *tables]


def format_uai(model: Model) -> str:
    """The model as the text of a MARKOV file, with its variables numbered in order.

    Parameters
    ----------
    model : Model

    Returns
    -------
    str
        Entries beyond the range of floats, which |θ| > 700 needs, are written out exactly.

    Examples
    --------
    >>> mx.format_uai(mx.Model.from_factors({("a",): [0, np.log(2), 0]})).split()
    ['MARKOV', '1', '3', '1', '1', '0', '3', '1', '2.0', '1']
    """
    hyperedges, sizes = set(checked(model).hyperedges), list(model.states.values())
    tables = []
    for scope, first in model.columns.items():
        # One factor for the features of each scope, so that θ is read back exactly.
        logs = np.zeros(model.shape(scope))
        own = logs[(slice(1, None),) * len(scope)]
        own[:] = model.theta[first : first + own.size].reshape(own.shape)
        if own.any() or scope in hyperedges:
            tables.append((scope, logs.ravel("F")))
    tables += [(scope, np.where(table, 0, -np.inf)) for scope, table in model.allowed.items()]
    if model.constant:
        tables.append(((0,), np.full(model.sizes[0], model.constant)))
    factors = [
        (s, [*map(_exponential, model.unflattened(s, t).ravel().tolist())]) for s, t in tables
    ]
    lines = ["MARKOV", str(len(sizes)), " ".join(map(str, sizes)), str(len(factors))]
    lines += [" ".join(map(str, (len(scope), *scope))) for scope, _ in factors]
    lines += [f"\n{len(table)}\n{' '.join(table)}" for _, table in factors]
    return "\n".join(lines) + "\n"


def write_uai(model: Model, path: FilePath) -> None:
    """Save `format_uai(model)`.

    Parameters
    ----------
    model : Model
    path : str or Path

    Examples
    --------
    >>> mx.write_uai(mx.Model({(0,): 1.0, (0, 1): -2.0}), "model.uai")
    >>> mx.read_uai("model.uai").theta
    array([ 1.,  0., -2.])
    """
    Path(path).write_text(format_uai(model), encoding="utf-8")


def _exponential(weight: float) -> str:
    """e^weight, written out even where no float could hold it."""
    if weight in (0, -math.inf):
        return "0" if weight else "1"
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


def _read_size(words: _Words, variable: int) -> int:
    if not (size := words.integer(f"the number of states of variable {variable}")):
        raise InputError(f"Variable {variable} has no states. It needs at least one.")
    check_shape((size,))
    return size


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


def _read_table(words: _Words, factor: int, shape: Shape) -> Floats:
    """The logarithms of a factor's entries, which may be beyond the range of floats."""
    check_shape(shape)
    if (length := words.integer(f"the length of table {factor}")) != (needed := math.prod(shape)):
        raise InputError(f"Table {factor} has {length} entries, but its factor needs {needed}.")
    end = f"the end of table {factor}"
    logs = [_logarithm(words.take(end), factor) for _ in range(length)]
    if max(logs) == -math.inf:
        raise InputError(f"Factor {factor} is all zeros, so it forbids every assignment.")
    return np.array(logs).reshape(shape)


def _logarithm(word: str, factor: int) -> float:
    with suppress(ValueError, ArithmeticError):
        if 1e-300 < (value := float(word)) < 1e300:
            return math.log(value)
        if (wide := _WIDE.create_decimal(word)).is_finite() and wide >= 0:
            return float(_WIDE.ln(wide))
    if word.startswith("-"):
        raise InputError(f"Table {factor} has the negative entry {word[:30]}. Is it a logarithm?")
    raise InputError(f"Table {factor} has {word[:30]!r}: not a number such as 0.5 or 1e-3.")


def parse_evidence(text: str | None, sizes: list[int]) -> dict[int, int]:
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
        if variable >= len(sizes):
            raise InputError(
                f"The evidence has variable {variable}, but they are 0 to {len(sizes) - 1}."
            )
        if value >= (size := sizes[variable]):
            states = {1: "It has one state", 2: "That is not 0 or 1"}.get(size)
            raise InputError(
                f"The evidence gives variable {variable} the value {value}. "
                f"{states or f'Its states are 0 to {size - 1}'}."
            )
        if (other := observed.setdefault(variable, value)) != value:
            raise InputError(
                f"The evidence gives variable {variable} both values {other} and {value}."
            )
    return observed
