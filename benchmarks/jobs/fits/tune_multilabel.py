"""Tune a multi-label method to the mean of macro-F1, micro-F1 and P@5 on the validation rows."""

from typing import Any

from benchmarks.data.store import load
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._foreign import under_protocol
from benchmarks.jobs.fits._search import search


def run(job: Job) -> Outcome:
    data = load(job.data)
    train, validation = data.train, data.validation

    def objective(estimator: Any) -> float:
        fitted = under_protocol(estimator).fit(train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
        return fitted.score(validation.X, validation.Y)

    return search(job, objective)
