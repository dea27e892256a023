"""Macro-F1, micro-F1 and precision at k, as fractions, and the pieces that add up over batches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from adios.common.arrays import as_labels, batches, label_counts, positives


def macro_f1(Y: Any, predicted: Any) -> float:
    """The mean of the labels' F1. A label with no true and no predicted positive scores 0."""
    return float(f1_from_counts(*f1_counts(Y, predicted)).mean())


def micro_f1(Y: Any, predicted: Any) -> float:
    """The F1 of all labels' counts together."""
    return float(f1_from_counts(*f1_counts(Y, predicted).sum(axis=1)))


def precision_at_k(Y: Any, scores: Any, k: int = 5) -> float:
    """The share of each row's k best-scored labels that are true, averaged over rows.

    Tied scores count by their expected value over all their orders. The divisor is k even where there
    are fewer than k labels, so the missing places count as misses.
    """
    return float(row_precisions(Y, scores, [k]).mean())


def objective(macro: Any, micro: Any, p5: Any) -> Any:
    """What tuning and early stopping maximise: the mean of macro-F1, micro-F1 and P@5."""
    return (macro + micro + p5) / 3


def f1_from_counts(
    true_positives: ArrayLike, n_true: ArrayLike, n_predicted: ArrayLike
) -> NDArray[np.float64]:
    """F1, elementwise; 0 where nothing is true and nothing is predicted."""
    total = np.add(n_true, n_predicted, dtype=np.float64)
    return 2 * np.asarray(true_positives, dtype=np.float64) / np.where(total > 0, total, np.inf)


def f1_counts(Y: Any, predicted: Any) -> NDArray[np.int64]:
    """Each label's true positives, true rows and predicted rows, with shape (3, labels)."""
    Y = as_labels(Y)
    if isinstance(predicted, np.ndarray) and predicted.dtype == bool:  # needs no check, so no conversion
        _check_shapes(Y, predicted, "predicted")
        rows, labels = positives(Y)
        hits = np.bincount(labels[predicted[rows, labels]], minlength=Y.shape[1])
        return np.stack([hits, label_counts(Y), predicted.sum(axis=0, dtype=np.int32)])
    predicted = as_labels(predicted, "predicted")
    _check_shapes(Y, predicted, "predicted")
    return np.stack([label_counts(Y.multiply(predicted)), label_counts(Y), label_counts(predicted)])


def row_precisions(Y: Any, scores: Any, ks: Sequence[int]) -> NDArray[np.float64]:
    """Each row's precision at each k, with shape (rows, len(ks)). Absent sparse scores are 0."""
    if not all(isinstance(k, int | np.integer) and k >= 1 for k in ks):
        raise ValueError(f"k must be a whole number of at least 1, not {list(ks)}.")
    Y = as_labels(Y)
    scores = sparse.csr_array(scores) if sparse.issparse(scores) else np.asarray(scores)
    _check_shapes(Y, scores, "scores")
    precisions = np.empty((Y.shape[0], len(ks)))
    for rows in batches(*Y.shape):
        block = scores[rows].toarray() if sparse.issparse(scores) else scores[rows]
        precisions[rows] = _expected_hits(Y[rows], block, ks) / np.asarray(ks)
    return precisions


def _expected_hits(Y: sparse.csr_array, scores: NDArray, ks: Sequence[int]) -> NDArray[np.float64]:
    n_rows, n_labels = Y.shape
    # With SIMD a whole sort beats a partition, which slows down badly on ties.
    ranked = np.sort(scores, axis=1)[:, ::-1]
    if np.isnan(ranked[:, 0]).any():
        raise ValueError("scores contain NaN.")
    rows, labels = positives(Y)
    true_scores = scores[rows, labels]
    hits = np.empty((n_rows, len(ks)))
    for column, k in enumerate(np.minimum(ks, n_labels)):
        last = ranked[:, k - 1]
        places_left = (ranked[:, :k] == last[:, None]).sum(axis=1)
        chance = places_left / (scores == last[:, None]).sum(axis=1, dtype=np.int32)
        credit = (true_scores > last[rows]) + (true_scores == last[rows]) * chance[rows]
        hits[:, column] = np.bincount(rows, credit, minlength=n_rows)
    return hits


def _check_shapes(Y: sparse.csr_array, other: Any, name: str) -> None:
    if other.shape != Y.shape:
        raise ValueError(f"Y has shape {Y.shape} but {name} has shape {other.shape}.")
    if Y.shape[0] == 0:
        raise ValueError("Y has no rows to score.")
