"""The rules `partition` and `fit`: carrying out one task, and storing its record."""

from pathlib import Path

from benchmarks.jobs.fitter import Fitter
from benchmarks.jobs.task import Scoring, Task
from benchmarks.records import formats
from benchmarks.records.storage import digest


def carry_out(task: Task, folder: Path, scoring: Scoring, on_cpu: bool = False) -> None:
    """A record that others rest on has an `outcome`, which changes only if they must."""
    # The folder is absolute, since a user's method may change the working directory.
    fitter = Fitter(task, folder.absolute(), on_cpu=on_cpu)
    if task.search:
        from benchmarks.jobs.search import search

        record = search(fitter, scoring)
    else:
        record = fitter.record({})
    if not task.is_fit:
        record["outcome"] = digest(record["facts"]["order"])
    replicates = {}
    if record["has_scores"]:
        from benchmarks.jobs import evaluate  # Only now, since the fit has not used it.

        replicates = evaluate.add_built_in(record, fitter.path, scoring)
    formats.write(fitter.path, record, replicates)
    formats.unfinished_file(fitter.path).unlink(missing_ok=True)
