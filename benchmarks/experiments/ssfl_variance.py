"""The poster's table of variances: one kernel, and many draws of the landmarks and of the projection."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import pipelines as _ssfl
from benchmarks.experiments import _ssfl_tables as shared
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables.model import Row, Table, Value

NAME = "ssfl-variance"
TASK = "binary"
FIGURES = ("ssfl_variance",)


def cells(scope: Scope) -> Iterator[Cell]:
    return _ssfl.kernel_cells(scope, _ssfl.variance_pipelines(scope.settings))


def tables(results: Results) -> dict[str, Table]:
    settings = results.config["experiments"][NAME]

    def rows(dataset: str) -> list[Row]:
        return [_row(results, dataset, pipelines) for pipelines in _ssfl.variance_rows(settings)]

    header = ["Kernel", "T", "I_sample"]
    for route in map(shared.arrows, ("ABD", "ABCD")):
        header += [route, f"{shared.POSTER} {route}", f"{shared.POSTER} {route} sd"]
    notes = [
        f"Test AUC: the mean ± standard deviation over {settings['draws']} draws of the unlabelled rows and "
        "of the projection, for one fitted kernel. With several seeds, their variances are pooled.",
        shared.STAGES_NOTE,
        shared.POSTER_NOTE,
    ]
    return {NAME: Table("SSFL poster: spread over draws", header, shared.blocks(results, NAME, rows), notes)}


def draws(results: Results, dataset: str, first: _ssfl.Pipeline) -> list[Entry]:
    """The entries of every draw and seed of one cell."""
    pipelines = _ssfl.draws_of(results.config["experiments"][NAME], first)
    return [entry for pipeline in pipelines for entry in shared.entries_of(results, NAME, dataset, pipeline)]


def spread(entries: list[Entry]) -> tuple[float, int] | None:
    """The standard deviation of AUC among the draws of one seed, pooled, and its degrees of freedom."""
    by_seed = defaultdict(list)
    for entry in entries:
        if "auc" in entry.metrics:
            by_seed[entry.fold, entry.seed].append(entry.metrics["auc"])
    freedom = sum(len(values) - 1 for values in by_seed.values())
    squares = sum(len(values) * statistics.pvariance(values) for values in by_seed.values())
    return ((squares / freedom) ** 0.5, freedom) if freedom else None


def _row(results: Results, dataset: str, pipelines: list[_ssfl.Pipeline]) -> Row:
    entries = [draws(results, dataset, pipeline) for pipeline in pipelines]
    row = shared.described(pipelines[-1], entries[-1])
    for pipeline, measured in zip(pipelines, entries, strict=True):
        row.append(_mean_and_spread(measured))
        row += [
            shared.poster_value(NAME, pipeline.kernel, pipeline.name, column=key) for key in ("auc", "sd")
        ]
    return row


def _mean_and_spread(entries: list[Entry]) -> Value:
    # One more digit than elsewhere, since some spreads are below 0.0001.
    value, pooled = shared.auc(entries, digits=shared.DIGITS + 1), spread(entries)
    return replace(value, spread=pooled[0] if pooled and pooled[0] else None)
