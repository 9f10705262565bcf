"""What the tours page asks, and what its words mean."""

from ..common.display.guide import About, Guide
from .settings import ToursScene

_ABOUT = About(
    problem="The travelling salesman wants the shortest round trip through every city. That is "
    "hard, but a linear program (LP) that may use fractions $x_e$ of roads is easy, and no tour is "
    "shorter than its answer. What is left is to turn the fractions into a real tour.",
    model="A random spanning tree $T$, with $P(T) \\propto \\prod_{e \\in T} \\gamma_e$. The "
    "weights $\\gamma$ make it use each road $e$ with chance $\\frac{n-1}{n} x_e$, where $n$ "
    "counts the cities. Of all distributions of trees that do so, this one has the greatest "
    "entropy.",
    idea="A tree becomes a tour once its cities of odd degree are paired up and repeated visits "
    "are skipped. Christofides' classic method does that to the shortest tree. A random tree that "
    "follows the LP is a little longer, but usually has far fewer odd cities to pair.",
    source="Singh's slides, “Where do marginals come from”: the LP gives the marginals, and the "
    "family is chosen to suit the problem.",
)
_TERMS = {
    "cities": "How many cities the round trip must visit.",
    "city": "A place that the round trip must visit once.",
    "LP": "A linear program: the shortest round trip, if fractions of roads may be used.",
    "LP bound": "The cost of the linear program's answer. No tour is shorter.",
    "best tour": "The length of the shortest tour found by any means, local search included.",
    "best sample": "The shortest of the tours made from random trees, before any local search.",
    "mean sample": "The average length of the tours made from random trees.",
    "after search": "The best tour after local search has swapped a few roads at a time.",
    "Christofides": "The classic method's tour: the shortest tree, with its odd cities paired up.",
    "minimum tree's tour": "The tour made in the same way from the shortest tree.",
    "minimum spanning tree": "The shortest tree that links all the cities.",
    "file's tour": "The length of the tour that came with the file.",
    "road used in full": "The linear program gives this road x = 1.",
    "road used in part": "The linear program uses only a fraction of this road, as no tour can.",
    "road left out": "Roads that a random tree could have used, and this one did not.",
    "loosely linked cities": "A tour enters and leaves every set of cities, so "
    "the roads out of a set must sum to at least 2. That rule, a cut, is broken here.",
    "tree": "A spanning tree: roads that link all the cities without a loop.",
    "matching": "The cheapest way to pair up the tree's odd cities.",
    "circulation": "The cheapest roads to add so that each city is entered as often as it is left.",
    "odd city": "A city where an odd number of the tree's roads meet. A closed walk has none.",
    "unbalanced city": "A city that the tree enters and leaves unequally often.",
    "tour": "A round trip that visits every city once.",
    "x": "How much of each road the linear program uses, from 0 to 1.",
    "c": "The roads' lengths.",
    "δ": "The roads that leave a city v, or a set S of cities.",
    "v": "A city.",
    "S": "A set of cities.",
    "T": "A spanning tree: roads that link all the cities without a loop.",
    "γ": "The roads' weights. A tree's chance is proportional to the product of its weights.",
    "p": "The probability, when a tree is drawn at random.",
    "e": "A road between two cities.",
    "n": "The number of cities.",
}


def guide(scene: ToursScene) -> Guide:
    if scene.picture == "method":
        question = "How do random trees lead to a short round trip through every city?"
        suggestion = "Press play to follow the method, one stage at a time."
    else:
        question = "Do random trees give shorter round trips than the shortest tree does?"
        suggestion = "Drag a city, and see which tour is shorter."
        if scene.drawing.file:  # Its cities stay where they are.
            suggestion = "Change the number of random trees, and see which tour is shorter."
    return Guide(question=question, suggestion=suggestion, about=_ABOUT, terms=_TERMS)
