"""Figure 1: the architectures, read from the networks that Table 4 trains."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.experiments import refuse_seeds
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Row, Table, Value, told, values

TASK = "multilabel"
FIGURES = ("figure1",)
ONE_FOLD = True


def cells(scope: Scope) -> Iterator[Cell]:
    refuse_seeds(scope, "figure1")
    for dataset in scope.with_features:
        for method in ("mlp", ADIOS):
            yield Cell(Run("multilabel", dataset, method))


def tables(frame: Frame) -> dict[str, Table]:
    header = ["Method", "Layer", "Kind", "Units", "Computed from"]
    return {"figure1": told(header, values.of_experiment(frame, "figure1", _rows), "paper.figure1")}


def _rows(fits: Fits) -> Iterator[Row]:
    for method, (entry, *_) in fits.by("method").items():
        name = Value(fits.frame.name_of(method))
        if entry.state != "done" or "layers" not in entry.facts:
            yield [name, Value(), Value(), values.gap([entry]), Value()]
            continue
        for layer in entry.facts["layers"]:
            width = replace(values.number(layer["width"]), entries=(entry,))
            yield [name, Value(layer["name"]), Value(layer["kind"]), width, Value(", ".join(layer["inputs"]))]
