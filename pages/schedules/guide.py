"""The question of each view, the idea behind it, and what its terms mean."""

from ..common.display.guide import About, Guide
from ..common.models.about import words_for
from .settings import SchedulesScene

_SUM = r"\frac1{\alpha_k} = \frac1{\beta_1} + \dots + \frac1{\beta_k}"
FORMULAS = {
    "race": _SUM,
    "work": _SUM,
    "twins": r"\begin{aligned} \eta(\alpha) &= \arg\max\ \theta^{\mathsf T}\eta"
    r" - \alpha D(\eta, \eta_0) \\ \eta_k &= \arg\max\ \theta^{\mathsf T}\eta"
    r" - \beta_k D(\eta, \eta_{k-1}) \end{aligned}",
    "projections": r"q_k = \arg\min_{q \text{ agrees on } v} D(q, q_{k-1})",
    "fan": r"\eta(\alpha) = \arg\max\ (\theta_\perp + R\,\theta_\parallel)"
    r"^{\mathsf T}\eta + \alpha H(\eta)",
    "rivals": r"\text{LP value} = \max\ \theta^{\mathsf T}\eta \le \text{each upper bound}",
    "ends": r"\begin{aligned} \text{entropy: } &\max\ \theta^{\mathsf T}\eta"
    r" - \alpha \textstyle\sum p \ln p \\ \text{central: } &\max\ \theta^{\mathsf T}\eta"
    r" + \alpha \textstyle\sum \ln p \end{aligned}",
}

_QUESTIONS = {
    "race": (
        "Which schedule of steps gets to the best score first, and which never does?",
        "Press play, then type a schedule of your own, such as beta = k.",
    ),
    "work": (
        "Which schedule gets close to the best score for the least work?",
        "Ask for a smaller gap, and see whether the ranking holds.",
    ),
    "twins": (
        "When do entropy regularization and the proximal method stop agreeing?",
        "Drag the start, or change the cap on each step's inner solve.",
    ),
    "projections": (
        "How does iterative scaling get overlapping tables of chances to agree?",
        "Step forward: each step projects onto one constraint.",
    ),
    "fan": (
        "How does the path change as the objective turns?",
        "Press play, and watch the end jump from corner to corner.",
    ),
    "rivals": (
        "Which method proves a ceiling on the best score with the least work?",
        "Press play, then change a weight, and see whether the winner holds.",
    ),
    "ends": (
        "When many points tie for the best score, do two methods pick the same one?",
        "Press play. Then change a node's weight, to break the tie.",
    ),
}

_STALL = (
    r"The note asks only for $\beta_k > 0$. The optimum is reached only if $\sum 1/\beta_k$ "
    r"diverges: with $\beta_k = 2^k$ the sum is 1, and the steps stall at $\alpha = 1$."
)
_TIES = (
    r"The note reads the best assignment off the path's end. If assignments tie, the path ends "
    "between them, at a point that depends on the entropy used."
)

# By view: the idea, its place in Johnson's note, and the corrections that concern it.
_IDEAS = {
    "race": (
        r"Entropy regularization maximizes $\theta \cdot \eta + \alpha H(\eta)$ at falling "
        r"temperatures $\alpha$. The proximal method takes steps that a weight $\beta$ holds near "
        f"the last point. Both visit points of one path, with $${_SUM}$$ so a schedule only "
        "decides where on the path the steps fall.",
        "Eq. 5 to 9",
        [_STALL],
    ),
    "work": (
        "Each step is an optimization of its own, solved by Newton's method or by iterative "
        "scaling. Long steps are fewer, but each may cost more. A first guess from the earlier "
        "solutions saves work.",
        "“Entropy Regularization”, and Eq. 9",
        [_STALL],
    ),
    "twins": (
        r"The methods coincide if they share a start $\eta_0$ and every step is solved in full. "
        "With the exact entropy they are then the same sum of weights. With the edge-wise entropy "
        "each step needs an inner solver, and cutting that short parts them.",
        "“Equivalence Principle”, and the last paragraph",
        [],
    ),
    "projections": (
        "The edge-wise entropy keeps a small table of chances for each node and edge. Tables that "
        "share a node must agree on it. Iterative scaling takes one node, and rescales its tables "
        "to the geometric mean of their marginals. That is the nearest point in relative entropy "
        "$D$ that meets this constraint: a projection. It upsets the neighbours, but by "
        r"$$D(q^*, q_{k-1}) = D(q^*, q_k) + D(q_k, q_{k-1})$$ it brings the solution $q^*$ "
        "nearer, by exactly its own length. Nodes that share no table are projected together. "
        "For a single edge, the picture is scaled so that the projections near the solution meet "
        "their lines at almost right angles.",
        "the abstract, and Eq. 10 and 11. The note names this solver, after Bregman and Csiszár, "
        "and does not explore it",
        [],
    ),
    "fan": (
        r"At any temperature above 0, the point $\eta(\alpha)$ moves smoothly with the weights. "
        "The path's end solves a linear program, so it stays at one corner and then jumps.",
        "“Entropy Regularization”",
        [_TIES],
    ),
    "rivals": (
        "All these methods solve the same edge-wise linear program. Each proves an upper bound on "
        "its value at every step, and guesses an assignment by giving each node its likeliest "
        "state. **MPLP** (max-product linear programming) improves one edge's messages at a time, "
        "which is quick but can stick. **Subgradient** descent lets each edge choose alone, and "
        "charges it for disagreeing. The **central path** is an interior-point method's. Work is "
        "counted in **sweeps**: one sends a message from every edge to each of its ends. A Newton "
        "step costs a sweep plus the arithmetic of its linear solve.",
        "“Entropy Regularization”. The rivals are not in the note",
        [_STALL],
    ),
    "ends": (
        r"Both paths maximize the score plus $\alpha$ times a barrier, which keeps every chance "
        r"$p$ in the nodes' and edges' tables above 0. One barrier is the entropy $-\sum p \ln p$, "
        r"and the other is an interior-point method's $\sum \ln p$. If one point is best, both end "
        "there. If a whole face ties, each ends where its own barrier is highest on that face.",
        "“Entropy Regularization”. The central path is not in the note",
        [_TIES],
    ),
}

