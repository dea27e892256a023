"""Comparing methods over several datasets by their ranks (Demšar, JMLR 2006)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

ALPHA = 0.05
# Both tests are large-sample ones. With fewer datasets than the paper's five, nothing is concluded.
ENOUGH_DATASETS = 5


@dataclass(frozen=True)
class Ranking:
    mean_ranks: dict[str, float]  # 1 is best. Tied methods share the mean of their places.
    n_datasets: int
    friedman_p: float  # Of the hypothesis that all the methods are alike.
    critical_difference: float  # Bonferroni-Dunn: between one control and each other method.

    @classmethod
    def of(cls, scores: Mapping[str, Sequence[float]]) -> Self:
        """Rank two or more methods by their scores, one for each dataset. Higher is better."""
        import numpy as np  # Here, because the Snakefile imports this module.
        from scipy import special

        table = np.array(list(scores.values()))
        k, n = table.shape
        ranks = 0.5 + (table[:, None] > table).sum(axis=0) + (table[:, None] == table).sum(axis=0) / 2
        # Written as a ratio of sums of squares, the statistic needs no separate correction for ties.
        centred = ranks - (k + 1) / 2
        total = np.sum(centred**2)
        statistic = (k - 1) * np.sum(centred.sum(axis=1) ** 2) / total if total else 0.0
        q = special.ndtri(1 - ALPHA / (2 * (k - 1)))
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
