"""Tune one of the poster's methods to its AUC on a fifth of the training rows."""

from typing import Any

from sklearn.metrics import roc_auc_score

from benchmarks.data.store import load_binary
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._search import search
from benchmarks.jobs.fits.binary import fitted_scores


def run(job: Job) -> Outcome:
    data = load_binary(job.data)
    X, y, held_out = data.train.X, data.train.y, data.validation_rows

    def auc(estimator: Any) -> float:
        scores = fitted_scores(estimator, X[~held_out], y[~held_out], data.unlabelled, X[held_out])
        return roc_auc_score(y[held_out], scores)

    return search(job, auc)
