"""Beyond the paper: chains of more than two groups of labels, cut from the one MBC order."""

from collections.abc import Iterator

from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.experiments import repeats
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Table, effects

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset, seed in repeats(scope):
        for length in scope.settings["lengths"]:
            params = {"n_groups": length, "g1_size": 1 / length}
            yield Cell(Run("multilabel", dataset, ADIOS, seed, params), f"groups={length}")


def tables(frame: Frame) -> dict[str, Table]:
    def variants(fits: Fits) -> effects.Variants:
        return {f"{length:g} groups": own for length, own in fits.by_setting("groups").items()}

    return effects.tables(frame, "chains", variants, "chains")
