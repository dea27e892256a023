"""A claim, its one headline effect, and the word that the effect's interval earns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from benchmarks.analysis.intervals import Interval
from benchmarks.records.results import Results
from benchmarks.verdicts.findings import Finding, least, unpaired_mean, usable
from benchmarks.verdicts.rules import Rules

Verdict = Literal["supported", "contradicted", "negligible", "undecided", "untested"]
_KINDS = {"paper": "original", "stand-in": "stand-in", "generated": "generated", "built-in": "generated"}


@dataclass(frozen=True)
class Unit:
    name: str
    scale: float
    format: str
    margin: str  # Its key under `negligible` in the rules.

    def text(self, value: float) -> str:
        return f"{self.scale * value:{self.format}}".replace("-", "−")


POINTS = Unit("points", 100, "+.2f", "score")
PERCENT = Unit("percent", 100, ".1f", "score")
AUC = Unit("AUC", 1, "+.4f", "auc")
RATIO = Unit("times", 1, ".2f", "ratio")


@dataclass(frozen=True)
class Claim:
    key: str
    statement: str
    effect: str  # The headline, in words.
    experiment: str  # It is tested on this experiment's datasets.
    find: Callable[[Results, str], list[Finding]]  # On one dataset: the headline, then the detail.
    unit: Unit = POINTS
    pass_mark: Callable[[Rules], float] | None = None  # For a claim to reach a level, and not to gain.
    universal: bool = False  # It must hold on each dataset, and not just on average.
    observation: bool = False  # It only tells what happened on the work's own data.


@dataclass(frozen=True)
class Summary:
    kind: str  # Of data: original, stand-in, other or generated.
    datasets: list[str]
    finding: Finding


@dataclass(frozen=True)
class Assessment:
    claim: Claim
    rules: Rules
    findings: dict[str, list[Finding]]  # By dataset.
    summaries: list[Summary]  # By kind of data, the nearest to the work's own first.

    @property
    def headline(self) -> Summary | None:
        kinds = ("original",) if self.claim.observation else ("original", "stand-in", "other")
        return next((summary for summary in self.summaries if summary.kind in kinds), None)

    @property
    def overall(self) -> Verdict:
        return self.verdict(self.headline.finding) if self.headline else "untested"

    @property
    def has_intervals(self) -> bool:
        return any(summary.finding.interval for summary in self.summaries)

    @property
    def bar(self) -> float:
        return self.claim.pass_mark(self.rules) if self.claim.pass_mark else float(self.claim.unit is RATIO)

    @property
    def negligible(self) -> Interval:
        bar, margin = self.bar, self.rules.negligible[self.claim.unit.margin]
        return (
            Interval(1 / margin, margin) if self.claim.unit is RATIO else Interval(bar - margin, bar + margin)
        )

    def interval(self, finding: Finding) -> Interval | None:
        return finding.interval(alpha=self.rules.level) if finding.interval else None

    def verdict(self, finding: Finding) -> Verdict:
        if not (interval := self.interval(finding)):
            return "untested" if finding.effect is None else "undecided"
        is_small = (
            finding.complete and self.negligible.low <= interval.low <= interval.high <= self.negligible.high
        )
        # Enough rows give any gain a sign, so a gain is judged by its size first. A mark is passed or not.
        if is_small and not self.claim.pass_mark:
            return "negligible"
        if interval.high < self.bar:
            return "contradicted"
        if interval.low > self.bar and finding.complete:
            return "supported"
        return "negligible" if is_small else "undecided"

    def rules_out(self, finding: Finding) -> bool | None:
        """Whether the published effect lies outside our interval. None if either is lacking."""
        if finding.published is None or not (interval := self.interval(finding)):
            return None
        return not interval.low <= finding.published <= interval.high


def kind_of(results: Results, dataset: str) -> str:
    return _KINDS.get(results.role(dataset) or "", "other")


def assess(results: Results, claim: Claim) -> Assessment:
    findings = {dataset: claim.find(results, dataset) for dataset in results.datasets_in(claim.experiment)}
    summaries = []
    for kind in ("original", "stand-in", "other", "generated"):
        heads = {d: found[0] for d, found in findings.items() if kind_of(results, d) == kind}
        if parts := usable(list(heads.values())):
            found = (
                least("{}", parts)
                if claim.universal
                else unpaired_mean("Mean", parts, independent=True, ratios=claim.unit is RATIO)
            )
            datasets = [dataset for dataset, head in heads.items() if any(head is part for part in parts)]
            summaries.append(Summary(kind, datasets, found))
    return Assessment(claim, Rules.of(results.config), findings, summaries)
