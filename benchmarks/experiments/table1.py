"""Table 1: examples of the labels that Algorithm 1 puts in G1 and in G2."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.experiments._adios import unavailable
from benchmarks.experiments._values import count, dataset_label, gap
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Cell, Scope, partition_run
from benchmarks.tables.model import Block, Note, Row, Table, Value

TASK = "multilabel"
ONE_FOLD = True

_EXAMPLES = 8


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in scope.datasets:
        yield Cell(partition_run(dataset))


def tables(results: Results) -> dict[str, Table]:
    blocks = [
        Block(_rows(results.select("table1", dataset=dataset)[0]), dataset_label(results, dataset))
        for dataset in results.datasets_in("table1")
    ]
    table = Table(
        "Table 1. Example labels from G1 and G2",
        ["Group", "Label", "Training rows", "Most correlated labels in G1"],
        blocks + unavailable(results, "table1"),
        [
            "G1 holds half of the labels. The examples are picked by rule: evenly spaced in each group's "
            "order of frequency, starting with its commonest label."
        ],
    )
    return {"table1": table}


def _rows(entry: Entry) -> list[Row]:
    if entry.state != "done":
        return [[Value(group), Value(), gap([entry]), Value()] for group in ("G1", "G2")]
    g2 = set(map(int, entry.facts["nearest"]))
    return [*_examples(entry, "G1", set(entry.facts["order"]) - g2), *_examples(entry, "G2", g2)]


def _examples(entry: Entry, group: str, members: set[int]) -> Iterator[Row]:
    if not members:
        return
    names, counts, nearest = (entry.facts[key] for key in ("label_names", "label_counts", "nearest"))
    labels = sorted(members, key=lambda label: (-counts[label], label))
    median = statistics.median(counts[label] for label in labels)
    size = Note(
        f"{group} of {entry.dataset} has {len(labels):,} labels, with a median of {median:,.0f} rows."
    )
    shown = min(_EXAMPLES, len(labels))
    for label in (labels[place * len(labels) // shown] for place in range(shown)):
        neighbours = ", ".join(names[other] for other in nearest.get(str(label), []))
        frequency = replace(count(counts[label]), entries=(entry,))
        yield [Value(group, notes=(size,)), Value(names[label]), frequency, Value(neighbours)]
