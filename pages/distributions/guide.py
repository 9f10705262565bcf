"""The question of each view, in the words of the family chosen, and what its terms mean."""

from maxent_core import InputError

from ..common.display.guide import About, Guide
from ..common.display.palette import SERIES
from ..common.families.drawn import family_of
from ..common.runtime.solving import aside
from .settings import DistributionsScene

# By family: its members, and what they are made of.
NOUNS = {
    "trees": ("trees", "edge"),
    "perfect-matchings": ("matchings", "edge"),
    "matchings": ("matchings", "edge"),
    "independent-sets": ("independent sets", "node"),
    "cycles": ("tours", "edge"),
    "sets": ("subsets", "element"),
    "model": ("states", "feature"),
}

_PRODUCT = r"p^\gamma(S) = \frac{1}{Z(\gamma)} \prod\nolimits_{e \in S} \gamma_e"
FORMULAS = {
    "weights": _PRODUCT,
    "rounding": _PRODUCT,
    "samples": r"\frac{1}{n} \sum\nolimits_{i=1}^{n} 1_{S_i} \to \theta, \quad S_i \sim p^\gamma",
    "entropy": r"\max\ H(p) \quad \text{s.t.} \ \sum\nolimits_{S \ni e} p_S = \theta_e",
    "duality": r"H(q) \le g(\lambda) = \ln \sum\nolimits_S e^{\lambda \cdot 1_S}"
    r" - \lambda \cdot \theta",
    "boundary": r"\lambda^*/m \in (P - \theta)^* \subseteq B(0, 1/\eta)",
}

_QUESTIONS = {
    "weights": (
        "Which weights make random {members} use each {element} as often as asked?",
        "Drag a target on the drawing, and watch the weights follow.",
    ),
    "entropy": (
        "Many distributions have these marginals. Which one assumes the least?",
        "Press play: the chances even out, and the marginals stay put.",
    ),
    "duality": (
        "How can we be sure that no other distribution has more entropy?",
        "Play from the start: the ceiling comes down to meet the floor.",
    ),
    "samples": (
        "Do random {members} really use each {element} as often as asked?",
        "Play from the start, and watch the frequencies settle.",
    ),
    "rounding": (
        "How many digits of each weight does it take to describe the distribution?",
        "Step forward to keep one more digit.",
    ),
    "boundary": (
        "How extreme do the weights get as the targets become barely possible?",
        "Press play: each step halves the distance to the boundary.",
    ),
}

# By view: the idea, and the titles of Singh's slides on it.
_IDEAS = {
    "weights": (
        r"The distribution of greatest entropy needs only one weight $\gamma_e$ for each element, "
        "however many sets there are. The targets themselves seldom work as weights, because the "
        "elements compete for a place in the set. Newton's method finds those that do.",
        "“Representation of max-entropy distributions”",
    ),
    "entropy": (
        "There are more sets than targets, so many distributions meet the targets. Most of them "
        "rule out sets for no reason. The principle of maximum entropy picks the one that is most "
        r"spread out, by $H(p) = \sum_S p_S \ln (1/p_S)$: it assumes nothing beyond the targets.",
        "“Inferring distributions from limited information” and “Principle of Maximum Entropy”",
    ),
    "duality": (
        r"Take any $q$ with marginals $\theta$, and any weights $\gamma = e^\lambda$. Then "
        r"$$0 \le \mathrm{KL}(q \,\|\, p^\gamma) = \ln Z - \lambda \cdot \theta - H(q)$$ so "
        r"$g(\lambda) = \ln Z - \lambda \cdot \theta$ is a ceiling on the entropy. It is reached "
        r"when $p^\gamma$ itself has the marginals $\theta$. So minimizing $g$ finds the weights.",
        "“Computation of Maximum Entropy Distributions”",
    ),
    "samples": (
        "With the weights, sets can be drawn exactly without listing them. After $n$ draws, each "
        r"element's frequency is off its target by about $\sqrt{\theta_e (1 - \theta_e) / n}$.",
        "“Principle of Maximum Entropy”",
    ),
    "rounding": (
        "There may be exponentially many sets, yet a few digits of one weight for each element "
        "give all their probabilities closely. Each further digit cuts the error about tenfold.",
        "the lemma on succinct representation, in “Counting implies Optimization”",
    ),
    "boundary": (
        r"The possible marginals form a polytope $P$. If a ball of radius $\eta$ around $\theta$ "
        r"fits in it, the polar body $\{x : x \cdot (y - \theta) \le 1 \text{ for all } y \in P\}$ "
        r"fits in a ball of radius $1/\eta$. That body holds $\lambda^*/m$, which proves "
        r"$\|\lambda^*\| \le m/\eta$. The bound is safe, and far from sharp.",
        r"“Bound on $\lambda^*$” and “Interiority”",
    ),
}

