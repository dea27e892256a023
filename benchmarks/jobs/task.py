"""What the jobs are told: the task of a fit or a partition, and how to score predictions."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from benchmarks.records import locations, usage
from benchmarks.records.formats import Record
from benchmarks.records.runs import PARTITION, QUALITY, Run, Settings
from benchmarks.records.storage import digest


@dataclass(frozen=True)
class Task:
    """Paths of records are relative to the results folder."""

    run: Run
    record: str
    data: str  # The prepared dataset's folder.
    fingerprints: dict[str, str]  # Of all that is known before the job. What it uses is observed.
    source: str = ""  # The method's file, or its class by its dotted name.
    scores: str | None = None  # For a method that ran elsewhere, from the working folder.
    is_own: bool = False  # Whether the method is the user's.
    layers: tuple[Settings, ...] = ()  # Its settings, as `config.settings.resolve` gives them.
    networks: Settings | None = None  # That section of the configuration.
    matrix_mb: float = math.inf  # That key of `limits`.
    chosen_by: str = ""
    search_space: Settings | None = None  # In place of the class's.
    search: Settings | None = None  # If it tunes: its `trials`, `budget`, `aim` and `pinned` parameters.
    partition: str | None = None

    @property
    def is_fit(self) -> bool:
        return self.run.method != PARTITION

    @property
    def needs(self) -> list[str]:
        records = [layer["tuning"] for layer in self.layers if "tuning" in layer]
        if self.partition:
            records.append(self.partition)
        return records

    @property
    def settings(self) -> Settings:
        """Those known beforehand: neither the class's defaults, nor what a tuning is yet to choose."""
        return {name: value for layer in self.layers for name, value in layer.get("values", {}).items()}

    @property
    def label(self) -> str:
        run = self.run
        verb = "tune" if self.search else "fit" if self.is_fit else "partition"
        words = [verb, run.dataset, run.method]
        for name, value in (run.params | run.options).items():
            if isinstance(value, str | int | float):
                words.append(f"{name}={value}")
        if run.fold:
            words.append(f"fold {run.fold}")
        if run.seed:
            words.append(f"seed {run.seed}")
        return " ".join(words)


@dataclass(frozen=True)
class Scoring:
    """The metrics that a fit's record should hold. Its `scored_by` has the usage of each that it does."""

    BUILT_IN: ClassVar = ""  # Stands for all of the built-in ones, which are worked out together.

    workdir: Path
    own: dict[str, Path]  # The files of the user's metrics, by name.
    protocol: Settings  # That section of the configuration.
    aim: str = QUALITY

    def fingerprint(self, job: str) -> str:
        """Scores compare only if this agrees. The poster's task has one aim."""
        has_aim = self.aim != QUALITY and _is_multilabel(job)
        return digest(self.protocol | {"aim": self.aim} if has_aim else self.protocol)

    @cached_property
    def built_in_usage(self) -> usage.Usage:
        return usage.of_files(sorted((locations.PACKAGE / "metrics").glob("*.py")), self.workdir)

    def own_for(self, job: str) -> dict[str, Path]:
        return self.own if _is_multilabel(job) else {}

    def outdated(self, record: Record) -> list[str]:
        """The metrics that it holds from other code, or under another protocol."""
        held = record.get("scored_by", {})
        if held and record["fingerprints"].get("protocol") != self.fingerprint(record["run"]["job"]):
            return list(held)
        # Format 2 kept a hash, which nothing can be checked against now.
        return [n for n, used in held.items() if isinstance(used, str) or usage.changes(used, self.workdir)]

    def due(self, record: Record) -> list[str]:
        """The metrics that can be worked out here, and that it lacks or holds outdated."""
        if not record.get("has_scores"):
            return []
        current = record.get("scored_by", {}).keys() - self.outdated(record)
        return [name for name in (self.BUILT_IN, *self.own_for(record["run"]["job"])) if name not in current]


def _is_multilabel(job: str) -> bool:
    return job not in ("binary", "kernel", "features")
