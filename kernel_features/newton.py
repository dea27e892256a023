"""The Newton systems of the SVM's solver.

Eliminating the intercept leaves (I + σ AᵀA) dw = target, where A is the free rows less their mean.
"""

from typing import Any

import numpy as np
from scipy import linalg

from kernel_features.rows import DenseRows, Indices, SparseRows, Vector

FIRST_LIMIT = 512
MAX_CONJUGATE_STEPS = 60


class NewtonSystems:
    """Solves one system a step, roughly while it is large: far from the optimum most rows are free."""

    def __init__(self, X: DenseRows | SparseRows) -> None:
        self._X = X
        self._limit = FIRST_LIMIT  # It grows with each rough answer, so that the answers end up exact.
        self._free, self._gram = np.empty(0, np.intp), np.empty((0, 0))

    def direction(
        self, free: Indices, residual: Vector, imbalance: float, sigma: float
    ) -> tuple[Vector, float]:
        """The step in w and in the intercept."""
        if not len(free):
            return residual, imbalance / sigma
        width = self._X.shape[1]
        rough = len(free) > max(self._limit, 0 if width > FIRST_LIMIT else 2 * FIRST_LIMIT + 4 * width)
        if rough:
            self._limit += self._limit // 16
        if rough and isinstance(self._X, DenseRows):
            # A pass over dense rows is dear, and a sample of them has nearly the same curvature.
            size = min(len(free), self._limit if width > FIRST_LIMIT else 2 * self._limit + 4 * width)
            sigma *= len(free) / size
            free, rough = free[np.linspace(0, len(free) - 1, size).astype(int)], False
        rows, n = self._X.take(free), len(free)
        mean = rows.combine(np.full(n, 1 / n))
        target = residual - imbalance * mean
        if rough:
            dw = _by_conjugate_gradients(rows, target, sigma)
        elif n >= width:
            dw = _by_columns(rows.toarray() - mean, target, sigma)
        else:
            dw = _by_rows(rows, self._gram_of(free, rows), target, sigma)
        return dw, float(imbalance / (sigma * n) - mean @ dw)

    def _gram_of(self, free: Indices, rows: Any) -> Vector:
        """The free rows' inner products. Most were free a step ago too, and are not computed again."""
        kept = np.isin(free, self._free, assume_unique=True)
        if kept.mean() < 0.5:
            gram = rows.inner(rows)
        else:
            places = np.searchsorted(self._free, free).clip(max=len(self._free) - 1)
            gram = self._gram.take(places, axis=0).take(places, axis=1)
            if len(new := np.flatnonzero(~kept)):
                gram[:, new] = products = rows.inner(rows.take(new))
                gram[new] = products.T
        self._free, self._gram = free, gram
        return gram


def _by_columns(centred: Vector, target: Vector, sigma: float) -> Vector:
    gram = centred.T @ centred
    return _solve_ridge(gram, _ridge(gram, sigma), target) / sigma


def _by_rows(rows: DenseRows | SparseRows, gram: Vector, target: Vector, sigma: float) -> Vector:
    """By Woodbury's identity."""
    ridge, means, products = _ridge(gram, sigma), gram.mean(axis=0), rows @ target
    centred = gram - means
    centred -= (means - means.mean())[:, None]
    weights = _solve_ridge(centred, ridge, products - products.mean())
    return (target - rows.combine(weights - weights.mean())) / (sigma * ridge)


def _by_conjugate_gradients(rows: DenseRows | SparseRows, target: Vector, sigma: float) -> Vector:
    """Stops once a step lowers the quadratic by a tenth of the mean so far (Nash and Sofer, 1990)."""
    dw, left, direction = np.zeros_like(target), target.copy(), target
    square, fall = float(left @ left), 0.0
    for step in range(1, MAX_CONJUGATE_STEPS + 1):
        if not square:
            break
        products = rows @ direction
        curved = direction + sigma * rows.combine(products - products.mean())
        length = square / float(direction @ curved)
        dw += length * direction
        left -= length * curved
        fall += length * square
        if length * square < 0.1 * fall / step:
            break
        square, previous = float(left @ left), square
        direction = left + square / previous * direction
    return dw


def _ridge(gram: Vector, sigma: float) -> float:
    """1/σ, unless rounding errors in the Gram matrix would swamp it."""
    return max(1 / sigma, 1e-14 * gram.trace())


def _solve_ridge(gram: Vector, ridge: float, target: Vector) -> Vector:
    gram.flat[:: len(gram) + 1] += ridge
    factor = linalg.cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, target, check_finite=False)
