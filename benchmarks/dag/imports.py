"""Trying each of the user's methods before its fits start, so that a typo is told of once, and at once."""

from collections import defaultdict
from pathlib import Path

from benchmarks.dag.children import Child, JobFailed, OutOfTime
from benchmarks.errors import UserError
from benchmarks.jobs.task import Task
from benchmarks.planning.plan import Plan
from benchmarks.records.runs import STUDY

_CHECK = "benchmarks.jobs.estimators:check"
_MINUTES = 0.5


class Imports:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tried: set[str] = set()
        self.failed: dict[str, JobFailed] = {}  # By method.

    def log(self, method: str) -> Path:
        return self._folder / "logs" / f"import-{method}.log"

    def check(self, plan: Plan) -> None:
        """Raises `UserError` if that leaves the plan nothing to fit."""
        request, due = plan.request, defaultdict[str, list[Task]](list)
        for task in plan.to_do.values():
            if task.is_fit:
                due[task.run.method].append(task)
        for method, tasks in due.items():
            is_users = (tasks[0].is_own and not tasks[0].scores) or STUDY + method in request.experiments
            if is_users and method not in self._tried:
                self._tried.add(method)
                variants = list({repr(task.settings): task.settings for task in tasks}.values())
                minutes = min(_MINUTES, request.config["limits"]["job_minutes"])
                child = Child(f"import {method}", self.log(method), minutes=minutes)
                try:
                    child.call(_CHECK, request.workdir, tasks[0].source, variants)
                except OutOfTime:
                    continue  # It may only be slow, and the other methods must not wait for it.
                except JobFailed as error:
                    self.failed[method] = error
                    if due.keys() - self.failed.keys():
                        print(f"{method} cannot be loaded, so the run goes on without it.", flush=True)
        if due and due.keys() <= self.failed.keys():
            raise UserError("\nError: ".join(map(self._told, due)))

    def _told(self, method: str) -> str:
        error = self.failed[method]
        return f"{method} cannot be loaded. {error} See {self.log(method)}.\n{error.trace}".rstrip()
