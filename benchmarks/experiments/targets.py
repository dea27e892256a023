"""Beyond the paper: the labels that a user wants as G2, with all the others as their blanket."""

from collections.abc import Iterator

from benchmarks.experiments import _effects
from benchmarks.experiments._adios import without_stand_ins_for
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Table

TASK = "multilabel"

# Each row's method, and the labels that it trains on.
_ROWS = {
    "mlp": ("mlp", "all"),
    "mlp, targets only": ("mlp", "targets"),
    "adios, as G2": ("adios-mbc", "all"),
}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in without_stand_ins_for(scope.with_features, scope.datasets):
        for seed in scope.seeds:
            for method, labels in _ROWS.values():
                options = {"share": scope.settings["share"], "labels": labels}
                yield Cell(Run("targets", dataset, method, seed, options=options), labels)


def tables(results: Results) -> dict[str, Table]:
    def variants(dataset: str) -> dict[str, list[Entry]]:
        return {
            name: results.select("targets", dataset=dataset, method=method, setting=labels)
            for name, (method, labels) in _ROWS.items()
        }

    share = results.config["experiments"]["targets"]["share"]
    key = (
        f"The targets are a random {share:.0%} of the labels, and only they are scored. One MLP trains on "
        "all labels and one on the targets only. ADIOS has the targets as G2 and the rest as G1. Each has "
        "its settings of Table 4, stops by the labels that it trains on, and has one cut chosen on the "
        "targets of the validation rows."
    )
    return _effects.tables(results, "targets", "Beyond the paper. Chosen labels as G2", variants, [key])
