"""adios-bench status"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._options import Configfile, Workdir
from benchmarks.records.formats import INDEX, THIS_RELEASE
from benchmarks.records.results import Entry, Results


def status(
    suite: Annotated[str | None, typer.Argument(help="Or a results folder. By default, every suite.")] = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Say what is done, stale, failed or unavailable, and why."""
    from benchmarks.planning import review

    suites = [suite] if suite else sorted(path.parent.name for path in workdir.glob("results/*/request.json"))
    for name in suites:
        folder = workdir / "results" / name
        if not folder.exists() and Path(name, INDEX).exists():
            folder = Path(name)
        print("\n".join(describe(replace(review.current(folder, configfile, or_spare=True), suite=name))))
    if not suites:
        print(f"Nothing has been run in {workdir.resolve()}. Start with: adios-bench run")


def describe(results: Results) -> Iterator[str]:
    """Lines for a terminal."""
    runs: dict[tuple[str, str], dict[object, Entry]] = defaultdict(dict)
    for entry in results.entries:
        if not (entry.state == "not run" and entry.record):  # A part that its finished run left out.
            runs[entry.dataset, entry.method][entry.path] = entry
    everything = [entry for of_method in runs.values() for entry in of_method.values()]
    yield f"{results.suite}: {_counted(everything) or 'no runs'}"
    for name, summary in results.datasets.items():
        if "unavailable" in summary:
            yield f"  {name}: unavailable. {summary['unavailable']}"
    for (dataset, method), of_method in sorted(runs.items()):
        entries = list(of_method.values())
        reasons = dict.fromkeys(
            e.reason for e in entries if e.is_left_out or e.state not in ("done", "not run")
        )
        yield " ".join([f"  {dataset} {method}: {_counted(entries)}.", *reasons])


def _counted(entries: list[Entry]) -> str:
    return ", ".join(f"{count} {state}" for state, count in sorted(Counter(map(_state, entries)).items()))


def _state(entry: Entry) -> str:
    if entry.state != "done":
        return entry.state
    if entry.from_reference:
        return "from the reference"
    if entry.record["made_by"] != THIS_RELEASE:
        return f"done by {entry.record['made_by']}"
    if entry.outdated:
        return f"done but for the edited {', '.join(entry.outdated)}"
    if entry.record["has_scores"] and not entry.scores_file.exists():
        return "done without their predictions"
    return "done"
