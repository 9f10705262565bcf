"""What the ellipsoid's page tells someone who has not read Singh's slides."""

from ..common.display.guide import About, Guide
from ..common.families.drawn import nouns_of
from ..common.iterates.overlay import guided
from .settings import EllipsoidScene

FORMULA = (
    r"g(\lambda) = \ln {\textstyle\sum_{S \in \mathcal M}}\,"
    r"e^{\lambda \cdot 1_S} - \lambda \cdot \theta"
)

_ABOUT = About(
    problem="We are told how often a random set $S$, such as a spanning tree, should contain each "
    r"element: the targets $\theta$. Many distributions do that. We want the one with the most "
    "entropy, without listing the sets, which may be astronomically many.",
    model=r"That distribution gives each element a weight $\gamma_e = e^{\lambda_e}$: "
    r"$$P(S) = \frac{1}{Z} \prod_{e \in S} \gamma_e .$$ The right log-weights minimize the convex "
    r"function $g(\lambda) = \ln Z - \lambda \cdot \theta$, and its minimum is the entropy.",
    idea="An *oracle* that can only count, that is compute $Z$, also gives the gradient of $g$: "
    "the marginals of a guess less the targets. Everything on the side that it points to is worse "
    "than the guess. So keep an ellipsoid round the answer, guess its centre, cut that side away, "
    "and wrap the rest in a smaller ellipsoid. Singh likens it to catching a lion in the Sahara: "
    "fence off the empty half until what is left is smaller than a lion. In $d$ dimensions, "
    r"$2d^2 \ln (R \sqrt{m} / \varepsilon)$ cuts are enough. For perfect matchings, where exact "
    "counting is hard, a Markov chain can estimate the counts.",
    source="Mohit Singh, *Maximum Entropy Distributions: Optimization and Applications to "
    "Approximation Algorithms*, the slides from “Computation of Maximum Entropy Distributions” to "
    "“Interiority”. The theorem is by Singh and Vishnoi, and the chain follows Jerrum, Sinclair "
    "and Vigoda.",
    corrections=(
        r"In the gradient, each element $f$ of $S$ contributes the factor $e^{\lambda_f}$. The "
        r"slides have $e^{\lambda \cdot 1_S}$ there.",
        r"The method bounds the gap in $g$, and not the distance to $\lambda^*$, which can be far "
        r"larger. Where all sets have one size, adding a constant to $\lambda$ changes nothing.",
        r"That gap is $\mathrm{KL}(p^* \| \tilde p)$. The slides have it the other way round.",
    ),
)

_TERMS = {
    "z": "The current guess at the log-weights: the centre of the ellipsoid.",
    "guess z": "The log-weights being tried: the centre of the ellipsoid, unless noise forces a "
    "look elsewhere.",
    "cost": "The dual function g, a bowl that is lowest at the weights that meet the targets.",
    "cost of this guess": "The dual function g at the guess. It need not fall from one guess to "
    "the next.",
    "τ": "The level to reach: any log-weights with g at most τ will do.",
    "R": "The radius of the first ball.",
    "d": "The number of dimensions that are searched.",
    "lion": "Singh's word for what is sought: log-weights with g at most τ. He catches a lion in "
    "the Sahara by fencing off the empty half, again and again.",
    "a lion's size": "If g can get ε below τ, a whole ball of radius ε/√m is below τ. Once the "
    "ellipsoid is smaller than that, the search can stop.",
    "answer λ*": "The log-weights that meet the targets. Newton's method finds them for the "
    "picture; the search never sees them.",
    "equal weights": "Where the search starts: every set is equally likely.",
    "contours of the cost g": "Contour lines of the dual function g, a bowl whose lowest point is "
    "the answer.",
    "gradient": "The direction in which g rises fastest: the guess's marginals less the targets. "
    "The cut is at right angles to it. The arrow shows its direction only.",
    "cut": "The boundary of the side that is discarded. g is convex, so the answer is not there.",
    "next": "The smallest ellipsoid round the part that is kept.",
    "interval": "The ellipsoid in one dimension: a stretch that is known to hold the answer.",
    "next interval": "The part that is kept.",
    "Newton": "The steps of Newton's method, which also asks how pairs of elements go together.",
    "marginals of the guess": "How often the guessed weights use each element. Small dots are "
    "earlier guesses.",
    "marginals of γ = θ": "What the targets give if they are simply used as the weights.",
    "best cost so far": "The lowest g so far. The minimum of g, the greatest entropy, is at most "
    "this.",
    "no cost is below": "The lowest that a tangent of g gets within the ellipsoid. The minimum of "
    "g, the greatest entropy, is at least this.",
    "best guess": "How far the best guess so far is above the lowest cost.",
    "proved floor": "How far the proved lower bound is below the lowest cost.",
    "guesses": "How far each guess is above the lowest cost.",
    "iteration bound": "How many exact cuts are enough to come within ε of the minimum, whatever "
    "happens: 2d² ln(R√m/ε).",
    "promised": "Each cut leaves at most exp(−1/2d) of the volume, in d dimensions.",
    "the chain": "The perfect matching that the chain is at. It has no corner while nodes are "
    "unmatched.",
    "its average": "The share of the chain's time in perfect matchings that each edge is used.",
    "exact": "The true marginals of the weights that the chain runs with.",
    "largest error": "The furthest that this one chain's average is from an edge's true marginal.",
}


def guide(scene: EllipsoidScene) -> Guide:
    members, element = nouns_of(scene)
    sets = members.split()[-1]
    question = f"Pick {sets} at random. Which weights give each {element} its target chance?"
    suggestion = "Press play: the ellipsoid method cuts away wrong weights."
    if scene.watches_chain:
        question = "How can a random walk tell how often matchings use each edge?"
        suggestion = "Press play, and watch the matching wander on the drawing."
    elif scene.oracle == "chain":
        suggestion = "Under Watch, choose the chain to see how the oracle counts."
    elif scene.goal == "hunt":
        question = "Is there a “lion”: a choice of weights whose dual value g is at most τ?"
        suggestion = "Move the level τ past the minimum of g, and play."
    elif scene.alpha:
        question = "Can the weights be recovered from the marginals alone?"
        suggestion = "Play, and compare λ with θ/α in the table."
    own = Guide(question=question, suggestion=suggestion, about=_ABOUT, terms=_TERMS)
    return guided(own, bool(scene.iterates) and not scene.watches_chain)
