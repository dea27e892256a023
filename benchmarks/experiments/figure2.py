"""Figure 2: macro-F1 on G2 as G1 grows, and on all labels as the training set shrinks."""

from collections.abc import Iterator

from benchmarks.analysis.frame import ADIOS, Fits, Frame
from benchmarks.experiments import repeats
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables import Row, Table, Value, say, told, values

TASK = "multilabel"
FIGURES = ("figure2",)


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset, seed in repeats(scope):
        for size in scope.settings["g1_fractions"]:
            for method in ("mlp-matched", ADIOS):
                yield Cell(Run("multilabel", dataset, method, seed, {"g1_size": size}), f"g1={size:g}", "g2")
            if size == 0.5:  # The one G2 that Table 4's MLP is scored on.
                yield Cell(Run("multilabel", dataset, "mlp", seed), "g1=0.5", "g2")
        for share in scope.settings["train_fractions"]:
            options = {} if share == 1 else {"train_fraction": share}
            for method in ("mlp", ADIOS):
                yield Cell(Run("multilabel", dataset, method, seed, options=options), f"train={share:g}")


def tables(frame: Frame) -> dict[str, Table]:
    fits = frame.fits("figure2")
    shown, ran = fits.columns(["macro_f1"]), fits.by("method")
    methods = [method for method in frame.config.get("rows", ("mlp", "mlp-matched", ADIOS)) if method in ran]

    def rows(own: Fits) -> Iterator[Row]:
        points = [(curve, *point) for curve in ("g1", "train") for point in own.by_setting(curve).items()]
        for column in shown:
            for curve, share, point in points:
                by_method = (point.where(method=method) for method in methods)
                scores = values.best_in_bold(
                    [values.score(cell, column) if cell else Value()] for cell in by_method
                )
                name = say("paper.figure2_point", curve, share, column if len(shown) > 1 else None)
                yield [values.label(name, point), *(value for (value,) in scores)]

    header = [f"{say('paper.figure2_subject', shown)} on", *map(frame.name_of, methods)]
    return {
        "figure2": told(header, values.of_experiment(frame, "figure2", rows), "paper.figure2", fits, shown)
    }
