"""Figure 2: macro-F1 on G2 as G1 grows, and on all labels as the training set shrinks."""

from collections.abc import Iterator

from benchmarks.experiments._adios import settings_of, unavailable, without_stand_ins_for
from benchmarks.experiments._values import best_in_bold, dataset_label, measured, method_label, scores_note
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Block, Row, Table, Value

TASK = "multilabel"
FIGURES = ("figure2",)

METHODS = ("mlp", "mlp-matched", "adios-mbc")

_CURVES = {
    "g1": "G2, with {:.0%} of the labels in G1",
    "train": "all labels, from {:.0%} of the training rows",
}


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in without_stand_ins_for(scope.with_features, scope.datasets):
        for seed in scope.seeds:
            for size in scope.settings["g1_fractions"]:
                for method in ("mlp-matched", "adios-mbc"):
                    yield Cell(
                        Run("multilabel", dataset, method, seed, {"g1_size": size}), f"g1={size:g}", "g2"
                    )
                if size == 0.5:  # The one G2 that Table 4's MLP is scored on.
                    yield Cell(Run("multilabel", dataset, "mlp", seed), "g1=0.5", "g2")
            for share in scope.settings["train_fractions"]:
                options = {} if share == 1 else {"train_fraction": share}
                for method in ("mlp", "adios-mbc"):
                    yield Cell(Run("multilabel", dataset, method, seed, options=options), f"train={share:g}")


def tables(results: Results) -> dict[str, Table]:
    blocks = [
        Block(list(_rows(results, dataset)), dataset_label(results, dataset))
        for dataset in results.datasets_in("figure2")
    ]
    table = Table(
        "Figure 2. Macro-F1 as G1 grows, and as the training set shrinks",
        ["Macro-F1 on", *map(results.name_of, METHODS)],
        blocks + unavailable(results, "figure2"),
        [
            f"{scores_note(results.select('figure2'))} Bold: the highest mean in its row.",
            "G2 holds other labels at each size of G1, so compare along a row. The partition, too, sees only "
            "the training rows that are kept.",
        ],
    )
    return {"figure2": table}


def _rows(results: Results, dataset: str) -> Iterator[Row]:
    for name, description in _CURVES.items():
        for share, setting in settings_of(results.select("figure2", dataset=dataset), name).items():
            point = results.select("figure2", dataset=dataset, setting=setting)
            by_method = ([entry for entry in point if entry.method == method] for method in METHODS)
            scores = [[measured(entries, "macro_f1") if entries else Value()] for entries in by_method]
            marked = best_in_bold(scores, columns=[0])
            yield [method_label(description.format(share), point), *(value for (value,) in marked)]
