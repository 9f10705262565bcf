"""Matrix scaling, capacity and the permanent."""

from .gurvits import gurvits_chain, permanent_bounds
from .permanent import log_permanent
from .scale import Scaling, scale_matrix
from .support import NoMatchingError

__all__ = [
    "NoMatchingError",
    "Scaling",
    "gurvits_chain",
    "log_permanent",
    "permanent_bounds",
    "scale_matrix",
]
