"""Table 2: the datasets' sizes, beside the paper's."""

from collections.abc import Iterator

from benchmarks.analysis.frame import Frame
from benchmarks.analysis.printed import printed_row
from benchmarks.experiments import refuse_seeds
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables import Block, Row, Table, Value, told, values

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    """None: preparing a dataset counts it."""
    refuse_seeds(scope, "table2")
    return iter(())


def tables(frame: Frame) -> dict[str, Table]:
    rows = []
    for name in frame.datasets_for("table2"):
        if frame.datasets[name]["task"] == TASK:
            rows.append([values.dataset_label(frame, name), *_counted(frame, name)])
            if frame.is_papers(name) and (paper := printed_row("table2", dataset=name)):
                rows.append([values.paper_label(name), *_printed(paper)])
    header = ["Dataset", "Rows", "With labels", "Features", "Labels", "Labels a row"]
    return {"table2": told(header, [Block(rows)], "paper.table2")}


def _counted(frame: Frame, name: str) -> Row:
    summary = frame.datasets[name]
    if "unavailable" in summary:
        return [values.gap()] * 5
    return [
        values.number(summary["rows"]),
        values.number(summary["labelled_rows"]),
        values.number(summary["features"])
        if summary["has_features"]
        else values.without_features(frame, name),
        values.number(summary["labels"]),
        values.number(summary["cardinality"], 2),
    ]


def _printed(row: dict[str, str]) -> Row:
    rows, features, labels = (values.printed(f"{int(row[key]):,}") for key in ("rows", "features", "labels"))
    return [rows, Value(), features, labels, values.printed(row["cardinality"])]
