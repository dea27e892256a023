"""Ablation: ADIOS with one thing changed at a time, and every method under each thresholding rule."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.frame import ADIOS, PLUS, Fits, Frame
from benchmarks.experiments import repeats
from benchmarks.records.runs import Cell, Run, Scope, Settings
from benchmarks.tables import Block, Table, effects, told, values

TASK = "multilabel"

_RULES = ("adaptive", "fixed", "tuned", "frequency")


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset, seed in repeats(scope):
        for method in (ADIOS, "mlp-matched", "mlp", *PLUS):
            yield Cell(Run("multilabel", dataset, method, seed))
        for params in scope.settings["variants"]:
            yield Cell(Run("multilabel", dataset, ADIOS, seed, params), _setting(params))
        for method in scope.methods:
            for part in (f"threshold={rule}" for rule in _RULES):
                yield Cell(Run("multilabel", dataset, method, seed), part, part)


def tables(frame: Frame) -> dict[str, Table]:
    changes = frame.settings("ablation")["variants"]

    def variants(fits: Fits) -> effects.Variants:
        """The base, its variants in the configuration's order, then the controls."""
        fits = fits.where(part="").only(lambda entry: entry.method not in PLUS)
        order = dict.fromkeys([ADIOS, *map(_setting, changes), *(e.setting or e.method for e in fits)])
        return {name: fits.where(setting=name) + fits.where(setting="", method=name) for name in order}

    def plus(fits: Fits) -> effects.Variants:
        return {method: fits.where(method=method, part="") for method in PLUS}

    # Tuning may have chosen a variant's value already, and that variant then changes nothing.
    varied, bases = [name for params in changes for name in params], {}
    for entry in frame.fits("ablation").done.where(method=ADIOS, setting="", fold=0, seed=0):
        chosen = entry.record["hyperparameters"]
        bases[entry.dataset] = _setting({name: chosen[name] for name in varied if name in chosen})
    return {
        **effects.tables(frame, "ablation", variants, "ablation", frame.fits("ablation"), bases),
        "ablation-thresholds": _thresholds(frame),
        **effects.tables(frame, "ablation", plus, "ablation-plus"),
    }


def _thresholds(frame: Frame) -> Table:
    fits = frame.fits("ablation").only(lambda entry: entry.part)
    # Only a metric of decisions was scored under each rule.
    shown = [column for column in fits.columns(columns.F1) if fits.measured(column.name)]
    shown = shown or list(map(fits.column, columns.F1))
    blocks = []
    for dataset, own in fits.by("dataset").items():
        heading = values.dataset_label(frame, dataset)
        for column in shown:
            rows = []
            for method, cell in own.by("method").items():
                by_rule = [cell.where(part=f"threshold={rule}") for rule in _RULES]
                rows.append([values.label(method, cell), *(values.score(each, column) for each in by_rule)])
            text = f"{heading.text}: {column.title}"
            blocks.append(Block(values.best_in_bold(rows), replace(heading, text=text)))
    blocks += values.unavailable(frame, "ablation", fits)
    return told(["Method", *_RULES], blocks, "studies.ablation_thresholds", fits, shown)


def _setting(params: Settings) -> str:
    return ", ".join(f"{name}={value}" for name, value in params.items())
