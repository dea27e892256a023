"""The plan of a run: the tasks to carry out, and the index that its results folder will have."""

from collections.abc import Iterator
from functools import cache

from benchmarks.jobs.task import Task
from benchmarks.planning import demands, fingerprints, first_release, presentation, selection, staleness
from benchmarks.planning.availability import Availability, Summaries
from benchmarks.planning.host import Host, here
from benchmarks.planning.preparations import Preparation
from benchmarks.planning.request import Request
from benchmarks.planning.tasks import TaskBook, code_of
from benchmarks.records import formats, indexes, locations
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.reference import Reference
from benchmarks.records.runs import PARTITION, Cell, Run

_DRAWN_WITH = ("protocol", "verdicts")
_REPEAT = -2  # A cell's key ends in its fold and seed.


class Plan:
    """Adds a request to what its results folder already holds. Making a plan writes nothing."""

    def __init__(
        self,
        request: Request,
        host: Host | None = None,
        summary_of: Summaries = Preparation.summary,
        *,
        asks: bool = True,
    ) -> None:
        """Without `asks`, the plan only reviews what the folder holds."""
        self._request, self._host, self._asks = request, host or here(), asks
        self._reference = Reference(locations.reference())
        self._earlier = indexes.recovered(request.folder)
        self._earlier_cells = {cell_key(cell): cell for cell in self._earlier.get("cells", [])}
        self.result = cache(lambda record: formats.result(request.folder / record))
        self.demand = cache(self._demand)

        self.datasets = Availability(request, self._earlier, summary_of, asks=asks)
        self._book = TaskBook(request, self.datasets.listed, self._reference)
        self._methods = presentation.methods(request, self._reference)

        asked = self._asked_for()
        self.tasks = self._with_needs([cell["record"] for cell in asked if "left_out" not in cell])
        self.obstacles = list(dict.fromkeys(cell["left_out"] for cell in asked if "left_out" in cell))
        self.index = self._index(self._cells(asked))

    def is_written(self) -> bool:
        return indexes.holds(self._request.folder, self.index) and not self._to_copy()

    def write(self) -> None:
        """Store the index, and the records that it takes from the reference run."""
        for cell in self._to_copy():
            self._reference.copy_record(cell["from_reference"], self._request.folder / cell["record"])
        indexes.store(self._request.folder, self.index)

    def _to_copy(self) -> list[Record]:
        return [c for c in self.index["cells"] if c.get("from_reference") and not self.result(c["record"])]

    def _asked_for(self) -> list[Record]:
        request = self._request
        wanted = list(selection.cells(request, self.datasets.in_use))
        if request.with_reference and not request.named("methods"):
            there = {(cell["run"]["dataset"], cell["run"]["method"]) for cell in self._reference.cells}
            wanted = [
                (name, cell) for name, cell in wanted if (cell.run.dataset, cell.run.method) not in there
            ]
        for _, cell in wanted:
            if request.tune and cell.run.method != PARTITION:
                self._book.tune(cell.run.dataset, cell.run.method)
        return [self._placed(name, cell) for name, cell in wanted]

    def _placed(self, experiment: str, cell: Cell) -> Record:
        """The cell as the index holds it: with its record's path, and why its last record is stale."""
        task = self._book.place(cell.run)
        placed = {"experiment": experiment, **vars(cell), "run": {**vars(cell.run)}, "record": task.record}
        if obstacle := self._obstacle(task.record):
            return placed | {"left_out": obstacle}
        earlier = self._earlier_cells.get(cell_key(placed))
        if earlier is None or earlier.get("from_reference") or "left_out" in earlier:
            return placed
        if earlier["record"] == task.record and not earlier.get("withdrawn"):
            return earlier | placed
        if not self.result(task.record):
            for previous in filter(None, [earlier["record"], earlier.get("previous")]):
                if record := self.result(previous):
                    return placed | {"stale": staleness.explain(record, task), "previous": previous}
        return placed

    def _demand(self, record: str) -> demands.Demand:
        task = self._book.tasks[record]
        return demands.of_task(task, self.datasets.listed[task.run.dataset], self._request, self._host)

    def _obstacle(self, record: str) -> str:
        """Why a task that is still to do could not finish: by itself, or for what it needs."""
        if self.result(record):
            return ""
        task = self._book.tasks[record]
        own = demands.obstacle(task, self.demand(record), self._request)
        return own or next(filter(None, map(self._obstacle, task.needs)), "")

    def _with_needs(self, wanted: list[str]) -> dict[str, Task]:
        tasks: dict[str, Task] = {}
        while wanted:
            task = self._book.tasks[wanted.pop()]
            if task.record not in tasks:
                tasks[task.record] = task
                wanted += task.needs
        return tasks

    def _cells(self, asked: list[Record]) -> list[Record]:
        """Those asked for, those of earlier runs, and the reference run's where these leave a gap."""
        earlier = [
            cell for cell in self._earlier_cells.values() if cell["run"]["dataset"] in self.datasets.listed
        ]
        cells = {cell_key(cell): cell for cell in asked}
        for cell in earlier:
            still_defined = cell["run"]["method"] in (*self._request.methods, PARTITION)
            if cell_key(cell) not in cells and still_defined and not cell.get("from_reference"):
                cells |= {cell_key(carried): carried for carried in self._carried_over(cell)}

        # The folds and seeds of one cell come all from here, or all from the reference run.
        ours = {key[:_REPEAT] for key, cell in cells.items() if self._will_stand(cell)}
        offered = [cell for cell in earlier if cell.get("from_reference")] + self._from_reference()
        taken = {cell_key(c): self._checked(c) for c in offered if cell_key(c)[:_REPEAT] not in ours}
        theirs = {key[:_REPEAT] for key in taken}
        cells = {key: cell for key, cell in cells.items() if key[:_REPEAT] not in theirs} | taken
        return [cells[key] for key in sorted(cells) if self._has_its_fold(cells[key])]

    def _has_its_fold(self, cell: Record) -> bool:
        summary = self.datasets.listed[cell["run"]["dataset"]]
        return "unavailable" in summary or cell["run"]["fold"] < len(formats.folds_of(summary))

    def _will_stand(self, cell: Record) -> bool:
        return cell["record"] in self.tasks or bool(self.result(cell["record"]) and not cell.get("withdrawn"))

    def _index(self, cells: list[Record]) -> Record:
        request = self._request
        shown = {*self._earlier.get("experiments", []), *request.experiments}
        names = [name for name in request.config["experiments"] if name in shown]
        return {
            "suite": request.suite,
            "config": {section: request.config[section] for section in _DRAWN_WITH}
            | {"experiments": {name: request.settings(name) for name in names}}
            | (presentation.choices(request) if self._asks else {}),
            "methods": self._methods,
            "datasets": self.datasets.listed,
            "fallbacks": self.datasets.fallbacks,
            "experiments": names,
            "tunings": self._tunings(cells),
            "cells": cells,
        }

    def _carried_over(self, cell: Record) -> Iterator[Record]:
        """An earlier cell as it stands now. The one of fold 0 brings those of the dataset's other folds."""
        run, experiment = Run(**cell["run"]), cell["experiment"]
        summary = self.datasets.listed[run.dataset]
        if reason := summary.get("unavailable"):
            yield cell | {"stale": f"{run.dataset} is not as it was. {reason}", "withdrawn": True}
        elif run.fold == 0:
            first, *others = selection.in_every_fold(
                experiment, Cell(run, cell["setting"], cell["part"]), summary
            )
            yield self._of_first_release(cell, summary) or self._placed(experiment, first)
            yield from (self._placed(experiment, other) for other in others)

    def _of_first_release(self, cell: Record, summary: Record) -> Record | None:
        """It stands while its rows do, and the code of a user's method. Ours has all changed since."""
        record = self.result(cell["record"])
        if record and record["made_by"] == formats.FIRST_RELEASE and not cell.get("withdrawn"):
            rows = ("data", "split")
            is_same = all(record["fingerprints"][key] == summary["fingerprints"][key] for key in rows)
            if is_same and not self._is_edited_by_user(Run(**cell["run"]), record):
                return cell
        return None

    def _is_edited_by_user(self, run: Run, record: Record) -> bool:
        is_users = self._methods.get(run.method, {}).get("own")
        return bool(is_users and first_release.edited(record, code_of(self._book.place(run).sources)))

    def _from_reference(self) -> list[Record]:
        request = self._request
        return [
            cell
            | {
                "record": cell["record"].replace("records/", "reference/", 1),
                "from_reference": cell["record"],
            }
            for cell in (self._reference.cells if request.with_reference else [])
            if cell["experiment"] in request.experiments and cell["run"]["dataset"] in self.datasets.in_use
        ]

    def _checked(self, cell: Record) -> Record:
        """A cell of the reference run, withdrawn unless its data, folds and protocol are ours."""
        if not self._has_its_fold(cell):
            return cell
        dataset, fold = cell["run"]["dataset"], cell["run"]["fold"]
        theirs = self.result(cell["record"]) or formats.read_record(
            self._reference.folder / cell["from_reference"]
        )
        folds = formats.folds_of(self.datasets.listed[dataset])
        ours = folds[min(fold, len(folds) - 1)].get("fingerprints", {})
        ours = ours | {"protocol": fingerprints.digest(self._request.config["protocol"])}
        reason = staleness.disagreement(theirs["fingerprints"], ours)
        if len(folds) > max(self._reference.n_folds(dataset), 1):
            reason = f"The reference run has fewer folds of {dataset} than these {len(folds)}."
        cell = {key: value for key, value in cell.items() if key not in ("stale", "withdrawn")}
        return cell | {"stale": reason, "withdrawn": True} if reason else cell

    def _tunings(self, cells: list[Record]) -> dict[str, dict[str, str]]:
        """The tuning records in use, by dataset and method."""
        tunings: dict[str, dict[str, str]] = {}
        for cell in cells:
            dataset, method = cell["run"]["dataset"], cell["run"]["method"]
            earlier = self._earlier.get("tunings", {}).get(dataset, {}).get(method)
            if earlier and cell["record"] not in self._book.tasks and not cell.get("from_reference"):
                tunings.setdefault(dataset, {})[method] = earlier
        for record, task in sorted(self._book.tasks.items()):
            if task.rule == "tune" and self._will_stand({"record": record}):
                key = formats.tuning_key(task.run.method, task.run.fold)
                tunings.setdefault(task.run.dataset, {})[key] = record
        return tunings
