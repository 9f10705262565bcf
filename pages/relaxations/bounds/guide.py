"""What the view of bounds on ln Z tells someone who has not met variational inference."""

from ...common.display.guide import About, Guide
from ...common.models import about
from ..settings import RelaxationsScene

_PROBLEM = (
    "Each assignment $x$ of the nodes has a weight $e^{\\text{score}(x)/\\alpha}$. Their total $Z$ "
    "turns weights into probabilities, but adding them up one by one takes exponential time. At "
    "the temperature $\\alpha = 1$ it is the $Z$ of the model as drawn."
)
_IDEA = (
    "$\\ln Z$ is the most that expected score$/\\alpha$ plus entropy can be, over the marginal "
    "polytope. **Mean field** searches only among independent nodes, a curved surface in the "
    "polytope, so it finds too little: a lower bound. **Trees** search a larger polytope, with an "
    "average of spanning trees' entropies that is never too small, so they find too much: the "
    "tree-reweighted upper bound. **Belief propagation** passes messages as if the graph had no "
    "cycle. If they settle they give Bethe's guess, which is exact on a tree and otherwise may "
    "fall on either side."
)
_TERMS = {
    "Z": "The total weight of all assignments, each weighing exp(score/α). Dividing by it turns "
    "weights into probabilities.",
    "x": "An assignment: one state for each node.",
    "true ln Z": "The logarithm of the total weight of all assignments, computed exactly.",
    "upper bound": "ln Z is proved to be no more than this. It is the tree-reweighted bound or, "
    "with hyperedges, its like with a block for each.",
    "lower bound": "ln Z is proved to be at least this. Mean field finds it by treating the nodes "
    "as independent.",
    "guess": "Bethe's estimate of ln Z, from belief propagation. It is no bound.",
    "Bethe's guess": "Belief propagation's estimate of ln Z. It may be too high or too low, and "
    "there is none if the messages do not settle.",
    "gap between the bounds": "The upper bound minus the lower: the height of the grey band.",
    "did not settle": "At these temperatures propagation's messages were still changing when it "
    "was stopped, so it gives no guess.",
    "its last swing": "Propagation's marginals after each of its last two sweeps. A sweep sends "
    "every message once.",
    "true marginals": "The model's own marginals, as the temperature falls.",
    "trees": "The marginals behind the upper bound. They can leave the marginal polytope.",
    "upper bound's": "The marginals behind the upper bound. They can leave the marginal polytope.",
    "mean field": "The best distribution with independent nodes that was found. A gap in its line "
    "is a jump to another solution.",
    "propagation": "Where belief propagation's messages settle. It can be outside the polytope.",
    "independent nodes": "The surface on which the chance of both is the product of the two "
    "chances. Mean field cannot leave it.",
}


def guide(scene: RelaxationsScene) -> Guide:
    words = about.words_for(scene.drawing)
    return Guide(
        question="How closely can shortcuts pin down Z, the total weight of all assignments?",
        suggestion="Press play to cool the model, then drag an edge's weight.",
        about=About(
            problem=_PROBLEM,
            model=words.model,
            idea=_IDEA,
            source=f"{about.NOTE} cites the tree-reweighted bound of Wainwright, Jaakkola and "
            "Willsky. Mean field and belief propagation are not in the note.",
        ),
        terms=_TERMS | words.terms,
    )
