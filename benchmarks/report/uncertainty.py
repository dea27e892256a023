"""A score with the interval that figures draw around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.analysis import intervals
from benchmarks.records.formats import Damaged, read_arrays, without_folder
from benchmarks.records.results import Entry


class Estimate(NamedTuple):
    mean: float = np.nan
    low: float = np.nan
    high: float = np.nan
    problem: str = ""  # Why a measured score has no interval.


def estimate(entries: Sequence[Entry], metrics: Sequence[str]) -> Estimate:
    """The mean of the metrics in percent, in its 95% interval over folds, seeds and resampled test rows."""
    done = [entry for entry in entries if all(metric in entry.metrics for metric in metrics)]
    if not done:
        return Estimate()
    values = 100 * np.array([np.mean([entry.metrics[metric] for metric in metrics]) for entry in done])
    try:
        replicates = [each for entry in done for each in _replicates(entry, metrics)]
    except Damaged as error:
        return Estimate(values.mean(), problem=without_folder(error, done[0].path))
    # Every run draws the same resamples in the same order, so the shortest is a prefix of the others.
    shared = min(map(len, replicates))
    resampled = 100 * np.mean([r[:shared] for r in replicates], axis=0)
    interval = intervals.of_mean(values, resampled, alpha=0.05, repeats=[(e.fold, e.seed) for e in done])
    return Estimate(values.mean(), interval.low, interval.high)


def _replicates(entry: Entry, metrics: Sequence[str]) -> list[np.ndarray]:
    stored = read_arrays(entry.path, *(f"{entry.part}|{metric}" for metric in metrics))
    return [each.astype(float) for each in stored.values()]
