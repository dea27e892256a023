"""A claim, its one headline effect, and the word that the effect's interval earns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from benchmarks.analysis import means
from benchmarks.analysis.estimates import Estimate
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.intervals import Interval
from benchmarks.analysis.rules import Rules
from benchmarks.tables.sentences import paragraphs

Verdict = Literal["supported", "contradicted", "negligible", "at most negligible", "undecided", "untested"]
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
    find: Callable[[Fits], list[Estimate]]  # From its fits on a dataset: the headline, then the detail.
    unit: Unit = POINTS
    pass_mark: Callable[[Rules], float] | None = None  # For a claim to reach a level, and not to gain.
    universal: bool = False  # It must hold on each dataset, and not just on average.
    observation: bool = False  # It only tells what happened on the work's own data.
    beside: str = ""  # The name of a detail that is always given with the headline.
    own_protocol: bool = False  # Its experiment follows the work's, and so can rule out a printed effect.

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
    families: int
    finding: Estimate
    beside: Estimate | None


@dataclass(frozen=True)
class Assessment:
    claim: Claim
    rules: Rules
    findings: dict[str, list[Estimate]]  # By dataset.
    summaries: list[Summary]  # By kind of data, the nearest to the work's own first. Each stand-in has one.
    headline: Summary | None  # What the verdict rests on.

    @property
    def overall(self) -> Verdict:
        if not self.headline:
            return "untested"
        if self.headline.kind != "stand-in":
            return self.verdict(self.headline.finding)
        # Stand-ins speak for data that we lack, so it takes several that agree.
        words = {self.verdict(self.findings[dataset][0]) for dataset in self.headline.datasets}
        return words.pop() if len(words) == 1 and self.headline.families > 1 else "undecided"

    @property
    def elsewhere(self) -> list[Summary]:
        counted = self.headline and self.headline.datasets
        return [summary for summary in self.summaries if summary.datasets != counted]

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
        margin, mark = self.negligible, self.claim.pass_mark
        is_small = finding.complete and margin.low <= interval.low and interval.high <= margin.high
        # Enough rows give any gain a sign, so a gain is judged by its size first. A mark is passed or not.
        if interval.high < self.bar and (mark or not is_small):
            return "contradicted"
        if interval.low > self.bar and (mark or not is_small) and finding.complete:
            return "supported"
        if is_small:
            return "negligible"
        is_a_gain = self.claim.universal or not mark
        return "at most negligible" if is_a_gain and interval.high <= margin.high else "undecided"

    def rules_out(self, finding: Estimate) -> bool | None:
        """Whether the published effect lies outside our interval. None where that cannot be told."""
        if not self.claim.own_protocol or finding.published is None or not (ends := self.interval(finding)):
            return None
        return not ends.low <= finding.published <= ends.high


def kind_of(frame: Frame, dataset: str) -> str:
    return _KINDS.get(frame.role(dataset) or "", "other")


def assess(frame: Frame, claim: Claim) -> Assessment:
    findings = {name: claim.find(fits) for name, fits in frame.fits(claim.experiment).by("dataset").items()}
    original, stand_ins, others, generated = (
        {name: found for name, found in findings.items() if kind_of(frame, name) == kind}
        for kind in ("original", "stand-in", "other", "generated")
    )
    summary = partial(_summary, frame, claim)
    groups = [original, *({name: found} for name, found in stand_ins.items()), others, generated]
    bases = [original] if claim.observation else [original, stand_ins, others]
    headline = next(filter(None, map(summary, bases)), None)
    return Assessment(claim, frame.rules, findings, list(filter(None, map(summary, groups))), headline)


def _summary(frame: Frame, claim: Claim, findings: dict[str, list[Estimate]]) -> Summary | None:
    """Of datasets of one kind."""
    heads = [found[0] for found in findings.values()]
    usable = {name: found[0] for name, found in findings.items() if means.is_usable(found[0], heads)}
    if not usable:
        return None
    kind = kind_of(frame, next(iter(usable)))
    mean = partial(means.over_datasets, frame, geometric=claim.unit is RATIO, in_general=kind == "other")
    found = means.least("{}", list(usable.values())) if claim.universal else mean(usable)
    # A dataset that drops out must not do so without a word.
    found = replace(found, remarks=tuple(dict.fromkeys(each for head in heads for each in head.remarks)))
    details = {name: each for name in usable for each in findings[name] if each.name == claim.beside}
    beside = replace(mean(details), name=claim.beside) if details else None
    return Summary(kind, list(usable), len(frame.families(usable)), found, beside)
