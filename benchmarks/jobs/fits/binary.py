"""Fit one of the poster's methods on the training and unlabelled rows, and score the test rows."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import has_fit_parameter

from benchmarks.data.store import BinaryPart, load_binary
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job, Outcome, Trial
from benchmarks.jobs.fits._clock import Stopwatch
from benchmarks.jobs.fits._predicting import Rankings
from kernel_features.svm import LinearSVM


def run(job: Job) -> Outcome:
    data, outcome = load_binary(job.data), Outcome()
    estimator = job.estimator()
    with Stopwatch() as clock:
        svm = _fit(estimator, data.train.X, data.train.y, data.unlabelled)
    outcome.fit_seconds = clock.seconds
    if svm is not None:
        outcome.facts["features"] = svm.n_features_in_
    outcome.predictions[""] = Rankings(data.test).of(_scores(estimator, svm, data.test.X))
    return outcome


def trial(job: Job) -> Trial:
    """The task has no validation rows of its own, so a trial holds out a fifth of the training rows."""
    data, estimator = load_binary(job.data), job.estimator()
    X, y, held_out = data.train.X, data.train.y, data.validation_rows
    with Stopwatch() as clock:
        svm = _fit(estimator, X[~held_out], y[~held_out], data.unlabelled)
    validation, test = (
        Rankings(part).of(_scores(estimator, svm, part.X))
        for part in (BinaryPart(X[held_out], y[held_out], None), data.test)
    )
    return Trial(validation, test, clock.seconds)


def fitted_scores(estimator: Any, X: Any, y: np.ndarray, X_unlabelled: Any, X_scored: Any) -> np.ndarray:
    """Fit, then score `X_scored`: by the estimator's own score, or else by the SVM on its features."""
    return _scores(estimator, _fit(estimator, X, y, X_unlabelled), X_scored)


def _fit(estimator: Any, X: Any, y: np.ndarray, X_unlabelled: Any) -> LinearSVM | None:
    """Fit the estimator, and the challenge's SVM if it has no score of its own."""
    if not (hasattr(estimator, "decision_function") or hasattr(estimator, "transform")):
        raise UserError(f"{type(estimator).__name__} needs a decision_function or a transform.")
    takes_them = X_unlabelled.shape[0] and has_fit_parameter(estimator, "X_unlabelled")
    estimator.fit(X, y, **({"X_unlabelled": X_unlabelled} if takes_them else {}))
    if hasattr(estimator, "decision_function"):
        return None
    return LinearSVM().fit(_checked(estimator, "transform", X, ndim=2), y)


def _scores(estimator: Any, svm: LinearSVM | None, X: Any) -> np.ndarray:
    if svm is None:
        return _checked(estimator, "decision_function", X, ndim=1)
    return svm.decision_function(_checked(estimator, "transform", X, ndim=2))


def _checked(estimator: Any, method: str, X: Any, *, ndim: int) -> Any:
    """What one of the estimator's methods returns for `X`, if that is finite and has a row for each row."""
    name, output = f"{type(estimator).__name__}.{method}", getattr(estimator, method)(X)
    output = output.tocsr() if sparse.issparse(output) else np.asarray(output)
    if output.ndim != ndim or output.shape[0] != X.shape[0]:
        expected = f"({X.shape[0]},)" if ndim == 1 else f"({X.shape[0]}, features)"
        raise UserError(f"{name} must return an array of shape {expected}, not {output.shape}.")
    values = np.asarray(output.data if sparse.issparse(output) else output)
    if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise UserError(f"{name} returned NaN, infinity or something else that is no finite number.")
    return output
