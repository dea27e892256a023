"""adios-bench status"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import config
from benchmarks.commands._options import Configfile, Workdir
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request, to_review
from benchmarks.records.formats import FIRST_RELEASE
from benchmarks.records.results import Entry, Results


def status(
    suite: Annotated[str | None, typer.Argument(help="By default, every suite that has been run.")] = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Say what is done, stale, failed or unavailable, and why."""

    suites = [suite] if suite else sorted(path.parent.name for path in workdir.glob("results/*/request.json"))
    for name in suites:
        changes = config.read_changes(configfile) if configfile else to_review(name, workdir.resolve())
        changes = {key: value for key, value in changes.items() if key != "only"} | {"suite": name}
        print("\n".join(describe(Request.build(changes, workdir.resolve()))))
    if not suites:
        print(f"Nothing has been run in {workdir.resolve()}. Start with: adios-bench run")


def describe(request: Request) -> Iterator[str]:
    """Lines for a terminal, from the code, data and settings as they are now. Nothing is written."""
    results = Results.from_index(request.folder, Plan(request, asks=False).index)
    runs: dict[tuple[str, str], dict[object, Entry]] = defaultdict(dict)
    for entry in results.entries:
        if not (entry.state == "not run" and entry.record):  # A part that its finished run left out.
            runs[entry.dataset, entry.method][entry.path] = entry
    everything = [entry for of_method in runs.values() for entry in of_method.values()]
    yield f"{request.suite}: {_counted(everything) or 'no runs'}"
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
    return f"done by {FIRST_RELEASE}" if entry.record["made_by"] == FIRST_RELEASE else "done"
