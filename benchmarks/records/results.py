"""A results folder, read: all that tables, figures and the report are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, Self

from benchmarks.records import formats, indexes
from benchmarks.records.formats import Damaged, Record
from benchmarks.records.runs import AUTHORS

State = Literal["done", "not run", "failed", "stale", "damaged"]
_Examine = Callable[[str], tuple[Path, State, str, Record]]
PROBLEMS: tuple[State, ...] = ("damaged", "failed", "stale")  # The worst first.
COLUMNS = ("experiment", "dataset", "method", "setting", "seed", "metric", "value", "fold")


@dataclass(frozen=True)
class Entry:
    """One cell of an experiment for one fold and seed, measured or not."""

    experiment: str
    dataset: str
    method: str
    setting: str
    seed: int
    part: str
    path: Path  # The run record.
    from_reference: bool  # Taken from the reference run, not trained here.
    state: State
    reason: str = ""  # Why it is not done.
    record: Record = field(default_factory=dict, repr=False)
    fold: int = 0
    is_left_out: bool = False  # It was never started, since it could not have finished.
    display_name: str = ""  # Its method's, if it has one.
    budget: int | None = None  # How many trials could choose its settings. None if it was not tuned.
    outdated: tuple[str, ...] = ()  # The user's metrics that have been edited since they scored it.
    is_ensemble: bool = False  # Its method combines several kinds of model.

    @property
    def key(self) -> tuple[str, str, str, str, int, int]:
        """As `formats.cell_key` gives it."""
        return self.experiment, self.dataset, self.method, self.setting, self.fold, self.seed

    @cached_property
    def metrics(self) -> dict[str, float]:
        if self.state != "done":
            return {}
        costs = {name: self.record[name] for name in ("fit_seconds", "peak_rss_mb") if name in self.record}
        measured = self.record["parts"].get(self.part, {})
        return {name: value for name, value in measured.items() if name not in self.outdated} | costs

    @property
    def scores_file(self) -> Path:
        """Where its predictions are, if they are kept."""
        return formats.scores_file(self.path, self.record)

    @property
    def is_under_authors_protocol(self) -> bool:
        """That is a contest of its own, whose fits stand beside no others."""
        return self.record.get("run", {}).get("job") == AUTHORS

    @property
    def facts(self) -> dict[str, Any]:
        return self.record.get("facts", {})


@dataclass(frozen=True)
class Results:
    folder: Path
    suite: str
    config: dict[str, Any]  # What drawing needs of the configuration, as the run had it.
    datasets: dict[str, dict[str, Any]]  # Summaries; one that could not be had holds `unavailable`: why.
    experiments: list[str]
    entries: list[Entry]
    own_methods: tuple[str, ...] = ()  # The user's.
    tunings: dict[str, dict[str, str]] = field(default_factory=dict)  # Their records, as in the index.
    narrowed_from: "Results | None" = field(default=None, repr=False)
    developed_on: dict[str, list[str]] = field(default_factory=dict)  # Datasets, by method.

    @classmethod
    def load(cls, folder: Path) -> Self:
        """As it was stored. `planning.review` also judges it against the code and data of today."""
        return cls.from_index(folder, indexes.read(folder))

    @classmethod
    def from_index(cls, folder: Path, index: Record) -> Self:
        methods = index.get("methods", {})
        examine = cache(lambda name: (path := folder / name, *_examine(path)))
        try:
            entries = [_entry(cell, index, examine) for cell in index["cells"]]
        except (KeyError, TypeError) as error:
            raise Damaged(f"{folder / formats.INDEX} is damaged: a cell lacks {error}.") from error
        return cls(
            folder,
            index["suite"],
            index["config"],
            index["datasets"],
            index["experiments"],
            entries,
            own_methods=tuple(name for name in methods if methods[name].get("own")),
            tunings=index.get("tunings", {}),
            developed_on={name: methods[name].get("developed_on", []) for name in methods},
        )

    @property
    def whole(self) -> "Results":
        """With the rows and columns that a user left out."""
        return self.narrowed_from or self

    def long_rows(self) -> list[tuple[Any, ...]]:
        """Every measured value, under `COLUMNS`."""
        return [
            (e.experiment, e.dataset, e.method, e.setting, e.seed, metric, value, e.fold)
            for e in self.entries
            for metric, value in e.metrics.items()
        ]

    def role(self, dataset: str) -> str | None:
        """Generated rows are nothing more, whichever dataset they imitate."""
        summary = self.datasets.get(dataset, {})
        return "generated" if summary.get("generated") else summary.get("role")

    def is_papers(self, dataset: str) -> bool:
        """Whether results on this dataset may stand beside the paper's numbers."""
        return self.role(dataset) == "paper"

    def name_of(self, method: str) -> str:
        """As tables and figures show it."""
        return self._names.get(method, method)

    @cached_property
    def ensembles(self) -> set[str]:
        """The methods that are shown apart, with their cost."""
        return {entry.method for entry in self.entries if entry.is_ensemble}

    @cached_property
    def _names(self) -> dict[str, str]:
        return {entry.method: entry.display_name for entry in self.entries if entry.display_name}


def _examine(path: Path) -> tuple[State, str, Record]:
    try:
        record = formats.read_record(path)
    except FileNotFoundError:
        record = {}
    except Damaged as error:
        return "damaged", formats.without_folder(error, path), {}
    is_scored = "scored_by" in record or not record.get("has_scores")
    if record and is_scored and "failure" not in record:
        return "done", "", record
    if failure := record.get("failure") or formats.read_failure(path):  # Format 1 has it in the record.
        return "failed", f"{failure['message']} See {failure['log']}.", record
    return "not run", "The run has not reached it.", {}


def _entry(cell: Record, index: Record, examine: _Examine) -> Entry:
    path, state, reason, record = examine(cell["record"])
    if "left_out" in cell and state != "done":
        state, reason = "not run", cell["left_out"]
    elif "stale" in cell and (state == "not run" or cell.get("withdrawn")):
        state, reason = "stale", cell["stale"]
    elif state == "done" and cell["part"] in record["skipped"]:
        state, reason = "not run", record["skipped"][cell["part"]]
    run = cell["run"]
    budget, method = record.get("budget"), index.get("methods", {}).get(run["method"], {})
    # Before format 3, a tuning had a record of its own.
    tuning = (
        index.get("tunings", {}).get(run["dataset"], {}).get(formats.tuning_key(run["method"], run["fold"]))
    )
    if tuning and budget is None and record.get("chosen_by") == "tuned":
        budget = examine(tuning)[-1].get("run", {}).get("options", {}).get("candidates")
    return Entry(
        experiment=cell["experiment"],
        dataset=run["dataset"],
        method=run["method"],
        setting=cell["setting"],
        seed=run["seed"],
        part=cell["part"],
        path=path,
        from_reference=bool(cell.get("from_reference")),
        state=state,
        reason=reason,
        record=record,
        fold=run["fold"],
        is_left_out="left_out" in cell and state != "done",
        display_name=str((record | method).get("display_name") or ""),
        budget=budget,
        outdated=tuple(cell.get("outdated", ())),
        is_ensemble=bool(method.get("ensemble")),
    )
