"""Two-sided intervals over seeds, folds and resampled test rows. `alpha` is the chance of a miss."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def of_mean(
    values: np.ndarray,
    replicates: np.ndarray | None = None,
    *,
    alpha: float,
    repeats: Sequence[tuple[int, int]] | None = None,
) -> Interval:
    """For the mean of `values`, which has the `replicates` on resampled test rows.

    `repeats` gives each value's fold and seed. By default each is a seed of one fold.

    Seeds and data each get their own t quantile (Banerjee's interval). One quantile at
    Satterthwaite's degrees of freedom misses too often when the seeds are few and dominate.
    """
    folds, seeds = np.transpose(repeats or [(0, seed) for seed in range(len(values))])
    by_fold, of_fold = _means(values, folds)
    by_seed, _ = _means(values - by_fold[of_fold], seeds)
    over_seeds = _half_width(by_seed, alpha) / np.sqrt(len(by_seed))
    # The spread over folds holds the noise of the test rows already, so the two are never added. It has
    # Nadeau and Bengio's correction for shared training rows. A few folds can agree by luck: hence the floor.
    k = len(by_fold)
    over_folds = _half_width(by_fold, alpha) * np.sqrt(1 / k + 1 / max(k - 1, 1))
    over_rows = 0.0 if replicates is None else _half_width(replicates, alpha)
    mean, half_width = float(np.mean(values)), float(np.hypot(over_seeds, max(over_folds, over_rows)))
    return Interval(mean - half_width, mean + half_width)


def of_spread_ratio(ratio: float, freedoms: tuple[int, int], *, alpha: float) -> Interval:
    """The F interval for a ratio of two standard deviations, given the degrees of freedom of each."""
    low, high = ratio / np.sqrt(special.fdtri(*freedoms, [1 - alpha / 2, alpha / 2]))
    return Interval(float(low), float(high))


def _means(values: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean for each distinct key, and where each value's is."""
    _, places, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return np.bincount(places, values) / sizes, places


def _half_width(draws: np.ndarray, alpha: float) -> float:
    if len(draws) == 1:  # The one run of a deterministic method.
        return 0.0
    return float(special.stdtrit(len(draws) - 1, 1 - alpha / 2) * np.std(draws, ddof=1))
