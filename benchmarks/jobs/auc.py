"""The poster's metric on the test rows, with its bootstrap replicates."""

import numpy as np
from scipy import sparse
from sklearn.metrics import roc_auc_score

from benchmarks.jobs import Outcome
from benchmarks.metrics.bootstrap import bootstrap_weights


class AucScorer:
    """Scores many rankings of the same rows on the same resamples."""

    def __init__(self, y: np.ndarray, groups: np.ndarray | None, n_replicates: int) -> None:
        self._positive = y == 1
        self._weights = np.ascontiguousarray(bootstrap_weights(len(y), groups, n_replicates).T, np.float32)

    def add(self, outcome: Outcome, part: str, scores: np.ndarray) -> None:
        if scores.shape != self._positive.shape:
            raise ValueError(
                f"Expected one score for each of {len(self._positive)} rows, got {scores.shape}."
            )
        outcome.add(part, "auc", roc_auc_score(self._positive, scores), self._replicates(scores))

    def _replicates(self, scores: np.ndarray) -> np.ndarray:
        levels, level_of = np.unique(scores, return_inverse=True)
        shape, rows = (len(levels), len(scores)), np.arange(len(scores))
        positives, negatives = (
            sparse.csr_array((chosen.astype(np.float32), (level_of, rows)), shape=shape) @ self._weights
            for chosen in (self._positive, ~self._positive)
        )
        beaten = np.cumsum(negatives, axis=0) - negatives / 2
        ordered = np.einsum("lr,lr->r", positives, beaten, dtype=np.float64)
        pairs = positives.sum(axis=0, dtype=np.float64) * negatives.sum(axis=0, dtype=np.float64)
        # A resample of one class orders no pair either way.
        return np.divide(ordered, pairs, out=np.full_like(pairs, 0.5), where=pairs > 0)
