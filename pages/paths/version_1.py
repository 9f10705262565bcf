"""What version 1 lessons call the things on this page."""

from ..common.display.former import FormerNames

FORMER_NAMES = FormerNames(
    panels=["polytope", "marginals", "distance"],
    colours={
        "blue": ["path", "nodes"],
        "orange": ["iterates", "steps"],
        "green": ["objective", "plane"],
        "purple": ["relaxed polytope", "fractional corners"],
        "red": ["departure"],
        "grey": ["polytope"],
        "black": ["corners"],
        "": ["edges"],
    },
    renamed={"distance": ["weights", "distance"], "leaves at *": ["departure"]},
)
