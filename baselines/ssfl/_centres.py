"""Mini-batch k-means (Sculley, "Web-scale k-means clustering", WWW 2010) with sparse centres.

A centre is the mean of the rows assigned to it so far, so all the centres together have no more
non-zeros than the batches had. A thousand dense centres over a million columns would take 4 GB a copy.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from adios.common.compiling import jit
from adios.common.settings import require_count
from kernel_features.base import Matrix

BATCH_SIZE = 1000
# A single sparse row is so far from all others that the first centre to become a mean takes most of them.
STARTING_ROWS = 10
DENSE_FROM = 6  # A feature that about one centre in this many has is quicker to add as a dense vector.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Centres:
    sums: Matrix  # (features, centres): the sum of each centre's rows, or its start if it has none.
    counts: np.ndarray  # (centres,): the rows assigned to each.

    @classmethod
    def starting_at(cls, points: Matrix) -> Self:
        return cls(points.T.tocsr(), np.zeros(points.shape[0], dtype=np.int64))

    def updated(self, batch: Matrix) -> Self:
        """Move each centre to the mean of every row that it has been nearest to."""
        nearest = np.concatenate([distances.argmin(axis=1) for distances in self._squared_distances(batch)])
        counts = self.counts + np.bincount(nearest, minlength=len(self.counts))
        sums = self.sums
        if (leaving_start := (self.counts == 0) & (counts > 0)).any():
            sums = sums.copy()
            sums.data[leaving_start[sums.indices]] = 0
        order = np.argsort(nearest)  # So that each feature's centres need no sorting.
        batch = batch[order]
        places = batch.indices, nearest[order].astype(batch.indices.dtype).repeat(np.diff(batch.indptr))
        return type(self)(sums + Matrix((batch.data, places), shape=sums.shape), counts)

    def similarities(self, X: Matrix, *, gamma: float) -> Iterator[np.ndarray]:
        """The challenge's features exp(−γ d²), (rows, centres), a batch of rows at a time."""
        if not gamma > 0:
            raise ValueError(f"gamma must be positive, not {gamma!r}.")
        for distances in self._squared_distances(X):
            # The floor keeps denormal numbers, which are slow, out of the features.
            yield np.exp(np.maximum(np.float32(-gamma) * distances, -60))

    def _squared_distances(self, X: Matrix) -> Iterator[np.ndarray]:
        sums, shares = self.sums, 1 / np.maximum(self.counts, 1)
        norms = np.bincount(sums.indices, np.square(sums.data), len(shares)) * shares**2
        common = np.flatnonzero(np.diff(sums.indptr) > len(shares) // DENSE_FROM + 4)
        dense, slots = sums[common].toarray(), np.full(sums.shape[0], -1, np.int32)
        slots[common] = np.arange(len(common))
        for rows in gen_batches(X.shape[0], BATCH_SIZE):
            indptr = X.indptr[rows.start : rows.stop + 1].astype(np.int64)
            features, values = X.indices[indptr[0] : indptr[-1]], X.data[indptr[0] : indptr[-1]]
            # Looked up all at once, so that the fetches from memory overlap.
            spans = sums.indptr[features].astype(np.uint64), sums.indptr[features + 1].astype(np.uint64)
            entries = indptr - indptr[0], values, slots[features], *spans
            distances = np.zeros((len(indptr) - 1, len(shares)), np.float32)
            _fill_distances(distances, entries, dense, sums.indices, sums.data, shares, norms)
            yield distances


def fit_centres(
    X: Matrix, X_unlabelled: Matrix, *, n_clusters: int, n_batches: int, random: np.random.RandomState
) -> Centres:
    """Cluster the training and unlabelled rows together, with no more centres than rows."""
    require_count(n_clusters=n_clusters)
    require_count(n_batches=n_batches)
    n_labelled = X.shape[0]
    n_rows = n_labelled + (0 if X_unlabelled is X else X_unlabelled.shape[0])

    def draw(size: int) -> Matrix:
        rows = random.choice(n_rows, min(size, n_rows), replace=False)
        parts = X[rows[rows < n_labelled]], X_unlabelled[rows[rows >= n_labelled] - n_labelled]
        return sparse.vstack(parts, format="csr")

    n_clusters = min(n_clusters, n_rows)
    each = min(STARTING_ROWS, n_rows // n_clusters)
    groups = _one_hot(np.arange(n_clusters).repeat(each), n_clusters)
    centres = Centres.starting_at((groups.T @ draw(n_clusters * each) / each).astype(np.float32))
    for done in range(1, n_batches + 1):
        centres = centres.updated(draw(BATCH_SIZE))
        if done % 10 == 0:
            logger.info("k-means: batch %d of %d", done, n_batches)
    return centres


def _one_hot(indices: np.ndarray, width: int) -> Matrix:
    return sparse.eye_array(width, dtype=np.float32, format="csr")[indices]


@jit(fastmath=True)
def _fill_distances(
    distances: np.ndarray,
    entries: tuple,
    dense: np.ndarray,
    centres: np.ndarray,
    sums: np.ndarray,
    shares: np.ndarray,
    norms: np.ndarray,
) -> None:
    """‖x‖² − 2 x·c + ‖c‖², where a centre c is its sum times its share.

    Each entry of the rows has a slot in `dense`, or else a span in `centres` and `sums`.
    """
    indptr, values, slots, starts, stops = entries
    for row in range(len(distances)):
        products, square = distances[row], 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            value, slot = values[entry], slots[entry]
            square += np.float64(value) * value
            if slot >= 0:
                for centre in range(len(products)):
                    products[centre] += value * dense[slot, centre]
            else:
                for place in range(starts[entry], stops[entry]):
                    products[np.uint32(centres[place])] += value * sums[place]
        for centre in range(len(products)):
            products[centre] = max(square - 2 * products[centre] * shares[centre] + norms[centre], 0.0)
