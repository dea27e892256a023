"""Figure 1: the architectures, read from the networks that Table 4 trains."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.experiments._adios import methods_of, unavailable
from benchmarks.experiments._values import count, dataset_label, gap
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Block, Row, Table, Value

TASK = "multilabel"
FIGURES = ("figure1",)
ONE_FOLD = True

METHODS = ("mlp", "adios-mbc")


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.with_features:
        for method in METHODS:
            yield Cell(Run("multilabel", dataset, method))


def tables(results: Results) -> dict[str, Table]:
    blocks = []
    for dataset in results.datasets_in("figure1"):
        entries = {entry.method: entry for entry in results.select("figure1", dataset=dataset)}
        rows = [row for method in methods_of(entries.values()) for row in _rows(entries[method])]
        blocks.append(Block(rows, dataset_label(results, dataset)))
    table = Table(
        "Figure 1. The layers of the trained networks",
        ["Method", "Layer", "Kind", "Units", "Computed from"],
        blocks + unavailable(results, "figure1"),
    )
    return {"figure1": table}


def _rows(entry: Entry) -> list[Row]:
    if "layers" not in entry.facts:
        return [[Value(entry.display_name or entry.method), Value(), Value(), gap([entry]), Value()]]
    return [
        [
            *map(Value, (entry.display_name or entry.method, layer["name"], layer["kind"])),
            replace(count(layer["width"]), entries=(entry,)),
            Value(", ".join(layer["inputs"])),
        ]
        for layer in entry.facts["layers"]
    ]
