"""The rows that the SVM's solver works on: dense, or a product of sparse matrices that is never formed."""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from adios.common.compiling import jit
from adios.common.products import times_dense

Vector = NDArray[np.float64]
Indices = NDArray[np.intp]

BLOCK = 64  # Rows that pass through a product's factors together, and stay in the processor's cache.


class DenseRows:
    """Rows less their mean, which the intercept absorbs, so that sums lose fewer digits.

    They stay in their own precision and are not copied. Arithmetic is in float64.
    """

    def __init__(self, X: np.ndarray) -> None:
        self._X, self.shape = X, X.shape
        self.centre = X.mean(axis=0, dtype=np.float64)

    def __matmul__(self, w: Vector) -> Vector:
        return _centred_product(self._X, self.centre, w)

    def combine(self, weights: Vector) -> Vector:
        """Σ weight · row."""
        return _centred_sum(self._X, self.centre, weights)

    def take(self, rows: Indices) -> Self:
        taken = copy(self)
        taken._X, taken.shape = self._X[rows], (len(rows), self.shape[1])
        return taken

    def toarray(self) -> Vector:
        return self._X - self.centre

    def inner(self, other: Self) -> Vector:
        """The inner products (rows, rows of `other`)."""
        rows = self.toarray()
        return rows @ (rows if other is self else other.toarray()).T

    def squared_norms(self) -> Vector:
        return np.square(self.toarray()).sum(axis=1)


class SparseRows:
    """The rows of a product of sparse matrices. Each operation passes through the factors in turn."""

    def __init__(self, first: Any, *rest: Any) -> None:
        self._first, *self._rest = (sparse.csr_array(factor, dtype=np.float64) for factor in (first, *rest))
        self._transposed = [factor.T.tocsr() for factor in self._rest]
        self.shape = first.shape[0], (first, *rest)[-1].shape[1]

    def __matmul__(self, w: Vector) -> Vector:
        for factor in *self._rest[::-1], self._first:
            w = factor @ w if w.ndim == 1 else times_dense(factor, w)
        return w

    def combine(self, weights: Vector) -> Vector:
        """Σ weight · row."""
        for factor in self._first, *self._rest:
            weights = _weighted_sum(factor.indptr, factor.indices, factor.data, weights, factor.shape[1])
        return weights

    def take(self, rows: Indices) -> Self:
        taken = copy(self)
        taken._first, taken.shape = self._first[rows], (len(rows), self.shape[1])
        return taken

    def toarray(self) -> Vector:
        return self @ np.eye(self.shape[1])

    def inner(self, other: Self) -> Vector:
        """The inner products (rows, rows of `other`)."""
        if not self._rest:
            return safe_sparse_dot(self._first, other._first.T, dense_output=True)
        return np.hstack([self @ block for block in other._transposed_blocks()])

    def squared_norms(self) -> Vector:
        if not self._rest:
            return row_norms(self._first, squared=True)
        return np.concatenate([row_norms(block.T, squared=True) for block in self._transposed_blocks()])

    def _transposed_blocks(self) -> Iterator[Vector]:
        for rows in gen_batches(self.shape[0], BLOCK):
            block = self._first[rows].toarray(order="F").T
            for factor in self._transposed:
                block = times_dense(factor, block)
            yield block


@jit(fastmath=True)
def _centred_product(X: np.ndarray, centre: np.ndarray, w: np.ndarray) -> np.ndarray:
    products = np.empty(len(X))
    for row in range(len(X)):
        total = 0.0
        for column in range(len(w)):
            total += (X[row, column] - centre[column]) * w[column]
        products[row] = total
    return products


@jit(fastmath=True)
def _centred_sum(X: np.ndarray, centre: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.zeros(len(centre))
    for row in range(len(X)):
        weight = weights[row]
        if weight:
            for column in range(len(total)):
                total[column] += (X[row, column] - centre[column]) * weight
    return total


@jit()
def _weighted_sum(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, weights: np.ndarray, width: int
) -> np.ndarray:
    total = np.zeros(width)
    for row in range(len(weights)):
        weight = weights[row]
        if weight:
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                total[np.uint64(indices[entry])] += weight * data[entry]
    return total
