"""How results, and the papers' numbers, become the values of a table."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from benchmarks.analysis.columns import Column, applies
from benchmarks.analysis.ranks import families
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.records.results import PROBLEMS, Entry, Results
from benchmarks.tables.model import Block, Note, Row, Value

NOT_APPLICABLE = Value("–")
UNTUNED = Note("Untuned: run with its default settings.", "†")
FROM_REFERENCE = Note("Taken from the reference run, not trained here.", "‡")
SOME_SEEDS = Note("Some seeds or folds are missing.", "§")


def measured(entries: Sequence[Entry], metric: str, *, percent: bool = True, digits: int = 2) -> Value:
    """The mean and spread of a metric over folds and seeds, or the state of the gap."""
    found = [(entry.fold, entry.metrics[metric]) for entry in entries if metric in entry.metrics]
    by_fold = dict(found)
    # A method that repeats itself has one result a fold, however many seeds it ran.
    repeats_itself = all(math.isclose(value, by_fold[fold]) for fold, value in found)
    values = list(by_fold.values()) if repeats_itself else [value for _, value in found]
    shown = summarised(entries, values, percent=percent, digits=digits)
    if lacking := [entry for entry in entries if entry.state == "done" and metric not in entry.metrics]:
        why = lacking[0].record.get("metrics", {}).get(metric, {}).get("left_out")
        note = Note(f"Some fits have no {metric}: {why or 'it was not recorded when they were scored'}.", "§")
        return replace(shown, text=shown.text if values else "none", notes=(*shown.notes, note))
    return shown


def summarised(
    entries: Sequence[Entry], values: Sequence[float], *, percent: bool = True, digits: int = 2
) -> Value:
    """Like `measured`, for values that the caller worked out from the entries."""
    if not values:
        return gap(entries)
    scaled = [100 * value if percent else value for value in values]
    mean, reasons = statistics.fmean(scaled), _reasons(entries)
    return Value(
        f"{mean:,.{digits}f}",
        mean,
        statistics.stdev(scaled) if len(set(scaled)) > 1 else None,
        notes=(SOME_SEEDS, *reasons) if reasons else (),
        entries=tuple(entries),
    )


def scored_rows(results: Results, named: Mapping[str, Sequence[Entry]], shown: Sequence[Column]) -> list[Row]:
    """A row for each name, of entries on one dataset, with each column's best in bold."""

    def score(entries: Sequence[Entry], column: Column) -> Value:
        if not applies(results, entries[0].dataset, column.name):
            note = Note(f"{column.title} is left out where there are fewer than {column.name[2:]} labels.")
            return replace(NOT_APPLICABLE, notes=(note,))
        return measured(entries, column.name, percent=column.percent, digits=column.digits)

    rows = [[method_label(name, e), *(score(e, column) for column in shown)] for name, e in named.items()]
    for place, column in enumerate(shown, 1):
        rows = best_in_bold(rows, columns=[place], lowest=column.lower_is_better)
    return rows


def scores_note(entries: Iterable[Entry], shown: Sequence[Column] = ()) -> str:
    """What a table's scores are: their unit, which way is better, and what their spread is over."""
    plain = [column.title for column in shown if not column.percent]
    unit = "On" if plain and len(plain) == len(shown) else "Percent, on"
    if 0 < len(plain) < len(shown):
        unit = f"Percent, except {listed(plain)}, on"
    return " ".join(filter(None, [f"{unit} the test rows.", lower_note(shown), spread_note(entries)]))


def lower_note(shown: Sequence[Column]) -> str:
    lower = [column.title for column in shown if column.lower_is_better]
    return f"Lower is better in {listed(lower)}." if lower else ""


def spread_note(entries: Iterable[Entry]) -> str:
    """Empty where each cell is one run."""
    repeats: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for entry in entries:
        if entry.state == "done":
            repeats[entry.dataset].add((entry.fold, entry.seed))
    datasets = defaultdict(list)
    for dataset, pairs in repeats.items():
        sizes = zip(map(len, map(set, zip(*pairs, strict=True))), ("folds", "seeds"), strict=True)
        datasets[" and ".join(f"{n} {what}" for n, what in sizes if n > 1)].append(dataset)
    over = [
        words + f" on {listed(names)}" * (len(datasets) > 1) for words, names in datasets.items() if words
    ]
    unvaried = " A score without ± never varied." * any("seeds" in words for words in datasets)
    return f"Mean ± standard deviation over {'; over '.join(over)}.{unvaried}" if over else ""


