"""Table 2: the datasets' sizes, beside the paper's."""

from collections.abc import Iterator
from typing import Any

from benchmarks.analysis.printed import printed_table
from benchmarks.experiments._adios import without_features
from benchmarks.experiments._values import count, dataset_label, gap, paper_label, printed
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables.model import Block, Row, Table, Value

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    """None: preparing a dataset counts it."""
    return iter(())


def tables(results: Results) -> dict[str, Table]:
    paper = {row["dataset"]: row for row in printed_table("table2")}
    rows = []
    for name, summary in results.datasets.items():
        if summary["task"] == TASK:
            rows.append([dataset_label(results, name), *_counted(summary)])
            if results.is_papers(name) and name in paper:
                rows.append([paper_label(name), *_printed(paper[name])])
    table = Table(
        "Table 2. The datasets",
        ["Dataset", "Rows", "With labels", "Features", "Labels", "Labels a row"],
        [Block(rows)],
        ["Rows without labels are dropped before the split, and do not count towards the labels a row."],
    )
    return {"table2": table}


def _counted(summary: dict[str, Any]) -> Row:
    if "unavailable" in summary:
        return [gap()] * 5
    return [
        count(summary["rows"]),
        count(summary["labelled_rows"]),
        count(summary["features"]) if summary["has_features"] else without_features(summary),
        count(summary["labels"]),
        Value(f"{summary['cardinality']:.2f}", summary["cardinality"]),
    ]


def _printed(row: dict[str, str]) -> Row:
    rows, features, labels = (printed(f"{int(row[key]):,}") for key in ("rows", "features", "labels"))
    return [rows, Value(), features, labels, printed(row["cardinality"])]
