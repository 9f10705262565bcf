"""What the scaling page says."""

import math
from collections.abc import Mapping

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.scaling.gurvits import PermanentBounds
from maxent_core.scaling.support import Obstacle

from ..common.display.text import counted, number, told_apart
from .compute import Proof, Runs, clocks_of, log_lower_bounds

Names = tuple[list[str], list[str]]  # of the rows, and of the columns

DESCENT_FORMULA = r"f(y) = \sum\nolimits_i \ln \sum\nolimits_j a_{ij} e^{y_j} - \sum\nolimits_j y_j"
BOUNDS_FORMULA = (
    r"\tfrac{n!}{n^n} \operatorname{cap} A \le \operatorname{per} A \le \operatorname{cap} A"
)
MARGINALS_FORMULA = r"P_{ij} = a_{ij} \operatorname{per} A_{\setminus ij} \,/ \operatorname{per} A"
HALL_FORMULA = r"\operatorname{per} A > 0 \iff |N(S)| \ge |S| \ \text{ for all } S"
UNMATCHED = (
    "Every term of the permanent has a zero in it. That stays so at least until a marked row has "
    "an entry in a column that is not marked."
)


def from_log(log: float, digits: int = 4) -> str:
    """exp(log), which may lie far outside the range of a float."""
    if abs(log) < 700 or math.isinf(log):
        return number(math.exp(log), digits)
    power = math.floor(log / math.log(10) + 10.0**-digits / 50)
    mantissa = number(math.exp(log - power * math.log(10)), digits)
    return f"{mantissa}×10{_superscript(power)}"


def _superscript(value: int) -> str:
    return str(value).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def indexed(letter: str, index: int) -> str:
    return letter + str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def term(log_coefficient: float, exponents: Integers) -> str:
    powers = "".join(
        indexed("x", j) + (_superscript(power) if power > 1 else "")
        for j, power in enumerate(exponents.tolist(), 1)
        if power
    )
    coefficient = from_log(log_coefficient)
    return powers if powers and coefficient == "1" else f"{coefficient} {powers}".strip()


def not_square(height: int, width: int) -> str:
    if not height + width:
        return "Click on the left of the drawing for a row, and on the right for a column."
    more = counted(abs(height - width), "column" if height > width else "row")
    size = f"{counted(height, 'row')} and {counted(width, 'column')}"
    side = "right" if height > width else "left"
    return f"The matrix has {size}, but a square is needed. Add {more} on the {side}."


def obstacle_note(obstacle: Obstacle, names: Names) -> str:
    """It gives rows and columns by number, which the drawing's names may not follow."""
    in_order = all(
        name == f"{letter}{k}"
        for letter, side in zip("rc", names, strict=True)
        for k, name in enumerate(side, start=1)
    )
    return obstacle.reason if in_order else f"{obstacle.reason} Numbers count from the top."


def why_scaling_fails(obstacle: Obstacle) -> str:
    rows, columns = len(obstacle.rows), len(obstacle.columns)
    if not columns:
        return "A row of zeros sums to 0 however it is scaled, and never to 1."
    return (
        f"The {counted(rows, 'row')} marked would hold a total of {rows}. All of it lies in "
        f"{counted(columns, 'column')}, where there is room for only {columns}."
    )


def errors_of(runs: Runs) -> dict[str, list[str]]:
    """Each method's worst column sum at each of the player's steps."""
    clocks = clocks_of(runs)
    return {m: [number(run.steps[k].error, 2) for k in clocks[m]] for m, run in runs.items()}


def descent_sentences(runs: Runs) -> list[str]:
    slow, fast = errors_of(runs).values()
    if len(fast) == 1:
        return [
            "Once each row is divided by its sum, every column sums to 1 as well, to within "
            "10⁻¹⁰, so neither method has a step to take."
        ]
    first = (
        "Both methods start from A with each row divided by its sum. The columns do not yet sum "
        f"to 1: the worst is {fast[0]} off."
    )
    middle = [
        f"Each step rescales the columns, then divides each row by its sum. At step {k} the worst "
        f"column sum is {slow[k]} from 1 by Sinkhorn's rule, and {fast[k]} by Newton's."
        for k in range(1, len(fast) - 1)
    ]
    last = (
        "Two methods multiply the rows and columns of A by numbers, aiming for sums of 1. "
        f"Sinkhorn {outcome(runs['Sinkhorn'])}. Newton {outcome(runs['Newton'])}."
    )
    return [first, *middle, last]


