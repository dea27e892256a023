"""Nearest rows by the cosine of their TF-IDF weights, found through an inverted index.

Comparing every pair would take hours at a million rows. A query follows its rarest columns, which weigh
most, until it has read `budget` entries of the index; its commoner columns add nothing to its cosines.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from adios.common.compiling import jit
from kernel_features.base import Matrix


class NeighbourIndex:
    def __init__(self, parts: list[Matrix]) -> None:
        """Index the rows of `parts`, numbered in that order."""
        nodes = sparse.vstack(parts, format="csr")
        frequency = np.zeros(nodes.shape[1], dtype=np.int64)
        np.add.at(frequency, nodes.indices, 1)
        self._idf = (np.log((1 + nodes.shape[0]) / (1 + frequency)) + 1).astype(np.float32)
        self._rows_by_column = self._weigh_in_place(nodes).T.tocsr()

    def nearest(self, X: Matrix, *, k: int, budget: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each row of `X`, up to `k` indexed rows and their cosines, which are positive."""
        index = self._rows_by_column
        cosines, k = np.zeros(index.shape[1], np.float32), min(k, index.shape[1])
        met = np.empty(min(budget, index.nnz), np.uint32)
        for rows in gen_batches(X.shape[0], 10_000):
            queries = self._weigh_in_place(X[rows].copy())
            starts, stops = (index.indptr[queries.indices + end].astype(np.uint64) for end in (0, 1))
            frequency = stops - starts
            for first, last in pairwise(queries.indptr):
                rarest_first = first + frequency[first:last].argsort(kind="stable")
                followed = rarest_first[frequency[rarest_first].cumsum() <= budget]
                query = queries.data[followed], starts[followed], stops[followed]
                n_met = _add_cosines(cosines, met, *query, index.indices, index.data)
                nearest, best = np.zeros(k, np.int64), np.zeros(k, np.float32)
                _take_largest(cosines, met[:n_met], nearest, best)
                yield nearest[best > 0], best[best > 0]

    def _weigh_in_place(self, X: Matrix) -> Matrix:
        X.data *= self._idf[X.indices]
        return normalize(X, copy=False)


@jit()
def _add_cosines(
    cosines: np.ndarray,
    met: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
) -> int:
    """Follow a query's columns through the index. List the rows that it meets, and return their number."""
    n_met = 0
    for column in range(len(values)):
        value = values[column]
        for entry in range(starts[column], stops[column]):
            met[np.uint64(n_met)] = row = np.uint32(rows[entry])
            n_met += cosines[row] == 0
            cosines[row] += value * weights[entry]
    return n_met


@jit()
def _take_largest(cosines: np.ndarray, met: np.ndarray, nearest: np.ndarray, best: np.ndarray) -> None:
    """Fill `nearest` and `best` in falling order of cosine, and leave `cosines` zero."""
    for row in met:
        cosine, cosines[row] = cosines[row], 0
        if cosine > best[-1]:
            place = len(best) - 1
            while place and cosine > best[place - 1]:
                nearest[place], best[place] = nearest[place - 1], best[place - 1]
                place -= 1
            nearest[place], best[place] = row, cosine
