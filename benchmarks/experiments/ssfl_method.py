"""The poster's "Method's results": each kernel through all four stages."""

from collections.abc import Iterator

from benchmarks.analysis import pipelines as _ssfl
from benchmarks.experiments import _ssfl_tables as shared
from benchmarks.experiments._values import best_in_bold, summarised
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables.model import Row, Table, Value

NAME = "ssfl-method"
TASK = "binary"
FIGURES = ("ssfl_pipeline",)


def cells(scope: Scope) -> Iterator[Cell]:
    return _ssfl.kernel_cells(scope, _ssfl.method_rows(scope.settings))


def tables(results: Results) -> dict[str, Table]:
    pipelines = _ssfl.method_rows(results.config["experiments"][NAME])

    def rows(dataset: str) -> list[Row]:
        return best_in_bold((_row(results, dataset, pipeline) for pipeline in pipelines), columns=[5])

    header = ["Kernel", "T", "I_sample", "Orth.", "Alignment", "AUC", shared.POSTER]
    notes = [
        "Test AUC of A→B→C→D, with its standard deviation where there are several seeds. T is the number of "
        "boosting rounds. Orth. whitens stage B by the Gram matrix of its rows. Alignment is the cosine "
        "between a neural kernel and y·y′ over pairs of test rows.",
        shared.STAGES_NOTE,
        shared.POSTER_NOTE,
    ]
    return {
        NAME: Table("SSFL poster: kernels as features", header, shared.blocks(results, NAME, rows), notes)
    }


def _row(results: Results, dataset: str, pipeline: _ssfl.Pipeline) -> Row:
    entries = shared.entries_of(results, NAME, dataset, pipeline)
    aligned = [entry for entry in entries if entry.state == "done" and "alignment" in entry.facts]
    alignments = [entry.facts["alignment"] for entry in aligned]
    return [
        *shared.described(pipeline, entries),
        Value("yes" if pipeline.orthogonalise else "no"),
        summarised(aligned, alignments, percent=False, digits=3) if aligned else shared.NOT_APPLICABLE,
        shared.auc(entries),
        shared.poster_value(NAME, pipeline.kernel, pipeline.name),
    ]
