"""Table 4: every method on every dataset, beside the paper's numbers."""

from collections.abc import Iterator

from benchmarks.experiments._adios import METRICS, SCORES, methods_of, unavailable
from benchmarks.experiments._table import Block, Row, Table
from benchmarks.experiments._values import (
    METRIC_NAMES,
    best_in_bold,
    dataset_label,
    measured,
    method_label,
    paper_label,
    printed,
)
from benchmarks.experiments.printed import printed_table
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Run, Scope

TASK = "multilabel"
FIGURES = ("cost",)

_SAME_AS_RIDGE = (
    "Where their code is as long as the labels, plst and mlcs both come down to ridge regression."
)
_FIXED_CUT = "fastxml is cut at 0.5, as in the paper, which lowers its F1: the ablation has the other rules."
_OURS = {
    "prior": "prior is our control: it scores each label by its frequency alone.",
    "mlp-matched": "mlp-matched is our control: a flat network with ADIOS's depth and parameter count.",
    "adios-plus": "adios-plus is our method, not the paper's: several ADIOS networks and a forest, averaged. "
    "Its cuts are scaled by label frequency, which raises the other methods' macro-F1 too: see the ablation.",
}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.with_features:
        for method in scope.methods:
            for seed in scope.seeds:
                yield Cell(Run("multilabel", dataset, method, seed))


def tables(results: Results) -> dict[str, Table]:
    methods = methods_of(results.select("table4"))
    blocks = [
        Block(
            best_in_bold(_rows(results, dataset), columns=range(1, len(METRICS) + 1)),
            dataset_label(results, dataset),
        )
        for dataset in results.datasets_in("table4")
    ]
    fastxml = results.select("table4", method="fastxml", state="done")
    fastxml_rules = {entry.record["hyperparameters"].get("threshold") for entry in fastxml}
    table = Table(
        "Table 4. The baselines and ADIOS",
        ["Method", *(METRIC_NAMES[metric] for metric in METRICS)],
        blocks + unavailable(results, "table4"),
        [
            SCORES,
            "Bold is the highest mean that we measured. Its lead may be within noise: see the verdicts.",
            *[_SAME_AS_RIDGE] * ({"plst", "mlcs"} <= set(methods)),
            *[_FIXED_CUT] * ("fixed" in fastxml_rules),
            *(_OURS[method] for method in methods if method in _OURS),
        ],
    )
    return {"table4": table}


def _rows(results: Results, dataset: str) -> Iterator[Row]:
    paper = {row["method"]: row for row in printed_table("table4") if row["dataset"] == dataset}
    for method in methods_of(results.select("table4", dataset=dataset)):
        entries = results.select("table4", dataset=dataset, method=method)
        yield [method_label(method, entries), *(measured(entries, metric) for metric in METRICS)]
        if results.is_papers(dataset) and method in paper:
            yield [paper_label(method), *(printed(paper[method][metric]) for metric in METRICS)]
