"""Where each true label stands among its row's scores, which is all that a ranking metric needs."""

import numpy as np
from scipy import sparse

from adios.common.arrays import positives


def places_of(truth: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """How many labels score higher, and how many the same with itself: (2, true labels), row by row."""
    rows, labels = positives(truth)
    own, ascending = scores[rows, labels], np.sort(scores, axis=1)
    at_most = _count(ascending, rows, np.less_equal, own)
    below = _count(ascending, rows, np.less, own)
    return np.array([scores.shape[1] - at_most, at_most - below])


def _count(ascending: np.ndarray, rows: np.ndarray, compare: np.ufunc, values: np.ndarray) -> np.ndarray:
    """How many of each row's scores compare so with its value: a binary search of all rows at once."""
    width = ascending.shape[1]
    count = np.zeros(len(rows), np.int64)
    for step in 1 << np.arange(width.bit_length())[::-1]:
        more = count + step
        count += step * ((more <= width) & compare(ascending[rows, np.minimum(more, width) - 1], values))
    return count
