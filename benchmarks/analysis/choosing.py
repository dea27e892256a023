"""Narrowing a results folder to the columns and rows that a user names."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.analysis import columns
from benchmarks.errors import UserError, unknown
from benchmarks.records.results import Results
from benchmarks.records.runs import PARTITION


def narrowed(
    results: Results,
    *,
    metrics: Sequence[str] = (),
    methods: Sequence[str] = (),
    datasets: Sequence[str] = (),
) -> Results:
    """In the order given."""
    if not (metrics or methods or datasets):
        return results
    _check_metrics(results, metrics)
    check("method", methods, {entry.method for entry in results.entries})
    check("dataset", datasets, results.datasets)
    kept = {name: results.datasets[name] for name in datasets or results.datasets}
    entries = [entry for entry in results.entries if entry.dataset in kept]
    if lacking := [name for name in methods if all(entry.method != name for entry in entries)]:
        raise UserError(f"{results.folder} holds no fit of {lacking[0]} on {', '.join(kept)}.")
    config = dict(results.config)
    if metrics:
        config["metrics"] = list(metrics)
    if methods:
        config["rows"] = list(methods)
        entries = [entry for entry in entries if entry.method in (*methods, PARTITION)]
    return replace(results, config=config, datasets=kept, entries=entries, narrowed_from=results.whole)


def check(kind: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)


def _check_metrics(results: Results, metrics: Sequence[str]) -> None:
    recorded = {name for entry in results.entries for name in (*entry.metrics, *entry.outdated)}
    if recorded.issuperset(columns.QUALITY):
        recorded.add("quality")
    for name in metrics:
        if name not in recorded and columns.title(name) != name:
            choices = ", ".join(sorted(recorded))
            raise UserError(f"No fit in {results.folder} has {name}. Choose from: {choices}.")
        if name not in recorded and Path("metrics", f"{name}.py").is_file():
            raise UserError(f"No fit has been scored by {name} yet. Repeat your `run`, which fits nothing.")
    check("metric", metrics, recorded)
