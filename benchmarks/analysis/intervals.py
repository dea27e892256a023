"""Two-sided intervals over seeds and resampled test rows. `alpha` is the chance of missing the truth."""

from dataclasses import dataclass

import numpy as np
from scipy import special


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def of_mean(values: np.ndarray, replicates: np.ndarray | None = None, *, alpha: float) -> Interval:
    """For the mean of `values`, one a seed, which has the `replicates` on resampled test rows.

    Each source's standard error gets its own t quantile (Banerjee's interval). One quantile at
    Satterthwaite's degrees of freedom misses too often when the seeds are few and dominate.
    """
    over_seeds = _half_width(values, alpha) / np.sqrt(len(values))
    over_rows = 0.0 if replicates is None else _half_width(replicates, alpha)
    mean, half_width = float(np.mean(values)), float(np.hypot(over_seeds, over_rows))
    return Interval(mean - half_width, mean + half_width)


def of_spread_ratio(ratio: float, freedoms: tuple[int, int], *, alpha: float) -> Interval:
    """The F interval for a ratio of two standard deviations, given the degrees of freedom of each."""
    low, high = ratio / np.sqrt(special.fdtri(*freedoms, [1 - alpha / 2, alpha / 2]))
    return Interval(float(low), float(high))


def _half_width(draws: np.ndarray, alpha: float) -> float:
    if len(draws) == 1:  # The one run of a deterministic method.
        return 0.0
    return float(special.stdtrit(len(draws) - 1, 1 - alpha / 2) * np.std(draws, ddof=1))
