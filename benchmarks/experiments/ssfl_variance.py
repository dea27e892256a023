"""The poster's table of variances: one kernel, and many draws of the landmarks and of the projection."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import pipelines
from benchmarks.analysis.estimates import pooled_spread
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables import Row, Table, poster, values

NAME = "ssfl-variance"
TASK = "binary"
FIGURES = ("ssfl-variance",)

_AUC = replace(poster.AUC, digits=5)  # One more than elsewhere, since some spreads are below 0.0001.


def cells(scope: Scope) -> Iterator[Cell]:
    for name, summary in scope.datasets.items():
        own = replace(scope, datasets={name: summary})
        yield from pipelines.kernel_cells(own, pipelines.variance_pipelines(scope.settings, summary))


def tables(frame: Frame) -> dict[str, Table]:
    header = ["Kernel", "T", "I_sample"]
    for route in map(pipelines.arrows, ("ABD", "ABCD")):
        header += [route, f"Poster {route}", f"Poster {route} sd"]
    return poster.table(frame, NAME, header, _rows)


def _rows(fits: Fits) -> Iterator[Row]:
    for routes in pipelines.variance_rows(fits.frame.settings(NAME)):
        if longest := routes[-1].draws_among(fits):
            row = poster.described(routes[-1], longest)
            for pipeline in routes:
                draws, theirs = pipeline.draws_among(fits), pipeline.printed(NAME)
                spread, _ = pooled_spread(draws, "auc")
                row.append(replace(values.score(draws, _AUC), spread=spread or None))
                row += [values.printed(theirs.get(key)) for key in ("auc", "sd")]
            yield row
