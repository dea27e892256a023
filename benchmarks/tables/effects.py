"""Variants of one base run: their scores, and their differences from it with paired intervals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import Term, estimate, lead
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.records.runs import STUDY
from benchmarks.tables import values
from benchmarks.tables.model import Note, Row, Table, Value
from benchmarks.tables.sentences import paragraphs, told

Variants = dict[str, Fits]  # By the name of their row. The base comes first.


def tables(
    frame: Frame, experiment: str, variants: Callable[[Fits], Variants], macro: str, *arguments: object
) -> tuple[Table, Table]:
    """The scores, and their differences. The `macro` of `studies.txt` takes the `arguments`."""
    fits = frame.fits(experiment)
    is_posters = frame.settings(experiment).get("task") == "binary"
    shown = fits.columns(["auc"] if is_posters else columns.PAPERS)
    compared = shown if is_posters else fits.columns(columns.QUALITY)

    has_own_row = experiment.startswith(STUDY)  # A user's paper may have room for only the differences.

    def scores(own: Fits) -> list[Row]:
        return values.scored_rows({name: each for name, each in variants(own).items() if each}, shown)

    def effects(own: Fits) -> Iterator[Row]:
        (first, base), *others = variants(own).items()
        if has_own_row and base:
            itself = (replace(values.score(base, column), spread=None) for column in compared)
            yield [values.label(first, base), *(cell for score in itself for cell in (score, Value()))]
        others = [(name, each) for name, each in others if each and base]
        n_comparisons = len(others) * len(compared)
        for name, each in others:
            row = [values.label(name, each)]
            for column in compared:
                row += effect(lead(each, base, column.name), column, frame.level, n_comparisons)
            yield row

    title, *key = paragraphs(f"studies.{macro}", *arguments)
    base = frame.name_of(next(iter(variants(fits)), ""))
    header, blocks = ["Variant", *values.titles(shown)], values.of_experiment(frame, experiment, scores)
    of_scores = told(header, blocks, "studies.scores", title, key, fits, shown)
    header = ["Variant", *with_widths(values.titles(compared))]
    blocks = values.of_experiment(frame, experiment, effects)
    return of_scores, told(
        header, blocks, "studies.effects", title, key, base, compared, frame.level, has_own_row
    )


def with_widths(names: Sequence[str]) -> list[str]:
    """The headers of effects."""
    return [title for name in names for title in (name, f"{name} ±")]


def effect(terms: Sequence[Term], column: Column, alpha: float, n_comparisons: int = 1) -> Row:
    """A weighted sum of cells on one dataset, and half its interval. Bold allows for all the comparisons."""
    found, min_seeds = estimate(terms), terms[0].fits.frame.rules.min_seeds
    if found.effect is None:
        shown = (values.score(term.fits, column) for term in terms)
        return [next((value for value in shown if value.number is None), values.gap(found.entries)), Value()]
    width, is_clear = Value("none"), False
    if len(found.cells[0]) < min_seeds:
        width = Value("none", notes=(Note(f"An interval takes at least {min_seeds} seeds or folds."),))
    elif found.intervals:
        low, high = found.intervals(alpha)
        width = values.number(column.scale * (high - low) / 2, column.digits)
        low, high = found.intervals(alpha / n_comparisons)
        is_clear = low > 0 or high < 0
    notes = [values.SOME_SEEDS] if found.is_partial else []
    notes += map(Note, found.remarks)
    mean = Value(column.signed(found.effect), column.scale * found.effect, bold=is_clear)
    return [replace(mean, notes=tuple(notes), entries=found.entries), width]
