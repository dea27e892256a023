"""Why a value is missing, in sentences that can be passed around."""

from collections import Counter
from collections.abc import Iterable

from benchmarks.analysis import columns
from benchmarks.analysis.frame import Fits
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.records import formats
from benchmarks.records.results import Entry


def unfinished(entries: Iterable[Entry]) -> list[str]:
    """The fits that are not done, by name and with their reasons."""
    counts = Counter((e.state, e.method, e.dataset, e.reason) for e in entries if e.state != "done")
    sentences = []
    for (state, method, dataset, reason), count in counts.items():
        fits = "1 fit" if count == 1 else f"{count} fits"
        sentences.append(f"{state.capitalize()}, {fits} of {method} on {dataset}: {for_a_footnote(reason)}")
    return sentences


def lacking(fits: Fits, metric: str) -> str:
    """Why finished fits have no value of a metric. Empty if they all have one."""
    values = fits.frame.by_metric.get((fits.view, metric), {})
    for place, entry in zip(fits.places, fits, strict=True):
        if entry.state != "done" or place in values:
            continue
        if not columns.applies(metric, fits.frame.datasets[entry.dataset]):
            return f"{columns.title(metric)} is left out where there are fewer than {metric[2:]} labels."
        why = entry.record.get("metrics", {}).get(metric, {}).get("left_out")
        if metric in entry.outdated:
            why = "it has been edited since they were scored"
        if metric in formats.AT_THEIR_OWN and formats.lacks_own_thresholds(entry.record):
            why = f"adios-bench {entry.record['made_by']} did not score it at thresholds of its own"
        return f"Some fits have no {metric}: {why or 'it was not recorded when they were scored'}."
    return ""
