"""Two-sided intervals over seeds, folds and resampled test rows. `alpha` is the chance of a miss."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

Repeat = tuple[int, int]  # A fold and a seed.


class Interval(NamedTuple):
    low: float
    high: float


Intervals = Callable[[float], Interval]  # One for any `alpha`.


def of_mean(
    values: Sequence[float], replicates: Collection[float] = (), repeats: Sequence[Repeat] = ()
) -> Intervals:
    """For the mean of `values`, which has the `replicates` on resampled test rows.

    `repeats` gives each value's fold and seed. By default each is a seed of one fold.

    Seeds and data each get their own t quantile (Banerjee's interval). One quantile at
    Satterthwaite's degrees of freedom misses too often when the seeds are few and dominate.
    """
    repeats = repeats or [(0, seed) for seed in range(len(values))]
    folds, seeds = zip(*repeats, strict=True)
    by_fold = _means(folds, values)
    by_seed = _means(seeds, [value - by_fold[fold] for fold, value in zip(folds, values, strict=True)])
    n_folds, n_seeds, mean = len(by_fold), len(by_seed), fmean(values)
    of_seeds = deviation(by_seed.values()) / math.sqrt(n_seeds)
    # Nadeau and Bengio's correction for shared training rows.
    of_folds = deviation(by_fold.values()) * math.sqrt(1 / n_folds + 1 / max(n_folds - 1, 1))
    of_rows = deviation(replicates)

    def at(alpha: float) -> Interval:
        # The spread over folds holds the noise of the test rows already, so the two are never added.
        # A few folds can agree by luck: hence the floor.
        of_data = max(_t(n_folds, alpha) * of_folds, _t(len(replicates), alpha) * of_rows)
        half_width = math.hypot(_t(n_seeds, alpha) * of_seeds, of_data)
        return Interval(mean - half_width, mean + half_width)

    return at


def of_spread_ratio(ratio: float, freedoms: tuple[int, int]) -> Intervals:
    """The F interval for a ratio of two standard deviations, given the degrees of freedom of each."""
    from scipy import special

    def at(alpha: float) -> Interval:
        high, low = special.fdtri(*freedoms, [1 - alpha / 2, alpha / 2])
        return Interval(ratio / math.sqrt(high), ratio / math.sqrt(low))

    return at


def deviation(values: Collection[float]) -> float:
    """The sample standard deviation; 0 for a single value. `statistics.stdev` takes fifty times as long."""
    if len(values) < 2:
        return 0.0
    return math.dist(values, [fmean(values)] * len(values)) / math.sqrt(len(values) - 1)


def _means(keys: Sequence[int], values: Sequence[float]) -> dict[int, float]:
    pairs = list(zip(keys, values, strict=True))
    return {key: fmean([value for own, value in pairs if own == key]) for key in dict.fromkeys(keys)}


@cache
def _t(n_draws: int, alpha: float) -> float:
    from scipy import special

    return float(special.stdtrit(n_draws - 1, 1 - alpha / 2)) if n_draws > 1 else 0.0
