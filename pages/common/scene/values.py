"""What follows the colon in Edges: a weight, scores, a fixed state, a table or a rule."""

import math
import re
from collections.abc import Sequence

from msgspec.structs import replace

from maxent_core.errors import InputError, quoted
from maxent_core.numerals import is_number, parse_number

from .drawing import FORBIDDEN, Edge, EdgeKind, Entries, Node, check_node, check_states, check_table

_RULES: dict[str, EdgeKind] = {
    "must differ": "must differ",
    "must agree": "must agree",
    "not both": "at most one",
    "at most one": "at most one",
    "at least one": "at least one",
}
_FIXED = re.compile(r"[\s,;]*\bfixed(?:\s+(?:to|at))?[\s=]*(\d{1,9})$", re.IGNORECASE)
_STATES = re.compile(r"(\d{1,9})\s*states?", re.IGNORECASE)
_POTTS = re.compile(r"potts[\s=]*(.*)", re.IGNORECASE)
_FORBIDDEN = re.compile(r"[x×]|[-−–](?:inf|∞)", re.IGNORECASE)
# Where such a value begins in a line that has no colon.
WORDED_VALUE = re.compile(
    rf"(?<=[\s,;])(?:\[[^\]]*[\s,;].*|(?:{'|'.join(_RULES)})$|potts\s+\S*\d$|\d+\s+states\b.*"
    r"|fixed\s+(?:to\s+)?\d+$)",
    re.IGNORECASE,
)


def format_number(number: float | None) -> str:
    return FORBIDDEN if number is None else repr(number).removesuffix(".0")


def rule_name(edge: Edge) -> str:
    return "not both" if (edge.kind, len(edge.nodes)) == ("at most one", 2) else edge.kind


def format_node(node: Node) -> str:
    text = format_number(node.weight)
    if node.scores:
        blank = all(score == 0 for score in node.scores)
        text = f"{node.states} states" if blank else _format_entries(node.scores, node.states)
    return text if node.fixed is None else f"{text} fixed {node.fixed}"


def format_edge(edge: Edge, shape: Sequence[int]) -> str:
    if edge.kind == "table":
        return _format_entries(edge.table, shape[-1])
    if edge.is_rule:
        return rule_name(edge)
    return f"{'potts ' if edge.kind == 'potts' else ''}{format_number(edge.weight)}"


def _format_entries(entries: Entries, width: int) -> str:
    rows = (entries[first : first + width] for first in range(0, len(entries), width))
    return f"[{'; '.join(' '.join(map(format_number, row)) for row in rows)}]"


def parse_node(text: str, node: Node) -> Node:
    """The node as `text` describes it. With only "fixed 1", it keeps its scores."""
    fixed = _FIXED.search(text)
    text = text[: fixed.start()] if fixed else text
    if is_number(text):
        node = replace(node, weight=parse_number(text), scores=())
    elif states := _STATES.fullmatch(text):
        check_states(int(states[1]))
        node = replace(node, scores=(0.0,) * int(states[1]))
    elif text.startswith("["):
        words = [word for row in _rows(text) for word in row]
        scores = _entries(words[0].split(",") if len(words) == 1 else words)
        check_states(len(scores))
        node = replace(node, scores=scores)
    elif text:
        raise InputError(
            "After the colon comes one number, “3 states” or scores such as [0 1 0.5], and then "
            "perhaps “fixed 1”."
        )
    check_node(node := replace(node, fixed=int(fixed[1]) if fixed else None))
    return node


def parse_edge(text: str, edge: Edge, shape: Sequence[int]) -> Edge:
    """The edge as `text` describes it. `shape` is its nodes' numbers of states."""
    check_table(shape)
    potts = _POTTS.fullmatch(text)
    if is_number(weight := potts[1] if potts else text):
        kind: EdgeKind = "potts" if potts else "plain"
        return replace(edge, weight=parse_number(weight), kind=kind, table=())
    if (words := " ".join(text.lower().split())) in _RULES:
        if words == "not both" and len(shape) > 2:
            raise InputError("“Not both” is for two nodes. For more, write “at most one”.")
        return replace(edge, kind=_RULES[words], table=())
    if text.startswith("["):
        return replace(edge, kind="table", table=_table(text, shape))
    raise InputError(
        "After the colon comes one number, “potts 1.5”, a table such as [0 1; 2 x], or a rule: "
        f"{', '.join(_RULES)}."
    )


def _table(text: str, shape: Sequence[int]) -> Entries:
    rows, size = _rows(text), math.prod(shape)
    if sum(map(len, rows)) != size:  # Then a comma between digits is no decimal comma.
        rows = [row[0].split(",") if len(row) == 1 else row for row in rows]
    widths = {len(row) for row in rows}
    if sum(map(len, rows)) != size or widths not in ({size}, {1}, {shape[-1]}):
        raise InputError(
            f"Its nodes have {' and '.join(map(str, shape))} states, so the table needs "
            f"{size // shape[-1]} rows of {shape[-1]}, parted by semicolons."
        )
    return _entries([word for row in rows for word in row])


def _rows(text: str) -> list[list[str]]:
    if not text.endswith("]") or text.count("[") != text.count("]"):
        raise InputError("Close the bracket at the end of the same line.")
    rows = (re.split(r",?\s+", row.strip(", \t")) for row in re.split(r"[\[\];]", text))
    return [row for row in rows if row != [""]]


def _entries(words: Sequence[str]) -> Entries:
    for word in words:
        if not is_number(word) and not _FORBIDDEN.fullmatch(word):
            raise InputError(f"{quoted(word)} is not a number, or the {FORBIDDEN} that forbids.")
    return tuple(None if _FORBIDDEN.fullmatch(word) else parse_number(word) for word in words)
