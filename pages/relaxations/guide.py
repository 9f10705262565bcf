"""What the relaxations page tells someone who has not read Johnson's note."""

from functools import partial

from ..common.display.guide import About, Guide
from ..common.models import about
from .bounds import guide as bounds
from .settings import RelaxationsScene
from .text import scores_its_numbers

_PATHS = partial(
    About,
    idea=(
        "The marginal polytope has too many walls to list, and its entropy is as hard. A "
        "**relaxation** asks only that the marginals be possible on each edge, block or tree, and "
        "adds up those small entropies. That is cheap, but its polytope is larger. The path may "
        "end at a corner that no distribution has, and then its score is only an upper bound on "
        "the best."
    ),
    source=f"{about.NOTE}: Eq. 10 and 11, and the paragraphs after them.",
    corrections=(
        "The note says that only the polytope decides where a path ends. That needs a unique "
        "optimum: with a tie, each entropy and each start can pick another end.",
        about.TIED_END,
    ),
)
_TIGHTENING = partial(
    _PATHS,
    idea=(
        "A relaxation checks the marginals only edge by edge, so its best point may ask the "
        "impossible of a cycle. Adding a **block** checks a few nodes together. That cuts the "
        "point off and lowers the bound, at the price of a larger program. Once the bound meets "
        "the score of an assignment, that assignment is proved best."
    ),
    source=f"{about.NOTE}: the remark on larger blocks after Eq. 11.",
    corrections=(),
)
_TERMS = about.TERMS | {
    "E": "One of the edges, blocks or trees whose entropies are added up.",
    "w": "How much an edge's, block's or tree's entropy counts in the sum.",
    "ℳ": "The marginal polytope. With a hat it is a relaxed one, which asks only that the "
    "marginals be possible on each edge, block or tree.",
    "exact": "The path with the true entropy. It stays in the marginal polytope, but is affordable "
    "only on thin graphs.",
    "edge-wise": "The path with a sum of small entropies, one for each node and edge. It is cheap, "
    "but can leave the marginal polytope.",
    "possible (grey)": "The marginal polytope: all the marginals that some distribution has.",
    "impossible (pink)": "The rest of the relaxed polytope: marginals that look possible piece by "
    "piece, but that no distribution has.",
    "turns impossible": "Here the path has crossed a wall of the marginal polytope.",
    "blocks": "A block is a few nodes whose marginals are checked together. Each makes the relaxed "
    "polytope smaller and the program larger.",
    "trees": "The path with an average of trees' entropies. Its polytope is the edge-wise one.",
    "blocks' polytope": "The marginals that are possible on each block and each edge.",
    "with the blocks": "The relaxed polytope, cut down by the blocks added so far.",
    "its optimum": "The highest-scoring point of the polytope with the blocks.",
    "start": "The marginals from which every path sets out.",
    "from the uniform start": "The followed entropy's path before the start was moved.",
    "LP bound": "The highest score in the relaxed polytope. No assignment beats it.",
    "gap": "How far the bound is above the best assignment that is known.",
}


def guide(scene: RelaxationsScene) -> Guide:
    if scene.view == "bounds":
        return bounds.guide(scene)
    words = about.words_for(scene.drawing)
    if scene.view == "tightening":
        return Guide(
            question=f"How many blocks does it take to prove which {words.labels} are best?",
            suggestion="Step forward: each block cuts the polytope, and the bound falls.",
            about=_TIGHTENING(problem=words.problem, model=words.model),
            terms=_TERMS | words.terms,
        )
    game = f"A graph's {words.labels} earn a score."
    if scores_its_numbers(scene.drawing):
        game = "Set nodes to 1 to earn their numbers."
    return Guide(
        question=f"{game} Does a shortcut overestimate the best total?",
        suggestion="Press play to watch the methods climb from the start."
        if scene.drawing.is_plain
        else "Drag a score or change a rule, and watch the gap.",
        about=_PATHS(problem=words.problem, model=words.model),
        terms=_TERMS | words.terms,
    )
