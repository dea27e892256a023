"""The inputs and resources of the Snakefile's rules. Asking for them changes nothing on disk.

Snakemake sees whether a file is there, but not whether it is sound or current. A job whose output is not
gets a marker among its inputs: a file named for this call alone, which Snakemake therefore makes first.
"""

import uuid
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.jobs.task import Task
from benchmarks.planning import demands
from benchmarks.planning.demands import Demand
from benchmarks.planning.host import Host
from benchmarks.planning.preparations import Preparation
from benchmarks.planning.request import Request
from benchmarks.planning.work import Work
from benchmarks.records import formats, locations
from benchmarks.records.runs import Settings
from benchmarks.report import draw

EDITED = "Its code or settings were edited after the run began."


class Wiring:
    """Its paths are relative to the working folder, and a record's to the results folder."""

    def __init__(self, changes: Settings, find_host: Callable[[], Host], *, leading: bool) -> None:
        """A cluster's job is not `leading`: it runs what it was sent, and judges nothing."""
        self.request = Request.build(changes, Path.cwd())
        self.folder = Path("results") / self.request.suite
        self.markers = self.folder / locations.WORK / "markers"
        self.token = uuid.uuid4().hex[:8]
        self._find_host, self._leading = find_host, leading
        self._preparations = [
            fold
            for name in [*self.request.datasets, *self.request.fallbacks]
            for fold in self.request.preparations(name)
        ]

    @cached_property
    def host(self) -> Host:
        return self._find_host()

    @cached_property
    def work(self) -> Work:
        """Known once the datasets are prepared."""
        return Work(self.request, self.host)

    @cached_property
    def unready(self) -> list[Preparation]:
        return [fold for fold in self._preparations if self._leading and not fold.is_ready()]

    @property
    def summaries(self) -> list[str]:
        """And the marker, if any of them is to be made again."""
        files = [str(fold.summary_file) for fold in self._preparations]
        return files + self._marker("begun", bool(self.unready))

    def preparation(self, dataset: str, folder: str | None = None) -> Preparation:
        for fold in self._preparations:
            if fold.name == dataset and folder in (None, fold.folder.name):
                return fold
        raise UserError(f"This run does not prepare {dataset} in {folder}. {EDITED}")

    def if_unready(self, dataset: str, folder: str | None = None) -> list[str]:
        due = any(fold.name == dataset and folder in (None, fold.folder.name) for fold in self.unready)
        return self._marker("begun", due)

    def task(self, record: str) -> Task:
        if record not in self.work.plan.tasks:
            raise UserError(f"This run does not make {record}. {EDITED}")
        return self.work.plan.tasks[record]

    def needs(self, record: str) -> list[str]:
        task = self.task(record)
        return [str(Path(task.data, "summary.json")), *(str(self.folder / need) for need in task.needs)]

    def demand(self, record: str) -> Demand:
        return self.work.plan.demand(self.task(record).record)

    def demand_to_prepare(self, dataset: str, folder: str) -> Demand:
        return demands.of_preparation(self.preparation(dataset, folder), self.request, self.host)

    def if_due(self, record: str) -> list[str]:
        return self._marker("planned", self._leading and record in self.work.to_do | self.work.to_refit)

    def to_evaluate(self, record: str) -> list[str]:
        """What must be there before a fit is evaluated."""
        path = self.folder / record
        files = [path] * (record in self.work.plan.tasks)
        files += [formats.scores_file(path)] * (record in self.work.to_refit)
        return [*map(str, files), *self._marker("planned", record in self.work.to_evaluate)]

    def receipt(self, record: str) -> str:
        """The file that says that a fit has been evaluated. Its metrics are in its record."""
        return str(self.folder / locations.WORK / "evaluated" / record.removeprefix("records/"))

    def results(self) -> list[str]:
        """What the drawings are made from."""
        tasks = self.work.plan.tasks
        fits = {record for record in tasks if tasks[record].rule == "fit"} | self.work.to_evaluate
        files = [*(str(self.folder / record) for record in tasks), *map(self.receipt, sorted(fits))]
        work = self.work
        return files + self._marker("planned", bool(work.to_do or work.to_evaluate or not work.is_drawn))

    def drawings(self) -> list[str]:
        names = self.work.plan.index["experiments"]
        tables = [self.folder / "tables" / f"{name}.md" for name in names]
        figures = [self.folder / "figures" / f"{name}.png" for name in draw.figure_names(names)]
        return [str(path) for path in tables + figures]

    def targets(self) -> list[str]:
        """Every file of the run, since Snakemake would not remake one that only lies on the way."""
        if not self.work.plan.datasets.in_use:
            return []
        ends = [str(self.folder / name) for name in ("metrics.csv", "report.html")]
        return [*self.results(), *self.drawings(), *ends]

    def _marker(self, name: str, is_due: bool) -> list[str]:
        return [str(self.markers / f"{name}-{self.token}")] if is_due else []
