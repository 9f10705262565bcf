"""What the guides of Johnson's pages have in common."""

from dataclasses import dataclass, field

from ..scene.drawing import Drawing


@dataclass(frozen=True)
class Words:
    """How a page speaks of the model. `terms` replace those of the shared glossary."""

    labels: str
    each_node: str
    problem: str
    model: str
    terms: dict[str, str] = field(default_factory=dict)


_LINEAR_PROGRAM = (
    "Over the marginals $\\eta$ of a random assignment this is a linear program: maximize "
    "$\\theta^T\\eta$ in the marginal polytope."
)
_PLAIN = Words(
    labels="0/1 labels",
    each_node="Each node is 0 or 1",
    problem="Give each node of the graph a 0 or a 1 so that the score is as high as possible. A "
    f"node scores its weight when it is 1, and an edge when all its ends are 1. {_LINEAR_PROGRAM}",
    model="$$P(x) = \\frac{1}{Z}\\exp\\sum_E \\theta_E \\prod_{v \\in E} x_v$$ "
    "Here $E$ runs over nodes and edges, so the most probable assignment is the one with the best "
    "score. The marginal $\\eta_E$ is the chance that all of $E$ is 1.",
)
_GENERAL = Words(
    labels="labels",
    each_node="Each node takes one of its states",
    problem="Give each node of the graph one of its states, numbered from 0, so that no rule is "
    "broken and the score is as high as possible. A node has a score for each state, and an edge "
    f"for each combination of its ends' states. {_LINEAR_PROGRAM}",
    model="$$P(x) = \\frac{1}{Z}\\exp\\sum_E \\theta_E(x_E)$$ "
    "Here $E$ runs over nodes and edges, and an assignment that breaks a rule has probability 0. "
    "The marginals $\\eta$ are the chances that a node, or an edge's ends, take given states. "
    "State 0 has what the others leave, so it needs no coordinate.",
    terms={
        "θ": "The scores on the drawing, as one weight for each marginal: what a state, or a "
        "combination of states, adds beyond state 0.",
        "η": "The marginals. η(a=2) is the chance that node a takes state 2, and η(a=2,b=1) that "
        "b also takes state 1. For nodes with two states, η(a) is the chance of state 1.",
        "φ": "The features of an assignment: for each marginal, 1 if the nodes take its states.",
        "MAP": "The most probable assignment of states, which is the one with the highest score.",
        "true best": "The highest score of any assignment that breaks no rule.",
        "marginal polytope": "All the marginals that some distribution has. Its corners are the "
        "assignments that break no rule.",
        "state": "For each node, the chance that it takes this state.",
        "xor": "Exactly one of the two holds.",
    },
)


def words_for(drawing: Drawing) -> Words:
    return _PLAIN if drawing.is_plain else _GENERAL


NOTE = (
    "Jason K. Johnson, *Equivalence of Entropy Regularization and Relative-Entropy Proximal "
    "Method* (2008)"
)
TIED_END = (
    "The note reads the best assignment off the path's end. If two assignments tie, the path ends "
    "between them."
)
TERMS = {
    "impossible by": "By this temperature the path has crossed a wall of the marginal polytope: no "
    "distribution has its marginals.",
    "best found": "The best score of any assignment that was tried. A better one may exist.",
    "θ, projected": "The direction in which the score rises, with the nodes that are not on these "
    "axes held at the path's end.",
}
