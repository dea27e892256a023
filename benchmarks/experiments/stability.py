"""Stability: the partition from a share of the training rows, against the one from all of them."""

from collections.abc import Iterator

from adios.g1_size import count_g1
from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.intervals import Repeat
from benchmarks.errors import UserError
from benchmarks.records.runs import Cell, Scope, partition_run
from benchmarks.tables import Block, Table, Value, told, values

TASK = "multilabel"


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.datasets:
        yield Cell(partition_run(dataset), "all")
        for share in scope.settings["train_fractions"]:
            if not 0 < share < 1:
                raise UserError(
                    f"stability's `train_fractions` must lie between 0 and 1, and {share} does not."
                )
            for seed in scope.seeds:
                yield Cell(partition_run(dataset, seed=seed, train_fraction=share), f"train={share:g}")


def overlaps(wholes: Fits, subsets: Fits) -> dict[Repeat, float]:
    """For each subset of the rows, the share of G1 that it recovers. G1 holds half of the labels."""
    g1 = {entry.fold: _g1(entry.facts["order"]) for entry in wholes.done}
    found = {
        (entry.fold, entry.seed): _g1(entry.facts["order"]) for entry in subsets.done if entry.fold in g1
    }
    return {(fold, seed): len(g1[fold] & again) / len(g1[fold]) for (fold, seed), again in found.items()}


def tables(frame: Frame) -> dict[str, Table]:
    fits = frame.fits("stability").only(lambda entry: "unavailable" not in frame.datasets[entry.dataset])
    rows = []
    for dataset, own in fits.by("dataset").items():
        wholes, n_labels = own.where(setting="all"), frame.datasets[dataset]["labels"]
        size = count_g1(0.5, n_labels)
        chance = values.number(100 * size / n_labels, 1)
        for share, subsets in own.by_setting("train").items():
            shares = list(overlaps(wholes, subsets).values())
            overlap = values.summarised(wholes + subsets, shares, Column("overlap", digits=1))
            kept = Value(f"{100 * share:g}", 100 * share)
            rows.append([values.dataset_label(frame, dataset), kept, values.number(size), overlap, chance])
    header = ["Dataset", "Rows, %", "G1 size", "G1 recovered, %", "Chance, %"]
    blocks = [Block(rows), *values.unavailable(frame, "stability", fits)]
    return {"stability": told(header, blocks, "paper.stability")}


def _g1(order: list[int]) -> set[int]:
    return set(order[: count_g1(0.5, len(order))])
