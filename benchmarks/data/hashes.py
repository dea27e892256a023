"""Hashes of content, whatever the file format, index width, byte order or library version."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

BLOCK_ROWS = 8192


def of_values(*values: Any) -> str:
    """A hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def of_integers(arrays: Iterable[np.ndarray]) -> str:
    return of_values(*(hashlib.sha256(array.astype("<i8").tobytes()).hexdigest() for array in arrays))


def of_matrix(matrix: Any) -> str:
    """A hash of the shape and the non-zero values as float32, the same for dense and sparse forms."""
    counts, columns, values = (hashlib.sha256() for _ in range(3))
    for start in range(0, matrix.shape[0], BLOCK_ROWS):
        block = sparse.csr_array(matrix[start : start + BLOCK_ROWS], dtype=np.float32, copy=True)
        block.sum_duplicates()
        block.eliminate_zeros()
        counts.update(np.diff(block.indptr).astype("<i8").tobytes())
        columns.update(block.indices.astype("<i8").tobytes())
        values.update(block.data.astype("<f4").tobytes())
    shape = [int(length) for length in matrix.shape]
    return of_values(shape, counts.hexdigest(), columns.hexdigest(), values.hexdigest())
