"""What the counting page tells someone who has not read Singh's slides."""

from ..common.display.guide import About, Guide
from ..common.families.drawn import nouns_of
from .settings import CountingScene

FORMULA = r"\ln |\mathcal M| = \max\nolimits_{\theta \in P} H(\theta)"

_ABOUT = About(
    problem=r"How many sets has a family $\mathcal M$, such as the spanning trees of a graph? We "
    "may not list them. All we have is a solver that finds the most entropy for given marginals, "
    "and a test of whether marginals are possible.",
    model=r"For marginals $\theta$ in the polytope $P$, the solver finds the distribution "
    r"$$P(S) \propto \prod_{e \in S} e^{\lambda_e}$$ that has them, and its entropy $H(\theta)$.",
    idea=r"No distribution has more entropy than the uniform one, which has $\ln |\mathcal M|$. So "
    r"$H$ is a hill over $P$ whose peak is the logarithm of the count. Any height on it is a lower "
    r"bound. The hill is concave, and the solver's $\lambda$ gives its slope, so each tangent is "
    "an upper bound. The ellipsoid method chooses where to measure next. Counting lets us "
    "optimize, as on the ellipsoid page, and here optimizing lets us count.",
    source="Mohit Singh, *Maximum Entropy Distributions: Optimization and Applications to "
    "Approximation Algorithms*, the slides from “Optimization implies Counting” on. The theorem is "
    "by Singh and Vishnoi.",
)

_AT_LEAST = "It takes this many sets to have the greatest entropy measured so far."
_AT_MOST = "The hill lies under each of its tangents, which limits its peak and so the count."
_TRUTH = "Counted directly, for comparison. The search does not see it."
_TERMS = {
    "θ": "Marginals: for each element, how often the random set contains it.",
    "H": "The most entropy that a distribution with the marginals θ can have: the hill's height.",
    "most entropy": "The hill's outline. Each place on the ground is a choice of marginals; the "
    "height is the most entropy that they allow. At its feet are single sets, with no entropy.",
    "peak": "The marginals of the uniform distribution, whose entropy is ln of the count.",
    "height measured": "Marginals that were tried, at the entropy that the solver found. From the "
    "side, a point on the near or far slope lies below the outline.",
    "off the hill": "Marginals that no distribution has, or too near the boundary to measure. The "
    "side beyond that face of the polytope is cut away. In a projection they may look inside.",
    "next ellipsoid": "The smallest ellipsoid round the part that this cut keeps.",
    "at least": _AT_LEAST,
    "ln |M| ≥": _AT_LEAST,
    "at most": _AT_MOST,
    "ln |M| ≤": _AT_MOST,
    "true count": _TRUTH,
    "true ln |M|": _TRUTH,
}


def guide(scene: CountingScene) -> Guide:
    question = f"How many {nouns_of(scene)[0]} are there? Can entropy tell without listing them?"
    if scene.family == "trees":
        question = "How many spanning trees (ways to link all dots with no loop) are there?"
    return Guide(
        question=question,
        suggestion="Press play: two bounds close in on the count, with no listing.",
        about=_ABOUT,
        terms=_TERMS,
    )
