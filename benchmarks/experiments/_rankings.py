"""Which methods and datasets of Table 4 are ranked, and their ranks: ours and the paper's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from benchmarks.analysis import columns
from benchmarks.analysis.columns import Column
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.ranks import ENOUGH_DATASETS, Ranking, by_family, families
from benchmarks.experiments._adios import METRICS, PLUS, methods_of, without_stand_ins_for
from benchmarks.experiments._values import count, dataset_label, family_notes, gap, p_value
from benchmarks.records.results import Results
from benchmarks.tables.model import Row, Value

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


def family_scores(results: Results, metric: str) -> dict[str, list[float]]:
    """Each ranked method's mean on each family of the ranked datasets. Empty if there is nothing to rank."""
    methods, cells = ranked_methods(results), {}
    for dataset in ranked_datasets(results):
        row = {method: results.values("table4", metric, dataset=dataset, method=method) for method in methods}
        if columns.applies(results, dataset, metric) and all(row.values()):
            cells[dataset] = row
    return {
        method: by_family({name: fmean(row[method]) for name, row in cells.items()}, results.datasets)
        for method in (methods if cells and len(methods) > 1 else ())
    }


def rankings(results: Results, shown: Sequence[Column] = (), *, any_pair: bool = False) -> dict[str, Ranking]:
    """Ours, for each metric on which there is anything to rank: by default, those of Table 4."""
    return {
        column.name: Ranking.of(
            {method: [column.sign * score for score in own] for method, own in scores.items()},
            any_pair=any_pair,
        )
        for column in shown or columns.chosen(results, "table4")
        if (scores := family_scores(results, column.name))
    }


def paper_rankings() -> dict[str, Ranking]:
    """What the paper's own Table 4 gives, for each metric."""
    rows = printed_table("table4")
    methods = dict.fromkeys(row["method"] for row in rows)
    return {
        metric: Ranking.of({m: [float(row[metric]) for row in rows if row["method"] == m] for m in methods})
        for metric in METRICS
    }


def statistic_rows(ranked: dict[str, Ranking], metrics: list[str], unranked: Value) -> list[Row]:
    names = ("Datasets", "Friedman p", "Critical difference")
    by_metric = [_statistics(ranked[metric]) if metric in ranked else [unranked] * 3 for metric in metrics]
    return [[Value(name), *values] for name, *values in zip(names, *by_metric, strict=True)]


def _statistics(ranking: Ranking) -> list[Value]:
    p, difference = ranking.friedman_p, ranking.critical_difference
    return [count(ranking.n_datasets), p_value(p), Value(f"{difference:.2f}", difference)]


def coverage(results: Results, *, scores_in: str = "Table 4") -> Iterator[str]:
    datasets = ranked_datasets(results)
    if not rankings(results):
        yield "We have nothing to rank: that takes two methods, and a dataset that every method finished."
    else:
        yield f"Ours are over {', '.join(dataset_label(results, name).text for name in datasets)}."
        yield from (f"In the ranks, {note}" for note in family_notes(results, datasets))
        if unranked := [m for m in methods_of(results.select("table4")) if m not in ranked_methods(results)]:
            left_out = [e for e in results.select("table4") if e.method in unranked and e.is_left_out]
            yield f"Not ranked, since they did not finish on those datasets: {', '.join(unranked)}."
            yield from (note.text for note in gap(left_out).notes)
        if len(families(datasets, results.datasets)) < ENOUGH_DATASETS:
            yield f"That is too few datasets to conclude anything: the tests need {ENOUGH_DATASETS} or more."
    for name in results.datasets_in("table4"):
        if (original := results.datasets[name].get("stands_in_for")) in datasets:
            yield f"{name} is left out, since {original} itself is ranked."
        elif name not in datasets:
            yield f"{name} is left out, since not every method finished it: see {scores_in}."


def _finished(results: Results) -> dict[str, list[str]]:
    return {
        dataset: [
            method
            for method in methods_of(results.select("table4", dataset=dataset))
            if {entry.state for entry in results.select("table4", dataset=dataset, method=method)} == {"done"}
        ]
        for dataset in results.datasets_in("table4")
    }
