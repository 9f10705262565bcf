"""Typed formulas in k, read by a safe evaluator."""

import ast
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from ...arrays import Floats
from ...errors import InputError, check_limit
from . import growth
from .growth import Growth

MAX_FORMULA_LENGTH = 200

_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "÷": "/", "²": "**2"})
# A number, constant or bracket with a factor right after it. Their product is written @.
_JUXTAPOSED = re.compile(r"((?<![\w.])[\d.]++(?:e[-+]?\d++)?+|\b(?:k|e|pi)\b|\))(?=\s*+[a-z(])")
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.MatMult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}


def _unary(function: np.ufunc) -> Callable[[Floats], Floats]:
    """Keeps a second argument from being taken as NumPy's `out`."""
    return lambda x: function(x)


_UNARY = ["sqrt", "exp", "log", "log2", "log10", "sin", "cos", "floor", "ceil", "abs"]
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _unary(getattr(np, name)) for name in _UNARY},
    "ln": _unary(np.log),
    "min": lambda x, y: np.minimum(x, y),
    "max": lambda x, y: np.maximum(x, y),
}
_UNREADABLE = (
    f"The formula cannot be read. Use k, numbers, + − * / ^ and {', '.join(_FUNCTIONS)}, "
    "as in 1/(2*k + 1)."
)


_GROWTH_NAMES = {"k": growth.K, "e": growth.exp(growth.ONE), "pi": growth.PI}
_GROWTH_OPERATORS = {
    ast.Add: growth.add,
    ast.Sub: growth.subtract,
    ast.Mult: growth.multiply,
    ast.MatMult: growth.multiply,
    ast.Div: growth.divide,
    ast.FloorDiv: lambda f, g: growth.floor(growth.divide(f, g)),
    ast.Mod: growth.remainder,
    ast.Pow: growth.power,
    ast.USub: growth.negate,
    ast.UAdd: lambda f: f,
}
_GROWTH_FUNCTIONS: dict[str, Callable[..., Growth]] = {
    "sqrt": lambda f: growth.power(f, growth.constant(Fraction(1, 2))),
    "exp": growth.exp,
    "log": growth.log,
    "ln": growth.log,
    "log2": lambda f: growth.divide(growth.log(f), growth.log(growth.constant(2))),
    "log10": lambda f: growth.divide(growth.log(f), growth.log(growth.constant(10))),
    "sin": lambda f: growth.wave(math.sin, f),
    "cos": lambda f: growth.wave(math.cos, f),
    "floor": growth.floor,
    "ceil": lambda f: growth.negate(growth.floor(growth.negate(f))),
    "abs": growth.absolute,
    "min": lambda f, g: growth.negate(growth.maximum(growth.negate(f), growth.negate(g))),
    "max": growth.maximum,
}


@dataclass(frozen=True)
class Formula:
    """A function of k. Its values are computed in floats, so none can run long."""

    source: str
    tree: ast.expr

    def __call__(self, k: Floats) -> Floats:
        evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {"k": k, "e": np.e, "pi": np.pi})
        try:
            with np.errstate(all="ignore"):
                return np.ones_like(k) * self._evaluate(evaluator, lambda n: float(n.value + 0))
        except (InvalidExpression, TypeError, ValueError, RecursionError):
            raise InputError(_UNREADABLE) from None

    def growth(self) -> Growth:
        """How it behaves as k → ∞. Raises `Undecided` where that cannot be proved."""
        evaluator = SimpleEval(_GROWTH_OPERATORS, _GROWTH_FUNCTIONS, _GROWTH_NAMES)
        found: Growth = self._evaluate(evaluator, self._exact_number)
        return found

    def _exact_number(self, node: ast.Constant) -> Growth:
        """As typed, so that 0.1 + 0.9 is exactly 1."""
        typed = ast.get_source_segment(self.source, node) or ""
        if not re.fullmatch(r"[\d.]+(e[-+]?\d{1,3})?", typed):
            raise growth.Undecided
        return growth.constant(Fraction(typed))

    def _evaluate(self, evaluator: SimpleEval, number: Callable[..., Any]) -> Any:
        kinds = (ast.Name, ast.UnaryOp, ast.BinOp, ast.Call)
        evaluator.nodes = {kind: evaluator.nodes[kind] for kind in kinds} | {ast.Constant: number}
        return evaluator.eval(self.source, self.tree)


def read_formula(text: str) -> Formula:
    """The function of k that `text` spells."""
    check_limit("Characters in a formula", len(text), MAX_FORMULA_LENGTH, "Shorten it.")
    source = text.strip().lower().translate(_SPELLINGS)
    while (spelt := _JUXTAPOSED.sub(r"\1@", source)) != source:  # 2k(k + 1) takes two rounds.
        source = spelt
    try:
        formula = Formula(source, ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError):
        raise InputError(_UNREADABLE) from None
    formula(np.ones(1))  # Refuses any name or syntax that is not allowed.
    if any(map(_is_ambiguous, ast.walk(formula.tree))):
        raise InputError(
            "A product after / or ^ can be read in two ways. Add brackets, as in 1/(2k) or (1/2)k."
        )
    return formula


def _is_ambiguous(node: ast.AST) -> bool:
    """Whether this is an implicit product whose left factor ends a bare quotient or power."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult)):
        return False
    return node.left.col_offset == node.col_offset and any(
        isinstance(part, ast.BinOp)
        and not isinstance(part.op, ast.Mult | ast.MatMult)
        and part.end_col_offset == node.left.end_col_offset
        for part in ast.walk(node.left)
    )
