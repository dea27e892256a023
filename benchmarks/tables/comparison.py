"""A comparison of two methods as tables."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis.columns import Column
from benchmarks.analysis.comparison import Comparison, Difference, Tally
from benchmarks.records.formats import LABEL_BANDS
from benchmarks.tables import values
from benchmarks.tables.model import Block, Note, Row, Table, Value
from benchmarks.tables.sentences import told

_ONE_SEED = Note("A random method ran with one seed, and others may fall outside this interval.", "¶")


def tables(comparison: Comparison) -> dict[str, Table]:
    """By what follows the comparison's own name in a file's."""
    header = [*map(comparison.frame.name_of, comparison.methods), *difference_header(comparison), "Outcome"]
    by_metric = [(each.column.title, each) for each in comparison.differences]
    by_band = [
        (band.partition("=")[2], each)
        for band in LABEL_BANDS
        for each in comparison.in_column(Column("macro_f1"), band).values()
    ]
    tallies = Block([_tally_row(tally) for tally in comparison.tallies])
    across = ["Metric", "Wins", "Ties", "Losses", "Signed-rank p", "Conclusion"]
    made = {
        "": told(["Metric", *header], list(_blocks(comparison, by_metric)), "compare.main", comparison),
        "-across": told(across, [tallies], "compare.across", comparison),
        "-labels": told(
            ["Labels", *header], list(_blocks(comparison, by_band)), "compare.labels", comparison
        ),
    }
    return {suffix: table for suffix, table in made.items() if table.rows}


def difference_header(comparison: Comparison) -> list[str]:
    return ["Difference", f"{100 * (1 - comparison.level):g}% interval"]


def lead_and_interval(found: Difference) -> Row:
    column, estimate = found.column, found.estimate
    lead = Value(
        column.signed(found.value), column.scale * found.value, bold=found.outcome in ("win", "loss")
    )
    if estimate.is_partial:
        lead = replace(lead, notes=(values.SOME_SEEDS,))
    if not found.interval:
        return [lead, Value("none", notes=(Note(estimate.remarks[-1]),))]
    ends = " to ".join(map(column.signed, found.interval))
    return [lead, Value(ends, notes=(_ONE_SEED,) if estimate.fits == 1 else ())]


def _blocks(comparison: Comparison, named: list[tuple[str, Difference]]) -> Iterator[Block]:
    for dataset in comparison.datasets:
        if rows := [_row(name, found) for name, found in named if found.dataset == dataset]:
            yield Block(rows, values.dataset_label(comparison.frame, dataset))


def _row(name: str, found: Difference) -> Row:
    row = [Value(name)]
    for mean, cell in zip(found.means, found.estimate.cells, strict=True):
        marked = values.label("", [entry for entry, _ in cell])
        shown = values.number(found.column.scale * mean, found.column.digits)
        row.append(replace(marked, text=shown.text, number=shown.number))
    return [*row, *lead_and_interval(found), Value(found.outcome)]


def _tally_row(tally: Tally) -> Row:
    p = values.NOT_APPLICABLE if tally.p is None else values.p_value(tally.p)
    counts = (values.number(tally.outcomes[outcome]) for outcome in ("win", "tie", "loss"))
    return [Value(tally.column.title), *counts, p, Value(tally.verdict)]
