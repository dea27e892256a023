"""One real run: what its rules and handlers do. A dry run never comes here."""

import logging
import os
import shutil
import signal
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.dag import children, conclusion, failures, preparing
from benchmarks.dag.cards import Cards
from benchmarks.dag.children import Child, JobFailed
from benchmarks.dag.lock import lock
from benchmarks.dag.progress import Progress
from benchmarks.dag.wiring import EDITED, Wiring
from benchmarks.errors import UserError
from benchmarks.planning import fingerprints
from benchmarks.planning.tasks import code_of
from benchmarks.records import cache, formats, indexes, storage

_EVALUATE, _DRAW = "benchmarks.jobs.evaluate:evaluate", "benchmarks.report.redraw:draw_one"
_TO_START = 1  # Seconds for each job, which is most of what a small fit costs.
_ALWAYS_WARM = ("benchmarks.jobs.evaluate", "benchmarks.report.redraw", "benchmarks.report.style")


def stop(number: int, _: Any = None) -> None:
    """End at once. Every file appears whole or not at all, and the jobs end with this process."""
    os.write(2, b"Stopped. The same command carries on from there.\n")
    os._exit(128 + number)


class Session:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._request, self._folder = wiring, wiring.request, wiring.folder
        self._limits = wiring.request.config["limits"]
        self._progress = Progress()
        self._cards = Cards(())
        self._problems: list[str] = []  # Those that no cell of a table shows.
        self._trimming = threading.Lock()
        self._is_planned = self._is_stopping = False

    def begin(self, logger: logging.Logger) -> None:
        self._lock = lock(self._request.workdir)
        self._cards = Cards(self._wiring.host.cards)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._cancel if self._wiring.host.is_cluster else stop)
        logger.addHandler(self._progress)
        shutil.rmtree(self._wiring.markers, ignore_errors=True)
        for partial in self._folder.rglob(".partial-*"):  # What a killed run was writing.
            partial.unlink()

    def write_plan(self) -> None:
        """Store the index, and clear the way for what is to be made again."""
        work = self._wiring.work
        if not work.is_drawn:
            work.stamp_file.unlink(missing_ok=True)
        if indexes.is_lost(self._folder):
            print(indexes.LOST, flush=True)
        work.plan.write()
        self._request.remember()
        self._is_planned = True
        for record in work.to_do:
            self._set_aside(self._folder / record)
        for record in {*work.to_do, *work.to_evaluate}:
            formats.failure_file(self._folder / record).unlink(missing_ok=True)

        outputs = {str(self._folder / record): task for record, task in work.to_do.items()}
        outputs |= {str(formats.scores_file(self._folder / r)): task for r, task in work.to_refit.items()}
        if outputs:
            conclusion.announce(self._request, work.plan)
        seconds = {o: _TO_START + self._wiring.demand(task.record).seconds for o, task in outputs.items()}
        self._progress.expect({output: (task.label, seconds[output]) for output, task in outputs.items()})
        imported = {name for task in outputs.values() for name in code_of(task.sources).libraries}
        libraries = [name for name in imported if name.split(".")[0] in fingerprints.FOUNDATIONS]
        children.warm([*_ALWAYS_WARM, *libraries, *["benchmarks.dag.warm_numba"] * ("numba" in libraries)])

    def prepare(self, dataset: str, folder: str, log: str, threads: int) -> None:
        fold, demand = (
            self._wiring.preparation(dataset, folder),
            self._wiring.demand_to_prepare(dataset, folder),
        )
        device = "cpu" if demand.is_kept_to_cpu else self._request.config["networks"].get("device")
        with self._cards.taken(demand.gpus, demand.device) as environment:
            preparing.prepare(fold, Path(log), threads=threads, device=device, environment=environment)

    def fit(self, record: str, log: str, threads: int) -> None:
        task, demand = self._wiring.task(record), self._wiring.demand(record)
        if demand.is_kept_to_cpu:
            task = replace(task, layers=[*task.layers, {"if_accepted": {"device": "cpu"}}])
        try:
            if code_of(task.sources).is_edited():
                raise JobFailed(EDITED)
            with self._cards.taken(demand.gpus, demand.device) as environment:
                child = Child(
                    task.label, Path(log), threads, self._limits["job_minutes"], environment=environment
                )
                child.call("benchmarks.jobs.fit:carry_out", task, self._folder, self._limits["matrix_mb"])
        except JobFailed as error:
            failures.note(self._folder / record, str(error), Path(log))
            raise
        formats.failure_file(self._folder / record).unlink(missing_ok=True)

    def evaluate(self, record: str, log: str) -> None:
        path, scoring = self._folder / record, self._wiring.work.scoring
        try:
            if not scoring.is_met(formats.read_record(path)):
                minutes = self._limits["job_minutes"]  # A user's metric may hang.
                self._call(Child("evaluate", Path(log), minutes=minutes), _EVALUATE, path, scoring)
        except JobFailed as error:
            failures.note(path, f"Its predictions could not be scored. {error}", Path(log))
            raise
        finally:
            self._trim(just_scored=record)

    def draw(self, log: str, kind: str, name: str = "") -> None:
        self._call(Child(f"draw {name or kind}", Path(log)), _DRAW, self._folder, kind, name)

    def end(self, *, failed: bool) -> None:
        """Draw what there is after a failure, and have the last word. A run of some files has none."""
        if self._is_stopping:
            raise SystemExit("Stopped. The same command carries on from there.")
        if failed and self._is_planned:
            self._explain_failures()
            log = self._folder / "logs" / "report.log"
            with suppress(JobFailed):
                self._call(Child("draw the report", log), _DRAW, self._folder, "all")
        shutil.rmtree(self._wiring.markers, ignore_errors=True)
        if self._is_planned or "all" in self._progress.finished_rules:
            self._trim()
        if not failed and "all" in self._progress.finished_rules:
            storage.write_text(self._wiring.work.stamp_file, self._wiring.work.stamp())
        if (failed and self._is_planned) or "all" in self._progress.finished_rules:
            self._problems += conclusion.conclude(self._request, self._wiring.work.plan)
        if self._problems:
            raise SystemExit(conclusion.complaint(self._problems))

    def _call(self, child: Child, function: str, *arguments: Any) -> None:
        try:
            child.call(function, *arguments)
        except JobFailed as error:
            problem = f"Could not {child.label}. {error}"
            if not any(known.startswith(problem) for known in self._problems):
                self._problems.append(f"{problem} See {child.log}.")
            raise

    def _explain_failures(self) -> None:
        to_do = self._wiring.work.to_do
        for record in to_do:
            path = self._folder / record
            if (log := self._progress.failed.get(str(path))) and not formats.read_failure(path):
                failures.note(path, failures.UNEXPLAINED, log)
        failures.note_dependants(self._folder, to_do)
        for record, task in self._wiring.work.to_refit.items():
            if cause := formats.read_failure(self._folder / record):
                self._problems.append(f"Could not {task.label} again. {cause['message']} See {cause['log']}.")

    def _trim(self, just_scored: str = "") -> None:
        work, cells = self._wiring.work, self._wiring.work.plan.index["cells"]
        waiting = {
            r for r in work.to_evaluate - {just_scored} if self._wiring.receipt(r) not in self._progress.ended
        }
        main = {cell["record"] for cell in cells if cell["experiment"] == "table4"}
        in_use, favoured = ({formats.scores_file(self._folder / r) for r in rs} for rs in (waiting, main))
        with self._trimming:
            cache.trim(self._folder, self._limits["scores_mb"], in_use=in_use, favoured=favoured)

    def _set_aside(self, path: Path) -> None:
        try:
            formats.read_record(path)
        except FileNotFoundError:
            pass
        except UserError as error:
            print(f"{error} It is kept as {path.stem}.damaged, and run again.", flush=True)
            path.replace(path.with_suffix(".damaged"))

    def _cancel(self, *_: Any) -> None:
        """Snakemake answers this by cancelling the cluster's jobs."""
        self._is_stopping = True
        children.kill_all()
        raise KeyboardInterrupt
