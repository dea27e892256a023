"""From a run to its task: its settings, the tasks that it needs, and the record that stands for it."""

import copy
from dataclasses import replace
from functools import cache
from itertools import count

from benchmarks.config import settings
from benchmarks.config.methods import Method
from benchmarks.jobs.task import Task
from benchmarks.planning import sizes
from benchmarks.planning.request import Request
from benchmarks.records import formats, usage
from benchmarks.records.formats import Record
from benchmarks.records.reference import Reference
from benchmarks.records.runs import PARTITION, Run, Settings, partition_run
from benchmarks.records.storage import digest

_PARTITION_PARAMS = ("gain", "k")


class TaskBook:
    """Makes the tasks of one request. A task's record is on disk if, and only if, the task is done."""

    def __init__(
        self, request: Request, summaries: dict[str, Settings], reference: Reference, earlier: Record
    ) -> None:
        """`earlier` is the folder's index."""
        self.tasks: dict[str, Task] = {}  # By record.
        # By dataset: the tunings in force, and how often each method has been fitted again on demand.
        self._earlier_searches = earlier.get("searches", {})
        self.searches: dict[str, dict[str, Settings]] = copy.deepcopy(self._earlier_searches)
        self.refits: dict[str, dict[str, int]] = copy.deepcopy(earlier.get("refits", {}))
        self.result = cache(lambda record: formats.result(request.folder / record))
        self._request, self._summaries, self._reference = request, summaries, reference
        self._asked: set[tuple[str, str]] = set()
        self._records: dict[str, str] = {}  # By their names without an edition.

    def ask(self, runs: list[Run]) -> None:
        """Say which runs the request is for, before any is placed. Only those are tuned or refitted."""
        named = {(run.dataset, run.method) for run in runs}
        for dataset, name in named:
            method = self._request.methods.get(name)
            self._asked |= {
                (dataset, name),
                (dataset, method.borrow["method"] if method and method.borrow else name),
            }
            if self._request.refit:
                refits = self.refits.setdefault(dataset, {})
                refits[name] = refits.get(name, 0) + 1

    def place(self, run: Run) -> Task:
        if run.method == PARTITION:
            return self._entered(self._task(run))
        method, chosen_by = self._request.methods[run.method], "default"
        own_search = None

        def tuner(tuned: Method, layers: settings.Layers) -> Settings | None:
            nonlocal chosen_by, own_search
            if search := self._search(tuned, run.dataset, run.fold, layers):
                chosen_by = "tuned"
                if search.run == run:
                    own_search = search
                return {"tuning": search.record, "source": tuned.source, "search_space": tuned.search_space}
            values = self._reference.settings(tuned.name, self._summary(run)["fingerprints"])
            chosen_by = "default" if values is None else "reference"
            return None if values is None else {"values": values}

        layers = settings.resolve(method, run.dataset, self._request.methods, tuner)
        return own_search or self._entered(self._task(run, [*layers, {"values": run.params}], chosen_by))

    def _search(self, method: Method, dataset: str, fold: int, layers: settings.Layers) -> Task | None:
        """The task that tunes a method, if it is tuned. It is also its main fit for the first seed."""
        main, request = Run(method.task, dataset, method.name, fold=fold), self._request
        searches, key = self.searches.setdefault(dataset, {}), formats.tuning_key(method.name, fold)
        is_asked = (dataset, method.name) in self._asked
        earlier = self._earlier_searches.get(dataset, {}).get(key)
        budget = self._budget(dataset) if is_asked and request.tune else earlier
        if budget is None or not self._summary(main)["has_features"]:
            return None
        search = {"trials": budget["trials"], "budget": budget["budget"], "aim": request.aim_of(method.task)}
        search["pinned"] = settings.pinned(method, dataset) + list(
            _PARTITION_PARAMS if method.partition else ()
        )
        task = self._task(main, layers, "tuned", search)
        if is_asked and not request.tune and not self._has_its_trials(budget["record"], task):
            searches.pop(key, None)  # A run that was not told to tune does not start a search.
            return None
        task = self._entered(task)
        if is_asked:
            searches[key] = budget | {"record": task.record}
        return task

    def _has_its_trials(self, earlier: str, task: Task) -> bool:
        record = self.result(earlier)
        if record is None or usage.changes(record["used"], self._request.workdir):
            return False
        return all(
            record["fingerprints"][key] == task.fingerprints[key] for key in ("data", "split", "settings")
        )

    def _budget(self, dataset: str) -> Settings:
        """How many `trials` to make, and how many may be chosen. Beside the reference, its budget holds."""
        request = self._request
        most = request.allowance(sizes.of_summary(self._summaries[dataset])).candidates
        trials = sizes.capped(request.config["tuning"]["candidates"], most)
        theirs = self._reference.budget(dataset) if request.with_reference else None
        if theirs and "candidates" not in request.changes.get("tuning", {}):
            trials = theirs
        return {"trials": trials, "budget": sizes.capped(trials, theirs)}

    def _summary(self, run: Run) -> Settings:
        summary = self._summaries[run.dataset]
        return summary | formats.folds_of(summary)[run.fold]

    def _task(
        self,
        run: Run,
        layers: settings.Layers | None = None,
        chosen_by: str = "",
        search: Settings | None = None,
    ) -> Task:
        """Without its record."""
        summary = self._summary(run)
        prints = dict(summary["fingerprints"])
        if refits := self.refits.get(run.dataset, {}).get(run.method):
            prints["refit"] = str(refits)
        if layers is None:
            return Task(run, "", summary.get("folder", ""), prints | {"settings": digest(run.options)})
        method, layers = self._request.methods[run.method], settings.joined(layers)
        # A tuning stands for its method here. What it chose is compared when the record is judged.
        given = [layer.get("values", [layer.get("only")]) for layer in layers]
        space = method.search_space if search else None
        prints["settings"] = digest([run.job, method.estimator, given, run.options, space])
        if search:
            prints["search"] = digest(search)
        task = Task(
            run,
            "",
            summary.get("folder", ""),
            prints,
            source=method.source,
            is_own=self._request.is_own(method, self._reference),
            layers=tuple(layers),
            networks=self._request.config["networks"],
            chosen_by=chosen_by,
            search_space=method.search_space,
            search=search,
        )
        return replace(task, partition=self._partition(task)) if method.partition else task

    def _partition(self, task: Task) -> str:
        run = task.run
        choices = {name: task.settings[name] for name in _PARTITION_PARAMS if name in task.settings}
        fraction = run.options.get("train_fraction", 1)
        needed = partition_run(run.dataset, seed=run.seed, train_fraction=fraction, **choices)
        return self.place(replace(needed, fold=run.fold)).record

    def _entered(self, task: Task) -> Task:
        """With the latest of its records that is current, or else with a name that is free."""
        run = task.run
        stem = formats.record_name("fit" if task.is_fit else "partition", run.seed, task.fingerprints)
        name = f"records/{run.dataset}/{run.method}/{stem}"
        if name not in self._records:
            editions = self._editions(name)
            current = (record for record in reversed(editions[:-1]) if self._is_current(record, task))
            self._records[name] = next(current, None) or next(r for r in editions if not self.result(r))
        return self.tasks.setdefault(self._records[name], replace(task, record=self._records[name]))

    def _editions(self, name: str) -> list[str]:
        """Those on disk, and then the next."""
        editions = [f"{name}.json"]
        for number in count(2):
            if not (self._request.folder / editions[-1]).exists():
                break
            editions.append(f"{name}-{number}.json")
        return editions

    def _is_current(self, edition: str, task: Task) -> bool:
        record, request = self.result(edition), self._request
        if record is None or usage.changes(record["used"], request.workdir):
            return False
        if record["rests_on"] != [(self.result(need) or {}).get("outcome") for need in task.needs]:
            return False
        if record["networks"] not in (None, task.networks):
            return False
        # Only another fit can give a metric that is asked for, once the predictions are gone.
        is_asked = (task.run.dataset, task.run.method) in self._asked
        lacks_metric = is_asked and request.scoring.due(record)
        return not lacks_metric or formats.has_predictions(request.folder / edition, record)
