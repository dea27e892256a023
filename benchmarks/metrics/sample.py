"""Predictions as the built-in metrics see them: a few counts, summed over each resample of the rows."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from adios.common.arrays import batches, label_counts, positives
from benchmarks.metrics.places import places_of
from benchmarks.records.predictions import BestScores, Predictions


class Places(NamedTuple):
    """Where each true label stands in its row, in the order of `truth.indices`."""

    above: np.ndarray  # Labels with a higher score.
    tied: np.ndarray  # Labels with the same score, itself included.
    true_from_top: np.ndarray  # True labels with a higher score or the same.


class Sample:
    """Each sum has one value for the rows as they are, then one for each resample."""

    def __init__(self, found: Predictions, weights: np.ndarray | None = None) -> None:
        """`weights` says how often each resample holds each row: (rows, 1 + resamples)."""
        self.found, self.truth = found, found.truth
        self.n_rows, self.n_labels = found.truth.shape
        self.weights = np.ones((self.n_rows, 1), np.uint8) if weights is None else weights
        self.n_true = np.diff(found.truth.indptr)
        self.row_of = positives(found.truth)[0]

    def total(self, by_row: np.ndarray) -> np.ndarray:
        return sum(
            (by_row[rows] @ self.weights[rows].astype(np.float64) for rows in batches(*self.weights.shape)),
            start=np.zeros(self.weights.shape[1]),
        )

    def mean(self, by_row: np.ndarray) -> np.ndarray:
        return self.total(by_row) / self._sizes

    def by_row(self, by_true_label: np.ndarray) -> np.ndarray:
        return np.bincount(self.row_of, by_true_label, minlength=self.n_rows)

    @cached_property
    def label_counts(self) -> np.ndarray:
        """Hits, true rows and predicted rows: (3, labels, 1 + resamples)."""
        counts = np.zeros((3, self.n_labels, self.weights.shape[1]))
        for rows in batches(*self.weights.shape):
            weights = self.weights[rows].astype(np.float32)
            for count, marks in zip(counts, self._marks, strict=True):
                count += marks[rows].T @ weights
        return counts

    @cached_property
    def row_counts(self) -> np.ndarray:
        """Hits, true labels and predicted labels: (3, rows)."""
        return np.array([np.diff(marks.indptr) for marks in self._marks])

    @cached_property
    def places(self) -> Places:
        stored = self.found.places
        if stored is None:
            stored = np.hstack([places_of(self.truth[rows], scores) for rows, scores in self.score_batches()])
        above, tied = stored.astype(np.int64)
        ranked = self.row_of * (self.n_labels + 1) + above
        from_top = np.searchsorted(np.sort(ranked), ranked, side="right") - self.truth.indptr[self.row_of]
        return Places(above, tied, from_top)

    @cached_property
    def has_both_classes(self) -> np.ndarray:
        counts = label_counts(self.truth)
        return (counts > 0) & (counts < self.n_rows)

    @cached_property
    def transposed(self) -> "Sample":
        """Each label ranks the rows. It has no resamples, each of which would have to rank them again."""
        return Sample(Predictions(self.truth.T.tocsr(), np.asarray(self.found.scores).T))

    def score_batches(self) -> Iterator[tuple[slice, np.ndarray]]:
        scores = self.found.scores
        assert scores is not None
        for rows in batches(self.n_rows, self.n_labels):
            if isinstance(scores, BestScores):
                yield rows, scores.filled(rows, self.n_labels)
            else:
                yield rows, np.ascontiguousarray(scores[rows])

    def expected_gain(self, gains: np.ndarray) -> np.ndarray:
        """For each true label, the gain of its place, averaged over all orders of the labels tied with it."""
        so_far = np.concatenate([[0], np.cumsum(gains)])
        above, tied, _ = self.places
        return (so_far.take(above + tied, mode="clip") - so_far.take(above, mode="clip")) / tied

    @cached_property
    def _marks(self) -> tuple[sparse.csr_array, ...]:
        decisions = self.found.decisions
        return self.truth.multiply(decisions).tocsr(), self.truth, decisions

    @cached_property
    def _sizes(self) -> np.ndarray:
        return self.weights.sum(axis=0, dtype=np.float64)


class RankedByDecisions(Sample):
    """As if each score were the method's 0 or 1."""

    @cached_property
    def places(self) -> Places:
        is_hit = is_marked(self._marks[2], self.row_of, self.truth.indices)
        hits, n_true, n_predicted = (counts[self.row_of] for counts in self.row_counts)
        return Places(
            above=np.where(is_hit, 0, n_predicted),
            tied=np.where(is_hit, n_predicted, self.n_labels - n_predicted),
            true_from_top=np.where(is_hit, hits, n_true),
        )


def is_marked(marks: sparse.csr_array, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    if not len(rows):  # SciPy would give a sparse array.
        return np.zeros(0, bool)
    return np.asarray(marks[rows, labels]) > 0
