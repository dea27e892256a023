"""A weighted sum of cells, such as a difference of two, paired by fold, by seed and by test resample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from benchmarks.analysis import intervals
from benchmarks.analysis.columns import COSTS
from benchmarks.analysis.intervals import Interval
from benchmarks.errors import UserError
from benchmarks.records.results import Entry

Term = tuple[float, Sequence[Entry]]  # A weight, and a cell's entries: one for each fold and seed.


class Unpaired(UserError):
    """The cells were not measured on the same rows, or on the same resamples of them."""


def is_random(entries: Sequence[Entry], metric: str) -> bool:
    """A method that has no `random_state` is random all the same if its seeds disagree."""
    declared = any(entry.record.get("random", True) or _has_random_stage(entry) for entry in entries)
    return declared or len({(e.fold, e.metrics[metric]) for e in entries}) > len({e.fold for e in entries})


def is_resampled(entry: Entry, metric: str) -> bool:
    """Neither a user's metric nor a cost is. A record of the reference run lists those that are."""
    is_built_in = metric not in (*COSTS, *entry.record.get("scored_by", {}))
    return is_built_in and metric in entry.record.get("resampled", [metric])


def _has_random_stage(entry: Entry) -> bool:
    """A record speaks of its kernel alone, but the poster's stages B and C draw from the seed too."""
    pipeline = entry.record["run"]["options"].get("parts", {}).get(entry.part, {})
    return not set(pipeline.get("stages", "")).isdisjoint("BC")


@dataclass(frozen=True)
class Contrast:
    metric: str
    terms: Sequence[Term]  # Each holds an entry for each of the `repeats`, in order.
    repeats: Sequence[tuple[int, int]]  # Folds and seeds.
    seeds: int | None  # How many of those there are; None where no method is random.

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entries in self.terms for entry in entries]

    @property
    def values(self) -> np.ndarray:
        """One for each fold and seed."""
        return sum(
            (
                weight * np.array([entry.metrics[self.metric] for entry in entries])
                for weight, entries in self.terms
            ),
            start=np.zeros(1),
        )

    def interval(self, *, alpha: float) -> Interval:
        return interval_of_sum([self])(alpha=alpha)

    def _replicates(self) -> np.ndarray | None:
        for source in ("data", "split"):
            found = {(entry.fold, str(entry.record["fingerprints"].get(source))) for entry in self.entries}
            if len(found) > len(dict(found)):
                raise Unpaired(f"The runs differ in their {source}, so they cannot be paired.")
        if not all(is_resampled(entry, self.metric) for entry in self.entries):
            if len({fold for fold, _ in self.repeats}) > 1:
                return None
            raise Unpaired(f"{self.metric} is not resampled, so its interval takes --folds.")
        weights = [weight / len(entries) for weight, entries in self.terms for _ in entries]
        replicates = [entry.replicates(self.metric) for entry in self.entries]
        if len({len(replicate) for replicate in replicates}) > 1 or len(replicates[0]) < 2:
            raise Unpaired("The runs need the same number of resamples, and at least two.")
        return np.dot(weights, replicates)


def interval_of_sum(parts: Sequence[Contrast]) -> Callable[..., Interval]:
    """For contrasts of the same fits in several metrics, as a function of `alpha`."""
    if any(part.repeats != parts[0].repeats for part in parts):
        raise Unpaired("Some of the fits lack one of the metrics.")
    replicates = [found for part in parts if (found := part._replicates()) is not None]
    total = np.sum(replicates, axis=0) if len(replicates) == len(parts) else None
    values = np.sum([part.values for part in parts], axis=0)
    return cache(partial(intervals.of_mean, values, total, repeats=parts[0].repeats))


def contrast(metric: str, terms: Sequence[Term]) -> Contrast | None:
    """Keep the folds that every cell has measured, and in each the seeds that every random cell has.

    None if that leaves nothing.
    """
    cells = [{(e.fold, e.seed): e for e in entries if metric in e.metrics} for _, entries in terms]
    if not all(cells):
        return None
    random = [is_random(list(cell.values()), metric) for cell in cells]
    firsts = [{fold: cell[fold, seed] for fold, seed in sorted(cell, reverse=True)} for cell in cells]
    folds = set.intersection(*map(set, firsts))
    drawn = [set(cell) for cell, varies in zip(cells, random, strict=True) if varies]
    repeats = sorted(key for key in set.intersection(*drawn or [{(f, 0) for f in folds}]) if key[0] in folds)
    kept = [
        (weight, [cell[fold, seed] if varies else first[fold] for fold, seed in repeats])
        for (weight, _), cell, first, varies in zip(terms, cells, firsts, random, strict=True)
    ]
    return Contrast(metric, kept, repeats, len(repeats) if drawn else None) if repeats else None
