"""What format 1 lessons call the things on this page."""

from ..common.display.former import FormerNames

_CELLS = ["entries", "sinkhorn cells", "newton cells", "scaled cells", "chances", "differences"]

FORMER_NAMES = FormerNames(
    panels=[
        *("matrix", "sinkhorn", "newton", "gaps", "landscape", "count", "scaled", "sandwich"),
        *("terms", "chain", "ratios", "marginals", "difference"),
    ],
    colours={
        "red": ["rows", "columns", "vanishing"],
        "grey": ["entries", "level sets", "worst case"],
        "purple": ["bounds", "least"],
        "blue": ["sinkhorn cells", "sinkhorn steps", "scaled cells", "capacity", "differences"],
        "orange": ["newton cells", "newton steps"],
        "green": ["minimum", "permanent", "chances", "differences"],
        "black": [*_CELLS, "column sums"],
        "": ["permanent term", "kept terms", "dropped terms"],
    },
    renamed={
        "ratios": ["chain"],
        "sinkhorn": ["sinkhorn", "sinkhorn steps"],
        "newton": ["newton", "newton steps"],
        "product of the factors": ["worst case"],
        "last × factor": ["least"],
        "cap a": ["capacity of a"],
        "n!/nⁿ · cap": ["lower bound"],
    },
)
