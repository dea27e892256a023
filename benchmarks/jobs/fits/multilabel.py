"""Fit a multi-label method, and predict the validation and test rows."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from adios.base import MultiLabelEstimator
from adios.common.thresholds import RULES, Thresholds
from adios.g1_size import count_g1
from benchmarks.data.store import Part, load
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._foreign import under_protocol
from benchmarks.jobs.fits._predicting import Recorder
from benchmarks.jobs.fits._subset import share_of
from benchmarks.records.predictions import Predictions, marks


def run(job: Job) -> Outcome:
    data = load(job.data)
    parts = [share_of(data.train, job.options.get("train_fraction", 1), job.seed), data.validation, data.test]
    estimator, names, g2 = under_protocol(job.estimator()), data.label_names, np.arange(0)
    if job.label_order is not None:
        g1_size = job.options.get("g1_size", getattr(estimator, "g1_size", 0.5))
        g1, g2 = np.split(job.label_order, [count_g1(g1_size, len(job.label_order))])
        if "inputs" in job.options:
            from_g1 = job.options["inputs"] == "g1"
            parts = [replace(part, X=part.Y[:, g1] if from_g1 else part.X, Y=part.Y[:, g2]) for part in parts]
            names, g2 = [names[label] for label in g2], g2[:0]
    train, validation, test = parts

    started = time.perf_counter()
    estimator.fit(train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
    facts = getattr(estimator, "fit_details_", {}) | {"threshold": estimator.threshold}
    outcome = Outcome(fit_seconds=time.perf_counter() - started, facts=facts)

    rules = {} if "train_fraction" in job.options else _rules(estimator, train, validation)
    recorder = Recorder(train, names, job.matrix_mb)
    outcome.predictions = _under_rules(recorder, estimator, rules, test)
    if len(g2):
        outcome.predictions["g2"] = recorder.of(test, estimator.predict_batches(test.X), g2)
    outcome.predictions["validation"] = recorder.of(validation, estimator.predict_batches(validation.X))
    return outcome


def _rules(estimator: MultiLabelEstimator, train: Part, validation: Part) -> dict[str, Thresholds]:
    return {
        f"threshold={rule}": estimator.thresholds_
        if rule == estimator.threshold
        else estimator.fit_thresholds(rule, train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
        for rule in RULES
    }


def _under_rules(
    recorder: Recorder, estimator: MultiLabelEstimator, rules: dict[str, Thresholds], test: Part
) -> dict[str, Predictions]:
    """The method's own predictions, and the decisions of each rule on the same scores."""
    decided: dict[str, list[sparse.csr_array]] = {part: [] for part in rules}

    def batches() -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        for rows, scores, predicted in estimator.predict_batches(test.X):
            for part, rule in rules.items():
                decided[part].append(marks(rule.predict(test.X[rows], scores)))
            yield rows, scores, predicted

    own = recorder.of(test, batches())
    return {"": own} | {
        part: replace(own, scores=None, decisions=sparse.vstack(blocks, format="csr"))
        for part, blocks in decided.items()
    }
