"""Table 1: examples of the labels that Algorithm 1 puts in G1 and in G2."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis.frame import Fits, Frame
from benchmarks.experiments import refuse_seeds
from benchmarks.records.results import Entry
from benchmarks.records.runs import Cell, Scope, partition_run
from benchmarks.tables import Note, Row, Table, Value, say, told, values

TASK = "multilabel"
ONE_FOLD = True

_EXAMPLES = 8


def cells(scope: Scope) -> Iterator[Cell]:
    refuse_seeds(scope, "table1")
    for dataset in scope.datasets:
        yield Cell(partition_run(dataset))


def tables(frame: Frame) -> dict[str, Table]:
    header = ["Group", "Label", "Training rows", "Most correlated labels in G1"]
    return {"table1": told(header, values.of_experiment(frame, "table1", _rows), "paper.table1")}


def _rows(fits: Fits) -> list[Row]:
    entry, *_ = fits
    if entry.state != "done":
        return [[Value(group), Value(), values.gap(fits), Value()] for group in ("G1", "G2")]
    g2 = set(map(int, entry.facts["nearest"]))
    return [*_examples(entry, "G1", set(entry.facts["order"]) - g2), *_examples(entry, "G2", g2)]


def _examples(entry: Entry, group: str, members: set[int]) -> Iterator[Row]:
    if not members:
        return
    names, counts, nearest = (entry.facts[key] for key in ("label_names", "label_counts", "nearest"))
    labels = sorted(members, key=lambda label: (-counts[label], label))
    median = statistics.median(counts[label] for label in labels)
    size = Note(say("paper.group", group, entry.dataset, len(labels), median))
    shown = min(_EXAMPLES, len(labels))
    for place in range(shown):
        label = labels[place * len(labels) // shown]
        neighbours = ", ".join(names[other] for other in nearest.get(str(label), []))
        frequency = replace(values.number(counts[label]), entries=(entry,))
        yield [Value(group, notes=(size,)), Value(names[label]), frequency, Value(neighbours)]
