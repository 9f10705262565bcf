"""The affine hull of a family, read off the covariance of its uniform distribution."""

import numpy as np
from scipy.linalg import qr

from ..arrays import Floats, Integers
from .polytope import Rows


def free_elements(covariance: Floats) -> Integers:
    """Elements that determine the rest on the hull."""
    triangle, order = qr(covariance, mode="r", pivoting=True)
    return np.sort(order[: np.count_nonzero(abs(triangle.diagonal()) > 1e-11)])


def hull_equations(covariance: Floats, member: Floats) -> Rows:
    """One equation for each element that is not free."""
    free, normals = free_elements(covariance), np.eye(len(member))
    normals[:, free] -= np.linalg.solve(covariance[np.ix_(free, free)], covariance[free]).T
    normals = tidy(np.delete(normals, free, axis=0))
    return normals, normals @ member


def tidy(normals: Floats) -> Floats:
    """Each row scaled so that its smallest entry is ±1, with rounding taken off whole numbers."""
    sizes = abs(normals)
    real = sizes > 1e-8 * sizes.max(axis=1, keepdims=True, initial=0)
    scaled = normals / sizes.min(axis=1, keepdims=True, where=real, initial=np.inf)
    sixtieths = np.round(scaled * 60) / 60
    return np.where(abs(scaled - sixtieths) < 1e-9, sixtieths, scaled) + 0.0
