"""The plan of a run: the tasks to carry out, and the index that its results folder will have."""

from collections.abc import Iterator
from functools import cache, cached_property

from benchmarks import experiments
from benchmarks.jobs.task import Scoring, Task
from benchmarks.planning import demands, presentation, selection, staleness
from benchmarks.planning.availability import Availability, Summaries
from benchmarks.planning.costs import Costs
from benchmarks.planning.host import Host, here
from benchmarks.planning.preparations import Preparation
from benchmarks.planning.request import Request
from benchmarks.planning.tasks import TaskBook
from benchmarks.records import formats, indexes, locations, usage
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.reference import Reference
from benchmarks.records.runs import PARTITION, Cell, Run, Scope

_DRAWN_WITH = ("protocol", "verdicts")
_JUDGEMENTS = ("stale", "withdrawn", "outdated")  # What each plan says of a cell anew.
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
        self.request, self.host, self._asks = request, host or here(), asks
        self._reference = Reference(locations.reference())
        self._earlier = indexes.recovered(request.folder)
        earlier_cells = [*self._earlier.get("shelved", []), *self._earlier.get("cells", [])]
        self._earlier_cells = {cell_key(cell): cell for cell in earlier_cells}

        self.datasets = Availability(request, self._earlier, summary_of, asks=asks)
        self._book = TaskBook(request, self.datasets.listed, self._reference, self._earlier)
        self.result = self._book.result
        self.demand, self._offered = cache(self._demand), cache(self._offered_by)

        asked = self._asked_for()
        self.tasks = self._with_needs([cell["record"] for cell in asked if "left_out" not in cell])
        self._fitted_now = {(task.run.dataset, task.run.method) for task in self.tasks.values()}
        self.to_do = {record: task for record, task in self.tasks.items() if not self.result(record)}
        self.obstacles = list(dict.fromkeys(cell["left_out"] for cell in asked if "left_out" in cell))
        self.index = self._index(self._cells(asked))

    @cached_property
    def to_evaluate(self) -> list[str]:
        """The records that lack a metric. A fit scores itself by the built-in ones."""
        scoring = self.request.scoring
        found = {r for r, task in self.to_do.items() if task.is_fit and scoring.own_for(task.run.job)}
        for cell in self.index["cells"]:
            record = self.result(cell["record"])
            if record is None or "from_reference" in cell:
                continue
            if scoring.due(record) and formats.has_predictions(self.request.folder / cell["record"], record):
                found.add(cell["record"])
        return sorted(found)

    def write(self) -> None:
        """Store the index, and the records that it takes from the reference run."""
        for cell in self.index["cells"]:
            if cell.get("from_reference") and not formats.result(self.request.folder / cell["record"]):
                self._reference.copy_record(cell["from_reference"], self.request.folder / cell["record"])
        indexes.store(self.request.folder, self.index)

    def _asked_for(self) -> list[Record]:
        request = self.request
        wanted = list(selection.cells(request, self.datasets.in_use))
        if request.with_reference and not request.named("methods"):
            there = {(cell["run"]["dataset"], cell["run"]["method"]) for cell in self._reference.cells}
            wanted = [
                (name, cell) for name, cell in wanted if (cell.run.dataset, cell.run.method) not in there
            ]
        self._book.ask([cell.run for _, cell in wanted])
        asked = [self._placed(name, cell) for name, cell in wanted]
        for cell in asked:
            if obstacle := self._obstacle(cell["record"]):
                cell["left_out"] = obstacle
        return asked

    def _placed(self, experiment: str, cell: Cell) -> Record:
        """The cell as the index holds it: with its record's path, and why its last record is stale."""
        task = self._book.place(cell.run)
        placed = _stored(experiment, cell) | {"record": task.record}
        earlier = self._earlier_cells.get(cell_key(placed), {})
        if self.result(task.record):
            return placed | self._as_scored(task.record)
        if not earlier.get("from_reference"):
            for previous in filter(None, [earlier.get("record"), earlier.get("previous")]):
                if record := self.result(previous):
                    reason = self._book.why_stale(record, task) or "Its predictions are to be made again."
                    return placed | {"stale": reason, "previous": previous}
        return placed

    def _as_scored(self, path: str) -> Record:
        """What a cell says if its fit stands but its scores do not. A run mends that where it can."""
        record = self.result(path) or {}
        outdated = self.request.scoring.outdated(record) if record["made_by"] == formats.THIS_RELEASE else []
        if Scoring.BUILT_IN in outdated:
            return {
                "stale": "The metrics, the protocol or the aim changed since it was scored.",
                "withdrawn": True,
            }
        return {"outdated": outdated} if outdated else {}

    @cached_property
    def _costs(self) -> Costs:
        return Costs(self.request, self._earlier, self._reference, self.result)

    def _demand(self, record: str) -> demands.Demand:
        task = self._book.tasks[record]
        summary = self.datasets.listed[task.run.dataset]
        return demands.of_task(task, self._costs.of(task, summary), summary, self.request, self.host)

    def _obstacle(self, record: str) -> str:
        """Why a task that is still to do could not finish: by itself, or for what it needs."""
        if self.result(record):
            return ""
        task = self._book.tasks[record]
        of_a_need = next(filter(None, map(self._obstacle, task.needs)), "")
        return of_a_need or demands.obstacle(task, self.demand(record), self.request)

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
        for cell in sorted(earlier, key=cell_key):
            if cell_key(cell) not in cells and not cell.get("from_reference"):
                for carried in self._carried_over(cell):
                    cells.setdefault(cell_key(carried), carried)

        # The folds and seeds of one cell come all from here, or all from the reference run.
        ours = {key[:_REPEAT] for key, cell in cells.items() if self._will_stand(cell)}
        offered = [cell for cell in earlier if cell.get("from_reference")] + self._from_reference()
        taken = {cell_key(c): self._checked(c) for c in offered if cell_key(c)[:_REPEAT] not in ours}
        theirs = {key[:_REPEAT] for key in taken}
        cells = {key: cell for key, cell in cells.items() if key[:_REPEAT] not in theirs} | taken
        return [cells[key] for key in sorted(cells)]

    def _has_its_fold(self, cell: Record) -> bool:
        summary = self.datasets.listed[cell["run"]["dataset"]]
        return "unavailable" in summary or cell["run"]["fold"] < len(formats.folds_of(summary))

    def _will_stand(self, cell: Record) -> bool:
        is_stale = cell.get("withdrawn") and cell["record"] not in self._book.tasks
        return cell["record"] in self.tasks or bool(self.result(cell["record"]) and not is_stale)

    def _index(self, cells: list[Record]) -> Record:
        request, earlier = self.request, self._earlier
        shown = {*earlier.get("experiments", []), *(request.experiments if self._asks else ())}
        names = [name for name in request.config["experiments"] if name in shown]
        config = {section: request.config[section] for section in _DRAWN_WITH}
        config |= {"aim": request.aim, "experiments": {name: request.settings(name) for name in names}}
        return {
            "suite": request.suite,
            "config": config | presentation.choices(request) if self._asks else earlier["config"] | config,
            "methods": earlier.get("methods", {}) | presentation.methods(request, self._reference),
            "datasets": self.datasets.listed,
            "fallbacks": self.datasets.fallbacks,
            "experiments": names,
            "searches": self._book.searches,
            "refits": self._book.refits,
            "tunings": earlier.get("tunings", {}),  # Their records, from before format 3.
            "cells": [cell for cell in cells if not self._is_shelved(cell)],
            "shelved": [cell for cell in cells if self._is_shelved(cell)],
        }

    def _is_shelved(self, cell: Record) -> bool:
        """Until its fold is back, or its method is back in the configuration file that defined it."""
        method, request = cell["run"]["method"], self.request
        defined_in = self._earlier.get("methods", {}).get(method, {}).get("defined_in")
        if defined_in and defined_in == presentation.configfile(request) and method not in request.methods:
            made_in = (self.result(cell["record"]) or {}).get("project")
            if made_in == usage.project(request.workdir):  # A colleague's file may have the same name.
                return True
        return not self._has_its_fold(cell)

    def _carried_over(self, earlier: Record) -> Iterator[Record]:
        """An earlier cell as it stands now. The one of fold 0 brings those of the dataset's other folds."""
        cell = {key: value for key, value in earlier.items() if key not in _JUDGEMENTS}
        run, experiment = Run(**cell["run"]), cell["experiment"]
        summary, record = self.datasets.listed[run.dataset], self.result(cell["record"])
        is_absent = run.method not in (*self.request.methods, PARTITION)
        if reason := summary.get("unavailable"):
            yield cell | {"stale": f"{run.dataset} is not as it was. {reason}", "withdrawn": True}
        elif "merged" in cell and (run.dataset, run.method) not in self._fitted_now:
            if record:
                yield cell | self._as_merged(cell, record)
            elif cell["record"].endswith(formats.NO_RESULT):
                yield earlier
        elif record and (is_absent or record["made_by"] != formats.THIS_RELEASE):
            yield cell | self._as_kept(cell, record)
        elif run.fold == 0 and not is_absent:
            # The experiment's settings may have changed what it fits for this cell.
            offered = self._offered(experiment)
            if cell_key(cell) not in offered and "method" in self.request.settings(experiment):
                return  # A study shows only the variants that it has now.
            first = offered.get(cell_key(cell), Cell(run, cell["setting"], cell["part"]))
            for each in selection.in_every_fold(experiment, first, summary):
                yield self._carried(self._placed(experiment, each))

    def _offered_by(self, experiment: str) -> dict[tuple, Cell]:
        earlier = [cell["run"] for cell in self._earlier_cells.values() if cell["experiment"] == experiment]
        listed, names = self.datasets.listed, {run["dataset"] for run in earlier}
        datasets = {
            name: listed[name] for name in listed if name in names and "unavailable" not in listed[name]
        }
        seeds = range(1 + max(run["seed"] for run in earlier))
        methods = [name for name in self.request.methods if any(run["method"] == name for run in earlier)]
        scope = Scope(datasets, methods, seeds, self.request.settings(experiment))
        return {
            cell_key(_stored(experiment, cell)): cell for cell in experiments.load(experiment).cells(scope)
        }

    def _carried(self, cell: Record) -> Record:
        """With the reason why it was not started, for as long as it has not been."""
        earlier = self._earlier_cells.get(cell_key(cell), {})
        if "left_out" in earlier and not self.result(cell["record"]):
            return cell | {"left_out": earlier["left_out"]}
        return cell

    def _as_kept(self, cell: Record, record: Record) -> Record:
        """What a cell says whose record no task here could make: its method is absent, or its release."""
        if not self._has_its_fold(cell):
            return {}
        fold = formats.folds_of(self.datasets.listed[cell["run"]["dataset"]])[cell["run"]["fold"]]
        reason = staleness.of_kept(record, fold["fingerprints"], self.request.workdir)
        return {"stale": reason, "withdrawn": True} if reason else self._as_scored(cell["record"])

    def _as_merged(self, cell: Record, record: Record) -> Record:
        """What a cell says that `merge` brought. Its settings count once this project has some for it."""
        if not self._has_its_fold(cell):
            return {}
        request, run = self.request, Run(**cell["run"])
        rows = formats.folds_of(self.datasets.listed[run.dataset])[run.fold]["fingerprints"]
        reason = staleness.of_merged(record, rows, request.workdir, is_at_hand=run.method in request.methods)
        now = staleness.definition(request.config["methods"], run.method, run.dataset)
        if now != cell["merged"] and run.method in self._methods_in_hand:
            reason = staleness.REDEFINED
        return {"stale": reason, "withdrawn": True} if reason else self._as_scored(cell["record"])

    @cached_property
    def _methods_in_hand(self) -> set[str]:
        """Those that this project configures, or has run."""
        ours = [c for c in self._earlier_cells.values() if not c.keys() & {"merged", "from_reference"}]
        names = {cell["run"]["method"] for cell in ours} | {method for _, method in self._fitted_now}
        return {*names, *self.request.changes.get("methods", {})} & self.request.methods.keys()

    def _from_reference(self) -> list[Record]:
        if not (self._asks and self.request.with_reference):
            return []
        cells = []
        for cell in self._reference.cells:
            if (
                cell["experiment"] in self.request.experiments
                and cell["run"]["dataset"] in self.datasets.in_use
            ):
                copy = cell["record"].replace("records/", "reference/", 1)
                cells.append(cell | {"record": copy, "from_reference": cell["record"]})
        return cells

    def _checked(self, cell: Record) -> Record:
        """A cell of the reference run, withdrawn unless its data, folds and protocol are ours."""
        if not self._has_its_fold(cell):
            return cell
        dataset, fold = cell["run"]["dataset"], cell["run"]["fold"]
        theirs = self.result(cell["record"]) or self._reference.record(cell["from_reference"])
        folds = formats.folds_of(self.datasets.listed[dataset])
        ours = folds[min(fold, len(folds) - 1)].get("fingerprints", {})
        ours = ours | {"protocol": self.request.scoring.fingerprint(cell["run"]["job"])}
        reason = staleness.disagreement(theirs["fingerprints"], ours)
        if len(folds) > max(self._reference.n_folds(dataset), 1):
            reason = f"The reference run has fewer folds of {dataset} than these {len(folds)}."
        cell = {key: value for key, value in cell.items() if key not in _JUDGEMENTS}
        return cell | {"stale": reason, "withdrawn": True} if reason else cell


def _stored(experiment: str, cell: Cell) -> Record:
    return {"experiment": experiment, **vars(cell), "run": dict(vars(cell.run))}
