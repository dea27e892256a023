"""Table 4: every method on every dataset, beside the paper's numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.columns import Column
from benchmarks.analysis.printed import printed_table
from benchmarks.experiments import _thresholds
from benchmarks.experiments import _values as values
from benchmarks.experiments._adios import by_method, unavailable
from benchmarks.records.formats import LABEL_BANDS, by_decisions
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Block, Row, Table

TASK = "multilabel"
FIGURES = ("cost",)

_SAME_AS_RIDGE = (
    "Where their code is as long as the labels, plst and mlcs both come down to ridge regression."
)
_OURS = {
    "prior": "prior is our control: it scores each label by its frequency alone.",
    "mlp-matched": "mlp-matched is our control: a flat network with ADIOS's depth and parameter count.",
    "adios-plus": "adios-plus is our method, not the paper's: a mixture of ADIOS networks and other models.",
}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.with_features:
        for method in scope.methods:
            for seed in scope.seeds:
                yield Cell(Run("multilabel", dataset, method, seed))


def tables(results: Results) -> dict[str, Table]:
    methods, shown = by_method(results, "table4"), columns.chosen(results, "table4")
    blocks = [
        Block(list(_rows(results, dataset, shown)), values.dataset_label(results, dataset))
        for dataset in results.datasets_in("table4")
    ]
    on_papers = [entry for entry in results.select("table4") if results.is_papers(entry.dataset)]
    table = Table(
        f"Table 4. {'The baselines and ADIOS' if 'adios-mbc' in methods else 'Each method on each dataset'}",
        ["Method", *(column.title for column in shown)],
        blocks + unavailable(results, "table4"),
        [
            values.scores_note(results.select("table4"), shown),
            *filter(None, [_thresholds.note(results.select("table4"))]),
            *[_thresholds.PAPERS_NOTE] * _thresholds.differ_from_papers(on_papers),
            *_caveats(results, shown),
            "Bold is the best mean that we measured. Its lead may be within noise.",
            *[_SAME_AS_RIDGE] * ({"plst", "mlcs"} <= set(methods)),
            *(_OURS[m].replace(m, results.name_of(m), 1) for m in methods if m in _OURS),
        ],
    )
    return {"table4": table} | _thresholds.tables(results) | _by_band(results) | _by_decisions(results)


def _caveats(results: Results, shown: Sequence[Column]) -> Iterator[str]:
    if given := [
        name for name in results.datasets_in("table4") if results.datasets[name].get("has_given_test")
    ]:
        yield f"The test rows of {values.listed(given)} came with the data, and are no random split."
    empty = dict.fromkeys(e.dataset for e in results.select("table4") if e.metrics.get("empty_labels"))
    if empty and any(column.name == "macro_f1" for column in shown):
        yield f"On {values.listed(list(empty))}, macro-F1 counts 0 for labels that a test set lacks."


def _rows(results: Results, dataset: str, shown: Sequence[Column]) -> Iterator[Row]:
    paper = {row["method"]: row for row in printed_table("table4") if row["dataset"] == dataset}
    methods = by_method(results, "table4", dataset=dataset)
    for method, row in zip(methods, values.scored_rows(results, methods, shown), strict=True):
        yield row
        theirs = [paper.get(method, {}).get(column.name) for column in shown]
        if results.is_papers(dataset) and any(theirs):
            yield from _under_papers_thresholds(results.name_of(method), methods[method], shown)
            numbers = (values.printed(text) if text else values.NOT_APPLICABLE for text in theirs)
            yield [values.paper_label(results.name_of(method)), *numbers]


def _under_papers_thresholds(name: str, entries: list[Entry], shown: Sequence[Column]) -> Iterator[Row]:
    """No row where it would repeat the one above."""
    recut = [_thresholds.as_in_paper(entries, column.name) for column in shown]
    if any(own != entries for own in recut):
        scores = (
            values.measured(own, column.name, percent=column.percent, digits=column.digits)
            for own, column in zip(recut, shown, strict=True)
        )
        yield [values.method_label(f"{name}, with the paper's thresholds", entries), *scores]


def _by_band(results: Results) -> dict[str, Table]:
    """No table where no fit has these parts, as none of the first release has."""
    blocks = []
    for dataset in results.datasets_in("table4"):
        rows = [
            [
                values.method_label(method, entries),
                *(
                    values.measured([replace(e, part=part) for e in entries], "macro_f1")
                    for part in LABEL_BANDS
                ),
            ]
            for method, entries in by_method(results, "table4", dataset=dataset).items()
            if any(LABEL_BANDS[0] in entry.record.get("parts", {}) for entry in entries)
        ]
        if rows:
            blocks.append(
                Block(values.best_in_bold(rows, columns=(1, 2, 3)), values.dataset_label(results, dataset))
            )
    notes = [
        f"{values.scores_note(results.select('table4'))} Bold: the best mean.",
        "Each column is a third of the labels, by their number of training rows.",
    ]
    header = ["Method", *(part.partition("=")[2].capitalize() for part in LABEL_BANDS)]
    table = Table("Macro-F1 on frequent, middling and rare labels", header, blocks, notes)
    return {"table4-labels": table} if blocks else {}


def _by_decisions(results: Results) -> dict[str, Table]:
    """Only where the paper gives numbers to explain."""
    metrics, blocks = ["p@1", "p@5", "p@10"], []
    for dataset in filter(results.is_papers, results.datasets_in("table4")):
        rows: list[Row] = []
        for paper in (row for row in printed_table("table4") if row["dataset"] == dataset):
            name = results.name_of(paper["method"])
            entries = results.select("table4", dataset=dataset, method=paper["method"])
            cut = [
                replace(e, part=by_decisions(e.part)) for e in _thresholds.as_in_paper(entries, "micro_f1")
            ]
            if any(entry.part in entry.record.get("parts", {}) for entry in cut):
                for how, ranked in ("scores", entries), ("0/1 predictions", cut):
                    scores = (values.measured(ranked, metric) for metric in metrics)
                    rows.append([values.method_label(f"{name}, by its {how}", entries), *scores])
                rows.append([values.paper_label(name), *(values.printed(paper[m]) for m in metrics)])
        if rows:
            blocks.append(Block(rows, values.dataset_label(results, dataset)))
    notes = [
        values.scores_note(results.select("table4")),
        "P@k should rank labels by their scores. Where the paper's row is near that of the 0/1 predictions, "
        "it was likely ranked by those, though we cannot prove it. Ties count by the mean over their orders.",
        "The predictions are those of the paper's thresholds.",
    ]
    header = ["Method", *map(columns.title, metrics)]
    table = Table("P@k, with labels ranked by scores or by predictions", header, blocks, notes)
    return {"table4-ranking": table} if blocks else {}
