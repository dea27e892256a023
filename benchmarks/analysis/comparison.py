"""Two methods, set against each other on each dataset and then across the datasets."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from benchmarks.analysis import columns
from benchmarks.analysis.columns import Column
from benchmarks.analysis.contrasts import Unpaired, contrast
from benchmarks.analysis.intervals import Interval
from benchmarks.analysis.ranks import by_family
from benchmarks.errors import UserError
from benchmarks.records.formats import Damaged
from benchmarks.records.results import Entry, Results

LEVEL = 0.05
# Of n differences, all fall one way with the chance 2 / 2^n, which is the test's smallest p.
ENOUGH_DATASETS = math.ceil(math.log2(2 / LEVEL))

Outcome = Literal["win", "tie", "loss", "no interval"]


@dataclass(frozen=True)
class Difference:
    """Of the first method from the second, on the folds and seeds that they share."""

    dataset: str
    column: Column
    means: tuple[float, float]
    seeds: int | None  # Each fold draws its own. None where neither method is random.
    entries: tuple[Entry, ...] = field(repr=False)
    interval: Interval | None = None
    remark: str = ""  # Why there is no interval.

    @property
    def value(self) -> float:
        return round(self.means[0] - self.means[1], 14) + 0.0  # Rounding error is no lead.

    @property
    def outcome(self) -> Outcome:
        if self.interval is None:
            return "no interval"
        if self.interval.low <= 0 <= self.interval.high or not self.value:
            return "tie"
        return "win" if self.column.sign * self.value > 0 else "loss"


@dataclass(frozen=True)
class Tally:
    """One metric, across the datasets."""

    column: Column
    outcomes: Counter[Outcome]
    p: float | None = None  # Of Wilcoxon's signed-rank test. None if the families of datasets are too few.
    verdict: str = "too few datasets"


@dataclass(frozen=True)
class Comparison:
    methods: tuple[str, str]
    differences: list[Difference]
    tallies: list[Tally]
    counted: list[str]  # The datasets of the tallies.
    left_out: list[str]  # Those that only one of the methods finished.

    def as_json(self) -> dict[str, Any]:
        """In the units of metrics.csv."""
        by_dataset = [
            {
                "dataset": each.dataset,
                "metric": each.column.name,
                "better": "lower" if each.column.lower_is_better else "higher",
                "a": each.means[0],
                "b": each.means[1],
                "difference": each.value,
                "low": each.interval and each.interval.low,
                "high": each.interval and each.interval.high,
                "outcome": each.outcome,
            }
            for each in self.differences
        ]
        across = [
            {
                "metric": each.column.name,
                "wins": each.outcomes["win"],
                "ties": each.outcomes["tie"],
                "losses": each.outcomes["loss"],
                "p": each.p,
                "conclusion": each.verdict,
            }
            for each in self.tallies
        ]
        return {"a": self.methods[0], "b": self.methods[1], "differences": by_dataset, "across": across}


def compare(results: Results, first: str, second: str) -> Comparison:
    results = replace(results, entries=results.main_entries)
    own = [[e for e in results.entries if e.method == method] for method in (first, second)]
    finished = [{entry.dataset for entry in entries if entry.state == "done"} for entries in own]
    datasets = [name for name in results.datasets if all(name in each for each in finished)]
    if not datasets:
        raise UserError(f"{first} and {second} have finished no dataset in common. See `adios-bench status`.")
    shown = columns_of(results, own[0][0].experiment)
    differences = [
        found
        for dataset in datasets
        for column in shown
        if columns.applies(results, dataset, column.name)
        and (found := difference(column, *([e for e in entries if e.dataset == dataset] for entries in own)))
    ]
    if not differences:
        names = ", ".join(column.name for column in shown)
        raise UserError(f"{first} and {second} cannot be compared in {names}: no dataset has it for both.")
    # A stand-in beside its original would count the same data twice.
    counted = [name for name in datasets if results.datasets[name].get("stands_in_for") not in datasets]
    by_column = ([d for d in differences if d.column == c and d.dataset in counted] for c in shown)
    left_out = sorted(finished[0] ^ finished[1])
    tallies = [_tally(results, found) for found in by_column if found]
    return Comparison((first, second), differences, tallies, counted, left_out)


def columns_of(results: Results, experiment: str) -> list[Column]:
    return columns.chosen(results, experiment, columns.PAPERS if experiment == "table4" else ["auc"])


def difference(column: Column, first: Sequence[Entry], second: Sequence[Entry]) -> Difference | None:
    """None unless both have the metric in some fold."""
    paired = contrast(column.name, [(1, first), (-1, second)])
    if paired is None:
        return None
    ours, theirs = (float(np.mean([e.metrics[column.name] for e in entries])) for _, entries in paired.terms)
    found = Difference(first[0].dataset, column, (ours, theirs), paired.seeds, tuple(paired.entries))
    try:
        return replace(found, interval=paired.interval(alpha=LEVEL))
    except (Damaged, Unpaired) as error:
        return replace(found, remark=str(error))


def _tally(results: Results, differences: list[Difference]) -> Tally:
    tally = Tally(differences[0].column, Counter(each.outcome for each in differences))
    leads = by_family({each.dataset: each.column.sign * each.value for each in differences}, results.datasets)
    if len(leads) < ENOUGH_DATASETS:
        return tally
    gains = np.array([lead for lead in leads if lead])
    from scipy import stats  # Here, because it takes a second.

    p = float(stats.wilcoxon(gains).pvalue) if len(gains) else 1.0
    is_ahead = np.sign(gains) @ stats.rankdata(abs(gains)) > 0
    return replace(
        tally, p=p, verdict="no clear difference" if p >= LEVEL else "better" if is_ahead else "worse"
    )
