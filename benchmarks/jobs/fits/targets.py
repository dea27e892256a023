"""Fit a network for a user who wants only some of the labels, and score those."""

from dataclasses import replace

import numpy as np

from adios.common.thresholds import ScoreHistogram
from adios.g1_size import count_g1
from benchmarks.data.store import load
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._clock import Stopwatch
from benchmarks.jobs.fits._predicting import Recorder


def run(job: Job) -> Outcome:
    data, estimator = load(job.data), job.estimator(threshold="fixed")
    parts, n_labels = [data.train, data.validation, data.test], data.train.Y.shape[1]
    # One draw for all seeds and methods, since what a user wants does not depend on either.
    shuffled = np.random.RandomState(0).permutation(n_labels)
    targets = np.sort(shuffled[: count_g1(job.options["share"], n_labels)])
    names = data.label_names
    if job.options["labels"] == "targets":
        parts = [replace(part, Y=part.Y[:, targets]) for part in parts]
        names, targets = [names[label] for label in targets], np.arange(len(targets))
    elif "targets" in estimator.get_params():
        estimator.set_params(targets=targets)
    train, validation, test = parts

    with Stopwatch() as clock:
        estimator.fit(train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
    outcome = Outcome(fit_seconds=clock.seconds, facts={"targets": len(targets)})
    histogram = ScoreHistogram(len(targets))
    for rows, scores, _ in estimator.predict_batches(validation.X):
        histogram.add(validation.Y[rows][:, targets], scores.take(targets, axis=1))
    # One cut, on the targets alone, or the labels that a network trains on would move its F1 by themselves.
    cut = outcome.facts["cut"] = histogram.best_scaled_cuts(np.ones(1), [0.0]).cuts.item()
    batches = ((rows, scores, scores > cut) for rows, scores, _ in estimator.predict_batches(test.X))
    outcome.predictions[""] = Recorder(train, names, job.matrix_mb).of(test, batches, targets)
    return outcome
