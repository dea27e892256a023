"""Fit a multi-label method and score it on the test rows."""

import time
from typing import Any

import numpy as np

from adios.base import MultiLabelEstimator
from adios.g1_size import count_g1
from adios.thresholds import RULES
from benchmarks.data.store import Part, load
from benchmarks.jobs import Job, Outcome
from benchmarks.jobs._tally import Tally
from benchmarks.jobs.fits._foreign import under_protocol
from benchmarks.jobs.fits._subset import share_of
from benchmarks.metrics.bootstrap import bootstrap_weights


def run(job: Job) -> Outcome:
    data = load(job.data)
    parts = [share_of(data.train, job.options.get("train_fraction", 1), job.seed), data.validation, data.test]
    estimator = under_protocol(job.estimator())
    g2 = None
    if job.label_order is not None:
        g1_size = job.options.get("g1_size", getattr(estimator, "g1_size", 0.5))
        g1, g2 = np.split(job.label_order, [count_g1(g1_size, len(job.label_order))])
        if "inputs" in job.options:
            from_g1 = job.options["inputs"] == "g1"
            parts = [
                Part(part.Y[:, g1] if from_g1 else part.X, part.Y[:, g2], part.groups, part.rows)
                for part in parts
            ]
            g2 = None
    train, validation, test = parts

    started = time.perf_counter()
    estimator.fit(train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
    outcome = Outcome(
        fit_seconds=time.perf_counter() - started, facts=dict(getattr(estimator, "fit_details_", {}))
    )
    outcome.facts["validation_objective"] = estimator.score(validation.X, validation.Y)

    # The ablation compares threshold rules on the models of Table 4, which are the runs with no options.
    rules = {} if job.options else _other_rules(estimator, train, validation)
    _score(outcome, estimator, rules, test, g2, job.protocol["replicates"])
    return outcome


def _other_rules(estimator: MultiLabelEstimator, train: Part, validation: Part) -> dict[str, Any]:
    return {
        f"threshold={rule}": estimator.thresholds_
        if rule == estimator.threshold
        else estimator.fit_thresholds(rule, train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
        for rule in RULES
    }


def _score(
    outcome: Outcome,
    estimator: MultiLabelEstimator,
    rules: dict[str, Any],
    test: Part,
    g2: np.ndarray | None,
    n_replicates: int,
) -> None:
    weights = bootstrap_weights(test.Y.shape[0], test.groups, n_replicates)
    tallies = {part: Tally(test.Y.shape[1], n_replicates) for part in ["", *rules]}
    if g2 is not None and len(g2):
        tallies["g2"] = Tally(len(g2), n_replicates)
    for rows, scores, predicted in estimator.predict_batches(test.X):
        Y, drawn = test.Y[rows], weights[:, rows]
        tallies[""].add(drawn, Y, predicted, scores)
        for part, rule in rules.items():
            tallies[part].add(drawn, Y, rule.predict(test.X[rows], scores))
        if "g2" in tallies:
            tallies["g2"].add(drawn, Y[:, g2], predicted[:, g2], scores[:, g2])
    for part, tally in tallies.items():
        tally.report(outcome, part)
