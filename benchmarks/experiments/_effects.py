"""Variants of one base run: their scores, and their differences from it with paired intervals."""

from collections.abc import Callable, Sequence
from typing import Any

from benchmarks.errors import UserError
from benchmarks.experiments._adios import METRICS, SCORES, unavailable
from benchmarks.experiments._table import Block, Note, Row, Table, Value
from benchmarks.experiments._values import (
    METRIC_NAMES,
    best_in_bold,
    dataset_label,
    gap,
    measured,
    method_label,
)
from benchmarks.records.results import Entry, Results

Variants = dict[str, list[Entry]]  # By the name of their row. The base comes first.

_METRICS = ("macro_f1", "micro_f1", "p@5")
_HEADER = [title for metric in _METRICS for title in (METRIC_NAMES[metric], f"{METRIC_NAMES[metric]} ±")]
_NOTE = (
    "In points. ± is half the width of an interval that is paired, over seeds and resampled test rows, and "
    "corrected for all the comparisons on a dataset (Bonferroni). Bold: the interval excludes zero."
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
    scores, effects, base = [], [], "the first row"
    for dataset in results.datasets_in(experiment):
        heading, variants = dataset_label(results, dataset), variants_on(dataset)
        base = next(iter(variants))
        rows = [
            [method_label(name, entries), *(measured(entries, metric) for metric in METRICS)]
            for name, entries in variants.items()
            if entries
        ]
        scores.append(Block(best_in_bold(rows, columns=range(1, len(METRICS) + 1)), heading))
        effects.append(Block(_rows(variants, results.config["verdicts"]), heading))
    absent, stem = unavailable(results, experiment), stem or experiment
    return {
        stem: Table(
            title,
            ["Variant", *(METRIC_NAMES[metric] for metric in METRICS)],
            scores + absent,
            [f"{SCORES} Bold: the highest mean.", *notes],
        ),
        f"{stem}-effects": Table(
            f"{title}: differences from {base}", ["Variant", *_HEADER], effects + absent, [_NOTE]
        ),
    }


def _rows(variants: Variants, rules: dict[str, Any]) -> list[Row]:
    """`rules` is the configuration's section `verdicts`."""
    (_, base), *others = variants.items()
    others = [(name, entries) for name, entries in others if entries]
    alpha = rules["level"] / max(len(others) * len(_METRICS), 1)
    return [
        [
            method_label(name, entries),
            *(value for m in _METRICS for value in _effect(entries, base, m, alpha, rules["min_seeds"])),
        ]
        for name, entries in others
    ]


def _effect(
    entries: Sequence[Entry], base: Sequence[Entry], metric: str, alpha: float, min_seeds: int
) -> Row:
    from benchmarks.analysis.contrasts import contrast  # Here, because it loads NumPy.

    difference = contrast(metric, [(1, entries), (-1, base)])
    if difference is None:
        return [gap([*entries, *base]), Value()]
    mean, bold = float(difference.values.mean()), False
    if len(difference.values) < min_seeds:
        shown = Value("none", notes=(Note(f"An interval takes at least {min_seeds} seeds."),))
    else:
        try:
            interval = difference.interval(alpha=alpha)
        except UserError as error:
            shown = Value("none", notes=(Note(str(error)),))
        else:
            half_width = 100 * (interval.high - interval.low) / 2
            shown = Value(f"{half_width:.2f}", half_width)
            bold = interval.low > 0 or interval.high < 0
    return [Value(_points(mean), 100 * mean, bold=bold, entries=tuple(difference.entries)), shown]


def _points(fraction: float) -> str:
    return f"{100 * fraction:+.2f}".replace("-", "−")
