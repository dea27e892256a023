"""Which methods and datasets of Table 4 are ranked, and their ranks: ours and the paper's."""

import statistics
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.ranks import Ranking
from benchmarks.experiments._adios import METRICS, PLUS, methods_of, without_stand_ins_for
from benchmarks.experiments.printed import printed_table
from benchmarks.records.results import Results

CONTROL = "adios-mbc"


def without_plus(results: Results) -> Results:
    """What Table 5 is drawn from."""
    return replace(results, entries=[entry for entry in results.entries if entry.method not in PLUS])


def ranked_methods(results: Results) -> list[str]:
    """Those that give the most to rank, so that a trial of one method or one dataset shrinks no table."""
    finished = list(_finished(results).values())

    def extent(methods: list[str]) -> tuple[int, int]:
        n_datasets = sum(set(methods) <= set(others) for others in finished)
        return (len(methods) - 1) * n_datasets, n_datasets

    return max(finished, key=extent, default=[])


def ranked_datasets(results: Results) -> list[str]:
    """Those that every method finished. A stand-in beside its original would count the same data twice."""
    methods = ranked_methods(results)
    complete = [
        dataset
        for dataset, finished in _finished(results).items()
        if methods and set(methods) <= set(finished)
    ]
    return without_stand_ins_for(complete, results.datasets)


def on_generated(results: Results) -> str:
    """What a heading of ranks must add."""
    return ", with generated data" * any(
        results.role(name) == "generated" for name in ranked_datasets(results)
    )


def rankings(results: Results) -> dict[str, Ranking]:
    """Ours, for each metric on which there is anything to rank."""
    methods, datasets = ranked_methods(results), ranked_datasets(results)
    ranked = {}
    for column in columns.chosen(results, "table4"):
        cells = [
            [results.values("table4", column.name, dataset=dataset, method=method) for method in methods]
            for dataset in datasets
            if columns.applies(results, dataset, column.name)
        ]
        means = [[column.sign * statistics.fmean(cell) for cell in row] for row in cells if all(row)]
        if means and len(methods) > 1:
            ranked[column.name] = Ranking.of(dict(zip(methods, zip(*means, strict=True), strict=True)))
    return ranked


def paper_rankings() -> dict[str, Ranking]:
    """What the paper's own Table 4 gives, for each metric."""
    rows = printed_table("table4")
    methods = dict.fromkeys(row["method"] for row in rows)
    return {
        metric: Ranking.of({m: [float(row[metric]) for row in rows if row["method"] == m] for m in methods})
        for metric in METRICS
    }


def _finished(results: Results) -> dict[str, list[str]]:
    return {
        dataset: [
            method
            for method in methods_of(results.select("table4", dataset=dataset))
            if {entry.state for entry in results.select("table4", dataset=dataset, method=method)} == {"done"}
        ]
        for dataset in results.datasets_in("table4")
    }
