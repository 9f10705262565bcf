"""What format 1 lessons call the things on this page."""

from ..common.display.former import FormerNames

FORMER_NAMES = FormerNames(
    panels=["map", "lengths", "odd"],
    colours={
        "red": ["cut"],
        "grey": ["skipped"],
        "purple": ["whole roads", "fractional roads", "bound"],
        "blue": ["weights", "tree", "samples"],
        "orange": ["matching", "odd cities", "rival", "minimum tree"],
        "green": ["tour", "best"],
        "black": ["cities", "values", "given"],
        "": ["support", "names", "all samples"],
    },
    renamed={
        "violated cut": ["cut"],
        "lp: x = 1": ["whole roads"],
        "x < 1": ["fractional roads"],
        "odd": ["odd", "odd cities"],
        "unbalanced": ["odd cities"],
        "best": ["best"],
        "minimum tree": ["rival"],
    },
)
