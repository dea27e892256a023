"""Beyond the poster: what kernel-plus loses to a model of all columns, and whether a feature carries it."""

from collections.abc import Iterator

from benchmarks.experiments import _ssfl_tables as shared
from benchmarks.experiments._values import measured, method_label
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Row, Table

NAME = "ssfl-plus"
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


def tables(results: Results) -> dict[str, Table]:
    def rows(dataset: str) -> list[Row]:
        return [_row(method, results.select(NAME, dataset=dataset, method=method)) for method in _METHODS]

    note = (
        "AUC on the validation rows, a fifth of the training rows, on which both methods were also tuned. "
        "The SVM is fitted again without each feature in turn. Test AUCs are in the table of baselines."
    )
    header = ["Method", *_COLUMNS.values()]
    return {NAME: Table("Beyond the poster. kernel-plus", header, shared.blocks(results, NAME, rows), [note])}


def _row(method: str, entries: list[Entry]) -> Row:
    values = [measured(entries, metric, percent=False, digits=shared.DIGITS) for metric in _COLUMNS]
    has_features = method != "sparse-logistic"
    return [
        method_label(method, entries),
        *(values if has_features else [values[0], *[shared.NOT_APPLICABLE] * 2]),
    ]
