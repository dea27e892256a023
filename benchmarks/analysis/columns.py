"""The metrics as columns of a table: which are shown, under what name, and which way is better."""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.records.results import Results

PAPERS = ("macro_f1", "micro_f1", "p@1", "p@5", "p@10")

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
    "empty_labels": "Empty labels",
    "fit_seconds": "Time (s)",
    "peak_rss_mb": "Memory (MB)",
}
# With their digits.
_NOT_IN_PERCENT = {
    "auc": 4,
    "coverage": 2,
    "log_loss": 4,
    "empty_labels": 1,
    "fit_seconds": 2,
    "peak_rss_mb": 0,
}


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
    def scale(self) -> int:
        return 100 if self.percent else 1

    @property
    def sign(self) -> int:
        """What turns a value into one of which more is better."""
        return -1 if self.lower_is_better else 1

    def signed(self, difference: float) -> str:
        return f"{self.scale * difference:+,.{self.digits}f}".replace("-", "−")


def title(metric: str) -> str:
    stem, at, k = metric.partition("@")
    return _TITLES[stem + at] + k if stem + at in _TITLES else metric


def applies(results: Results, dataset: str, metric: str) -> bool:
    """P@k says nothing where there are fewer than k labels: every ranking scores the same."""
    k = re.fullmatch(r"p@(\d+)", metric)
    return not k or results.datasets[dataset].get("labels", math.inf) >= int(k[1])


def chosen(results: Results, experiment: str, default: Sequence[str] = PAPERS) -> list[Column]:
    """All that the user chose, or else those of the `default` metrics that apply to some dataset."""
    datasets = results.datasets_in(experiment)
    useful = [name for name in default if any(applies(results, dataset, name) for dataset in datasets)]
    return [
        described(results, experiment, name) for name in results.config.get("metrics") or useful or default
    ]


def described(results: Results, experiment: str, metric: str) -> Column:
    entries = [entry for entry in results.select(experiment) if metric in entry.metrics]
    record = entries[0].record if entries else {}
    lower = metric in COSTS or record.get("metrics", {}).get(metric, {}).get("better") == "lower"
    if metric in record.get("scored_by", {}):  # A user's, of any size: four digits of a usual value.
        usual = statistics.median([abs(e.metrics[metric]) for e in entries if e.metrics[metric]] or [1])
        return Column(metric, lower, False, min(max(3 - math.floor(math.log10(usual)), 0), 12))
    return Column(metric, lower, metric not in _NOT_IN_PERCENT, _NOT_IN_PERCENT.get(metric, 2))
