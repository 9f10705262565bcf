"""What the guides of Johnson's pages have in common."""

PROBLEM = (
    "Give each node of the graph a 0 or a 1 so that the score is as high as possible. A node "
    "scores its weight when it is 1, and an edge when all its ends are 1. Over the marginals "
    "$\\eta$ of a random assignment this is a linear program: maximize $\\theta^T\\eta$ in the "
    "marginal polytope."
)
MODEL = (
    "$$P(x) = \\frac{1}{Z}\\exp\\sum_E \\theta_E \\prod_{v \\in E} x_v$$ "
    "Here $E$ runs over nodes and edges, so the most probable assignment is the one with the best "
    "score. The marginal $\\eta_E$ is the chance that all of $E$ is 1."
)
NOTE = (
    "Jason K. Johnson, *Equivalence of Entropy Regularization and Relative-Entropy Proximal "
    "Method* (2008)"
)
TIED_END = (
    "The note reads the best assignment off the path's end. If two assignments tie, the path ends "
    "between them."
)
TERMS = {
    "leaves by": "By this temperature the path has crossed a wall of the marginal polytope: no "
    "distribution has its marginals.",
    "best found": "The best score of any assignment that was tried. A better one may exist.",
    "θ, projected": "The direction in which the score rises, with the nodes that are not on these "
    "axes held at the path's end.",
}
