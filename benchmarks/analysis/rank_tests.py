"""The rank statistics that every report needs. Importing `scipy.stats` for them would take a second."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import special

_SHUFFLES = 9999


def ranks_of(rows: Sequence[Sequence[float]]) -> np.ndarray:
    """Within each column, from 1 for the highest. Ties share the mean of their places."""
    return pd.DataFrame(rows).rank(ascending=False).to_numpy()


def spearman(x: Sequence[float], y: Sequence[float]) -> tuple[float, float]:
    """The correlation, and its two-sided p by permutation: the usual p is too small for a few points."""
    n = len(x)
    first, second = ranks_of(list(zip(x, y, strict=True))).T - (n + 1) / 2
    if math.factorial(n) <= _SHUFFLES:
        orders = np.array(list(permutations(range(n))))
    else:  # The observed order counts as one. The seed keeps a table's bytes.
        orders = np.vstack([np.arange(n), np.random.RandomState(0).random((_SHUFFLES, n)).argsort()])
    observed, by_chance = second @ first, second[orders] @ first
    p = 2 * min(np.mean(by_chance <= observed), np.mean(by_chance >= observed))
    return float(observed / math.sqrt((first @ first) * (second @ second))), min(float(p), 1.0)


@cache
def range_quantile(k: int, alpha: float) -> float:
    """What the range of k standard normal draws exceeds with the chance `alpha`."""
    lowest, spacing = np.linspace(-10, 10, 401, retstep=True)
    weights = spacing * np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi)
    unit = 2**-45

    def chance_within(units: int) -> float:
        return k * weights @ (special.ndtr(lowest + units * unit) - special.ndtr(lowest)) ** (k - 1)

    return unit * bisect_left(range(int(20 / unit)), 1 - alpha, key=chance_within)
