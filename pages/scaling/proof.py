"""Gurvits' proof, two steps to a variable: differentiate, then set it to zero."""

import math

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.scaling.gurvits import ChainLink

from ..common.display.motion import each
from ..common.display.show import Panel, Show
from ..common.display.text import counted, number
from .figures import chain_panel, from_log, subscript, superscript

_MOST_TERMS = 15
_UNCONVERGED = "A capacity did not converge: it is only an upper bound, so nothing here is proved."


def proof(entries: Floats, sparse: bool, matrix_panel: Panel) -> Show:
    chain = mx.gurvits_chain(entries)
    logs = np.array([link.log_capacity for link in chain])
    factors = np.array([link.sparse_factor if sparse else link.factor for link in chain[:-1]])
    ratios, size = np.exp(np.diff(logs)), len(entries)
    steps = 2 * size + 1
    reached = [step // 2 for step in range(steps)]
    stages = [(chain[0], 0)] + [(link, stage) for link in chain[:-1] for stage in (1, 2)]
    rows = [["", "capacity", "÷ last", "≥ factor"], [_q(size), from_log(logs[0]), "", ""]]
    rows += [
        [_q(link.variables), from_log(link.log_capacity), number(ratio), number(factor)]
        for link, ratio, factor in zip(chain[1:], ratios, factors, strict=True)
    ]
    return Show(
        steps=steps,
        start=2,
        panels={
            "terms": Panel(
                each(
                    [
                        f"{_q(k.variables)} has {counted(len(k.exponents), 'term')}"
                        for k, _ in stages
                    ]
                ),
                rows=each([_terms(link, stage) for link, stage in stages]),
            ),
            **({"matrix": matrix_panel} if size <= 3 else {}),
            "chain": chain_panel(logs, factors, reached),
            "ratios": Panel(
                "Each step keeps at least its factor",
                rows=each([rows[: 2 + k] for k in range(size + 1)], reached),
            ),
        },
        areas=["terms chain"] * (5 if size <= 4 else 2)
        + ["matrix ratios" if size <= 3 else "terms ratios"] * 3,
        columns=(1, 1),
        sentence=each(_sentences(chain, ratios, factors)),
        readouts={
            "cap A": from_log(logs[0], 6),
            "capacity now": each([from_log(log, 6) for log in logs], reached),
            "proved at least": each(
                [from_log(log, 6) for log in logs[0] + np.log(np.append(1, factors)).cumsum()],
                reached,
            ),
        },
        notes=[] if all(link.converged for link in chain) else [_UNCONVERGED],
        formula=r"\begin{aligned} q_{k-1} &= \partial q_k / \partial x_k \,\big|_{x_k = 0} \\"
        r"\operatorname{cap} q_{k-1} &\ge G("
        + ("d_k" if sparse else "k")
        + r")\operatorname{cap} q_k"
        r"\end{aligned}",
        key=r"$q_n = \prod_i \sum_j a_{ij} x_j$ · $\operatorname{cap} q = \inf q(x)/\prod_j x_j$  "
        "\n"
        r"$G(k) = (1 - 1/k)^{k-1}$" + (r" · $d_k$ the degree of $x_k$" if sparse else ""),
        facts={"chain_shares": np.exp(logs - logs[0]), "ratios": ratios, "factors": factors},
        table={
            "variables": [link.variables for link in chain],
            "log_capacity": logs,
            "ratio": [None, *ratios],
            "factor": [None, *factors],
        },
        code=f"""chain = mx.gurvits_chain(matrix)
for link in chain:
    factor = link.{"sparse_factor" if sparse else "factor"}
    print("q", link.variables, "capacity:", from_log(link.log_capacity), "next factor:", factor)
""",
    )


def _q(variables: int) -> str:
    return f"q{subscript(variables)}"


def _term(log_coefficient: float, exponents: Integers) -> str:
    powers = "".join(
        f"x{subscript(j)}{superscript(power)}" if power > 1 else f"x{subscript(j)}"
        for j, power in enumerate(exponents.tolist(), 1)
        if power
    )
    coefficient = from_log(log_coefficient)
    return powers if powers and coefficient == "1" else f"{coefficient} {powers}".strip()


def _terms(link: ChainLink, stage: int) -> list[list[str]]:
    """The terms, then their derivatives (stage 1), then what is left of those (stage 2)."""
    k, degrees = link.variables, link.exponents[:, -1]
    x = f"x{subscript(k)}"
    # Of a long polynomial, show some terms with each of the three fates.
    fates = [np.flatnonzero(fate) for fate in (degrees == 1, degrees > 1, degrees == 0)]
    shown = np.concatenate(fates if len(degrees) <= _MOST_TERMS else [fate[:5] for fate in fates])
    rows = [[f"term of {_q(k)}", f"∂/∂{x}", f"at {x} = 0: {_q(k - 1)}"]]
    for term in shown:
        log, exponents, degree = link.log_coefficients[term], link.exponents[term], degrees[term]
        lowered = np.append(exponents[:-1], degree - 1)
        derivative = _term(log + math.log(degree), lowered) if degree else "0"
        cells = [_term(log, exponents), derivative, derivative if degree == 1 else "0"]
        rows.append(cells[: stage + 1] + [""] * (2 - stage))
    hidden = len(degrees) - len(shown)
    return [*rows, [f"and {hidden:,} more", "", ""]] if hidden else rows


def _sentences(chain: tuple[ChainLink, ...], ratios: Floats, factors: Floats) -> list[str]:
    size, first = chain[0].variables, chain[0].log_capacity
    sentences = [
        f"Multiply the rows of A, each read as a linear form, to get {_q(size)}. Its capacity is "
        f"{from_log(first)}, and the permanent is its coefficient of "
        f"{_term(0, np.ones(size, int))}."
    ]
    for link, after, ratio, factor in zip(chain, chain[1:], ratios, factors, strict=False):
        x, degrees = f"x{subscript(link.variables)}", link.exponents[:, -1]
        sentences += [
            f"Differentiate {_q(link.variables)} in {x}. That removes "
            f"{counted(int((degrees == 0).sum()), 'term')} without {x}.",
            f"Set {x} = 0, which leaves the {counted(len(after.exponents), 'term')} of "
            f"{_q(after.variables)}. The capacity keeps {number(ratio)} of its value, and Gurvits' "
            f"lemma promises at least {number(factor)}.",
        ]
    sentences[-1] = (
        f"No variable is left: q₀ = {from_log(chain[-1].log_capacity)} is the permanent. The "
        f"factors multiply to {number(factors.prod())}, so it had to be at least "
        f"{number(factors.prod())} × {from_log(first)} = {from_log(first + np.log(factors).sum())}."
    )
    return sentences
