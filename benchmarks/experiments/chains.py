"""Beyond the paper: chains of more than two groups of labels, cut from the one MBC order."""

from collections.abc import Iterator

from benchmarks.experiments import _effects
from benchmarks.experiments._adios import settings_of, without_stand_ins_for
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Table

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in without_stand_ins_for(scope.with_features, scope.datasets):
        for seed in scope.seeds:
            for length in scope.settings["lengths"]:
                params = {"n_groups": length, "g1_size": 1 / length}
                yield Cell(Run("multilabel", dataset, "adios-mbc", seed, params), f"groups={length}")


def tables(results: Results) -> dict[str, Table]:
    def variants(dataset: str) -> dict[str, list[Entry]]:
        return {
            f"{length:g} groups": results.select("chains", dataset=dataset, setting=setting)
            for length, setting in settings_of(results.select("chains", dataset=dataset), "groups").items()
        }

    key = (
        "adios-mbc with its settings of Table 4, but in equal groups. Each group after G1 is predicted from "
        "H0 and all the groups before it."
    )
    return _effects.tables(results, "chains", "Beyond the paper. Longer chains", variants, [key])
