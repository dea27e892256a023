"""Fitting one task's method under any settings, noting what that uses, and never making a fit twice."""

import importlib
import os
import platform
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from benchmarks.jobs import estimators
from benchmarks.jobs.fits import Job, Outcome, Trial
from benchmarks.jobs.observer import Observer
from benchmarks.jobs.task import Task
from benchmarks.records import formats, predictions, usage
from benchmarks.records.formats import Record
from benchmarks.records.machine import peak_mb, processor
from benchmarks.records.predictions import BestScores
from benchmarks.records.runs import Settings, thinning
from benchmarks.records.storage import digest, plain

_SEEDS_A_FOLD = 1000
_MEASURED = (
    *("python", "hardware", "threads", "precision", "fit_seconds", "cpu_seconds", "peak_rss_mb"),
    *("matrix_mb", "has_scores", "skipped", "facts"),
)
_NOT_PART_OF_A_FIT = ("adios/common/files.py", "adios/common/saving/", "./data/prepared/", "./metrics/")


@dataclass(frozen=True)
class Pick:
    """A value from a grid. Its place tells it from another that JSON shows alike, as two lambdas are."""

    value: Any
    place: int


class Fitter:
    """Its methods take `changes`: settings over the task's own, each a plain value or a `Pick`."""

    def __init__(self, task: Task, folder: Path, *, on_cpu: bool) -> None:
        self.task, self.path = task, folder / task.record
        self.observer = Observer(_can_change_a_fit)
        self._workdir, self._data, self._on_cpu = Path.cwd(), Path(task.data).absolute(), on_cpu
        self._needed = {record: formats.read_record(folder / record) for record in task.needs}
        self._order = np.array(self._needed[task.partition]["facts"]["order"]) if task.partition else None
        if "order" in task.run.options:
            # Unobserved, since the option pins the file's hash, and where it lies changes nothing.
            from benchmarks.data.recipes.label_order import published_order

            self._order = np.array(published_order(task.run.options["order"], Path("data/downloads")))
        # With the same random draws, the spread between folds would miss that between trainings.
        self._seed = task.run.seed + _SEEDS_A_FOLD * task.run.fold
        self._reused: list[usage.Usage] = []
        self._earlier = self._current_records() if task.is_fit else {}
        estimators.look_in(self._workdir)
        with self.observer:
            self._kind = importlib.import_module(f"benchmarks.jobs.fits.{task.run.job}")
            self._settings = self._resolved()
            self._networks = self._networks_taken() if task.is_fit else None

    def estimator(self, changes: Settings) -> Any:
        offered = {"random_state": self._seed} | (self.task.networks or {})
        if self._order is not None:
            offered["order"] = self._order
        # Copied as in scikit-learn's own searches, so that no fit changes what the next is given.
        settings = {
            name: clone(setting.value, safe=False) if isinstance(setting, Pick) else setting
            for name, setting in (self._settings | changes).items()
        }
        if self._on_cpu:
            offered["device"] = "cpu"
            if settings.get("device") == "auto":
                del settings["device"]
        return estimators.build(self.task.source, settings, if_accepted=offered)

    def key(self, changes: Settings) -> str:
        """The same for two fits that must give the same result, as long as what they use is unchanged."""
        task = self.task
        given = {
            name: value for name, value in task.fingerprints.items() if name not in ("settings", "search")
        }
        order = self._needed[task.partition]["outcome"] if task.partition else None
        source = None if task.source.endswith(".py") else task.scores or task.source
        settings = identity(self._settings | changes)
        return digest([given, task.run.job, task.run.options, order, source, settings, self._networks])

    def earlier(self, wanted: Callable[[Path, Record], Any]) -> Any:
        """The first that `wanted` finds in a current record of this method, fold and seed."""
        for path, record in self._earlier.items():
            if found := wanted(path, record):
                self._reused.append(record["used"])
                return found
        return None

    def trial(self, changes: Settings) -> Trial:
        with self.observer:
            return self._kind.trial(self._job(changes))

    def record(self, changes: Settings, finish: Callable[[], Outcome] | None = None) -> Record:
        """Of the whole fit, with its predictions stored but not scored. `finish` completes a trial."""
        key = self.key(changes)

        def same_fit(path: Path, record: Record) -> Record | None:
            if record["key"] != key or not formats.has_predictions(path, record):
                return None
            if record["matrix_mb"] not in (None, self.task.matrix_mb):
                return None
            scores = formats.scores_file(path, record).stem
            return {name: record[name] for name in _MEASURED if name in record} | {
                "scores": scores,
                "parts": {},
            }

        measured = self.earlier(same_fit) or self._fit(changes, finish)
        with self.observer:
            described = self._described(changes)
        return self.heading() | {"key": key} | described | measured

    def heading(self) -> Record:
        """What a record says of its task, and of all that has been used so far."""
        return {
            "made_by": formats.THIS_RELEASE,
            "run": plain(vars(self.task.run)),
            "fingerprints": dict(self.task.fingerprints),
            "project": usage.project(self._workdir),
            "used": self._usage(),
            "rests_on": [record["outcome"] for record in self._needed.values()],
            "networks": self._networks,
            "versions": self.observer.versions(),
            "imports": sorted(self.observer.imports),
        }

    def _fit(self, changes: Settings, finish: Callable[[], Outcome] | None) -> Record:
        started = time.process_time()
        with self.observer:
            outcome = finish() if finish else self._kind.run(self._job(changes))
        if outcome.predictions:
            predictions.write(formats.scores_file(self.path), outcome.predictions)
        is_cut = any(isinstance(found.scores, BestScores) for found in outcome.predictions.values())
        costs = {"fit_seconds": round(outcome.fit_seconds, 3), "peak_rss_mb": round(peak_mb())}
        return ({} if self.task.scores else costs) | {
            "python": platform.python_version(),
            "hardware": ", ".join(filter(None, [processor(), outcome.facts.get("device")])),
            "threads": int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
            "precision": outcome.facts.get("precision", "full"),
            # With its predictions. It is what a later plan expects such a fit to take.
            "cpu_seconds": round(time.process_time() - started + (outcome.fit_seconds if finish else 0), 3),
            "matrix_mb": self.task.matrix_mb if is_cut else None,
            "has_scores": bool(outcome.predictions),
            "parts": plain(outcome.measured),
            "skipped": outcome.skipped,
            "facts": plain(outcome.facts),
        }

    def _job(self, changes: Settings) -> Job:
        def estimator(**more: Any) -> Any:
            return self.estimator(changes | more)

        task, run = self.task, self.task.run
        scores = Path(task.scores, run.dataset, f"fold-{run.fold}") if task.scores else None
        return Job(self._data, self._seed, run.options, estimator, self._order, task.matrix_mb, scores)

    def _resolved(self) -> Settings:
        settings: Settings = {}
        for layer in self.task.layers:
            settings |= self._chosen_by(layer) if "tuning" in layer else layer["values"]
        return settings

    def _chosen_by(self, layer: Settings) -> Settings:
        """Taken from the grid itself, since a record holds only a likeness of each value."""
        search = self._needed[layer["tuning"]].get("search")
        if search is None:  # Its grid has one point.
            return {}
        point = search["point"]
        space = layer["search_space"] or estimators.search_space(layer["source"])
        wanted = point.keys() & layer.get("only", point)
        return picks(space, {name: point[name] for name in wanted})

    def _networks_taken(self) -> Settings | None:
        """None if the estimator has no such parameters, so that changing them does not make it stale."""
        names = {name.rpartition("__")[2] for name in self.estimator({}).get_params()}
        return self.task.networks if names & {"device", "precision"} else None

    def _current_records(self) -> dict[Path, Record]:
        found = {}
        for path in sorted(self.path.parent.glob(formats.same_rows_and_seed(self.path))):
            record = formats.result(path) if path != self.path else None
            if record and "used" in record and not usage.since(record, self._workdir):
                found[path] = record
        return found

    def _usage(self) -> usage.Usage:
        used = self.observer.usage(with_foundations=self.task.is_own)
        for earlier in self._reused:
            used = {kind: earlier[kind] | used[kind] for kind in used}
        return used

    def _described(self, changes: Settings) -> Settings:
        """What the record says of its estimator."""
        task = self.task
        draws_rows = bool(thinning(task.run.options))
        if not task.is_fit:
            return {"hyperparameters": task.run.options, "random": draws_rows}
        estimator = self.estimator(changes)
        parameters = estimator.get_params()
        if self._order is not None:
            parameters.pop("order", None)
        space = getattr(estimator, "search_space", {}) if task.search_space is None else task.search_space
        described = {
            "hyperparameters": plain(parameters),
            "chosen_by": task.chosen_by if space else "fixed",
            "random": draws_rows or any(name.endswith("random_state") for name in parameters),
            "citation": getattr(estimator, "citation", ""),
            "display_name": getattr(estimator, "display_name", ""),
        }
        budgets = [record["budget"] for record in self._needed.values() if "budget" in record]
        return described | ({"budget": budgets[-1]} if budgets else {})


def picks(space: Settings, point: dict[str, int]) -> dict[str, Pick]:
    return {name: Pick(list(space[name])[place], place) for name, place in point.items()}


def identity(settings: Settings) -> Settings:
    """Settings as JSON, in which different ones differ."""
    found = {}
    for name, setting in settings.items():
        if not isinstance(setting, Pick):
            found[name] = plain(setting)
        elif setting.value is None or isinstance(setting.value, str | int | float):
            found[name] = plain(setting.value)
        else:
            found[name] = [setting.place, plain(setting.value)]
    return found


def _can_change_a_fit(name: str) -> bool:
    if name.startswith("benchmarks/"):
        return name.startswith("benchmarks/jobs/fits/")
    return not name.startswith(_NOT_PART_OF_A_FIT)
