"""What experiments ask for: runs, and the cells of results that they take from them."""

from dataclasses import dataclass, field
from typing import Any

Settings = dict[str, Any]

QUALITY = "quality"  # The default aim: the mean of macro-F1, micro-F1 and P@5.
PARTITION = "mbc"  # What stands for the method in a run of Algorithm 1.
AUTHORS = "authors"  # The job with a split of its own, on which its methods are tuned apart.
STUDY = "study-"  # With a method's name, the experiment that --vary makes.
THINNING = {"train_fraction": 1, "missing_labels": 0}  # Options that withhold data, where they withhold none.


@dataclass(frozen=True)
class Run:
    """One job's work. Equal runs are done once, however many cells ask for them."""

    job: str  # A module of benchmarks.jobs.fits.
    dataset: str
    method: str
    seed: int = 0
    params: Settings = field(default_factory=dict)  # Set on the estimator, over its chosen settings.
    options: Settings = field(default_factory=dict)  # Read by the job.
    fold: int = 0  # Experiments ask for fold 0, and the plan adds the others.


@dataclass(frozen=True)
class Cell:
    """One named part of a run's outcome, filed under a `setting` of the experiment."""

    run: Run
    setting: str = ""
    part: str = ""


@dataclass(frozen=True)
class Scope:
    """What one experiment is asked to cover."""

    datasets: dict[str, Settings]  # The summaries of the prepared datasets, by name.
    methods: list[str]  # Every method of the experiment's task.
    seeds: range
    settings: Settings  # The experiment's section of the configuration.

    @property
    def with_features(self) -> list[str]:
        return [name for name, summary in self.datasets.items() if summary["has_features"]]


def partition_run(
    dataset: str, *, seed: int = 0, gain: str = "marginal", k: int = 5, **thinning: float
) -> Run:
    """Algorithm 1 on the training labels, or on what `seed` draws of them."""
    return Run(
        "partition", dataset, PARTITION, seed if thinning else 0, options={"gain": gain, "k": k, **thinning}
    )


def thinning(options: Settings) -> Settings:
    return {name: options[name] for name in THINNING if name in options}
