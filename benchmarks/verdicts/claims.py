"""A claim, its one headline effect, and the word that the effect's interval earns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from benchmarks.analysis import means
from benchmarks.analysis.estimates import Estimate, Term, estimate
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.intervals import Interval
from benchmarks.analysis.rules import Rules
from benchmarks.tables.sentences import paragraphs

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
    key: str  # Its macro in `templates/claims.txt` states it, and then says what its effect is.
    experiment: str
    find: Callable[
        [Fits], list[Estimate]
    ]  # From that one's fits on a dataset: the headline, then the detail.
    unit: Unit = POINTS
    pass_mark: Callable[[Rules], float] | None = None  # For a claim to reach a level, and not to gain.
    universal: bool = False  # It must hold on each dataset, and not just on average.
    observation: bool = False  # It only tells what happened on the work's own data.

    @property
    def statement(self) -> str:
        return paragraphs(f"claims.{self.key}")[0]

    @property
    def effect(self) -> str:
        return paragraphs(f"claims.{self.key}")[1]


@dataclass(frozen=True)
class Summary:
    kind: str  # Of data: original, stand-in, other or generated.
    datasets: list[str]
    finding: Estimate


@dataclass(frozen=True)
class Assessment:
    claim: Claim
    rules: Rules
    findings: dict[str, list[Estimate]]  # By dataset.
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
        return any(summary.finding.intervals for summary in self.summaries)

    @property
    def bar(self) -> float:
        return self.claim.pass_mark(self.rules) if self.claim.pass_mark else float(self.claim.unit is RATIO)

    @property
    def negligible(self) -> Interval:
        bar, margin = self.bar, self.rules.negligible[self.claim.unit.margin]
        if self.claim.unit is RATIO:
            return Interval(1 / margin, margin)
        return Interval(bar - margin, bar + margin)

    def interval(self, finding: Estimate) -> Interval | None:
        return finding.intervals(self.rules.level) if finding.intervals else None

    def ends(self, finding: Estimate) -> str:
        return " to ".join(map(self.claim.unit.text, self.interval(finding) or ()))

    def verdict(self, finding: Estimate) -> Verdict:
        if not (interval := self.interval(finding)):
            return "untested" if finding.effect is None else "undecided"
        margin = self.negligible
        is_small = finding.complete and margin.low <= interval.low and interval.high <= margin.high
        # Enough rows give any gain a sign, so a gain is judged by its size first. A mark is passed or not.
        if is_small and not self.claim.pass_mark:
            return "negligible"
        if interval.high < self.bar:
            return "contradicted"
        if interval.low > self.bar and finding.complete:
            return "supported"
        return "negligible" if is_small else "undecided"

    def rules_out(self, finding: Estimate) -> bool | None:
        """Whether the published effect lies outside our interval. None if either is lacking."""
        if finding.published is None or not (interval := self.interval(finding)):
            return None
        return not interval.low <= finding.published <= interval.high


def kind_of(frame: Frame, dataset: str) -> str:
    return _KINDS.get(frame.role(dataset) or "", "other")


def measure(terms: Sequence[Term], name: str, published: float | None = None) -> Estimate:
    return estimate(terms, name, published, min_fits=terms[0].fits.frame.rules.min_seeds)


def mean_first(
    fits: Fits, name: str, parts: list[Estimate], counted: list[Estimate] | None = None
) -> list[Estimate]:
    """The `parts`, headed by their mean, or by that of the `counted` among them."""
    mean = means.paired(name, parts if counted is None else counted, min_fits=fits.frame.rules.min_seeds)
    return [mean, *parts]


def assess(frame: Frame, claim: Claim) -> Assessment:
    findings = {
        dataset: claim.find(fits) for dataset, fits in frame.fits(claim.experiment).by("dataset").items()
    }
    summaries = []
    for kind in ("original", "stand-in", "other", "generated"):
        heads = {dataset: found[0] for dataset, found in findings.items() if kind_of(frame, dataset) == kind}
        usable = {name: head for name, head in heads.items() if means.is_usable(head, list(heads.values()))}
        if not usable:
            continue
        if claim.universal:
            found = means.least("{}", list(usable.values()))
        else:
            found = means.over_datasets(frame, usable, by_family=False, geometric=claim.unit is RATIO)
        # A dataset that drops out must not do so without a word.
        remarks = dict.fromkeys(remark for head in heads.values() for remark in head.remarks)
        summaries.append(Summary(kind, list(usable), replace(found, remarks=tuple(remarks))))
    return Assessment(claim, frame.rules, findings, summaries)
