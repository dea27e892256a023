"""Beyond the poster: what kernel-plus loses to a model of all columns, and whether a feature carries it."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis.frame import Fits, Frame
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Row, Table, poster, values

TASK = "binary"

_METHODS = ("sparse-logistic", "kernel-plus")
_COLUMNS = {
    "validation_auc": "AUC",
    "auc_without_one": "Worst without one feature",
    "auc_of_one": "Best feature alone",
}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.datasets:
        for seed in scope.seeds:
            yield from (Cell(Run("features", dataset, method, seed)) for method in _METHODS)


def tables(frame: Frame) -> dict[str, Table]:
    return poster.table(frame, "ssfl-plus", ["Method", *_COLUMNS.values()], _rows)


def _rows(fits: Fits) -> Iterator[Row]:
    for method in _METHODS:
        if own := fits.where(method=method):
            auc, *by_feature = (values.score(own, replace(poster.AUC, name=metric)) for metric in _COLUMNS)
            if method == "sparse-logistic":
                by_feature = [values.NOT_APPLICABLE] * len(by_feature)
            yield [values.label(method, own), auc, *by_feature]
