"""What the scaling page asks, and what its words mean."""

from ..common.display.guide import About, Guide
from .settings import ScalingScene

_PROMPTS = {
    "descent": (
        "Can a matrix's rows and columns be rescaled so that each sums to 1?",
        "Press play to watch the column sums close in on 1.",
    ),
    "sandwich": (
        "How closely does scaling a matrix pin down its permanent?",
        "Drag an entry on the drawing: the star stays between the bounds.",
    ),
    "proof": (
        "Why is the permanent never far below the capacity?",
        "Step forward to remove one variable at a time.",
    ),
    "marginals": (
        "Does the scaled matrix give the chances of a random perfect matching?",
        "Drag an entry on the drawing, and watch P − B.",
    ),
}
_ABOUT = About(
    problem="Multiply each row and each column of a matrix $A$ by a positive number, so that all "
    "of them sum to 1. The numbers that do it also estimate the *permanent* of $A$: the sum, over "
    "all ways to match rows with columns, of the product of the matched entries.",
    model="Each row $i$ picks a column $j$, independently of the others, with "
    "$P(j) \\propto a_{ij} e^{y_j}$. The log-factors $y$ are right when each column is picked once "
    "on average.",
    idea="That is a maximum-entropy problem, and $f(y)$ is its dual: a convex function whose slope "
    "is the column sums less 1. Sinkhorn's method and Newton's both descend it. Its lowest value "
    "gives the *capacity*, $\\operatorname{cap} A = e^{\\inf f}$, and Gurvits proved that the "
    "permanent lies between $n!/n^n$ times the capacity and the capacity itself.",
    source="Singh's slides, item 4 of the Overview: scaling as convex optimization, and Gurvits' "
    "proof of van der Waerden's conjecture. The slides only announce them.",
)
_TERMS = {
    "A": "The matrix on the drawing: an edge from a row to a column carries their entry.",
    "a": "An entry of the matrix A.",
    "B": "A after scaling: its rows and columns sum to 1.",
    "P": "For each entry, its chance to be in a perfect matching drawn in proportion to the "
    "product of its entries.",
    "f": "A convex function of the columns' log-factors y. Its slope is the column sums less 1, so "
    "at its lowest point the matrix is scaled.",
    "y": "The logarithms of the numbers that multiply the columns.",
    "n": "The number of rows.",
    "q": "A polynomial. The first is the product of A's rows, each read as a sum of entries times "
    "variables. Each later one has one variable fewer.",
    "x": "The polynomial's variables, one for each column.",
    "G": "The least share of the capacity that a step keeps: G(k) = (1 − 1/k)ᵏ⁻¹.",
    "d": "The highest power of the variable that is being removed.",
    "k": "The number of variables left.",
    "S": "A set of rows.",
    "N": "The columns in which a set of rows has positive entries.",
    "per": "The permanent: the total weight of all perfect matchings of rows with columns.",
    "permanent": "The sum, over all ways to match rows with columns, of the product of the matched "
    "entries. It is like the determinant without signs, and hard to compute.",
    "cap": "The capacity: the lowest value of a polynomial over the product of its variables.",
    "capacity": "What scaling finds: exp of f's lowest value. It is never below the permanent.",
    "capacity of A": "The capacity of the first polynomial, which scaling finds.",
    "capacity now": "The capacity of the polynomial reached so far. The last is the permanent.",
    "proved at least": "The least that this capacity can be, given only the first.",
    "worst case": "Where the capacity would be if every step lost as much as the lemma allows.",
    "least after one step": "The least that Gurvits' lemma allows, given the capacity before.",
    "the permanent's term": "The term with every variable once. Its coefficient is the permanent.",
    "still there": "A term that this step has not removed.",
    "drops out": "A term that lacks the variable, or has it more than once.",
    "lower bound": "Van der Waerden's bound: n!/nⁿ times the capacity.",
    "sparse bound": "A better lower bound, for a matrix with zeros.",
    "Schrijver": "Schrijver's lower bound, for whole numbers with equal row and column sums.",
    "Sinkhorn": "Divide each column by its sum, then each row, and repeat.",
    "Newton": "Use the curvature of f to choose all the columns' factors at once.",
    "Sinkhorn's error": "How far the worst column sum is from 1, by Sinkhorn's method.",
    "Newton's error": "How far the worst column sum is from 1, by Newton's method.",
    "all sums are 1": "The lowest point of f, where every row and column sums to 1.",
    "largest difference": "The most that an entry of P differs from that of B.",
    "rows": "These rows have positive entries in too few columns.",
    "their columns": "The only columns in which the outlined rows are positive.",
    "vanishes": "An entry that is in no perfect matching, so that scaling drives it to 0.",
}


def guide(scene: ScalingScene) -> Guide:
    question, suggestion = _PROMPTS[scene.picture]
    if scene.drawing.file:  # Its entries are not on the drawing.
        suggestion = suggestion.replace("Drag an entry on the drawing", "Change the matrix")
    return Guide(question=question, suggestion=suggestion, about=_ABOUT, terms=_TERMS)
