"""Products of sparse rows with a dense matrix.

SciPy would copy the rows and allocate each result, and its loops do not use the widest vector instructions.
"""

import numpy as np
from scipy import sparse

from adios.common.arrays import Matrix
from adios.common.compiling import jit


def times_dense(X: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    """`X @ dense`, in the precision of `dense`."""
    if X.shape[1] != len(dense):
        raise ValueError(f"Cannot multiply matrices of shapes {X.shape} and {dense.shape}.")
    values = X.data.astype(dense.dtype, copy=False)
    product = np.zeros((X.shape[0], dense.shape[1]), dense.dtype)
    # One type of index, since each that is met costs a compilation.
    indptr, indices = X.indptr.astype(np.int64, copy=False), X.indices.astype(np.int32, copy=False)
    _gather(indptr, indices, values, np.ascontiguousarray(dense), product)
    return product


def add_product(X: Matrix, rows: slice, weights: np.ndarray, out: np.ndarray) -> None:
    """out += X[rows] @ weights"""
    if isinstance(X, np.ndarray):
        out += X[rows] @ weights
    else:
        _gather(X.indptr[rows.start : rows.stop + 1], X.indices, X.data, weights, out)


def add_transposed_product(X: Matrix, rows: slice, residuals: np.ndarray, out: np.ndarray) -> None:
    """out += X[rows].T @ residuals"""
    if isinstance(X, np.ndarray):
        out += X[rows].T @ residuals
    else:
        _scatter(X.indptr[rows.start : rows.stop + 1], X.indices, X.data, residuals, out)


@jit(nogil=True, fastmath=True)
def _gather(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(out)):
        total, start, stop = out[row], indptr[row], indptr[row + 1]
        # Four entries a pass: the total is read and written less often, and their fetches overlap.
        for at in range(start, stop - 3, 4):
            a, b = weights[indices[at]], weights[indices[at + 1]]
            c, d = weights[indices[at + 2]], weights[indices[at + 3]]
            p, q, r, s = data[at], data[at + 1], data[at + 2], data[at + 3]
            for column in range(len(total)):
                total[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
        for at in range(stop - (stop - start) % 4, stop):
            a, p = weights[indices[at]], data[at]
            for column in range(len(total)):
                total[column] += p * a[column]


@jit(nogil=True, fastmath=True)
def _scatter(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, residuals: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            feature, value = indices[entry], data[entry]
            for column in range(out.shape[1]):
                out[feature, column] += value * residuals[row, column]
