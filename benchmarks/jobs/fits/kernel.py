"""Train one of the poster's kernels once, and take it through each of the pipelines asked for.

`options["parts"]` maps a part's name to its settings:

    stages         "A" (RankBoost's own score), "AD", "ABD", "ACD" or "ABCD"
    rounds         use only this many of RankBoost's rounds
    landmarks      I_sample, for stage B
    orthogonalise  for stage B; false unless given
    draw           which random draw of the landmarks and the projection; 0 unless given
    scale          a key of SCALES; "raw" unless given
"""

import logging
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import roc_auc_score

from benchmarks.data.store import BinaryDataset, load_binary
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._predicting import Rankings
from kernel_features.features import KernelFeatures
from kernel_features.rankboost import RankBoost
from kernel_features.svm import LinearSVM

logger = logging.getLogger(__name__)

SCALES = {"raw": None, "normalised": 10.0}
"""The root-mean-square distance of the rows from their mean when they reach the SVM.

"raw", the stated scale, leaves it as the formulas give it. "normalised" gives every stage the same one.
"""

N_COMPONENTS = 100

Results = dict[str, tuple[np.ndarray, dict[str, Any]]]  # By scale: test scores, and facts about the SVM.


@dataclass(frozen=True)
class Stages:
    """All that decides a part's features, but for their scale. Parts that agree on it share them."""

    stages: str
    rounds: int | None = None
    landmarks: int | None = None
    orthogonalise: bool = False
    draw: int = 0


def run(job: Job) -> Outcome:
    data = load_binary(job.data)
    outcome = Outcome()
    plan = _plan(job.options["parts"], data.unlabelled.shape[0], outcome)
    started = time.perf_counter()
    kernel = job.estimator().fit(data.train.X, data.train.y)
    outcome.fit_seconds = time.perf_counter() - started
    if isinstance(kernel, RankBoost):
        outcome.facts["auc_by_round"] = _auc_by_round(kernel, data)
    else:
        outcome.facts["alignment"] = kernel.score(data.test.X, data.test.y)

    rankings = Rankings(data.test)
    for number, (stages, by_scale) in enumerate(plan.items(), start=1):
        logger.info("pipeline %d of %d, with stages %s", number, len(plan), stages.stages)
        if not isinstance(kernel, RankBoost) and (stages.rounds or "B" not in stages.stages):
            raise UserError(f"Only RankBoost has rounds, or can go without stage B: {stages}.")
        model = kernel.prefix(stages.rounds) if stages.rounds else kernel
        results: Results
        if stages.stages == "A":
            results = dict.fromkeys(by_scale, (model.decision_function(data.test.X), {}))
        else:
            results = _classify(_features(model, stages, job.seed), data, list(by_scale))
        for scale, (scores, facts) in results.items():
            for name in by_scale[scale]:
                if not facts.get("converged", True):
                    outcome.skipped[name] = (
                        f"The SVM did not converge: its duality gap is {facts['gap']:.2g}."
                    )
                    continue
                outcome.predictions[name] = rankings.of(scores)
                if facts:
                    outcome.facts.setdefault("svm", {})[name] = facts
    return outcome


def _plan(parts: dict[str, Any], n_unlabelled: int, outcome: Outcome) -> dict[Stages, dict[str, list[str]]]:
    """The names of the parts that can be run, by their features and then their scale."""
    plan: dict[Stages, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, part in parts.items():
        stages, scale = _read_part(name, part)
        if (stages.landmarks or 0) > n_unlabelled:
            reason = f"I_sample is {stages.landmarks}, but there are only {n_unlabelled} unlabelled rows."
            outcome.skipped[name] = reason
        else:
            plan[stages][scale].append(name)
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


def _features(kernel: Any, stages: Stages, seed: int) -> KernelFeatures:
    return KernelFeatures(
        FrozenEstimator(kernel),
        n_landmarks=stages.landmarks,
        orthogonalise=stages.orthogonalise,
        n_components=N_COMPONENTS if "C" in stages.stages else None,
        compact=True,
        random_state=int(np.random.SeedSequence([seed, stages.draw]).generate_state(1)[0]),
    )


def _classify(features: KernelFeatures, data: BinaryDataset, scales: list[str]) -> Results:
    """Stage D at each scale."""
    train = features.fit_transform(data.train.X, data.train.y, X_unlabelled=data.unlabelled)
    test = features.transform(data.test.X)
    results = {}
    for scale in scales:
        radius = SCALES[scale] or features.raw_radius_
        factor = radius / features.raw_radius_ if features.raw_radius_ else 1.0
        # C = 1 on features multiplied by a factor ranks rows as C = factor² does on the features themselves.
        svm = LinearSVM(C=factor**2).fit(train, data.train.y)
        facts = {"radius": radius, "gap": float(svm.gap_), "converged": bool(svm.gap_ <= svm.tol)}
        results[scale] = svm.decision_function(test), facts
    return results


def _auc_by_round(model: RankBoost, data: BinaryDataset) -> dict[str, list]:
    rounds = np.unique(np.geomspace(1, model.n_rounds, 30).round().astype(int))
    curves = {"rounds": rounds.tolist()}
    for name, part in {"train": data.train, "test": data.test}.items():
        scores = model.transform(part.X) @ (np.arange(model.n_rounds)[:, None] < rounds).astype(np.float64)
        curves[name] = [float(roc_auc_score(part.y, column)) for column in scores.T]
    return curves
