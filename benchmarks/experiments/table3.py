"""Table 3: the labels of G2, predicted by an MLP from the features or from the true labels of G1."""

from collections.abc import Iterator

from benchmarks.analysis.columns import title
from benchmarks.analysis.printed import printed_table
from benchmarks.experiments._adios import unavailable, without_features
from benchmarks.experiments._values import (
    best_in_bold,
    count,
    dataset_label,
    measured,
    method_label,
    paper_label,
    printed,
    scores_note,
)
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Block, Row, Table, Value

TASK = "multilabel"

_METRICS = ("macro_f1", "p@5")
_INPUTS = {"x": "X", "g1": "G1"}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.datasets:
        g1_size = scope.settings["g1_sizes"].get(dataset, 0.5)
        for inputs in _INPUTS if dataset in scope.with_features else ["g1"]:
            options = {"inputs": inputs, "g1_size": g1_size}
            for seed in scope.seeds:
                yield Cell(Run("multilabel", dataset, "mlp", seed, options=options), inputs)


def tables(results: Results) -> dict[str, Table]:
    blocks = [
        Block(best_in_bold(_rows(results, dataset), columns=(2, 3)), dataset_label(results, dataset))
        for dataset in results.datasets_in("table3")
    ]
    table = Table(
        "Table 3. G2 predicted from the features X, and from the labels of G1",
        ["Predicted from", "Inputs", *(f"{title(metric)} on G2" for metric in _METRICS)],
        blocks + unavailable(results, "table3"),
        [
            f"{scores_note(results.select('table3'))} Bold: the better of our two.",
            "The MLP is given the true labels of G1, which ADIOS has to predict.",
        ],
    )
    return {"table3": table}


def _rows(results: Results, dataset: str) -> Iterator[Row]:
    summary = results.datasets[dataset]
    paper = {row["setting"]: row for row in printed_table("table3") if row["dataset"] == dataset}
    for setting, name in _INPUTS.items():
        if entries := results.select("table3", dataset=dataset, setting=setting):
            widths = [entry.facts["layers"][0]["width"] for entry in entries if "layers" in entry.facts]
            width = count(widths[0]) if widths else Value()
            yield [method_label(name, entries), width, *(measured(entries, metric) for metric in _METRICS)]
        elif "unavailable" not in summary and not summary["has_features"]:
            yield [Value(name), Value(), *[without_features(summary)] * len(_METRICS)]
        if results.is_papers(dataset) and setting in paper:
            yield [paper_label(name), *(printed(paper[setting][key]) for key in ("inputs", *_METRICS))]
