"""Turning what a method gives for some rows into the predictions that are stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from adios.common.arrays import label_counts
from benchmarks.data.store import BinaryPart, Part
from benchmarks.metrics.places import places_of
from benchmarks.records.predictions import BestScores, Predictions, is_kept_whole, marks

Batches = Iterable[tuple[slice, np.ndarray, np.ndarray]]  # As `predict_batches` yields them.


@dataclass(frozen=True)
class Recorder:
    train: Part
    label_names: Sequence[str]
    matrix_mb: float

    def of(self, part: Part, batches: Batches, labels: np.ndarray | None = None) -> Predictions:
        """For all labels, or only for `labels`."""
        kept = slice(None) if labels is None else labels
        truth = part.Y if labels is None else part.Y[:, labels]
        of_kept = ((rows, scores[:, kept], predicted[:, kept]) for rows, scores, predicted in batches)
        return replace(
            collected(truth, of_kept, self.matrix_mb),
            rows=part.rows,
            groups=part.groups,
            label_names=np.array(self.label_names)[kept],
            training_counts=label_counts(self.train.Y)[kept],
            training_rows=np.array(self.train.Y.shape[0]),
        )


def collected(truth: sparse.csr_array, batches: Batches, matrix_mb: float) -> Predictions:
    """The batches put together. A large matrix keeps each row's best scores and its true labels' places."""
    is_whole = is_kept_whole(truth.shape[0], truth.shape[1], matrix_mb)
    whole, best, places, decided = [], [], [], []
    for rows, scores, predicted in batches:
        decided.append(marks(predicted))
        if is_whole:
            whole.append(scores)
        else:
            best.append(BestScores.of(scores))
            places.append(places_of(truth[rows], scores))
    decisions = sparse.vstack(decided, format="csr")
    if is_whole:
        return Predictions(truth, np.concatenate(whole), decisions)
    joined = BestScores(*(np.concatenate(pieces) for pieces in zip(*best, strict=True)))
    return Predictions(truth, joined, decisions, places=np.hstack(places))


class Rankings:
    """The poster's task: any number of scorings of the same test rows."""

    def __init__(self, test: BinaryPart) -> None:
        truth = sparse.csr_array(test.y[:, None].astype(np.float32))
        self._rows = Predictions(truth, rows=test.rows, groups=test.groups)

    def of(self, scores: np.ndarray) -> Predictions:
        n_rows = self._rows.truth.shape[0]
        if scores.shape != (n_rows,) or not np.isfinite(scores).all():
            raise ValueError(f"Expected one finite score for each of {n_rows} rows, got {scores.shape}.")
        return replace(self._rows, scores=scores[:, None])
