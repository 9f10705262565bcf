"""What format 1 lessons call the things on this page."""

from ..common.display.former import FormerNames

FORMER_NAMES = FormerNames(
    panels=["dual", "polytope", "bounds", "volume", "weights"],
    colours={
        "blue": ["ellipsoid", "guess", "guess marginals", "upper", "shrinking"],
        "orange": ["next"],
        "green": ["optimum", "lion", "target"],
        "purple": ["tangent", "lower"],
        "red": ["cut", "naive"],
        "grey": ["levels", "polytope", "values", "promise"],
        "black": ["newton", "corners"],
        "": ["graph"],
    },
    renamed={
        **{role: [role] for role in ("next", "tangent", "lion")},
        "z": ["guess"],
        "λ[*]": ["optimum"],
        "interval": ["ellipsoid"],
        "cut": ["cut", "gradient"],
        "level* of g*": ["levels"],
        "g": ["values", "graph"],
        "g ≤ τ": ["lion"],
        "τ": ["lion"],
        "of z": ["guess marginals"],
        "of γ = θ": ["naive"],
        "upper": ["upper", "best cost so far"],
        "lower": ["lower", "no cost is below"],
        "g(z)": ["values", "cost of this guess"],
        "upper bound": ["best cost so far"],
        "lower bound": ["no cost is below"],
        "exp(−k/2d)": ["promise"],
    },
)
