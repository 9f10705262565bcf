"""Max-entropy distributions from counting, and counting from max-entropy distributions."""

from .fit import Fit, max_entropy
from .interior import OutsideError

__all__ = ["Fit", "OutsideError", "max_entropy"]
