"""Stability: the partition from a share of the training rows, against the one from all of them."""

from collections.abc import Iterator

from adios.g1_size import count_g1
from benchmarks.experiments._adios import settings_of, unavailable
from benchmarks.experiments._values import count, dataset_label, summarised
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Scope, partition_run
from benchmarks.tables.model import Block, Table, Value

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.datasets:
        yield Cell(partition_run(dataset), "all")
        for share in scope.settings["train_fractions"]:
            for seed in scope.seeds if share < 1 else ():
                yield Cell(partition_run(dataset, seed=seed, train_fraction=share), f"train={share:g}")


def overlaps(results: Results, dataset: str, setting: str = "train=0.3") -> list[float]:
    """For each seed's subset of rows, the share of G1 that it recovers. G1 holds half of the labels."""
    wholes, subsets = (
        results.select("stability", dataset=dataset, setting=name, state="done") for name in ("all", setting)
    )
    g1 = {entry.fold: _g1(entry.facts["order"]) for entry in wholes}
    return [len(g1[e.fold] & _g1(e.facts["order"])) / len(g1[e.fold]) for e in subsets if e.fold in g1]


def tables(results: Results) -> dict[str, Table]:
    datasets = [
        name for name in results.datasets_in("stability") if "unavailable" not in results.datasets[name]
    ]
    rows = []
    for dataset in datasets:
        entries, n_labels = results.select("stability", dataset=dataset), results.datasets[dataset]["labels"]
        size = len(_g1(list(range(n_labels))))
        chance = Value(f"{100 * size / n_labels:.1f}", 100 * size / n_labels)
        for share, setting in settings_of(entries, "train").items():
            compared = [entry for entry in entries if entry.setting in ("all", setting)]
            overlap = summarised(compared, overlaps(results, dataset, setting), digits=1)
            kept = Value(f"{100 * share:g}", 100 * share)
            rows.append([dataset_label(results, dataset), kept, count(size), overlap, chance])
    table = Table(
        "Stability of the partition",
        ["Dataset", "Rows, %", "G1 size", "G1 recovered, %", "Chance, %"],
        [Block(rows), *unavailable(results, "stability", shown=datasets)],
        [
            "The share of G1, as found from all the training rows, that is found again from a random subset "
            "of them. With several folds or subsets: mean ± standard deviation."
        ],
    )
    return {"stability": table}


def _g1(order: list[int]) -> set[int]:
    return set(order[: count_g1(0.5, len(order))])
