"""What the images page asks, and what its words mean."""

from ..common.display.guide import About, Guide
from ..common.models.about import NOTE, TIED_END
from .settings import ImagesScene

_ABOUT = About(
    problem="Noise has changed some pixels of a picture, and only the noisy picture $y$ is known. "
    "Guess a colour $x_p$ for every pixel $p$. A guess scores 1 for each pixel that keeps its "
    "noisy colour, and $w$, the smoothing, for each two neighbours that agree. Which scores most?",
    model="$$P(x) \\propto \\exp"
    "\\Big(\\sum_p [x_p = y_p] + w \\sum_{p \\sim q} [x_p = x_q]\\Big)$$ "
    "A bracket is 1 if what it says is true, and $p \\sim q$ are pixels side by side or one above "
    "the other. This is a Potts model, and its most probable picture has the best score.",
    idea="There are too many pictures to try. So give each pixel a chance of each colour, ask only "
    "that neighbours' chances fit together, and maximize the expected score plus $\\alpha$ times "
    "the entropy. As $\\alpha$ falls the pixels make up their minds, and each step gives a bound "
    "that no picture can beat. A picture that meets the bound is proved optimal. With two colours "
    "one always does; with more, a gap may remain. The best score need not be the original: "
    "smoothing rounds off corners and wipes out thin lines.",
    source=f"{NOTE}, “Tractable Relaxations of MAP”, with the edgewise entropy of Eq. 10. The note "
    "has two labels; more work in the same way.",
    corrections=[f"{TIED_END} Such pixels stay undecided here, and a search settles them."],
)
_TERMS = {
    "score": "1 for each pixel that keeps its noisy colour, and the smoothing w for each two "
    "neighbours that agree.",
    "cleaned picture's score": "The score when each pixel takes its likeliest colour. At the last "
    "step, that of the best picture that a search from there finds.",
    "original's score": "What the picture scores as it was before the noise. The method never "
    "sees it.",
    "upper bound": "No picture scores more than this. One that scores as much is optimal.",
    "undecided": "A pixel is undecided while no colour has a chance of 90%.",
    "wrong": "A pixel is wrong if its colour is not the one it had before the noise.",
    "Marginals": "Each pixel's chance of each colour, drawn by mixing the colours in those shares.",
    "x": "A guess at the picture: a colour for every pixel.",
    "y": "The noisy picture.",
    "w": "The smoothing: what two neighbours score by having the same colour.",
    "p": "A pixel. A bracket is 1 if what it says of the pixel is true, and otherwise 0.",
    "q": "A pixel beside p, or above or below it.",
    "θ": "The score's points, as a list: for each pixel's colours, and each two neighbours'.",
    "η": "The marginals: the chances of each pixel's colours, and of each two neighbours'.",
    "H": "The entropies of all the pixels and of all pairs of neighbours, added up.",
}


def guide(_scene: ImagesScene) -> Guide:
    return Guide(
        question="What is the likeliest picture under the noise?",
        suggestion="Press play to watch it clear. Then paint, or drag Smoothing.",
        about=_ABOUT,
        terms=_TERMS,
    )
