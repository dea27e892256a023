"""From a run to its task: its settings, the runs it needs, and the fingerprint that names its record."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.config.methods import Method
from benchmarks.jobs.task import Task
from benchmarks.planning import fingerprints, sizes
from benchmarks.planning.request import Request
from benchmarks.records import formats
from benchmarks.records.reference import Reference
from benchmarks.records.runs import Run, Settings, partition_run

_PARTITION_PARAMS = ("gain", "k")


class TaskBook:
    """Makes the tasks of one request, and keeps each by its record's path."""

    def __init__(self, request: Request, summaries: dict[str, Settings], reference: Reference) -> None:
        self.tasks: dict[str, Task] = {}
        self._request = request
        self._summaries = summaries
        self._reference = reference
        self._is_done = cache(lambda record: formats.result(request.folder / record) is not None)
        self._to_tune: set[tuple[str, str]] = set()

    def tune(self, dataset: str, name: str) -> None:
        """Have a method tuned, and the one that it borrows from."""
        borrow = self._request.methods[name].borrow
        self._to_tune |= {(dataset, name), (dataset, borrow["method"] if borrow else name)}

    def place(self, run: Run) -> Task:
        if run.job == "partition":
            return self._enter(run, "partition")
        method = self._request.methods[run.method]
        layers, chosen_by = self._settings(method, run.dataset, run.fold)
        return self._enter(run, "fit", method, [*layers, {"values": run.params}], chosen_by)

    def _settings(self, method: Method, dataset: str, fold: int) -> tuple[list[Settings], str]:
        """The method's settings on a dataset, and how they were chosen."""
        layers: list[Settings] = [{"values": method.defaults}]
        chosen_by = "default"
        if method.borrow:
            lent, chosen_by = self._settings(self._request.methods[method.borrow["method"]], dataset, fold)
            layers += [_narrowed(layer, method.borrow.get("settings")) for layer in lent]
        fixed = {"values": method.fixed(dataset)}
        borrows_all = method.borrow is not None and "settings" not in method.borrow
        summary = self._summary(dataset, fold)
        if borrows_all or method.search_space == {} or not summary["has_features"]:
            return [*layers, fixed], chosen_by
        tuning = self._tuning(method, dataset, fold, [*layers, fixed])
        if (dataset, method.name) in self._to_tune or self._is_done(tuning.record):
            return [*layers, {"record": tuning.record, "only": None}, fixed], "tuned"
        values = self._reference.settings(method.name, summary["fingerprints"])
        if values is not None:
            return [*layers, {"values": values}, fixed], "reference"
        return [*layers, fixed], "default"

    def _tuning(self, method: Method, dataset: str, fold: int, layers: list[Settings]) -> Task:
        pinned = {*method.fixed(dataset), *(method.borrow or {}).get("settings", ())}
        if method.partition:
            pinned |= set(_PARTITION_PARAMS)
        most = self._request.allowance(sizes.of_summary(self._summaries[dataset])).candidates
        options = {
            "candidates": sizes.capped(self._request.config["tuning"]["candidates"], most),
            "pinned": sorted(pinned),
            "search_space": method.search_space,
            "order": list(method.search_space or ()),  # It steers the search, and a fingerprint sorts keys.
        }
        run = Run(f"tune_{method.task}", dataset, method.name, options=options, fold=fold)
        return self._enter(run, "tune", method, layers)

    def _summary(self, dataset: str, fold: int) -> Settings:
        return self._summaries[dataset] | formats.folds_of(self._summaries[dataset])[fold]

    def _enter(
        self,
        run: Run,
        rule: str,
        method: Method | None = None,
        layers: list[Settings] | None = None,
        chosen_by: str = "",
    ) -> Task:
        config, summary = self._request.config, self._summary(run.dataset, run.fold)
        sources = [f"benchmarks.jobs.fits.{run.job}"]
        if method:
            sources += [
                str(method.file or method.estimator),
                *sorted(_inner_estimators([layers, run.options])),
            ]
        code = code_of(sources)
        networks = (
            [{"if_accepted": config["networks"]}] if "torch" in code.versions and config["networks"] else []
        )
        layers = _joined([*networks, *(layers or [])])
        partition = self._partition(run, layers) if method and method.partition else None
        estimator = method.estimator if method else None
        prints = summary["fingerprints"] | {
            "code": code.fingerprint,
            "settings": fingerprints.digest([estimator, layers, run.options]),
            "partition": fingerprints.digest(partition),
        }
        task = Task(
            run=run,
            record=f"records/{run.dataset}/{run.method}/{rule}-{run.seed}-{fingerprints.digest(prints)}.json",
            data=summary.get("folder", ""),
            sources=sources,
            layers=layers,
            chosen_by=chosen_by,
            search_space=method.search_space if method else None,
            partition=partition,
            fingerprints=prints,
            code=code.files,
            versions=code.versions,
        )
        return self.tasks.setdefault(task.record, task)

    def _partition(self, run: Run, layers: list[Settings]) -> str:
        values = {key: value for layer in layers for key, value in layer.get("values", {}).items()}
        choices = {key: values[key] for key in _PARTITION_PARAMS if key in values}
        fraction = run.options.get("train_fraction", 1)
        needed = partition_run(run.dataset, seed=run.seed, train_fraction=fraction, **choices)
        return self.place(replace(needed, fold=run.fold)).record


def code_of(sources: list[str]) -> fingerprints.Code:
    """The code that decides a result: the job's and the method's."""
    starts = (Path(source) if source.endswith(".py") else source for source in sources)
    return fingerprints.code(*starts, harness="jobs/fits/")


def _inner_estimators(settings: Any) -> set[str]:
    """The dotted names of estimators that settings hold, at any depth."""
    if isinstance(settings, list):
        return {name for item in settings for name in _inner_estimators(item)}
    if not isinstance(settings, dict):
        return set()
    named = {settings["estimator"]} if isinstance(settings.get("estimator"), str) else set()
    return named | _inner_estimators(list(settings.values()))


def _narrowed(layer: Settings, only: list[str] | None) -> Settings:
    if "record" in layer:
        return layer | {"only": only}
    return {"values": {key: value for key, value in layer["values"].items() if only is None or key in only}}


def _joined(layers: list[Settings]) -> list[Settings]:
    """Neighbouring layers of values as one, so that equal settings have one fingerprint."""
    joined: list[Settings] = []
    for layer in layers:
        if joined and "values" in layer and "values" in joined[-1]:
            joined[-1] = {"values": joined[-1]["values"] | layer["values"]}
        else:
            joined.append(layer)
    return joined
