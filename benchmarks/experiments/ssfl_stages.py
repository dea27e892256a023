"""The poster's table of stages, at two scales of the features: a test of one explanation of its oddities."""

from collections.abc import Iterator

from benchmarks.analysis import pipelines as _ssfl
from benchmarks.experiments import _ssfl_tables as shared
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables.model import Row, Table, Value

NAME = "ssfl-stages"
TASK = "binary"
FIGURES = ("ssfl_stages",)


def cells(scope: Scope) -> Iterator[Cell]:
    return _ssfl.kernel_cells(scope, (each for row in _ssfl.stage_rows(scope.settings) for each in row))


def tables(results: Results) -> dict[str, Table]:
    listed = _ssfl.stage_rows(results.config["experiments"][NAME])

    def rows(dataset: str) -> list[Row]:
        return [_row(results, dataset, pipelines) for pipelines in listed]

    header = ["Scale", "Kernel", "T", "I_sample"]
    for stages in _ssfl.STAGES:
        header += [shared.arrows(stages), f"{shared.POSTER} {shared.arrows(stages)}"]
    notes = [
        "Test AUC, with its standard deviation where there are several seeds. A→D and A→C→D do not depend on "
        "I_sample.",
        shared.STAGES_NOTE,
        "The SVM's C is fixed, so the features' scale sets how much it regularises. Raw features, which the "
        "other tables use, are as the formulas give them. Normalised ones are multiplied by one number, so "
        "that they spread equally at every stage. The poster states no scale: its values stand beside both.",
        shared.POSTER_NOTE,
    ]
    return {NAME: Table("SSFL poster: AUC by stage", header, shared.blocks(results, NAME, rows), notes)}


def _row(results: Results, dataset: str, pipelines: list[_ssfl.Pipeline]) -> Row:
    entries = [shared.entries_of(results, NAME, dataset, pipeline) for pipeline in pipelines]
    row = [Value(pipelines[-1].scale), *shared.described(pipelines[-1], entries[-1])]
    for pipeline, measured in zip(pipelines, entries, strict=True):
        row += [shared.auc(measured), shared.poster_value(NAME, pipeline.kernel, pipeline.as_published.name)]
    return row
