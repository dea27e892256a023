"""What a user asks for: a suite, narrowed or widened, with every name checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from benchmarks import config as configuration
from benchmarks import experiments
from benchmarks.config import methods
from benchmarks.config.methods import Method
from benchmarks.errors import UserError, unknown
from benchmarks.planning import preparations, sizes
from benchmarks.planning.preparations import Preparation
from benchmarks.records import storage
from benchmarks.records.runs import Settings

_REMEMBERED = "request.json"
_NOT_SUITES = {"reference", "plots"}  # Folders under results/ that no run may write into.


@dataclass(frozen=True)
class Request:
    workdir: Path
    changes: Settings  # The user's changes to the configuration.
    config: Settings
    methods: dict[str, Method]

    @classmethod
    def build(cls, changes: Settings, workdir: Path) -> Self:
        """Check `changes`, keeping the datasets and methods that earlier runs in the folder defined."""
        config = configuration.load(changes)
        suite = config["suite"]
        if suite in _NOT_SUITES:
            raise UserError(f"{suite!r} cannot be a suite: no run writes into results/{suite}/.")
        if suite not in config["suites"]:
            raise unknown("suite", suite, config["suites"])
        kept = _still_defined(last_changes(workdir / "results" / suite), config, workdir)
        changes = configuration.with_absolute_paths(configuration.merged(changes, kept), workdir)
        config = configuration.merged(config, changes)
        request = cls(workdir, changes, config, methods.discover(config["methods"], workdir))
        request._check_names()
        request._check_splits()
        return request

    def remember(self) -> None:
        storage.write_json(self.folder / _REMEMBERED, self.changes)

    @property
    def suite(self) -> str:
        return self.config["suite"]

    @property
    def folder(self) -> Path:
        return self.workdir / "results" / self.suite

    @property
    def with_reference(self) -> bool:
        return self.config.get("with_reference", False)

    @property
    def tune(self) -> bool:
        return bool(self.config.get("tune", self.with_reference or self._suite["tune"]))

    @property
    def experiments(self) -> list[str]:
        """Those asked for, and those whose results they summarise."""
        asked = self.named("experiments") or list(self._suite["experiments"])
        needed = {need for name in asked for need in getattr(experiments.load(name), "NEEDS", ())}
        return [name for name in self.config["experiments"] if name in {*asked, *needed}]

    @property
    def datasets(self) -> list[str]:
        """Those named, or else the suite's for the tasks in hand."""
        return self.named("datasets") or [
            n for n in self._suite["datasets"] if self.task_of(n) in self._tasks
        ]

    @property
    def fallbacks(self) -> list[str]:
        """The built-in datasets, which run where none of a task's datasets can be had."""
        if self.named("datasets"):
            return []
        tasks = {self.task_of(name) for name in self.datasets}
        built_in = [
            name for name, entry in self.config["datasets"].items() if entry.get("role") == "built-in"
        ]
        return [name for name in built_in if self.task_of(name) in tasks and name not in self.datasets]

    def named(self, kind: str) -> list[str]:
        """The datasets, methods or experiments that were asked for by name."""
        return list(dict.fromkeys(self.config.get("only", {}).get(kind, [])))

    def wants(self, method: str) -> bool:
        """Whether a method was named; or, with none named, is not one that the suite goes without."""
        named = self.named("methods")
        return method in named if named else method not in self._suite.get("without", [])

    def task_of(self, dataset: str) -> str:
        return self.config["datasets"][dataset].get("task", "multilabel")

    def settings(self, experiment: str) -> Settings:
        """An experiment's settings: as the suite sizes them, unless the user has set them."""
        sections = [
            self.config,
            self._suite,
            self.changes,
            self.changes.get("suites", {}).get(self.suite, {}),
        ]
        layers = (section.get("experiments", {}).get(experiment) or {} for section in sections)
        return {key: value for layer in layers for key, value in layer.items()}

    def seeds(self, experiment: str, n_folds: int = 1) -> range:
        """In each fold of a dataset that has so many."""
        in_folds = self._suite.get("seeds_in_folds") if n_folds >= self._suite.get("folds", 2) else None
        asked = self.config.get("seeds") or in_folds or self._suite["seeds"]
        return range(min(asked, self.settings(experiment).get("seeds") or asked))

    def splitting(self, dataset: str) -> Settings:
        """Its number of folds, and whether it is split as published."""
        most = self.allowance(sizes.of_entry(self.config["datasets"][dataset])).folds
        return {
            "folds": sizes.capped(self.folds_asked(dataset), most),
            "standard": self._is_standard(dataset),
        }

    def folds_asked(self, dataset: str) -> int:
        """Before the size rule."""
        if self._is_standard(dataset) or preparations.has_its_own_split(self.config["datasets"][dataset]):
            return 1
        return self.config.get("folds") or self._suite.get("folds", 1)

    def allowance(self, size: float) -> sizes.Allowance:
        return sizes.allowance(size, self.config, self.changes)

    def preparations(self, dataset: str) -> list[Preparation]:
        """One for each fold."""
        entry = self.config["datasets"][dataset]
        return preparations.of_dataset(dataset, entry, self.splitting(dataset), self.workdir)

    @property
    def _suite(self) -> Settings:
        return self.config["suites"][self.suite]

    @property
    def _tasks(self) -> set[str]:
        tasks = {experiments.load(name).TASK for name in self.experiments}
        return tasks & ({self.methods[name].task for name in self.named("methods")} or tasks)

    def _is_standard(self, dataset: str) -> bool:
        return self.config.get("split") == "standard" and "standard_split" in self.config["datasets"][dataset]

    def _check_names(self) -> None:
        datasets = self.config["datasets"]
        for name in set(self.named("experiments")) - self.config["experiments"].keys():
            raise unknown("experiment", name, self.config["experiments"])
        multilabel = [name for name, method in self.methods.items() if method.task == "multilabel"]
        board = self.settings("leaderboard")
        for kind, names, known in [
            ("multi-label method", [*board["methods"], board["gain_of"], board["gain_over"]], multilabel),
            ("dataset", [*self.named("datasets"), *self._suite["datasets"]], datasets),
            ("dataset", [n for m in self.methods.values() for n in (*m.datasets, *m.developed_on)], datasets),
            (
                "dataset",
                [n for e in self.experiments for n in self.settings(e).get("datasets") or ()],
                datasets,
            ),
            ("method", [*self.named("methods"), *self._suite.get("without", [])], self.methods),
        ]:
            for name in names:
                if name not in known:
                    raise unknown(kind, name, known)
        if not self._tasks & {self.task_of(name) for name in self.datasets}:
            raise UserError(
                "Nothing to run: the datasets, methods and experiments asked for are not of one task. "
                "`adios-bench list` shows the task of each."
            )

    def _check_splits(self) -> None:
        entries = self.config["datasets"]
        free = [name for name in self.datasets if not preparations.has_its_own_split(entries[name])]
        if self.config.get("folds", 1) > 1:
            if self.config.get("split") == "standard":
                raise UserError("--split standard is one split, so it cannot go with --folds.")
            if not free:
                raise UserError(f"--folds does not apply to {self.datasets[0]}, whose test rows are given.")
        lacking = [name for name in free if "standard_split" not in entries[name]]
        if self.config.get("split") == "standard" and lacking:
            raise UserError(
                f"There is no published split of {', '.join(lacking)}. For your own files, give --test. "
                f"Otherwise choose --datasets from: "
                f"{', '.join(name for name in entries if 'standard_split' in entries[name])}."
            )


