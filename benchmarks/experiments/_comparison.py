"""A comparison of two methods as tables and as one sentence, and the rival that a user's method is given."""

from collections import Counter
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.comparison import (
    ENOUGH_DATASETS,
    LEVEL,
    Comparison,
    Difference,
    Tally,
    columns_of,
    difference,
)
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.experiments import _values as values
from benchmarks.records.formats import LABEL_BANDS
from benchmarks.records.results import Results
from benchmarks.tables.model import Block, Note, Row, Table, Value

_ONE_SEED = Note("A random method ran with one seed, and others may fall outside this interval.", "¶")


def rival_of(results: Results, method: str) -> tuple[str, str] | None:
    """The built-in method with the best mean rank, and how it was chosen. The user's scores play no part."""
    import pandas as pd  # Here, because most runs have no method of the user's.

    done = [entry for entry in results.main_entries if entry.state == "done"]
    datasets = {entry.dataset for entry in done if entry.method == method}
    built_in = [e for e in done if e.dataset in datasets and e.method not in (method, *results.own_methods)]
    if not built_in:
        return None
    shown = columns_of(results, built_in[0].experiment)
    rows = "validation" if all("validation" in entry.record["parts"] for entry in built_in) else "test"
    scored = [replace(entry, part="validation") for entry in built_in] if rows == "validation" else built_in
    found = [
        (entry.method, entry.dataset, column.name, column.sign * entry.metrics[column.name])
        for entry in scored
        for column in shown
        if column.name in entry.metrics and columns.applies(results, entry.dataset, column.name)
    ]
    if not found:
        return None
    table = pd.DataFrame(found, columns=["method", "dataset", "metric", "score"])
    ranks = table.pivot_table("score", "method", ["dataset", "metric"]).rank(ascending=False)
    # What a method did not run counts neither for nor against it.
    shares = (ranks - 0.5) / ranks.count()
    best = str(shares.fillna(0.5).mean(axis=1).idxmin())
    others = f"of the {len(ranks)} built-in methods run here" if len(ranks) > 1 else ""
    how = f"has the best mean rank {others}, over these datasets and metrics, on the {rows} rows"
    return best, f"{results.name_of(best)} {how if others else 'is the only built-in method run here'}."


def sentence(results: Results, comparison: Comparison) -> str:
    first, second = map(results.name_of, comparison.methods)
    outcomes = sum((tally.outcomes for tally in comparison.tallies), Counter())
    n, kinds = len(comparison.counted), {results.role(dataset) for dataset in comparison.counted}
    counts = f"{outcomes['win']}, worse in {outcomes['loss']} and not clearly different in {outcomes['tie']}"
    counts += f" ({outcomes['no interval']} without an interval)" * bool(outcomes["no interval"])
    tested = {
        verdict: [tally.column.title for tally in comparison.tallies if tally.verdict == verdict]
        for verdict in ("better", "worse", "no clear difference")
    }
    found = " and ".join(
        f"{word} in {values.listed(tested[word])}" for word in ("better", "worse") if tested[word]
    )
    if found:
        across = f"across the datasets it is {found}"
    elif tested["no clear difference"]:
        across = "across the datasets neither is clearly better"
    else:
        across = f"that is too few datasets to say which is better in general, which takes {ENOUGH_DATASETS}"
        across += " unrelated ones" * bool(values.family_notes(results, comparison.counted))
    generated = ", with generated data" * ("generated" in kinds)
    return (
        f"Of {outcomes.total()} comparison{'s' * (outcomes.total() > 1)} on {n} dataset{'s' * (n > 1)}"
        f"{generated}, {first} is better than {second} in {counts}; {across}."
    )


def tables(results: Results, comparison: Comparison) -> dict[str, Table]:
    """By what follows the comparison's own name in a file's."""
    first, second = map(results.name_of, comparison.methods)
    title = f"{first} against {second}"
    header = [first, second, "Difference", f"{1 - LEVEL:.0%} interval", "Outcome"]
    shown = [tally.column for tally in comparison.tallies]
    notes = [
        f"{values.scores_note([], shown)} Each difference is paired by fold, seed and test row.",
        f"{first} wins or loses where the interval excludes zero. A tie does not show that they are equal. "
        "Nothing corrects for reading many metrics or datasets.",
    ]
    if comparison.left_out:
        notes.append(f"Only one of them finished {values.listed(comparison.left_out)}.")
    rows = [(each.column.title, each) for each in comparison.differences]
    counted = [values.dataset_label(results, name).text for name in comparison.counted]
    across = Table(
        f"{title}, across the datasets",
        ["Metric", "Wins", "Ties", "Losses", "Signed-rank p", "Conclusion"],
        [Block([_tally_row(tally) for tally in comparison.tallies])],
        [
            f"Wilcoxon's two-sided test, on each dataset's difference. It takes {ENOUGH_DATASETS} datasets "
            f"to reach the {LEVEL:.0%} level.",
            f"Over {values.listed(counted)}.",
            *(f"For the test, {note}" for note in values.family_notes(results, comparison.counted)),
        ],
    )
    made = {"": Table(title, ["Metric", *header], _blocks(results, rows), notes), "-across": across}
    if bands := _by_band(results, comparison):
        key = "Macro-F1 in percent, on each third of the labels by their number of training rows."
        made["-labels"] = Table(
            f"{title}, by kind of label", ["Labels", *header], _blocks(results, bands), [key]
        )
    return made


def _by_band(results: Results, comparison: Comparison) -> list[tuple[str, Difference]]:
    found, results = [], replace(results, entries=results.main_entries)
    for dataset in dict.fromkeys(each.dataset for each in comparison.differences):
        own = [results.select("table4", dataset=dataset, method=method) for method in comparison.methods]
        for part in LABEL_BANDS:
            first, second = ([replace(entry, part=part) for entry in entries] for entries in own)
            if each := difference(columns.Column("macro_f1"), first, second):
                found.append((part.partition("=")[2], each))
    return found


def _blocks(results: Results, rows: list[tuple[str, Difference]]) -> list[Block]:
    return [
        Block(
            [_row(name, d) for name, d in rows if d.dataset == dataset],
            values.dataset_label(results, dataset),
        )
        for dataset in dict.fromkeys(each.dataset for _, each in rows)
    ]


def _row(name: str, found: Difference) -> Row:
    column, half = found.column, len(found.entries) // 2
    means = [
        Value(
            f"{column.scale * mean:,.{column.digits}f}",
            column.scale * mean,
            notes=values.method_label("", own).notes,
            entries=own,
        )
        for mean, own in zip(found.means, (found.entries[:half], found.entries[half:]), strict=True)
    ]
    return [Value(name), *means, *lead_and_interval(found), Value(found.outcome)]


def lead_and_interval(found: Difference) -> tuple[Value, Value]:
    column, interval = found.column, Value("none", notes=(Note(for_a_footnote(found.remark)),))
    if found.interval:
        ends = f"{column.signed(found.interval.low)} to {column.signed(found.interval.high)}"
        interval = Value(ends, notes=(_ONE_SEED,) * (found.seeds == 1))
    is_clear = found.outcome in ("win", "loss")
    lead = Value(column.signed(found.value), column.scale * found.value, bold=is_clear)
    return lead, interval


def _tally_row(tally: Tally) -> Row:
    p = values.NOT_APPLICABLE if tally.p is None else values.p_value(tally.p)
    counts = (values.count(tally.outcomes[outcome]) for outcome in ("win", "tie", "loss"))
    return [Value(tally.column.title), *counts, p, Value(tally.verdict)]
