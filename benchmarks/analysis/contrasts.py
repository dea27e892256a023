"""A weighted sum of cells, such as a difference of two, paired by seed and by test resample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.analysis import intervals
from benchmarks.analysis.intervals import Interval
from benchmarks.errors import UserError
from benchmarks.records.results import Entry

Term = tuple[float, Sequence[Entry]]  # A weight, and a cell's entries: one a seed.


class Unpaired(UserError):
    """The cells were not measured on the same rows."""


def is_random(entries: Sequence[Entry], metric: str) -> bool:
    """A method that has no `random_state` is random all the same if its seeds disagree."""
    declared = any(entry.record.get("random", True) or _has_random_stage(entry) for entry in entries)
    return declared or len({entry.metrics[metric] for entry in entries}) > 1


def _has_random_stage(entry: Entry) -> bool:
    """A record speaks of its kernel alone, but the poster's stages B and C draw from the seed too."""
    pipeline = entry.record["run"]["options"].get("parts", {}).get(entry.part, {})
    return not set(pipeline.get("stages", "")).isdisjoint("BC")


@dataclass(frozen=True)
class Contrast:
    metric: str
    terms: Sequence[Term]  # Those of random methods hold the same seeds, in order; the others one entry.
    seeds: int | None  # None where no method is random.

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entries in self.terms for entry in entries]

    @property
    def values(self) -> np.ndarray:
        """One for each seed."""
        return sum(
            (
                weight * np.array([entry.metrics[self.metric] for entry in entries])
                for weight, entries in self.terms
            ),
            start=np.zeros(1),
        )

    def interval(self, *, alpha: float) -> Interval:
        for source in ("data", "split"):
            if len({str(entry.record["fingerprints"].get(source)) for entry in self.entries}) > 1:
                raise Unpaired(f"The runs differ in their {source}, so they cannot be paired.")
        weights = [weight / len(entries) for weight, entries in self.terms for _ in entries]
        replicates = [entry.replicates(self.metric) for entry in self.entries]
        if len({len(replicate) for replicate in replicates}) > 1 or len(replicates[0]) < 2:
            raise Unpaired("The runs need the same number of resamples, and at least two.")
        return intervals.of_mean(self.values, np.dot(weights, replicates), alpha=alpha)


def contrast(metric: str, terms: Sequence[Term]) -> Contrast | None:
    """Keep the seeds that every random cell has measured. None if that leaves a cell empty."""
    cells = [{entry.seed: entry for entry in entries if metric in entry.metrics} for _, entries in terms]
    if not all(cells):
        return None
    random = [is_random(list(cell.values()), metric) for cell in cells]
    seed_sets = [set(cell) for cell, varies in zip(cells, random, strict=True) if varies]
    seeds = sorted(set.intersection(*seed_sets)) if seed_sets else []
    if seed_sets and not seeds:
        return None
    kept = [
        (weight, [cell[seed] for seed in (seeds if varies else [min(cell)])])
        for (weight, _), cell, varies in zip(terms, cells, random, strict=True)
    ]
    return Contrast(metric, kept, len(seeds) or None)
