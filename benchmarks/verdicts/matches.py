"""Every number that the two works print, beside ours."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from benchmarks.analysis.contrasts import is_random
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.ranks import Ranking
from benchmarks.experiments._adios import METRICS
from benchmarks.experiments._thresholds import as_in_paper
from benchmarks.records.results import Entry, Results
from benchmarks.verdicts.rules import Rules

Outcome = Literal["matches", "higher", "lower", "no verdict", "not run"]

TITLES = {
    "table2": "Table 2",
    "table3": "Table 3",
    "table4": "Table 4",
    "table5": "Table 5",
    "ssfl-baselines": "Poster: baselines",
    "ssfl-method": "Poster: method",
    "ssfl-stages": "Poster: stages",
    "ssfl-variance": "Poster: variances",
}
_POSTER_DATASET = "ssfl"


@dataclass(frozen=True)
class Match:
    """One published cell. `ours` and `margin` are in the unit of `printed`."""

    table: str
    dataset: str
    row: str
    metric: str
    printed: str
    margin: float
    ours: float | None = None
    withheld: bool = False  # It has too few fits.
    comparable: bool = True
    entries: tuple[Entry, ...] = field(default=(), repr=False)

    @property
    def difference(self) -> float | None:
        return None if self.ours is None else self.ours - float(self.printed)

    @property
    def outcome(self) -> Outcome:
        if self.difference is None:
            return "not run"
        if self.withheld:
            return "no verdict"
        if round(abs(self.difference) - self.margin, 9) <= 0:
            return "matches"
        return "higher" if self.difference > 0 else "lower"


def match(results: Results) -> list[Match]:
    """The same cells in the same order, whatever was run."""
    rules = Rules.of(results.config)
    scores = list(_scores(results, rules))
    cells = [*_statistics(results, rules), *scores, *_ranks(scores, rules), *_aucs(results, rules)]
    largest = rules.matches["largest_share"]
    return [replace(cell, margin=min(cell.margin, largest * float(cell.printed))) for cell in cells]


def _statistics(results: Results, rules: Rules) -> Iterator[Match]:
    for row in printed_table("table2"):
        dataset = row.pop("dataset")
        summary = results.datasets[dataset] if results.is_papers(dataset) else {}
        for key, printed in row.items():
            ours = summary.get(key) if key != "features" or summary.get("has_features") else None
            margin = rules.matches["statistic"] * float(printed)
            yield Match(
                "table2", dataset, "", key, printed, margin, ours, comparable=summary.get("comparable", True)
            )


def _scores(results: Results, rules: Rules) -> Iterator[Match]:
    for table, column in (("table3", "setting"), ("table4", "method")):
        for row in printed_table(table):
            entries = results.select(table, dataset=row["dataset"], **{column: row[column]})
            name = f"from {row[column].upper()}" if table == "table3" else row[column]
            for metric in (metric for metric in METRICS if metric in row):
                cell = Match(table, row["dataset"], name, metric, row[metric], 100 * rules.matches["score"])
                yield _measured(results, rules, cell, as_in_paper(entries, metric), scale=100)


def _ranks(scores: list[Match], rules: Rules) -> Iterator[Match]:
    """A mean rank is the paper's cell only if it is over the paper's methods and datasets, all of them."""
    for row in printed_table("table5"):
        for metric in METRICS:
            cell = Match("table5", "all five", row["method"], metric, row[metric], rules.matches["rank"])
            ranked = [score for score in scores if (score.table, score.metric) == ("table4", metric)]
            by_method: dict[str, list[float]] = {}
            for score in ranked:
                if score.ours is None:
                    break
                by_method.setdefault(score.row, []).append(score.ours)
            else:
                cell = replace(
                    cell,
                    ours=Ranking.of(by_method).mean_ranks[row["method"]],
                    withheld=any(score.withheld for score in ranked),
                    comparable=all(score.comparable for score in ranked),
                )
            yield cell


def _aucs(results: Results, rules: Rules) -> Iterator[Match]:
    for table in (table for table in TITLES if table.startswith("ssfl-")):
        for row in printed_table(table):
            entries = [
                entry
                for entry in results.select(table, dataset=_POSTER_DATASET, method=row["method"])
                if entry.setting.partition(" draw=")[0] == row["setting"]
            ]
            name = row.get("row") or f"{row['method']}, {row['setting']}"
            cell = Match(table, _POSTER_DATASET, name, "auc", row["auc"], rules.matches["auc"])
            yield _measured(results, rules, cell, entries, scale=1)


def _measured(
    results: Results, rules: Rules, cell: Match, entries: Sequence[Entry], *, scale: float
) -> Match:
    if not results.is_papers(cell.dataset):
        return cell
    cell = replace(cell, entries=tuple(entries))
    done = [entry for entry in entries if cell.metric in entry.metrics]
    if not done:
        return cell
    return replace(
        cell,
        ours=scale * statistics.fmean(entry.metrics[cell.metric] for entry in done),
        withheld=is_random(done, cell.metric) and rules.too_few(len(done)),
        comparable=results.datasets[cell.dataset]["comparable"],
    )
