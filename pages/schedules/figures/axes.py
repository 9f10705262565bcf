"""Axes that several of the page's charts use."""

import numpy as np

from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.specs import Axis


def log_axis(values: Floats) -> Axis:
    low, high = np.log10(values.min()) - 0.2, np.log10(values.max()) + 0.2
    low, high = min(low, np.floor(high) - 1.1), max(high, np.ceil(low) + 0.1)
    return charts.axis("", 10 ** np.array([low, high]), log=True, dtick=np.ceil((high - low) / 5))


def step_axis(last: float, title: str = "step k") -> Axis:
    return charts.axis(title, charts.padded([0, last], 0.04), dtick=1 if last < 6 else None)
