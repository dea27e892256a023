"""Beyond the paper: the labels that a user wants as G2, with all the others as their blanket."""

from collections.abc import Iterator

from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.experiments import repeats
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Table, effects

TASK = "multilabel"

# Each row's method, and the labels that it trains on.
_ROWS = {"mlp": ("mlp", "all"), "mlp, targets only": ("mlp", "targets"), "adios, as G2": (ADIOS, "all")}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset, seed in repeats(scope):
        for method, labels in _ROWS.values():
            options = {"share": scope.settings["share"], "labels": labels}
            yield Cell(Run("targets", dataset, method, seed, options=options), labels)


def tables(frame: Frame) -> dict[str, Table]:
    def variants(fits: Fits) -> effects.Variants:
        return {name: fits.where(method=method, setting=labels) for name, (method, labels) in _ROWS.items()}

    share = frame.settings("targets")["share"]
    scores, differences = effects.tables(frame, "targets", variants, "targets", share)
    return {"targets": scores, "targets-effects": differences}
