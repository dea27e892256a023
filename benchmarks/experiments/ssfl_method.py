"""The poster's "Method's results": each kernel through all four stages."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import pipelines
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables import Row, Table, Value, poster, values

NAME = "ssfl-method"
TASK = "binary"
FIGURES = ("ssfl-pipeline",)


def cells(scope: Scope) -> Iterator[Cell]:
    return pipelines.kernel_cells(scope, pipelines.method_rows(scope.settings))


def tables(frame: Frame) -> dict[str, Table]:
    header = ["Kernel", "T", "I_sample", "Orth.", "Alignment", "AUC", "Poster"]
    return poster.table(frame, NAME, header, lambda fits: values.best_in_bold(_rows(fits)))


def _rows(fits: Fits) -> Iterator[Row]:
    for pipeline in pipelines.method_rows(fits.frame.settings(NAME)):
        if own := pipeline.among(fits):
            yield [
                *poster.described(pipeline, own),
                Value("yes" if pipeline.orthogonalise else "no"),
                _alignment(own.done.only(lambda entry: "alignment" in entry.facts)),
                values.score(own, poster.AUC),
                values.printed(pipeline.printed(NAME).get("auc")),
            ]


def _alignment(fits: Fits) -> Value:
    value = values.summarised(
        fits, [entry.facts["alignment"] for entry in fits], replace(poster.AUC, digits=3)
    )
    return replace(value, merit=None) if fits else values.NOT_APPLICABLE
