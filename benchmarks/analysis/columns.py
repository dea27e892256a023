"""The metrics as columns of a table: under what name, in what unit, and which way is better."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.records.formats import Record

F1 = ("macro_f1", "micro_f1")
PAPERS = (*F1, "p@1", "p@5", "p@10")
QUALITY = (*F1, "p@5")  # Their mean is the metric `quality`.
COSTS = ("fit_seconds", "peak_rss_mb")

_TITLES = {
    "macro_f1": "maF1",
    "micro_f1": "miF1",
    "example_f1": "Example F1",
    "subset_accuracy": "Subset accuracy",
    "hamming_loss": "Hamming loss",
    "ranking_loss": "Ranking loss",
    "lrap": "LRAP",
    "auc": "AUC",
    "map": "mAP",
    "coverage": "Coverage",
    "one_error": "One-error",
    "log_loss": "Log loss",
    "p@": "P@",
    "ndcg@": "nDCG@",
    "psp@": "PSP@",
    "quality": "Quality",
    "empty_labels": "Empty labels",
    "fit_seconds": "Time (s)",
    "peak_rss_mb": "Memory (MB)",
}
# Those that are not shown in percent.
_DIGITS = {"auc": 4, "coverage": 2, "log_loss": 4, "empty_labels": 1, "fit_seconds": 2, "peak_rss_mb": 0}


@dataclass(frozen=True)
class Column:
    name: str
    lower_is_better: bool = False
    percent: bool = True
    digits: int = 2

    @property
    def title(self) -> str:
        return title(self.name)

    @property
    def full_title(self) -> str:
        """For a reader who does not know the paper's headings."""
        return {"macro_f1": "Macro-F1", "micro_f1": "Micro-F1"}.get(self.name, self.title)

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    @property
    def sign(self) -> int:
        """What turns a value into one of which more is better."""
        return -1 if self.lower_is_better else 1

    def signed(self, difference: float) -> str:
        return f"{self.scale * difference:+z,.{self.digits}f}".replace("-", "−")


def title(metric: str) -> str:
    stem, at, k = metric.partition("@")
    return _TITLES[stem + at] + k if stem + at in _TITLES else metric


def applies(metric: str, summary: Record) -> bool:
    """P@k says nothing of a dataset with fewer than k labels: every ranking scores the same."""
    stem, _, k = metric.partition("@")
    return stem != "p" or summary.get("labels", math.inf) >= int(k)


def described(metric: str, record: Record, values: Sequence[float]) -> Column:
    """From a record that holds the metric, and some of its values."""
    lower = metric in COSTS or record.get("metrics", {}).get(metric, {}).get("better") == "lower"
    if metric in record.get("scored_by", {}):  # A user's, of any size: four digits of a usual value.
        usual = statistics.median([abs(value) for value in values if value] or [1])
        digits = 3 - math.floor(math.log10(usual))
        return Column(metric, lower, percent=False, digits=min(max(digits, 0), 12))
    return Column(metric, lower, percent=metric not in _DIGITS, digits=_DIGITS.get(metric, 2))
