"""What the paths page tells someone who has not read Johnson's note."""

from functools import partial

from ..common.display.guide import About, Guide
from ..common.iterates.overlay import guided
from ..common.models import about
from .settings import PathsScene

_about = partial(
    About,
    idea=(
        "**Cooling** (entropy regularization) maximizes the score plus $\\alpha$ times the entropy "
        "$H$, and lowers $\\alpha$. **The proximal method** maximizes the score less $\\beta$ "
        "times the relative entropy $D$ from its previous point. At the first one's answer, a "
        "level set of $H$ touches a plane of equal score; at the second one's, a ball of $D$ does. "
        "$D$ is $-H$ plus a linear term, and along the path that term is a multiple of the score, "
        "so both touch at one point. In weights, each step adds $\\theta/\\beta$, which gives "
        "$$1/\\alpha_k = 1/\\beta_1 + \\dots + 1/\\beta_k.$$"
    ),
    source=f"{about.NOTE}: Figure 1, and Eq. 5 to 9.",
    corrections=(
        "The note asks only that every $\\beta$ be positive. The steps reach the optimum only if "
        "$\\sum 1/\\beta_k$ diverges: with $\\beta_k = 2^k$ they stall at $\\alpha = 1$.",
        about.TIED_END,
    ),
)
_TERMS = about.TERMS | {
    "all choices": "The polytope: every set of marginals that the entropy allows.",
    "shared path": "The entropy path η(α), on which every proximal step lands.",
    "k": "The number of the proximal step.",
    "entropy H": "How spread out the distribution at the new point is. The purple region holds the "
    "points with at least this much.",
    "step size D": "The relative entropy of the new point from the previous one: the radius of the "
    "orange ball.",
    "previous": "Where the last step ended.",
    "method 1: random enough": "A level set: the edge of the region with at least the new point's "
    "entropy. Cooling "
    "finds the highest score in that region.",
    "method 2: near the previous point": "A ball: the points no further from the previous one "
    "than the "
    "new point is, by "
    "relative entropy. The proximal step finds the highest score in it.",
    "plane of equal score": "The points that score as much as the new one. Both regions touch it "
    "there, and neither crosses it.",
    "path η(α), projected": "This step's part of the entropy path. It leaves the slice between the "
    "two points, so it is projected.",
    "θ/α as α falls": "The weights that give the marginals η(α): the drawing's own, divided by α. "
    "They run out along one ray.",
    "proximal steps θ/β": "Each proximal step adds θ/β to the weights, so it stays on the same "
    "ray.",
    "nodes": "For each node, the chance that it is 1.",
    "edges": "For each edge, the chance that all its ends are 1.",
    "proximal": "The marginals of the current proximal iterate.",
}
_DISTANCE = {
    "exact": "How far the two methods' marginals differ. With the exact entropy both are the same "
    "sum over assignments, so this is no test. Choose the edge-wise entropy to measure it.",
    "edgewise": "The largest difference between the two methods in any marginal. Each is solved on "
    "its own, so this is a measurement.",
}


PLAY = "Press play: the rings stay on the path as α falls."


def guide(scene: PathsScene) -> Guide:
    why, words = scene.picture == "why", about.words_for(scene.drawing)
    own = Guide(
        question="Two methods climb to the top score. Why do they take the same path?"
        if why
        else f"Do cooling and proximal steps take the same path to the best {words.labels}?",
        suggestion="Step forward: the purple and orange shapes always share their top."
        if why
        else PLAY
        if scene.drawing.file
        else "Drag a weight on the graph: the path bends and the rings follow.",
        about=_about(problem=words.problem, model=words.model),
        terms=_TERMS | words.terms | {"distance": _DISTANCE[scene.entropy]},
    )
    return guided(own, bool(scene.iterates))
