"""An effect with its interval: a weighted sum of cells, paired by fold, seed and test resample."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.analysis import gaps, intervals, views
from benchmarks.analysis.columns import COSTS, QUALITY
from benchmarks.analysis.frame import Fits, Measurement
from benchmarks.analysis.intervals import Intervals, Repeat
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.errors import UserError
from benchmarks.records import formats
from benchmarks.records.results import Entry

Cell = list[Measurement]  # One for each fold and seed.


class Term(NamedTuple):
    weight: float
    fits: Fits  # Of one method in one setting on one dataset.
    metric: str


@dataclass(frozen=True)
class Estimate:
    name: str = ""
    published: float | None = None  # The same effect in a paper's own numbers.
    effect: float | None = None
    intervals: Intervals | None = None
    fits: int | None = None  # Of each method: its seeds in all folds. None where no method is random.
    remarks: tuple[str, ...] = ()  # What is missing from it, or why it has no interval.
    is_partial: bool = False  # It rests on only some of the folds or seeds.
    complete: bool = True  # False where a part of a claim is untested: it can then only fail.
    entries: tuple[Entry, ...] = field(default=(), repr=False)
    terms: Sequence[Term] = field(default=(), repr=False)
    cells: Sequence[Cell] = field(default=(), repr=False)  # What counts of each term.

    @property
    def remark(self) -> str:
        return " ".join(self.remarks)


def lead(first: Fits, second: Fits, metric: str) -> list[Term]:
    return [Term(1, first, metric), Term(-1, second, metric)]


def scaled(terms: Sequence[Term], factor: float) -> list[Term]:
    return [term._replace(weight=factor * term.weight) for term in terms]


def estimate(
    terms: Sequence[Term], name: str = "", published: float | None = None, *, min_fits: int = 0
) -> Estimate:
    """Over the folds that every term has, and in each the seeds that every random term has.

    Random methods get no interval from fewer than `min_fits` of those.
    """
    cells = [term.fits.measured(term.metric) for term in terms]
    random = [is_random(cell) for cell in cells]
    repeats = _shared(cells, random)
    asked = {
        (entry.fold, entry.seed if varies else 0)
        for term, varies in zip(terms, random, strict=True)
        for entry in term.fits
    }
    if not repeats:
        entries = tuple(entry for term in terms for entry in term.fits)
        return Estimate(name, published, remarks=_missing(terms), entries=entries, terms=terms)
    cells = [_at(repeats, cell) for cell in cells]
    weighted = [[term.weight * value for _, value in cell] for term, cell in zip(terms, cells, strict=True)]
    values = [sum(summands) for summands in zip(*weighted, strict=True)]
    found = Estimate(
        name,
        published,
        fmean(values),
        fits=len(repeats) if any(random) else None,
        entries=tuple(entry for cell in cells for entry, _ in cell),
        terms=terms,
        cells=cells,
    )
    if len(repeats) < len(asked):
        share = f"On {terms[0].fits.dataset}, only {len(repeats)} of {len(asked)} folds and seeds count."
        found = replace(found, remarks=(share, *_missing(terms)), is_partial=True)
    if found.fits and found.fits < min_fits:
        return found
    try:
        return replace(found, intervals=intervals.of_mean(values, _resampled(terms, cells), repeats))
    except UserError as error:
        why = for_a_footnote(str(error).replace(f"{terms[0].fits.frame.folder}{os.sep}", ""))
        return replace(found, remarks=(*found.remarks, why))


def measure(terms: Sequence[Term], name: str, published: float | None = None) -> Estimate:
    """An estimate that has an interval only if its fits are enough for a verdict."""
    return estimate(terms, name, published, min_fits=terms[0].fits.frame.rules.min_seeds if terms else 0)


def is_random(cell: Cell) -> bool:
    """A method that has no `random_state` is random all the same if its seeds disagree."""
    if any(entry.record.get("random", True) or _has_random_stage(entry) for entry, _ in cell):
        return True
    return len({(entry.fold, value) for entry, value in cell}) > len({entry.fold for entry, _ in cell})


def pooled_spread(fits: Fits, metric: str) -> tuple[float, int]:
    """The standard deviation among the draws of one fold and seed, pooled, and its degrees of freedom."""
    draws = [own.values(metric) for fold in fits.by("fold").values() for own in fold.by("seed").values()]
    freedom = sum(len(values) - 1 for values in draws if values)
    varied = [values for values in draws if len(set(values)) > 1]
    squares = sum((len(values) - 1) * intervals.deviation(values) ** 2 for values in varied)
    return (squares / max(freedom, 1)) ** 0.5, freedom


def _has_random_stage(entry: Entry) -> bool:
    """A record speaks of its kernel alone, but the poster's stages B and C draw from the seed too."""
    pipeline = entry.record["run"]["options"].get("parts", {}).get(entry.part, {})
    return not set(pipeline.get("stages", "")).isdisjoint("BC")


