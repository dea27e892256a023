"""What a user asks for: a suite, narrowed or widened, with every name checked."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from benchmarks import config as configuration
from benchmarks import experiments
from benchmarks.analysis import choosing
from benchmarks.config import methods
from benchmarks.config.methods import Method
from benchmarks.data import keys
from benchmarks.errors import UserError, unknown
from benchmarks.jobs.task import Scoring
from benchmarks.metrics import own
from benchmarks.planning import memory, preparations, sizes
from benchmarks.planning.preparations import Preparation
from benchmarks.records import indexes
from benchmarks.records.reference import Reference
from benchmarks.records.runs import QUALITY, STUDY, Settings

_NOT_SUITES = {"reference", "plots"}  # Folders under results/ that no run may write into.
_MAIN = {"multilabel": "table4", "binary": "ssfl-baselines"}  # The experiment that compares a task's methods.


@dataclass(frozen=True)
class Request:
    workdir: Path
    folder: Path  # Of its results.
    given: Settings  # The options, with the configuration file under `configfile`.
    changes: Settings  # The same as one set of changes to the configuration.
    config: Settings
    methods: dict[str, Method]

    @classmethod
    def build(cls, given: Settings, workdir: Path) -> Self:
        """Check what is `given`. The datasets that earlier runs in the folder defined stay defined."""
        given = configuration.with_absolute_paths(given, workdir)
        changes = configuration.flattened(given)
        config = configuration.load(changes)
        suite = config["suite"]
        if suite in _NOT_SUITES:
            raise UserError(f"{suite!r} cannot be a suite: no run writes into results/{suite}/.")
        if suite not in config["suites"]:
            raise unknown("suite", suite, config["suites"])
        folder = workdir / "results" / suite
        earlier = memory.datasets(folder, workdir)
        kept = {"datasets": {name: earlier[name] for name in earlier if name not in config["datasets"]}}
        given, changes, config = (configuration.merged(each, kept) for each in (given, changes, config))
        found = methods.discover(config["methods"], workdir)
        request = cls(workdir, folder, given, changes, _with_studies(config, folder, found), found)
        request._check_names()
        request._check_tasks()
        for name in request.datasets:
            keys.check(name, config["datasets"][name])
        request._check_splits()
        return request

    @classmethod
    def to_review(cls, folder: Path, workdir: Path, configfile: Path | None = None) -> Self:
        """The folder's latest request, asking for nothing. Methods that it names may be absent here."""
        given = memory.last_request(folder, workdir)
        if configfile:
            given["configfile"] = configuration.read_file(configfile)
        changes: Settings = configuration.flattened(given) | {"only": {}}
        config = configuration.load(changes)
        config["datasets"] = memory.datasets(folder, workdir) | config["datasets"]
        found = methods.at_hand(config["methods"], workdir)
        return cls(workdir, folder, given, changes, _with_studies(config, folder, found), found)

    def remember(self) -> None:
        memory.store(self.folder, self.given, self.workdir)

    @property
    def suite(self) -> str:
        return self.config["suite"]

    @property
    def aim(self) -> str:
        return self.config["tuning"]["aim"]

    def aim_of(self, task: str) -> str:
        return self.aim if task == "multilabel" else "auc"

    @property
    def refit(self) -> bool:
        return self.config.get("refit", False)

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring(self.workdir, own.discover(self.workdir), self.config["protocol"], self.aim)

    def is_own(self, method: Method, reference: Reference) -> bool:
        """Whether a method is the user's. In a checkout, their baselines lie among ours."""
        if method.name in configuration.shipped_methods() or method.name in reference.methods:
            return False
        return method.file is None or method.file.resolve().is_relative_to(
            (self.workdir / "baselines").resolve()
        )

    @property
    def with_reference(self) -> bool:
        return self.config.get("with_reference", False)

    @property
    def tune(self) -> bool:
        return bool(self.config.get("tune", self.with_reference or self._suite["tune"]))

    @property
    def starts_from_tuned(self) -> bool:
        """A study does, so its method is tuned if it has not been, unless the user said not to."""
        return "tune" not in self.config and any(name.startswith(STUDY) for name in self.experiments)

    @cached_property
    def experiments(self) -> list[str]:
        """Those asked for, and those whose results they summarise."""
        asked = self.named("experiments") or list(self._suite["experiments"])
        needed = {need for name in asked for need in getattr(experiments.load(name), "NEEDS", ())}
        needed |= {_MAIN[self.task_for(name)] for name in asked if name.startswith(STUDY)}
        return [name for name in self.config["experiments"] if name in {*asked, *needed}]

    @cached_property
    def datasets(self) -> list[str]:
        """Those named, or else the suite's for the tasks in hand."""
        return self.named("datasets") or [
            n for n in self._suite["datasets"] if self.task_of(n) in self._tasks
        ]

    @cached_property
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

    def task_for(self, experiment: str) -> str:
        return self.settings(experiment).get("task") or experiments.load(experiment).TASK

    def settings(self, experiment: str) -> Settings:
        """An experiment's settings: as the suite sizes them, unless the user has set them."""
        sections = [
            self.config,
            self._suite,
            self.changes,
            self.changes.get("suites", {}).get(self.suite, {}),
        ]
        layers = (section.get("experiments", {}).get(experiment) or {} for section in sections)
        found = {key: value for layer in layers for key, value in layer.items()}
        # A study's `vary` also holds what earlier runs varied.
        return found | self.config["experiments"][experiment] if experiment.startswith(STUDY) else found

    def seeds(self, experiment: str, n_folds: int = 1) -> range:
        """In each fold of a dataset that has so many."""
        in_folds = self._suite.get("seeds_in_folds") if n_folds >= self._suite.get("folds", 2) else None
        asked = self.config.get("seeds") or in_folds or self._suite["seeds"]
        return range(min(asked, self.settings(experiment).get("seeds") or asked))

    def splitting(self, dataset: str) -> Settings:
        """Its number of folds, and whether it is split as published."""
        most = self.allowance(sizes.of_entry(self.config["datasets"][dataset])).folds
        splitting = {
            "folds": sizes.capped(self.folds_asked(dataset), most),
            "standard": self._is_standard(dataset),
        }
        is_free = not preparations.has_its_own_split(self.config["datasets"][dataset])
        if self.config.get("split") == "stratified" and is_free:
            splitting["stratified"] = True
        return splitting

    def folds_asked(self, dataset: str) -> int:
        """Before the size rule."""
        if self._is_standard(dataset) or preparations.has_its_own_split(self.config["datasets"][dataset]):
            return 1
        return self.config.get("folds") or self._suite.get("folds", 1)

    @property
    def given_trials(self) -> int | None:
        """The user's own number, which goes before every other."""
        return self.changes.get("tuning", {}).get("candidates")

    def trials(self, dataset: str) -> int:
        usual = self.config["tuning"]["candidates"]
        return self.given_trials or self._suite.get("trials", {}).get(dataset, usual)

    def allowance(self, size: float) -> sizes.Allowance:
        return sizes.allowance(size, self.config, self.changes)

    def preparations(self, dataset: str) -> list[Preparation]:
        """One for each fold."""
        entry = self.config["datasets"][dataset]
        return preparations.of_dataset(dataset, entry, self.splitting(dataset), self.workdir)

    @property
    def _suite(self) -> Settings:
        return self.config["suites"][self.suite]

    @cached_property
    def _tasks(self) -> set[str]:
        tasks = {self.task_for(name) for name in self.experiments}
        return tasks & ({self.methods[name].task for name in self.named("methods")} or tasks)

    def _is_standard(self, dataset: str) -> bool:
        return self.config.get("split") == "standard" and "standard_split" in self.config["datasets"][dataset]

    def _check_names(self) -> None:
        datasets = self.config["datasets"]
        choosing.check("experiment", self.named("experiments"), self.config["experiments"])
        choosing.check("dataset", [*self.named("datasets"), *self._suite["datasets"]], datasets)
        choosing.check("method", [*self.named("methods"), *self._suite.get("without", [])], self.methods)
        for method in self.methods.values():
            choosing.check("dataset", [*method.datasets, *method.developed_on], datasets)
        for name in self.experiments:
            task, settings = self.task_for(name), self.settings(name)
            of_its_task = [dataset for dataset in datasets if self.task_of(dataset) == task]
            named = [*(settings.get("datasets") or ()), *settings.get("g1_sizes", ())]
            choosing.check(f"dataset for {name}", named, of_its_task)
            if "method" in settings:
                studied = [settings["method"], *settings.get("beside", ())]
                choosing.check(
                    "method that runs here", studied, [n for n, m in self.methods.items() if not m.scores]
                )
        board = self.settings("leaderboard")
        multilabel = [name for name, method in self.methods.items() if method.task == "multilabel"]
        choosing.check(
            "multi-label method", [*board["methods"], board["gain_of"], board["gain_over"]], multilabel
        )

    def _check_tasks(self) -> None:
        """Each dataset and experiment that is named must have something to do."""
        tasks = self._tasks & {self.task_of(name) for name in self.datasets}
        idle = [name for name in self.named("datasets") if self.task_of(name) not in tasks]
        idle += [name for name in self.named("experiments") if self.task_for(name) not in tasks]
        if idle or not tasks:
            raise UserError(
                f"Nothing to run{' for ' + idle[0] if tasks else ''}: the datasets, methods and experiments "
                "asked for are not of one task. `adios-bench list` shows the task of each."
            )
        if "multilabel" not in tasks and self.aim not in (QUALITY, "auc"):
            raise UserError(f"The poster's methods are tuned to their AUC, so they cannot aim at {self.aim}.")

    def _check_splits(self) -> None:
        entries = self.config["datasets"]
        free = [name for name in self.datasets if not preparations.has_its_own_split(entries[name])]
        if (split := self.config.get("split")) in ("random", "stratified") and not free:
            raise UserError(
                f"--split {split} does not apply to {self.datasets[0]}, whose test rows are given."
            )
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


def _with_studies(config: Settings, folder: Path, found: dict[str, Method]) -> Settings:
    """A study keeps what earlier runs in the folder varied, but for the names that are given anew."""
    earlier = indexes.recovered(folder).get("config", {}).get("experiments", {})
    studies = {name: settings for name, settings in earlier.items() if name.startswith(STUDY)}
    studies = configuration.merged(
        studies, {n: s or {} for n, s in config["experiments"].items() if n.startswith(STUDY)}
    )
    for name, settings in studies.items():
        method = found.get(settings.setdefault("method", name.removeprefix(STUDY)))
        if method:
            settings["task"] = method.task
    return config | {"experiments": config["experiments"] | studies}
