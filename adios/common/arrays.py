"""The kinds of array that multi-label methods exchange, and how they are cut into batches."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix: TypeAlias = NDArray[np.float32] | sparse.csr_array  # rows × features, float32
Labels: TypeAlias = sparse.csr_array  # rows × labels, float32; every stored value is 1
Scores: TypeAlias = NDArray[np.floating]  # rows × labels, on a probability-like scale

BATCH_CELLS = 2**22
BATCH_ROWS = 4096


def batches(n_rows: int, width: int) -> Iterator[slice]:
    """Consecutive rows, few enough at a time that a dense block of this width is small."""
    step = min(max(BATCH_CELLS // max(width, 1), 1), BATCH_ROWS)
    for start in range(0, n_rows, step):
        yield slice(start, min(start + step, n_rows))


def as_csr(matrix: Any) -> sparse.csr_array:
    """CSR with sorted indices and no duplicates or stored zeros. The argument is never changed."""
    result = sparse.csr_array(matrix)
    if not (result.has_canonical_format and result.data.all()):
        result = result.copy()
        result.sum_duplicates()
        result.eliminate_zeros()
    return result


def as_labels(Y: Any, name: str = "Y") -> Labels:
    """Check that Y, dense or sparse, is a rows-by-labels matrix of 0 and 1, and return it as CSR."""
    if not sparse.issparse(Y):
        Y = np.asarray(Y)
    if Y.ndim != 2 or Y.shape[1] == 0:
        raise ValueError(f"{name} must be a matrix with one column for each label, but has shape {Y.shape}.")
    if Y.dtype.kind not in "biuf" or Y.dtype == np.float16:
        try:
            Y = Y.astype(np.float64, casting="unsafe" if Y.dtype.kind in "Of" else "safe")
        except (TypeError, ValueError):
            raise ValueError(f"{name} must hold only 0 and 1, but has the type {Y.dtype}.") from None
    labels = as_csr(Y)
    others = labels.data[labels.data != 1]
    if others.size:
        raise ValueError(f"{name} must hold only 0 and 1, but holds {others[0]}.")
    return labels.astype(np.float32, copy=False)


def label_counts(Y: Labels) -> NDArray[np.int64]:
    """How many rows have each label."""
    return np.bincount(Y.indices, minlength=Y.shape[1])


def positives(Y: Labels) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """The row and the label of every 1, row by row."""
    return np.repeat(np.arange(Y.shape[0]), np.diff(Y.indptr)), Y.indices
