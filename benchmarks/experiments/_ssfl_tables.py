"""What the poster's tables have in common: one block a dataset, and the poster's value beside ours."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from benchmarks.analysis.pipelines import Pipeline
from benchmarks.analysis.printed import printed_table
from benchmarks.experiments import _values as values
from benchmarks.records.results import Entry, Results
from benchmarks.tables.model import Block, Note, Row, Value

DIGITS = 4
POSTER = "Poster"
NOT_APPLICABLE = values.NOT_APPLICABLE

STAGES_NOTE = (
    "Stages: A learns the kernel, B evaluates it against I_sample unlabelled rows, C projects at random to "
    "100 features, and D is a linear SVM with C = 1. Features are not rescaled, unless a row says so."
)
POSTER_NOTE = "The poster's values were measured on the SSFL challenge's data."


def arrows(stages: str) -> str:
    return "→".join(stages)


def blocks(results: Results, experiment: str, rows: Callable[[str], list[Row]]) -> list[Block]:
    """The `rows` of each dataset, under its name."""
    shown = results.datasets_in(experiment)
    measured = [Block(rows(name), heading(results, name)) for name in shown]
    return measured + values.unavailable_blocks(results, "binary", shown)


def heading(results: Results, dataset: str) -> Value:
    label = values.dataset_label(results, dataset)
    if results.is_papers(dataset):
        return label
    note = f"{dataset} is not the challenge's data, so our AUCs on it neither match nor miss the poster's."
    return replace(label, notes=(Note(note),))


def entries_of(results: Results, experiment: str, dataset: str, pipeline: Pipeline) -> list[Entry]:
    return results.select(experiment, dataset=dataset, method=pipeline.kernel, setting=pipeline.name)


def auc(entries: list[Entry], *, digits: int = DIGITS) -> Value:
    return values.measured(entries, "auc", percent=False, digits=digits)


def poster_row(experiment: str, method: str, setting: str) -> dict[str, str]:
    """The poster's numbers for a cell: none, if it has no such cell."""
    return _poster(experiment).get((method, setting), {})


def poster_value(experiment: str, method: str, setting: str, *, column: str = "auc") -> Value:
    row = poster_row(experiment, method, setting)
    return values.printed(row[column]) if row else NOT_APPLICABLE


def described(pipeline: Pipeline, entries: list[Entry]) -> Row:
    """The columns "Kernel", "T" and "I_sample"."""
    sizes = (values.count(n) if n else NOT_APPLICABLE for n in (pipeline.rounds, pipeline.landmarks))
    return [values.method_label(pipeline.kernel, entries), *sizes]


@cache
def _poster(experiment: str) -> dict[tuple[str, str], dict[str, str]]:
    return {(row["method"], row["setting"]): row for row in printed_table(experiment)}
