"""Made-up results folders that carry the project's own rules of judgement."""

import numpy as np
import yaml

from benchmarks.records import locations
from tests.tables.made_up import METRICS, MadeUp

PAPERS_METHODS = ["br", "plst", "mlcs", "fastxml", "mlp", "adios-rnd", "adios-mbc"]
KERNELS = ["stumps", "grids", "neural-5", "neural-20-20", "neural-100-10"]


def _config(name):
    return yaml.safe_load((locations.workflow() / "config" / f"{name}.yaml").read_text(encoding="utf-8"))


RULES = _config("verdicts")["verdicts"]
SETTINGS = _config("adios")["experiments"] | _config("ssfl")["experiments"]


def folder(path, **rules):
    return MadeUp(path, config={"verdicts": RULES | rules})


def add_scores(made, method, score, *, dataset="delicious", experiment="table4", seeds=3, **how):
    """A cell that scores `score` on every metric, or as a dictionary gives, with a little noise by seed."""
    scores = score if isinstance(score, dict) else dict.fromkeys(METRICS, score)
    paths = []
    for seed in range(seeds):
        jitter = 0.0002 * (seed - (seeds - 1) / 2) * len(method) if how.get("random", True) else 0
        metrics = {metric: value + jitter for metric, value in scores.items()}
        paths.append(made.add(experiment, dataset, method, metrics, seed=seed, **{"noise": 0.002} | how))
    return paths


def fill(made, experiment, *, methods, seeds=3, outcome=None, **settings):
    made.fill(
        experiment, methods=methods, seeds=seeds, settings=SETTINGS[experiment] | settings, outcome=outcome
    )


def add_with_papers_thresholds(made, method, score, f1, *, rule="adaptive"):
    """A cell under the common thresholds, whose F1s are `f1` under the paper's."""
    parts = {"": dict.fromkeys(METRICS, score), f"threshold={rule}": dict.fromkeys(METRICS[:2], f1)}
    for path in add_scores(made, method, score, parts=parts, facts={"threshold": "frequency"}):
        arrays = dict(np.load(path.with_suffix(".npz")))
        shifted = {f"threshold={rule}{key}": value + f1 - score for key, value in arrays.items()}
        np.savez(path.with_suffix(".npz"), **arrays, **shifted)
