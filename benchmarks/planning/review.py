"""A results folder as it stands now, judged as `run` would judge it. Nothing is written."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.planning import memory, selection
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import indexes, usage
from benchmarks.records.formats import Record
from benchmarks.records.results import Entry, Results

if TYPE_CHECKING:
    from benchmarks.analysis.loading import LoadedResults


def load_results(folder: str | os.PathLike[str]) -> "LoadedResults":
    """Open a results folder, such as "results/quick". It gives no number that is stale."""
    from benchmarks.analysis.loading import LoadedResults  # Here, because it loads pandas.

    return LoadedResults(current(Path(folder)))


def current(folder: Path, configfile: Path | None = None, *, or_spare: bool = False) -> Results:
    """With its stale results marked. The reference run, and what an earlier release left, stay whole.

    With `or_spare`, the spare copy stands in for an index that is damaged.
    """
    index = indexes.recovered(folder) if or_spare else {}
    index = index or indexes.read(folder)
    workdir = project_of(folder, is_merged=is_merged(index))
    return Results.from_index(folder, judged(folder, index, workdir, configfile))


def to_publish(folder: Path) -> Results:
    """Naming a method puts it into every table. If the suite has a place for it, it is published there."""
    results = current(folder)
    if not (folder / memory.REQUEST).exists():
        return results
    workdir = project_of(folder, is_merged=is_merged(indexes.read(folder)))
    request = Request.to_review(_absolute(folder), workdir)
    at_hand = {name: summary for name, summary in results.datasets.items() if "unavailable" not in summary}
    places = defaultdict(set)
    for experiment, cell in selection.cells(request, at_hand):
        if cell.run.method in request.methods and request.methods[cell.run.method].on_request:
            places[cell.run.dataset, cell.run.method].add((experiment, cell.setting))

    def strays(entry: Entry) -> bool:
        own = places.get((entry.dataset, entry.method))
        return bool(
            own and entry.experiment in request.experiments and (entry.experiment, entry.setting) not in own
        )

    return replace(results, entries=[entry for entry in results.entries if not strays(entry)])


def judged(folder: Path, index: Record, workdir: Path, configfile: Path | None = None) -> Record:
    """The folder's index as it is now, in that project."""
    if "searches" not in index or not (folder / memory.REQUEST).exists():
        return index
    return Plan(Request.to_review(_absolute(folder), workdir, configfile), asks=False).index


def is_merged(index: Record) -> bool:
    return any("merged" in cell for cell in index["cells"])


def project_of(folder: Path, *, is_merged: bool) -> Path:
    """A folder that was taken out of its project finds none of that project's files.

    A merged one may lie anywhere in its project.
    """
    given = _absolute(folder)
    if given.parent.name == "results":
        return given.parents[1].resolve()
    around = (parent for parent in given.parents if is_merged and usage.project(parent))
    return next(around, given).resolve()


def _absolute(folder: Path) -> Path:
    """Not resolved, since `results` may be a link to another disk."""
    return Path(os.path.abspath(folder))  # noqa: PTH100