def outcome(run: mx.Scaling) -> str:
    steps = counted(len(run.steps) - 1, "step")
    if run.converged:
        return f"converged in {steps}"
    return f"has not converged: a column is {number(run.error, 2)} off after {steps}"


def bounds_sentence(best: mx.Scaling, bounds: PermanentBounds, exact: float | None) -> str:
    upper, classic = from_log(bounds.log_capacity), bounds.log_van_der_waerden
    size, lower = len(best.scaled), log_lower_bounds(bounds)
    sentence = (
        "The permanent of A, the total weight of its perfect matchings, is hard to compute. "
        f"Scaling puts it between {from_log(classic)} and {upper}."
    )
    if not bounds.converged:
        sentence = f"The permanent is at most {upper}. The lower bounds are not proved."
    if exact is not None:
        sentence += f" It is {from_log(exact)}"
        uniform = size > 1 and abs(size * best.scaled - 1).max() < 1e-9
        sentence += ", and meets the lower bound: B is uniform." if uniform else "."
    return sentence + _sharper_bounds(lower, bounds.degree)


def _sharper_bounds(lower: Mapping[str, float], degree: int | None) -> str:
    words = ""
    if "sparse bound" in lower:
        words += f" The zeros raise the lower bound to {from_log(lower['sparse bound'])}."
    if "Schrijver" in lower:
        gain = math.exp(min(lower["Schrijver"] - lower["lower bound"], 700))
        verdict = f"{number(gain, 3)} times the first"
        if gain < 1:
            verdict = "which overtakes the first only on larger graphs"
        bound = from_log(lower["Schrijver"])
        words += f" From the degree {degree} alone, Schrijver's bound is {bound}, {verdict}."
    return words


def marginals_sentence(marginals: Floats, scaled: Floats, names: Names) -> str:
    change = abs(marginals - scaled)
    i, j = np.unravel_index(change.round(9).argmax(), change.shape)
    verdict = "Here they agree to within 10⁻⁸."
    if change[i, j] > 1e-8:
        chance, share = told_apart(marginals[i, j], scaled[i, j], 3)
        verdict = f"They differ most at ({names[0][i]}, {names[1][j]}): {chance} against {share}."
    return (
        "P is each entry's chance to be in a random perfect matching. In the scaled matrix B the "
        f"rows choose independently, and take each column once only on average. {verdict}"
    )


def proof_sentences(proof: Proof) -> list[str]:
    chain, size = proof.chain, proof.chain[0].variables
    first, product = from_log(chain[0].log_capacity), number(proof.factors.prod())
    sentences = [
        f"Multiply the rows of A, each read as a linear form, to get {indexed('q', size)}. Its "
        f"capacity is {first}, and the permanent is its coefficient of "
        f"{term(0, np.ones(size, int))}."
    ]
    for link, ratio, factor in zip(chain, proof.ratios, proof.factors, strict=False):
        x, degrees = indexed("x", link.variables), link.exponents[:, -1]
        sentences += [
            f"Differentiate {indexed('q', link.variables)} in {x}. That removes "
            f"{counted(int((degrees == 0).sum()), 'term')} without {x}.",
            f"The permanent is one coefficient of a polynomial made from A. Differentiating in {x} "
            f"and setting {x} = 0 keeps it, and keeps {number(100 * ratio, 3)}% of the capacity. "
            f"Gurvits' lemma promises at least {number(100 * factor, 3)}%.",
        ]
    sentences[-1] = (
        f"No variable is left: q₀ = {from_log(chain[-1].log_capacity)} is the permanent. The "
        f"promised shares multiply to {product}, so it had to be at least {product} × {first} = "
        f"{from_log(proof.log_guarantees[-1])}."
    )
    return sentences


def proof_formula(sparse: bool) -> str:
    return (
        r"\begin{aligned} q_{k-1} &= \partial q_k / \partial x_k \,\big|_{x_k = 0} \\"
        rf"\operatorname{{cap}} q_{{k-1}} &\ge G({'d_k' if sparse else 'k'})"
        r"\operatorname{cap} q_k \end{aligned}"
    )
