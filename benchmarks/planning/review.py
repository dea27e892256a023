"""A results folder as it stands now, judged as `run` would judge it. Nothing is written."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.planning import memory
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import indexes
from benchmarks.records.results import Results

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
    if "searches" in index and (folder / memory.REQUEST).exists():
        # A folder that was taken out of its project finds none of that project's files.
        # Only the project's own path is resolved, since `results` may be a link to another disk.
        given = Path(os.path.abspath(folder))  # noqa: PTH100
        workdir = (given.parents[1] if given.parent.name == "results" else given).resolve()
        index = Plan(Request.to_review(given, workdir, configfile), asks=False).index
    return Results.from_index(folder, index)
