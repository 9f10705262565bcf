"""An assignment in the user's terms: in words, on the drawing, as a table and as Python."""

import math
from dataclasses import replace

import maxent_core as mx

from ..display.motion import each
from ..display.show import Paint
from ..display.text import number
from ..scene.drawing import Drawing
from .drawn import as_variable, feature_label, has_many_states
from .graphs import assignment

_MOST_LISTED_CHARACTERS = 24


def bound_text(found: mx.Certificate) -> str:
    """A bound that meets its assignment differs from it only by rounding."""
    return value_text(found) if found.optimal else number(found.upper_bound, _digits(found))


def value_text(found: mx.Certificate) -> str:
    return number(found.value, _digits(found))


def score_text(score: float, found: mx.Certificate) -> str:
    """Five digits, or as many as its bound has if five would round it to above that."""
    return number(score, 5 if float(f"{score:.5g}") <= found.upper_bound else _digits(found))


def _digits(found: mx.Certificate) -> int:
    """Enough for a sum of typed weights in full, and to tell it from a bound that differs."""
    value = found.value
    in_full = (
        d for d in range(6, 11) if math.isclose(float(f"{value:.{d}g}"), value, rel_tol=1e-14)
    )
    least = next(in_full, 6)
    apart = (d for d in range(least, 18) if number(value, d) != number(found.upper_bound, d))
    return least if found.optimal else next(apart, least)


def scoring(drawing: Drawing, model: mx.Model, found: mx.Certificate) -> str:
    """A clause such as "cutting nodes a and d from the rest scores 11.5"."""
    if not math.isfinite(found.value):
        return "no allowed assignment was found"
    if has_many_states(model):
        return f"{_states_listed(drawing, found)} scores {value_text(found)}"
    ones, (low, high) = _ones(found), _values(drawing)
    alike = len(ones) in (0, len(found.assignment))
    if _meaning(drawing) == "maxcut":
        subject = "cutting no edge" if alike else f"cutting {_listed(drawing, ones)} from the rest"
    elif alike:
        subject = f"setting every node to {number(high if ones else low)}"
    else:
        subject = f"setting only {_listed(drawing, ones)} to {high}"
    return f"{subject} scores {value_text(found)}"


def ringed(
    paint: Paint, drawing: Drawing, found: mx.Certificate, steps: int, first: int = -1
) -> Paint:
    """From step `first` on, a ring in each node's state's colour, or else on each node at 1."""
    if not drawing.nodes or not math.isfinite(found.value):
        return paint
    shown = [int(step >= first % steps) for step in range(steps)]
    if paint.shares is not None:
        best = "a best assignment" if found.optimal else "the best found"
        return replace(
            paint,
            states=each([[], list(found.assignment.values())], shown),
            legend=each([paint.legend, f"Rings: {best}. {paint.legend}"], shown),
        )
    if not (ones := _ones(found)):
        return paint
    best = "the best answer" if found.optimal else "the best found"
    role = "a side of the cut" if _meaning(drawing) == "maxcut" else f"set to 1 in {best}"
    return replace(
        paint,
        ringed_nodes=each([[], ones], shown),
        legend=each([paint.legend, f"Ringed: {role}. {paint.legend}"], shown),
    )


def assignment_tables(drawing: Drawing, found: mx.Certificate) -> dict[str, dict[str, list]]:
    """The assignment as a Show's further table, if there is one."""
    if not math.isfinite(found.value):
        return {}
    column = {"weights": "value", "ising": "spin", "maxcut": "side"}[_meaning(drawing)]
    values = [state or _values(drawing)[0] for state in found.assignment.values()]
    return {"Assignment": {"node": _names(drawing, found), column: values}}


def assignment_code(drawing: Drawing, found: mx.Certificate) -> str:
    """Python that scores the assignment on screen. Another run may find another that ties."""
    if not math.isfinite(found.value):
        return ""
    named = dict(zip(_names(drawing, found), found.assignment.values(), strict=True))
    spins = " A spin of -1 is 0 here." if _meaning(drawing) == "ising" else ""
    return f"""
# The assignment on the page, by node.{spins}
{assignment("assignment", named)}
score = model.score({{v: assignment[model.name(v)] for v in model.variables}})
print(assignment, "scores", score)
"""


def _meaning(drawing: Drawing) -> str:
    """Spins and sides are for models that are nothing else. Others number their states from 0."""
    return drawing.meaning if drawing.is_plain else "weights"


def _values(drawing: Drawing) -> tuple[int, int]:
    return (-1, 1) if _meaning(drawing) == "ising" else (0, 1)


def _ones(found: mx.Certificate) -> list[int]:
    return [variable for variable, bit in found.assignment.items() if bit]


def _names(drawing: Drawing, found: mx.Certificate) -> list[str]:
    return [feature_label(drawing, [variable]) for variable in found.assignment]


def _states_listed(drawing: Drawing, found: mx.Certificate) -> str:
    pairs = zip(_names(drawing, found), found.assignment.values(), strict=True)
    listed = ", ".join(f"{as_variable(name)} = {state}" for name, state in pairs)
    if len(listed) <= 2 * _MOST_LISTED_CHARACTERS:
        return f"setting {listed}"
    return f"the {'ringed ' if drawing.nodes else ''}assignment (listed under Share)"


def _listed(drawing: Drawing, nodes: list[int]) -> str:
    """Nodes by name, as far as a sentence has room for them."""
    names = [feature_label(drawing, [node]) for node in nodes]
    if len(", ".join(names)) <= _MOST_LISTED_CHARACTERS:
        *others, last = names
        return f"nodes {', '.join(others)} and {last}" if others else f"node {last}"
    if not drawing.nodes:
        return f"{len(nodes):,} of the nodes (listed under Share)"
    group = f"{len(nodes):,} ringed nodes" if nodes[1:] else "ringed node"
    return f"the {group} (named under Share)"
