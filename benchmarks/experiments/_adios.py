"""What the experiments of the ADIOS paper share."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from benchmarks.analysis import columns
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.experiments._values import dataset_label
from benchmarks.records.results import Entry, Results
from benchmarks.tables.model import Block, Note, Value

TASK = "multilabel"
METRICS = columns.PAPERS
QUALITY = ("macro_f1", "micro_f1", "p@5")  # Every method is tuned to their mean.
SHORTEST = 0.001  # Seconds that a fit counts for, since zero has no logarithm.
PLUS = ("adios-plus", "mlp-plus", "mlp-matched-plus")  # Our method, and its two controls.


def methods_of(entries: Iterable[Entry]) -> list[str]:
    """The paper's methods in the paper's order, then the others by name."""
    present = {entry.method for entry in entries}
    papers = [row["method"] for row in printed_table("table5")]
    return [method for method in papers if method in present] + sorted(present.difference(papers))


def by_method(results: Results, experiment: str, **wanted: Any) -> dict[str, list[Entry]]:
    """The entries of each method, in the user's order or else as in `methods_of`."""
    entries = results.select(experiment, **wanted)
    present = methods_of(entries)
    order = [method for method in results.config.get("rows", present) if method in present]
    return {method: [entry for entry in entries if entry.method == method] for method in order}


def without_features(summary: dict[str, Any]) -> Value:
    """The gap in a dataset of which only the labels could be had."""
    note = Note(f"{summary['name']} has no features. {for_a_footnote(summary['incomplete'])}")
    return Value("absent", gap=True, notes=(note,))


def settings_of(entries: Iterable[Entry], name: str) -> dict[float, str]:
    """The settings written `name=number`, by that number in rising order."""
    settings = {entry.setting for entry in entries if entry.setting.startswith(f"{name}=")}
    return dict(sorted((float(setting.partition("=")[2]), setting) for setting in settings))


def without_stand_ins_for(names: Sequence[str], summaries: dict[str, dict[str, Any]]) -> list[str]:
    """Leave out a stand-in whose original is among the names too."""
    return [name for name in names if summaries[name].get("stands_in_for") not in names]


def unavailable(results: Results, experiment: str, *, shown: Collection[str] | None = None) -> list[Block]:
    """A heading for each dataset that the experiment would cover, but that lacks all or part of its files."""
    shown = results.datasets_in(experiment) if shown is None else shown
    wanted = results.config["experiments"].get(experiment, {}).get("datasets")
    return [
        Block([], dataset_label(results, name, needs_features=True))
        for name, summary in results.datasets.items()
        if summary["task"] == TASK
        and not summary.get("has_features")
        and name not in shown
        and (wanted is None or name in wanted)
    ]
