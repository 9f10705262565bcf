"""Typed formulas in k, read by a safe evaluator."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from ..arrays import Floats
from ..errors import InputError, check_limit

MAX_FORMULA_LENGTH = 200

_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "÷": "/", "²": "**2"})
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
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
_HELP = f"Use k, numbers, + − * / ^ and {', '.join(_FUNCTIONS)}, as in 1/(2*k + 1)."


def read_formula(text: str) -> Callable[[Floats], Floats]:
    """The function of k that `text` spells. All arithmetic is in floats, so none can run long."""
    check_limit("Characters in a formula", len(text), MAX_FORMULA_LENGTH, "Shorten it.")
    source = text.strip().lower().translate(_SPELLINGS)

    def formula(k: Floats) -> Floats:
        evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {"k": k, "e": np.e, "pi": np.pi})
        kinds = (ast.Name, ast.UnaryOp, ast.BinOp, ast.Call)
        evaluator.nodes = {kind: evaluator.nodes[kind] for kind in kinds}
        evaluator.nodes[ast.Constant] = lambda node: float(node.value + 0)
        try:
            tree = ast.parse(source, mode="eval").body
            with np.errstate(all="ignore"):
                return np.ones_like(k) * evaluator.eval(source, tree)
        except (InvalidExpression, SyntaxError, TypeError, ValueError, RecursionError):
            raise InputError(f"The formula cannot be read. {_HELP}") from None

    return formula
