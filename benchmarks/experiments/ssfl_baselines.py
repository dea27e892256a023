"""The poster's "Baseline results", then any other method of its task."""

from collections.abc import Iterator

from benchmarks.analysis import pipelines
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.printed import printed_row
from benchmarks.records.runs import Cell, Run, Scope, Settings
from benchmarks.tables import Row, Table, Value, poster, values

NAME = "ssfl-baselines"
TASK = "binary"
FIGURES = ("ssfl-rounds",)

# The poster's rows before RankBoost's, and after them: a method and its params.
_K_MEANS: list[tuple[str, Settings]] = [("k-means", {}), ("k-means-projection", {}), ("k-means-network", {})]
_LOGISTIC: list[tuple[str, Settings]] = [
    ("sparse-logistic", {}),
    *(("sparse-logistic-k-means", {"n_clusters": count}) for count in (100, 200, 800)),
    ("logistic-network", {}),
    ("graph-smoothing", {}),
    ("relabelled-network", {}),
]
_OURS = {"kernel-plus": "ours, not on the poster"}
_NAMED = {*pipelines.KERNELS, *(method for method, _ in _K_MEANS + _LOGISTIC)}


def cells(scope: Scope) -> Iterator[Cell]:
    yield from pipelines.kernel_cells(scope, pipelines.baseline_rows(scope.settings))
    others: list[tuple[str, Settings]] = [(method, {}) for method in scope.methods if method not in _NAMED]
    for method, params in _K_MEANS + _LOGISTIC + others:
        for dataset in scope.datasets:
            for seed in scope.seeds:
                yield Cell(Run("binary", dataset, method, seed, params), _setting(params))


def tables(frame: Frame) -> dict[str, Table]:
    boosted = pipelines.baseline_rows(frame.settings(NAME))
    others = sorted(frame.fits(NAME).by("method").keys() - _NAMED)
    listed = [
        *((method, _setting(params), "") for method, params in _K_MEANS),
        *((row.kernel, row.name, f"RankBoost, {row.kernel}, {row.rounds} steps") for row in boosted),
        *((method, _setting(params), "") for method, params in _LOGISTIC),
        *((method, "", _OURS.get(method, "not on the poster")) for method in others),
    ]

    def rows(fits: Fits) -> Iterator[Row]:
        for method, setting, description in listed:
            if own := fits.where(method=method, setting=setting):
                theirs = printed_row(NAME, method=method, setting=setting)
                name, printed = Value(theirs.get("row", description)), values.printed(theirs.get("auc"))
                yield [name, values.label(method, own), _scorer(own), values.score(own, poster.AUC), printed]

    header = ["Baseline", "Method", "Scored by", "AUC", "Poster"]
    return poster.table(frame, NAME, header, lambda fits: values.best_in_bold(rows(fits)))


def _scorer(fits: Fits) -> Value:
    for entry in fits.done:
        n_features = entry.facts.get("features")
        return Value(f"SVM on {n_features:,} features" if n_features else "its own score")
    return Value()


def _setting(params: Settings) -> str:
    return " ".join(f"{key}={value}" for key, value in params.items())
