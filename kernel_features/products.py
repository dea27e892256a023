"""Sparse rows times a dense matrix. SciPy's own loop does not use the widest vector instructions."""

from typing import Any

import numba
import numpy as np


def times_dense(X: Any, dense: np.ndarray) -> np.ndarray:
    """`X @ dense` for a CSR matrix and a matrix, in the precision of `dense`."""
    if X.shape[1] != len(dense):
        raise ValueError(f"Cannot multiply matrices of shapes {X.shape} and {dense.shape}.")
    values = X.data.astype(dense.dtype, copy=False)
    product = np.zeros((X.shape[0], dense.shape[1]), dense.dtype)
    # One type of index, since each that is met costs a compilation.
    indptr, indices = X.indptr.astype(np.int64, copy=False), X.indices.astype(np.int32, copy=False)
    _add_product(product, indptr, indices, values, np.ascontiguousarray(dense))
    return product


@numba.njit(cache=True, fastmath=True)
def _add_product(
    product: np.ndarray, indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, dense: np.ndarray
) -> None:
    for row in range(len(product)):
        total, start, stop = product[row], indptr[row], indptr[row + 1]
        # Four entries a pass: the total is read and written less often, and their fetches overlap.
        for at in range(start, stop - 3, 4):
            a, b, c, d = (
                dense[indices[at]],
                dense[indices[at + 1]],
                dense[indices[at + 2]],
                dense[indices[at + 3]],
            )
            p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
            for column in range(len(total)):
                total[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
        for at in range(stop - (stop - start) % 4, stop):
            a, p = dense[indices[at]], values[at]
            for column in range(len(total)):
                total[column] += p * a[column]
