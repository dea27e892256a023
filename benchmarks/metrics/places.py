"""Where each true label stands among its row's scores, which is all that a ranking metric needs."""

import numpy as np
from scipy import sparse

from adios.common.arrays import positives


def places_of(truth: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """How many labels score higher, and how many the same with itself: (2, true labels), row by row."""
    rows, labels = positives(truth)
    own, ascending = scores[rows, labels], np.sort(scores, axis=1)
    at_most = _count(ascending, rows, np.less_equal, own)
    below = at_most - 1
    is_tied = ascending[rows, below - 1] == own  # Few are, so only these need a second search.
    below[is_tied] = _count(ascending, rows[is_tied], np.less, own[is_tied])
    return np.array([scores.shape[1] - at_most, at_most - below])


def _count(ascending: np.ndarray, rows: np.ndarray, compare: np.ufunc, values: np.ndarray) -> np.ndarray:
    """How many of each row's scores compare so with its value: a binary search of all rows at once."""
    width = ascending.shape[1]
    count, before_row = np.zeros(len(rows), np.int64), rows * width - 1
    for step in 1 << np.arange(width.bit_length())[::-1]:
        more = np.minimum(count + step, width)
        count = np.where(compare(ascending.take(before_row + more), values), more, count)
    return count
