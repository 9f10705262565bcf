"""Typed formulas in k, read by a safe evaluator."""

import ast
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from ..arrays import Floats
from ..errors import InputError, check_limit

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
_HELP = f"Use k, numbers, + − * / ^ and {', '.join(_FUNCTIONS)}, as in 1/(2*k + 1)."


def read_formula(text: str) -> Callable[[Floats], Floats]:
    """The function of k that `text` spells. All arithmetic is in floats, so none can run long."""
    check_limit("Characters in a formula", len(text), MAX_FORMULA_LENGTH, "Shorten it.")
    source = text.strip().lower().translate(_SPELLINGS)
    while (spelt := _JUXTAPOSED.sub(r"\1@", source)) != source:  # 2k(k + 1) takes two rounds.
        source = spelt

    def formula(k: Floats) -> Floats:
        evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {"k": k, "e": np.e, "pi": np.pi})
        kinds = (ast.Name, ast.UnaryOp, ast.BinOp, ast.Call)
        evaluator.nodes = {kind: evaluator.nodes[kind] for kind in kinds}
        evaluator.nodes[ast.Constant] = lambda node: float(node.value + 0)
        try:
            tree = ast.parse(source, mode="eval").body
            with np.errstate(all="ignore"):
                values = np.ones_like(k) * evaluator.eval(source, tree)
        except (InvalidExpression, SyntaxError, TypeError, ValueError, RecursionError):
            raise InputError(f"The formula cannot be read. {_HELP}") from None
        if any(map(_is_ambiguous, ast.walk(tree))):
            raise InputError(
                "A product after / or ^ can be read in two ways. Add brackets, as in 1/(2k) or "
                "(1/2)k."
            )
        return values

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
