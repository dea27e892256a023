"""Comparing methods over several datasets by their ranks (Demšar, JMLR 2006)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Any, Self

ALPHA = 0.05
# Both tests are large-sample ones. With fewer datasets than the paper's five, nothing is concluded.
ENOUGH_DATASETS = 5


@dataclass(frozen=True)
class Ranking:
    mean_ranks: dict[str, float]  # 1 is best. Tied methods share the mean of their places.
    n_datasets: int
    friedman_p: float  # Of the hypothesis that all the methods are alike.
    critical_difference: float  # Between one control and each other method, or between any two.

    @classmethod
    def of(cls, scores: Mapping[str, Sequence[float]], *, any_pair: bool = False) -> Self:
        """Rank two or more methods by their scores, one for each dataset. Higher is better.

        The critical difference is Bonferroni-Dunn's, or Nemenyi's for `any_pair`.
        """
        import numpy as np  # Here, because the Snakefile imports this module.
        from scipy import special

        table = np.array(list(scores.values()))
        k, n = table.shape
        ranks = 0.5 + (table[:, None] > table).sum(axis=0) + (table[:, None] == table).sum(axis=0) / 2
        # Written as a ratio of sums of squares, the statistic needs no separate correction for ties.
        centred = ranks - (k + 1) / 2
        total = np.sum(centred**2)
        statistic = (k - 1) * np.sum(centred.sum(axis=1) ** 2) / total if total else 0.0
        q = _nemenyi_quantile(k) if any_pair else special.ndtri(1 - ALPHA / (2 * (k - 1)))
        return cls(
            mean_ranks=dict(zip(scores, ranks.mean(axis=1).tolist(), strict=True)),
            n_datasets=n,
            friedman_p=float(special.chdtrc(k - 1, statistic)),
            critical_difference=float(q * np.sqrt(k * (k + 1) / (6 * n))),
        )

    def differs(self, method: str, *, control: str) -> bool:
        """Whether there are datasets enough, and both tests tell the method from the control."""
        if self.n_datasets < ENOUGH_DATASETS or self.friedman_p >= ALPHA or control not in self.mean_ranks:
            return False
        return abs(self.mean_ranks[method] - self.mean_ranks[control]) >= self.critical_difference


def by_family(values: Mapping[str, float], summaries: Mapping[str, Mapping[str, Any]]) -> list[float]:
    """From a value for each dataset, the mean of each family. A dataset without one stands alone."""
    return [fmean(values[name] for name in family) for family in families(list(values), summaries)]


def families(datasets: Sequence[str], summaries: Mapping[str, Mapping[str, Any]]) -> list[list[str]]:
    found: dict[str, list[str]] = {}
    for name in datasets:
        found.setdefault(summaries[name].get("family") or name, []).append(name)
    return list(found.values())


@cache
def _nemenyi_quantile(k: int) -> float:
    from scipy import stats  # Here, because it takes a second.

    return float(stats.studentized_range.ppf(1 - ALPHA, k, float("inf"))) / 2**0.5
