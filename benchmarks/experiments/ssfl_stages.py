"""The poster's table of stages, at two scales of the features: a test of one explanation of its oddities."""

from collections.abc import Iterator

from benchmarks.analysis import pipelines
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables import Row, Table, Value, poster, values

NAME = "ssfl-stages"
TASK = "binary"
FIGURES = ("ssfl-stages",)


def cells(scope: Scope) -> Iterator[Cell]:
    return pipelines.kernel_cells(
        scope, (each for row in pipelines.stage_rows(scope.settings) for each in row)
    )


def tables(frame: Frame) -> dict[str, Table]:
    header = ["Scale", "Kernel", "T", "I_sample"]
    for route in map(pipelines.arrows, pipelines.STAGES):
        header += [route, f"Poster {route}"]
    return poster.table(frame, NAME, header, _rows)


def _rows(fits: Fits) -> Iterator[Row]:
    for routes in pipelines.stage_rows(fits.frame.settings(NAME)):
        longest = routes[-1]
        if longest.among(fits):
            row = [Value(longest.scale), *poster.described(longest, longest.among(fits))]
            for pipeline in routes:
                row.append(values.score(pipeline.among(fits), poster.AUC))
                row.append(values.printed(pipeline.printed(NAME).get("auc")))
            yield row
