"""What a job asks of the machine or the cluster. The estimates are generous, and grow with the dataset."""

from dataclasses import dataclass

from benchmarks.jobs.task import Task
from benchmarks.records.runs import Settings

_WIDEST = 500  # Wider data is sparse, and costs about as much as this many dense columns.
_WORTH_A_GPU = 1e7
_WORTH_THREADS = 1e8  # Below this, several jobs of one thread each use the cores better.


@dataclass(frozen=True)
class Demand:
    threads: int
    mem_mb: int
    minutes: int
    gpus: int = 0
    priority: int = 0
    seconds: float = 1  # Roughly, beside the other tasks.


def of_task(task: Task, summary: Settings, gpus: int) -> Demand:
    inputs = summary["rows"] * min(summary["features"] or 0, _WIDEST)
    size = inputs + summary["rows"] * summary["labels"]
    is_network = "torch" in task.versions
    fits = task.run.options.get("candidates", 1)
    # What others wait for goes first, then the longest, so that no core idles at the end.
    urgency = 100 if task.run.job == "partition" or fits > 1 else 5 if is_network else 1
    return Demand(
        threads=8 if size > _WORTH_THREADS else 1,
        mem_mb=int(2000 + 24 * inputs / 1e6),
        minutes=min(int(fits * (15 + size / 1e7)), 2 * 24 * 60),
        gpus=gpus if is_network and size > _WORTH_A_GPU else 0,
        priority=int(size * task.run.options.get("train_fraction", 1) * urgency / 1e6),
        seconds=1 + fits * size * (5 if is_network else 1) / 1e6,
    )


def of_preparation(entry: Settings) -> Demand:
    is_costly = "cost" in entry
    return Demand(threads=8, mem_mb=16_000, minutes=24 * 60) if is_costly else Demand(1, 4000, 30)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
