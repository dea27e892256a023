"""The multi-label metrics, added up by batch for the test rows and for each resample of them."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from adios.metrics import f1_from_counts, row_precisions
from benchmarks.data.store import Part
from benchmarks.jobs import Outcome
from benchmarks.metrics.bootstrap import bootstrap_weights

KS = (1, 5, 10)


class Tally:
    """Row 0 of every total is the test set itself; the others are its bootstrap replicates."""

    def __init__(self, n_labels: int, n_replicates: int) -> None:
        self._counts = np.zeros((3, 1 + n_replicates, n_labels))
        self._precisions = np.zeros((1 + n_replicates, len(KS)))
        self._ranked_rows = np.zeros((1 + n_replicates, 1))

    def add(
        self,
        weights: np.ndarray,
        Y: sparse.csr_array,
        predicted: np.ndarray,
        scores: np.ndarray | None = None,
    ) -> None:
        """Count a batch, whose rows each resample holds `weights` times. Without scores there is no P@k."""
        weights = np.vstack([np.ones(Y.shape[0], np.float32), weights])
        chosen = sparse.csr_array(predicted).astype(np.float32)
        for total, marks in zip(self._counts, (Y.multiply(chosen), Y, chosen), strict=True):
            total += weights @ marks
        if scores is not None:
            self._precisions += weights @ row_precisions(Y, scores, KS)
            self._ranked_rows += weights.sum(axis=1, keepdims=True)

    def report(self, outcome: Outcome, part: str) -> None:
        metrics = {
            "macro_f1": f1_from_counts(*self._counts).mean(axis=1),
            "micro_f1": f1_from_counts(*self._counts.sum(axis=2)),
        }
        if self._ranked_rows.any():
            metrics |= dict(
                zip([f"p@{k}" for k in KS], (self._precisions / self._ranked_rows).T, strict=True)
            )
        for metric, values in metrics.items():
            outcome.add(part, metric, values[0], values[1:])
        outcome.add(part, "empty_labels", (self._counts[1:, 0].sum(axis=0) == 0).sum())


def tally_labels(
    labels: np.ndarray, batches: Iterable[tuple[slice, np.ndarray, np.ndarray]], test: Part, n_replicates: int
) -> Tally:
    """The totals of some labels alone, from what `predict_batches` yields."""
    weights = bootstrap_weights(test.Y.shape[0], test.groups, n_replicates)
    tally = Tally(len(labels), n_replicates)
    for rows, scores, predicted in batches:
        tally.add(weights[:, rows], test.Y[rows][:, labels], predicted[:, labels], scores[:, labels])
    return tally
