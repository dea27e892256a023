"""Variants of one base run: their scores, and their differences from it with paired intervals."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from benchmarks.analysis import columns
from benchmarks.analysis.columns import Column
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.errors import UserError
from benchmarks.experiments import _values as values
from benchmarks.experiments._adios import unavailable
from benchmarks.records.results import Entry, Results
from benchmarks.tables.model import Block, Note, Row, Table, Value

if TYPE_CHECKING:
    from benchmarks.analysis.contrasts import Term

Variants = dict[str, list[Entry]]  # By the name of their row. The base comes first.

_METRICS = ("macro_f1", "micro_f1", "p@5")
_NOTE = (
    "Percentages differ in points. ± is half the width of an interval that is paired, over folds, seeds and "
    "resampled test rows, and corrected for all the comparisons on a dataset (Bonferroni). Bold: the "
    "interval excludes zero."
)


def tables(
    results: Results,
    experiment: str,
    title: str,
    variants_on: Callable[[str], Variants],
    notes: list[str],
    *,
    stem: str = "",  # By default, the experiment's name.
) -> dict[str, Table]:
    """The tables `stem` and `stem-effects`, with a block for each dataset."""
    shown, compared = columns.chosen(results, experiment), columns.chosen(results, experiment, _METRICS)
    scores, effects, base = [], [], "the first row"
    for dataset in results.datasets_in(experiment):
        heading, variants = values.dataset_label(results, dataset), variants_on(dataset)
        base, present = next(iter(variants)), {name: own for name, own in variants.items() if own}
        scores.append(Block(values.scored_rows(results, present, shown), heading))
        effects.append(Block(_rows(results, variants, compared), heading))
    absent, stem = unavailable(results, experiment), stem or experiment
    return {
        stem: Table(
            title,
            ["Variant", *(column.title for column in shown)],
            scores + absent,
            [f"{values.scores_note(results.select(experiment), shown)} Bold: the best mean.", *notes],
        ),
        f"{stem}-effects": Table(
            f"{title}: differences from {results.name_of(base)}",
            ["Variant", *(name for column in compared for name in (column.title, f"{column.title} ±"))],
            effects + absent,
            [f"{_NOTE} {values.lower_note(compared)}".strip()],
        ),
    }


def _rows(results: Results, variants: Variants, compared: Sequence[Column]) -> list[Row]:
    (_, base), *others = variants.items()
    others = [(name, entries) for name, entries in others if entries]
    alpha = results.config["verdicts"]["level"] / max(len(others) * len(compared), 1)
    return [
        [
            values.method_label(name, entries),
            *(value for c in compared for value in effect(results, [(1, entries), (-1, base)], c, alpha)),
        ]
        for name, entries in others
    ]


def effect(results: Results, terms: Sequence["Term"], column: Column, alpha: float) -> Row:
    """A weighted sum of cells on one dataset, and half the width of its interval."""
    from benchmarks.analysis.contrasts import contrast  # Here, because it loads NumPy.

    entries = [entry for _, cell in terms for entry in cell]
    if not columns.applies(results, entries[0].dataset, column.name):
        return [values.NOT_APPLICABLE, Value()]
    difference = contrast(column.name, terms)
    if difference is None:
        return [values.gap(entries), Value()]
    mean, bold, min_seeds = float(difference.values.mean()), False, results.config["verdicts"]["min_seeds"]
    if len(difference.values) < min_seeds:
        shown = Value("none", notes=(Note(f"An interval takes at least {min_seeds} seeds or folds."),))
    else:
        try:
            interval = difference.interval(alpha=alpha)
        except UserError as error:
            shown = Value("none", notes=(Note(for_a_footnote(str(error))),))
        else:
            half_width = column.scale * (interval.high - interval.low) / 2
            shown = Value(f"{half_width:.{column.digits}f}", half_width)
            bold = interval.low > 0 or interval.high < 0
    return [
        Value(column.signed(mean), column.scale * mean, bold=bold, entries=tuple(difference.entries)),
        shown,
    ]
