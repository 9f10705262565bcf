"""What format 1 lessons call the things on this page."""

from ..common.display.former import FormerNames

FORMER_NAMES = FormerNames(
    panels=["landscape", "bracket", "gap"],
    colours={
        "green": ["hill", "peak", "truth"],
        "black": ["polytope", "corners", "query"],
        "blue": ["ellipsoid", "upper"],
        "orange": ["next"],
        "purple": ["entropy cut", "lower"],
        "red": ["facet cut"],
        "grey": ["plumb line", "tolerance"],
    },
    renamed={
        "ellipsoid, *": ["ellipsoid"],
        **{role: [role] for role in ("next", "entropy cut", "facet cut", "upper", "lower")},
        "interval": ["ellipsoid"],
        "entropy": ["hill"],
        "query": [],
    },
)
