"""The disk that a run's predictions will take, and whether there is that much."""

import shutil
from collections.abc import Iterable

from benchmarks.errors import UserError
from benchmarks.jobs.task import Task
from benchmarks.planning.plan import Plan

_BYTES_A_SCORE = 8


def predictions_mb(plan: Plan, tasks: Iterable[Task]) -> float:
    """A tuning keeps only its winner's."""
    total, limits = 0.0, plan.request.config["limits"]
    for task in tasks:
        if task.is_fit:
            from benchmarks.records.predictions import estimated_mb  # Here, because it loads SciPy.

            summary = plan.datasets.listed[task.run.dataset]
            rows = sum(summary["split"].get(part, 0) for part in ("validation", "test"))
            if summary["task"] == "multilabel":
                total += estimated_mb(rows, summary["labels"], limits["matrix_mb"])
            else:  # One score a row, for each of a kernel's pipelines.
                total += rows * _BYTES_A_SCORE * len(task.run.options.get("parts", [""])) / 1e6
    return total if limits["scores_mb"] is None else min(total, limits["scores_mb"])


def check(plan: Plan, data_mb: float = 0) -> None:
    """`data_mb` is for what is still to be downloaded and prepared."""
    folder = plan.request.folder
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    needed, free = predictions_mb(plan, plan.to_do.values()) + data_mb, shutil.disk_usage(existing).free / 1e6
    if needed > free:
        raise UserError(
            f"This run needs about {needed:,.0f} MB of disk, and {existing} has {free:,.0f} MB free. "
            "Free some, give another --workdir, or set `limits.scores_mb` to keep only so many predictions."
        )
