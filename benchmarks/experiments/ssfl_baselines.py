"""The poster's "Baseline results", then any other method of its task."""

from collections.abc import Iterator

from benchmarks.analysis import pipelines as _ssfl
from benchmarks.experiments import _ssfl_tables as shared
from benchmarks.experiments._values import best_in_bold, method_label
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Run, Scope, Settings
from benchmarks.tables.model import Row, Table, Value

NAME = "ssfl-baselines"
TASK = "binary"
FIGURES = ("ssfl_rounds",)

# The poster's rows before RankBoost's, and after them: a method and its params.
_K_MEANS: list[tuple[str, Settings]] = [
    ("k-means", {}),
    ("k-means-projection", {}),
    ("k-means-network", {}),
]
_LOGISTIC: list[tuple[str, Settings]] = [
    ("sparse-logistic", {}),
    *(("sparse-logistic-k-means", {"n_clusters": count}) for count in (100, 200, 800)),
    ("logistic-network", {}),
    ("graph-smoothing", {}),
    ("relabelled-network", {}),
]
_OURS = {"kernel-plus": "ours, not on the poster"}
_NAMED = {*_ssfl.KERNELS, *(method for method, _ in _K_MEANS + _LOGISTIC)}


def cells(scope: Scope) -> Iterator[Cell]:
    yield from _ssfl.kernel_cells(scope, _ssfl.baseline_rows(scope.settings))
    others: list[tuple[str, Settings]] = [(method, {}) for method in scope.methods if method not in _NAMED]
    for method, params in _K_MEANS + _LOGISTIC + others:
        for dataset in scope.datasets:
            for seed in scope.seeds:
                yield Cell(Run("binary", dataset, method, seed, params), _setting(params))


def tables(results: Results) -> dict[str, Table]:
    boosted = _ssfl.baseline_rows(results.config["experiments"][NAME])
    others = sorted({entry.method for entry in results.select(NAME)} - _NAMED)
    listed = [
        *((method, _setting(params), "") for method, params in _K_MEANS),
        *((row.kernel, row.name, f"RankBoost, {row.kernel}, {row.rounds} steps") for row in boosted),
        *((method, _setting(params), "") for method, params in _LOGISTIC),
        *((method, "", _OURS.get(method, "not on the poster")) for method in others),
    ]

    listed = [row for row in listed if row[0] in results.config.get("rows", [row[0]])]

    def rows(dataset: str) -> list[Row]:
        return best_in_bold((_row(results, dataset, *row) for row in listed), columns=[3])

    header = ["Baseline", "Method", "Scored by", "AUC", shared.POSTER]
    notes = [
        "Test AUC, with its standard deviation where there are several seeds. Only a method that the SVM "
        "scores has reduced the rows to features; the others are classifiers of the original rows.",
        shared.POSTER_NOTE,
    ]
    return {NAME: Table("SSFL poster: baselines", header, shared.blocks(results, NAME, rows), notes)}


def _row(results: Results, dataset: str, method: str, setting: str, description: str) -> Row:
    entries = results.select(NAME, dataset=dataset, method=method, setting=setting)
    facts = next((entry.facts for entry in entries if entry.state == "done"), None)
    scored_by = ""
    if facts is not None:
        scored_by = f"SVM on {facts['features']:,} features" if "features" in facts else "its own score"
    return [
        Value(shared.poster_row(NAME, method, setting).get("row", description)),
        method_label(method, entries),
        Value(scored_by),
        shared.auc(entries),
        shared.poster_value(NAME, method, setting),
    ]


def _setting(params: Settings) -> str:
    return " ".join(f"{key}={value}" for key, value in params.items())
