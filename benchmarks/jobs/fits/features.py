"""Whether one of a method's features carries the rest: the SVM without each, and each by itself."""

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.data.store import load_binary
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._clock import Stopwatch
from kernel_features.svm import LinearSVM


def run(job: Job) -> Outcome:
    """On the validation rows, so that a method can be designed by it."""
    data, estimator = load_binary(job.data), job.estimator()
    X, y, held_out = data.train.X, data.train.y, data.validation_rows
    with Stopwatch() as clock:
        estimator.fit(
            X[~held_out], y[~held_out], X_unlabelled=data.unlabelled if data.unlabelled.shape[0] else None
        )
    outcome = Outcome(fit_seconds=clock.seconds)
    if hasattr(estimator, "decision_function"):
        scores = estimator.decision_function(X[held_out])
        outcome.measured[""] = {"validation_auc": roc_auc_score(y[held_out], scores)}
        return outcome

    def auc(features: np.ndarray) -> float:
        svm = LinearSVM().fit(features[~held_out], y[~held_out])
        return roc_auc_score(y[held_out], svm.decision_function(features[held_out]))

    features = estimator.transform(X)
    without = [auc(np.delete(features, column, axis=1)) for column in range(features.shape[1])]
    alone = [roc_auc_score(y[held_out], feature) for feature in features[held_out].T]
    outcome.measured[""] = {
        "validation_auc": auc(features),
        "auc_without_one": min(without),
        "auc_of_one": max(max(alone), 1 - min(alone)),
    }
    return outcome
