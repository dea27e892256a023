"""A claim, and how one measured effect and its interval become a verdict on it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from benchmarks.analysis.contrasts import Term, Unpaired, contrast
from benchmarks.analysis.intervals import Interval
from benchmarks.records.formats import Damaged
from benchmarks.records.results import Entry, Results
from benchmarks.verdicts.rules import Rules

Verdict = Literal["supported", "contradicted", "inconclusive", "no verdict", "not run"]
JUDGED = ("supported", "contradicted", "inconclusive")


@dataclass(frozen=True)
class Finding:
    """One test of a claim on one dataset. The claim holds if the effect lies above the `bar`."""

    metric: str
    case: str = ""  # What sets it apart from others with that metric.
    bar: float = 0
    published: float | None = None  # The same effect in the work's own numbers.
    effect: float | None = None
    interval: Interval | None = None
    seeds: int | None = None  # Fits of each method: its seeds in all folds. None where no method is random.
    remark: str = ""
    complete: bool = True  # False where a part of the claim is untested: it can then only fail.
    entries: tuple[Entry, ...] = field(default=(), repr=False)

    @property
    def verdict(self) -> Verdict:
        if self.interval is None:
            return "not run" if self.effect is None else "no verdict"
        if self.interval.high < self.bar:
            return "contradicted"
        return "supported" if self.interval.low > self.bar and self.complete else "inconclusive"


@dataclass(frozen=True)
class Unit:
    name: str
    scale: float
    format: str

    def text(self, value: float) -> str:
        return f"{self.scale * value:{self.format}}".replace("-", "−")


POINTS = Unit("in points", 100, "+.2f")
PERCENT = Unit("in percent", 100, ".1f")
AUC = Unit("in AUC", 1, "+.4f")
RATIO = Unit("as a ratio", 1, ".2f")


@dataclass(frozen=True)
class Claim:
    key: str
    statement: str
    effect: str  # What is measured to test it.
    experiment: str  # It is tested on this experiment's datasets.
    find: Callable[[Results, str], list[Finding]]  # The family of tests on one dataset.
    unit: Unit = POINTS
    universal: bool = False  # One contradiction refutes it.


def compare(results: Results, asked: Finding, terms: Sequence[Term], *, family: int) -> Finding:
    """Fill in a finding from a contrast of cells, as one of `family` comparisons that share the level."""
    rules, paired = Rules.of(results.config), contrast(asked.metric, terms)
    if paired is None:
        return replace(asked, entries=tuple(entry for _, entries in terms for entry in entries))
    found = replace(
        asked, effect=float(paired.values.mean()), seeds=paired.seeds, entries=tuple(paired.entries)
    )
    if rules.too_few(paired.seeds):
        return found
    try:
        return replace(found, interval=paired.interval(alpha=rules.level / family))
    except (Damaged, Unpaired) as error:
        return replace(found, remark=str(error).replace(f"{results.folder}{os.sep}", ""))
