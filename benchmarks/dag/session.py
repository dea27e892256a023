"""What the Snakefile's rules ask, and what their jobs and handlers do.

Snakemake builds whatever is missing, so a run first sets aside what is there but damaged. A call that only
looks, such as `--dry-run`, changes nothing. A cluster's job does as the run that sent it wrote down.
"""

import logging
import os
import shutil
import signal
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks import config
from benchmarks.dag import children, conclusion, failures, preparing, tidying
from benchmarks.dag.cards import Cards
from benchmarks.dag.children import Child, JobFailed
from benchmarks.dag.imports import Imports
from benchmarks.dag.lock import lock
from benchmarks.dag.progress import Progress
from benchmarks.errors import UserError
from benchmarks.jobs.task import Task
from benchmarks.planning import demands, disk, host, rerun
from benchmarks.planning.assumed import Foresight
from benchmarks.planning.demands import Demand
from benchmarks.planning.plan import Plan
from benchmarks.planning.preparations import Preparation
from benchmarks.planning.request import Request
from benchmarks.records import locations, storage
from benchmarks.records.runs import Run, Settings
from benchmarks.report.redraw import check_folder

_FIT, _EVALUATE = "benchmarks.jobs.fit:carry_out", "benchmarks.jobs.evaluate:evaluate"
_DRAW = "benchmarks.report.redraw:draw_folder"
_STOPPED = "Stopped. The same command carries on from there."


