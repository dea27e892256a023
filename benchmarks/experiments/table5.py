"""Table 5: mean ranks over the datasets, from our Table 4 and again from the paper's."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.ranks import ALPHA, Ranking
from benchmarks.experiments import _thresholds
from benchmarks.experiments._adios import by_method
from benchmarks.experiments._rankings import (
    CONTROL,
    coverage,
    on_generated,
    paper_rankings,
    ranked_datasets,
    rankings,
    statistic_rows,
    without_plus,
)
from benchmarks.experiments._values import (
    NOT_APPLICABLE,
    best_in_bold,
    gap,
    method_label,
    paper_label,
    printed,
)
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables.model import Block, Note, Row, Table, Value

TASK = "multilabel"
NEEDS = ("table4",)
FIGURES = ("critical_difference",)

_SIGNIFICANT = Note(f"Differs from {CONTROL} by the Friedman and Bonferroni-Dunn tests, at {ALPHA:.0%}.", "¶")
_MISPRINTED = Note("The printed rank is not the one that the paper's own Table 4 gives.", "≠")


def cells(scope: Scope) -> Iterator[Cell]:
    """None: it reads Table 4's."""
    return iter(())


def tables(results: Results) -> dict[str, Table]:
    papers, metrics = without_plus(results), _metrics(results)
    table = Table(
        "Table 5. Mean rank over the datasets",
        ["Method", *map(columns.title, metrics)],
        [
            Block(_our_rows(papers), Value(f"Ours{on_generated(papers)}")),
            *_under_papers_thresholds(papers),
            Block(
                list(_paper_rows(metrics)),
                Value("The paper's Table 4 ranked again, beside its printed Table 5"),
            ),
        ],
        [
            "1 is best, and tied methods share the mean of their places. Ranks in one block cannot be "
            "compared with those in the other unless the methods and datasets are the same.",
            *coverage(papers),
        ],
    )
    if len(papers.select("table4")) == len(results.select("table4")):
        return {"table5": table}
    with_plus = Table(
        "Beyond the paper. Mean rank with adios-plus",
        table.header,
        [Block(_our_rows(results))],
        ["adios-plus is our method, so Table 5 leaves it out. 1 is best.", *coverage(results)],
    )
    return {"table5": table, "table5-plus": with_plus}


def _under_papers_thresholds(results: Results) -> Iterator[Block]:
    if _thresholds.differ_from_papers(results.select("table4")):
        heading = Value(f"Ours, with the paper's thresholds{on_generated(results)}")
        yield Block(_our_rows(_thresholds.table4_as_in_paper(results)), heading)


def _metrics(results: Results) -> list[str]:
    return [column.name for column in columns.chosen(results, "table4")]


def _our_rows(results: Results) -> list[Row]:
    ranked, datasets, metrics = rankings(results), ranked_datasets(results), _metrics(results)
    rows = []
    for method, everywhere in by_method(results, "table4").items():
        entries = [entry for entry in everywhere if entry.dataset in datasets]
        ranks = (
            replace(_rank(ranked[metric], method), entries=tuple(entries))
            if metric in ranked and method in ranked[metric].mean_ranks
            else gap()
            for metric in metrics
        )
        rows.append([method_label(results.name_of(method), entries), *ranks])
    return [
        *best_in_bold(rows, columns=range(1, len(metrics) + 1), lowest=True),
        *statistic_rows(ranked, metrics, gap()),
    ]


def _paper_rows(metrics: list[str]) -> Iterator[Row]:
    ranked = paper_rankings()
    for row in printed_table("table5"):
        ranks = {metric: _rank(ranking, row["method"]) for metric, ranking in ranked.items()}
        as_printed = {
            metric: replace(
                printed(row[metric]), notes=(_MISPRINTED,) * (float(row[metric]) != float(rank.text))
            )
            for metric, rank in ranks.items()
        }
        yield [Value(f"{row['method']} (recomputed)"), *(ranks.get(m, NOT_APPLICABLE) for m in metrics)]
        yield [paper_label(row["method"]), *(as_printed.get(m, NOT_APPLICABLE) for m in metrics)]
    yield from statistic_rows(ranked, metrics, NOT_APPLICABLE)


def _rank(ranking: Ranking, method: str) -> Value:
    rank, differs = ranking.mean_ranks[method], ranking.differs(method, control=CONTROL)
    return Value(f"{rank:.2f}", rank, notes=(_SIGNIFICANT,) if differs else ())
