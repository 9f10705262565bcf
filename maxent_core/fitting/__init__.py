"""Max-entropy distributions from counting, and counting from max-entropy distributions."""

from .bridge import Recovery, recover_weights
from .compare import extreme_distribution, kl_divergence
from .counting import Count, count_by_optimization, entropy_landscape
from .fit import max_entropy
from .interior import OutsideError
from .result import Fit

__all__ = [
    "Count",
    "Fit",
    "OutsideError",
    "Recovery",
    "count_by_optimization",
    "entropy_landscape",
    "extreme_distribution",
    "kl_divergence",
    "max_entropy",
    "recover_weights",
]
