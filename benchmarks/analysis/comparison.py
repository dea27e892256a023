"""Two methods, set against each other on each dataset and then across the datasets."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

from benchmarks.analysis import columns, gaps, means, views
from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import Estimate, estimate, lead
from benchmarks.analysis.frame import Fits, Frame, without_stand_ins
from benchmarks.analysis.intervals import Interval
from benchmarks.errors import UserError

Outcome = Literal["win", "tie", "loss", "no interval"]


@dataclass(frozen=True)
class Difference:
    """Of the first method from the second, on the folds and seeds that they share."""

    dataset: str
    column: Column
    estimate: Estimate
    interval: Interval | None

    @property
    def means(self) -> list[float]:
        return [fmean([value for _, value in cell]) for cell in self.estimate.cells]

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


class Comparison:
    def __init__(
        self, fits: Fits, first: str, second: str, default: tuple[str, ...] = columns.PAPERS
    ) -> None:
        """`default` is the metrics, unless the user chose others."""
        self.frame, self.methods, self.level = fits.frame, (first, second), fits.frame.level
        self.fits = fits.only(lambda entry: entry.method in self.methods)
        finished = [set(self.fits.done.where(method=method).by("dataset")) for method in self.methods]
        self.datasets = [name for name in self.frame.datasets if name in finished[0] & finished[1]]
        self.left_out = sorted(finished[0] ^ finished[1])  # Only one of the methods finished these.
        self.columns = self.fits.columns(default)
        self.differences = [each for column in self.columns for each in self.in_column(column).values()]
        self.differences.sort(key=lambda each: self.datasets.index(each.dataset))
        self.counted = without_stand_ins(self.datasets, self.frame.datasets)  # The datasets of the tallies.

    def in_column(self, column: Column, view: str = views.TEST) -> dict[str, Difference]:
        """On each dataset where both methods have the metric in some fold."""
        found = {}
        for dataset, own in self.fits.under(view).by("dataset").items():
            first, second = (own.where(method=method) for method in self.methods)
            each = estimate(lead(first, second, column.name))
            if each.effect is not None:
                interval = each.intervals(self.level) if each.intervals else None
                found[dataset] = Difference(dataset, column, each, interval)
        return found

    def counted_in(self, column: Column) -> dict[str, Difference]:
        counted = (each for each in self.differences if each.dataset in self.counted)
        return {each.dataset: each for each in counted if each.column == column}

    @property
    def enough_datasets(self) -> int:
        """Of n differences, all fall one way with the chance 2 / 2^n, which is the test's smallest p."""
        return math.ceil(math.log2(2 / self.level))

    @cached_property
    def tallies(self) -> list[Tally]:
        return [self._tally(column) for column in self.columns if self.counted_in(column)]

    @property
    def outcomes(self) -> Counter[Outcome]:
        return sum((tally.outcomes for tally in self.tallies), Counter())

    @property
    def missing(self) -> list[str]:
        """All that was asked for and does not count, with the reasons."""
        sentences = [each.estimate.remarks[0] for each in self.differences if each.estimate.is_partial]
        sentences += gaps.unfinished(self.fits)
        for dataset, own in self.fits.on(self.datasets).by("dataset").items():
            reasons = (gaps.lacking(own, column.name) for column in self.columns)
            sentences += [f"On {dataset}: {reason}" for reason in reasons if reason]
        return list(dict.fromkeys(sentences))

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
                "partial": each.estimate.is_partial,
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
        first, second = self.methods
        return {"a": first, "b": second, "differences": by_dataset, "across": across, "missing": self.missing}

    def _tally(self, column: Column) -> Tally:
        found = self.counted_in(column)
        outcomes = Counter(each.outcome for each in found.values())
        leads = means.of_families(self.frame, {name: column.sign * found[name].value for name in found})
        if len(leads) < self.enough_datasets:
            return Tally(column, outcomes)
        from scipy import stats

        gains = [each for each in leads if each]
        p = float(stats.wilcoxon(gains).pvalue) if gains else 1.0
        if p >= self.level:
            return Tally(column, outcomes, p, "no clear difference")
        signed_ranks = map(math.copysign, stats.rankdata([abs(gain) for gain in gains]), gains)
        return Tally(column, outcomes, p, "better" if sum(signed_ranks) > 0 else "worse")


def compare(frame: Frame, first: str, second: str) -> Comparison:
    """Raises `UserError` where there is nothing to compare."""
    found = Comparison(frame.main, first, second, _default_metrics(frame, first))
    why = " ".join(found.missing) or "See `adios-bench status`."
    if not found.datasets:
        raise UserError(f"{first} and {second} have finished no dataset in common. {why}")
    if not found.differences:
        names = ", ".join(column.name for column in found.columns)
        raise UserError(f"{first} and {second} cannot be compared in {names}. {why}")
    return found


def rival_of(frame: Frame, method: str) -> tuple[str, int, str] | None:
    """The built-in method with the best mean rank, among how many, and on which rows.

    The user's scores play no part.
    """
    fits = frame.main.done.on(frame.main.done.where(method=method).by("dataset"))
    fits = fits.only(lambda entry: entry.method not in (method, *frame.own_methods))
    signs = {column.name: column.sign for column in fits.columns(_default_metrics(frame, method))}
    if all(views.VALIDATION in entry.record["parts"] for entry in fits) and signs.keys() - columns.COSTS:
        fits = fits.under(views.VALIDATION)
    table = fits.table[fits.table.metric.isin(signs)]
    if table.empty:
        return None
    merits = table.assign(value=table.value * table.metric.map(signs))
    ranks = merits.pivot_table("value", "method", ["dataset", "metric"]).rank(ascending=False)
    # What a method did not run counts neither for nor against it.
    shares = (ranks - 0.5) / ranks.count()
    return str(shares.fillna(0.5).mean(axis=1).idxmin()), len(ranks), fits.view


def trend(comparison: Comparison, column: Column) -> tuple[float, float] | None:
    """Spearman's correlation of the gain with the dependence among the labels, over families, and its p.

    None where the families are too few, or all alike.
    """
    from benchmarks.analysis.rank_tests import spearman

    found, shares = comparison.counted_in(column), dependence(comparison)
    known = [name for name in found if name in shares]
    x = means.of_families(comparison.frame, {name: shares[name] for name in known})
    y = means.of_families(comparison.frame, {name: found[name].value for name in known})
    if len(x) < comparison.enough_datasets or len(set(x)) == 1 or len(set(y)) == 1:
        return None
    return spearman(x, y)


def dependence(comparison: Comparison) -> dict[str, float]:
    """Among the labels of each counted dataset, in percent and rising. Older results have none."""
    shares = {name: comparison.frame.datasets[name].get("label_dependence") for name in comparison.counted}
    known = {name: 100 * share for name, share in shares.items() if share is not None}
    return {name: known[name] for name in sorted(known, key=known.__getitem__)}


def _default_metrics(frame: Frame, method: str) -> tuple[str, ...]:
    return columns.PAPERS if frame.multilabel.where(method=method) else ("auc",)
