"""The notes that stand where a record is missing, so that the report can say why."""

from pathlib import Path

from benchmarks.jobs.task import Task
from benchmarks.records import formats

UNEXPLAINED = "It ended without a message, as a cluster's job does at its limit of time or memory."
_LINES_KEPT = 30


def note(record: Path, message: str, log: Path) -> None:
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines() if log.exists() else []
    tail = "\n".join(line[:300] for line in lines[-_LINES_KEPT:])
    formats.write(formats.failure_file(record), {"message": message, "log": log.as_posix(), "log_tail": tail})


def note_dependants(folder: Path, tasks: dict[str, Task]) -> None:
    """Of the `tasks` that never ran because their partition or tuning failed."""
    for task in sorted(tasks.values(), key=lambda task: task.rule != "tune"):
        for need in filter(tasks.__contains__, task.needs):
            if cause := formats.read_failure(folder / need):
                step = "partition" if need == task.partition else f"tuning of {tasks[need].run.method}"
                note(folder / task.record, f"The {step} failed: {cause['message']}", Path(cause["log"]))
