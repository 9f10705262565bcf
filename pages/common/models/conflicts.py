"""Rules of a drawing that no assignment can obey together."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

import maxent_core as mx
from maxent_core.graphical.inference.constraints import Impossible, satisfy

from ..display.show import Paint, Show
from ..scene.drawing import Drawing, joined
from ..scene.tables import edge_table, node_table
from ..scene.values import rule_name

_MOST_NAMED = 6
_MOST_RULES_TRIED = 20_000  # in all the searches for a smaller conflict
_SECONDS_A_PROOF = 2.0


class Rule(NamedTuple):
    """`allowed` is a flat table of booleans. A node's rule has no `edge`."""

    words: str
    edge: int | None
    nodes: tuple[int, ...]
    shape: tuple[int, ...]
    allowed: bytes


def conflict_hint(drawing: Drawing) -> Show | None:
    """A hint that names and marks rules which are proved to contradict each other."""
    if drawing.is_plain or drawing.file or not (rules := _conflict(_rules_of(drawing))):
        return None
    named = "; ".join(rule.words for rule in rules[:_MOST_NAMED])
    if more := rules[_MOST_NAMED:]:
        named += f"; and {len(more):,} more"
    subject = "all of these rules" if rules[1:] else "this rule"
    advice = "Change or remove one" if rules[1:] else "Change it"
    paint = Paint(
        marked_nodes=[rule.nodes[0] for rule in rules if rule.edge is None],
        marked_edges=[rule.edge for rule in rules if rule.edge is not None],
        legend="Red: rules that cannot all hold.",
    )
    note = f"No assignment obeys {subject}: {named}. {advice}."
    return Show(notes=[note], paint=paint)


def _rules_of(drawing: Drawing) -> tuple[Rule, ...]:
    rules, names = [], drawing.names
    for i, node in enumerate(drawing.nodes):
        shape = (node.states,)
        if node.fixed is not None:
            only = (np.arange(node.states) == node.fixed).tobytes()
            rules.append(Rule(f"{node.name} is fixed to {node.fixed}", None, (i,), shape, only))
        if None in node.scores:
            allowed = np.isfinite(node_table(node, drawing.meaning))
            words = f"{node.name} cannot be {' or '.join(map(str, np.flatnonzero(~allowed)))}"
            rules.append(Rule(words, None, (i,), shape, allowed.tobytes()))
    for i, edge in enumerate(drawing.edges):
        if edge.is_rule or None in edge.table:
            allowed = np.isfinite(edge_table(edge, drawing.shape(edge), drawing.meaning))
            what = f"“{rule_name(edge)}”" if edge.is_rule else "the table"
            words = f"{what} on {joined(names[end] for end in edge.nodes)}"
            rules.append(Rule(words, i, edge.nodes, allowed.shape, allowed.tobytes()))
    return tuple(rules)


@lru_cache(maxsize=8)  # A drag changes no rule.
def _conflict(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Drop ever smaller runs of rules, for as long as the rest still contradict each other."""
    if not _contradictory(rules):
        return ()
    run, budget = len(rules), _MOST_RULES_TRIED
    while run > 1:
        run, first = (run + 1) // 2, 0
        while first < len(rules) and budget > 0:
            rest = rules[:first] + rules[first + run :]
            budget -= len(rest) + 50
            if _contradictory(rest):
                rules = rest
            else:
                first += run
    return rules


def _contradictory(rules: Sequence[Rule]) -> bool:
    """True only with a proof."""
    masks = [np.frombuffer(rule.allowed, bool).reshape(rule.shape) for rule in rules]
    if not rules or not all(mask.any() for mask in masks):
        return bool(rules)
    tables = (np.where(mask, 0.0, -np.inf) for mask in masks)
    model = mx.Model.from_factors(list(zip((rule.nodes for rule in rules), tables, strict=True)))
    if satisfy(model.sizes, model.allowed, model.marginals(np.zeros(model.size))) is not None:
        return False
    try:
        mx.exact_map(model, _SECONDS_A_PROOF)
    except mx.InputError as error:
        return isinstance(error, Impossible)
    return False
