"""Measured effects with their intervals, and the ways in which several become one."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks.analysis import columns
from benchmarks.analysis.contrasts import Term, Unpaired, contrast, interval_of_sum
from benchmarks.analysis.intervals import Interval
from benchmarks.records.formats import Damaged
from benchmarks.records.results import Entry, Results
from benchmarks.verdicts.rules import Rules


@dataclass(frozen=True)
class Finding:
    name: str
    published: float | None = None  # The same effect in the work's own numbers.
    effect: float | None = None
    interval: Callable[..., Interval] | None = None  # It takes `alpha`.
    fits: int | None = None  # Of each method: its seeds in all folds. None where no method is random.
    remark: str = ""
    complete: bool = True  # False where a part of the claim is untested: it can then only fail.
    entries: tuple[Entry, ...] = field(default=(), repr=False)
    terms: dict[str, Sequence[Term]] = field(default_factory=dict, repr=False)  # By metric.


def compare(
    results: Results, metric: str, terms: Sequence[Term], published: float | None = None, case: str = ""
) -> Finding:
    name = ", ".join(filter(None, ["" if metric == "auc" else columns.title(metric), case]))
    return _measured(results, Finding(name, published, terms={metric: terms}))


def paired_mean(results: Results, name: str, parts: Sequence[Finding]) -> Finding:
    """The mean of comparisons on one dataset, taken within each fit and resample."""
    terms: dict[str, Sequence[Term]] = {}
    for part in parts:
        for metric, own in part.terms.items():
            terms[metric] = [*terms.get(metric, []), *((weight / len(parts), cell) for weight, cell in own)]
    return _measured(results, Finding(name, _published(fmean, parts), terms=terms))


def unpaired_mean(name: str, parts: Sequence[Finding], *, independent: bool, ratios: bool) -> Finding:
    """The mean, geometric for ratios. Parts that are not independent are taken to err together."""
    mean, effects = geometric_mean if ratios else fmean, [p.effect for p in parts if p.effect is not None]
    found = replace(_joined(name, parts), published=_published(mean, parts))
    if not parts or len(effects) < len(parts):
        return found
    there, back = (np.log, np.exp) if ratios else (np.positive, np.positive)
    known = [part.interval for part in parts if part.interval]

    def interval(*, alpha: float) -> Interval:
        ends = there([(each.low, each.high) for each in (at(alpha=alpha) for at in known)])
        widths = np.linalg.norm(ends.T - there(effects), 2 if independent else 1, axis=1) / len(parts)
        return Interval(*back(there(mean(effects)) + [-1, 1] * widths).tolist())

    return replace(found, effect=mean(effects), interval=interval if len(known) == len(parts) else None)


def least(name: str, parts: Sequence[Finding]) -> Finding:
    """The smallest effect. In `name`, {} stands for the part that has it.

    It lies above a bar only if every part does, so the lower end needs no correction (an intersection-union
    test). Any one part can put it below, so the upper end has Bonferroni's.
    """
    kept = usable(parts)
    if not kept:
        return Finding(name.format("not run"))
    smallest, known = min(kept, key=lambda p: p.effect or 0), [p.interval for p in kept if p.interval]

    def interval(*, alpha: float) -> Interval:
        lows, highs = (
            (at(alpha=alpha).low for at in known),
            (at(alpha=alpha / len(known)).high for at in known),
        )
        return Interval(min(lows), min(highs))

    return replace(
        _joined(name.format(smallest.name), parts),
        published=_published(min, kept),
        effect=smallest.effect,
        interval=interval if known else None,
        complete=len(kept) == len(parts) and all(part.complete for part in parts),
        entries=smallest.entries,
    )


def usable(parts: Sequence[Finding]) -> list[Finding]:
    """Those with an interval, or failing that those with an effect."""
    return [part for part in parts if part.interval] or [part for part in parts if part.effect is not None]


def _measured(results: Results, asked: Finding) -> Finding:
    paired = [each for metric, terms in asked.terms.items() if (each := contrast(metric, terms))]
    if not paired or len(paired) < len(asked.terms):
        cells = (cell for terms in asked.terms.values() for _, cell in terms)
        return replace(asked, entries=tuple(entry for cell in cells for entry in cell))
    effect = sum(float(each.values.mean()) for each in paired)
    found = replace(asked, effect=effect, fits=paired[0].seeds, entries=tuple(paired[0].entries))
    if Rules.of(results.config).too_few(found.fits):
        return found
    try:
        return replace(found, interval=interval_of_sum(paired))
    except (Damaged, Unpaired) as error:
        return replace(found, remark=str(error).replace(f"{results.folder}{os.sep}", ""))


def _joined(name: str, parts: Sequence[Finding]) -> Finding:
    return Finding(
        name,
        fits=min((part.fits for part in parts if part.fits), default=None),
        remark=" ".join(dict.fromkeys(part.remark for part in parts if part.remark)),
        entries=tuple(entry for part in parts for entry in part.entries),
    )


def _published(summary: Callable[[list[float]], float], parts: Sequence[Finding]) -> float | None:
    printed = [part.published for part in parts if part.published is not None]
    return summary(printed) if parts and len(printed) == len(parts) else None
