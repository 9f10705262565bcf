"""The axis that charts of a path share."""

from maxent_core.arrays import Floats

from ..display import charts
from ..display.specs import Axis


def alpha_axis(alphas: Floats) -> Axis:
    """Time runs to the right, so α falls."""
    return charts.axis("temperature α", [alphas.max(), alphas.min() / 1.15], log=True, dtick=1)
