"""The experiments' tables for the page, with the reference run's value under each of ours."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from benchmarks import experiments
from benchmarks.records.results import Results
from benchmarks.tables.model import Table, Value

MAIN = "table4"


@dataclass(frozen=True)
class Sheet:
    stem: str
    table: Table
    references: dict[tuple[int, int, int], Value]  # By block, row and column.


def sheets(results: Results, reference: Results | None) -> list[Sheet]:
    """The main table, then the others in the run's order, with the poster's last."""
    made = []
    if reference:  # With this run's columns.
        reference = replace(
            reference, config=reference.config | {"metrics": results.config.get("metrics", [])}
        )
    for name in sorted(results.experiments, key=lambda name: (name != MAIN, name.startswith("ssfl-"))):
        module = experiments.load(name)
        theirs = {}
        if reference and name in reference.experiments:
            for stem, table in module.tables(reference).items():
                theirs[stem] = {key: value for _, key, value in _measurements(reference, name, table)}
        for stem, table in module.tables(results).items():
            known = theirs.get(stem, {})
            references = {
                place: known[key]
                for place, key, value in _measurements(results, name, table)
                if key in known and not all(entry.from_reference for entry in value.entries)
            }
            made.append(Sheet(stem, table, references))
    return made


def tails(table: Table) -> list[int]:
    """For each column of numbers, the most characters that follow one: kept clear, so that digits line up."""
    return [
        max(len(row[column].spread_text + row[column].marks) for row in table.rows) if numeric else 0
        for column, numeric in enumerate(table.numeric)
    ]


def _measurements(
    results: Results, experiment: str, table: Table
) -> Iterator[tuple[tuple[int, int, int], Hashable, Value]]:
    """Each measured value with its place, and a key that the same measurement has in any run."""
    for b, block in enumerate(table.blocks):
        for r, row in enumerate(block.rows):
            for column, value in enumerate(row):
                cells = frozenset(
                    (
                        str(results.datasets[e.dataset].get("fingerprints")),
                        e.dataset,
                        e.method,
                        e.setting,
                        e.fold,
                    )
                    for e in value.entries
                    if e.experiment == experiment  # A rank, drawn from another table, depends on its rivals.
                )
                if cells and value.number is not None:
                    yield (b, r, column), (table.header[column], cells), value