def _still_defined(earlier: Settings, config: Settings, workdir: Path) -> Settings:
    """The datasets and estimators of earlier runs that nothing now defines, so that their rows stay."""
    now = methods.discover(config["methods"], workdir)
    estimators = {
        name: entry | {"on_request": True}
        for name, entry in earlier.get("methods", {}).items()
        if "estimator" in entry and name not in now
    }
    lenders = {None, *now, *estimators}
    return {
        "datasets": {
            n: entry for n, entry in earlier.get("datasets", {}).items() if n not in config["datasets"]
        },
        "methods": {
            n: entry for n, entry in estimators.items() if entry.get("borrow", {}).get("method") in lenders
        },
    }


def to_review(suite: str, workdir: Path) -> Settings:
    """A suite's latest changes, without the estimators whose names files have taken since."""
    changes, files = last_changes(workdir / "results" / suite), methods.discover({}, workdir)
    entries = changes.get("methods", {}).items()
    return changes | {"methods": {n: e for n, e in entries if "estimator" not in e or n not in files}}


def last_changes(folder: Path) -> Settings:
    """The configuration changes of the latest run in a results folder."""
    try:
        return storage.read_json(folder / _REMEMBERED)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UserError(f"{folder / _REMEMBERED} is damaged: {error}. Delete it and run again.") from error
