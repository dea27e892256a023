"""Beyond the paper: G2 predicted when a person has already given a few labels of G1."""

from collections.abc import Iterator

from benchmarks.experiments import _effects
from benchmarks.experiments._adios import without_stand_ins_for
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Run, Scope, Settings
from benchmarks.tables.model import Table

NAME = "known-labels"
TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    options = {"given": scope.settings["given"]}
    for dataset in without_stand_ins_for(scope.with_features, scope.datasets):
        for seed in scope.seeds:
            for setting, (reveal, count) in _rows(scope.settings).items():
                run = Run("known", dataset, "adios-mbc", seed, {"reveal": reveal}, options)
                yield Cell(run, setting, f"given={count}")


def tables(results: Results) -> dict[str, Table]:
    def variants(dataset: str) -> dict[str, list[Entry]]:
        settings = _rows(results.config["experiments"][NAME])
        return {setting: results.select(NAME, dataset=dataset, setting=setting) for setting in settings}

    key = (
        "adios-mbc as in Table 4, scored on G2 alone. given is how many of a test row's true labels of G1 "
        "it is told, at most. reveal is the share of training rows in which G2 read some true labels."
    )
    return _effects.tables(results, NAME, "Beyond the paper. Some of G1 known", variants, [key])


def _rows(settings: Settings) -> dict[str, tuple[float, int]]:
    return {
        f"reveal={reveal:g}, given={count}": (reveal, count)
        for reveal in settings["reveal"]
        for count in settings["given"]
    }