def family_notes(results: Results, datasets: Sequence[str]) -> list[str]:
    related = [listed(family) for family in families(datasets, results.datasets) if len(family) > 1]
    return [f"these count once, by their mean: {'; '.join(related)}."] if related else []


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def gap(entries: Sequence[Entry] = ()) -> Value:
    """The worst state among the entries, with each reason as a note."""
    states = {entry.state for entry in entries}
    state = next((state for state in PROBLEMS if state in states), "not run")
    return Value(state, gap=True, notes=_reasons(entries), entries=tuple(entries))


def count(number: int) -> Value:
    return Value(f"{number:,}", number)


def p_value(p: float) -> Value:
    return Value("<0.001" if p < 0.001 else f"{p:.3f}", p)


def printed(text: str) -> Value:
    """One of the paper's numbers, with the digits that the paper gives."""
    return Value(text, float(text.replace(",", "")), published=True)


def paper_label(name: str) -> Value:
    """What heads a row of the paper's numbers."""
    return Value(f"{name} (paper)", published=True)


def method_label(name: str, entries: Sequence[Entry]) -> Value:
    """What heads a row of measurements, marked if they are untuned or were not trained here."""
    done = [entry for entry in entries if entry.state == "done"]
    marks = {
        UNTUNED: any(entry.record.get("chosen_by") == "default" for entry in done),
        FROM_REFERENCE: any(entry.from_reference for entry in done),
    }
    name = next((e.display_name for e in entries if e.method == name and e.display_name), name)
    return Value(name, notes=tuple(note for note in marks if marks[note]), entries=tuple(entries))


def dataset_label(results: Results, name: str, *, needs_features: bool = False) -> Value:
    """A dataset's name, with whatever sets it apart from the paper's data."""
    summary = results.datasets.get(name, {})
    if "unavailable" in summary:
        kind, note = "unavailable", f"{name} was not run. {for_a_footnote(summary['unavailable'])}"
    elif needs_features and not summary["has_features"]:
        kind, note = "labels only", f"{name} was not run. {for_a_footnote(summary['incomplete'])}"
    elif summary.get("generated"):
        kind, note = "generated", "Generated rows only imitate a dataset, and say nothing about the papers."
    elif summary.get("role") == "stand-in":
        kind = f"stand-in for {summary['stands_in_for']}"
        note = "A stand-in is not the paper's dataset, so it is never scored against the paper's numbers."
    elif summary.get("role") == "built-in":
        kind, note = "built in", f"{name} is generated by this suite, and says nothing about the papers."
    elif summary.get("role") == "paper" and not summary["comparable"]:
        kind = "not strictly comparable"
        note = f"Our features or split of {name} are not the paper's, which alone may move the numbers."
    else:
        return Value(name)
    return Value(f"{name} ({kind})", notes=(Note(note),))


def unavailable_blocks(results: Results, task: str, shown: Sequence[str]) -> list[Block]:
    """A heading without rows for each of a task's other datasets that could not be had."""
    return [
        Block([], dataset_label(results, name))
        for name, summary in results.datasets.items()
        if summary["task"] == task and "unavailable" in summary and name not in shown
    ]


def best_in_bold(rows: Iterable[Row], *, columns: Iterable[int], lowest: bool = False) -> list[Row]:
    """Embolden each column's best measurement, and any that reads the same. The paper's do not compete."""
    marked = [list(row) for row in rows]
    for column in columns:
        rivals = [row for row in marked if row[column].number is not None and not row[column].published]
        if len(rivals) > 1:
            best = (min if lowest else max)((row[column] for row in rivals), key=lambda v: v.number or 0)
            for row in rivals:
                row[column] = replace(row[column], bold=row[column].text == best.text)
    return marked


def _reasons(entries: Iterable[Entry]) -> tuple[Note, ...]:
    return tuple(dict.fromkeys(Note(_reason(entry)) for entry in entries if entry.state != "done"))


def _reason(entry: Entry) -> str:
    state, reason = entry.state.capitalize(), for_a_footnote(entry.reason)
    # A run that was cut short leaves many such gaps, and one note serves them all.
    if entry.state in ("not run", "stale"):
        return f"{state}: {reason}"
    repeat = f"fold {entry.fold}, " * bool(entry.fold) + f"seed {entry.seed}"
    return f"{state}, {entry.method} on {entry.dataset}, {repeat}: {reason}"
