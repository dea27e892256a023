"""From a run to its task: its settings, the tasks that it needs, and the record that stands for it."""

import copy
from dataclasses import replace
from functools import cache
from itertools import count

from benchmarks.config import settings
from benchmarks.config.methods import Method
from benchmarks.jobs.task import Task
from benchmarks.planning import memory, sizes, staleness
from benchmarks.planning.request import Request
from benchmarks.records import formats, usage
from benchmarks.records.formats import Record
from benchmarks.records.reference import Reference
from benchmarks.records.runs import AUTHORS, PARTITION, Run, Settings, partition_run, thinning
from benchmarks.records.storage import digest

_PARTITION_PARAMS = ("gain", "k")
_OF_THE_TRIALS = ("data", "split", "settings")


class TaskBook:
    """Makes the tasks of one request. A task's record is on disk if, and only if, the task is done."""

    def __init__(
        self, request: Request, summaries: dict[str, Settings], reference: Reference, earlier: Record
    ) -> None:
        """`earlier` is the folder's index."""
        self.tasks: dict[str, Task] = {}  # By record.
        # By dataset: the tunings in force, and how often each method has been fitted again on demand.
        self.searches: dict[str, dict[str, Settings]] = copy.deepcopy(earlier.get("searches", {}))
        self.refits: dict[str, dict[str, int]] = copy.deepcopy(earlier.get("refits", {}))
        self.result = cache(lambda record: formats.result(request.folder / record))
        self._request, self._summaries, self._reference = request, summaries, reference
        self._tunings = earlier.get("tunings", {})  # From before format 3.
        self._asked: set[tuple[str, str]] = set()
        self._records: dict[str, str] = {}  # By their names without an edition.

    def ask(self, runs: list[Run]) -> None:
        """Say which runs the request is for, before any is placed. Only those are tuned or refitted."""
        named = {(run.dataset, run.method) for run in runs}
        for dataset, name in named:
            method = self._request.methods.get(name)
            self._asked.add((dataset, name))
            if method and method.borrow:
                self._asked.add((dataset, method.borrow["method"]))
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
            if search := self._search(tuned, run, layers):
                chosen_by = "tuned"
                if search.run == run:
                    own_search = search
                return {"tuning": search.record, "source": tuned.source, "search_space": tuned.search_space}
            values, chosen_by = self._chosen_before(tuned, run)
            return {"values": values} if values else None

        layers = settings.resolve(method, run.dataset, self._request.methods, tuner)
        return own_search or self._entered(self._task(run, [*layers, {"values": run.params}], chosen_by))

    def why_stale(self, record: Record, task: Task) -> str | None:
        outcomes = [(self.result(need) or {}).get("outcome") for need in task.needs]
        return staleness.of_record(record, task, outcomes, self._request.workdir)

    def _search(self, method: Method, run: Run, layers: settings.Layers) -> Task | None:
        """The task that tunes a method, if it is tuned. It is also its main fit for the first seed."""
        dataset, request = run.dataset, self._request
        main, name = Run(method.task, dataset, method.name, fold=run.fold), method.name
        if run.job == AUTHORS:
            main, name = replace(main, job=AUTHORS, options=run.options), f"{name}@{AUTHORS}"
        if not self._summary(main)["has_features"]:
            return None
        searches, key = self.searches.setdefault(dataset, {}), formats.tuning_key(name, run.fold)
        is_asked = (dataset, method.name) in self._asked
        pinned = settings.pinned(method, dataset)
        if method.partition:
            pinned += _PARTITION_PARAMS

        def task_of(budget: Settings) -> Task:
            search = {"trials": budget["trials"], "budget": budget["budget"], "pinned": pinned}
            return self._task(main, layers, "tuned", search | {"aim": request.aim_of(method.task)})

        budget = searches.get(key)
        if is_asked and request.tune:
            budget = self._budget(dataset, method)
        elif is_asked or budget is None:  # A run that was not told to tune starts no search.
            finished = self._finished_search(task_of({"trials": 0, "budget": 0}), budget)
            must_tune = is_asked and request.starts_from_tuned
            budget = finished or ((budget or self._budget(dataset, method)) if must_tune else None)
        if budget is None:
            searches.pop(key, None)
            return None
        task = self._entered(task_of(budget))
        searches[key] = {"trials": budget["trials"], "budget": budget["budget"], "record": task.record}
        return task

    def _finished_search(self, task: Task, in_force: Settings | None) -> Settings | None:
        """The budget of a tuning whose trials still hold: the one in force, or else the latest."""
        path = self._request.folder / self._name(task)
        files = sorted(path.parent.glob(formats.same_rows_and_seed(path)), key=lambda f: -f.stat().st_mtime)
        names = [file.relative_to(self._request.folder).as_posix() for file in files]
        if in_force:
            names.insert(0, in_force["record"])
        for record in filter(None, map(self.result, names)):
            is_same = all(record["fingerprints"][key] == task.fingerprints[key] for key in _OF_THE_TRIALS)
            if "tuned_with" in record and is_same and not usage.since(record, self._request.workdir):
                return record["tuned_with"]
        return None

    def _chosen_before(self, method: Method, run: Run) -> tuple[Settings | None, str]:
        """The settings that an earlier release's tuning chose in this folder, or else the reference's."""
        if run.job == AUTHORS:  # The fold's validation rows hold some of its test rows.
            return None, "default"
        prints = self._summary(run)["fingerprints"]
        path = self._tunings.get(run.dataset, {}).get(formats.tuning_key(method.name, run.fold))
        # A user's class may have changed its parameters since, and that cannot be seen.
        tuning = self.result(path) if path and not self._request.is_own(method, self._reference) else None
        if tuning and all(tuning["fingerprints"][key] == prints[key] for key in ("data", "split")):
            return tuning["facts"]["chosen"], "tuned"
        values = self._reference.settings(method.name, prints)
        return values, "default" if values is None else "reference"

    def _budget(self, dataset: str, method: Method) -> Settings:
        """How many `trials` to make, and how many may be chosen. Beside the reference, its budget holds."""
        request = self._request
        most = request.allowance(sizes.of_summary(self._summaries[dataset])).candidates
        theirs = self._reference.budget(dataset) if request.with_reference and not method.candidates else None
        trials = sizes.capped(request.given_trials or method.candidates or request.trials(dataset), most)
        if theirs and not request.given_trials:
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
        scores = memory.portable(method.scores, self._request.workdir)
        prints["settings"] = digest([run.job, scores or method.estimator, given, run.options, space])
        if search:
            prints["search"] = digest(search)
        task = Task(
            run,
            "",
            summary.get("folder", ""),
            prints,
            source=method.source,
            scores=scores,
            is_own=self._request.is_own(method, self._reference),
            layers=tuple(layers),
            networks=self._request.config["networks"],
            matrix_mb=self._request.config["limits"]["matrix_mb"],
            chosen_by=chosen_by,
            search_space=method.search_space,
            search=search,
        )
        return replace(task, partition=self._partition(task)) if method.partition else task

    def _partition(self, task: Task) -> str:
        run = task.run
        choices = {name: task.settings[name] for name in _PARTITION_PARAMS if name in task.settings}
        needed = partition_run(run.dataset, seed=run.seed, **choices, **thinning(run.options))
        return self.place(replace(needed, fold=run.fold)).record

    def _name(self, task: Task) -> str:
        run = task.run
        stem = formats.record_name("fit" if task.is_fit else "partition", run.seed, task.fingerprints)
        return f"records/{run.dataset}/{run.method}/{stem}"

    def _entered(self, task: Task) -> Task:
        """With the latest of its records that is current, or else with a name that is free."""
        name = self._name(task)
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
        if record is None or self.why_stale(record, task):
            return False
        if (task.run.dataset, task.run.method) not in self._asked or not record.get("has_scores"):
            return True
        # Under a cap, predictions that are gone are made again only for a metric that the record lacks.
        is_capped = request.config["limits"]["scores_mb"] is not None
        can_do_without = is_capped and not request.scoring.due(record)
        return can_do_without or formats.has_predictions(request.folder / edition, record)
