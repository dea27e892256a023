"""What a run lacks, and why."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from benchmarks import experiments
from benchmarks.analysis.printed import printed_table
from benchmarks.records import formats
from benchmarks.records.results import PROBLEMS, Entry, Results


@dataclass(frozen=True)
class Gap:
    state: str
    reason: str
    subjects: list[str]
    log_tail: str = ""


def find(results: Results) -> list[Gap]:
    """The worst first. Runs that lack for one reason share a gap."""
    lacking: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in results.entries:
        if entry.state != "done":
            lacking[entry.state, entry.reason].append(entry)
    is_sound = cache(formats.is_whole)  # A pack serves many records.
    for entry in {e.path: e for e in results.entries if e.state == "done"}.values():
        path = formats.arrays_file(entry.path)
        if (entry.record.get("has_arrays") or path.exists()) and not is_sound(path):
            name = path.relative_to(results.folder).as_posix()
            lacking["damaged", f"{name} is missing or damaged, so this run has no intervals."].append(entry)
    gaps = [
        Gap(state, reason, _subjects(entries), _log_tail(entries[0]))
        for (state, reason), entries in lacking.items()
    ]
    order = (*PROBLEMS, "unavailable", "incomplete", "not run", "not asked for")
    gaps += [*_of_datasets(results), *_left_out(results)]
    return sorted(gaps, key=lambda gap: order.index(gap.state))


def _subjects(entries: list[Entry]) -> list[str]:
    experiments_of: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in entries:
        experiments_of[f"{entry.method} on {entry.dataset}"][entry.experiment] = None
    return [f"{run} ({', '.join(names)})" for run, names in experiments_of.items()]


def _log_tail(entry: Entry) -> str:
    failure = formats.read_failure(entry.path) if entry.state == "failed" else None
    return (failure or {}).get("log_tail", "")


def _of_datasets(results: Results) -> Iterator[Gap]:
    for name, summary in results.datasets.items():
        for state in ("unavailable", "incomplete"):
            if summary.get(state):
                yield Gap(state, summary[state], [name])


def _left_out(results: Results) -> Iterator[Gap]:
    if not experiments.is_reproduction(results):
        if names := sorted(set(results.experiments).difference(experiments.shown(results))):
            yield Gap(
                "not asked for",
                "These experiments of the papers were not run here, so they are not drawn.",
                names,
            )
        return
    papers = [*(row["dataset"] for row in printed_table("table2")), "ssfl"]
    if datasets := [name for name in papers if name not in results.datasets]:
        yield Gap("not asked for", "Datasets of the two works that this run does not include.", datasets)
    if names := [name for name in experiments.names() if name not in experiments.shown(results)]:
        yield Gap("not asked for", "Experiments that this run does not include.", names)
