"""The ways in which several estimates become one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean, geometric_mean

from benchmarks.analysis.estimates import Estimate, measure, scaled
from benchmarks.analysis.frame import Frame
from benchmarks.analysis.intervals import Interval, of_mean


def over_datasets(
    frame: Frame, found: Mapping[str, Estimate], *, geometric: bool = False, in_general: bool = False
) -> Estimate:
    """Every mean over datasets. Related ones count once, by their own mean.

    Its interval speaks of these datasets alone, or `in_general` of datasets like them.
    """
    parts = [unpaired([found[name] for name in own], independent=False) for own in frame.families(found)]
    return unpaired(parts, independent=True, geometric=geometric, in_general=in_general)


def of_families(frame: Frame, values: Mapping[str, float]) -> list[float]:
    """From a value for each dataset, the one of each family: what a test over datasets takes."""
    return [fmean([values[name] for name in family]) for family in frame.families(values)]


def paired(name: str, parts: Sequence[Estimate]) -> Estimate:
    """The mean of effects on one dataset, taken within each fit and resample."""
    terms = [term for part in parts for term in scaled(part.terms, 1 / len(parts))]
    return measure(terms, name, _published(fmean, parts))


def unpaired(
    parts: Sequence[Estimate], *, independent: bool, geometric: bool = False, in_general: bool = False
) -> Estimate:
    """Parts that are not independent are taken to err together."""
    mean, there, back = (geometric_mean, math.log, math.exp) if geometric else (fmean, float, float)
    effects = [part.effect for part in parts if part.effect is not None]
    known = [part.intervals for part in parts if part.intervals]
    found = _joined("Geometric mean" if geometric else "Mean", parts, _published(mean, parts))
    if not parts or len(effects) < len(parts):
        return found

    def end(alpha: float, side: int) -> float:
        values = [there(effect) for effect in effects]
        errors = [there(own(alpha)[side]) - value for own, value in zip(known, values, strict=True)]
        width = (math.hypot(*errors) if independent else abs(sum(errors))) / len(parts)
        if in_general:
            # The spread between the parts holds their own noise already. A few can agree by luck.
            width = max(width, of_mean(values)(alpha).high - fmean(values))
        return back(fmean(values) + (width if side else -width))

    at = cache(lambda alpha: Interval(end(alpha, 0), end(alpha, 1)))
    return replace(found, effect=mean(effects), intervals=at if len(known) == len(parts) else None)


def least(name: str, parts: Sequence[Estimate]) -> Estimate:
    """The smallest effect. In `name`, {} stands for the part that has it.

    It lies above a bar only if every part does, so the lower end needs no correction (an intersection-union
    test). Any one part can put it below, so the upper end has Bonferroni's.
    """
    kept = [part for part in parts if is_usable(part, parts)]
    if not kept:
        return Estimate(name.format("not run"), remarks=_joined("", parts, None).remarks)
    smallest = min(kept, key=lambda part: part.effect or 0)
    known = [part.intervals for part in kept if part.intervals]

    def at(alpha: float) -> Interval:
        low = min(intervals(alpha).low for intervals in known)
        return Interval(low, min(intervals(alpha / len(known)).high for intervals in known))

    return replace(
        _joined(name.format(smallest.name), parts, _published(min, kept)),
        effect=smallest.effect,
        intervals=cache(at) if known else None,
        complete=len(kept) == len(parts) and all(part.complete for part in parts),
        entries=smallest.entries,
    )


def is_usable(part: Estimate, among: Sequence[Estimate]) -> bool:
    """Those with an interval are, or failing any such, those with an effect."""
    return bool(part.intervals) or (part.effect is not None and not any(each.intervals for each in among))


def _joined(name: str, parts: Sequence[Estimate], published: float | None) -> Estimate:
    return Estimate(
        name,
        published,
        fits=min((part.fits for part in parts if part.fits), default=None),
        remarks=tuple(dict.fromkeys(remark for part in parts for remark in part.remarks)),
        is_partial=any(part.is_partial for part in parts),
        entries=tuple(entry for part in parts for entry in part.entries),
    )


def _published(summary: Callable[[list[float]], float], parts: Sequence[Estimate]) -> float | None:
    printed = [part.published for part in parts if part.published is not None]
    return summary(printed) if parts and len(printed) == len(parts) else None