_CORRECTIONS = {
    "weights": [
        "The weights need not be unique: if all the sets have one size, a common factor changes "
        r"no probability. The page shows the $\lambda = \ln \gamma$ of least norm."
    ],
    "duality": [
        r"The slides equate $g(\lambda) - g(\lambda^*)$ with $\mathrm{KL}(p \,\|\, p^*)$. It is "
        r"$\mathrm{KL}(p^* \,\|\, p)$; the page draws both."
    ],
}

_TERMS = {
    "e": "One element, such as an edge. As the base of a power, it is the number 2.718….",
    "n": "The number of samples drawn so far.",
    "q": "Any distribution that meets the targets. Here it moves from a rival toward p*.",
    "p*": "The max-entropy distribution: the most spread out of all that meet the targets.",
    "B": "A ball, given by its centre and radius.",
    "targets θ": "The marginals asked for: how often the random set should contain each element.",
    "given by γ": "The marginals that the weights really give.",
    "largest error": "The furthest that any element's marginal, or frequency, is from its target.",
    "heaviest to lightest": "The largest weight divided by the smallest.",
    "digits in all": "The digits needed to write down all the rounded weights.",
    "KL divergence": "How far the rounded weights' distribution is from the exact one. 0 is equal.",
    "rounded weights": "Each set's probability under the rounded weights.",
    "exact weights": "Each set's probability under the weights before rounding.",
    "samples": "How many sets have been picked at random so far.",
    "frequency of one": "The share of the samples so far that contain one element: a line each.",
    "standard error": "The error to expect in a frequency by chance alone, for the least "
    "predictable element.",
    "maximum": "The greatest entropy of any distribution that meets the targets.",
    "maximum with no targets": "The entropy if all sets are equally likely: ln |M|.",
    "g(λ)": "ln Z − λ·θ, for the weights e^λ. No distribution that meets the targets has more "
    "entropy than this.",
    "dual g(λ)": "The ceiling ln Z − λ·θ, as λ moves straight from 0 to λ*.",
    "H(q)": "The entropy of a distribution q that meets the targets. The maximum is at least this.",
    "primal H(q)": "The floor: the entropy of q, as it moves straight from a rival to p*.",
    "gap in g": "How far the ceiling g(λ) is above its lowest value.",
    "g(λ) − g(λ*)": "How far the ceiling g(λ) is above its lowest value.",
    "KL(p* ‖ p)": "The divergence from the optimum p* to the distribution p that λ gives. It "
    "equals the gap in g.",
    "KL(p ‖ p*)": "The same divergence the other way round. In general it is not the gap in g.",
    "‖λ*‖": "The length of the vector of log-weights that give the target.",
    "m/η": "The proved bound on ‖λ*‖: the number of elements over the distance to the boundary.",
    "θ on its way": "The target at this step of its walk to the boundary.",
    "ball of radius η": "The largest ball around the target that fits in the polytope.",
    "ball of radius 1/η": "The polar of the ball around the target. It holds the polar body.",
    "polar body": "All x with x·(y − θ) ≤ 1 for every y in the polytope. It reaches far out "
    "in the direction where the boundary is near.",
    "λ*/m": "The log-weights divided by the number of elements. It lies in the polar body.",
}


def _labels(scene: DistributionsScene) -> list[str]:
    return list(family_of(scene).labels)


def _element_terms(scene: DistributionsScene) -> dict[str, str]:
    """The few elements that have an entry of their own in the frequencies' key."""
    try:
        labels = aside(_labels, scene.unwatched())
    except InputError:
        return {}
    names = [label[:12] for label in labels] if len(labels) <= len(SERIES) else []
    meaning = "The share of the samples so far that contain this element."
    return dict.fromkeys(set(names) - _TERMS.keys(), meaning)


def guide(scene: DistributionsScene) -> Guide:
    members, element = NOUNS[scene.family]
    (question, suggestion), (idea, slides) = _QUESTIONS[scene.view], _IDEAS[scene.view]
    about = About(
        problem=f"A random set $S$ is picked from a family of {members}. All that we know is how "
        rf"often it should contain each {element} $e$: the target marginal $\theta_e$. Which "
        "distribution should we use?",
        model=rf"Each {element} has a weight $\gamma_e$, and a set's chance is proportional to the "
        f"product of its weights. $Z$ is the sum of those products. $${_PRODUCT}$$",
        idea=idea,
        source=f"Mohit Singh, *Maximum Entropy Distributions* (slides): {slides}.",
        corrections=_CORRECTIONS.get(scene.view, ()),
    )
    terms = _TERMS | _element_terms(scene) if scene.view == "samples" else _TERMS
    question = question.format(members=members, element=element)
    return Guide(question=question, suggestion=suggestion, about=about, terms=terms)
