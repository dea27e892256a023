"""The threshold tests that RankBoost chooses from, indexed so that a round reads only the rows it needs.

A test *fires* where a row differs from the all-zero row: x > θ for θ ≥ 0, and x < θ for θ < 0. Its negation
ranks rows in the same way, with the opposite weight, so nothing is lost and sparse rows stay sparse.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from adios.common.compiling import jit
from kernel_features.base import Matrix


def fire(X: Matrix, features: NDArray[np.int64], thresholds: NDArray[np.float32]) -> Matrix:
    """The 0/1 matrix (rows, tests) of the tests that fire."""
    fired = X[:, features]
    theta = thresholds[fired.indices]
    fired.data = np.where(theta >= 0, fired.data > theta, fired.data < theta).astype(np.float32)
    fired.eliminate_zeros()
    return fired


class Candidates:
    """Every distinct test on the rows of `X`, up to `n_thresholds` on each side of a feature's zero.

    The tests on one side form a chain, from the outermost threshold inwards. A value is filed under the first
    test that it fires, its bin, so the index is no larger than `X`, and a test's rows are those of its own
    bin and of the chain's earlier ones.
    """

    def __init__(self, X: Matrix, y: NDArray[np.int64], *, n_thresholds: int) -> None:
        bins, features, thresholds, first = _bin(X, n_thresholds)
        keep = np.flatnonzero(_distinct(bins, first))
        if not len(keep):
            raise ValueError("No feature varies between the rows of X, so they cannot be ranked.")
        # With the fullest chains first, most updates fall within the processor's cache.
        sizes = np.bincount(first, np.diff(bins.indptr))[first]
        keep = keep[np.argsort(-sizes[keep], kind="stable")]
        self.features, self.thresholds = features[keep], thresholds[keep]
        self._first = np.arange(len(keep)) - (keep - first[keep])
        self._chained = np.flatnonzero(self._first != np.arange(len(self)))
        self._by_bin = bins[:, keep]
        by_row = self._by_bin.tocsr()
        # Unsigned indices spare numba a check for negative ones.
        self._indptr, self._bins = by_row.indptr.astype(np.int64), by_row.indices.astype(np.uint32)
        self._y = y

    def __len__(self) -> int:
        return len(self.features)

    def rows(self, test: int) -> NDArray[np.int64]:
        """The rows on which a test fires."""
        starts = self._by_bin.indptr
        return self._by_bin.indices[starts[self._first[test]] : starts[test + 1]].astype(np.int64)

    def add(self, sums: NDArray[np.float64], rows: NDArray[np.int64], weights: NDArray[np.float64]) -> None:
        """Add the weights of some rows to `sums` (class, bin)."""
        _scatter(sums, self._indptr, self._bins, self._y, rows, weights)

    def by_test(self, sums: NDArray[np.float64]) -> NDArray[np.float64]:
        """Turn sums over bins into sums over the rows on which each test fires."""
        return _accumulate(sums, self._chained) if len(self._chained) else sums


def _bin(
    X: Matrix, n_thresholds: int
) -> tuple[sparse.csc_array, NDArray[np.int64], NDArray[np.float32], NDArray[np.int64]]:
    """The 0/1 matrix (rows, bins), and each bin's feature, threshold and the first bin of its chain."""
    columns = X.tocsc()
    rows, values = columns.indices, columns.data
    side = 2 * np.repeat(np.arange(X.shape[1]), np.diff(columns.indptr)) + (values < 0)
    if not (values == 1).all():
        # Positive floats sort as their bits do, so one integer orders by side, then by falling size.
        order = np.argsort((side << 32) - np.abs(values).view(np.int32), kind="stable")
        rows, values, side = rows[order], values[order], side[order]

    # A run is a stretch of equal values. Runs whose ends fall in the same quantile share a bin.
    new_side = np.diff(side, prepend=-1) != 0
    runs = np.flatnonzero(new_side | (np.diff(values, prepend=0) != 0))
    chain = np.cumsum(new_side[runs]) - 1
    bounds = np.append(runs[new_side[runs]], len(values))
    ends = np.append(runs, len(values))[1:] - bounds[chain]
    quantile = (ends * n_thresholds - 1) // np.diff(bounds)[chain]
    few_values = np.bincount(chain)[chain] <= n_thresholds
    starts = runs[new_side[runs] | few_values | (np.diff(quantile, prepend=-1) != 0)]

    indptr = np.append(starts, len(values))
    last = values[indptr[1:] - 1]
    following = np.where(np.append(new_side, True)[indptr[1:]], 0, np.append(values, 0)[indptr[1:]])
    thresholds = ((last.astype(np.float64) + following) / 2).astype(np.float32)
    # Between neighbouring floats the midpoint may round outwards, onto a value that must fire.
    thresholds = np.where(thresholds == last, following, thresholds).astype(np.float32)
    first = np.maximum.accumulate(np.where(new_side[starts], np.arange(len(starts)), 0))
    bins = sparse.csc_array((np.ones(len(rows), np.int8), rows, indptr), shape=(X.shape[0], len(starts)))
    return bins, side[starts] // 2, thresholds, first


def _distinct(bins: sparse.csc_array, first: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Drop tests that fire on every row, and lone tests that fire on the same rows as an earlier one."""
    keep = bins.indptr[1:] - bins.indptr[first] < bins.shape[0]
    lone = np.flatnonzero(np.bincount(first)[first] == 1)
    keys = np.random.default_rng(0).integers(2**64, size=bins.shape[0], dtype=np.uint64)
    hashes = np.add.reduceat(keys[bins.indices], bins.indptr[:-1])[lone]
    keep[np.delete(lone, np.unique(hashes, return_index=True)[1])] = False
    return keep


@jit()
def _scatter(
    sums: np.ndarray,
    indptr: np.ndarray,
    bins: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
) -> None:
    for i in range(len(rows)):
        row, weight = rows[i], weights[i]
        of_class = sums[y[row]]
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            of_class[bins[entry]] += weight


@jit()
def _accumulate(sums: np.ndarray, chained: np.ndarray) -> np.ndarray:
    totals = sums.copy()
    for test in chained:
        totals[0, test] += totals[0, test - 1]
        totals[1, test] += totals[1, test - 1]
    return totals
