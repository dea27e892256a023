"""Train one of the poster's kernels once, and take it through each of the pipelines asked for.

`options["parts"]` maps a part's name to its settings:

    stages         "A" (RankBoost's own score), "AD", "ABD", "ACD" or "ABCD"
    rounds         use only this many of RankBoost's rounds
    landmarks      I_sample, for stage B; every unlabelled row, if there are fewer
    orthogonalise  for stage B; false unless given
    draw           which random draw of the landmarks and the projection; 0 unless given
    scale          a key of SCALES; "raw" unless given

`options["effective_rank"]` asks for that of RankBoost's Φ too.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.data.store import BinaryDataset, load_binary
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._clock import Stopwatch
from benchmarks.jobs.fits._predicting import Rankings
from kernel_features.base import spread
from kernel_features.gram import gram_of
from kernel_features.measure import effective_rank
from kernel_features.pipelines import Stages, auc_by_round, score_pipelines
from kernel_features.rankboost import RankBoost

SCALES = {"raw": None, "normalised": 10.0}
"""The root-mean-square distance of the rows from their mean when they reach the SVM.

"raw", the stated scale, leaves it as the formulas give it. "normalised" gives every stage the same one.
"""

RANK_ROWS = 2000  # The most training rows that the effective rank is measured on.

Plan = dict[Stages, dict[float | None, list[str]]]  # The parts' names, by their features and their radius.


def run(job: Job) -> Outcome:
    data = load_binary(job.data)
    outcome = Outcome()
    plan = _plan(job.options["parts"], data.unlabelled.shape[0], outcome)
    kernel = job.estimator()
    for stages in plan:
        if stages.needs_rankboost and not isinstance(kernel, RankBoost):
            raise UserError(f"Only RankBoost has rounds, or can go without stage B: {stages}.")
    with Stopwatch() as clock:
        kernel.fit(data.train.X, data.train.y)
    outcome.fit_seconds = clock.seconds
    if isinstance(kernel, RankBoost):
        outcome.facts["auc_by_round"] = _auc_by_round(kernel, data)
        if job.options.get("effective_rank"):
            phi = kernel.transform(data.train.X[spread(len(data.train.y), RANK_ROWS)])
            outcome.facts["effective_rank"] = effective_rank(gram_of(phi.astype(np.float64)))
    else:
        outcome.facts["alignment"] = kernel.score(data.test.X, data.test.y)

    rankings = Rankings(data.test)
    for stages, radius, scores, facts in score_pipelines(
        kernel,
        plan,
        data.train.X,
        data.train.y,
        X_unlabelled=data.unlabelled,
        X_test=data.test.X,
        seed=job.seed,
    ):
        for name in plan[stages][radius]:
            if not facts.get("converged", True):
                outcome.skipped[name] = f"The SVM did not converge: its duality gap is {facts['gap']:.2g}."
                continue
            outcome.predictions[name] = rankings.of(scores)
            if facts:
                outcome.facts.setdefault("svm", {})[name] = facts
    return outcome


def _plan(parts: dict[str, Any], n_unlabelled: int, outcome: Outcome) -> Plan:
    """The names of the parts that can be run."""
    plan: Plan = defaultdict(lambda: defaultdict(list))
    for name, part in parts.items():
        stages, scale = _read_part(name, part)
        if (stages.landmarks or 0) > n_unlabelled:
            if not n_unlabelled:
                outcome.skipped[name] = "Stage B needs unlabelled rows, and there are none."
                continue
            stages = replace(stages, landmarks=n_unlabelled)
            outcome.facts.setdefault("fewer_landmarks", {})[name] = n_unlabelled
        plan[stages][SCALES[scale]].append(name)
    return plan


def _read_part(name: str, part: dict[str, Any]) -> tuple[Stages, str]:
    """Settings of a stage that the part lacks are dropped, so that they do not stop it from sharing."""
    if unknown := set(part) - {"scale", *Stages.__annotations__}:
        raise UserError(f"Part {name!r} has unknown settings: {', '.join(sorted(unknown))}.")
    stages, scale = part.get("stages"), part.get("scale") or "raw"
    if stages not in ("A", "AD", "ABD", "ACD", "ABCD"):
        raise UserError(f"Part {name!r} has stages {stages!r}; choose from A, AD, ABD, ACD and ABCD.")
    if scale not in SCALES:
        raise UserError(f"Part {name!r} has scale {scale!r}; choose from {', '.join(SCALES)}.")
    rounds, draw = part.get("rounds"), part.get("draw", 0)
    if "B" not in stages:
        return Stages(stages, rounds, draw=draw if "C" in stages else 0), scale
    if not part.get("landmarks"):
        raise UserError(f"Part {name!r} has stage B, so it needs a number of landmarks.")
    return Stages(stages, rounds, part["landmarks"], part.get("orthogonalise", False), draw), scale


def _auc_by_round(model: RankBoost, data: BinaryDataset) -> dict[str, list]:
    rounds = np.unique(np.geomspace(1, model.n_rounds, 30).round().astype(int))
    parts = {"train": data.train, "test": data.test}
    curves = {name: auc_by_round(model, part.X, part.y, rounds) for name, part in parts.items()}
    return {"rounds": rounds.tolist(), **curves}