_TERMS = {
    "k": "The number of the step: 1, 2, 3 and so on.",
    "η₀": "The start. Unless it is moved, it is where the entropy is greatest.",
    "a stall": "The furthest that a schedule can ever get, because its α never goes below this.",
    "first schedule": "The schedule that these numbers, and the drawing's shades, belong to.",
    "gap": "How far the expected score θ·η is from the LP value, where the path ends.",
    "sweeps": "The work done: passes of iterative scaling over all its constraints.",
    "exact solves": "The work done. The exact entropy has a formula, so each step counts once.",
    "α =": "A schedule of temperatures, run by entropy regularization: α at step k.",
    "β =": "A schedule of proximal weights, run by the proximal method: β at step k.",
    "regularization": "Entropy regularization, which solves afresh at each temperature α.",
    "proximal": "The proximal method, which steps on from its last point.",
    "path from η₀": "The path that sets out from the moved start.",
    "distance": "The largest difference between the two methods' marginals, at this step.",
    "largest distance": "The largest difference between the two methods' marginals, at any step.",
    "q": "All the tables: one for each node and each edge, with a chance for each of its states.",
    "v": "The node that this step makes the tables agree on.",
    "table": "Each node and edge has a table, with a chance for each of its states. On a "
    "constraint's line, an edge's table and a node's own give that node the same chance.",
    "now": "The tables at this step, placed by how far they disagree on the two nodes.",
    "solution": "Where all the tables agree: the path's point at this temperature.",
    "just made to agree": "The tables that this step rescaled, to agree on their node.",
    "a step ago": "What these tables said before this step.",
    "sweep": "The pass over all the constraints that this step belongs to.",
    "disagreement": "The largest difference between two tables' chances for the same event.",
    "D of this step": "The relative entropy from the new tables to the last: the step's length.",
    "D from the solution": "The relative entropy from the solution to these tables. Each "
    "projection lowers it by its own length.",
    "R": "The turn, applied to the part of θ along the picture's axes. The rest stays as drawn.",
    "turn": "How far the objective has been turned from the weights on the drawing.",
    "end's": "A coordinate of the point where this path ends.",
    "other paths": "The paths for the other directions of the objective.",
    "θ in this plane": "The part of the objective that lies along the picture's axes, turned.",
    "α → 0": "Where each path ends.",
}
_CENTRAL = (
    "An interior-point method's path. It adds α times the sum of the logarithms of all the "
    "tables' chances to the score, where the entropy path adds α times the entropy."
)
_VIEW_TERMS = {
    "fan": {"α =": "Where each path is at this one temperature."},
    "rivals": {
        "entropy,": "A schedule along the entropy path: of temperatures α, or proximal weights β.",
        "MPLP": "Max-product linear programming. It makes the best change to one edge's messages "
        "at a time. Its bound never rises, but can stick above the LP value.",
        "subgradient": "Dual decomposition: each edge picks its own best states, and is charged "
        "for disagreeing with its nodes. Its best bound so far is drawn.",
        "central path": _CENTRAL,
        "LP value": "The highest expected score that looks possible edge by edge. No assignment "
        "beats it, and no method's upper bound can go below it.",
        "sweeps": "The unit of work. A sweep sends a message from every edge to each of its ends. "
        "A Newton step costs a sweep plus the arithmetic of its linear solve.",
    },
    "ends": {
        "entropy path": "The marginals that maximize the score plus α times the edge-wise entropy.",
        "central path": _CENTRAL,
        "tied for best": "Every point here has the highest score in the polytope.",
        "distance": "The largest difference between the two paths' marginals, at this α.",
        "p": "One chance in a node's or an edge's table.",
    },
}


def guide(scene: SchedulesScene) -> Guide:
    (question, suggestion), (idea, place, corrections) = _QUESTIONS[scene.view], _IDEAS[scene.view]
    words = words_for(scene.drawing)
    about = About(
        problem=f"{words.problem} Both of Johnson's methods follow a path through it, from the "
        "centre to the optimum.",
        model=words.model,
        idea=idea,
        source="Jason K. Johnson, *Equivalence of Entropy Regularization and Relative-Entropy "
        f"Proximal Method* (2008): {place}.",
        corrections=corrections,
    )
    terms = _TERMS | _VIEW_TERMS.get(scene.view, {})
    return Guide(question=question, suggestion=suggestion, about=about, terms=terms | words.terms)
