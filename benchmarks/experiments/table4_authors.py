"""Table 4 under the protocol of the authors' code, beside the paper's numbers."""

from collections.abc import Iterator

from benchmarks.analysis.frame import Frame
from benchmarks.experiments import repeats
from benchmarks.records.runs import AUTHORS, Cell, Run, Scope, Settings
from benchmarks.tables import Table

TASK = "multilabel"
ONE_FOLD = True

MLP, RANDOM, ADIOS = "mlp-authors", "adios-rnd-authors", "adios-authors"
# Each with its name among the paper's numbers.
_METHODS = {name: name for name in ("br", "plst", "mlcs", "fastxml")}
_METHODS |= {MLP: "mlp", RANDOM: "adios-rnd", ADIOS: "adios-mbc"}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset, seed in repeats(scope):
        for method in _METHODS:
            yield Cell(run_of(scope.settings, dataset, method, seed))


def run_of(settings: Settings, dataset: str, method: str, seed: int) -> Run:
    options = {"test_rows": settings["test_rows"].get(dataset)}
    if method in (RANDOM, ADIOS):
        options["order"] = settings["orders"].get(dataset)
    return Run(
        AUTHORS, dataset, method, seed, options={key: value for key, value in options.items() if value}
    )


def tables(frame: Frame) -> dict[str, Table]:
    return {}
