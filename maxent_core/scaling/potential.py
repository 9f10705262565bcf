"""The convex function of scaling: f(y) = Σᵢ ln Σⱼ aᵢⱼ exp(yⱼ) − Σⱼ yⱼ."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from ..arrays import Floats

# The kernel is rebuilt once y has moved by _REACH, so entries raised to exp(_FLOOR) never count.
# The floor keeps out subnormal numbers, which slow arithmetic a hundredfold.
_REACH = 30.0
_FLOOR = -150.0


class Point(NamedTuple):
    """f at one y. With rows divided by their sums, the matrix is diag(left)·kernel·diag(right)."""

    value: float
    gradient: Floats
    error: float
    column_sums: Floats
    left: Floats
    kernel: Floats
    right: Floats

    def matrix(self) -> Floats:
        matrix = self.kernel * self.right
        matrix *= self.left[:, None]
        return matrix

    def solve(self, damping: float) -> Floats:
        """The Hessian diag(column sums) − PᵀP is a Laplacian, which gives an exact diagonal."""
        hessian = blas.dsyrk(-1.0, self.matrix().T, lower=True)
        np.fill_diagonal(hessian, 0)
        degrees = -hessian.sum(axis=0) - hessian.sum(axis=1)
        np.fill_diagonal(hessian, degrees * (1 + 1e-12) + damping)
        # f is constant along (1, …, 1). Rounding must not send the step that way.
        gradient = self.gradient - self.gradient.mean()
        _, step, failed = lapack.dposv(hessian, gradient, lower=True, overwrite_a=True)
        if failed:  # No step gains nothing, so Newton's method tries again with more damping.
            return np.zeros_like(gradient)
        return step - step.mean()


class Potential:
    """Evaluates f with two products of a matrix and a vector, and exponentiates only rarely."""

    def __init__(self, logs: Floats, moderate: bool = False) -> None:
        """`moderate` logarithms are all small enough to be exponentiated as they are."""
        self.logs = logs
        self.exact = moderate  # Whether the kernel is still the matrix itself.
        if moderate:
            self._kernel, self._centre, self._offset = np.exp(logs), np.zeros(len(logs)), 0.0
        else:
            self._centre_at(np.zeros(len(logs)))

    def _centre_at(self, y: Floats) -> None:
        kernel = self.logs + y
        tops = kernel.max(axis=1)
        kernel -= tops[:, None]
        self._kernel = np.exp(np.maximum(kernel, _FLOOR, out=kernel), out=kernel)
        self._centre, self._offset = y, float((tops - y).sum())
        self.exact = False

    def __call__(self, y: Floats) -> Point:
        moved = y - self._centre
        if abs(moved[blas.idamax(moved)]) > _REACH:
            self._centre_at(y)
            moved = 0 * y
        right = np.exp(moved)
        left = 1 / (self._kernel @ right)
        sums = (left @ self._kernel) * right
        value = self._offset - float((np.log(left) + moved).sum())
        gradient = sums - 1
        error = abs(gradient.item(blas.idamax(gradient)))
        return Point(value, gradient, error, sums, left, self._kernel, right)


def normalized_rows(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs) with each row divided by its sum, and the logarithms of the sums. Reuses `logs`."""
    tops = logs.max(axis=-1)
    logs -= tops[..., None]
    matrix = np.exp(logs, out=logs)
    sums = matrix.sum(axis=-1)
    matrix /= sums[..., None]
    return matrix, tops + np.log(sums)
