"""What symbols, readouts, key entries and badges mean, in plain text. A page's own terms win."""

from collections.abc import Mapping

# By `Panel.kind`: the badge's words, and what they mean.
BADGES = {
    "exact": ("full picture", "Nothing is left out: the whole object fits in these axes."),
    "shadow": (
        "projection",
        "The object has more dimensions than a screen can show, so this is its shadow on a few "
        "axes. Points that look close here may be far apart.",
    ),
    "partial shadow": (
        "partial projection",
        "The object has more dimensions than a screen can show, so this is its shadow on a few "
        "axes. Not every corner was found, so the true outline may be larger.",
    ),
    "slice": ("slice", "A flat cut through an object of more dimensions. The rest is not shown."),
}

_EVERYWHERE = {
    "entropy": "How spread out a distribution is: −Σ p ln p. It is 0 when one outcome is certain, "
    "and greatest when all are equally likely.",
    "H": "Entropy: how spread out a distribution is. It is 0 when one outcome is certain.",
    "Σ": "A sum.",
    "∝": "“Is proportional to”: equal after dividing by the total, so that the chances sum to 1.",
    "ln Z": "The logarithm of Z, the total weight of all outcomes. Dividing by Z turns weights "
    "into probabilities.",
    "Z": "The total weight of all outcomes. Dividing by it turns weights into probabilities.",
    "upper bound": "A number that the true answer is proved not to exceed.",
    "lower bound": "A number that the true answer is proved to reach at least.",
    "Newton steps": "The work done: how many steps of Newton's method the solver has taken.",
}

# Johnson goes from weights θ to marginals η.
_JOHNSON = {
    "θ": "The weights on the drawing. Each node is 0 or 1; a node scores its weight when it is 1, "
    "and an edge when all its ends are 1.",
    "η": "The marginals: for each node the chance that it is 1, and for each edge the chance that "
    "all its ends are 1.",
    "α": "The temperature: how much entropy counts beside the score. High α spreads the "
    "distribution out; as α falls to 0, only the score matters.",
    "β": "The proximal weight: how strongly a step is held near the previous point. A small β "
    "takes a long step.",
    "D": "Relative entropy: how far one distribution is from another. It is 0 only if they agree.",
    "Φ": "The log-partition function: the logarithm of the total weight of all assignments.",
    "φ": "The features of an assignment: for each node and edge, 1 if all its nodes are 1.",
    "ℳ": "The marginal polytope: all the marginals that some distribution has.",
    "θ·η": "The expected score: each weight times its marginal, added up.",
    "η(α)": "The marginals that maximize the score plus α times the entropy.",
    "MAP": "The most probable assignment of 0s and 1s, which is the one with the highest score.",
    "LP": "A linear program: here, maximizing the expected score over a polytope of marginals.",
    "score θ·η": "The expected score at this step: each weight times its marginal, added up.",
    "true best": "The highest score of any assignment of 0s and 1s.",
    "proved optimum": "The score of an assignment that meets the upper bound, so none is better.",
    "LP value": "The highest expected score over the polytope: where the path ends.",
    "integrality gap": "How far the relaxed linear program's value is above the best assignment's "
    "score. At 0 the relaxation is tight.",
    "marginal polytope": "All the marginals that some distribution has. Its corners are the "
    "assignments of 0s and 1s.",
    "relaxed polytope": "All the marginals that look possible edge by edge. It holds the marginal "
    "polytope, and may have extra corners with fractions, which no distribution has.",
    "path η(α)": "The entropy path: the marginals that maximize the score plus α times the "
    "entropy, as the temperature α falls toward 0.",
    "proximal iterates": "The proximal method's steps. Each raises the score as far as it can "
    "while staying near the step before, as measured by relative entropy.",
    "objective θ": "The direction in which the score rises fastest.",
}

# Singh goes from marginals θ to weights γ.
_SINGH = {
    "θ": "The target marginals: for each element, how often the random set should contain it.",
    "γ": "The weights, one for each element. A set's chance is proportional to the product of its "
    "elements' weights.",
    "λ": "The log-weights, one for each element: λ = ln γ.",
    "λ*": "The log-weights that give exactly the target marginals. They minimize g.",
    "η": "The margin: the distance from the target to the polytope's boundary.",
    "ε": "The accuracy asked for.",
    "g": "The dual function, g(λ) = ln Z − λ·θ. It is convex, and its lowest value is the "
    "greatest entropy that the target marginals allow.",
    "m": "The number of elements, such as the graph's edges.",
    "M": "The family of sets to choose from, such as all the spanning trees of the graph.",
    "ℳ": "The family of sets to choose from, such as all the spanning trees of the graph.",
    "|M|": "The number of sets in the family, such as the number of spanning trees.",
    "S": "One set of the family, such as one spanning tree.",
    "P": "The family's polytope: all the marginals that some distribution over its sets has.",
    "p": "A probability distribution over the sets of the family.",
    "marginals": "For each element, the chance that the random set contains it.",
    "target θ": "The marginals asked for: how often the random set should contain each element.",
    "ellipsoid": "A region that is known to hold the answer. Each step cuts it through its centre "
    "and wraps a smaller ellipsoid round the part that is kept.",
}

_BY_PAGE = dict.fromkeys(("paths", "schedules", "relaxations", "images"), _JOHNSON) | dict.fromkeys(
    ("ellipsoid", "distributions", "counting"), _SINGH
)


def glossary(page: str, own: Mapping[str, str]) -> dict[str, str]:
    """All the terms of a page. The two sources use θ and η differently."""
    return {**_EVERYWHERE, **_BY_PAGE.get(page, {}), **own}
