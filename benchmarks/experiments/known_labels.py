"""Beyond the paper: G2 predicted when a person has already given a few labels of G1."""

from collections.abc import Iterator

from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.experiments import repeats
from benchmarks.records.runs import Cell, Run, Scope, Settings
from benchmarks.tables import Table, effects

NAME = "known-labels"
TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    options = {"given": scope.settings["given"]}
    for dataset, seed in repeats(scope):
        for setting, (reveal, count) in _rows(scope.settings).items():
            params = {"reveal": reveal, "g1_size": scope.settings["g1_size"]}
            yield Cell(Run("known", dataset, ADIOS, seed, params, options), setting, f"given={count}")


def tables(frame: Frame) -> dict[str, Table]:
    def variants(fits: Fits) -> effects.Variants:
        return {setting: fits.where(setting=setting) for setting in _rows(frame.settings(NAME))}

    scores, differences = effects.tables(frame, NAME, variants, NAME)
    return {NAME: scores, f"{NAME}-effects": differences}


def _rows(settings: Settings) -> dict[str, tuple[float, int]]:
    return {
        f"reveal={reveal:g}, given={count}": (reveal, count)
        for reveal in settings["reveal"]
        for count in settings["given"]
    }