def stop_on_signals(handler: Any = None) -> None:
    """A signal that is ignored stays so, as SIGHUP is under `nohup`."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler or _stop)


def _stop(number: int, _: Any) -> None:
    """End at once. Every file appears whole or not at all, and the jobs end with this process."""
    with suppress(OSError):  # The terminal may be gone.
        os.write(2, f"{_STOPPED}\n".encode())
    os._exit(128 + number)


class Session:
    """Its paths are relative to the working folder, and a record's to the results folder."""

    def __init__(self, given: Settings, workflow: Any) -> None:
        self.request, self._workflow = Request.build(given, Path.cwd()), workflow
        self.folder = Path("results") / self.request.suite
        self._scratch = self.folder / locations.WORK / "run"  # Of this run alone.
        self.all_prepared, self.receipts = self._scratch / "prepared", self._scratch / "evaluated"
        names = [*self.request.datasets, *self.request.fallbacks]
        self._folds = [fold for name in names for fold in self.request.preparations(name)]
        self._limits = self.request.config["limits"]
        self._progress = Progress(on_end=self._trim)
        self._cards = Cards(lambda: self._host.cards())
        self._imports = Imports(self.folder)
        self._problems: list[str] = []  # Those that no cell of a table shows.
        self._is_stopping = False

    # What the rules ask.

    def waits_for_data(self) -> bool:
        # A call that only looks makes do with the datasets as they were last found.
        return bool(self._unready) and not (self._only_looks and all(f.summary() for f in self._unready))

    def summaries(self) -> list[str]:
        return [str(fold.summary_file) for fold in self._unready]

    def to_prepare(self, dataset: str, name: str) -> list[str]:
        fold = self._fold(dataset, name)
        return [str(fold.fetched_file)] if fold in self._unready else []

    def demand_to_prepare(self, dataset: str, name: str) -> Demand:
        return self._counted(demands.of_preparation(self._fold(dataset, name), self.request, self._host))

    def targets(self) -> list[str]:
        try:
            records = [self.folder / record for record in self._plan.tasks]
        except (UserError, OSError) as error:
            if self._only_looks:
                raise
            self._problems = [str(error)]  # After its checkpoint, Snakemake would swallow the message.
            return []
        return [*map(str, records), *map(self._receipt, self._plan.to_evaluate)]

    def needs(self, record: str) -> list[str]:
        if self._is_sent:
            return []
        task = self._order(record)[0]
        return [str(Path(task.data, "summary.json")), *(str(self.folder / need) for need in task.needs)]

    def demand(self, record: str) -> Demand:
        return self._counted(self._order(record)[1])

    def to_evaluate(self, record: str) -> list[str]:
        return [str(self.folder / record)] if not self._is_sent and record in self._plan.to_do else []

    # What the jobs do.

    def fetch(self, dataset: str, log: Path) -> None:
        preparing.fetch(self._fold(dataset), log)

    def prepare(self, dataset: str, name: str, log: Path, threads: int) -> None:
        demand = self.demand_to_prepare(dataset, name)
        device = "cpu" if demand.is_kept_to_cpu else demand.device
        with self._cards.taken(demand.gpus, demand.device) as environment:
            fold = self._fold(dataset, name)
            preparing.prepare(fold, log, threads=threads, device=device, environment=environment)

    def fit(self, record: str, log: Path, threads: int) -> None:
        task, demand = self._order(record)
        if error := self._imports.failed.get(task.run.method):
            with failures.noted(self.folder / record, self._imports.log(task.run.method)):
                raise error
        arguments = task, self.folder, self.request.scoring, demand.is_kept_to_cpu
        with (
            failures.noted(self.folder / record, log),
            self._cards.taken(demand.gpus, demand.device) as cards,
        ):
            Child(task.label, log, threads, self._limits["job_minutes"], environment=cards).call(
                _FIT, *arguments
            )

    def evaluate(self, record: str, log: Path) -> None:
        child = Child("evaluate", log, minutes=self._limits["job_minutes"])  # A user's metric may hang.
        with failures.noted(self.folder / record, log):
            child.call(_EVALUATE, self.folder / record, self.request.scoring)

    def draw(self) -> None:
        if not (self._is_planned and self._plan.datasets.in_use):
            return
        # Judged again, since an edit during the run makes its results stale as any other does.
        Plan(Request.to_review(self.request.folder, self.request.workdir), self._host, asks=False).write()
        log = self.folder / "logs" / "report.log"
        try:
            Child("draw the report", log).call(_DRAW, self.folder)
        except JobFailed as error:
            self._problems.append(f"Could not draw the report. {error} See {log}.")

    # The handlers.

    def begin(self, logger: logging.Logger) -> None:
        _ = self._unready  # A run of some files only has not taken the lock yet.
        stop_on_signals(self._cancel if self._host.is_cluster else None)
        logger.addHandler(self._progress)

    def end(self, *, failed: bool) -> None:
        """Draw what there is after a failure, and have the last word. A run of some files has none."""
        if self._is_stopping:
            raise SystemExit(_STOPPED)
        if failed and self._is_planned:
            self._problems += failures.explain(self.folder, self._plan, self._progress.failed)
            self.draw()
        shutil.rmtree(self._scratch, ignore_errors=True)
        if self._is_planned and self._plan.datasets.in_use:
            rerun.update(self.request.folder, self.request.workdir)
        if self._is_planned and (failed or "draw" in self._progress.finished_rules):
            self._problems += conclusion.conclude(self._plan)
        if self._problems:
            raise SystemExit(conclusion.complaint(self._problems))

    @property
    def _is_planned(self) -> bool:
        return "_plan" in vars(self)

    @property
    def _is_sent(self) -> bool:
        return not self._workflow.is_main_process

    @property
    def _only_looks(self) -> bool:
        return self._workflow.execution_settings is None or self._workflow.dryrun

    @cached_property
    def _host(self) -> host.Host:
        """Snakemake knows its executor only after it has read the Snakefile."""
        if self._workflow.non_local_exec or self._workflow.remote_exec:
            return host.CLUSTER
        return host.here(self._workflow.resource_settings.cores)

    @cached_property
    def _unready(self) -> list[Preparation]:
        """The folds to prepare. A real run takes the lock here, and clears their way."""
        if self._is_sent:
            return []
        if not self._only_looks:
            self._lock = lock(self.request.workdir)
            check_folder(self.folder, self.request.experiments)
        unready = [fold for fold in self._folds if not fold.is_ready()]
        if not self._only_looks:
            tidying.before_preparing(self.folder, self._scratch, unready)
            if unready:
                self._warm_up(Plan(self.request, self._host, Foresight(self.request).summary))
        return unready

    @cached_property
    def _plan(self) -> Plan:
        """Known once the datasets are prepared. A real run stores it here, and clears the fits' way."""
        plan = Plan(self.request, self._host)
        if self._only_looks or not plan.datasets.in_use:
            return plan
        disk.check(plan)
        if plan.to_do or plan.to_evaluate:
            self._warm_up(plan)
        tidying.before_fitting(plan)
        plan.write()
        self.request.remember()
        rerun.note(plan)
        if plan.to_do:
            conclusion.announce(plan)
        jobs = {
            str(self.folder / record): (task.label, plan.demand(record).seconds)
            for record, task in plan.to_do.items()
            if task.run.method not in self._imports.failed
        }
        self._progress.expect(jobs, self._host.cores)
        if self._host.is_cluster:
            for record, task in plan.to_do.items():
                order = {"task": asdict(task), "demand": asdict(plan.demand(record))}
                storage.write_text(self._scratch / record, config.dumped(order))
        return plan

    def _warm_up(self, plan: Plan) -> None:
        if not self._host.is_cluster:
            children.warm({name for record in plan.to_do for name in plan.demand(record).imports})
            self._imports.check(plan)

    def _order(self, record: str) -> tuple[Task, Demand]:
        if self._is_sent:
            order = config.parsed((self._scratch / record).read_bytes())
            return Task(**order["task"] | {"run": Run(**order["task"]["run"])}), Demand(**order["demand"])
        if record not in self._plan.tasks:
            raise UserError(f"This run does not make {record}.")
        # A task that is done asks for nothing, so no GPU is tried for its sake.
        demand = self._plan.demand(record) if record in self._plan.to_do else demands.NONE
        return self._plan.tasks[record], demand

    def _counted(self, demand: Demand) -> Demand:
        """Snakemake is told of this machine's cards once a job wants one, unless the user has set a limit."""
        is_limited = self._host.is_cluster or "gpu" in self._workflow.global_resources.keys()  # noqa: SIM118
        if demand.gpus and not is_limited:
            self._workflow.register_resource("gpu", len(self._host.cards()))
        return demand

    def _fold(self, dataset: str, folder: str | None = None) -> Preparation:
        for fold in self._folds:
            if fold.name == dataset and folder in (None, fold.folder.name):
                return fold
        raise UserError(
            f"This run does not prepare {dataset} in {folder}. Was it edited after the run began?"
        )

    def _receipt(self, record: str) -> str:
        """The file that says that a fit has been evaluated. Its metrics are in its record."""
        return str(self.receipts / record.removeprefix("records/"))

    def _trim(self) -> None:
        if self._limits["scores_mb"] is not None and self._is_planned:
            waiting = [r for r in self._plan.to_evaluate if self._receipt(r) not in self._progress.ended]
            running = [r for r in self._plan.to_do if str(self.folder / r) not in self._progress.ended]
            tidying.trim(self._plan, self._limits["scores_mb"], in_use=[*waiting, *running])

    def _cancel(self, *_: Any) -> None:
        """Snakemake answers this by cancelling the cluster's jobs."""
        self._is_stopping = True
        children.kill_all()
        raise KeyboardInterrupt
