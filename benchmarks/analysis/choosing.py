"""Narrowing a results folder to the columns and rows that a user names."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.analysis import columns
from benchmarks.errors import UserError, unknown
from benchmarks.records.results import Results


def narrowed(
    results: Results,
    *,
    metrics: Sequence[str] = (),
    methods: Sequence[str] = (),
    datasets: Sequence[str] = (),
) -> Results:
    """In the order given. `methods` narrows the main tables alone: the others are about fixed ones."""
    recorded = {name for entry in results.main_entries for name in entry.metrics}
    for name in metrics:
        if name not in recorded and columns.title(name) != name:
            raise UserError(
                f"No fit in {results.folder} has {name}. Choose from: {', '.join(sorted(recorded))}."
            )
        if name not in recorded and Path("metrics", f"{name}.py").is_file():
            raise UserError(f"No fit has been scored by {name} yet. Repeat your `run`, which fits nothing.")
    check("metric", metrics, recorded)
    check("method", methods, {entry.method for entry in results.main_entries})
    check("dataset", datasets, results.datasets)
    if not (metrics or methods or datasets):
        return results
    kept = {name: results.datasets[name] for name in datasets or results.datasets}
    entries = results.entries
    if methods:  # One that only the leaderboard ran joins Table 4 when it is named.
        ran = {(entry.dataset, entry.method) for entry in entries if entry.experiment == "table4"}
        main = [entry for entry in results.main_entries if entry.experiment == "table4"]
        entries = entries + [entry for entry in main if (entry.dataset, entry.method) not in ran]
    entries = [
        entry
        for entry in entries
        if entry.dataset in kept
        and (not methods or entry.method in methods or entry.experiment not in ("table4", "leaderboard"))
    ]
    config = results.config | {key: list(v) for key, v in [("metrics", metrics), ("rows", methods)] if v}
    return replace(results, config=config, datasets=kept, entries=entries, narrowed_from=results.whole)


def check(kind: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)
