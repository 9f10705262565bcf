"""What format 1 lessons call the things on this page."""

from ..common.display.former import FormerNames

FORMER_NAMES = FormerNames(
    panels=[
        *("gallery", "weights", "marginals", "target", "probabilities", "cost", "frequencies"),
        *("error", "entropies", "values", "divergence", "polar", "norm", "bound"),
    ],
    colours={
        "blue": [
            *("members", "marginal bars", "given", "rounding error", "element 1", "entropy bars"),
            *("dual", "dual gap", "walker"),
        ],
        "orange": [
            *("weight bars", "rounded", "element 2", "forward kl", "scaled weights", "actual size"),
        ],
        "green": [
            *("chances", "targets", "target", "exact", "element 3", "entropy bars", "optimum"),
            "route",
        ],
        "purple": [
            *("rounding divergence", "element 4", "primal", "margin", "polar ball", "size bound"),
        ],
        "red": ["element 6", "reverse kl"],
        "grey": ["graph", "polytope", "levels", "standard error", "entropy bars", "polar body"],
        "black": ["corners", "sampling error", "origin"],
        "": ["nodes", "tracks", "captions", "element 5"],
    },
    renamed={
        "largest miss": ["largest error", "sampling error"],
        "largest miss of a target": ["rounding error"],
        "largest γ ÷ smallest": ["heaviest to lightest"],
        "ln |m|, with no targets": ["maximum with no targets"],
        "marginals": ["marginals", "marginal bars"],
        "optimum": ["optimum"],
    },
)