def _shared(cells: list[Cell], random: list[bool]) -> list[Repeat]:
    if not cells:
        return []
    folds = set.intersection(*({entry.fold for entry, _ in cell} for cell in cells))
    drawn = [
        {(e.fold, e.seed) for e, _ in cell} for cell, varies in zip(cells, random, strict=True) if varies
    ]
    repeats = set.intersection(*drawn) if drawn else {(fold, 0) for fold in folds}
    return sorted((fold, seed) for fold, seed in repeats if fold in folds)


def _at(repeats: list[Repeat], cell: Cell) -> Cell:
    """Any one run of a deterministic method stands for all of its fold's seeds."""
    by_repeat = {(each.entry.fold, each.entry.seed): each for each in cell}
    by_fold = {each.entry.fold: each for each in cell}
    return [by_repeat.get((fold, seed), by_fold[fold]) for fold, seed in repeats]


def _missing(terms: Sequence[Term]) -> tuple[str, ...]:
    sentences = []
    for _, fits, metric in terms:
        sentences += [*gaps.unfinished(fits), gaps.lacking(fits, metric)]
    return tuple(dict.fromkeys(filter(None, sentences)))


def _resampled(terms: Sequence[Term], cells: list[Cell]) -> list[float]:
    """The effect on each resample of the test rows. Raises `UserError` where it can have no interval."""
    fits = [(term, entry) for term, cell in zip(terms, cells, strict=True) for entry, _ in cell]
    n_folds = len({entry.fold for _, entry in fits})
    for source in ("data", "split"):
        if len({(entry.fold, str(entry.record["fingerprints"].get(source))) for _, entry in fits}) > n_folds:
            raise UserError(f"The runs differ in their {source}, so they cannot be paired.")
    for term, entry in fits:
        if not _is_resampled(entry, term.metric):
            if n_folds > 1:
                return []
            raise UserError(f"{term.metric} is not resampled, so its interval takes --folds.")
    summands = [term.weight * _replicates(term.fits, entry, term.metric) for term, entry in fits]
    if len({len(each) for each in summands}) > 1 or len(summands[0]) < 2:
        raise UserError("The runs need the same number of resamples, and at least two.")
    total: Any = sum(summands)
    return (total / len(cells[0])).tolist()


def _is_resampled(entry: Entry, metric: str) -> bool:
    """Neither a user's metric nor a cost is. A record of the reference run lists those that are."""
    if metric in ("auc", "map"):  # As means over labels they are not; the poster's task has one label.
        return "macro_f1" not in entry.metrics and metric == "auc"
    is_built_in = metric not in COSTS and metric not in entry.record.get("scored_by", {})
    return is_built_in and (metric == "quality" or metric in entry.record.get("resampled", [metric]))


def _replicates(fits: Fits, entry: Entry, metric: str) -> Any:
    if metric == "quality":
        return sum(_replicates(fits, entry, name) for name in QUALITY) / len(QUALITY)
    name = f"{views.stored_part(entry, fits.view, metric)}|{metric}"
    known = fits.frame.replicates.setdefault(entry.path, {})
    if name not in known:
        # The reference run's records hold few arrays, and are opened once for all of them.
        known |= formats.read_arrays(entry.path, *([] if "resampled" in entry.record else [name]))
    if name not in known:
        raise formats.Damaged(f"{formats.arrays_file(entry.path)} is damaged: it lacks {name}.")
    return known[name].astype(float)
