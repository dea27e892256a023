"""Fit ADIOS, and score G2 on test rows of which some labels of G1 are given."""

import numpy as np
from scipy import sparse

from adios.common.arrays import Labels, positives
from benchmarks.data.store import load
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._clock import Stopwatch
from benchmarks.jobs.fits._predicting import Recorder


def run(job: Job) -> Outcome:
    data, estimator = load(job.data), job.estimator()
    with Stopwatch() as clock:
        estimator.fit(data.train.X, data.train.Y, X_val=data.validation.X, Y_val=data.validation.Y)
    outcome = Outcome(fit_seconds=clock.seconds, facts=dict(estimator.fit_details_))
    recorder = Recorder(data.train, data.label_names, job.matrix_mb)
    for count in job.options["given"]:
        batches = estimator.predict_batches(data.test.X, known=given(data.test.Y, estimator.g1_, count))
        outcome.predictions[f"given={count}"] = recorder.of(data.test, batches, estimator.g2_)
    return outcome


def given(Y: Labels, g1: np.ndarray, count: int) -> Labels:
    """At most `count` of each row's labels in G1, drawn at random. A larger count adds to a smaller one's."""
    rows, labels = positives(Y)
    shuffled = np.lexsort((np.random.RandomState(0).random(len(rows)), rows))
    eligible = shuffled[np.isin(labels[shuffled], g1)]
    rows, labels = rows[eligible], labels[eligible]
    kept = np.arange(len(rows)) - np.searchsorted(rows, rows) < count
    return sparse.csr_array((np.ones(kept.sum(), np.float32), (rows[kept], labels[kept])), shape=Y.shape)
