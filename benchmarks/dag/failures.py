"""The notes that stand where a job failed, so that the report can say why."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.dag.children import JobFailed
from benchmarks.planning.plan import Plan
from benchmarks.records import formats

_UNEXPLAINED = "It ended without a message, as a cluster's job does at its limit of time or memory."
_LINES_KEPT = 30


@contextmanager
def noted(record: Path, log: Path) -> Iterator[None]:
    formats.failure_file(record).unlink(missing_ok=True)  # Of an earlier attempt on a cluster.
    try:
        yield
    except JobFailed as error:
        _note(record, str(error), log, error.trace)
        raise


def explain(folder: Path, plan: Plan, logs: dict[str, Path | None]) -> list[str]:
    """Give a note to each task that failed without one, or never ran for want of another.

    `logs` are those of the failed jobs, by their outputs. Returns why any fit could not be evaluated.
    """
    for record in plan.to_do:
        if (log := logs.get(str(folder / record))) and not formats.read_failure(folder / record):
            _note(folder / record, _UNEXPLAINED, log)
    # Tunings first, since one may have failed for its partition.
    for task in sorted(plan.to_do.values(), key=lambda task: task.search is None):
        for need in task.needs:
            cause = formats.read_failure(folder / need)
            if cause and not (folder / need).exists():
                step = "partition" if need == task.partition else f"tuning of {plan.tasks[need].run.method}"
                _note(folder / task.record, f"The {step} failed: {cause['message']}", Path(cause["log"]))
    causes = {}
    for record in plan.to_evaluate:
        if (folder / record).exists() and (cause := formats.read_failure(folder / record)):
            causes[cause["message"]] = cause["log"]
    return [f"Could not evaluate. {message} See {log}." for message, log in causes.items()]


def _note(record: Path, message: str, log: Path, trace: str = "") -> None:
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines() if log.exists() else []
    tail = "\n".join(line[:300] for line in lines[-_LINES_KEPT:])
    note = {"message": message, "log": log.as_posix(), "log_tail": tail, "trace": trace}
    formats.write(formats.failure_file(record), note)
